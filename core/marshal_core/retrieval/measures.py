"""Local similarities, by the local-global principle: one value against a whole column of values at once."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from typing import Any, Protocol

import numpy as np

from marshal_core.model.names import words
from marshal_core.model.nest import DATA, AttributeRule, Description, Taxonomy
from marshal_core.model.ontology import reach
from marshal_core.retrieval.arrays import Floats, Numbering
from marshal_core.text.stemming import stem
from marshal_core.text.tagging.tagger import Tagger

# A linked step's second description, and the objects within it. See `folding`.
LINKED, OBJECTS = "as linked", "objects"
_STOP_WORDS = frozenset(
    {"a", "an", "the", "and", "or", "of", "to", "in", "on", "at", "it", "is", "with", "for"}
)
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NAME = AttributeRule(weight=2)
_SENTENCES = frozenset({"task.text", "control.text", "workflow.name", "workflow.purpose"})
# The cosine of two steps that have nothing to do with each other is about this.
_UNRELATED = 0.2
_COLLECTIONS = (list, tuple, frozenset, set)
Typed = Sequence[tuple[str, Description]]


class MeasureContext:
    """What comparing needs besides the values: the rules, the taxonomy, the ranges and the encoder."""

    def __init__(
        self,
        rules: Mapping[str, AttributeRule],
        taxonomy: Taxonomy,
        ranges: Mapping[str, float],
        tagger: Tagger | None = None,
    ) -> None:
        self._rules, self.taxonomy, self.ranges = rules, taxonomy, ranges
        self.tagger = tagger if tagger and tagger.encoder else None
        self.rule, self.supers = cache(self._rule), cache(self._supers)

    def __reduce__(self) -> tuple[Any, ...]:
        return MeasureContext, (self._rules, self.taxonomy, self.ranges, self.tagger)

    def _rule(self, path: str) -> AttributeRule:
        """The rule for an attribute. A node's name counts double unless a rule says otherwise."""
        path = re.sub(rf"^.*\.{LINKED}\.{OBJECTS}\.item", DATA, path).replace(f".{LINKED}", "")
        rule = self._rules.get(path) or (_NAME if path.partition(".")[2] == "name" else AttributeRule())
        return (
            AttributeRule("meaning", rule.weight) if rule.measure == "auto" and path in _SENTENCES else rule
        )

    def tagger_for(self, path: str) -> Tagger | None:
        """The tagger, if the attribute is compared by meaning and there is an encoder."""
        return self.tagger if self.rule(path).measure == "meaning" else None

    def measure_for(self, path: str, value: Any) -> tuple[str, Any]:
        """The measure for a value, and the value as that measure takes it."""
        measure = self.rule(path).measure
        if isinstance(value, dict) and measure != "exact":
            return "map", value
        if isinstance(value, _COLLECTIONS) and measure != "exact":
            ordered = measure == "list" or (measure != "set" and isinstance(value, list | tuple))
            return ("list", value) if ordered else ("set", sorted(value, key=repr))
        if measure == "exact" or value is None or isinstance(value, bool):
            return "exact", repr(value)
        if measure not in ("meaning", "text", "taxonomy") and (amount := _amount(value)):
            return amount
        return "string", str(value)

    def _supers(self, term: str) -> frozenset[str]:
        return reach([term], self.taxonomy) if term in self.taxonomy else frozenset()


class Comparer(Protocol):
    """The similarity of one value to each of a column of values."""

    def __call__(self, value: Any) -> Floats: ...


class ValueColumn:
    """A comparer for values of any types. Two of different types have nothing in common."""

    def __init__(self, values: Sequence[Any], path: str, context: MeasureContext) -> None:
        self._size, self._path, self._context = len(values), path, context
        parts: dict[str, tuple[list[int], list[Any]]] = {}
        for place, value in enumerate(values):
            measure, read = context.measure_for(path, value)
            places, alike = parts.setdefault(measure, ([], []))
            places.append(place)
            alike.append(read)
        self._parts = {
            m: (np.array(places), self._comparer(m, alike)) for m, (places, alike) in parts.items()
        }

    def __call__(self, value: Any) -> Floats:
        measure, read = self._context.measure_for(self._path, value)
        places, comparer = self._parts.get(measure, (None, None))
        if comparer and len(self._parts) == 1:
            return comparer(read)
        found = np.zeros(self._size, np.float32)
        if comparer:
            found[places] = comparer(read)
        return found

    def _comparer(self, measure: str, values: list[Any]) -> Comparer:
        path, context = self._path, self._context
        match measure:
            case "map":
                return _Maps(values, path, context)
            case "list" | "set":
                return _Collections(values, path, context, ordered=measure == "list")
            case "string" if tagger := context.tagger_for(path):
                return _Meanings(values, tagger, context)
            case "string":
                return _Strings(values, context.rule(path).measure, context)
            case "exact":
                return Equality(values)
        return _Amounts(values, f"{path} {measure}", context)


