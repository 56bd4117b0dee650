"""Messages: text that knows which of its words are the names of terms, and the lists and counts in it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from string import Formatter

from marshal_core.model.facts import Fact, Literal
from marshal_core.model.names import Kind, Ref

_KINDS = {kind.value: kind for kind in Kind}


class Message(str):
    """A string that spells each term by its name. Its `parts` let `TermLabels` spell them otherwise."""

    parts: tuple[str | Ref, ...]

    def __new__(cls, *pieces: str | Ref) -> Message:
        parts = [part for p in pieces for part in (p.parts if isinstance(p, Message) else [p])]
        message = super().__new__(cls, "".join(p.name if isinstance(p, Ref) else p for p in parts))
        message.parts = tuple(parts)
        return message

    def __add__(self, other: str) -> Message:
        return Message(self, other)


def say(template: str, *values: object) -> Message:
    """The template filled in as by `str.format`. A field such as `{:category}` refers to a term of that kind.

    A value that is a `Ref`, a `Fact` or a `Message` brings its own references.

    >>> say("{:instance} has {:,} parts.", "pump_1", 1200).parts
    (Ref(kind=<Kind.INSTANCE: 'instance'>, name='pump_1'), ' has ', '1,200', ' parts.')
    """
    pieces: list[str | Ref] = []
    remaining = iter(values)
    for text, _, spec, _ in Formatter().parse(template):
        if text:
            pieces.append(text)
        if spec is not None:
            pieces.append(_piece(next(remaining), spec))
    return Message(*pieces)


def joined(separator: str, pieces: Sequence[str | Ref]) -> Message:
    """The pieces with the separator between them."""
    return say(separator.join(["{}"] * len(pieces)), *pieces)


def first_of(pieces: Sequence[str | Ref], most: int = 3) -> Message:
    """The first few pieces, as in "a, b, c and 1,200 more"."""
    return say(first_few(["{}"] * len(pieces), most), *pieces)


def names_of(kind: Kind, names: Iterable[str]) -> Message:
    """The first few of some terms, in the order of their names."""
    return first_of([Ref(kind, name) for name in sorted(names)])


def term(argument: str | Literal) -> str | Ref:
    """A fact's argument as a piece of a message. A literal is only text, whatever it spells."""
    return Ref(Kind.INSTANCE, argument) if isinstance(argument, str) else str(argument)


def _piece(value: object, spec: str) -> str | Ref:
    match value:
        case Ref() | Message():
            return value
        case Fact(predicate, args):
            subject, objects = [*map(term, args[:1])], [*map(term, args[1:])]
            rest = [joined(", ", objects)] if objects else []
            return joined(" ", [*subject, Ref(Kind.PREDICATE, predicate), *rest])
        case str() | Literal() if spec in _KINDS:
            return Ref(_KINDS[spec], value) if isinstance(value, str) else str(value)
    return format(value, spec) if spec else str(value)


def listed(items: Sequence[str], joiner: str = "and") -> str:
    """The items as in "a, b and c"."""
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def first_few(items: Sequence[str], most: int = 3) -> str:
    """The items as in "a, b and c", or "a, b, c and 1,200 more"."""
    return listed(items if len(items) <= most + 1 else [*items[:most], f"{len(items) - most:,} more"])


def counted(count: int, noun: str) -> str:
    """A count with its noun: "1 category", "1,200 categories"."""
    plural = re.sub("(?<=[^aeiou])y$", "ie", noun) + "s"
    return f"{count:,} {noun if count == 1 else plural}"
