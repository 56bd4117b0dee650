"""Adding to and taking from the sections of documents, and making the sections that are missing."""

from __future__ import annotations

import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from marshal_core.formats.pddl.documents import Document
from marshal_core.formats.pddl.patch import Patch, starts_line
from marshal_core.formats.pddl.printing import print_type
from marshal_core.formats.pddl.reader import Entry, Listing, Reading
from marshal_core.formats.pddl.syntax import Group, Node
from marshal_core.formats.pddl.vocabulary import Run

_WIDTH = 90
# The order in which planners expect sections. Actions and the like come last.
_ORDER = (
    *(":comment", ":domain", ":extends", ":situation", ":requirements", ":types", ":constants"),
    *(":predicates", ":functions", ":objects", ":htn", ":init", ":goal"),
)


@dataclass
class _NewRun:
    type: str
    near: Run | None
    items: list[str] = field(default_factory=list)


class Editor:
    """Gathers the edits to one reading. `finish` turns them into a patch."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.patch = Patch()
        self.domains = [document for document in reading.documents if document.is_domain]
        self.problems = [document for document in reading.documents if not document.is_domain]
        self._dropped: set[Node] = set()
        self._joining: dict[Run, list[str]] = defaultdict(list)
        self._new_runs: dict[tuple[Document, str], dict[str, _NewRun]] = defaultdict(dict)
        self._appended: dict[tuple[Document, str], list[str]] = defaultdict(list)
        self._kin: dict[tuple[Listing, tuple[str, ...]], Run] = {}
        self._listings = {(listing.document, listing.section.head): listing for listing in reading.listings}
        self._runs = Counter(
            (listing, run.categories) for listing in reading.listings for run in listing.runs
        )
        for listing in reading.listings:
            self._kin |= {(listing, run.categories): run for run in listing.runs if run.items}

    def document_of(self, node: Node) -> Document:
        inside = (
            d for d in self.reading.documents if d.node.source is node.source and node.end <= d.node.end
        )
        return min(inside, key=lambda document: document.node.end)

    def drop(self, entry: Entry) -> None:
        self._dropped.add(entry.node)

    def declare(
        self,
        document: Document,
        keyword: str,
        text: str,
        categories: tuple[str, ...],
        was: Entry | None = None,
    ) -> None:
        """Add to a typed list, with others of its type. `was` is an entry that this takes over from."""
        listing = was.listing if was else self._listings.get((document, keyword))
        joiner = was.run.type.head if was and isinstance(was.run.type, Group) else "either"
        spelled = print_type(categories, joiner) if categories else ""
        kin = self._kin.get((listing, categories)) if listing else None
        if listing and kin and not (spelled and len(kin.items) == 1 < self._runs[listing, categories]):
            self._joining[kin].append(text)
        elif was and was.run.type and spelled and self._is_vacant(was):
            self._dropped.remove(was.node)
            self.patch.replace(was.run.type, spelled)
            if self._kin.get((was.listing, was.run.categories)) is was.run:
                del self._kin[was.listing, was.run.categories]
            self._kin[was.listing, categories] = was.run
        else:
            near = kin or (was.run if was else None)
            self._new_runs[document, keyword].setdefault(spelled, _NewRun(spelled, near)).items.append(text)

    def append(self, document: Document, keyword: str, text: str) -> None:
        """Add to the end of a section; with no keyword, add a section to the end of the document."""
        self._appended[document, keyword].append(text)

    def finish(self) -> Patch:
        for listing in self.reading.listings:
            for run in listing.runs:
                self._finish_run(run)
        for (document, keyword), new_runs in self._new_runs.items():
            # Names without a type go last, or they would take the type of those after them.
            for new in sorted(new_runs.values(), key=lambda new: not new.type):
                self._place_run(document, keyword, new)
        for (document, keyword), texts in sorted(self._appended.items(), key=lambda row: _rank(row[0][1])):
            self._place_texts(document, keyword, texts)
        return self.patch

    def _is_vacant(self, entry: Entry) -> bool:
        return len(entry.run.items) == 1 and entry.node in self._dropped and entry.run not in self._joining

    def _finish_run(self, run: Run) -> None:
        gone = [item for item in run.items if item in self._dropped]
        joining = self._joining.get(run)
        if gone and len(gone) == len(run.items) and not joining:
            self.patch.remove(run.items[0], run.type or run.items[-1])
            return
        for item in gone:
            self.patch.remove(item)
        if joining:
            last = run.items[-1]
            if isinstance(last, Group) or (len(run.items) > 1 and all(map(starts_line, run.items[-2:]))):
                self.patch.after(last, "\n".join(joining))
            else:
                self.patch.beside(last, _wrapped(joining), run.items[0])

    def _place_run(self, document: Document, keyword: str, new: _NewRun) -> None:
        suffix = f" - {new.type}" if new.type else ""
        if new.items[0].startswith("("):
            text = "\n".join(item + suffix for item in new.items)
        else:
            text = _wrapped(new.items) + suffix
        listing = self._listings.get((document, keyword))
        runs = listing.runs if listing else []
        typed = [run for run in runs if run.type]
        anchor = new.near if new.near and new.near.type and new.type else typed[-1] if typed else None
        if anchor and anchor.type:
            self.patch.after(anchor.type, text, anchor.items[0] if anchor.items else anchor.dash)
        elif runs:
            self.patch.before(runs[0].items[0], text)
        else:
            self.append(document, keyword, text)

    def _place_texts(self, document: Document, keyword: str, texts: list[str]) -> None:
        text = "\n".join(texts)
        if keyword and (sections := document.find(keyword)):
            if keyword == ":requirements":
                self.patch.beside(sections[-1].items[-1], " ".join(texts))
            else:
                self.patch.append(sections[-1], text)
            return
        if keyword == ":requirements":
            text = f"({keyword} {' '.join(texts)})"
        elif keyword:
            text = f"({keyword}\n{textwrap.indent(text, '  ')})"
        earlier = [section for section in document.sections if _rank(section.head) <= _rank(keyword)]
        if earlier:
            self.patch.after(earlier[-1], text)
        elif document.sections:
            self.patch.before(document.sections[0], text)
        else:
            self.patch.append(document.node, text)


def _rank(keyword: str) -> int:
    return _ORDER.index(keyword) if keyword in _ORDER else len(_ORDER)


def _wrapped(names: Sequence[str]) -> str:
    return textwrap.fill(" ".join(names), _WIDTH, break_long_words=False, break_on_hyphens=False)
