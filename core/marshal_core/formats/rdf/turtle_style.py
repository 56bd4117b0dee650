"""Writing terms and statements as a Turtle file writes its own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import pyoxigraph as ox

from marshal_core.formats.rdf.file_change import Description, FileChange, Splice, line_end, line_start
from marshal_core.formats.rdf.graph import TYPE
from marshal_core.formats.rdf.triples import XSD, Value, is_blank, quoted
from marshal_core.formats.rdf.turtle_syntax import Block, Group, TurtleText

_SAMPLE = 500  # statements, which show a file's habits
_LETTER = (
    r"(?:[A-Za-z0-9_:\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff\u0370-\u037d\u037f-\u1fff\u3001-\ud7ff]|%\w\w)"
)
_LOCAL = re.compile(rf"(?:{_LETTER}(?:{_LETTER}|[.-])*+(?<!\.))?")
_BARE = {
    f"{XSD}integer": re.compile(r"[-+]?\d+", re.ASCII),
    f"{XSD}decimal": re.compile(r"[-+]?\d*\.\d+", re.ASCII),
    f"{XSD}double": re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+", re.ASCII),
    f"{XSD}boolean": re.compile("true|false"),
}


class TurtleStyle:
    """A file's punctuation and prefixes. If it is `flat`, it is N-Triples, and nothing is abbreviated."""

    def __init__(self, turtle: TurtleText, change: FileChange, flat: bool) -> None:
        self._turtle, self._change, self.flat = turtle, change, flat
        text, blocks = turtle.text, turtle.statements[:_SAMPLE]
        self.newline = line = line_end(text)
        groups = [group for block in blocks for group in block.groups]
        described = [block for block in blocks if block.groups]
        self._semicolon = _commonest(
            (text[a.end : b.start] for block in blocks for a, b in pairwise(block.groups)), f" ;{line}    "
        )
        self._comma = _commonest((text[a.end : b.start] for g in groups for a, b in pairwise(g.items)), ", ")
        self._stop = _commonest((text[block.groups[-1].end : block.end] for block in described), " .")
        gaps = (text[a.end : b.start] for a, b in pairwise(blocks))
        self.gap = line * min(_commonest(gaps, line if flat else 2 * line).count(line), 2) or line
        # Some writers put the subject on a line of its own, and some line the predicates up under the first.
        heads = (text[block.start : block.groups[0].start] for block in described)
        self._opening = _commonest((head[len(head.rstrip()) :] for head in heads), " ")
        long = [block.groups for block in blocks if len(block.groups) > 1]
        columns = {(self._column(groups[0].start), self._column(groups[1].start)) for groups in long}
        self._is_aligned = len(columns) > 1 and 2 * sum(a == b for a, b in columns) > len(columns)
        self._spells_type = turtle.words.count("rdf:type") > turtle.words.count("a")
        self._is_relative = any(word.startswith("<#") for word in turtle.words[: 10 * _SAMPLE])
        self._new_prefixes: dict[str, str] = {}

    def semicolon(self, block: Block) -> str:
        """What stands between two predicates of a block."""
        gaps = (self._turtle.text[a.end : b.start] for a, b in pairwise(block.groups))
        usual = self._under(self._column(block.groups[0].start)) if block.groups else self._semicolon
        return _commonest(gaps, usual if self._turtle.text[block.start] not in "[{" else " ; ")

    def next_object(self, group: Group) -> str:
        """What stands between a predicate's only object and another."""
        if self._is_aligned and "\n" in self._comma:
            return self._comma.rstrip(" \t") + " " * self._column(group.items[0].start)
        return self._comma

    def statements(self, subject: str, said: Description, at: int) -> str:
        """What is said of a subject, as whole statements."""
        name = self.term(subject, at)
        if self.flat:
            lines = (f"{name} {self.term(p, at)} {self.term(o, at)} ." for p in said for o in said[p])
            return self.newline.join(lines)
        return name + self._opening + self._under(len(name) + 1).join(self.groups(said, at)) + self._stop

    def groups(self, said: Description, at: int) -> list[str]:
        """Each predicate with its objects, the types first."""
        comma = ", " if self._is_aligned else self._comma
        return [
            f"{self.predicate(link, at)} {comma.join(self.value(value, at) for value in said[link])}"
            for link in sorted(said, key=lambda link: link != TYPE)
        ]

    def predicate(self, iri: str, at: int) -> str:
        return "a" if iri == TYPE and not (self.flat or self._spells_type) else self.term(iri, at)

    def value(self, value: Value, at: int) -> str:
        """An object. A new blank node is written out within it."""
        if self.flat or not (isinstance(value, str) and is_blank(value)):
            return self.term(value, at)
        if members := self._change.items(value):
            return f"( {' '.join(self.value(member, at) for member in members)} )"
        return f"[ {' ; '.join(self.groups(self._change.added.get(value, {}), at))} ]"

    def term(self, value: Value, at: int) -> str:
        if isinstance(value, ox.Triple):
            return f"<<( {' '.join(self.term(part, at) for part in quoted(value))} )>>"
        if isinstance(value, str):
            return value if is_blank(value) else self._name(value, at)
        datatype = value.datatype.value
        if not self.flat and datatype in _BARE and _BARE[datatype].fullmatch(value.value):
            return value.value
        if value.language or datatype == f"{XSD}string":
            return str(value)
        return f"{ox.Literal(value.value)}^^{self._name(datatype, at)}"

    def new_directives(self) -> list[Splice]:
        """The prefixes that new terms have needed, each in its alphabetical place."""
        text, directives, splices = self._turtle.text, self._turtle.directives, []
        for prefix, namespace in sorted(self._new_prefixes.items()):
            later = [span for name, span in directives.items() if name > prefix]
            start, end = min(later) if later else max(directives.values())
            keyword = text[start:end].split()[0]
            line = f"{keyword} {prefix}: <{namespace}>{' .' if keyword.startswith('@') else ''}"
            splices.append(
                Splice(start, start, line + self.newline) if later else Splice(end, end, self.newline + line)
            )
        return splices

    def _name(self, iri: str, at: int) -> str:
        if self.flat:
            return f"<{iri}>"
        turtle, scope = self._turtle, self._turtle.scope_at(at)
        if (prefix := _best_prefix(iri, scope.prefixes)) is not None:
            return f"{prefix}:{iri.removeprefix(scope.prefixes[prefix])}"
        if self._is_relative and iri.startswith(f"{scope.base}#"):
            return f"<{iri.removeprefix(scope.base)}>"
        taken = {name for each in turtle.scopes for name in each.prefixes} | {""}
        free = {name: namespace for name, namespace in self._change.prefixes.items() if name not in taken}
        if turtle.directives and (prefix := _best_prefix(iri, free)) is not None:
            self._new_prefixes[prefix] = free[prefix]
            return f"{prefix}:{iri.removeprefix(free[prefix])}"
        return f"<{iri}>"

    def _under(self, column: int) -> str:
        return self._semicolon.rstrip(" \t") + " " * column if self._is_aligned else self._semicolon

    def _column(self, position: int) -> int:
        return position - line_start(self._turtle.text, position)


def _best_prefix(iri: str, prefixes: dict[str, str]) -> str | None:
    fitting = (
        p for p, space in prefixes.items() if iri.startswith(space) and _LOCAL.fullmatch(iri, len(space))
    )
    return min(fitting, key=lambda prefix: (-len(prefixes[prefix]), len(prefix)), default=None)


def _commonest(gaps: Iterable[str], default: str) -> str:
    counts = Counter(gap for gap in gaps if "#" not in gap and "@" not in gap and "<" not in gap)
    return max(counts, key=counts.__getitem__, default=default)
