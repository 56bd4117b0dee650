"""S-expressions that remember where in their file they stand."""

from __future__ import annotations

import re
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from marshal_core.formats import limits
from marshal_core.formats.text import refuse_conflict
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


class Source(Struct, eq=False, gc=False):
    path: Path
    text: str

    def place(self, offset: int) -> tuple[int, int]:
        lines = LINE_END.split(self.text[:offset].removeprefix("\ufeff"))
        return len(lines), len(lines[-1]) + 1

    def error(self, offset: int, cause: str) -> FileError:
        return FileError(self.path, cause, *self.place(offset))


class Token(Struct, eq=False, gc=False):
    """`key` is the text in lower case, since PDDL ignores case."""

    source: Source
    start: int
    end: int
    text: str
    key: str


class Group(Struct, eq=False, gc=False):
    source: Source
    start: int
    end: int
    items: list[Token | Group]

    @property
    def head(self) -> str:
        """The first item in lower case, if that is a token."""
        return self.key(0)

    def key(self, index: int) -> str:
        item = self.items[index] if index < len(self.items) else None
        return item.key if isinstance(item, Token) else ""

    def token(self, index: int, what: str) -> Token:
        if index >= len(self.items):
            raise self.source.error(self.end - 1, f"Expected {what} before this “)”.")
        return as_token(self.items[index], what)


Node = Token | Group


def fault(node: Node, cause: str) -> FileError:
    return node.source.error(node.start, cause)


def as_token(node: Node, what: str) -> Token:
    if isinstance(node, Group):
        raise fault(node, f"Expected {what}, not a list in parentheses.")
    return node


def as_group(node: Node, what: str) -> Group:
    if isinstance(node, Token):
        raise fault(node, f"Expected {what} in parentheses, not “{node.text[:40]}”.")
    return node


def parse(source: Source) -> list[Node]:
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
    opened: list[Group] = []
    for found in LEXEME.finditer(source.text):
        text = found[0]
        if text == "(":
            if len(opened) == MAX_DEPTH:
                raise source.error(found.start(), f"Parentheses nest deeper than the limit of {MAX_DEPTH}.")
            opened.append(group := Group(source, found.start(), 0, []))
            items.append(group)
            items = group.items
        elif text == ")":
            if not opened:
                raise _closed_early(source, top, found.start())
            opened.pop().end = found.end()
            items = opened[-1].items if opened else top
        elif found.lastgroup is None:
            items.append(Token(source, found.start(), found.end(), text, text.lower()))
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


def _left_open(opened: list[Group]) -> Group:
    """The likeliest culprit: a section that has swallowed the next one, or else the innermost."""
    for section in opened[0].items:
        if isinstance(section, Group) and any(map(_is_section, section.items)):
            return section
    return opened[-1]


def _closed_early(source: Source, top: list[Node], offset: int) -> FileError:
    for before, node in pairwise(top):
        if _is_section(node):
            return source.error(before.end - 1, "The definition ends here, before its last section.")
    return source.error(offset, "This “)” closes nothing.")


def _is_section(node: Node) -> bool:
    return isinstance(node, Group) and node.head.startswith(":")
