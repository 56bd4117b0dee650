"""One file's share of a revision, and what editing any syntax needs."""

from __future__ import annotations

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

import pyoxigraph as ox

from marshal_core.formats.placing import chosen_by, near
from marshal_core.formats.rdf.changes import TripleChanges
from marshal_core.formats.rdf.graph import split
from marshal_core.formats.rdf.naming import Place
from marshal_core.formats.rdf.triples import PREFIXES, RDF, Triple, Value, is_blank
from marshal_core.model.codes import Series, series_of
from marshal_core.model.names import Kind

T = TypeVar("T")
Description = dict[str, list[Value]]
_FIRST, _REST = f"{RDF}first", f"{RDF}rest"


class Unplaceable(ValueError):
    """The error for a change that cannot be made in a file's text."""


class Splice(NamedTuple):
    """New text for a span. One that lies within an earlier or a longer one is void."""

    start: int
    end: int
    text: str


@dataclass
class FileChange:
    """What is to happen to one file. Its triples are as they were parsed, and what is new has the moved IRIs.

    A `repeated` triple says after a merge what another does. `places` has the kin of each new term, and
    `terms` the sources' IRIs by kind. `triples` are what the file must hold afterwards.
    """

    moves: Mapping[str, str]
    prefixes: Mapping[str, str]
    places: Mapping[str, Place]
    terms: Mapping[Kind, Collection[str]]
    moved: dict[Triple, Triple] = field(default_factory=dict)
    removed: set[Triple] = field(default_factory=set)
    repeated: set[Triple] = field(default_factory=set)
    replaced: dict[Triple, Value] = field(default_factory=dict)
    added: dict[str, Description] = field(default_factory=dict)
    triples: list[Triple] = field(default_factory=list)
    touched: set[str] = field(default_factory=set)

    def anchors(self, subjects: Iterable[str], described: Mapping[str, T]) -> Iterator[tuple[str, T | None]]:
        """Each new subject with what it is to follow, of the descriptions that are given in order.

        Those with the same kin stay together. A code follows the last of its series, so that two curators
        who take the same code get a conflict, and not one term.
        """
        chosen: dict[object, T | None] = {}
        peers_of = cache(lambda kind: _Peers(described, self.terms.get(kind, ())))
        for subject in subjects:
            place, series = self.places.get(subject), series_of(split(subject)[1])
            kind, kin = (place.kind, place.kin) if place else (None, [])
            if (key := (series, tuple(kin[:1]))) not in chosen:
                anchor = peers_of(kind).before(subject, series, kin)
                chosen[key] = None if anchor is None else described[anchor]
            yield subject, chosen[key]

    def items(self, head: Value) -> list[Value] | None:
        """The members of a new list, if that is what the value begins."""
        members = []
        while isinstance(head, str) and _FIRST in self.added.get(head, ()):
            members += self.added[head][_FIRST]
            head = self.added[head][_REST][0]
        return members or None


class _Peers:
    """The terms of one kind that a file describes, or else all that it does, in its order."""

    def __init__(self, described: Collection[str], terms: Collection[str]) -> None:
        self._iris = [iri for iri in described if iri in terms] or [*described]
        self._positions = {iri: at for at, iri in enumerate(self._iris)}

    def before(self, subject: str, series: Series | None, kin: Iterable[str]) -> str | None:
        """The one that a new subject is to follow."""
        codes = self._codes.get(series, []) if series else []
        if earlier := bisect(codes, subject):
            return codes[earlier - 1]
        places = near([self._positions[iri] for iri in set(kin) if iri in self._positions], len(self._iris))
        return self._iris[chosen_by(subject, places)] if places else None

    @cached_property
    def _codes(self) -> dict[Series | None, list[str]]:
        found = defaultdict(list)
        for iri in sorted(self._iris):
            found[series_of(split(iri)[1])].append(iri)
        return found


def file_changes(changes: TripleChanges) -> dict[Path, FileChange]:
    """The change to each file that has any."""
    revision, sources, found = changes.revision, changes.sources, {}
    additions = _by_file(changes)
    subjects = {triple[0] for triple in (*revision.moved, *revision.moved.values(), *revision.removed)}
    for path, parsed in sources.parsed.items():
        if path in revision.protected or (
            path not in additions and subjects.isdisjoint(sources.subjects[path])
        ):
            continue
        change = FileChange(revision.moves, PREFIXES | sources.prefixes, changes.naming.places, sources.names)
        added = additions.get(path, {})
        own = {t: revision.moved.get(t, t) for t in parsed if t[0] in subjects}
        change.moved = {old: new for old, new in own.items() if old != new}
        gone = {old: new for old, new in own.items() if new in revision.removed}
        if not (added or gone or change.moved):
            continue
        kept = (t for t in parsed if t[0] not in subjects or t not in gone)
        change.triples = [*(own[t] if t[0] in subjects else t for t in kept), *added]
        change.touched = {t[0] for t in (*gone, *change.moved, *change.moved.values(), *added)}
        said = {triple for triple in own if triple not in change.moved}
        for old, new in change.moved.items():
            if new in said:
                change.repeated.add(old)
            said.add(new)
        _pair_up(change, gone, added, revision.replaced)
        found[path] = change
    return found


