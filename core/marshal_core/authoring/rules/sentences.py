"""Rules in plain words."""

from __future__ import annotations

from collections.abc import Sequence

from marshal_core.authoring.reading.plain_actions import AT_HAND
from marshal_core.authoring.rules.proposal import Condition, Requirement, Use
from marshal_core.model.formulas import is_plain
from marshal_core.model.messages import listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.text.grammar import spaced
from marshal_core.text.terms import singular
from marshal_core.text.wording import display, noun_text, term_text


def statement(ontology: Ontology, requirement: Requirement) -> tuple[str, str]:
    """In two halves, as in "the battery is disconnected" and "before the board is lifted"."""
    condition, needer, thing = requirement
    if not is_plain(ontology.actions[needer.action]):
        wanted, makers, breakers = (
            _quoted(ontology, u) for u in ([needer], condition.makers, condition.breakers)
        )
        if condition.holds_at_first:
            return f"{makers} comes", f"between {breakers} and {wanted}"
        return f"{makers} comes", f"before {wanted}" + (breakers and f", with no {breakers} between")
    subject = next((term for term in needer.terms if isinstance(term, str)), "")
    made, later = _done(ontology, condition.makers), _done(ontology, [needer])
    if condition.holds_at_first:
        again = " again" if needer in condition.breakers else ""
        return f"what was {_done(ontology, condition.breakers)} is {made}", f"before it is {later}{again}"
    if not subject:
        return f"a thing is {made}", f"before it is {later}"
    second = _being(ontology, thing) if thing else "anything is"
    if thing == subject:
        second = "they are" if _is_plural(ontology, thing) else "it is"
    return f"{_being(ontology, subject)} {made}", f"before {second} {later}"


def predicate_words(ontology: Ontology, condition: Condition) -> str:
    """The words for its predicate, which says the lack of a condition that holds at first."""
    return _participle(ontology, (condition.breakers if condition.holds_at_first else condition.makers)[0])


def definition(ontology: Ontology, condition: Condition) -> str:
    """What its predicate means."""
    begins, ends = condition.makers, condition.breakers
    if condition.holds_at_first:
        begins, ends = ends, begins
    until = f" until {_quoted(ontology, ends)}" if ends else " on"
    return f"Learned from the library. It holds from {_quoted(ontology, begins)}{until}."


def _quoted(ontology: Ontology, uses: Sequence[Use]) -> str:
    """With a letter for each thing that the condition is about, after the parameter that takes it."""

    def said(use: Use) -> str:
        action, name = ontology.actions[use.action], display(ontology, Ref(Kind.ACTION, use.action))
        parts = [
            f"{term_text(ontology, action.parameters[term].name)} {letter}"
            for term, letter in zip(use.terms, "XY", strict=False)
            if isinstance(term, int) and not is_plain(action)
        ]
        return spaced(f"“{name}”", f"({', '.join(parts)})" if parts else "")

    return listed([said(use) for use in uses], "or")


def _being(ontology: Ontology, thing: str) -> str:
    if thing == AT_HAND:
        return "something is"
    return f"{noun_text(ontology, thing)} {'are' if _is_plural(ontology, thing) else 'is'}"


def _is_plural(ontology: Ontology, thing: str) -> bool:
    head = term_text(ontology, thing).partition(" of ")[0].rpartition(" ")[2]
    return singular(head) != head


def _done(ontology: Ontology, uses: Sequence[Use]) -> str:
    return listed([_participle(ontology, use) for use in uses], "or")


def _participle(ontology: Ontology, use: Use) -> str:
    """As "taken out" is of "take out"."""
    from lemminflect import getInflection

    verb, _, rest = display(ontology, Ref(Kind.ACTION, use.action)).partition(" ")
    return spaced(next(iter(getInflection(verb.lower(), "VBN")), verb), rest)
