"""Bringing the initial facts and the goal into line with an ontology."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping

from marshal_core.formats.pddl.editor import PddlEditor
from marshal_core.formats.pddl.printing import print_fact, print_list, print_term
from marshal_core.formats.pddl.syntax import ListNode, is_word
from marshal_core.model.facts import NUMBER, NUMERAL, Fact, Literal, Predicate
from marshal_core.model.formulas import is_variable
from marshal_core.model.ontology import Ontology


def _is_standard(fact: Fact, signature: Predicate | None) -> bool:
    """Whether planners could read the fact: it has only names, but for a numeric function's value."""
    args = fact.args
    if signature and signature.numeric:
        if not args or not _is_number(args[-1]):
            return False
        args = args[:-1]
    return is_word(fact.predicate) and all(
        isinstance(a, str) and is_word(a) and not is_variable(a) for a in args
    )


def write_facts(editor: PddlEditor, target: Ontology) -> None:
    """Edit the initial state to be the target's facts."""
    reading = editor.reading
    places, wanted = reading.facts | reading.memberships, dict(target.facts)
    if not reading.typed:
        filed = target.instances.items()
        wanted |= {Fact(category, (name,)): True for name, categories in filed for category in categories}
    gone = {*reading.ontology.instances} - target.instances.keys()
    stale = [node for fact, nodes in places.items() if fact not in wanted for node in nodes]
    for fact, nodes in reading.denials.items():
        undeclared = fact.predicate in reading.ontology.predicates and fact.predicate not in target.predicates
        if (fact in wanted and fact not in places) or undeclared or not gone.isdisjoint(fact.names):
            stale += nodes
    for node in stale:
        editor.patch.remove(node)
    if editor.problems and (fresh := [fact for fact in wanted if fact not in places]):
        _add_facts(editor, target, places, sorted(fresh, key=Fact.sort_key))


def _add_facts(
    editor: PddlEditor, target: Ontology, places: Mapping[Fact, list[ListNode]], facts: Collection[Fact]
) -> None:
    """Each goes after the last one like it, in the same form."""
    last: dict[object, ListNode] = {}
    for fact, nodes in places.items():
        for likeness in _likenesses(fact):
            last[likeness] = nodes[-1]
    texts: dict[ListNode | None, list[str]] = defaultdict(list)
    for fact in facts:
        signature, like = target.predicates.get(fact.predicate), last.get(_form(fact))
        if _is_standard(fact, signature) or (like and all(map(_is_plain, fact.args))):
            assignment = like.head == "=" if like else signature is not None and signature.result is not None
            anchor = next((last[likeness] for likeness in _likenesses(fact) if likeness in last), None)
            texts[anchor].append(print_fact(fact, assignment and bool(fact.args)))
    for anchor, lines in texts.items():
        if anchor:
            editor.patch.after(anchor, "\n".join(lines))
        else:
            editor.append(editor.problems[-1], ":init", "\n".join(lines))


def write_goals(editor: PddlEditor, target: Ontology) -> None:
    """Edit the goal to be the target's."""
    reading, patch = editor.reading, editor.patch
    stale = [node for goal, nodes in reading.goals.items() if goal not in target.goals for node in nodes]
    fresh = sorted(print_term(goal) for goal in target.goals if goal not in reading.goals)
    for section in reading.sections(":goal"):
        for root in section.items[1:]:
            if isinstance(root, ListNode) and root.head == "and":
                if fresh:
                    patch.append(root, "\n".join(fresh))
            elif root in stale:
                stale.remove(root)
                patch.replace(root, print_list("and", *fresh))
            elif fresh:
                patch.enclose(root, "and", *fresh)
            fresh = []
    for node in stale:
        patch.remove(node)
    if fresh and editor.problems:
        editor.append(editor.problems[-1], ":goal", print_list("and", *fresh))


def _likenesses(fact: Fact) -> tuple[object, ...]:
    return (fact.predicate, fact.args[:1]), _form(fact), (None, fact.args[:1])


def _form(fact: Fact) -> tuple[str, ...]:
    return fact.predicate, *(arg.type if isinstance(arg, Literal) else "" for arg in fact.args)


def _is_number(arg: str | Literal) -> bool:
    return isinstance(arg, Literal) and arg.type == NUMBER and NUMERAL.fullmatch(arg.text) is not None


def _is_plain(arg: str | Literal) -> bool:
    """Whether an argument reads back as it is, in a dialect that has values in its facts."""
    if isinstance(arg, str):
        return is_word(arg)
    return _is_number(arg) or (arg == Literal(arg.text) and arg.text.isprintable())
