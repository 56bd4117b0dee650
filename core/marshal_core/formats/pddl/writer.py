"""Editing PDDL documents so that they hold as much of an ontology as they can."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec import structs

from marshal_core.formats.pddl.editor import PddlEditor
from marshal_core.formats.pddl.printing import is_derivation
from marshal_core.formats.pddl.reader import Declaration, ParsedPddl
from marshal_core.formats.pddl.syntax import Node, PddlDocument, is_word
from marshal_core.formats.pddl.write_actions import write_actions, write_predicates, write_rules
from marshal_core.formats.pddl.write_facts import write_facts, write_goals
from marshal_core.formats.pddl.write_types import write_categories, write_instances
from marshal_core.model.edits import DECLARED_IN, Edit
from marshal_core.model.errors import MarshalError
from marshal_core.model.facts import Fact, Literal, Parameter, Predicate
from marshal_core.model.formulas import (
    Action,
    Atom,
    Compound,
    Member,
    Quantified,
    Rule,
    Term,
    children,
    is_variable,
    walk,
)
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.substitution import Substitution, names_in

_COST = "total-cost"
_IN_CONDITIONS = {
    "not": ":negative-preconditions",
    "or": ":disjunctive-preconditions",
    "imply": ":disjunctive-preconditions",
    "exists": ":existential-preconditions",
    "forall": ":universal-preconditions",
    "=": ":equality",
}
_ADL = (":typing", ":conditional-effects", *_IN_CONDITIONS.values())
_IMPLIED = {
    ":adl": _ADL,
    ":ucpop": _ADL,
    ":quantified-preconditions": (":existential-preconditions", ":universal-preconditions"),
    ":fluents": (":numeric-fluents", ":object-fluents", ":action-costs"),
    ":numeric-fluents": (":action-costs",),
    ":domain-axioms": (":derived-predicates",),
}

Key = TypeVar("Key")
Place = TypeVar("Place")


def write(editor: PddlEditor, wanted: Ontology, tolerated: Collection[str] = ()) -> list[str]:
    """Edit the documents to hold the wanted ontology, and return warnings.

    `tolerated` names were stray constants before any edit.
    """
    reading, target = editor.reading, wanted.copy()
    if not reading.typed:
        _without_types(reading, target)
    warnings = [*_leave_unwritable(reading, target), *_keep_mentioned(reading, target)]
    constants = {
        name: document
        for name, document in (_new_constants(editor, target) | stray_constants(editor)).items()
        if name not in tolerated and name in target.instances
    }
    write_categories(editor, target)
    write_instances(editor, target, constants)
    write_predicates(editor, target)
    write_rules(editor, target)
    write_actions(editor, target)
    write_facts(editor, target)
    write_goals(editor, target)
    if editor.domains:
        for requirement in _missing_requirements(reading, target):
            editor.append(editor.domains[-1], ":requirements", requirement)
    return warnings


def stray_constants(editor: PddlEditor) -> dict[str, PddlDocument]:
    """Names that a domain uses though only a problem declares them, each with the first such domain."""
    reading, found = editor.reading, dict[str, PddlDocument]()
    sources = {domain.node.source for domain in editor.domains}
    for kind, name, token in reading.vocabulary.uses:
        if token.source in sources and kind is Kind.INSTANCE and not _is_constant(reading, name):
            document = editor.document_of(token)
            if document.is_domain:
                found.setdefault(name, document)
    return found


def _new_constants(editor: PddlEditor, target: Ontology) -> dict[str, PddlDocument]:
    reading, found = editor.reading, dict[str, PddlDocument]()
    changed: list[tuple[Action | Rule, PddlDocument]] = []
    for domain in editor.domains[-1:]:
        changed += [(rule, domain) for rule in target.rules if rule not in reading.rules]
        for name, action in target.actions.items():
            if action != reading.ontology.actions.get(name):
                sections = reading.actions.get(name)
                changed.append((action, editor.document_of(sections[0]) if sections else domain))
    for definition, document in sorted(changed, key=lambda pair: reading.documents.index(pair[1])):
        for kind, name in sorted(names_in(definition)):
            if kind is Kind.INSTANCE and not _is_constant(reading, name):
                found.setdefault(name, document)
    return found


def _is_constant(reading: ParsedPddl, name: str) -> bool:
    return any(entry.listing.document.is_domain for entry in reading.entries[Kind.INSTANCE].get(name, ()))


def _without_types(reading: ParsedPddl, target: Ontology) -> None:
    """There is no hierarchy, so an instance is listed under each category above it that a formula tests."""
    predicates = {name.lower() for name in target.predicates}
    if clashes := sorted(name for name in target.categories if name.lower() in predicates):
        raise MarshalError(
            f"“{clashes[0]}” is both a category and a predicate, which a domain without types cannot "
            "tell apart. Rename one of them, and save again."
        )
    if any(target.categories.values()):
        definitions = (*target.actions.values(), *target.rules, *target.goals)
        tested = {name for each in definitions for kind, name in names_in(each) if kind is Kind.CATEGORY}
        for name, own in target.instances.items():
            above = {category for direct in own for category in target.supers(direct) & tested}
            target.instances[name] = (*own, *sorted(above - set(own)))
    for name, signature in target.predicates.items():
        if signature != reading.ontology.predicates.get(name):
            parameters = tuple(Parameter(parameter.name) for parameter in signature.parameters)
            result = signature.result if signature.result is None or signature.numeric else ()
            target.predicates[name] = structs.replace(signature, parameters=parameters, result=result)


def _leave_unwritable(reading: ParsedPddl, target: Ontology) -> Iterator[str]:
    held = reading.ontology
    for kind in (Kind.PREDICATE, Kind.ACTION):
        old, new = held.table(DECLARED_IN[kind]), target.table(DECLARED_IN[kind])
        for name in sorted(new):
            if new[name] != old.get(name) and not _is_writable(new[name], reading.typed):
                yield f"The domain cannot express the {kind} “{name}” as it now is: only Marshal sees that."
                del new[name]
                if name in old:
                    new[name] = old[name]


def _is_writable(definition: Predicate | Action, typed: bool) -> bool:
    """Whether a domain can express a definition.

    A domain has either types or tests of category, and its variables begin with a question mark.
    """
    terms: list[Term] = []
    parameters = [*definition.parameters]
    if isinstance(definition, Action):
        terms = [*walk(definition.precondition), *walk(definition.effect)]
        parameters += [
            *definition.variables,
            *(v for t in terms if isinstance(t, Quantified) for v in t.variables),
        ]
    if any(isinstance(term, Member) for term in terms) if typed else any(p.categories for p in parameters):
        return False
    return all(is_variable(p.name) and is_word(p.name) for p in parameters)


def _keep_mentioned(reading: ParsedPddl, target: Ontology) -> Iterator[str]:
    """What is deleted stays declared while text that Marshal does not edit mentions it."""
    held = reading.ontology
    for kind, name, token in reading.unheld:
        if held.declares(ref := Ref(kind, name)) and not target.declares(ref):
            _restore(held, target, ref)
            line, _ = token.source.place(token.start)
            yield (
                f"The deleted {kind} “{name}” is still declared for planners, since line {line} of "
                f"{token.source.path.name} uses it in a construct that Marshal does not edit."
            )


def _restore(held: Ontology, target: Ontology, ref: Ref) -> None:
    table = DECLARED_IN[ref.kind]
    row = held.table(table)[ref.name]
    target.apply([Edit(table, ref.name, None, row)])
    needs = {Ref(Kind.CATEGORY, name) for name in row} if isinstance(row, tuple) else names_in(row)
    for need in needs:
        if held.declares(need) and not target.declares(need):
            _restore(held, target, need)


def _missing_requirements(reading: ParsedPddl, target: Ontology) -> list[str]:
    """The requirements that edits have made necessary.

    What the files did without before is left as it was.
    """
    stated = {s.key(index) for s in reading.sections(":requirements") for index in range(1, len(s.items))}
    stated |= {implied for key in stated for implied in _IMPLIED.get(key, ())}
    wanted = set(_needed(target, reading.typed)) - stated
    return sorted(wanted and wanted - set(_needed(reading.ontology, reading.typed)))


def _needed(ontology: Ontology, typed: bool) -> Iterator[str]:
    if typed and ontology.categories:
        yield ":typing"
    functions = {name: p for name, p in ontology.predicates.items() if p.result is not None}
    numeric = {name for name, signature in functions.items() if signature.numeric}
    if numeric:
        yield ":action-costs" if _only_costs(ontology, numeric) else ":numeric-fluents"
    if len(numeric) < len(functions):
        yield ":object-fluents"
    for action in ontology.actions.values():
        if action.duration is not None:
            yield ":durative-actions"
        yield from _for_condition(action.precondition)
        yield from _for_effect(action.effect)
    for rule in ontology.rules:
        yield ":derived-predicates" if is_derivation(rule) else ":domain-axioms"
        yield from _for_condition(rule.body)
    for goal in ontology.goals:
        yield from _for_condition(goal)


def _only_costs(ontology: Ontology, numeric: set[str]) -> bool:
    """Whether numbers serve only to add up a plan's cost. Most planners take that, and no other use."""

    def is_plain(term: Term) -> bool:
        match term:
            case Compound("increase", (Atom(name, ()), Atom() | Literal())) if name.lower() == _COST:
                return True
            case Atom(name) if name in numeric:
                return False
        return all(map(is_plain, children(term)))

    actions = ontology.actions.values()
    formulas = [*ontology.goals, *(rule.body for rule in ontology.rules)]
    formulas += [part for action in actions for part in (action.precondition, action.effect)]
    timeless = all(action.duration is None for action in actions)
    return _COST in map(str.lower, numeric) and timeless and all(map(is_plain, formulas))


