"""The model's values as PDDL text. Lines end in "\\n", and are indented from the first one."""

from __future__ import annotations

from collections.abc import Sequence

from marshal_core.formats.pddl.formulas import ELAPSED, ROOT
from marshal_core.model.facts import NUMBER, Fact, Literal, Parameter
from marshal_core.model.formulas import TRUE, Action, Atom, Compound, Member, Quantified, Rule, Term


def print_list(*words: str) -> str:
    """The words in parentheses, without the empty ones."""
    return f"({' '.join(filter(None, words))})"


def print_term(term: Term) -> str:
    """A formula, name or value as PDDL."""
    match term:
        case str():
            return term
        case Literal():
            escaped = term.text.replace("\\", "\\\\").replace('"', '\\"')
            return term.text if term.type == NUMBER else f'"{escaped}"'
        case Atom():
            return print_list(term.predicate, *map(print_term, term.terms))
        case Member():
            return print_list(term.category, print_term(term.term))
        case Compound():
            return (
                term.operator if term == ELAPSED else print_list(term.operator, *map(print_term, term.parts))
            )
        case Quantified():
            return print_list(
                term.operator, print_list(print_parameters(term.variables)), print_term(term.body)
            )


def print_type(categories: Sequence[str], joiner: str = "either") -> str:
    """The type that allows the categories."""
    return print_list(joiner, *categories) if len(categories) > 1 else categories[0] if categories else ROOT


def print_parameters(parameters: Sequence[Parameter]) -> str:
    """The parameters as a typed list."""
    # A variable without a type would take that of the next one, so only the last ones go without.
    typed = max((index for index, p in enumerate(parameters) if p.categories), default=-1)
    return " ".join(
        p.name if index > typed else f"{p.name} - {print_type(p.categories)}"
        for index, p in enumerate(parameters)
    )


def print_fact(fact: Fact, assignment: bool = False) -> str:
    """A fact of the initial state, or the assignment of a function's value."""
    args = [*map(print_term, fact.args)]
    if assignment:
        return print_list("=", print_list(fact.predicate, *args[:-1]), args[-1])
    return print_list(fact.predicate, *args)


def action_fields(action: Action) -> dict[str, str]:
    """The keywords that the action needs, in PDDL's order, each with its value."""
    found = {":parameters": print_list(print_parameters(action.parameters))}
    if action.variables:
        found[":vars"] = print_list(print_parameters(action.variables))
    if action.duration is not None:
        found[":duration"] = print_term(action.duration)
        found[":condition"] = print_term(action.precondition)
    elif action.precondition != TRUE:
        found[":precondition"] = print_term(action.precondition)
    return found | {":effect": print_term(action.effect)}


def print_action(name: str, action: Action) -> str:
    """An action's section."""
    keyword = ":action" if action.duration is None else ":durative-action"
    return f"({keyword} {name}" + "".join(f"\n  {k} {v}" for k, v in action_fields(action).items()) + ")"


def is_derivation(rule: Rule) -> bool:
    """Whether the rule can be written as a derived predicate just as it is."""
    return isinstance(rule.head, Atom) and rule.head.terms == tuple(v.name for v in rule.variables)


def print_rule(rule: Rule) -> str:
    """A rule's section, as a derived predicate or else an axiom."""
    variables, body = print_parameters(rule.variables), print_term(rule.body)
    if isinstance(rule.head, Atom) and is_derivation(rule):
        return f"(:derived {print_list(rule.head.predicate, variables)}\n  {body})"
    return f"(:axiom\n  :vars ({variables})\n  :context {body}\n  :implies {print_term(rule.head)})"
