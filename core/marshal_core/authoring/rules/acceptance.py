"""The changes that make a rule the needs and results of its actions, or record that it was declined."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from marshal_core.authoring.rules.proposal import Condition, ProposedRule, Requirement, Use
from marshal_core.authoring.rules.sentences import definition
from marshal_core.model.changes import AddFact, SetAction, SetNote, SetPredicate
from marshal_core.model.decisions import Decide, canonical
from marshal_core.model.draft import Change, perform
from marshal_core.model.facts import Fact, Parameter, Predicate
from marshal_core.model.formulas import (
    THING,
    Atom,
    Compound,
    Formula,
    Term,
    conjuncts,
    denial,
    is_plain,
    walk,
)
from marshal_core.model.names import Kind, Ref, free_name, plain_name
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Decision, Note, Topic, Verdict

_TOPIC, _LEARNED = "rule", "learned"


def learnable(ontology: Ontology) -> set[str]:
    """The plain actions, and any others that say nothing but what was learned. Drafts are their authors'."""
    learned = _learned_predicates(ontology)
    return {
        name
        for name, action in ontology.actions.items()
        if action.duration is None and not ontology.notes.get(Ref(Kind.ACTION, name), Note()).draft
        if is_plain(action)
        or all(
            any(isinstance(term, Atom) and term.predicate in learned for term in walk(part))
            for part in conjuncts(Compound("and", (action.precondition, action.effect)))
        )
    }


def verdict_on(ontology: Ontology, rule: ProposedRule) -> Verdict | None:
    """The verdict on a rule. It is accepted for as long as its action has the need, whatever was decided."""
    requirement = rule.requirement
    needs = conjuncts(ontology.actions[requirement.needer.action].precondition)
    name = _predicate_of(ontology, requirement.condition)
    if name and _need(ontology, requirement, name) in needs:
        return Verdict.ACCEPTED
    decision = ontology.decisions.get(_topic(requirement))
    return decision.verdict if decision else None


def _topic(requirement: Requirement) -> Topic:
    """What declining it is filed under. It follows renames, and does not depend on the breakers."""
    uses = (requirement.needer, *requirement.condition.makers)
    things = (requirement.thing, *(term for use in uses for term in use.terms))
    subjects = [Ref(Kind.ACTION, use.action) for use in uses]
    subjects += (Ref(Kind.INSTANCE, thing) for thing in things if thing and isinstance(thing, str))
    positions = "".join(f"_{term}" for term in requirement.needer.terms if isinstance(term, int))
    return canonical(Topic(_TOPIC, tuple(subjects), f"needs{positions}"))


def declining(rules: Iterable[ProposedRule], dismissal: Decision) -> list[Change]:
    return [Decide(_topic(rule.requirement), dismissal) for rule in rules]


def accepting(ontology: Ontology, rules: Iterable[ProposedRule], decision: Decision) -> list[Change]:
    """The changes that require some rules. No step changes. Rules with one condition share its predicate."""
    after, changes = ontology.overlay(), list[Change]()
    for rule in rules:
        for change in _changes(after, rule, decision):
            perform(after, [change])
            changes.append(change)
    return changes


def reopening(ontology: Ontology, rule: ProposedRule) -> list[Change]:
    """The changes that take a decision back. Results stay, since other needs may rest on them."""
    requirement = rule.requirement
    if verdict_on(ontology, rule) is not Verdict.ACCEPTED:
        return [Decide(_topic(requirement), None)]
    need = _need(ontology, requirement, _predicate_of(ontology, requirement.condition))
    action = ontology.actions[name := requirement.needer.action]
    rest = tuple(part for part in conjuncts(action.precondition) if part != need)
    return [SetAction(name, structs.replace(action, precondition=Compound("and", rest)))]


