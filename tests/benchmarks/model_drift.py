"""How often the right correction comes first after a domain drifts, and how often noise proposes one.

python -m tests.benchmarks.model_drift CORPUS_PATH [--trials N] [--seed N] [--set development|held-out]

A trial changes one action, so that Marshal's model and the true one differ, and makes ten runs that show it:
random walks of the true model, in which people know what is true. Where the truth has a further precondition,
they do not, and the step fails. It is right if the first finding's first correction is just that change.
Noise is a step that is left out of the log, logged with a wrong argument, or logged as failed by mistake.
The baseline drops the need that was broken most often, or does nothing for failures.
"""

import argparse
import random
import statistics
import time
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import islice, permutations
from pathlib import Path

from msgspec import structs

from marshal_core.authoring.drift.diagnosis import diagnose
from marshal_core.authoring.drift.findings import corrected
from marshal_core.authoring.runs.replay import RunReplay, category_test
from marshal_core.model.drift import Drift, DriftKind
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Atom, Compound, as_test, conjuncts, needs_of
from marshal_core.model.procedures import Link, Procedure, Step, StepKind, sole_link
from marshal_core.model.records import Stamp
from marshal_core.model.runs import Ending, LogEntry, Result, Run
from marshal_core.simulation import effects
from marshal_core.simulation.conditions import holds
from marshal_core.simulation.state import State, TooMuch
from marshal_core.simulation.step_options import solutions
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace

DOMAINS = {
    "development": [
        "1998-gripper-round-1-strips",
        "1998-logistics-round-1-strips",
        "2000-blocks-strips-typed",
        "2000-elevator-adl-simple-typed",
        "2002-depots-strips-automatic",
        "2002-rovers-strips-automatic",
        "2002-satellite-strips-automatic",
        "2006-storage-propositional",
        "1998-grid-round-2-strips",
        "1998-mystery-round-1-strips",
        "2000-freecell-strips-typed",
        "2000-logistics-strips-untyped",
        "2002-driverlog-strips-automatic",
        "2002-zenotravel-strips-automatic",
        "2004-pipesworld-no-tankage-nontemporal-strips",
        "2006-trucks-propositional",
        "2008-elevator-sequential-optimal-strips",
        "2008-woodworking-sequential-satisficing-strips",
        "2006-tpp-propositional",
        "2008-peg-solitaire-sequential-optimal-strips",
        "2008-sokoban-sequential-optimal-strips",
        "2008-transport-sequential-optimal-strips",
        "2011-barman-sequential-optimal",
        "2011-floor-tile-sequential-optimal",
        "2011-no-mystery-sequential-optimal",
        "2011-parking-sequential-optimal",
        "2014-child-snack-sequential-optimal",
        "2014-hiking-sequential-optimal",
    ],
    # No rule was drawn from these. Once one is, move its domain to the list above.
    "held-out": [
        "2006-openstacks-propositional",
        "2006-pathways-propositional",
        "2008-scanalyzer-3d-sequential-optimal-strips",
        "2011-tidybot-sequential-optimal",
        "2011-visit-all-sequential-optimal",
        "2014-cave-diving-sequential-optimal",
        "2014-city-car-sequential-optimal",
        "2014-genome-edit-distances-sequential-optimal",
        "2014-maintenance-sequential-optimal",
        "2014-tetris-sequential-optimal",
    ],
}
RUNS, LENGTH, NOISE = 10, 20, 0.05


def with_action(ontology, name, action):
    return replace(ontology, actions={**ontology.actions, name: action})


def without(formula, part):
    return Compound("and", tuple(each for each in conjuncts(formula) if each != part))


def is_literal(formula):
    return isinstance(formula.parts[0] if getattr(formula, "operator", "") == "not" else formula, Atom)


def atoms_over(ontology, action):
    """The atoms that can be made of the action's parameters."""
    for predicate, signature in sorted(ontology.predicates.items()):
        if signature.result is None and len(signature.places) < 3:
            for row in permutations(action.parameters, len(signature.places)):
                pairs = zip(row, signature.places, strict=True)
                if all(
                    not place or any(ontology.supers(c) & set(place) for c in p.categories)
                    for p, place in pairs
                ):
                    yield Atom(predicate, tuple(p.name for p in row))


