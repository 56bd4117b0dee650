"""Actions that nothing can satisfy, with the smallest changes that would let them run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from marshal_core.analogy.explain import few, phrase
from marshal_core.curation.checks.satisfiability import Possibilities, conditions, contradiction
from marshal_core.curation.checks.spelling import meant
from marshal_core.curation.checks.wording import argument, either, names_of
from marshal_core.curation.usage import disjoint, lowest_common, scope_of
from marshal_core.model.changes import Delete, SetAction
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.formulas import TRUE, Action, Atom, Compound, Formula, Member, Term, children
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.substitution import names_in

_SUBJECTS = 3
_CONDITIONS_TRIED = 24
_UNSTATED = 0.55  # the confidence where a condition's predicate is never true of anything


class Diagnosis(NamedTuple):
    """`cause` is the predicate or category at fault, and `repairs` are labelled versions that can run."""

    cause: Ref | None
    confidence: float
    reason: str
    repairs: list[tuple[str, Action]]


def unsatisfiable_actions(ontology: Ontology) -> Iterator[Finding]:
    if not ontology.actions:
        return
    possible = Possibilities(ontology)
    stopped: dict[object, dict[str, Diagnosis]] = {}
    for name, action in sorted(ontology.actions.items()):
        # Without facts there is no world to hold an action against; an undeclared name has its own finding.
        dead = not possible.satisfiable(name, action) if ontology.facts else contradiction(action) is not None
        if dead and all(map(ontology.declares, names_in(action))):
            found = _diagnose(possible, name, action)
            stopped.setdefault((found.cause or name, found.confidence), {})[name] = found
    findings = [_finding(ontology, alike) for alike in stopped.values()]
    # Where several predicates go unstated, the domain is simply wider than this world.
    wider = sum(finding.confidence == _UNSTATED for finding in findings) > 1
    for finding in findings:
        yield (
            structs.replace(finding, confidence=0.35)
            if wider and finding.confidence == _UNSTATED
            else finding
        )


def _finding(ontology: Ontology, stopped: dict[str, Diagnosis]) -> Finding:
    name, found = next(iter(stopped.items()))
    if len(stopped) == 1:
        message = f"The action {name} can never run: {found.reason}."
        resolutions = [Resolution(label, (SetAction(name, action),)) for label, action in found.repairs[:3]]
        needs = [_worded(term) for _, term in conditions(ontology.actions[name].precondition)]
        evidence = Evidence(f"What {name} needs", missing=(found.reason,), remarks=few(needs))
    else:
        message = f"{len(stopped):,} actions can never run ({names_of(stopped)}). In {name}, {found.reason}."
        changes = tuple(SetAction(n, d.repairs[0][1]) for n, d in stopped.items() if d.repairs)
        resolutions = (
            [Resolution(f"{found.repairs[0][0]}, and likewise", changes)]
            if len(changes) == len(stopped)
            else []
        )
        evidence = Evidence("What they need", missing=few([f"{n}: {d.reason}" for n, d in stopped.items()]))
    label = f"Delete {name}" if len(stopped) == 1 else f"Delete the {len(stopped):,} actions"
    resolutions.append(Resolution(label, tuple(Delete(Kind.ACTION, dead) for dead in stopped)))
    subjects = tuple(Ref(Kind.ACTION, dead) for dead in stopped)[:_SUBJECTS]
    return Finding(
        FindingKind.CONSTRAINT, subjects, found.confidence, message, (evidence,), tuple(resolutions)
    )


def _diagnose(possible: Possibilities, name: str, action: Action) -> Diagnosis:
    def working(*repairs: tuple[str, Action]) -> list[tuple[str, Action]]:
        if not possible.ontology.facts:
            return [repair for repair in repairs if contradiction(repair[1]) is None]
        return [repair for repair in repairs if possible.satisfiable(name, repair[1])]

    if (term := contradiction(action)) is not None:
        drops = working(_dropping(action, Compound("not", (term,))), _dropping(action, term))
        return Diagnosis(None, 0.97, f"it needs “{_worded(term)}” to be both true and false", drops)

    terms = [term for _, term in conditions(action.precondition)]
    atoms = [term for term in terms if isinstance(term, Atom)]
    for atom in atoms:
        if reason := _misfit(possible.ontology, action, atom):
            repairs = working(*_rewordings(possible, action, atom), _dropping(action, atom))
            return Diagnosis(Ref(Kind.PREDICATE, atom.predicate), 0.9, reason, repairs)

    kinds = [p.categories for p in (*action.parameters, *action.variables)]
    for categories in (*kinds, *((term.category,) for term in terms if isinstance(term, Member))):
        if not possible.extension(categories):
            # This world happens to lack the equipment, which is no fault of the action.
            cause = Ref(Kind.CATEGORY, either(categories))
            return Diagnosis(cause, 0.25, f"nothing is filed under {either(categories)}", [])

    def support(atom: Atom) -> int:
        return len(possible.facts.get(atom.predicate, ())) + possible.made_elsewhere(atom.predicate, name)

    for atom in sorted(atoms, key=support)[:_CONDITIONS_TRIED]:
        if (drop := working(_dropping(action, atom))) or not support(atom):
            repairs = working(*_rewordings(possible, action, atom)) + drop
            reason = f"no fact, rule or other action makes “{_worded(atom)}” true"
            if support(atom):
                reason += " together with its other conditions"
            # A durative action may wait for a timed fact, and the model holds none.
            confidence = 0.3 if action.duration else 0.45 if support(atom) else _UNSTATED
            return Diagnosis(Ref(Kind.PREDICATE, atom.predicate), confidence, reason, repairs)
    return Diagnosis(None, 0.3, "no instances meet all of its conditions at once", [])


def _misfit(ontology: Ontology, action: Action, atom: Atom) -> str | None:
    """Why the predicate's signature rules the condition out in any world, if it does."""
    places, scope = (
        ontology.predicates[atom.predicate].places,
        scope_of(*action.parameters, *action.variables),
    )
    if len(atom.terms) != len(places):
        return f"“{_worded(atom)}” has the wrong number of arguments"
    for place, (term, allowed) in enumerate(zip(atom.terms, places, strict=True)):
        if isinstance(term, str) and disjoint(ontology, scope.get(term, ()), allowed):
            return (
                f"its {_worded(term)} is any {either(scope[term])}, "
                f"but {atom.predicate} takes only {either(allowed)} as its {argument(place)}"
            )
    return None


