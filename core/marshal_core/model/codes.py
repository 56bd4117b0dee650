"""Series of codes, such as EQ_0000123, which some ontologies use in place of names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.labels import is_code
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology

_CODE = re.compile(r"([^\W\d]\D*)(\d{3,})", re.ASCII)
_TERMS = (Kind.CATEGORY, Kind.INSTANCE, Kind.PREDICATE)
_FEWEST = 3


class Series(NamedTuple):
    """The codes that have one prefix, and one number of digits."""

    prefix: str
    digits: int


def series_of(name: str) -> Series | None:
    """The series that a name would be in, if it were a code."""
    return Series(found[1], len(found[2])) if (found := _CODE.fullmatch(name)) else None
