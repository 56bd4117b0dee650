"""The check for actions that can never run, with the smallest changes that would let them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from functools import cache
from typing import NamedTuple

from msgspec import structs

from marshal_core.analogy.explain import few, phrase
from marshal_core.curation.checks.phrases import argument, either
from marshal_core.curation.usage import (
    Scope,
    derivations,
    disjoint,
    effects,
    facts_by_predicate,
    grouped,
    lowest_common,
    scope_of,
)
from marshal_core.model.changes import Delete, SetAction
from marshal_core.model.facts import Fact, Literal
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.formulas import (
    MOMENTS,
    TRUE,
    Action,
    Atom,
    Compound,
    Formula,
    Member,
    Term,
    children,
    conjuncts,
    is_variable,
)
from marshal_core.model.messages import Message, joined, names_of, say
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.substitution import names_in
from marshal_core.text.lookalikes import meant

Value = str | Literal


def conditions(precondition: Term) -> Iterator[tuple[str, Term]]:
    """Each conjunct, with the moment of a durative action at which it must hold."""
    for part in conjuncts(precondition):
        if isinstance(part, Compound) and part.operator in MOMENTS:
            yield from ((part.operator, inner) for timed in part.parts for inner in conjuncts(timed))
        else:
            yield "", part


def _contradiction(action: Action) -> Term | None:
    """A condition that must both hold and not hold."""
    needs = dict.fromkeys(conditions(action.precondition))
    return next((term for moment, term in needs if (moment, Compound("not", (term,))) in needs), None)


class _Possibilities:
    """What could ever stand in each place of each predicate: by a fact, an effect or a rule."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.facts = facts_by_predicate(ontology)
        made = [use for item in ontology.actions.items() for use in effects(*item)]
        holding = (use for use in (*made, *derivations(ontology)) if use.holds)
        self.makers = grouped(holding, lambda use: use.atom.predicate)
        self.extension, self.fillers = cache(self._extension), cache(self._fillers)

    def _extension(self, categories: tuple[str, ...]) -> Set[Value]:
        if not categories:
            return set(self.ontology.instances)
        return set[Value]().union(*map(self.ontology.extension, categories))

    def made_elsewhere(self, predicate: str, action: str) -> bool:
        """Whether a rule or another action can make the predicate true."""
        return any(use.user != f"the action {action}" for use in self.makers.get(predicate, ()))

    def satisfiable(self, name: str, action: Action) -> bool:
        """Whether an action's precondition could ever hold. It errs only towards yes."""
        scope = scope_of(*action.parameters, *action.variables)
        domains = {variable: self.extension(categories) for variable, categories in scope.items()}
        atoms = []
        for moment, term in conditions(action.precondition):
            if isinstance(term, Member) and isinstance(term.term, str) and term.term in domains:
                domains[term.term] = domains[term.term] & self.extension((term.category,))
            elif isinstance(term, Atom) and all(isinstance(arg, Value) for arg in term.terms):
                # An action cannot bring about what it needs in order to start.
                in_time = moment in MOMENTS[1:] and term.predicate in self.makers
                atoms.append((term, in_time or self.made_elsewhere(term.predicate, name)))
        before = None
        while (sizes := [len(domain) for domain in domains.values()]) != before:
            before = sizes
            for atom, made in atoms:
                if not (self._narrow_by_places if made else self._narrow_by_facts)(atom, domains):
                    return False
        return all(domains.values()) and _contradiction(action) is None

    def _narrow_by_facts(self, atom: Atom, domains: dict[str, Set[Value]]) -> bool:
        constants = [t for t in atom.terms if isinstance(t, str) and not is_variable(t)]
        near = self.ontology.facts_about(constants[0]) if constants else self.facts.get(atom.predicate, ())
        facts: Sequence[Fact] = [
            f for f in near if (f.predicate, len(f.args)) == (atom.predicate, len(atom.terms))
        ]
        for place, term in enumerate(atom.terms):
            if isinstance(term, str) and term in domains:
                domain, first = domains[term], atom.terms.index(term)
                facts = [f for f in facts if f.args[place] in domain and f.args[place] == f.args[first]]
            elif term in constants:
                facts = [f for f in facts if f.args[place] == term]
        for place, term in enumerate(atom.terms):
            if isinstance(term, str) and term in domains:
                domains[term] = {fact.args[place] for fact in facts}
        return bool(facts)

    def _narrow_by_places(self, atom: Atom, domains: dict[str, Set[Value]]) -> bool:
        for place, term in enumerate(atom.terms):
            if isinstance(term, str) and (fillers := self.fillers(atom.predicate, place)) is not None:
                if term in domains:
                    domains[term] = domains[term] & fillers
                elif not is_variable(term) and term not in fillers:
                    return False
        return True

    def _fillers(self, predicate: str, place: int) -> Set[Value] | None:
        """What could stand in a place, or None if anything at all might."""
        found = {fact.args[place] for fact in self.facts.get(predicate, ()) if place < len(fact.args)}
        for use in self.makers.get(predicate, ()):
            if (source := _source(use.atom.terms[place : place + 1], use.scope)) is None:
                return None
            found.update(self.extension(source) if isinstance(source, tuple) else [source])
        return found