def _by_file(changes: TripleChanges) -> dict[Path, dict[Triple, None]]:
    """A new triple goes where the one was that it replaces, or else with its subject."""
    revision, sources = changes.revision, changes.sources
    editable = [path for path in sources.parsed if path not in revision.protected]
    origins = {new: old for old, new in revision.moves.items()}
    owners = {o: s for s, _, o in revision.added if revision.is_new(o)}
    before = {new: old for old, new in revision.moved.items()}
    former = {triple[:2]: before.get(triple, triple) for triple in revision.removed}
    holders: dict[Path, set[Triple]] = {}
    found: dict[Path, dict[Triple, None]] = defaultdict(dict)
    homes: dict[Value, Path] = {}
    for triple in sorted(revision.added, key=lambda triple: revision.is_new(triple[0])):
        subject = triple[0]
        while subject in owners and subject not in homes:
            subject = owners[subject]
        names = (subject, origins.get(subject))
        files = [path for path in editable if not sources.subjects[path].isdisjoint(names)]
        if len(files) > 1 and (old := former.get(triple[:2])):
            holders |= {path: set(sources.parsed[path]) for path in files if path not in holders}
            files.sort(key=lambda path: old not in holders[path])
        if subject in homes:
            files = [homes[subject]]
        elif subject in changes.naming.places:
            files = [changes.naming.places[subject].path or editable[0]]
        elif not files:
            files = [
                path for path in editable if any(t[2] in names or t[1] in names for t in sources.parsed[path])
            ]
            homes[subject] = (files or editable)[0]
        found[path := (files or editable)[0]][triple] = None
        if revision.is_new(triple[2]):
            homes[triple[2]] = path
    return found


def _pair_up(
    change: FileChange, gone: Mapping[Triple, Triple], added: Iterable[Triple], told: Mapping[Triple, Triple]
) -> None:
    """A value that goes makes room for one that comes, so that a new category changes one word."""
    fresh = dict.fromkeys(added)
    waiting: dict[tuple[str, str, object], list[Triple]] = defaultdict(list)
    successors = set(told.values())
    for triple in reversed(fresh):
        if triple not in successors:
            waiting[*triple[:2], _sort(triple[2])].append(triple)
    used = set()
    for old, now in gone.items():
        alike = waiting[*now[:2], _sort(now[2])]
        new = told.get(now) or (alike.pop() if alike and not is_blank(now[2]) else None)
        if new in fresh and new is not None:
            change.replaced[old] = new[2]
            used.add(new)
        else:
            change.removed.add(old)
    for subject, predicate, value in (triple for triple in fresh if triple not in used):
        change.added.setdefault(subject, {}).setdefault(predicate, []).append(value)


def _sort(value: Value) -> object:
    return value.language if isinstance(value, ox.Literal) else (type(value), is_blank(value))


def spliced(text: str, splices: Iterable[Splice], start: int = 0, end: int | None = None) -> str:
    """The text, or a span of it, with the splices made. Insertions at one place keep their order."""
    pieces, position = list[str](), start
    for splice in sorted(splices, key=lambda each: (each.start, each.end > each.start, -each.end)):
        if splice.start >= position:
            pieces += (text[position : splice.start], splice.text)
            position = splice.end
    return "".join([*pieces, text[position:end]])


def line_end(text: str) -> str:
    """The line ending that a text uses."""
    return found[0] if (found := re.search(r"\r\n|\n|\r", text)) else "\n"


def line_start(text: str, position: int) -> int:
    """Where the line begins that a position is in."""
    start = text.rfind("\n", 0, position) + 1
    return text.rfind("\r", start, position) + 1 or start


def space_before(text: str, position: int) -> str:
    """The white space that ends at a position."""
    start = position
    while start and text[start - 1] in " \t\r\n":
        start -= 1
    return text[start:position]


class TripleQueue:
    """A file's triples as the library read them, handed out as a walk of the text meets them.

    So only the library says what the text means, and a walk says only where.
    """

    def __init__(self, triples: Sequence[Triple]) -> None:
        self._by_predicate: dict[str, list[Triple]] = defaultdict(list)
        for triple in reversed(triples):
            self._by_predicate[triple[1]].append(triple)

    def take(self, predicate: str) -> Triple:
        try:
            return self._by_predicate[predicate].pop()
        except IndexError:
            raise Unplaceable(f"No statement is left with {predicate}.") from None
