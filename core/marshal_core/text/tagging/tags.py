"""What a step's words say to do, be those known actions or not."""

from __future__ import annotations

from enum import StrEnum

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray


class Role(StrEnum):
    """What a phrase is to its verb."""

    THING = "thing"  # what the verb acts on
    PLACE = "place"  # where, from where or to where
    TOOL = "tool"  # with what
    VALUE = "value"  # how much, how long, how hot or how fast


NOUNS = (Role.THING, Role.PLACE, Role.TOOL)


class Purport(StrEnum):
    """Why a verb is there."""

    ORDER = "order"
    ASIDE = "aside"  # a purpose, a manner or a time: "to loosen it", "by pipetting", "before opening"
    PROHIBITION = "prohibition"


class Phrase(Struct, frozen=True, array_like=True, gc=False):
    """`text[start:end]`, without its article. `preposition` is in lower case, and empty for an object."""

    role: Role
    start: int
    end: int
    words: str
    preposition: str = ""


class Verb(Struct, frozen=True, array_like=True, gc=False):
    """`words` is `text[start:end]`. The `lemma` has the `particle`, wherever that stands: "spin down"."""

    start: int
    end: int
    words: str
    lemma: str
    particle: str = ""
    purport: Purport = Purport.ORDER
    phrases: tuple[Phrase, ...] = ()

    def having(self, *roles: Role) -> list[Phrase]:
        """The phrases of the first role in the text's order, then those of the next."""
        return [phrase for role in roles for phrase in self.phrases if phrase.role is role]

    @property
    def things(self) -> list[Phrase]:
        return self.having(Role.THING)

    @property
    def places(self) -> list[Phrase]:
        return self.having(Role.PLACE)

    @property
    def tools(self) -> list[Phrase]:
        return self.having(Role.TOOL)

    @property
    def values(self) -> list[Phrase]:
        return self.having(Role.VALUE)


class Tags(Struct, frozen=True, array_like=True, gc=False):
    """One text's verbs, in order, and the bytes of its sentence vector."""

    verbs: tuple[Verb, ...] = ()
    packed_vector: bytes = b""

    @property
    def vector(self) -> NDArray[np.float32] | None:
        """What `Encoder.vector` gives for the text, read-only, or None where there is no encoder."""
        return np.frombuffer(self.packed_vector, np.float32) if self.packed_vector else None
