"""Bringing signatures, actions and rules into line with an ontology, touching only the parts that differ."""

from __future__ import annotations

from difflib import SequenceMatcher

from marshal_core.formats.pddl.editor import Patch, PddlEditor
from marshal_core.formats.pddl.formulas import fields, is_preference, type_groups
from marshal_core.formats.pddl.printing import (
    action_fields,
    print_action,
    print_list,
    print_parameters,
    print_rule,
    print_term,
    print_type,
)
from marshal_core.formats.pddl.syntax import ListNode, Node, as_group
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import TRUE, Action, Compound, Quantified, Term, conjuncts
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology


def write_predicates(editor: PddlEditor, target: Ontology) -> None:
    """Edit the signatures to be the target's."""
    held, entries = editor.reading.ontology.predicates, editor.reading.entries[Kind.PREDICATE]
    for name in sorted(held.keys() | target.predicates.keys()):
        old, new = held.get(name), target.predicates.get(name)
        if old == new:
            continue
        if old and new and old.result == new.result:
            for entry in entries[name]:
                _edit_parameters(editor.patch, as_group(entry.node, name), 1, old.parameters, new.parameters)
            continue
        for entry in entries.get(name, ()):
            editor.drop(entry)
        if new and editor.domains:
            document = entries[name][0].listing.document if old else editor.domains[-1]
            keyword = ":predicates" if new.result is None else ":functions"
            text = print_list(name, print_parameters(new.parameters))
            editor.declare(document, keyword, text, ("object",) if new.result == () else new.result or ())


def write_actions(editor: PddlEditor, target: Ontology) -> None:
    """Edit the actions to be the target's."""
    reading = editor.reading
    for name in sorted(reading.actions.keys() | target.actions.keys()):
        old, new = reading.ontology.actions.get(name), target.actions.get(name)
        if new is None:
            for section in reading.actions[name]:
                editor.patch.remove(section)
        elif old is None:
            if editor.domains:
                editor.append(editor.domains[-1], "", print_action(name, new))
        elif old != new:
            _edit_action(editor.patch, reading.actions[name][0], old, new)


def write_rules(editor: PddlEditor, target: Ontology) -> None:
    """Edit the rules to be the target's."""
    held = editor.reading.rules
    for rule in held.keys() - target.rules.keys():
        for section in held[rule]:
            editor.patch.remove(section)
    for text in sorted(print_rule(rule) for rule in target.rules if rule not in held and editor.domains):
        editor.append(editor.domains[-1], "", text)


def _edit_action(patch: Patch, section: ListNode, old: Action, new: Action) -> None:
    given, wanted = fields(section.items[2:]), action_fields(new)
    if (old.duration is None) != (new.duration is None):
        patch.replace(section.items[0], ":action" if new.duration is None else ":durative-action")
        before, after = ":precondition", ":condition"
        before, after = (after, before) if new.duration is None else (before, after)
        if before in given:
            patch.replace(given[before][0], after)
            given[after] = given.pop(before)
        if new.duration is None and ":duration" in given:
            patch.remove(given[":duration"][0], given[":duration"][-1])
    condition = ":condition" if ":condition" in given or new.duration is not None else ":precondition"
    condition = ":precondition" if ":precondition" in given else condition
    anchor = section.items[:2]
    for keyword, was, now in (
        (":parameters", old.parameters, new.parameters),
        (":vars", old.variables, new.variables),
        (":duration", old.duration, new.duration),
        (condition, old.precondition, new.precondition),
        (":effect", old.effect, new.effect),
    ):
        if was != now and now is not None:
            if keyword not in given:
                text = wanted[keyword] if isinstance(now, tuple) else print_term(now)
                patch.after(anchor[-1], f"{keyword} {text}", anchor[0])
            elif isinstance(was, tuple) and isinstance(now, tuple):
                _edit_parameters(patch, as_group(given[keyword][1], keyword), 0, was, now)
            elif not isinstance(was, tuple) and not isinstance(now, tuple):
                _edit_term(patch, given[keyword][-1], was or TRUE, now)
        anchor = given.get(keyword, anchor)


def _edit_parameters(
    patch: Patch, group: ListNode, skip: int, old: tuple[Parameter, ...], new: tuple[Parameter, ...]
) -> None:
    """The parameters are the group's items after the first `skip`."""
    nodes = group.items[skip:]
    if not nodes:
        patch.replace(group, print_list(group.token(0, "a name").text if skip else "", print_parameters(new)))
        return
    if not new:
        patch.remove(nodes[0], nodes[-1])
        return
    spans = [*type_groups(nodes)]
    if len(old) != len(new) or sum(len(run.items) for run in spans) != len(old):
        patch.replace(nodes[0], print_parameters(new), nodes[-1])
        return
    start = 0
    for run in spans:
        was, now = (parameters[start : start + len(run.items)] for parameters in (old, new))
        start += len(run.items)
        if was != now:
            open_ended = run.type and not now[-1].categories
            text = print_parameters(now) + (f" - {print_type(())}" if open_ended else "")
            patch.replace(run.items[0], text, run.type or run.items[-1])


def _edit_term(patch: Patch, node: Node, old: Term, new: Term) -> None:
    """`old` is what the node was read as."""
    match node, old, new:
        case _ if old == new:
            pass
        case ListNode(head="and") as group, Compound(_, was), Compound("and", now):
            _edit_conjunction(patch, group, was, now)
        case ListNode(head="and") as group, Compound(_, was), _ if len(was) < len(group.items) - 1:
            _edit_conjunction(patch, group, was, (new,))  # The preferences in it have to stay.
        case ListNode(), _, _ if is_preference(node):
            patch.enclose(node, "and", *map(print_term, conjuncts(new)))
        case ListNode(), _, Compound("and", now) if now[:1] == (old,):
            patch.enclose(node, "and", *map(print_term, now[1:]))
        case ListNode(items=items), Compound(a, was), Compound(b, now) if (a, len(was)) == (b, len(now)):
            for item, before, after in zip(items[-len(was) :], was, now, strict=True):
                _edit_term(patch, item, before, after)
        case ListNode(items=items), Quantified(a, bound, body), Quantified(b, binding, inner) if a == b:
            if bound != binding:
                _edit_parameters(patch, as_group(items[1], a), 0, bound, binding)
            _edit_term(patch, items[2], body, inner)
        case _:
            patch.replace(node, print_term(new))


def _edit_conjunction(patch: Patch, group: ListNode, old: tuple[Term, ...], new: tuple[Term, ...]) -> None:
    nodes = [item for item in group.items[1:] if not is_preference(item)]
    for _, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        paired = min(end - start, last - first)
        for offset in range(paired):
            _edit_term(patch, nodes[start + offset], old[start + offset], new[first + offset])
        for node in nodes[start + paired : end]:
            patch.remove(node)
        for text in map(print_term, new[first + paired : last]):
            if end:
                patch.after(nodes[end - 1], text)
            elif nodes:
                patch.before(nodes[0], text)
            else:
                patch.append(group, text)
