"""Edits to the text of PDDL documents, in the text's own layout. No comment is ever removed."""

from __future__ import annotations

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from marshal_core.formats.pddl.formulas import TypeGroup
from marshal_core.formats.pddl.printing import print_type
from marshal_core.formats.pddl.reader import Declaration, ParsedPddl, TypedList
from marshal_core.formats.pddl.syntax import LEXEME, LINE_END, ListNode, Node, PddlDocument, SourceText
from marshal_core.formats.placing import chosen_by

_WIDTH = 90
_SPREAD = 5  # lines, among which additions no longer go to the end
# The order in which planners expect sections. Actions and the like come last.
_ORDER = (
    *(":comment", ":domain", ":extends", ":situation", ":requirements", ":types", ":constants"),
    *(":predicates", ":functions", ":objects", ":htn", ":init", ":goal"),
)

# Marks where something was cut out until the spaces around it are tidied. No parsed text has one.
_CUT = "\0"
_REST_OF_LINE = re.compile(r"[ \t]*(;[^\r\n]*)?(?=[\r\n])")
_CUTS = re.compile(r"(?<![ \t])([ \t]*)\0[\0 \t]*")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")


@dataclass
class _NewGroup:
    """Names that are to be declared together under one type."""

    type: str
    near: TypeGroup | None
    items: list[str] = field(default_factory=list)


class PddlEditor:
    """A collection of edits to the sections of parsed documents. `finish` turns them into a patch."""

    def __init__(self, reading: ParsedPddl) -> None:
        self.reading = reading
        self.patch = Patch()
        self.domains = [document for document in reading.documents if document.is_domain]
        self.problems = [document for document in reading.documents if not document.is_domain]
        self._dropped: set[Node] = set()
        self._joining: dict[TypeGroup, list[str]] = defaultdict(list)
        self._new_runs: dict[tuple[PddlDocument, str], dict[str, _NewGroup]] = defaultdict(dict)
        self._appended: dict[tuple[PddlDocument, str], list[str]] = defaultdict(list)
        self._kin: dict[tuple[TypedList, tuple[str, ...]], TypeGroup] = {}
        self._listings = {(listing.document, listing.section.head): listing for listing in reading.listings}
        self._runs = Counter(
            (listing, run.categories) for listing in reading.listings for run in listing.runs
        )
        for listing in reading.listings:
            self._kin |= {(listing, run.categories): run for run in listing.runs if run.items}

    def document_of(self, node: Node) -> PddlDocument:
        inside = (
            d for d in self.reading.documents if d.node.source is node.source and node.end <= d.node.end
        )
        return min(inside, key=lambda document: document.node.end)

    def drop(self, entry: Declaration) -> None:
        self._dropped.add(entry.node)

    def declare(
        self,
        document: PddlDocument,
        keyword: str,
        text: str,
        categories: tuple[str, ...],
        was: Declaration | None = None,
    ) -> None:
        """Add to a typed list, with others of its type. `was` is an entry that this takes over from."""
        listing = was.listing if was else self._listings.get((document, keyword))
        joiner = was.run.type.head if was and isinstance(was.run.type, ListNode) else "either"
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
            self._new_runs[document, keyword].setdefault(spelled, _NewGroup(spelled, near)).items.append(text)

    def append(self, document: PddlDocument, keyword: str, text: str) -> None:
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

    def _is_vacant(self, entry: Declaration) -> bool:
        return len(entry.run.items) == 1 and entry.node in self._dropped and entry.run not in self._joining

    def _finish_run(self, run: TypeGroup) -> None:
        gone = [item for item in run.items if item in self._dropped]
        joining = self._joining.get(run)
        if gone and len(gone) == len(run.items) and not joining:
            self.patch.remove(run.items[0], run.type or run.items[-1])
            return
        for item in gone:
            self.patch.remove(item)
        if joining:
            last = _anchor(run.items, joining[0])
            if isinstance(last, ListNode) or (len(run.items) > 1 and all(map(_starts_line, run.items[-2:]))):
                self.patch.after(last, "\n".join(joining))
            else:
                self.patch.beside(last, _wrapped(joining), run.items[0])

    def _place_run(self, document: PddlDocument, keyword: str, new: _NewGroup) -> None:
        suffix = f" - {new.type}" if new.type else ""
        if new.items[0].startswith("("):
            text = "\n".join(item + suffix for item in new.items)
        else:
            text = _wrapped(new.items) + suffix
        listing = self._listings.get((document, keyword))
        runs = listing.runs if listing else []
        typed = [run for run in runs if run.type]
        anchor = new.near if new.near and new.near.type and new.type else None
        if anchor is None and typed:
            starts = {run.items[0] if run.items else run.dash: run for run in typed}
            anchor = starts[_anchor([*filter(None, starts)], text)] if new.type else typed[-1]
        if anchor and anchor.type:
            self.patch.after(anchor.type, text, anchor.items[0] if anchor.items else anchor.dash)
        elif runs:
            self.patch.before(runs[0].items[0], text)
        else:
            self.append(document, keyword, text)

    def _place_texts(self, document: PddlDocument, keyword: str, texts: list[str]) -> None:
        text = "\n".join(texts)
        if keyword and (sections := document.find(keyword)):
            if keyword == ":requirements":
                self.patch.beside(sections[-1].items[-1], " ".join(texts))
            elif items := sections[-1].items[1:]:
                self.patch.after(_anchor(items, text), text)
            else:
                self.patch.append(sections[-1], text)
            return
        if keyword == ":requirements":
            text = f"({keyword} {' '.join(texts)})"
        elif keyword:
            text = f"({keyword}\n{textwrap.indent(text, '  ')})"
        earlier = [section for section in document.sections if _rank(section.head) <= _rank(keyword)]
        if earlier:
            alike = [section for section in earlier if _rank(section.head) == _rank(keyword)]
            self.patch.after(_anchor(alike or earlier[-1:], text), text)
        elif document.sections:
            self.patch.before(document.sections[0], text)
        else:
            self.patch.append(document.node, text)


