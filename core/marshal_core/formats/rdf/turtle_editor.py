"""Making a change in the text of a Turtle or N-Triples file, in the file's own layout."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path

import pyoxigraph as ox

from marshal_core.formats.placing import chosen_by
from marshal_core.formats.rdf.file_change import (
    Description,
    FileChange,
    Splice,
    line_start,
    space_before,
    spliced,
)
from marshal_core.formats.rdf.graph import TYPE
from marshal_core.formats.rdf.triples import Triple, Value, base_of, is_blank
from marshal_core.formats.rdf.turtle_style import TurtleStyle
from marshal_core.formats.rdf.turtle_syntax import STRING, Block, Group, Item, TurtleText

_STRING = re.compile(STRING, re.DOTALL)
_REST_OF_LINE = re.compile(r"[ \t]*(?:#[^\r\n]*)?(?![^\r\n])")
_LAST_MARK = re.compile(r"[ \t]*[;.](?=[ \t]*(?:#|[\r\n]|\Z))")
_LIST = re.compile(r"(\(\s*)\S+(\s+).*\S(\s*\))", re.DOTALL)
_SPACE = re.compile(r"\s*")
# Protégé heads each term with its IRI, which belongs to the term as its name does.
_HEADING = re.compile(r"^(#+[ \t]+)(\S+)[ \t]*\r?\n(?:[ \t]*\r?\n)*\Z", re.MULTILINE)


def edit_turtle(path: Path, text: str, triples: Sequence[Triple], change: FileChange) -> str:
    """The text with the change made. `triples` are what the library read in it."""
    turtle = TurtleText(text, base_of(path), triples)
    return _TurtleEditor(turtle, change, flat=path.suffix.lower() == ".nt").edited()


class _TurtleEditor:
    """The splices that make one change in a Turtle text, as they are gathered."""

    def __init__(self, turtle: TurtleText, change: FileChange, flat: bool) -> None:
        self._turtle, self._text, self._change = turtle, turtle.text, change
        self._style = TurtleStyle(turtle, change, flat)
        self._splices: list[Splice] = []
        self._gone = change.removed | change.repeated
        self._hosts: dict[Block, Description] = {}
        self._dropped: set[Block] = set()

    def edited(self) -> str:
        turtle, change, style = self._turtle, self._change, self._style
        new = self._find_hosts()
        subjects = {triple[0] for triple in (*self._gone, *change.replaced)}
        if any(map(is_blank, subjects)):
            affected = turtle.statements
        else:
            affected = [block for block in turtle.statements if block.subject in subjects]
        self._dropped = {b for b in affected if b not in self._hosts and self._is_emptied(b)}
        self._add_statements(new)
        self._drop_statements()
        blocks = {block for subject in subjects for block in turtle.blocks.get(subject, ())}
        for block in sorted((blocks | self._hosts.keys()) - self._dropped, key=lambda block: block.start):
            self._edit(block)
        self._rename()
        return spliced(self._text, self._splices + style.new_directives())

    def _is_emptied(self, block: Block) -> bool:
        triples = [*block.triples()]
        return bool(triples) and all(triple in self._gone for triple in triples)

    def _find_hosts(self) -> dict[str, Description]:
        """Note the block that each addition joins, and return what needs statements of its own."""
        change, new = self._change, {}
        origins = {now: old for old, now in change.moves.items()}
        for subject, said in change.added.items():
            own = self._turtle.blocks.get(subject, []) if subject not in change.moves else []
            if self._style.flat or not (blocks := own or self._turtle.blocks.get(origins.get(subject, ""))):
                if self._style.flat or not is_blank(subject):
                    new[subject] = said
                continue
            for link, values in said.items():
                host = max(blocks, key=lambda b: (self._group_for(b, link) is not None, len(b.groups)))
                self._hosts.setdefault(host, {})[link] = values
        return new

    def _group_for(self, block: Block, link: str) -> Group | None:
        moves = self._change.moves
        groups = (g for g in block.groups if moves.get(p := g.items[0].triple[1], p) == link)
        return next((g for g in groups if any(item.triple not in self._gone for item in g.items)), None)

    def _add_statements(self, new: dict[str, Description]) -> None:
        if not new:
            return
        text, style, change = self._text, self._style, self._change
        # Something can follow only the last statement of a line, and should not part a subject's statements.
        described = {
            block.subject: block
            for block in self._turtle.statements
            if block.subject and block not in self._dropped and _REST_OF_LINE.match(text, block.end)
        }
        known = [(subject, described[subject]) for subject in new if subject in described]
        for subject, anchor in (*known, *change.anchors([s for s in new if s not in described], described)):
            rest = _REST_OF_LINE.match(text, anchor.end) if anchor else None
            at = rest.end() if rest else len(text.rstrip())
            statements = style.statements(subject, new[subject], at)
            if anchor and (heading := self._heading(anchor)):
                statements = heading[0].replace(heading[2], subject) + statements
                gap = space_before(text, heading.start())
            else:
                gap = style.gap + (self._indent(anchor.start) if anchor else "")
            self._splices.append(Splice(at, at, gap + statements if at else statements + style.gap))

    def _drop_statements(self) -> None:
        """Neighbours go as one, so that the gaps between them go too."""
        spans: list[tuple[int, int]] = []
        for block in sorted(self._dropped, key=lambda block: block.start):
            start = heading.start() if (heading := self._heading(block)) else block.start
            if comments := [comment.strip() for comment in self._turtle.comments(block.start, block.end)]:
                line = self._style.newline + self._indent(block.start)
                kept = line.join(comments) + ("" if _REST_OF_LINE.match(self._text, block.end) else line)
                self._splices.append(Splice(block.start, block.end, kept))
            elif spans and spans[-1][1] == start - len(space_before(self._text, start)):
                spans[-1] = spans[-1][0], block.end
            else:
                spans.append((start, block.end))
        self._splices += (self._closed_up(*span) for span in spans)

    def _closed_up(self, start: int, end: int) -> Splice:
        """A cut with one of the gaps beside it: the narrower, since the wider may part two sections."""
        text = self._text
        before, after = space_before(text, start), _SPACE.match(text, end)
        assert after is not None
        is_last = after.end() == len(text)
        if is_last or (after[0].count("\n") > before.count("\n") and start > len(before)):
            return Splice(start - len(before), end, "")
        return Splice(start, after.end(), "")

    def _edit(self, block: Block) -> None:
        style, said = self._style, dict(self._hosts.get(block, {}))
        live: list[Group] = []
        for group in block.groups:
            items = [item for item in group.items if self._survives(item)]
            if not items:
                continue
            live.append(group)
            link = self._change.moves.get(group.items[0].triple[1], group.items[0].triple[1])
            for value in said.pop(link, ()):
                self._insert(items, group.items, style.value(value, group.start), self._comma(group))
            self._cut(group.items, items)
        texts = style.groups(said, block.start)
        if not live:
            start, end = block.groups[0].start, block.groups[-1].end
            self._splices.append(
                Splice(start, end, self._kept(start, end) + style.semicolon(block).join(texts))
            )
            return
        if TYPE in said:
            self._splices.append(Splice(live[0].start, live[0].start, texts.pop(0) + style.semicolon(block)))
        for text in texts:
            self._insert(live, block.groups, text, style.semicolon(block))
        self._cut(block.groups, live)

    def _survives(self, item: Item) -> bool:
        """Whether an object stays, perhaps with another value, which this writes."""
        if item.triple in self._change.replaced:
            value = self._change.replaced[item.triple]
            if any(triple in self._gone for triple in item.reifiers):
                self._splices.append(Splice(item.term_end, item.end, ""))
            self._splices.append(self._reworded(item, value))
            return True
        return item.triple not in self._gone

    def _reworded(self, item: Item, value: Value) -> Splice:
        old, string = item.triple[2], _STRING.match(self._text, item.start)
        # Its language or datatype stays as it was spelled.
        if (
            string
            and isinstance(old, ox.Literal)
            and isinstance(value, ox.Literal)
            and (old.language, old.datatype) == (value.language, value.datatype)
        ):
            return Splice(item.start, string.end(), _quoted(value.value, string[0].startswith('"""')))
        written = self._text[item.start : item.term_end]
        kept = self._kept(item.start, item.term_end)
        if (members := self._change.items(value)) and (layout := _LIST.fullmatch(written)) and not kept:
            opening, gap, closing = layout.groups()
            terms = gap.join(self._style.value(member, item.start) for member in members)
            return Splice(item.start, item.term_end, opening + terms + closing)
        return Splice(item.start, item.term_end, kept + self._style.value(value, item.start))

    def _insert(
        self, live: Sequence[Item | Group], parts: Sequence[Item | Group], text: str, gap: str
    ) -> None:
        """As a whole line between two others if it can be, which changes no line that is there."""
        staying = set(live[1:])
        gaps = ((b, self._text[a.end : b.start]) for a, b in pairwise(parts) if b in staying)
        if places := [(part, own) for part, own in gaps if "\n" in own and "#" not in own]:
            part, own = chosen_by(text, places)
            self._splices.append(Splice(part.start, part.start, text + own))
        else:
            self._splices.append(Splice(live[-1].end, live[-1].end, gap + text))

    def _cut(self, parts: Sequence[Item | Group], live: Sequence[Item | Group]) -> None:
        """Remove the other parts with their commas or semicolons, and keep their comments."""
        staying = set(live)
        for stays, run in groupby(range(len(parts)), lambda at: parts[at] in staying):
            if stays:
                continue
            going = list(run)
            first, last = going[0], going[-1]
            if last + 1 < len(parts):
                start, end = parts[first].start, parts[last + 1].start
                self._splices.append(Splice(start, end, self._kept(start, end)))
                continue
            start, end = parts[first - 1].end, parts[last].end
            kept = "".join(self._turtle.comments(start, end))
            if kept and isinstance(parts[last], Group) and (mark := _LAST_MARK.match(self._text, end)):
                end, kept = mark.end(), mark[0] + kept
            elif kept:
                kept += self._style.newline + self._indent(parts[last].start)
            self._splices.append(Splice(start, end, kept))

    def _kept(self, start: int, end: int) -> str:
        line = self._style.newline + self._indent(start)
        return "".join(comment.strip() + line for comment in self._turtle.comments(start, end))

    def _comma(self, group: Group) -> str:
        gaps = (self._text[a.end : b.start] for a, b in pairwise(group.items))
        return next((gap for gap in gaps if "#" not in gap), self._style.next_object(group))

    def _rename(self) -> None:
        turtle, moves = self._turtle, self._change.moves
        if not self._change.moved:
            return
        words = set(turtle.words)
        suspects = {word for scope in turtle.scopes for word in words if scope.iri(word) in moves}
        for token, word in zip(turtle.tokens, turtle.words, strict=True):
            if word in suspects and (iri := turtle.scope_at(token.end()).iri(word)) in moves and iri:
                self._splices.append(Splice(*token.span(1), self._style.term(moves[iri], token.end())))
        for block in turtle.statements:
            if block.subject in moves and block.subject and (heading := self._heading(block)):
                self._splices.append(Splice(*heading.span(2), moves[block.subject]))

    def _heading(self, block: Block) -> re.Match[str] | None:
        above = block.start - len(space_before(self._text, block.start))
        found = _HEADING.match(self._text, line_start(self._text, above), block.start)
        return found if found and found[2] == block.subject else None

    def _indent(self, position: int) -> str:
        line = self._text[line_start(self._text, position) : position]
        return line[: len(line) - len(line.lstrip(" \t"))]


def _quoted(text: str, is_long: bool) -> str:
    if is_long and "\n" in text:
        return '"""' + "\n".join(str(ox.Literal(line))[1:-1] for line in text.split("\n")) + '"""'
    return str(ox.Literal(text))