def _for_condition(term: Term) -> Iterator[str]:
    if isinstance(term, Compound | Quantified) and term.operator in _IN_CONDITIONS:
        yield _IN_CONDITIONS[term.operator]
    for child in children(term):
        yield from _for_condition(child)


def _for_effect(term: Term) -> Iterator[str]:
    if isinstance(term, Compound | Quantified) and term.operator in ("when", "forall"):
        yield ":conditional-effects"
    for index, child in enumerate(children(term)):
        tested = index == 0 and isinstance(term, Compound) and term.operator == "when"
        yield from _for_condition(child) if tested else _for_effect(child)


def write_renames(editor: PddlEditor, names: Mapping[Ref, str]) -> None:
    """Rename words by their role. Where two names become one, what is then said twice is said once."""
    reading, rewrite = editor.reading, Substitution(names)
    for kind, name, token in reading.vocabulary.uses:
        if (new := names.get(Ref(kind, name), name)) != name:
            editor.patch.replace(token, new)
    spellings = reading.vocabulary.spellings
    if all(len({rewrite.name(k, name) for name in spellings[k].values()}) == len(spellings[k]) for k in Kind):
        return

    def refiled(fact: Fact) -> Fact:
        return Fact(rewrite.name(Kind.CATEGORY, fact.predicate), rewrite(fact.args))

    surplus: list[Node] = [
        *_surplus(reading.facts, rewrite),
        *_surplus(reading.memberships, refiled),
        *_surplus(reading.goals, rewrite),
        *_surplus(reading.rules, rewrite),
        *_surplus(reading.actions, lambda name: rewrite.name(Kind.ACTION, name)),
    ]
    for node in surplus:
        editor.patch.remove(node)
    for entry in _surplus(reading.entries[Kind.PREDICATE], lambda name: rewrite.name(Kind.PREDICATE, name)):
        editor.drop(entry)
    for kind in (Kind.CATEGORY, Kind.INSTANCE):
        merged: dict[str, list[tuple[str, Declaration]]] = defaultdict(list)
        for name, entries in reading.entries[kind].items():
            merged[rewrite.name(kind, name)] += [(name, entry) for entry in entries]
        for name, declarations in merged.items():
            for entry in _redundant(name, declarations, rewrite):
                editor.drop(entry)


def _surplus(places: Mapping[Key, Sequence[Place]], rewrite: Callable[[Key], Key]) -> Iterator[Place]:
    """The places of rows that become another row. One that keeps its name is the one to stay."""
    renamed = {key: rewrite(key) for key in places}
    taken = {key for key, new in renamed.items() if key == new}
    for key, new in renamed.items():
        if key != new and new in taken:
            yield from places[key]
        taken.add(new)


def _redundant(
    name: str, declarations: list[tuple[str, Declaration]], rewrite: Substitution
) -> Iterator[Declaration]:
    """Declarations that the merge leaves with nothing of their own to say. Earlier files keep theirs."""
    if len(declarations) < 2:
        return
    listings = [*dict.fromkeys(entry.listing for _, entry in declarations)]
    said: list[tuple[tuple[str, tuple[str, ...]], set[str]]] = []
    for old, entry in sorted(
        declarations, key=lambda d: (not d[1].run.categories, listings.index(d[1].listing), d[0] != name)
    ):
        original, categories = (old, entry.run.categories), set(rewrite.categories(entry.run.categories))
        if any(categories <= known and original != other for other, known in said):
            yield entry
        else:
            said.append((original, categories))
