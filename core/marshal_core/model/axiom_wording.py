"""Axioms as plain sentences, which know their terms."""

from __future__ import annotations

import re
from collections.abc import Sequence

from marshal_core.model.axioms import ANYTHING, NOTHING, Axiom, Claim, Expression, Operand, Operator
from marshal_core.model.facts import LINK, Literal
from marshal_core.model.messages import Message, first_of, joined, say
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology

_QUANTIFIED = (Operator.SOME, Operator.ONLY, Operator.VALUE, Operator.SELF)
_COUNTED = (Operator.AT_LEAST, Operator.AT_MOST, Operator.EXACTLY)
_MOST_LISTED = 12
_ARTICLE = "a(n) "  # until the label that follows is known
_PREPOSITIONS = ("of", "by", "in", "on", "at", "to", "from", "with", "for")


def axiom_sentence(ontology: Ontology, axiom: Axiom, about: Ref | None = None) -> Message:
    """The axiom in words. A disjointness is told from the side of the term that it is shown `about`."""

    def title(ref: Ref) -> str:
        return note.label if (note := ontology.notes.get(ref)) and note.label else ref.name

    def spelled(part: str | Ref, following: str | Ref) -> str | Ref:
        if part == _ARTICLE and isinstance(following, Ref):
            return "an " if title(following)[:1].lower() in "aeio" else "a "
        return _as_verb(title(part)) if isinstance(part, Ref) and part.kind is Kind.PREDICATE else part

    parts = _sentence(axiom, about).parts
    return Message(*map(spelled, parts, (*parts[1:], "")))


def sentences_about(ontology: Ontology, ref: Ref, axioms: Sequence[Axiom]) -> list[Message]:
    """A term's axioms in words: its definitions first, and last one sentence on all that it is apart from."""
    apart = {each: None for axiom in axioms if axiom.operator is Claim.DISJOINT for each in axiom.operands}
    others = sorted(
        (a for a in axioms if a.operator is not Claim.DISJOINT), key=lambda a: a.operator is not Claim.SAME
    )
    told = [*others, *([Axiom(Claim.DISJOINT, tuple(apart))] if apart else [])]
    return [*dict.fromkeys(axiom_sentence(ontology, axiom, ref) for axiom in told)]


def _as_verb(title: str) -> str:
    """A predicate as it is spoken: "hasPart" is "has part", and "made_from" is "is made from"."""
    said = title.split() if " " in title or re.search(r"\d", title) else words(title) or [title]
    lacks_verb = said[-1] in _PREPOSITIONS and not said[0].endswith("s")
    return " ".join(["is", *said] if lacks_verb else said)


def _sentence(axiom: Axiom, about: Ref | None) -> Message:
    first, *rest = axiom.operands
    match axiom.operator:
        case Claim.UNDER if isinstance(first, Ref):
            lead = "{} {}." if first.kind is Kind.INSTANCE else "Every {} {}."
            return say(lead, first, _predication(rest[0]))
        case Claim.UNDER:
            return say("Whatever {} also {}.", _predication(first), _predication(rest[0]))
        case Claim.SAME:
            return say("Something {} exactly when it {}.", _predication(first), _predication(rest[0]))
        case Claim.DISJOINT if about in axiom.operands or (isinstance(first, Ref) and not rest[1:]):
            own = about if about in axiom.operands else first
            others = [_enclosed(each, _kind_of(each)) for each in axiom.operands if each != own]
            return say("No {} is {}.", own, _series(others, "or"))
        case Claim.DISJOINT:
            listed = first_of([*map(_noun, axiom.operands)], _MOST_LISTED)
            return say("Nothing is more than one of {}.", listed)
        case Claim.DOMAIN:
            return say("Whatever {} anything {}.", _verb(first), _predication(rest[0]))
        case Claim.RANGE:
            return say("Whatever anything {} {}.", _verb(first), _predication(rest[0]))
        case Claim.IMPLIES:
            return say("Whatever {} something also {} it.", _verb(first), _verb(rest[0]))
        case Claim.INVERSE:
            return say("“{}” is “{}” the other way round.", _verb(first), _verb(rest[0]))
        case Claim.FUNCTIONAL:
            return say("Nothing {} more than one thing.", _verb(first))
    return say("{} has {}.", first, _series([*map(_noun, rest)], "and") or "no label")


