"""The ontology's network in the curation scorer's trials: alone, combined, and beside the evidence alone.

python -m tests.benchmarks.gnn_curation CORPUS SCORERS [--opaque] [--repeats N]

The trials run in this process, so that one trained network serves both methods.
"""

import importlib
import random
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean

from marshal_core.assistant.analysis import CATEGORIES, Analysis
from marshal_core.curation.review import shown
from marshal_core.model.advice import Method, Settings
from marshal_core.model.findings import FindingKind
from marshal_core.neural.instances import FoldTraining
from marshal_core.workspace.workspace import Workspace

METHODS = (Method.GNN, Method.COMBINED, Method.EVIDENCE)
FIGURES = ("top1", "top3", "precision", "recall", "f1", "ari", "agreement")


class Curator:
    """For one trial of one truth. Every method is asked about the same ontology, so it is trained on once."""

    def __init__(self, truth):
        self.truth, self.settings, self.trained, self.seconds = truth, Settings(), None, 0

    def analysis(self, asked):
        if not self.trained:
            with tempfile.TemporaryDirectory() as folder:
                ontology = Workspace.open(list(map(Path, asked.write(Path(folder))))).ontology
                start, run = time.process_time(), FoldTraining(ontology, Path(folder))
                list(run.steps())
            self.seconds = time.process_time() - start
            self.trained = ontology, run.embedding()
        return Analysis(self.trained[0], self.settings, embedding=self.trained[1])

    def classify(self, asked):
        return {s.instance: [c.name for c in s.categories] for s in self.analysis(asked).classify()}

    def check(self, asked):
        if asked is self.truth:  # That is for the figure `alarmed`, which is not reported.
            return set()
        analysis = self.analysis(asked)
        findings = shown(analysis.ontology, CATEGORIES.find(analysis), self.settings)
        return {ref.name for f in findings if f.kind is FindingKind.MISCATEGORISED for ref in f.subjects}

    def propose(self, asked):
        return {proposal.name: list(proposal.members) for proposal in self.analysis(asked).hierarchy()}


def score(scorer, folder, args):
    """Each method's figures with each of their values, and the CPU seconds of a training."""
    source, figures, seconds = scorer.Ontology.load(folder), {method: {} for method in METHODS}, []
    for name in ("classify", "check", "propose"):
        trial = scorer.TRIALS[name]
        for seed in range(args.repeats):
            rng = random.Random(f"{folder.name} {name} {seed}")
            curator, state = Curator(source.renamed(rng, not args.opaque)), rng.getstate()
            for method in METHODS:
                rng.setstate(state)
                curator.settings = Settings(method)
                for key, value in trial(curator.truth, curator, rng).items():
                    figures[method].setdefault(key, []).append(value)
            seconds.append(curator.seconds)
    return {method: [fmean(figures[method][key]) for key in FIGURES] for method in METHODS}, fmean(seconds)


def show(*cells):
    print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("scorers")
    parser.add_argument("--opaque", action="store_true")
    parser.add_argument("--repeats", type=int, default=1)
    args = parser.parse_args()
    sys.path.append(args.scorers)
    scorer, rows = importlib.import_module("curation"), []
    show("ontology", "method", *FIGURES, "CPU seconds to fit")
    show(*["---"] * (len(FIGURES) + 3))
    for folder in sorted((args.corpus / "ontologies").iterdir()):
        figures, seconds = score(scorer, folder, args)
        rows.append(figures)
        for method in METHODS:
            show(folder.name, method, *figures[method], round(seconds) if method.trained else "")
    for method in METHODS:
        show("mean", method, *map(fmean, zip(*(row[method] for row in rows), strict=True)), "")


if __name__ == "__main__":
    main()
