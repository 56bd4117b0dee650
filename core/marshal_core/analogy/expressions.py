"""What structure-mapping compares: expressions over entities, nested to any depth."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeAlias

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


class Case(NamedTuple):
    """Statements about a `focus`, which corresponds to the other case's focus and to nothing else."""

    statements: Iterable[Statement]
    focus: Node = None
