"""Whether an action's precondition could ever hold. It errs only towards yes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set

from marshal_core.curation.usage import Scope, Use, derivations, effects, facts_by_predicate, scope_of
from marshal_core.model.facts import Fact, Literal
from marshal_core.model.formulas import Action, Atom, Compound, Member, Term, conjuncts, is_variable
from marshal_core.model.ontology import Ontology

Value = str | Literal
_MOMENTS = ("at start", "at end", "over all")


def conditions(precondition: Term) -> Iterator[tuple[str, Term]]:
    """Each conjunct, with the moment of a durative action at which it must hold."""
    for part in conjuncts(precondition):
        if isinstance(part, Compound) and part.operator in _MOMENTS:
            yield from ((part.operator, inner) for timed in part.parts for inner in conjuncts(timed))
        else:
            yield "", part


def contradiction(action: Action) -> Term | None:
    """A condition that must both hold and not hold."""
    needs = dict.fromkeys(conditions(action.precondition))
    return next((term for moment, term in needs if (moment, Compound("not", (term,))) in needs), None)


class Possibilities:
    """What could ever stand in each place of each predicate: by a fact, an effect or a rule."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.facts = facts_by_predicate(ontology)
        self.makers: dict[str, list[Use]] = {}
        made = [use for item in ontology.actions.items() for use in effects(*item)]
        for use in (*made, *derivations(ontology)):
            if use.holds:
                self.makers.setdefault(use.atom.predicate, []).append(use)
        self._extensions: dict[tuple[str, ...], Set[Value]] = {(): set(ontology.instances)}
        self._fillers: dict[tuple[str, int], Set[Value] | None] = {}

    def extension(self, categories: tuple[str, ...]) -> Set[Value]:
        if categories not in self._extensions:
            self._extensions[categories] = set[Value]().union(*map(self.ontology.extension, categories))
        return self._extensions[categories]

    def made_elsewhere(self, predicate: str, action: str) -> bool:
        """Whether a rule or another action can make the predicate true."""
        return any(use.user != f"the action {action}" for use in self.makers.get(predicate, ()))

    def satisfiable(self, name: str, action: Action) -> bool:
        """Narrow each variable's values by each positive condition in turn, until none changes."""
        scope = scope_of(*action.parameters, *action.variables)
        domains = {variable: self.extension(categories) for variable, categories in scope.items()}
        atoms = []
        for moment, term in conditions(action.precondition):
            if isinstance(term, Member) and isinstance(term.term, str) and term.term in domains:
                domains[term.term] = domains[term.term] & self.extension((term.category,))
            elif isinstance(term, Atom) and all(isinstance(arg, Value) for arg in term.terms):
                # An action cannot bring about what it needs in order to start.
                in_time = moment in _MOMENTS[1:] and term.predicate in self.makers
                atoms.append((term, in_time or self.made_elsewhere(term.predicate, name)))
        sizes = None
        while sizes != (sizes := [len(domain) for domain in domains.values()]):
            for atom, made in atoms:
                if not (self._narrow_by_places if made else self._narrow_by_facts)(atom, domains):
                    return False
        return all(domains.values()) and contradiction(action) is None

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

    def fillers(self, predicate: str, place: int) -> Set[Value] | None:
        """None if anything at all might stand there."""
        if (predicate, place) not in self._fillers:
            found = {fact.args[place] for fact in self.facts.get(predicate, ()) if place < len(fact.args)}
            made = {_source(u.atom.terms[place : place + 1], u.scope) for u in self.makers.get(predicate, ())}
            for source in made - {None}:
                found.update(self.extension(source) if isinstance(source, tuple) else [str(source)])
            self._fillers[predicate, place] = None if None in made else found
        return self._fillers[predicate, place]


def _source(terms: Sequence[Term], scope: Scope) -> tuple[str, ...] | str | None:
    """A variable's categories, a constant's name, or None for what cannot be told."""
    if not terms or not isinstance(term := terms[0], str):
        return None
    return scope.get(term) if is_variable(term) else term
