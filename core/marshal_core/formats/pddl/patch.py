"""Edits to spans of source text, in the text's own layout. No comment is ever removed."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path

from marshal_core.formats.pddl.syntax import LEXEME, LINE_END, Group, Node, Source

# Marks where something was cut out until the spaces around it are tidied. No parsed text has one.
_CUT = "\0"
_REST_OF_LINE = re.compile(r"[ \t]*(;[^\r\n]*)?(?=[\r\n])")
_CUTS = re.compile(r"(?<![ \t])([ \t]*)\0[\0 \t]*")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")


class Patch:
    """Edits refer to the texts as they were parsed. One inside a span that is removed or replaced is void."""

    def __init__(self) -> None:
        self._edits: dict[Source, list[tuple[int, int, str]]] = defaultdict(list)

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
        gap = line if starts_line(node) or "\n" in text else " "
        self._edits[node.source].append((node.start, node.start, text.replace("\n", line) + gap))

    def after(self, last: Node, text: str, first: Node | None = None) -> None:
        """Insert after the span from `first` to `last`: on a line of its own, if the span is laid out so."""
        first = first or last
        rest = _REST_OF_LINE.match(last.source.text, last.end)
        if rest or starts_line(first) or "\n" in text:
            self._line_after(last, _new_line(first), text)
        else:
            self.beside(last, text)

    def append(self, group: Group, text: str) -> None:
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


def starts_line(node: Node) -> bool:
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
