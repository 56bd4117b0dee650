"""PDDL's syntax tree, whose nodes know their place in the file, and the documents in it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from marshal_core.formats import limits
from marshal_core.formats.files import refuse_conflict
from marshal_core.model.errors import FileError
from marshal_core.model.facts import NUMERAL

MAX_DEPTH = 100
_DIVIDER = "======="  # between a merge's two sides, and easily left behind when the others are deleted
LINE_END = re.compile(r"\r\n|\r|\n")
_GAP = r"\s\ufeff\x1a"
# A dash or a question mark before a letter starts a new token, as in "?g -goods" and "(plane?p)".
LEXEME = re.compile(
    rf"""[()]
    | (?P<comment> ;[^\r\n]* | \#\|.*?\|\# )
    | "[^"\\]*(?:\\.[^"\\]*)*"
    | (?P<unclosed> " | \#\| )
    | -(?=[^\W\d])
    | [^{_GAP}();"] (?: [^{_GAP}();"?]+ | \?(?!\w) )*+""",
    re.VERBOSE | re.DOTALL,
)

LINKS = (":domain", ":extends", ":situation")


class SourceText(Struct, eq=False, gc=False):
    """A file's text, which turns offsets into lines and columns."""

    path: Path
    text: str

    def place(self, offset: int) -> tuple[int, int]:
        lines = LINE_END.split(self.text[:offset].removeprefix("\ufeff"))
        return len(lines), len(lines[-1]) + 1

    def error(self, offset: int, cause: str) -> FileError:
        return FileError(self.path, cause, *self.place(offset))


class WordNode(Struct, eq=False, gc=False):
    """A name, number or string. `key` is the text in lower case, since PDDL ignores case."""

    source: SourceText
    start: int
    end: int
    text: str
    key: str


class ListNode(Struct, eq=False, gc=False):
    """A list in parentheses."""

    source: SourceText
    start: int
    end: int
    items: list[WordNode | ListNode]

    @property
    def head(self) -> str:
        """The first item in lower case, if that is a token."""
        return self.key(0)

    def key(self, index: int) -> str:
        item = self.items[index] if index < len(self.items) else None
        return item.key if isinstance(item, WordNode) else ""

    def token(self, index: int, what: str) -> WordNode:
        if index >= len(self.items):
            raise self.source.error(self.end - 1, f"Expected {what} before this “)”.")
        return as_token(self.items[index], what)


Node = WordNode | ListNode


def fault(node: Node, cause: str) -> FileError:
    """The error to raise about a node."""
    return node.source.error(node.start, cause)


def as_token(node: Node, what: str) -> WordNode:
    """The node, which must be a word. `what` says in the error what was expected."""
    if isinstance(node, ListNode):
        raise fault(node, f"Expected {what}, not a list in parentheses.")
    return node


def as_group(node: Node, what: str) -> ListNode:
    """The node, which must be a list. `what` says in the error what was expected."""
    if isinstance(node, WordNode):
        raise fault(node, f"Expected {what} in parentheses, not “{node.text[:40]}”.")
    return node


def parse(source: SourceText) -> list[Node]:
    """The expressions at the top level. Comments stay in the text, between the nodes' spans."""
    if len(source.text) > limits.PDDL.most:
        limits.PDDL.check(source.path, _rough_count(source.text))
    if (binary := source.text.find("\0")) >= 0:
        raise source.error(binary, "This is not plain text. If it was saved as UTF-16, save it as UTF-8.")
    refuse_conflict(source.path, source.text)
    if _DIVIDER in source.text and (divider := re.search(f"(?m)^{_DIVIDER}\\s*$", source.text)):
        raise source.error(divider.start(), "A merge conflict is unresolved here.")
    top: list[Node] = []
    items = top
    opened: list[ListNode] = []
    for found in LEXEME.finditer(source.text):
        text = found[0]
        if text == "(":
            if len(opened) == MAX_DEPTH:
                raise source.error(found.start(), f"Parentheses nest deeper than the limit of {MAX_DEPTH}.")
            opened.append(group := ListNode(source, found.start(), 0, []))
            items.append(group)
            items = group.items
        elif text == ")":
            if not opened:
                raise _closed_early(source, top, found.start())
            opened.pop().end = found.end()
            items = opened[-1].items if opened else top
        elif found.lastgroup is None:
            items.append(WordNode(source, found.start(), found.end(), text, text.lower()))
        elif found.lastgroup == "unclosed":
            raise source.error(found.start(), f"This “{text}” is never closed.")
    if opened:
        raise fault(_left_open(opened), "This “(” is never closed.")
    return top


def is_word(text: str) -> bool:
    """Whether the text would be read back as one name."""
    found = LEXEME.match(text)
    whole = found is not None and found[0] == text and found.lastgroup is None
    return whole and text[0] not in '()":-' and "\0" not in text and not NUMERAL.fullmatch(text)


def _rough_count(text: str) -> int:
    """Of the nodes, in a small part of the time and memory that they would take."""
    pieces = (text[at : at + (1 << 20)] for at in range(0, len(text), 1 << 20))
    return sum(len(piece.split()) for piece in pieces) + sum(map(text.count, '("?'))


def _left_open(opened: list[ListNode]) -> ListNode:
    """The likeliest culprit: a section that has swallowed the next one, or else the innermost."""
    for section in opened[0].items:
        if isinstance(section, ListNode) and any(map(_is_section, section.items)):
            return section
    return opened[-1]


def _closed_early(source: SourceText, top: list[Node], offset: int) -> FileError:
    for before, node in pairwise(top):
        if _is_section(node):
            return source.error(before.end - 1, "The definition ends here, before its last section.")
    return source.error(offset, "This “)” closes nothing.")


def _is_section(node: Node) -> bool:
    return isinstance(node, ListNode) and node.head.startswith(":")


@dataclass(eq=False)
class PddlDocument:
    """One "(define ...)". A situation counts as a problem."""

    node: ListNode
    name: WordNode
    is_domain: bool
    sections: list[ListNode]

    def find(self, *keywords: str) -> list[ListNode]:
        return [section for section in self.sections if section.head in keywords]

    @property
    def needs(self) -> list[WordNode]:
        """The names of the documents that this one builds on."""
        return [item for link in self.find(*LINKS) for item in link.items[1:] if isinstance(item, WordNode)]


def documents_in(source: SourceText) -> list[PddlDocument]:
    """The domains and problems that a file defines."""
    if not (documents := list(_documents(source))):
        raise source.error(0, "Expected “(define (domain ...” or “(define (problem ...”.")
    return documents


def in_order(documents: Iterable[PddlDocument]) -> list[PddlDocument]:
    """Domains before problems and each after those that it extends, whatever order they came in."""
    waiting = sorted(documents, key=lambda d: (not d.is_domain, d.node.source.path.name, d.node.source.path))
    ordered = []
    while waiting:
        domains = {document.name.key for document in waiting if document.is_domain}
        free = (d for d in waiting if domains.isdisjoint({n.key for n in d.needs} - {d.name.key}))
        first = next(free, waiting[0])
        ordered.append(first if first.is_domain else waiting[0])
        waiting.remove(ordered[-1])
    return ordered


def _documents(source: SourceText) -> Iterator[PddlDocument]:
    for node in parse(source):
        group = as_group(node, "a definition")
        if group.head.startswith(":"):
            raise fault(group, "This section stands outside any “(define ...)”.")
        if group.head != "define":
            continue  # Lisp, such as (in-package :ap)
        title = group.items[1] if len(group.items) > 1 else group
        if not isinstance(title, ListNode) or title.head not in ("domain", "problem", "situation"):
            raise fault(title, "Expected “(domain NAME)” or “(problem NAME)” after “define”.")
        sections = [as_group(item, "a section") for item in group.items[2:]]
        for section in sections:
            if not section.head.startswith(":"):
                raise fault(section, "Expected a section such as “(:init”. Is there a “)” too many above?")
        yield PddlDocument(group, title.token(1, "a name"), title.head == "domain", sections)
