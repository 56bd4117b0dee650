"""Predict each task's name in procedures that are left out of the library, beside an interpolated 5-gram.

python -m tests.benchmarks.next_steps CORPUS

There are five folds. Guides for one device share many steps word for word, so they are in the same fold.
"""

import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean, median

from marshal_core.authoring.reuse.forecast import Forecaster
from marshal_core.formats.cases import read_cases
from marshal_core.model.nest import WORKFLOW
from marshal_core.retrieval.nesting import beginning, tasks_in_order

TARGETS = {"myfixit": 0.52, "xwlp": 0.73, "rapidminer": 0.47}
FOLDS = 5
ORDER = 5


class NGram:
    """An n-gram model of task names, interpolated by Witten-Bell, which has nothing to tune."""

    def __init__(self, cases):
        self._after = defaultdict(Counter)
        for sequence in map(names, cases):
            for count, name in enumerate(sequence):
                for context in self._contexts(sequence[:count]):
                    self._after[context][name] += 1

    def top_three(self, done):
        chances = dict.fromkeys(self._after[()], 1 / len(self._after[()]))
        for context in self._contexts(done):
            if seen := self._after.get(context):
                total, kinds = seen.total(), len(seen)
                chances = {name: (seen[name] + kinds * p) / (total + kinds) for name, p in chances.items()}
        return sorted(chances, key=lambda name: (-chances[name], name))[:3]

    def _contexts(self, done):
        padded = (*[""] * (ORDER - 1), *done)
        return [padded[len(padded) - length :] for length in range(ORDER)]


def names(case):
    return [task.semantic["name"] for task in tasks_in_order(case)]


def device(case):
    """What a procedure is for, or its own id where the library names no devices."""
    return next(node for node in case.nodes if node.type == WORKFLOW).semantic.get("device", case.id)


def folds(cases):
    fold_of = {name: number % FOLDS for number, name in enumerate(dict.fromkeys(map(device, cases)))}
    for fold in range(FOLDS):
        yield (
            [case for case in cases if fold_of[device(case)] != fold],
            [case for case in cases if fold_of[device(case)] == fold],
        )


def trials(known, unseen):
    """For each task: whether Marshal and the n-gram have it, whether its text is known, and the seconds."""
    forecaster, baseline = Forecaster({case.id: case for case in known}), NGram(known)
    texts = {task.semantic.get("text") for case in known for task in tasks_in_order(case)} - {None}
    for case in unseen:
        tasks, sequence = tasks_in_order(case), names(case)
        for count, name in enumerate(sequence):
            written, start = beginning(case, [task.id for task in tasks[:count]]), time.perf_counter()
            ours = [forecast.name for forecast in forecaster.forecast(written)]
            seconds = time.perf_counter() - start
            theirs = baseline.top_three(sequence[:count])
            yield name in ours, name in theirs, tasks[count].semantic.get("text") in texts, seconds


def main(corpus):
    print("| library | top 3 | 5-gram | text is in training | the rest: top 3 | 5-gram | target | ms |")
    print("|---|---|---|---|---|---|---|---|")
    for library, target in TARGETS.items():
        cases = read_cases(corpus / "procedures" / library / "cases.jsonl")
        found = [trial for known, unseen in folds(cases) for trial in trials(known, unseen)]
        ours, theirs, copied, seconds = zip(*found, strict=True)
        new_ours, new_theirs, *_ = zip(*(trial for trial in found if not trial[2]), strict=True)
        cells = " | ".join(f"{fmean(hits):.3f}" for hits in (ours, theirs, copied, new_ours, new_theirs))
        print(f"| {library} | {cells} | {target} | {1000 * median(seconds):.1f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
