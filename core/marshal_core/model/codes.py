"""Series of codes, such as EQ_0000123, which some ontologies use in place of names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from marshal_core.model.labels import is_code
from marshal_core.model.names import Ref
from marshal_core.model.ontology import Ontology

_CODE = re.compile(r"([^\W\d]\D*)(\d{3,})", re.ASCII)
_FEWEST = 3


class Series(NamedTuple):
    """The codes that have one prefix, and one number of digits."""

    prefix: str
    digits: int


def series_of(name: str) -> Series | None:
    """The series that a name would be in, if it were a code."""
    return Series(found[1], len(found[2])) if (found := _CODE.fullmatch(name)) else None


def usual_series(ontology: Ontology, refs: Collection[Ref]) -> Series | None:
    """The series that most of some terms are in, if their labels say what their names do not."""
    coded = (
        ref.name for ref in refs if ref in ontology.notes and is_code(ref.name, ontology.notes[ref].label)
    )
    counts = Counter(filter(None, map(series_of, coded))).most_common(1)
    # A code with no label is most likely another ontology's, which this one only mentions.
    known = sum(ref in ontology.notes or not series_of(ref.name) for ref in refs)
    return next((series for series, count in counts if count >= _FEWEST and 2 * count > known), None)


def next_code(series: Series, taken: Iterable[str]) -> str:
    """The code after the last of a series. A gap may be that of a deleted term, so none is filled."""
    numbers = (int(name[len(series.prefix) :]) for name in taken if series_of(name) == series)
    return f"{series.prefix}{max(numbers, default=0) + 1:0{series.digits}}"
