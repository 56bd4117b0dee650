"""The corpus's curation trials in this process: python -m tests.benchmarks.curation_trials SHARED [TRIAL...]

The trials and their seeds are the scorers' own, without the start of a process for each question.
"""

import importlib
import json
import random
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean

from marshal_core.assistant.analysis import CATEGORIES, PLACES, Analysis
from marshal_core.curation.review import shown
from marshal_core.model.advice import Settings
from marshal_core.model.findings import FindingKind
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note
from marshal_core.workspace.workspace import Workspace


class InstanceCurator:
    def analysis(self, asked):
        with tempfile.TemporaryDirectory() as folder:
            return Analysis(Workspace.open(asked.write(Path(folder))).ontology)

    def classify(self, asked):
        return {s.instance: [c.name for c in s.categories] for s in self.analysis(asked).classify()}

    def check(self, asked):
        return {
            ref.name
            for f in sure(self.analysis(asked), CATEGORIES, FindingKind.MISCATEGORISED)
            for ref in f.subjects
        }

    def propose(self, asked):
        return {proposal.name: list(proposal.members) for proposal in self.analysis(asked).hierarchy()}

    def start(self, asked):
        return {each.name: list(each.instances) for each in self.analysis(asked).first_categories()}


class HierarchyCurator:
    def place(self, terms):
        return {
            p.category: [each.name for each in p.parents] for p in Analysis(hierarchy_of(terms)).placements()
        }

    def check(self, terms):
        return {f.subject.name for f in sure(Analysis(hierarchy_of(terms)), PLACES, FindingKind.MISPLACED)}


def sure(analysis, stage, kind):
    return [f for f in shown(analysis.ontology, stage.findings(analysis), Settings()) if f.kind is kind]


def hierarchy_of(terms):
    notes = {Ref(Kind.CATEGORY, name): Note(t["label"], t["definition"]) for name, t in terms.items()}
    return Ontology(categories={name: tuple(t["parents"]) for name, t in terms.items()}, notes=notes)


def placed(folder, seeds):
    scorer, terms = importlib.import_module("placement"), json.loads((folder / "terms.json").read_bytes())
    chances = (random.Random(f"{folder.name} {seed}") for seed in seeds)
    runs = [scorer.trial(scorer.shuffled(terms, each), HierarchyCurator(), each) for each in chances]
    return {key: fmean(run[key] for run in runs) for key in runs[0]}


def report(rows):
    seen = []
    for name, figures in rows:
        if not seen:
            print("", *figures, sep="\t")
        seen.append(figures)
        print(name[:7], *(f"{value:.3f}" for value in figures.values()), sep="\t", flush=True)
    print("mean", *(f"{fmean(row[key] for row in seen):.3f}" for key in seen[0]), sep="\t")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument(
        "trials", nargs="*", default=["classify", "check", "propose", "batch", "start", "place"]
    )
    parser.add_argument("--opaque", action="store_true")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    args = parser.parse_args()
    sys.path.append(str(args.shared / "score"))
    if trials := [trial for trial in args.trials if trial != "place"]:
        score, folders = (
            importlib.import_module("curation").score,
            sorted(args.shared.glob("corpus/ontologies/*/")),
        )
        report((f.name, score(f, InstanceCurator(), trials, args.seeds, not args.opaque)) for f in folders)
    if "place" in args.trials:
        report((f.name, placed(f, args.seeds)) for f in sorted(args.shared.glob("corpus/taxonomies/*/")))
