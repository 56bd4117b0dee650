"""`marshal train` against its targets, and the time of a query over 600 cases.

python -m tests.benchmarks.neural CORPUS [LIBRARY...]

Besides the corpus's libraries there are two made from xwlp: "many" has 10,000 variants of its procedures,
and "long" has 100 procedures that each string eight together.
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import msgspec

from marshal_core.model.nest import WORKFLOW, Edge, Graph, Node
from marshal_core.neural.cards import saved_model
from marshal_core.neural.procedures import saved_stage
from marshal_core.text.tagging.tagger import Tagger
from tests.benchmarks.neural_papers import LIBRARIES, SEED, heading, open_library, row
from tests.benchmarks.retrieval import by_size, varied

CASES = 600


def strung(name, parts):
    nodes, edges = [Node("root", WORKFLOW, {"name": name})], []
    for number, part in enumerate(parts):
        ids = {node.id: "root" if node.type == WORKFLOW else f"{number} {node.id}" for node in part.nodes}
        nodes += [
            Node(ids[node.id], node.type, node.semantic) for node in part.nodes if node.type != WORKFLOW
        ]
        edges += [Edge(ids[edge.source], ids[edge.target], edge.type) for edge in part.edges]
    return Graph(name, tuple(nodes), tuple(edges))


def graphs_of(corpus, name):
    graphs, library = open_library(corpus, name if name in LIBRARIES else "xwlp")
    rng = random.Random(0)
    if name == "many":
        graphs = list(varied(graphs, 10_000, rng))
    elif name == "long":
        graphs = [strung(f"long {number}", rng.sample(graphs, 8)) for number in range(100)]
    return graphs, library.taxonomy


def train(graphs, taxonomy, folder):
    """Returns the command's JSON, and what it used of the machine."""
    (folder / "cases.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(graphs))
    (folder / "taxonomy.json").write_bytes(msgspec.json.encode(taxonomy))
    command = [sys.executable, "-m", "marshal_app", "train", folder, "--seed", str(SEED), "--json"]
    environment = os.environ | {"XDG_CACHE_HOME": str(folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        return json.load(process.stdout), os.wait4(process.pid, 0)[2]


def milliseconds(stage, query):
    start = time.process_time()
    stage.scores(query)
    return (time.process_time() - start) * 1000


def main(corpus, names):
    print("Targets: correctness 0.70 (sGEM) and 0.85 (sGMN); sGMN's MAE 0.02; 0.95 of the top ten in 50;")
    print("300 s and 2,000 MB for training; 5 ms (sGEM) and 250 ms (sGMN) for a query over 600 cases.")
    heading(
        *("library", "model", "correctness (features)", "MAE (the mean)", "top ten in 50 (features)"),
        *("found (exact search)", "retrieval ms (exact search)", "helps", "query ms (worst)", "CPU s", "MB"),
    )
    for name in names:
        graphs, taxonomy = graphs_of(corpus, name)
        extra = varied(graphs, (CASES - len(graphs)) * (name in LIBRARIES), random.Random(0))
        cases = [*graphs, *extra]
        with TemporaryDirectory() as folder:
            trained, usage = train(graphs, taxonomy, Path(folder))
            for model in trained["models"]:
                saved = saved_model(Path(trained["folder"]), model["name"])
                stage = saved_stage(saved, cases, taxonomy, tagger=Tagger.installed())
                stage.scores(graphs[0])
                times = [milliseconds(stage, query) for query in by_size(graphs, 25)]
                pairs = [("correctness", "feature_correctness"), ("mae", "constant_mae")]
                pairs += [("recall", "feature_recall"), ("found", "exact_found")]
                row(
                    *(name, model["name"]),
                    *(f"{model[ours]:.3f} ({model[rival]:.3f})" for ours, rival in pairs),
                    f"{model['query_seconds'] * 1000:.0f} ({model['exact_seconds'] * 1000:.0f})",
                    *("yes" if model["helps"] else "no", f"{median(times):.1f} ({max(times):.1f})"),
                    *(round(usage.ru_utime + usage.ru_stime), usage.ru_maxrss // 1024),
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or (*LIBRARIES, "many", "long"))
