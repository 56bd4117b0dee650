"""Changing the values that a subject has for a property, in the form that the sources give them."""

from __future__ import annotations

from collections.abc import Sequence

import pyoxigraph as ox

from marshal_core.formats.rdf.graph import RANGE, TYPE, from_rdf, split, to_rdf
from marshal_core.formats.rdf.revision import Revision
from marshal_core.formats.rdf.triples import XSD, Triple, Value, is_blank
from marshal_core.model.facts import NUMBER, Literal

_FLOATING = (f"{XSD}double", f"{XSD}float")

# A blank node's property for its value, and what else it says.
_Wrapper = tuple[str, frozenset[tuple[str, Value]]]


def write_values(
    revision: Revision, subject: str, link: str, gone: Sequence[str | Literal], new: Sequence[Value]
) -> None:
    """Remove some values and add others. A number keeps the unit and the datatype of the one before it.

    Raises ValueError if the subject has values in several units, and it is not clear which is meant.
    """
    graph = revision.graph
    plain = {v: inner for v in revision.values(subject, link) if (inner := graph.unwrapped(v)) is not None}
    old = [value for value, inner in plain.items() if inner in gone or from_rdf(inner) in gone]
    if len(gone) == len(new) == 1 and old and all(type(plain[value]) is type(new[0]) for value in old):
        for value in old:
            _exchange(revision, (subject, link, value), plain[value], _typed_like(new[0], plain[value]))
        return
    revision.remove((subject, link, value) for value in old)
    for value in new:
        like = [each for each in old or plain if type(plain[each]) is type(value)]
        wrappers = {_wrapper(revision, each, plain[each], whole=False) for each in like}
        if len(wrappers) > 1 and any(link != TYPE for each in filter(None, wrappers) for link, _ in each[1]):
            raise ValueError("Its unit is not known.")
        _add(revision, (subject, link, value), wrappers.pop() if len(wrappers) == 1 else None)


def in_range(revision: Revision, link: str, literal: Literal) -> Value:
    """A literal as a property's value. In OWL, 3 is no xsd:double and a day no xsd:dateTime."""
    for datatype in revision.graph.named(link, RANGE):
        if literal.type == NUMBER and datatype in _FLOATING:
            return to_rdf(Literal(literal.text, datatype))
        if (literal.type, datatype, len(literal.text)) == (f"{XSD}date", f"{XSD}dateTime", 10):
            return to_rdf(Literal(f"{literal.text}T00:00:00", datatype))
    return to_rdf(literal)


def _exchange(revision: Revision, old: Triple, plain: Value, new: Value) -> None:
    subject, link, node = old
    wrapper = _wrapper(revision, node, plain, whole=True)
    if wrapper and isinstance(node, str) and len(revision.referrers(node)) == 1:
        revision.replace((node, wrapper[0], plain), new)
        return
    # What others share must not change under them.
    _add(revision, (subject, link, new), wrapper)
    revision.remove([old])


def _add(revision: Revision, triple: Triple, wrapper: _Wrapper | None) -> None:
    if wrapper is None:
        revision.add(triple)
        return
    if any(is_blank(value) for _, value in wrapper[1]):
        raise ValueError("Its unit has no name by which to repeat it.")
    (subject, link, value), node = triple, revision.blank_node(triple)
    rest = sorted(wrapper[1], key=str)
    revision.add((subject, link, node), (node, wrapper[0], value), *((node, p, o) for p, o in rest))


def _wrapper(revision: Revision, node: Value, plain: Value, whole: bool) -> _Wrapper | None:
    """Unless it is to be `whole`, it has only its type and its unit, and not a time or a source."""
    if not (isinstance(node, str) and is_blank(node)):
        return None
    said = [(p, o) for _, p, o in revision.graph.triples(node)]
    link = max((p for p, o in said if o == plain and p != TYPE), key=lambda p: "value" in p.lower())
    rest = ((p, o) for p, o in said if p != link and (whole or p == TYPE or "unit" in split(p)[1].lower()))
    return link, frozenset(rest)


def _typed_like(new: Value, old: Value) -> Value:
    if not (isinstance(new, ox.Literal) and isinstance(old, ox.Literal)):
        return new
    was, now = old.datatype.value, new.datatype.value
    is_whole = (was, now) == (f"{XSD}decimal", f"{XSD}integer")
    fits = is_whole or (was in _FLOATING and from_rdf(new).type == NUMBER)
    return ox.Literal(new.value, datatype=old.datatype) if fits else new