def changes(ontology, kind):
    """Each possible trial: Marshal's model, the true one, and the correction."""
    for name, action in sorted(ontology.actions.items()):
        needs = [need for need in conjuncts(action.precondition) if is_literal(need)]
        if kind is DriftKind.DROPPED:
            drifts = [(Drift(kind, name, need), None) for need in needs]
        elif kind is DriftKind.WAIVED:
            contexts = [atom for atom in atoms_over(ontology, action) if atom not in needs]
            drifts = [(Drift(kind, name, need, context), None) for need in needs for context in contexts]
        elif kind is DriftKind.WIDER:
            tests = [(need, t) for need in needs_of(action) if (t := category_test(need))]
            drifts = [
                (Drift(kind, name, as_test(Parameter(test.name, (parent,)))), need)
                for need, test in tests
                for parent in ontology.categories[test.categories[0]]
            ]
            # Or the model has the narrower category, and the published domain is the truth.
            for need, test in tests:
                for child in sorted(ontology.children(test.categories[0])):
                    narrower = Drift(kind, name, as_test(Parameter(test.name, (child,))))
                    model = with_action(ontology, name, corrected(action, narrower, need))
                    yield model, ontology, Drift(kind, name, need)
        else:
            drifts, field = [], "effect" if kind is DriftKind.EFFECT else "precondition"
            for part in filter(is_literal, conjuncts(getattr(action, field))):
                lacking = structs.replace(action, **{field: without(getattr(action, field), part)})
                # An effect that only restores what the action deletes is no change of its own.
                if kind is DriftKind.NEEDED or Compound("not", (part,)) not in conjuncts(action.effect):
                    yield with_action(ontology, name, lacking), ontology, Drift(kind, name, part)
        for drift, replaces in drifts:
            yield ontology, with_action(ontology, name, corrected(action, drift, replaces)), drift


def options(state, action):
    try:
        ways = list(islice(solutions(state, action.parameters, action.precondition, {}, tries=20_000), 200))
    except TooMuch:
        return []
    return sorted(tuple(way[p.name] for p in action.parameters) for way in ways)


def walk(model, truth, drift, rng):
    """Steps, each with whether it failed. An action is drawn first, and then its arguments."""
    real, believed, steps = State(truth), State(model), []
    unaware = drift is not None and (
        drift.kind is DriftKind.NEEDED
        or (drift.kind is DriftKind.EFFECT and not isinstance(drift.condition, Atom))
    )
    actions = (model if unaware else truth).ontology.actions
    names = sorted(actions)
    while len(steps) < LENGTH:
        # A failure teaches nobody, so they go on trying what the model allows.
        state = believed if unaware else real
        found = (
            (name, ways) for name in rng.sample(names, len(names)) if (ways := options(state, actions[name]))
        )
        if (choice := next(found, None)) is None:
            break
        name, args = choice[0], rng.choice(choice[1])
        failed = bool(effects.unmet(real, name, effects.bind(real, name, args)))
        steps.append((name, args, failed))
        for each in () if failed else (real, believed):
            effects.apply(each, name, effects.bind(each, name, args))
    return steps


def slipped(steps, world, rate, rng):
    for name, args, failed in steps:
        slip = rng.choice(["left out", "argument", "failed"]) if rng.random() < rate else ""
        if slip == "argument" and args:
            at = rng.randrange(len(args))
            categories = world.ontology.instances[args[at]] if rng.random() < 0.8 else ()
            args = (*args[:at], rng.choice(list(world.instances(categories))), *args[at + 1 :])
        if slip != "left out":
            yield name, args, failed or slip == "failed"


def logged(model, steps):
    """As run mode would log it."""
    script = Procedure(steps=tuple(Step(StepKind.ACTION, links=(Link(n, args),)) for n, args, _ in steps))
    replay, entries = RunReplay(model, script), []
    for index, (step, (_, _, failed)) in enumerate(zip(script.steps, steps, strict=True)):
        unmet = replay.unmet(step)
        result = Result.FAILED if failed else Result.DESPITE if unmet else Result.DONE
        entries.append(LogEntry((index,), result, unmet=unmet))
        replay.do(step, entries[-1])
    return Run(script, Stamp("", ""), entries=tuple(entries), ending=Ending.FINISHED)


def exercising(model, truth, drift, rng):
    """Ten walks that show the drift, or None if fewer than one walk in five does."""
    walks = []
    for tried in range(1, 5 * RUNS + 1):
        steps = walk(model, truth, drift, rng)
        if any(entry.result is not Result.DONE for entry in logged(model, steps).entries):
            walks.append(steps)
        if len(walks) == RUNS or (tried == RUNS and not walks):
            break
    return walks if len(walks) == RUNS else None