def _source(terms: Sequence[Term], scope: Scope) -> tuple[str, ...] | str | None:
    """A variable's categories, a constant's name, or None for what cannot be told."""
    if not terms or not isinstance(term := terms[0], str):
        return None
    return scope.get(term) if is_variable(term) else term


_SUBJECTS = 3
_CONDITIONS_TRIED = 24
_UNSTATED = 0.55  # the confidence where a condition's predicate is never true of anything


class _Obstacle(NamedTuple):
    """Why an action cannot run: any predicate or category at fault, and labelled versions that can."""

    cause: Ref | None
    confidence: float
    reason: Message
    repairs: list[tuple[Message, Action]]


def unsatisfiable_actions(ontology: Ontology) -> Iterator[Finding]:
    """A finding for each cause that stops actions from ever running."""
    if not ontology.actions:
        return
    possible = _Possibilities(ontology)
    stopped: dict[object, dict[str, _Obstacle]] = {}
    for name, action in sorted(ontology.actions.items()):
        # Without facts there is no world to hold an action against; an undeclared name has its own finding.
        dead = (
            not possible.satisfiable(name, action) if ontology.facts else _contradiction(action) is not None
        )
        if dead and all(map(ontology.declares, names_in(action))):
            found = _diagnose(possible, name, action)
            stopped.setdefault((found.cause or name, found.confidence), {})[name] = found
    findings = [_dead_action_finding(ontology, alike) for alike in stopped.values()]
    # Where several predicates go unstated, the domain is simply wider than this world.
    wider = sum(finding.confidence == _UNSTATED for finding in findings) > 1
    for finding in findings:
        doubtful = wider and finding.confidence == _UNSTATED
        yield structs.replace(finding, confidence=0.35) if doubtful else finding


def _dead_action_finding(ontology: Ontology, stopped: dict[str, _Obstacle]) -> Finding:
    name, found = next(iter(stopped.items()))
    if len(stopped) == 1:
        message = say("The action {:action} can never run: {}.", name, found.reason)
        resolutions = [Resolution(label, (SetAction(name, action),)) for label, action in found.repairs[:3]]
        needs = [_worded(term) for _, term in conditions(ontology.actions[name].precondition)]
        evidence = Evidence(say("What {:action} needs", name), missing=(found.reason,), remarks=few(needs))
        deletion = say("Delete {:action}", name)
    else:
        message = say(
            "{:,} actions can never run ({}). In {:action}, {}.",
            len(stopped),
            names_of(Kind.ACTION, stopped),
            name,
            found.reason,
        )
        changes = tuple(SetAction(n, d.repairs[0][1]) for n, d in stopped.items() if d.repairs)
        resolutions = []
        if len(changes) == len(stopped):
            resolutions.append(Resolution(say("{}, and likewise", found.repairs[0][0]), changes))
        reasons = [say("{:action}: {}", n, d.reason) for n, d in stopped.items()]
        evidence = Evidence("What they need", missing=few(reasons))
        deletion = say("Delete the {:,} actions", len(stopped))
    resolutions.append(Resolution(deletion, tuple(Delete(Kind.ACTION, dead) for dead in stopped)))
    subjects = tuple(Ref(Kind.ACTION, dead) for dead in stopped)[:_SUBJECTS]
    return Finding(
        FindingKind.CONSTRAINT, subjects, found.confidence, message, (evidence,), tuple(resolutions)
    )