def _anchor(nodes: Sequence[Node], text: str) -> Node:
    """What new text follows: the last node or, so that git can merge, one of many that begin lines."""
    is_spread = len(nodes) >= _SPREAD and all(map(_starts_line, nodes[1:]))
    return chosen_by(text, nodes) if is_spread else nodes[-1]


def _rank(keyword: str) -> int:
    return _ORDER.index(keyword) if keyword in _ORDER else len(_ORDER)


def _wrapped(names: Sequence[str]) -> str:
    return textwrap.fill(" ".join(names), _WIDTH, break_long_words=False, break_on_hyphens=False)


class Patch:
    """A set of edits to spans of text.

    Edits refer to the texts as they were parsed. One inside a span that is removed or replaced is void.
    """

    def __init__(self) -> None:
        self._edits: dict[SourceText, list[tuple[int, int, str]]] = defaultdict(list)

    def replace(self, first: Node, text: str, last: Node | None = None) -> None:
        source, end = first.source, (last or first).end
        lexemes = LEXEME.finditer(source.text, first.start, end)
        comments = [found[0] for found in lexemes if found.lastgroup == "comment"]
        if comments or "\n" in text:
            line = _new_line(first)
            kept = "".join(comment + line for comment in comments)
            text = kept + text.replace("\n", line)
        self._edits[source].append((first.start, end, text))

    def remove(self, first: Node, last: Node | None = None) -> None:
        self.replace(first, _CUT, last)

    def beside(self, node: Node, text: str, indent_as: Node | None = None) -> None:
        """Insert on the same line, after the node."""
        lines = text.replace("\n", _new_line(indent_as or node)) if "\n" in text else text
        self._edits[node.source].append((node.end, node.end, f" {lines}"))

    def enclose(self, node: Node, operator: str, *others: str) -> None:
        """Make the node the first part of a new list."""
        closing = "".join(f" {other}" for other in others) + ")"
        self._edits[node.source] += [(node.start, node.start, f"({operator} "), (node.end, node.end, closing)]

    def before(self, node: Node, text: str) -> None:
        line = _new_line(node)
        gap = line if _starts_line(node) or "\n" in text else " "
        self._edits[node.source].append((node.start, node.start, text.replace("\n", line) + gap))

    def after(self, last: Node, text: str, first: Node | None = None) -> None:
        """Insert after the span from `first` to `last`: on a line of its own, if the span is laid out so."""
        first = first or last
        rest = _REST_OF_LINE.match(last.source.text, last.end)
        if rest or _starts_line(first) or "\n" in text:
            self._line_after(last, _new_line(first), text)
        else:
            self.beside(last, text)

    def append(self, group: ListNode, text: str) -> None:
        """Insert as the last item of a group that begins with a keyword."""
        last = group.items[-1]
        if len(group.items) > 1:
            self.after(last, text)
        elif "\n" in text or _REST_OF_LINE.match(group.source.text, last.end):
            line = _new_line(group)
            self._line_after(last, line + ("\t" if line.endswith("\t") else "  "), text)
        else:
            self.beside(last, text)

    def texts(self) -> dict[Path, str]:
        """The files that were edited."""
        return {source.path: _tidied(_spliced(source.text, edits)) for source, edits in self._edits.items()}

    def _line_after(self, node: Node, line: str, text: str) -> None:
        # A comment at the end of the line is about that line, and stays on it.
        rest = _REST_OF_LINE.match(node.source.text, node.end)
        position = rest.end() if rest else node.end
        self._edits[node.source].append((position, position, line + text.replace("\n", line)))


