"""The checks on real ontologies: what they say of them as they are, how fast, and what they find when seeded.

python -m tests.benchmarks.checks CORPUS_PATH

Only findings that show by default count. Precision is over the findings that a seeded fault adds.
"""

import random
import sys
import time
from collections import Counter
from pathlib import Path

from marshal_core.curation.checks import catalogue as checks
from marshal_core.model.draft import perform
from marshal_core.workspace.workspace import Workspace
from tests.benchmarks import seeded_faults as seeds
from tests.benchmarks.corpus import load

FAULTS = {
    seeds.wrong_argument: checks.signature_breaches,
    seeds.wrong_arity: checks.malformed_facts,
    seeds.undeclared_name: checks.undeclared_names,
    seeds.cycle: checks.cycles,
    seeds.missing_fact: checks.missing_facts,
    seeds.respelt_instance: checks.duplicate_instances,
    seeds.renamed_instance: checks.duplicate_instances,
    seeds.respelt_category: checks.duplicate_categories,
    seeds.respelt_predicate: checks.duplicate_predicates,
    seeds.impossible_action: checks.unsatisfiable_actions,
    seeds.narrow_signature: checks.signature_breaches,
    seeds.wide_signature: checks.wide_signatures,
    seeds.two_in_one: checks.split_categories,
}
TARGET_SECONDS = {"iss-eva": 0.25, "brick-mortar": 1.2}
TRIALS = 15  # on each curated ontology; a competition problem gets one


def opened(folder):
    """From its original files, if they are in a format that Marshal reads."""
    files = [f for f in folder.rglob("*") if f.suffix in (".pddl", ".hddl", ".ttl", ".owl")]
    return Workspace.open(files).ontology if files else load(folder)


def shown(check, ontology):
    return [finding for finding in check(ontology) if finding.confidence >= 0.5]


def survey(name, ontologies):
    start = time.perf_counter()
    found = [f for ontology in ontologies for check, *_ in checks.CHECKS for f in shown(check, ontology)]
    seconds, kinds = time.perf_counter() - start, Counter(finding.kind.value for finding in found)
    listing = ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items())) or "none"
    size = sum(len(ontology.instances) for ontology in ontologies)
    print(f"| {name} | {size:,} | {listing} | {seconds:.2f} | {TARGET_SECONDS.get(name, '')} |", flush=True)


def trial(seed, check, ontology, clean, rng):
    seeded = ontology.copy()
    if not (names := seed(seeded, rng)):
        return Counter()
    fresh = [finding for finding in shown(check, seeded) if finding.message not in clean]
    hits = [finding for finding in fresh if names & {subject.name for subject in finding.subjects}]
    resolved = False
    if hits:
        perform(seeded, hits[0].resolutions[0].changes)
        resolved = all(finding.topic != hits[0].topic for finding in shown(check, seeded))
    return Counter(seeded=1, found=bool(hits), fresh=len(fresh), right=len(hits), resolved=resolved)


def main(corpus):
    curated = {folder.name: opened(folder) for folder in sorted((corpus / "ontologies").glob("*/"))}
    problems = [opened(folder) for folder in sorted((corpus / "pddl" / "ipc").glob("*/"))]
    shown(checks.missing_facts, curated["iss-eva"].copy())  # loads the kernel
    print("| as it is | instances | findings | seconds | target |\n| --- | --- | --- | --- | --- |")
    for name, ontology in (curated | {"brick-mortar": opened(corpus / "large" / "brick-mortar")}).items():
        survey(name, [ontology])
    survey(f"{len(problems)} competition problems", problems)

    print("\n| fault | seeded | recall | precision | gone once resolved |\n| --- | --- | --- | --- | --- |")
    worlds = [(ontology, TRIALS) for ontology in curated.values()] + [
        (problem, 1) for problem in problems[::2]
    ]
    for seed, check in FAULTS.items():
        rng, total = random.Random(seed.__name__), Counter()
        for ontology, trials in worlds:
            clean = {finding.message for finding in shown(check, ontology)}
            for _ in range(trials):
                total += trial(seed, check, ontology, clean, rng)
        shares = (("found", "seeded"), ("right", "fresh"), ("resolved", "found"))
        figures = " | ".join(f"{total[part] / max(total[whole], 1):.2f}" for part, whole in shares)
        print(f"| {seed.__name__.replace('_', ' ')} | {total['seeded']} | {figures} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