def _diagnose(possible: _Possibilities, name: str, action: Action) -> _Obstacle:
    def working(*repairs: tuple[Message, Action]) -> list[tuple[Message, Action]]:
        if not possible.ontology.facts:
            return [repair for repair in repairs if _contradiction(repair[1]) is None]
        return [repair for repair in repairs if possible.satisfiable(name, repair[1])]

    if (term := _contradiction(action)) is not None:
        drops = working(_dropping(action, Compound("not", (term,))), _dropping(action, term))
        return _Obstacle(None, 0.97, say("it needs “{}” to be both true and false", _worded(term)), drops)

    terms = [term for _, term in conditions(action.precondition)]
    atoms = [term for term in terms if isinstance(term, Atom)]
    for atom in atoms:
        if reason := _misfit(possible.ontology, action, atom):
            repairs = working(*_rewordings(possible, action, atom), _dropping(action, atom))
            return _Obstacle(Ref(Kind.PREDICATE, atom.predicate), 0.9, reason, repairs)

    kinds = [p.categories for p in (*action.parameters, *action.variables)]
    for categories in (*kinds, *((term.category,) for term in terms if isinstance(term, Member))):
        if not possible.extension(categories):
            # This world happens to lack the equipment, which is no fault of the action.
            cause = Ref(Kind.CATEGORY, either(categories))
            return _Obstacle(cause, 0.25, say("nothing is filed under {}", either(categories)), [])

    def support(atom: Atom) -> int:
        return len(possible.facts.get(atom.predicate, ())) + possible.made_elsewhere(atom.predicate, name)

    for atom in sorted(atoms, key=support)[:_CONDITIONS_TRIED]:
        if (drop := working(_dropping(action, atom))) or not support(atom):
            repairs = working(*_rewordings(possible, action, atom)) + drop
            reason = say("no fact, rule or other action makes “{}” true", _worded(atom))
            if support(atom):
                reason += " together with its other conditions"
            # A durative action may wait for a timed fact, and the model holds none.
            confidence = 0.3 if action.duration else 0.45 if support(atom) else _UNSTATED
            return _Obstacle(Ref(Kind.PREDICATE, atom.predicate), confidence, reason, repairs)
    return _Obstacle(None, 0.3, say("no instances meet all of its conditions at once"), [])


def _misfit(ontology: Ontology, action: Action, atom: Atom) -> Message | None:
    """Why the predicate's signature rules the condition out in any world, if it does."""
    places = ontology.predicates[atom.predicate].places
    scope = scope_of(*action.parameters, *action.variables)
    if len(atom.terms) != len(places):
        return say("“{}” has the wrong number of arguments", _worded(atom))
    for place, (term, allowed) in enumerate(zip(atom.terms, places, strict=True)):
        if isinstance(term, str) and disjoint(ontology, scope.get(term, ()), allowed):
            return say(
                "its {} is any {}, but {:predicate} takes only {} as its {}",
                _worded(term),
                either(scope[term]),
                atom.predicate,
                either(allowed),
                argument(place),
            )
    return None


def _rewordings(possible: _Possibilities, action: Action, atom: Atom) -> Iterator[tuple[Message, Action]]:
    """The usual mistakes undone: arguments in the wrong order, a predicate's namesake, a wrong category."""
    ontology = possible.ontology
    others = [Atom(near, atom.terms) for near in meant(atom.predicate, list(ontology.predicates))]
    for new in (Atom(atom.predicate, atom.terms[::-1]), *others):
        if new != atom and not _misfit(ontology, action, new):
            yield say("Require “{}” instead", _worded(new)), _with_condition(action, atom, new)
    places = ontology.predicates[atom.predicate].places
    for place, (term, allowed) in enumerate(zip(atom.terms, places, strict=False)):
        filed = (
            ontology.instances.get(str(filler)) for filler in possible.fillers(atom.predicate, place) or ()
        )
        home = lowest_common(ontology, filter(None, filed))
        if wanted := (home,) if home else allowed:
            parameters = tuple(
                structs.replace(p, categories=wanted) if p.name == term else p for p in action.parameters
            )
            if parameters != action.parameters:
                yield (
                    say("Let its {} be any {}", _worded(term), either(wanted)),
                    structs.replace(action, parameters=parameters),
                )


def _dropping(action: Action, condition: Term) -> tuple[Message, Action]:
    return say("Drop the condition “{}”", _worded(condition)), _with_condition(action, condition, TRUE)


def _with_condition(action: Action, old: Term, new: Formula) -> Action:
    def rewritten(formula: Formula) -> Formula:
        if formula == old:
            return new
        if not isinstance(formula, Compound) or formula.operator.split()[0] not in ("and", "at", "over"):
            return formula
        parts = (rewritten(part) if isinstance(part, Formula) else part for part in formula.parts)
        kept = tuple(part for part in parts if part != TRUE)
        return Compound(formula.operator, kept) if kept else TRUE

    return structs.replace(action, precondition=rewritten(action.precondition))


def _worded(term: Term) -> Message:
    """A condition without parentheses or question marks: "tool stowed-in bag"."""
    parts = [_worded(part) for part in children(term)]
    match term:
        case Atom():
            return phrase(term.predicate, parts, len(parts)) if parts else say("{:predicate}", term.predicate)
        case Member():
            return say("{} is under {:category}", parts[0], term.category)
        case Compound():
            return joined(f" {term.operator} ", parts) if parts[1:] else joined(" ", [term.operator, *parts])
        case str() if term[1:] and term[0] == "?":
            return Message(term[1:])
    return joined(" ", parts) or say("{:instance}" if isinstance(term, str) else "{}", term)
