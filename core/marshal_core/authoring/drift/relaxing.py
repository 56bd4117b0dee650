"""Explanations of successes against a need: it is dropped, waived in a context, or of a wider category."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import replace

from marshal_core.authoring.drift.attempts import Attempt, Surprise
from marshal_core.authoring.drift.circumstances import Circumstance, distinct, predicates_in
from marshal_core.authoring.drift.explanations import Explanation, Symptom
from marshal_core.authoring.drift.openings import Openings
from marshal_core.authoring.drift.slips import chance, code_length, surprisal
from marshal_core.authoring.runs.replay import as_test, category_test
from marshal_core.model.changes import nearest_shared
from marshal_core.model.drift import Drift, DriftKind
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Formula, denial

# In nats.
DENIAL = 1.0
INDEPENDENT = 4.0
ENTANGLED = 1.5
EACH_LEFT = 0.7
SURPLUS = 0.25
EACH_CATEGORY = 1.0


def relaxations(symptom: Symptom, need: Formula) -> Iterator[Explanation]:
    if (test := category_test(need)) and symptom.surprises[0].attempt.binding.get(test.name):
        yield from _widenings(symptom, need, test)
        return
    if need not in symptom.world.schema.needs[symptom.action]:
        return  # It settles the action's own variables, which its effects could not do without.
    everything = symptom.surprising | symptom.usual | symptom.enforced
    yield _explanation(symptom, Drift(DriftKind.DROPPED, symptom.action, need), everything, 0)
    openings = Openings(symptom, need)
    for found in symptom.circumstances():
        for context, extra in ((found, 0), (found.denial(), DENIAL)):
            covered = len(symptom.surprising & context.present)
            if 2 * covered > len(symptom.surprising) and context.formula != denial(need):
                yield from _within(symptom, need, context._replace(cost=context.cost + extra), openings)


def _within(
    symptom: Symptom, need: Formula, context: Circumstance, openings: Openings
) -> Iterator[Explanation]:
    """A context earns its place if the need was kept outside it, although it could have been broken there."""
    unmet, met = distinct(symptom.surprising, context.present), distinct(symptom.usual, context.present)
    kept = distinct(symptom.usual, context.absent)
    if not kept and symptom.enforced.isdisjoint(context.absent):
        return
    contrast = code_length(unmet, met + kept) - code_length(unmet, met)
    restraint = -unmet * math.log(openings.share(context.formula))
    apart = not symptom.world.schema.is_static(need) and not _are_entangled(symptom, need, context.predicates)
    least, most = sorted((contrast, restraint + INDEPENDENT * apart))
    gain = least + SURPLUS * min(most - least, max(least, 0)) - ENTANGLED * (not apart)
    gain -= EACH_LEFT * (distinct(symptom.surprising) - unmet)
    drift = Drift(DriftKind.WAIVED, symptom.action, need, context.formula)
    found = _explanation(symptom, drift, context.present, context.cost - gain)
    if apart:  # A slip leaves traces, and among entangled facts one of them could pass for a context.
        covered = symptom.surprising & context.present
        within = chance(covered, covered | (symptom.usual & context.present), symptom.rate)
        found = replace(found, chance=min(found.chance, within * 2 * math.exp(context.cost)))
    yield found


def _are_entangled(symptom: Symptom, need: Formula, predicates: Collection[str]) -> bool:
    """Whether they change together, as a held tool and an empty hand do. Then one only restates the other."""
    changers = symptom.world.schema.changers
    theirs, ours = (
        {action for name in names for action, _ in changers.get(name, ())}
        for names in (predicates, predicates_in(need))
    )
    return bool(theirs & ours) or not predicates_in(need).isdisjoint(predicates)


def _widenings(symptom: Symptom, need: Formula, test: Parameter) -> Iterator[Explanation]:
    """The narrower, the likelier that just these instances were seen; but each listed category costs."""
    world, ontology = symptom.world, symptom.world.ontology
    users: dict[tuple[str, ...], set[Attempt]] = {}
    for attempt in symptom.surprising:
        users.setdefault(ontology.instances[str(attempt.binding[test.name])], set()).add(attempt)
    repeated = sorted(own for own, found in users.items() if own and len({a.witness for a in found}) > 1)
    options = {(), *(_together(symptom, test, own[:1]) for own in repeated)}
    options.add(_together(symptom, test, tuple(own[0] for own in repeated)))
    for own in users:
        options.update((name,) for name in nearest_shared(ontology, (*test.categories, *own[:1])))
        options.update((name,) for name in own if all(name in ontology.supers(c) for c in test.categories))
    for categories in sorted(options - {test.categories}):
        allowed = world.instances(categories)
        scope = frozenset(a for a in symptom.attempts if a.binding[test.name] in allowed)
        seen = {attempt.binding[test.name] for attempt in scope & symptom.surprising}
        let_in = max(len(allowed) - len(world.instances(test.categories)), 1)
        cost = EACH_CATEGORY * (len(categories) or 3) + math.log(let_in) * min(len(seen), 2) / 4
        drift = Drift(DriftKind.WIDER, symptom.action, as_test(Parameter(test.name, categories)))
        if seen:
            yield _explanation(symptom, drift, scope, cost)


def _together(symptom: Symptom, test: Parameter, more: tuple[str, ...]) -> tuple[str, ...]:
    names, supers = dict.fromkeys((*test.categories, *more)), symptom.world.ontology.supers
    return tuple(name for name in names if not any(o != name and o in supers(name) for o in names)) or more


def _explanation(symptom: Symptom, drift: Drift, scope: frozenset[Attempt], cost: float) -> Explanation:
    """`scope` holds the attempts for which the need would be lifted."""
    covered, against = symptom.surprising & scope, symptom.enforced & scope
    left = symptom.surprising - covered
    # One stray argument is no reason to let in a wider category still.
    strays = len({a.witness for a in left}) - 1 if drift.kind is DriftKind.WIDER else len(left)
    cost += surprisal(strays, len(left) + len(symptom.usual - scope), symptom.rate)
    cost += surprisal(len(against), len(against) + len(covered), symptom.rate)
    by_chance = chance(covered, symptom.surprising | symptom.usual, symptom.rate)
    explained = frozenset(Surprise(attempt, symptom.need) for attempt in covered)
    return Explanation(drift, explained, cost, by_chance, against, symptom.need)