def _starts_line(node: Node) -> bool:
    text, position = node.source.text, node.start
    while position and text[position - 1] in " \t":
        position -= 1
    return position == 0 or text[position - 1] in "\r\n"


def _new_line(node: Node) -> str:
    """The file's line end, and the indent that brings the next line under the node."""
    text = node.source.text
    found = LINE_END.search(text)
    ending = found[0] if found else "\n"
    lead = text[text.rfind(ending[-1], 0, node.start) + 1 : node.start]
    if len(lead) > 40:
        lead = lead[: len(lead) - len(lead.lstrip(" \t"))] + "  "
    return ending + re.sub(r"[^\t]", " ", lead)


def _spliced(text: str, edits: list[tuple[int, int, str]]) -> str:
    pieces, position = list[str](), 0
    # At one position: insertions in the order made, then the longest span, a removal first.
    for start, end, new in sorted(edits, key=lambda e: (e[0], e[1] > e[0], -e[1], not e[2].endswith(_CUT))):
        if start >= position:
            pieces += (text[position:start], new)
            position = end
    return "".join([*pieces, text[position:]])


def _tidied(text: str) -> str:
    """Close the gaps: a line left empty goes, and closing parentheses left alone join the line above."""
    if _CUT not in text:
        return text
    lines: list[str] = []
    for line in _LINE.findall(text):
        if _CUT in line:
            cut_first = line.lstrip(" \t").startswith(_CUT)
            line = _CUTS.sub(_gap, line)
            if not line.strip():
                continue
            if (
                cut_first
                and line.lstrip().startswith(")")
                and lines
                and lines[-1].strip()
                and ";" not in lines[-1]
            ):
                line = lines.pop().rstrip() + line.lstrip()
        lines.append(line)
    return "".join(lines)


def _gap(cuts: re.Match[str]) -> str:
    line, start, end = cuts.string, cuts.start(), cuts.end()
    if start == 0:
        return cuts[1]
    return "" if line[start - 1] == "(" or line[end : end + 1] in ("", ")", "\r", "\n") else cuts[1] or " "