def _predication(operand: Operand) -> Message:
    """What is said of a member of a class: "is a Pump and hasPart some Impeller"."""
    match operand:
        case Expression(Operator.AND | Operator.OR as joiner, parts) if any(map(_is_clause, parts)):
            clauses = [say("({})", _predication(p)) if _is_series(p) else _predication(p) for p in parts]
            return _series(clauses, joiner)
        case Expression(Operator.NOT, (negated,)) if not _is_clause(negated):
            return say("is not {}", _enclosed(negated, _kind_of(negated)))
        case Expression(Operator.NOT, (Expression(Operator.SOME, (link, filler)),)):
            return say("{} {}", _verb(link), "nothing" if filler == ANYTHING else say("no {}", _part(filler)))
        case Expression(Operator.NOT, (negated,)):
            return say("is nothing that {}", _enclosed(negated, _predication(negated)))
        case Expression(Operator.SELF, (link,)):
            return say("{} itself", _verb(link))
        case Expression(Operator.VALUE, (link, value)):
            return say("{} {}", _verb(link), _noun(value))
        case Expression(Operator.SOME, (link, filler)) if filler == ANYTHING or _is_clause(filler):
            return say("{} {}", _verb(link), _part(filler))
        case Expression(Operator.SOME | Operator.ONLY as how, (link, filler)):
            return say("{} {} {}", _verb(link), how, _part(filler))
        case Expression(how, (link, filler, count)) if how in _COUNTED:
            what = _part(filler) if filler != ANYTHING else "thing" if str(count) == "1" else "things"
            return say("{} {} {} {}", _verb(link), how, count, what)
    return say("is {}", _kind_of(operand))


def _kind_of(operand: Operand) -> Message:
    if isinstance(operand, Ref):
        return Message(_ARTICLE, operand)
    if isinstance(operand, Expression) and _is_series(operand):
        return _series([_enclosed(each, _kind_of(each)) for each in operand.operands], operand.operator)
    return say("anything") if operand == ANYTHING else _noun(operand)


def _noun(operand: Operand) -> Message:
    match operand:
        case Ref():
            return Message(operand)
        case Literal(text, kind):
            return Message(re.split("[#/]", text.rstrip("#/"))[-1] if kind == LINK else str(operand))
        case _ if operand in (ANYTHING, NOTHING):
            return Message("something" if operand == ANYTHING else "nothing")
        case _ if _is_clause(operand):
            return say("something that {}", _predication(operand))
        case Expression(Operator.ONE_OF, parts):
            return say("one of {}", _series([*map(_noun, parts)], "or"))
        case Expression(Operator.WITHIN, (datatype, *limits)):
            said = [limit.text for limit in limits if isinstance(limit, Literal)]
            return say("{} {}", _noun(datatype), _series(said, "and"))
    return _series([*map(_part, operand.operands)], operand.operator)


def _part(operand: Operand) -> Message:
    """A noun inside a longer phrase, in brackets where its end would not be plain."""
    return _enclosed(operand, _noun(operand))


def _enclosed(operand: Operand, text: Message) -> Message:
    return say("({})", text) if _is_series(operand) or _is_clause(operand) else text


def _verb(link: Operand) -> Message:
    if isinstance(link, Expression):
        return say("is, by {}, the value of", _noun(link.operands[0]))
    return _noun(link)


def _is_series(operand: Operand) -> bool:
    return (
        isinstance(operand, Expression)
        and operand.operator in (Operator.AND, Operator.OR)
        and len(operand.operands) > 1
    )


def _is_clause(operand: Operand) -> bool:
    """Whether it takes a verb to say."""
    if not isinstance(operand, Expression):
        return False
    if operand.operator in (Operator.AND, Operator.OR):
        return any(map(_is_clause, operand.operands))
    return operand.operator in (*_QUANTIFIED, *_COUNTED, Operator.NOT)


def _series(items: Sequence[str], joiner: str) -> Message:
    if len(items) < 2:
        return Message(*items)
    return say("{} {} {}", joined(", ", items[:-1]), joiner, items[-1])