class Equality:
    """A comparer that scores 1 for equal values, and else 0."""

    def __init__(self, values: Iterable[Hashable]) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._column = np.array([self._numbers.setdefault(value, len(self._numbers)) for value in values])

    def __call__(self, value: Hashable) -> Floats:
        return np.asarray(self._column == self._numbers.get(value, -1), np.float32)


class SetOverlap:
    """A comparer of sets, by shared items over all items. Two empty ones score `empty`."""

    def __init__(self, sets: Sequence[Collection[Hashable]], empty: float = 0.0) -> None:
        holders: dict[Hashable, list[int]] = {}
        for place, items in enumerate(sets):
            for item in items:
                holders.setdefault(item, []).append(place)
        self._holders = {item: np.array(places, np.int32) for item, places in holders.items()}
        self.sizes, self._empty = np.array([len(items) for items in sets], np.float32), empty

    def __call__(self, value: Collection[Hashable]) -> Floats:
        if not value:
            return np.asarray((self.sizes == 0) * self._empty, np.float32)
        lists = [self._holders[item] for item in value if item in self._holders]
        places = np.concatenate(lists) if lists else np.zeros(0, np.int32)
        shared = np.bincount(places, minlength=len(self.sizes)).astype(np.float32)
        return np.asarray(shared / (self.sizes + len(value) - shared), np.float32)


class _Strings:
    """Proximity in the taxonomy (Friedman et al., eq. 2) between two of its terms, or else shared words."""

    def __init__(self, values: list[str], measure: str, context: MeasureContext) -> None:
        numbering = Numbering()
        self._places = np.array([numbering(value) for value in values])
        distinct = list(dict.fromkeys(values))
        self._distinct = {value: place for place, value in enumerate(distinct)}
        self._measure, self._context = measure, context
        self._terms = SetOverlap([self._supers(value) for value in distinct])
        self._words = SetOverlap([self._stems(value) for value in distinct])

    def __call__(self, value: str) -> Floats:
        found = self._words(self._stems(value))
        if above := self._supers(value):
            found = np.where(self._terms.sizes > 0, self._terms(above), found)
        if value in self._distinct:
            found[self._distinct[value]] = 1
        return found.take(self._places)

    def _supers(self, value: str) -> frozenset[str]:
        return frozenset() if self._measure in ("meaning", "text") else self._context.supers(value)

    def _stems(self, value: str) -> frozenset[str]:
        return frozenset() if self._measure == "taxonomy" else stems(value)


class _Meanings:
    """The cosine of two texts, from 0 for unrelated ones, or their shared words if that is more."""

    def __init__(self, values: list[str], tagger: Tagger, context: MeasureContext) -> None:
        numbering = Numbering()
        self._tagger = tagger
        self._places = np.array([numbering(value) for value in values])
        self._vectors = vectors(tagger, list(dict.fromkeys(values)))
        self._words = _Strings(values, "text", context)

    def __call__(self, value: str) -> Floats:
        cosines = self._vectors @ _vector(self._tagger, value)
        meant = ((cosines - _UNRELATED) / (1 - _UNRELATED)).take(self._places)
        return np.asarray(np.maximum(self._words(value), meant), np.float32)


class _Amounts:
    """One less the difference, as a share of the attribute's range in the library."""

    def __init__(self, values: list[float], attribute: str, context: MeasureContext) -> None:
        self._values, self._attribute, self._context = np.array(values), attribute, context

    def __call__(self, value: float) -> Floats:
        span = self._context.ranges.get(self._attribute) or max(abs(value), 1e-9)
        return np.asarray(np.maximum(1 - np.abs(self._values / 2 - value / 2) / span * 2, 0), np.float32)


class _Maps:
    """The weighted mean over the query's attributes. What only the case has does not count.

    Two steps that are both linked score what their LINKED descriptions do, if that is more.
    """

    def __init__(self, values: list[Mapping[str, Any]], path: str, context: MeasureContext) -> None:
        self._size, self._path, self._context = len(values), path, context
        holders: dict[str, list[int]] = {}
        for place, value in enumerate(values):
            for key in value:
                holders.setdefault(key, []).append(place)
        self._attributes = {
            key: (np.array(places), ValueColumn([values[p][key] for p in places], f"{path}.{key}", context))
            for key, places in holders.items()
        }

    def __call__(self, value: Mapping[str, Any]) -> Floats:
        weights = {key: self._context.rule(f"{self._path}.{key}").weight for key in value if key != LINKED}
        total = sum(weights.values())
        found = np.full(self._size, total == 0, np.float32)
        for key, weight in sorted(weights.items()):
            if weight and key in self._attributes:
                places, column = self._attributes[key]
                found[places if len(places) < self._size else ...] += weight / total * column(value[key])
        if LINKED in value and LINKED in self._attributes:
            places, column = self._attributes[LINKED]
            found[places] = np.maximum(found[places], column(value[LINKED]))
        return found


