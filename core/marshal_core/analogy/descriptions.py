"""Cases of expressions over entities, and their layout in flat arrays for the kernel.

An expression's *shape* is what is left of it when entities and nested function names are blanked, keeping
where the focus stands and which arguments repeat. Its *parts* are itself and all that is under it. Two
expressions meet tiered identicality and parallel connectivity exactly when their shapes are equal, and
their parts then correspond in order.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from marshal_core.model.facts import Fact


class Expression(NamedTuple):
    """A relation over entities and other expressions. It matches only one with the same predicate."""

    predicate: str
    args: tuple[Node, ...]


class Function(Expression):
    """A term such as pressure(beaker). It may match any other function where their parents match."""

    __slots__ = ()


Statement: TypeAlias = Fact | Expression
# A statement, or an entity: anything else that is hashable, but for a tuple.
Node: TypeAlias = Hashable


class AnalogyCase(NamedTuple):
    """Statements about a `focus`, which corresponds to the other case's focus and to nothing else."""

    statements: Iterable[Statement]
    focus: Node = None


# How many times its own score a match passes down to each pair of its arguments.
TRICKLE_DOWN = 8.0

_STATEMENTS = (Fact, Expression)
# An expression's shape, the symbols of its parts, and its parts.
_Outline = tuple[int, list[int], list[Node]]


class PackedCases(NamedTuple):
    """Cases in flat arrays.

    Case c has expressions `bounds[c]:bounds[c + 1]`, by shape; e has parts `starts[e]:starts[e + 1]`.
    """

    bounds: NDArray[np.int64]
    self_scores: NDArray[np.float64]
    shapes: NDArray[np.int64]
    shape_ends: NDArray[np.int64]  # for each expression, the first one after it that has another shape
    starts: NDArray[np.int64]
    nodes: NDArray[np.int64]  # each part's number within its case
    symbols: NDArray[np.int64]  # a digest of its predicate, or of an entity's name
    values: NDArray[np.float64]  # what matching it adds to the score; nothing for an entity
    most_parts: int  # of any one case


def describe(cases: Iterable[AnalogyCase]) -> PackedCases:
    """The cases, packed for the kernel."""
    layout = _CasePacker()
    for case in cases:
        layout.add(case)
    return layout.arrays()


def joined(singles: Sequence[PackedCases]) -> PackedCases:
    """One layout from several that hold one case each."""
    _, self_scores, shapes, shape_ends, starts, nodes, symbols, values, sizes = zip(*singles, strict=True)
    counts = list(map(len, shapes))
    bounds, offsets = np.cumsum([0, *counts]), np.cumsum([0, *sizes])
    ends = np.concatenate([own[1:] for own in starts]) + np.repeat(offsets[:-1], counts)
    return PackedCases(
        bounds,
        np.concatenate(self_scores),
        np.concatenate(shapes),
        np.concatenate(shape_ends) + np.repeat(bounds[:-1], counts),
        np.concatenate([[0], ends]),
        np.concatenate(nodes),
        np.concatenate(symbols),
        np.concatenate(values),
        max(sizes),
    )


class Description:
    """One case, with the way back from each of the kernel's parts to what it stands for."""

    def __init__(self, case: AnalogyCase, probabilities: Mapping[Node, float] | None = None) -> None:
        layout = _CasePacker()
        self.focus = case.focus
        self.parts = layout.add(case, probabilities)
        self.arrays = layout.arrays()


class _CasePacker:
    """The lists from which `PackedCases` are made, a case at a time."""

    def __init__(self) -> None:
        self.bounds, self.starts = [0], [0]
        self.self_scores: list[float] = []
        self.shapes: list[int] = []
        self.shape_ends: list[int] = []
        self.nodes: list[int] = []
        self.symbols: list[int] = []
        self.values: list[float] = []
        self.most_parts = 0

    def add(self, case: AnalogyCase, probabilities: Mapping[Node, float] | None = None) -> list[Node]:
        values: dict[Node, float] = {}
        outlines: list[_Outline] = []
        for statement in case.statements:
            _outline(statement, case.focus, values, outlines)
        if probabilities:
            values = {node: value * probabilities.get(node, 1.0) for node, value in values.items()}
        if len(outlines) > 1:
            # Ties in the kernel go to the first, so the likeliest and the best connected lead each shape.
            uses = Counter([part for _, _, parts in outlines for part in parts]).__getitem__
            outlines.sort(key=lambda o: (o[0], -values[o[2][0]], -sum(map(uses, o[2])), o[1]))

        laid: list[Node] = []
        ends = {}
        for shape, symbols, parts in outlines:
            laid += parts
            self.shapes.append(shape)
            self.symbols += symbols
            self.starts.append(len(self.symbols))
            ends[shape] = len(self.shapes)
        numbers: dict[Node, int] = {}
        self.nodes += [numbers.setdefault(part, len(numbers)) for part in laid]
        self.values += [values.get(part, 0.0) for part in laid]
        self.shape_ends += [ends[shape] for shape, _, _ in outlines]
        self.bounds.append(len(self.shapes))
        self.self_scores.append(sum([values[parts[0]] for _, _, parts in outlines]))
        self.most_parts = max(self.most_parts, len(laid))
        return laid

    def arrays(self) -> PackedCases:
        return PackedCases(
            np.array(self.bounds, np.int64),
            np.array(self.self_scores, np.float64),
            np.array(self.shapes, np.int64),
            np.array(self.shape_ends, np.int64),
            np.array(self.starts, np.int64),
            np.array(self.nodes, np.int64),
            np.array(self.symbols, np.int64),
            np.array(self.values, np.float64),
            self.most_parts,
        )


def _outline(statement: Statement, focus: Node, values: dict[Node, float], outlines: list[_Outline]) -> None:
    """Note the value, shape, symbols and parts of the statement and of each expression in it."""
    if statement in values:
        return
    below = 0.0
    for arg in statement.args:
        if isinstance(arg, _STATEMENTS):
            _outline(arg, focus, values, outlines)
            below += values[arg]
        else:
            below += 1.0
    # Trickle-down is linear, so all that a match passes down can be credited to it in advance.
    values[statement] = 1.0 + TRICKLE_DOWN * below
    parts: list[Node] = [statement]
    shape = _digest((statement.predicate, *_blanked(statement, focus, parts)))
    names = [part.predicate if isinstance(part, _STATEMENTS) else str(part) for part in parts]
    outlines.append((shape, [crc32(name.encode(errors="replace")) for name in names], parts))


def _blanked(statement: Statement, focus: Node, parts: list[Node]) -> list[Node]:
    """The arguments as places in `parts`, which grows as they are met."""
    blanks: list[Node] = []
    for arg in statement.args:
        if arg == focus:
            blanks.append(0)
        elif arg in parts:
            blanks.append(parts.index(arg))
        else:
            blanks.append(len(parts))
            parts.append(arg)
            if isinstance(arg, _STATEMENTS):
                name = None if isinstance(arg, Function) else arg.predicate
                blanks.append((name, *_blanked(arg, focus, parts)))
    return blanks


@lru_cache(maxsize=1 << 14)
def _digest(shape: tuple[Node, ...]) -> int:
    """The same in every process, so that cases that were laid out apart can be compared."""
    return int.from_bytes(blake2b(ascii(shape).encode(), digest_size=8).digest(), signed=True)
