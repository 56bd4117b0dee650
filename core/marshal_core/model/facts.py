"""Facts, and the predicates that they are made with."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct, structs

NUMBER = "number"
TEXT = "text"
BOOLEAN = "boolean"
LINK = "link"
# How the text of a number is spelled, in every format.
NUMERAL = re.compile(r"[-+]?(\d+(?:\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)


class Literal(Struct, frozen=True, omit_defaults=True, tag=True, tag_field="is"):
    """A value that is not an instance, spelled as in its file.

    `type` is NUMBER, TEXT, BOOLEAN, LINK (an address that names no instance) or a datatype's IRI.
    Only a number in a procedure's condition has a `unit`, spelled as the author wrote it.
    """

    text: str
    type: str = TEXT
    language: str = ""
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.unit}".rstrip() if self.type in (NUMBER, BOOLEAN) else f"“{self.text}”"


class Fact(NamedTuple):
    """A relation over names and literals. A function's value is its fact's last argument."""

    predicate: str
    args: tuple[str | Literal, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(arg for arg in self.args if isinstance(arg, str))

    def sort_key(self) -> tuple[str, ...]:
        return (self.predicate, *map(str, self.args))

    def __str__(self) -> str:
        """Subject first, as people read it: "sally possesses brt_1"."""
        first, *rest = [*map(str, self.args)] or [""]
        return f"{first} {self.predicate} {', '.join(rest)}".strip()


class Parameter(Struct, frozen=True, omit_defaults=True):
    """A variable such as "?tool" that takes an instance of any one of `categories`, or anything if none."""

    name: str
    categories: tuple[str, ...] = ()


class Predicate(Struct, frozen=True, omit_defaults=True):
    """A signature. A function has a `result`: (NUMBER,) or the categories of its value."""

    parameters: tuple[Parameter, ...] = ()
    result: tuple[str, ...] | None = None

    @property
    def numeric(self) -> bool:
        return self.result == (NUMBER,)

    @property
    def places(self) -> tuple[tuple[str, ...], ...]:
        """The categories allowed at each argument of a fact; none means anything."""
        allowed = tuple(parameter.categories for parameter in self.parameters)
        return allowed if self.result is None else (*allowed, () if self.numeric else self.result)


def with_places(signature: Predicate, places: Mapping[int, tuple[str, ...]]) -> Predicate:
    """The signature with other categories in some of its places."""
    parameters = tuple(
        structs.replace(parameter, categories=places.get(place, parameter.categories))
        for place, parameter in enumerate(signature.parameters)
    )
    return Predicate(parameters, places.get(len(parameters), signature.result))
