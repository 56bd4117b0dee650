"""Help me choose, learning from a review queue, and set completion, each with an oracle that errs.

python -m tests.benchmarks.preferences CORPUS
"""

import random
import sys
import time
from functools import partial
from pathlib import Path
from statistics import fmean

from marshal_core.curation.evidence.curator import EvidenceCurator
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.findings import Reporter
from marshal_core.curation.review import implied_preferences
from marshal_core.model.draft import perform
from marshal_core.model.records import Stamp
from marshal_core.preferences.inference import CaseBase, choice_probability
from marshal_core.preferences.interview import Answer, Interview
from tests.benchmarks.corpus import load, opaque
from tests.benchmarks.evidence import trials
from tests.helpers.guided_search import guided_search

BETA = 14
MOST_QUESTIONS = 60


class Oracle:
    """Answers as the choice model says, and counts its mistakes where there is a right answer."""

    def __init__(self, seed, beta=BETA):
        self.rng, self.beta, self.errors = random.Random(seed), beta, []

    def prefers(self, distance, first, second):
        a, b = distance(first), distance(second)
        answer = self.rng.random() < choice_probability(self.beta, a, b)
        self.errors += [answer != (a < b)] * (a != b)
        return answer


def interviews(truth, oracle, candid):
    """Questions until the true category leads, by interview and by turning suggestions down one by one."""
    _, blanked, hidden, _, _ = trials(truth, 0)
    for suggestion in EvidenceCurator(blanked).classify(hidden):
        (true,) = truth.instances[suggestion.instance]
        if suggestion.categories[0].name != true:
            start = time.perf_counter()
            interview = Interview(blanked.ontology, suggestion.categories + suggestion.others)
            question, wait = interview.question(), time.perf_counter() - start
            walk, asked = [option.name for option in interview.ranking()].index(true), 0
            while interview.ranking()[0].name != true and question and asked < MOST_QUESTIONS:
                first = oracle.prefers(lambda name, true=true: 1 - truth.proximity(name, true), *question)
                answer = Answer.FIRST if first else Answer.SECOND
                if candid and truth.supers(true).isdisjoint(question) and oracle.rng.random() > 0.1:
                    answer = Answer.NEITHER
                interview.answer(question, answer)
                question, asked = interview.question(), asked + 1
            # One that gets nowhere goes on down its own list.
            yield asked + [option.name for option in interview.ranking()].index(true), walk, wait


def flags(ontology, least):
    curator, reporter = EvidenceCurator(InstanceTraits(ontology)), Reporter(ontology)
    found = sorted((anomaly for anomaly in curator.anomalies() if anomaly[2] >= least), key=lambda a: -a[2])
    return [reporter.miscategorised(curator.classify([name])[0], *rest) for name, *rest in found]


def review(truth, seed, least):
    """False and true flags that are left after half of the queue is decided: without learning, and with."""
    *_, muddled, moved = trials(truth, seed)
    plain, taught, rng = muddled.ontology, muddled.ontology.copy(), random.Random(seed)
    queue = flags(plain, least)
    for finding in (decided := queue[: len(queue) // 2]):
        fix = finding.resolutions[0] if (finding.subject.name in moved) != (rng.random() < 0.1) else None
        changes = fix.changes if fix else ()
        perform(plain, changes)
        perform(taught, [*changes, *implied_preferences(finding, fix, Stamp("oracle", ""))])
    for ontology in (plain, taught):
        left = {f.subject.name for f in flags(ontology, least)} - {f.subject.name for f in decided}
        yield from (len(left - moved), len(left & moved))


def set_completion(capacity, oracle, items=12):
    """A problem is part of one of some hidden sets, and the ideal solution is the whole of that set."""
    rng = random.Random(0)
    wholes = [frozenset(rng.sample(range(items), 6)) for _ in range(10)]

    def distance(a, b):
        return len(a ^ b) / items

    base = CaseBase(lambda a, b: 1 - len(a & b) / len(a | b), capacity)
    for _ in range(300):
        whole = rng.choice(wholes)
        part = frozenset(rng.sample(sorted(whole), 4))
        experience = base.retrieve(part) if capacity else []
        starts = [part, *(comparison.better | part for comparison in experience)]

        def around(solution, part=part):
            return [solution ^ {item} for item in rng.sample(range(items), items) if item not in part]

        prefers = partial(oracle.prefers, partial(distance, whole))
        found, comparisons = guided_search(starts, distance, around, prefers, 4, experience)
        base.store(part, comparisons)
        yield len(found ^ whole)


def main(corpus):
    named = {folder.name: load(folder) for folder in sorted((corpus / "ontologies").iterdir())}
    print("| Help me choose | cases | questions | walking the list | ratio (target 0.5) | errors | ms |")
    print("|---|---|---|---|---|---|---|")
    for candid, title in (
        (False, "always picks one"),
        (True, "says “neither”, where it is so, 9 times in 10"),
    ):
        oracle = Oracle(0)
        asked, walk, waits = zip(
            *(c for t in named.values() for c in interviews(t, oracle, candid)), strict=True
        )
        cells = f"{len(asked)} | {fmean(asked):.1f} | {fmean(walk):.1f} | {sum(asked) / sum(walk):.2f}"
        print(f"| {title} | {cells} | {fmean(oracle.errors):.0%} | {1000 * max(waits):.0f} |", flush=True)

    print()
    print(
        "| second half of the queue | false, true without learning | with it (target: a third fewer false) |"
    )
    print("|---|---|---|")
    for least in (0.5, 0.2):
        both = [variant for truth in named.values() for variant in (truth, opaque(truth))]
        totals = [
            sum(each) for each in zip(*(review(t, seed, least) for t in both for seed in (0, 1)), strict=True)
        ]
        print("| flags of {:.0%} or more | {}, {} | {}, {} |".format(least, *totals), flush=True)

    print("\n| set completion: items wrong after 4 questions | problems 1-30 | 31-100 | 101-200 | 201-300 |")
    print("|---|---|---|---|---|")
    oracle = Oracle(0, beta=26)
    for title, capacity in (("no case base", None), ("300 cases", 300), ("bounded to 100", 100)):
        wrong = list(set_completion(capacity, oracle))
        spans = (wrong[:30], wrong[30:100], wrong[100:200], wrong[200:])
        print(f"| {title} |", " | ".join(f"{fmean(span):.2f}" for span in spans), "|")
    print(f"\nThe oracle erred in {fmean(oracle.errors):.0%} of its answers.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