def _rewordings(possible: Possibilities, action: Action, atom: Atom) -> Iterator[tuple[str, Action]]:
    """The usual slips undone: arguments in the wrong order, a predicate's namesake, a wrong category."""
    ontology = possible.ontology
    others = [Atom(near, atom.terms) for near in meant(atom.predicate, list(ontology.predicates))]
    for new in (Atom(atom.predicate, atom.terms[::-1]), *others):
        if new != atom and not _misfit(ontology, action, new):
            yield f"Require “{_worded(new)}” instead", _with_condition(action, atom, new)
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
                    f"Let its {_worded(term)} be any {either(wanted)}",
                    structs.replace(action, parameters=parameters),
                )


def _dropping(action: Action, condition: Term) -> tuple[str, Action]:
    return f"Drop the condition “{_worded(condition)}”", _with_condition(action, condition, TRUE)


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


def _worded(term: Term) -> str:
    """A condition without parentheses or question marks: "tool stowed-in bag"."""
    parts = [_worded(part) for part in children(term)]
    match term:
        case Atom():
            return phrase(term.predicate, parts, len(parts)) if parts else term.predicate
        case Member():
            return f"{parts[0]} is under {term.category}"
        case Compound():
            return f" {term.operator} ".join(parts) if parts[1:] else " ".join([term.operator, *parts])
        case str() if term[1:] and term[0] == "?":
            return term[1:]
    return " ".join(parts) or str(term)
