"""Deciding how much of an ontology some documents can hold, and editing them to hold it."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from msgspec import structs

from marshal_core.formats.pddl.declaring import declare_categories, declare_instances
from marshal_core.formats.pddl.defining import define_actions, define_predicates, define_rules
from marshal_core.formats.pddl.documents import Document
from marshal_core.formats.pddl.editor import Editor
from marshal_core.formats.pddl.reader import Reading
from marshal_core.formats.pddl.requirements import missing_requirements
from marshal_core.formats.pddl.stating import state_facts, state_goals
from marshal_core.formats.pddl.syntax import is_word
from marshal_core.model.edits import DECLARED_IN, Edit
from marshal_core.model.errors import MarshalError
from marshal_core.model.facts import Parameter, Predicate
from marshal_core.model.formulas import Action, Member, Quantified, Rule, Term, is_variable, walk
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.substitution import names_in


def write(editor: Editor, wanted: Ontology, tolerated: Collection[str] = ()) -> list[str]:
    """Returns warnings. `tolerated` names were stray constants before any edit."""
    reading, target = editor.reading, wanted.copy()
    if not reading.typed:
        _without_types(reading, target)
    warnings = [*_leave_unwritable(reading, target), *_keep_mentioned(reading, target)]
    constants = {
        name: document
        for name, document in (_new_constants(editor, target) | stray_constants(editor)).items()
        if name not in tolerated and name in target.instances
    }
    declare_categories(editor, target)
    declare_instances(editor, target, constants)
    define_predicates(editor, target)
    define_rules(editor, target)
    define_actions(editor, target)
    state_facts(editor, target)
    state_goals(editor, target)
    for requirement in missing_requirements(reading, target) if editor.domains else ():
        editor.append(editor.domains[-1], ":requirements", requirement)
    return warnings


def stray_constants(editor: Editor) -> dict[str, Document]:
    """Names that a domain uses though only a problem declares them, each with the first such domain."""
    reading, found = editor.reading, dict[str, Document]()
    sources = {domain.node.source for domain in editor.domains}
    for kind, name, token in reading.vocabulary.uses:
        if token.source in sources and kind is Kind.INSTANCE and not _is_constant(reading, name):
            document = editor.document_of(token)
            if document.is_domain:
                found.setdefault(name, document)
    return found


def _new_constants(editor: Editor, target: Ontology) -> dict[str, Document]:
    reading, found = editor.reading, dict[str, Document]()
    changed: list[tuple[Action | Rule, Document]] = []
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


def _is_constant(reading: Reading, name: str) -> bool:
    return any(entry.listing.document.is_domain for entry in reading.entries[Kind.INSTANCE].get(name, ()))


def _without_types(reading: Reading, target: Ontology) -> None:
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


def _leave_unwritable(reading: Reading, target: Ontology) -> Iterator[str]:
    held = reading.ontology
    for kind in (Kind.PREDICATE, Kind.ACTION):
        old, new = held.table(DECLARED_IN[kind]), target.table(DECLARED_IN[kind])
        for name in sorted(new):
            if new[name] != old.get(name) and not is_writable(new[name], reading.typed):
                yield f"The domain cannot express the {kind} “{name}” as it now is: only Marshal sees that."
                del new[name]
                if name in old:
                    new[name] = old[name]


def is_writable(definition: Predicate | Action, typed: bool) -> bool:
    """A domain has either types or tests of category, and its variables begin with a question mark."""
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


def _keep_mentioned(reading: Reading, target: Ontology) -> Iterator[str]:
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