def _changes(ontology: Ontology, rule: ProposedRule, decision: Decision) -> Iterator[Change]:
    """The changes that require a rule. Each must be made before the next is asked for."""
    requirement, words = rule.requirement, rule.predicate_words
    condition, needer = requirement.condition, requirement.needer.action
    if not (name := _predicate_of(ontology, condition)):
        tables = ontology.categories, ontology.instances, ontology.actions, ontology.predicates
        name = free_name(plain_name(words.lower()), {each.lower() for table in tables for each in table})
        ref, label = Ref(Kind.PREDICATE, name), "" if name.replace("_", " ") == words else words
        parameters = (Parameter(THING), Parameter("?other"))[: len(requirement.needer.terms)]
        yield SetPredicate(name, Predicate(parameters))
        yield SetNote(ref, Note(label, definition(ontology, condition)))
        yield Decide(Topic(_LEARNED, (ref,), _LEARNED), decision)
        yield from (AddFact(Fact(name, things)) for things in sorted(condition.but))
        for changer, result in _results(ontology, condition, name):
            action = ontology.actions[changer]
            yield SetAction(changer, structs.replace(action, effect=_with(action.effect, result)))
    action, need = ontology.actions[needer], _need(ontology, requirement, name)
    yield SetAction(needer, structs.replace(action, precondition=_with(action.precondition, need)))
    if _topic(requirement) in ontology.decisions:
        yield Decide(_topic(requirement), None)


def _learned_predicates(ontology: Ontology) -> set[str]:
    topics = (topic for topic in ontology.decisions if topic.kind == _LEARNED)
    return {ref.name for topic in topics for ref in topic.subjects if ontology.declares(ref)}


def _predicate_of(ontology: Ontology, condition: Condition) -> str:
    """The predicate that these changers change in just this way, and no others do, or ""."""
    effect = ontology.actions[condition.makers[0].action].effect
    for name in sorted({part.predicate for part in walk(effect) if isinstance(part, Atom)}):
        results = {
            (changer, part)
            for changer, action in ontology.actions.items()
            for part in conjuncts(action.effect)
            if any(isinstance(term, Atom) and term.predicate == name for term in walk(part))
        }
        if results == set(_results(ontology, condition, name)):
            return name
    return ""


def _results(ontology: Ontology, condition: Condition, name: str) -> Iterator[tuple[str, Term]]:
    """Each changer with its result.

    PDDL deletes before it adds, so a lack is begun only where the same step does not end it.
    """
    yield from ((use.action, _holding(ontology, condition, name, use)) for use in condition.makers)
    for use in condition.breakers:
        result = denial(_holding(ontology, condition, name, use))
        rivals = [each for each in condition.makers if each.action == use.action and condition.holds_at_first]
        differences = [
            denial(_all([Compound("=", pair) for pair in pairs if pair[0] != pair[1]]))
            for pairs in (zip(_terms(ontology, use), _terms(ontology, each), strict=True) for each in rivals)
        ]
        yield use.action, Compound("when", (_all(differences), result)) if differences else result


def _need(ontology: Ontology, requirement: Requirement, name: str) -> Formula:
    need = _holding(ontology, requirement.condition, name, requirement.needer)
    return Compound("imply", (Compound("=", (THING, requirement.thing)), need)) if requirement.thing else need


def _holding(ontology: Ontology, condition: Condition, name: str, use: Use) -> Formula:
    """That a condition holds. If it does at first, the predicate is its lack: new things need no fact."""
    atom = Atom(name, _terms(ontology, use))
    return denial(atom) if condition.holds_at_first else atom


def _terms(ontology: Ontology, use: Use) -> tuple[str, ...]:
    parameters = ontology.actions[use.action].parameters
    return tuple(parameters[term].name if isinstance(term, int) else term for term in use.terms)


def _all(parts: Sequence[Formula]) -> Formula:
    return parts[0] if len(parts) == 1 else Compound("and", tuple(parts))


def _with(formula: Formula, part: Term) -> Formula:
    return Compound("and", tuple(dict.fromkeys([*conjuncts(formula), part])))
