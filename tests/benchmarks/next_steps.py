"""Predict each task's name in procedures that are left out of the library, five folds, beside a bigram model.

python -m tests.benchmarks.next_steps CORPUS
"""

import sys
import time
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median

from marshal_core.authoring.reuse.next_steps import Forecaster
from marshal_core.formats.cases import read_cases
from marshal_core.retrieval.sequences import beginning, tasks_in_order

TARGETS = {"myfixit": 0.52, "xwlp": 0.73, "rapidminer": 0.47}


def names(case):
    return ["", *(task.semantic["name"] for task in tasks_in_order(case))]


def trials(known, unseen):
    forecaster, after, overall = (
        Forecaster({case.id: case for case in known}),
        defaultdict(Counter),
        Counter(),
    )
    for first, then in (pair for case in known for pair in pairwise(names(case))):
        after[first][then] += 1
        overall[then] += 1
    for case in unseen:
        tasks = [task.id for task in tasks_in_order(case)]
        for count, (first, then) in enumerate(pairwise(names(case))):
            written, start = beginning(case, tasks[:count]), time.perf_counter()
            ours = [forecast.name for forecast in forecaster.forecast(written)]
            seconds = time.perf_counter() - start
            bigram = sorted((-after[first][name], -times, name) for name, times in overall.items())[:3]
            yield count, then in ours, then in [name for *_, name in bigram], seconds


def main(corpus):
    print("| library | top 3 | bigram | after the first task: top 3 | bigram | target | ms |")
    print("|---|---|---|---|---|---|---|")
    for library, target in TARGETS.items():
        cases = read_cases(corpus / "procedures" / library / "cases.jsonl")
        folds = (([c for n, c in enumerate(cases) if n % 5 != fold], cases[fold::5]) for fold in range(5))
        found = [trial for known, unseen in folds for trial in trials(known, unseen)]
        rates = (fmean(t[who] for t in found if t[0] >= least) for least in (0, 1) for who in (1, 2))
        cells = " | ".join(f"{rate:.3f}" for rate in rates)
        print(f"| {library} | {cells} | {target} | {1000 * median(t[3] for t in found):.1f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
