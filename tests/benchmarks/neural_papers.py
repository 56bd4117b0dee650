"""The papers' tables: every variant, MAC/FAC, sGMN against A*, and pretraining with fewer labels.

python -m tests.benchmarks.neural_papers CORPUS LABELS_FOLDER [LIBRARY[:SCALE]...]

Labels are kept in the folder, since they take longer than any one model. Delete it if the matcher changes.
SCALE multiplies the steps of the papers' networks.
"""

import sys
import time
from functools import cache
from itertools import product
from pathlib import Path
from statistics import fmean

import numpy as np

from marshal_core.formats.cases import read_cases, read_taxonomy
from marshal_core.neural import store
from marshal_core.neural.batches import GraphEncoder
from marshal_core.neural.cards import DEFAULTS
from marshal_core.neural.labels import EFFORT, PairBlock, label, plan_labels, unlabelled
from marshal_core.neural.procedures import VARIANTS, NeuralStage, trainer_for
from marshal_core.neural.trainer import one_thread
from marshal_core.neural.validation import held_out_rows, mean_quality, quality
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.macfac import FeatureStage

LIBRARIES = ("myfixit", "xwlp", "rapidminer")
# The networks were designed on the split of seed 0.
SEED = 1
QUERIES = 20
TRUE_EFFORT = 400
FILTERS = ((5, 5), (50, 5), (10, 10), (80, 10), (25, 25), (100, 25))


def open_library(corpus, name):
    path = corpus / "procedures" / name / "cases.jsonl"
    graphs = sorted(read_cases(path), key=lambda graph: graph.id)
    return graphs, Library(graphs, read_taxonomy(path))


def labels_for(graphs, library, path):
    labels = plan_labels(graphs, SEED)
    queries, cases, similarities = labels.test
    labels = labels._replace(test=PairBlock(queries[:QUERIES], cases, similarities[:QUERIES]))
    if found := store.load(path, int):
        labels.fill(found[0])
    for block, row in unlabelled(labels):
        label(library, graphs, block, row, TRUE_EFFORT if block is labels.test else EFFORT)
    store.save(path, labels.arrays, SEED)
    return labels


def with_share(labels, share):
    """That share of the queries of every block."""
    kept = (slice(max(round(share * len(block.queries)), 1)) for block in labels.training)
    pairs = zip(labels.training, kept, strict=True)
    return labels._replace(
        training=[PairBlock(b.queries[some], b.cases, b.similarities[some]) for b, some in pairs]
    )


def mac_fac_quality(true, estimated, size, k):
    """Hoffmann and Bergmann, eq. 16: each of the true nearest cases that is missed costs its similarity."""
    shortlisted = np.argsort(-estimated, kind="stable")[:size]
    # Among equals, the true nearest are taken to be those that were called.
    nearest = np.lexsort((~np.isin(np.arange(len(true)), shortlisted), -true))[:k]
    return 1 - float(true[np.setdiff1d(nearest, shortlisted)].sum()) / len(nearest)


def judged(scores, graphs, test):
    start = time.process_time()
    found = [(true, scores(graphs[query])[cases]) for query, cases, true in held_out_rows(test)]
    milliseconds = (time.process_time() - start) * 1000 / len(found)
    means = mean_quality(quality(*pair) for pair in found)
    return means, milliseconds, [fmean(mac_fac_quality(*pair, *f) for pair in found) for f in FILTERS]


def row(*cells):
    print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def tables(title, graphs, library, labels, scale):
    encoder, variants = GraphEncoder(library.taxonomy), dict(VARIANTS)
    for name in DEFAULTS.values():
        variants[f"{name}, no ranking loss"] = VARIANTS[name]._replace(
            hyperparameters=VARIANTS[name].hyperparameters._replace(ranking=0)
        )

    @cache
    def trained(name, share=1.0, pretrain=False):
        start = time.process_time()
        steps = 1 if name.startswith(tuple(DEFAULTS.values())) else scale
        trainer = trainer_for(
            variants[name], graphs, encoder, with_share(labels, share), SEED, pretrain, steps
        )
        list(trainer.steps())
        seconds = time.process_time() - start
        return *judged(NeuralStage(trainer.network, graphs, encoder).scores, graphs, labels.test), seconds

    def line(name, means, milliseconds, qualities, seconds=0):
        row(name, *means, f"{milliseconds:.1f}", f"{seconds:.0f}", *qualities)

    def search(effort):
        return lambda query: np.array(
            [m.similarity for m in library.compare(query, list(library.cases), effort)]
        )

    filters = (f"fs {size}, k {k}" for size, k in FILTERS)
    heading(title, "MAE", "correctness", "top ten in 50", "query ms", "training s", *filters)
    mean = np.concatenate([true for _, _, true in held_out_rows(labels.test)]).mean()
    line("the mean", *judged(lambda _: np.full(len(graphs), mean), graphs, labels.test))
    line("features", *judged(FeatureStage(graphs).scores, graphs, labels.test))
    for effort in (1, 4, 12, EFFORT):
        line(f"A*, effort {effort}", *judged(search(effort), graphs, labels.test))
    for name in DEFAULTS.values():
        untrained = trainer_for(variants[name], graphs, encoder, labels, SEED).network
        line(
            f"{name}, untrained", *judged(NeuralStage(untrained, graphs, encoder).scores, graphs, labels.test)
        )
    for name in variants:
        line(name, *trained(name, 1.0, False))

    heading(f"{title}: MAE / correctness", "25%", "50%", "100%")
    for name, pretrain in [*product(("sgem", "sgmn"), (False, True)), ("sgem-overlap", False)]:
        found = (trained(name, share, pretrain)[0] for share in (0.25, 0.5, 1.0))
        row(name + ", pretrained" * pretrain, *(f"{q.mae:.3f} / {q.correctness:.2f}" for q in found))


def main(corpus, folder, names):
    for name, _, scale in (name.partition(":") for name in names):
        graphs, library = open_library(corpus, name)
        tables(
            name,
            graphs,
            library,
            labels_for(graphs, library, folder / f"{name}.safetensors"),
            float(scale or 1),
        )


if __name__ == "__main__":
    with one_thread():
        main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or LIBRARIES)