class _Collections:
    """The mean over the query's items of the best match. In a list, a displaced item loses up to half."""

    def __init__(
        self, values: list[Sequence[Any]], path: str, context: MeasureContext, ordered: bool
    ) -> None:
        sizes = np.array([len(items) for items in values])
        self._filled, self._ordered = sizes > 0, ordered
        self._starts = (np.cumsum(sizes) - sizes)[self._filled]
        self._positions = np.array([place / len(items) for items in values for place in range(len(items))])
        self._items = ValueColumn([item for items in values for item in items], f"{path}.item", context)

    def __call__(self, value: Sequence[Any]) -> Floats:
        found = np.full(len(self._filled), not value, np.float32)
        if not len(self._starts):
            return found
        for place, item in enumerate(value):
            displacement = np.abs(self._positions - place / len(value)) * self._ordered
            best = np.maximum.reduceat(self._items(item) * (1 - displacement / 2), self._starts)
            found[self._filled] += best / len(value)
        return found


@lru_cache(maxsize=1 << 12)
def stems(text: str) -> frozenset[str]:
    """The stems of a text's words, without the commonest."""
    return frozenset(stem(word) for word in words(text) if word not in _STOP_WORDS)


def vectors(tagger: Tagger, texts: Sequence[str]) -> Floats:
    """A unit vector for each text, from a tagger that has an encoder."""
    tags = tagger.tag(texts)
    packed = b"".join(tags[text].packed_vector for text in texts)
    return np.frombuffer(packed, np.float32).reshape(len(texts), -1)


@lru_cache(maxsize=1 << 10)
def _vector(tagger: Tagger, text: str) -> Floats:
    return vectors(tagger, [text]).ravel()


def amounts(value: Any, path: str, context: MeasureContext) -> Iterable[tuple[str, float]]:
    """Each number and timestamp in a value, with the attribute whose range it counts towards."""
    measure, read = context.measure_for(path, value)
    if measure == "map":
        return [found for key, part in read.items() for found in amounts(part, f"{path}.{key}", context)]
    if measure in ("list", "set"):
        return [found for item in read for found in amounts(item, f"{path}.item", context)]
    return [(f"{path} {measure}", read)] if measure in ("number", "timestamp") else []


def _amount(value: Any) -> tuple[str, float] | None:
    """A number or a timestamp, also where it is written as a string."""
    try:
        if isinstance(value, str) and _DATE.match(value):
            value = datetime.fromisoformat(value)
        if isinstance(value, datetime):
            return "timestamp", (value if value.tzinfo else value.replace(tzinfo=UTC)).timestamp()
        if isinstance(value, int | float) or _NUMBER.fullmatch(str(value)):
            return ("number", float(value)) if math.isfinite(float(value)) else None
    except (ValueError, OverflowError):
        pass
    return None


class DescriptionComparer:
    """The similarities of a query's descriptions to a library's, compared within each type."""

    def __init__(self, typed: Typed, comparer: Callable[[list[Description], str], Comparer]) -> None:
        self._size = len(typed)
        places: dict[str, list[int]] = {}
        for place, (kind, _) in enumerate(typed):
            places.setdefault(kind, []).append(place)
        self._kinds = {
            kind: (np.array(alike), comparer([typed[place][1] for place in alike], kind))
            for kind, alike in places.items()
        }

    def __call__(self, query: Typed) -> Floats:
        found = np.zeros((len(query), self._size), np.float32)
        for row, (kind, description) in zip(found, query, strict=True):
            if kind in self._kinds:
                places, comparer = self._kinds[kind]
                row[places] = comparer(description)
        return np.minimum(found, 1, out=found)


def description_comparers(
    nodes: Typed, edges: Typed, context: MeasureContext, words: bool
) -> tuple[DescriptionComparer, DescriptionComparer]:
    """A comparer for nodes and one for edges. The `words` measure passes over the descriptions of edges."""
    if words:
        return DescriptionComparer(nodes, _Words), DescriptionComparer(edges, _AllAlike)
    column = partial(ValueColumn, context=context)
    return DescriptionComparer(nodes, column), DescriptionComparer(edges, column)


class _Words:
    """The mean of whether the names are equal and the overlap of all words."""

    def __init__(self, descriptions: list[Description], _: str) -> None:
        self._names = Equality(map(_name, descriptions))
        self._words = SetOverlap([_words(description) for description in descriptions], empty=1)

    def __call__(self, value: Description) -> Floats:
        return (self._names(_name(value)) + self._words(_words(value))) / np.float32(2)


class _AllAlike:
    """A comparer that scores 1 for any value."""

    def __init__(self, descriptions: list[Description], _: str) -> None:
        self._size = len(descriptions)

    def __call__(self, value: Description) -> Floats:
        return np.ones(self._size, np.float32)


def _name(description: Description) -> str | float | None:
    name = description.get("name", "")
    return name if isinstance(name, str | int | float | None) else repr(name)


def _words(value: Any) -> set[str]:
    if isinstance(value, Mapping | list | tuple | frozenset):
        return set().union(*map(_words, value.values() if isinstance(value, Mapping) else value))
    return set(re.findall(r"[a-z0-9]+", str(value).lower()))
