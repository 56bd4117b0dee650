"""What each source of evidence adds, and how well confidences are calibrated.

python -m tests.benchmarks.evidence CORPUS
"""

import random
import sys
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from marshal_core.curation.evidence.curator import EvidenceCurator
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.traits import EvidenceSource
from marshal_core.model.changes import Recategorise
from marshal_core.model.draft import perform
from marshal_core.model.ontology import Ontology
from marshal_core.workspace.workspace import Workspace
from tests.benchmarks.corpus import load, opaque

DEFINITIONS = (EvidenceSource.SIGNATURES, EvidenceSource.ACTIONS)
# Each stands in for the other, so leaving out one at a time shows nothing.
OVERLAPPING = (EvidenceSource.TWO_HOP, EvidenceSource.NEIGHBOUR_IDENTITIES)


def trials(truth: Ontology, seed):
    """The instances with a fifth of the categories hidden, and with 3% of them wrong."""
    rng = random.Random(seed)
    filed = sorted(name for name, own in truth.instances.items() if own)
    hidden = rng.sample(filed, max(1, len(filed) // 5))
    perform(blanked := truth.copy(), [Recategorise(name, truth.instances[name]) for name in hidden])
    used = sorted({category for own in truth.instances.values() for category in own})
    movable = [n for n in filed if truth.facts_about(n) and len(truth.members(truth.instances[n][0])) > 2]
    moves = []
    for name in rng.sample(movable, min(len(movable), max(2, len(movable) * 3 // 100))):
        home = truth.instances[name][0]
        wrong = [c for c in used if not truth.is_a(name, [c]) and home not in truth.supers(c)]
        rng.shuffle(wrong)
        if len(moves) % 2:
            wrong.sort(key=partial(truth.proximity, home), reverse=True)
        moves += [Recategorise(name, truth.instances[name], (c,)) for c in wrong[:1]]
    perform(muddled := truth.copy(), moves)
    return truth, InstanceTraits(blanked), hidden, InstanceTraits(muddled), {move.instance for move in moves}


def score(trial, without):
    truth, blanked, hidden, muddled, moved = trial
    suggestions = EvidenceCurator(blanked, without).classify(hidden)
    hits = [[option.name in truth.instances[s.instance] for option in s.categories] for s in suggestions]
    doubts = {
        name: a.confidence for a in EvidenceCurator(muddled, without).anomalies() for name in a.instances
    }
    flagged = {name for name, chance in doubts.items() if chance >= 0.5}
    f1 = 2 * len(flagged & moved) / max(len(flagged) + len(moved), 1)
    return {
        "figures": [fmean(hit[0] for hit in hits), fmean(any(hit[:3]) for hit in hits), f1],
        "suggested": [(s.categories[0].score, hit[0]) for s, hit in zip(suggestions, hits, strict=True)],
        "flagged": [(chance, name in moved) for name, chance in doubts.items()],
    }


def calibration_error(outcomes):
    """Expected calibration error, over ten bins of equal width."""
    confidence, right = np.array(outcomes, float).T
    bins = np.minimum(confidence * 10, 9).astype(int)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(bins)


def report(title, ontologies, sources):
    # Small ontologies give noisy figures, so they get more seeds.
    runs = [[trials(o, seed) for seed in range(2 if len(o.instances) > 300 else 6)] for o in ontologies]
    print(f"\n{title} ({len(ontologies)} ontologies)\n")
    print("| evidence | top1 | top3 | flags, f1 |\n|---|---|---|---|")
    jointly = [OVERLAPPING] if set(OVERLAPPING) <= set(sources) else []
    for without in [(), *((source,) for source in sources), *jointly]:
        scores = [[score(trial, without) for trial in run] for run in runs]
        means = np.mean([np.mean([s["figures"] for s in run], axis=0) for run in scores], axis=0)
        if not without:
            whole, everything = means, scores
        cells = (f"{value:+.3f}" for value in means - whole) if without else (f"{v:.3f}" for v in means)
        print(
            "|",
            f"without {' and '.join(without)}" if without else "all",
            "|",
            " | ".join(cells),
            "|",
            flush=True,
        )
    for kind in ("suggested", "flagged"):
        each = [[outcome for s in run for outcome in s[kind]] for run in everything]
        pooled = calibration_error([outcome for outcomes in each for outcome in outcomes])
        mean = fmean(calibration_error(outcomes) for outcomes in each if outcomes)
        print(f"\nCalibration error, {kind}: {pooled:.3f} pooled, {mean:.3f} on average (target 0.07)")


def main(corpus):
    neutral = [load(folder) for folder in sorted((corpus / "ontologies").iterdir())]
    facts = [source for source in EvidenceSource if source not in (*DEFINITIONS, EvidenceSource.NETWORK)]
    report("Real names", neutral, facts)
    report("Opaque names", [opaque(o) for o in neutral], [s for s in facts if "names" not in s])

    folders = [corpus / "ontologies" / name / "source" for name in ("iss-eva", "monroe", "woodworking")]
    domains = {folder.name.split("-")[1]: folder for folder in sorted((corpus / "pddl/ipc").glob("*/"))}
    defined = [Workspace.open([folder]).ontology for folder in (*folders, *domains.values())]
    varied = [opaque(o) for o in defined if len(set(o.instances.values())) > 3 and len(o.instances) >= 30]
    report("PDDL sources with their definitions, opaque names", varied, DEFINITIONS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
