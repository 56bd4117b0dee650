"""How many planted slips are found in real libraries, and how fast.

    python -m tests.benchmarks.slips CORPUS/steps/lab CORPUS/steps/media-players [--seeds 5] [--speed]

Each folder has a library.jsonl of {"title", "steps": [{"text"}]}. "retold" stands for a generated library in
which no two guides are worded alike. A fifth of the procedures get one slip each. A finding counts if it is
at that step, and every other finding is false, although some are real differences between versions.
"""

import argparse
import gc
import json
import random
import re
import time
from collections import Counter
from pathlib import Path
from statistics import median

from marshal_core.authoring.slips.finder import SlipFinder, library_findings
from marshal_core.model.findings import FindingKind
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Step
from tests.helpers.plain_guides import retold_guides

NUMBER = re.compile(r"(?<![\w.,/-])[1-9]\d*(?:\.\d+)?(?= ?(?:[µμum]?[lL]\b|mg|mm|mM|°C|min|sec|hour|rpm))")
ALERT = re.compile(r"(?<=[.!] )[^.!]*\b(?:[Bb]e careful|[Dd]o not|[Nn]ever|CAUTION|WARNING)\b[^.!]*[.!]")


def left_out(texts, rng):
    at = rng.randrange(len(texts))
    return texts[:at] + texts[at + 1 :], {at - 1, at}


def moved(texts, rng):
    """Up to five places, earlier or later."""
    at = rng.randrange(len(texts))
    to = rng.choice([to for to in range(max(at - 5, 0), min(at + 6, len(texts))) if to != at])
    rest = texts[:at] + texts[at + 1 :]
    return [*rest[:to], texts[at], *rest[to:]], {at, to}


def rewritten(pattern, change):
    def plant(texts, rng):
        if found := [(at, match) for at, text in enumerate(texts) for match in pattern.finditer(text)]:
            at, match = rng.choice(found)
            text = texts[at][: match.start()] + change(match[0], rng) + texts[at][match.end() :]
            return [*texts[:at], text.strip(), *texts[at + 1 :]], {at}
        return None

    return plant


PLANTERS = {
    "missing": left_out,
    "order": moved,
    "tenfold": rewritten(NUMBER, lambda number, rng: f"{float(number) * rng.choice((10, 0.1)):g}"),
    "far": rewritten(NUMBER, lambda number, rng: f"{float(number) * rng.choice((3, 5, 0.2)):g}"),
    "warning": rewritten(ALERT, lambda *_: ""),
}


def read(folder):
    if folder.name == "retold":
        return [(name, texts) for name, texts in retold_guides(30).items()]
    rows = map(json.loads, (folder / "library.jsonl").read_text(encoding="utf-8").splitlines())
    return [(row["title"], [step["text"] for step in row["steps"]]) for row in rows]


def ontology_of(documents):
    procedures = (Procedure(title, steps=tuple(Step(text=t) for t in texts)) for title, texts in documents)
    return Ontology(procedures={f"p{number:05}": each for number, each in enumerate(procedures)})


def with_near_copies(finder):
    """The numbers of the procedures that share half of their steps, nearly word for word, with one other."""
    index = finder.index
    return {
        int(name[1:])
        for name, text in index.texts.items()
        if any(2 * sum(pair.likeness > 0.8 for pair in r.pairs) >= len(text) for r in index.relatives(name))
    }


def trial(finder, documents, copied, rng):
    documents, planted, counts = list(documents), {}, Counter()
    for turn, number in enumerate(rng.sample(range(len(documents)), len(documents) // 5)):
        kind, (title, texts) = list(PLANTERS)[turn % len(PLANTERS)], documents[number]
        if slip := PLANTERS[kind](texts, rng):
            documents[number], planted[number] = (title, slip[0]), (kind, slip[1])
    finder.read(finder.index.update(ontology_of(documents)))
    for number, name in enumerate(finder.index.texts):
        flags = {f.slip.item - 1 for f in finder.slips(name) if f.confidence >= 0.5}
        kind, right = planted.get(number, ("", set()))
        for group in ("all", "near copy" if number in copied else "no near copy"):
            counts[group, "planted"] += bool(kind)
            counts[group, "caught"] += bool(flags & right)
            counts[group, "false"] += len(flags - right)
            counts[group, "untouched"] += not kind
            counts[group, "alarmed"] += bool(flags) and not kind
            counts[group, kind] += 1
            counts[group, kind, "caught"] += bool(flags & right)
    return counts


def accuracy(name, documents, seeds):
    finder = SlipFinder()
    finder.read(finder.index.update(ontology_of(documents)))
    copied = with_near_copies(finder)
    counts = sum((trial(finder, documents, copied, random.Random(f"{name} {s}")) for s in seeds), Counter())
    for group, size in (
        ("all", len(documents)),
        ("near copy", len(copied)),
        ("no near copy", len(documents) - len(copied)),
    ):
        caught, false, planted = (counts[group, key] for key in ("caught", "false", "planted"))
        shares = [
            *(counts[group, kind, "caught"] / (counts[group, kind] or float("nan")) for kind in PLANTERS),
            caught / max(caught + false, 1),
            caught / max(planted, 1),
            2 * caught / max(caught + false + planted, 1),
            counts[group, "alarmed"] / max(counts[group, "untouched"], 1),
        ]
        print(f"{name:14}{group:13}{size:4}", *(f"{share:9.2f}" for share in shares))


def speed(name, documents):
    """Processor seconds, once the steps' tags are cached. The larger library has each step ten times."""
    library_findings(ontology_of(documents))
    for copies in (1, 10):
        many = documents * copies
        start = time.process_time()
        found = library_findings(ontology_of(many))
        whole, finder, edits = time.process_time() - start, SlipFinder(), []
        finder.read(finder.index.update(ontology := ontology_of(many)))
        for key in random.Random(0).sample(sorted(ontology.procedures), 20):
            old = ontology.procedures[key]
            ontology.procedures[key], start = Procedure(old.title, steps=old.steps[1:]), time.process_time()
            finder.read(finder.index.update(ontology))
            finder.slips(key)
            edits.append(1000 * (time.process_time() - start))
        shown = Counter(finding.kind for finding in found if finding.confidence >= 0.5)
        print(
            f"{name}, {len(many)} procedures: {whole:.2f} s; an edit {median(edits):.0f} ms, at most "
            f"{max(edits):.0f}; shows {shown[FindingKind.SLIP]} slips and {shown[FindingKind.COPIES]} copies"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--speed", action="store_true")
    args = parser.parse_args()
    gc.set_threshold(100_000)  # as Marshal's processes do
    if not args.speed:
        print(" " * 31, *(f"{word:>9}" for word in (*PLANTERS, "precision", "recall", "f1", "alarmed")))
    for folder in args.folders:
        if args.speed:
            speed(folder.name, read(folder))
        else:
            accuracy(folder.name, read(folder), range(args.seeds))


if __name__ == "__main__":
    main()