def is_a_real_context(model, truth, drift, walks):
    """Whether half the walks do the action outside the context, and half pass by a step that only the need
    forbids. Otherwise the truth is, for all that anybody could see, a dropped precondition."""
    action = model.ontology.actions[drift.action]
    dropped = corrected(action, Drift(DriftKind.DROPPED, drift.action, drift.condition))
    outside = Compound("not", (drift.context,))
    forbidden = Compound("and", (dropped.precondition, outside, Compound("not", (drift.condition,))))
    kept, tempted = set(), set()
    for number, steps in enumerate(walks):
        state = State(truth)
        for name, args, _ in steps:
            binding = effects.bind(state, name, args)
            if name == drift.action and holds(state, outside, binding):
                kept.add(number)
            if number not in tempted and options(state, structs.replace(action, precondition=forbidden)):
                tempted.add(number)
            effects.apply(state, name, binding)
    return 2 * min(len(kept), len(tempted)) >= len(walks)


def baseline(runs):
    broken = Counter(
        (sole_link(run.script.step(e.place)).target, need)
        for run in runs.values()
        for e in run.entries
        if e.result is Result.DESPITE
        for need in e.unmet
    )
    return [Drift(DriftKind.DROPPED, *pair) for pair, count in broken.most_common(1) if count > 1]


def judged(model, walks, rate, rng):
    runs = {f"run_{n}": logged(model, list(slipped(w, model, rate, rng))) for n, w in enumerate(walks)}
    start = time.process_time()
    found = list(diagnose(model, runs))
    return found, baseline(runs), time.process_time() - start


def drift_trials(ontology, kind, count, rng):
    candidates = list(changes(ontology, kind))
    rng.shuffle(candidates)
    for model, truth, drift in candidates[: 12 * count]:
        model, truth = World(model), World(truth)
        walks = exercising(model, truth, drift, rng) if count else None
        if walks and (drift.context is None or is_a_real_context(model, truth, drift, walks)):
            count -= 1
            yield model, walks, drift


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--trials", type=int, default=5, help="at most, for each domain and kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--set", choices=DOMAINS, action="append")
    args = parser.parse_args()
    for group in args.set or DOMAINS:
        report(group, trials(args.corpus, group, args.trials, args.seed))


def trials(corpus, group, count, seed):
    for domain in DOMAINS[group]:
        folder, rng = corpus / "pddl/ipc" / domain, random.Random(f"{seed} {domain}")
        ontology = Workspace.open([folder / "domain.pddl", folder / "problem.pddl"]).ontology
        for kind in DriftKind:
            yield from ((domain, *trial) for trial in drift_trials(ontology, kind, count, rng))
        world = World(ontology)
        for _ in range(2 * count):
            yield domain, world, [walk(world, world, None, rng) for _ in range(RUNS)], None


def report(group, trials, verbose=False):
    rows, rng = defaultdict(list), random.Random(0)
    for domain, model, walks, drift in trials:
        noisy, naive, seconds = judged(model, walks, NOISE, rng)
        if drift is None:
            rows[None].append((bool(noisy), bool(naive), seconds))
            if verbose and noisy:
                print("ALARM", domain, noisy[0].chance, noisy[0].hypotheses[0].drift)
            continue
        clean, naive, seconds = judged(model, walks, 0, rng)
        first, despite = ([e.drift for d in found[:1] for e in d.hypotheses] for found in (clean, noisy))
        row = (first[:1] == [drift], drift in first[:3], despite[:1] == [drift], naive == [drift], seconds)
        rows[drift.kind].append(row)
        if verbose and not row[0]:
            verbose(domain, drift, clean)
    quiet = rows.pop(None)
    rows["all"] = [row for each in rows.values() for row in each]
    print(f"\n| {group} | trials | first | target | in three | first, 5% noise | baseline | median s |")
    print("| --- | --- | --- | --- | --- | --- | --- | --- |")
    for kind, each in rows.items():
        *shares, seconds = zip(*each, strict=True)
        first, *rest = (f"{statistics.mean(share):.1%}" for share in shares)
        cells = " | ".join([first, "90%" if kind == "all" else "", *rest])
        print(f"| {kind} | {len(each)} | {cells} | {statistics.median(seconds):.3f} |")
    alarms, naive, seconds = zip(*quiet, strict=True)
    cells = f"{statistics.mean(alarms):.1%} | at most 5% | | | {statistics.mean(naive):.1%}"
    print(f"| no drift: proposes anything | {len(quiet)} | {cells} | {statistics.median(seconds):.3f} |")


if __name__ == "__main__":
    main()
