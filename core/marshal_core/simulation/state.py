"""The world at some step: the few changes since the start, laid over the ontology's facts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

from marshal_core.model.facts import Fact
from marshal_core.model.formulas import Atom
from marshal_core.model.procedures import Place
from marshal_core.simulation.world import Argument, Arguments, Pattern, World, fits
from marshal_core.text.wording import term_text

# The value of a function over instances that has none, as PDDL spells it.
UNDEFINED = "undefined"
# How many bindings one condition's quantifiers and rules may try.
MOST_TRIES = 200_000

Key = tuple[str, Arguments]


class Site(NamedTuple):
    """A step, and what to call it: "step 3.2". Within a called procedure, the place is the call's."""

    place: Place
    name: str


@dataclass(eq=False, slots=True)
class Doubt:
    """A truth or a value that cannot be told. `reason` is a sentence."""

    reason: str


@dataclass(eq=False, slots=True)
class Undefined(Doubt):
    """A number that does not exist, such as one that was never given, rather than one that is not known."""


@dataclass(eq=False, slots=True)
class Fork:
    """A choice that only the person at work can make, and the choices under which it arises."""

    site: Site
    within: Mapping[Fork, bool]
    again: bool = False  # whether it is a repeat's choice to go round once more

    def meaning(self, taken: bool) -> str:
        if self.again:
            return f"{self.site.name} {'goes round again' if taken else 'stops early'}"
        return f"the condition of {self.site.name} {'holds' if taken else 'does not hold'}"


@dataclass(eq=False, slots=True)
class Either(Doubt):
    """A value that a fork decides: `cells[taken]`. This is what keeps n branches from making 2^n states."""

    fork: Fork
    cells: tuple[StoredValue, StoredValue]


Truth = bool | Doubt
Value = Truth | float | Argument


class StoredValue(NamedTuple):
    """The value of a fact or a function, with its cause."""

    value: Value
    cause: Site | None = None  # the step that last changed it


class Vague(NamedTuple):
    """A doubt about all the facts that fit a pattern: they may have taken `value`, or any if it is None.

    With `about`, it covers only the facts that have one of these things as an argument.
    """

    predicate: str
    pattern: Pattern
    value: bool | None
    doubt: Doubt
    about: frozenset[str] = frozenset()

    def covers(self, args: Pattern) -> bool:
        named = not self.about or not self.about.isdisjoint(args) or None in args
        return named and fits(args, self.pattern)


class Touch(NamedTuple):
    """A read, which has no `value`, or a write. With `vague`, words that may or may not have written."""

    predicate: str
    pattern: Pattern
    site: Site | None
    value: Value | None = None
    changes: bool = False
    adds_up: bool = False
    vague: Vague | None = None


class Mark(NamedTuple):
    """A point in a state's past, which `State.undo` goes back to."""

    length: int
    vague: tuple[Vague, ...]


class TooMuch(Exception):
    """A condition has tried more bindings than it may."""


class _VagueIndex:
    """What is vague about each predicate."""

    def __init__(self, listed: tuple[Vague, ...] = ()) -> None:
        self.listed = listed
        self.by_pattern: dict[str, list[Vague]] = {}
        self.by_thing: dict[str, dict[object, Vague]] = {}
        for vague in listed:
            self._enter(vague)

    def add(self, vague: Vague) -> None:
        self.listed += (vague,)
        self._enter(vague)

    def covering(self, predicate: str, args: Arguments) -> list[Vague]:
        found = [vague for vague in self.by_pattern.get(predicate, ()) if vague.covers(args)]
        if things := self.by_thing.get(predicate):
            found += [things[arg] for arg in args if arg in things]
        return found

    def _enter(self, vague: Vague) -> None:
        if vague.about:
            self.by_thing.setdefault(vague.predicate, {}).update(dict.fromkeys(vague.about, vague))
        else:
            self.by_pattern.setdefault(vague.predicate, []).append(vague)


class State:
    """The facts and values at some step. It is changed in place, and can be taken back to any `mark`."""

    def __init__(self, world: World) -> None:
        self.world, self.schema = world, world.schema
        self.units: Mapping[str, str] = {}  # that each function's values are in
        self.site: Site | None = None
        self.sides: dict[Fork, bool] = {}
        self.vague: tuple[Vague, ...] = ()
        self.touches: list[Touch] | None = None
        self.derived: dict[Key, Truth] = {}
        self.tries = self._allowance = MOST_TRIES
        self._changes: dict[str, dict[Arguments, StoredValue]] = {}
        self._index = _VagueIndex()
        self._trail: list[tuple[Key, StoredValue | None]] = []
        self._timed = {(p, args[:-1] if p in self.schema.functions else args) for p, args in world.timed}
        for key in self._timed:
            self.put(key, False)

    def get(self, predicate: str, args: Arguments) -> Value:
        """A fact's truth or a function's value, leaving rules aside."""
        if self.touches is not None:
            self.touches.append(Touch(predicate, args, self.site))
        if predicate not in self._changes and not self.vague and predicate not in self.schema.functions:
            return (predicate, args) in self.world.ontology.facts
        return self.cell(predicate, args).value

    def cell(self, predicate: str, args: Arguments) -> StoredValue:
        changes = self._changes.get(predicate)
        if changes and (cell := changes.get(args)):
            while isinstance(cell.value, Either) and cell.value.fork in self.sides:
                cell = cell.value.cells[self.sides[cell.value.fork]]
            return cell
        value = self._initial(predicate, args)
        if self.vague:
            for vague in self._indexed().covering(predicate, args):
                if vague.value is not value:
                    return StoredValue(vague.doubt)
        return StoredValue(value)

    def put(self, key: Key, value: Value) -> None:
        if key in self._timed:
            value = Doubt(f"It depends on the time, which changes “{key[0]}”.")
        if self.cell(*key).value != value:
            self.restore(key, StoredValue(value, self.site))

    def restore(self, key: Key, cell: StoredValue) -> None:
        changes = self._changes.setdefault(key[0], {})
        self._trail.append((key, changes.get(key[1])))
        changes[key[1]] = cell
        if key[0] in self.schema.deriving:
            self.derived.clear()

    def blur(self, vague: Vague) -> None:
        """Put in doubt all the facts that a vague change covers."""
        for args in [args for args in self._changes.get(vague.predicate, ()) if vague.covers(args)]:
            if self.cell(vague.predicate, args).value is not vague.value:
                self.put((vague.predicate, args), vague.doubt)
        # Words name the same things again and again, and each thing need be listed only once.
        index = self._indexed()
        if (news := vague.about.difference(index.by_thing.get(vague.predicate, ()))) or not vague.about:
            index.add(vague._replace(about=news))
            self.vague = index.listed
        self.derived.clear()

    def is_listed(self, predicate: str) -> bool:
        """Whether `matching` finds every fact of the predicate that may hold."""
        if predicate in self.schema.rules or predicate in self.schema.functions:
            return False
        index = self._indexed()
        by_pattern = index.by_pattern.get(predicate, ())
        return predicate not in index.by_thing and all(vague.value is False for vague in by_pattern)

    def matching(self, predicate: str, pattern: Pattern) -> list[Arguments]:
        """The arguments of the stated facts that fit the pattern and may hold."""
        if self.touches is not None:
            self.touches.append(Touch(predicate, pattern, self.site))
        changes = self._changes.get(predicate, {})
        rows = [row for row in self.world.rows(predicate, pattern) if row not in changes]
        rows += [row for row, cell in changes.items() if cell.value is not False]
        rows = [row for row in rows if len(row) == len(pattern)]
        for position, argument in enumerate(pattern):
            if argument is not None:
                rows = [row for row in rows if row[position] == argument]
        return [row for row in rows if row not in changes or self.cell(predicate, row).value is not False]

    def of_subject(self, predicate: str, args: Arguments) -> list[Arguments]:
        """The arguments of the facts that share only the first argument."""
        return self.matching(predicate, (*args[:1], *[None] * len(args[1:])))

    def begin_question(self) -> None:
        self.tries = self._allowance

    def spend(self, tries: int) -> None:
        """Each question that runs out leaves less for the next, so that many of them do not add up."""
        self.tries -= tries
        if self.tries < 0:
            self._allowance = max(self._allowance // 2, MOST_TRIES // 50)
            raise TooMuch

    def mark(self) -> Mark:
        return Mark(len(self._trail), self.vague)

    def undo(self, mark: Mark) -> None:
        while len(self._trail) > mark.length:
            (predicate, args), cell = self._trail.pop()
            if cell is None:
                del self._changes[predicate][args]
            else:
                self._changes[predicate][args] = cell
        self.vague = mark.vague
        self.derived.clear()

    def written(self, mark: Mark | None = None) -> dict[Key, StoredValue]:
        """What was written since the mark, or the start, as it now stands."""
        if mark is None:
            return {(p, args): self.cell(p, args) for p, changes in self._changes.items() for args in changes}
        return {key: self.cell(*key) for key, _ in self._trail[mark.length :]}

    def causes(self, predicate: str, pattern: Pattern) -> list[Site]:
        """The steps that last changed the facts that fit a pattern."""
        exact = tuple(argument for argument in pattern if argument is not None)
        rows = [exact] if exact == pattern else self._changes.get(predicate, ())
        cells = (self.cell(predicate, row) for row in rows if fits(row, pattern))
        return [cell.cause for cell in cells if cell.cause]

    def changed(self, mark: Mark) -> bool:
        """Whether anything is not as it was at the mark."""
        before = dict(reversed(self._trail[mark.length :]))
        was = {key: cell.value if cell else self._initial(*key) for key, cell in before.items()}
        forgotten = any(vague.about for vague in self.vague[len(mark.vague) :])
        return forgotten or any(not _alike(self.cell(*key).value, value) for key, value in was.items())

    def copy(self) -> State:
        twin = copy(self)
        twin.site, twin.touches, twin.sides = None, None, dict(self.sides)
        twin.derived, twin._trail, twin._index = {}, [], _VagueIndex()
        twin._changes = {predicate: dict(changes) for predicate, changes in self._changes.items()}
        return twin

    @contextmanager
    def supposing(self, *sides: tuple[Fork, bool]) -> Iterator[None]:
        """Read and write on these sides of some forks."""
        self.sides.update(sides)
        self.derived.clear()
        try:
            yield
        finally:
            for fork, _ in sides:
                del self.sides[fork]
            self.derived.clear()

    def _indexed(self) -> _VagueIndex:
        if self._index.listed is not self.vague:
            self._index = _VagueIndex(self.vague)
        return self._index

    def _initial(self, predicate: str, args: Arguments) -> Value:
        ontology = self.world.ontology
        if predicate not in self.schema.functions:
            return Fact(predicate, args) in ontology.facts
        if (value := self.world.value(predicate, args)) is not None:
            return value
        if (signature := ontology.predicates.get(predicate)) and not signature.numeric:
            return UNDEFINED
        return Undefined(f"The {term_text(ontology, Atom(predicate, args))} has no value.")


def _alike(a: Value, b: Value) -> bool:
    return a == b or {type(a), type(b)} <= {Doubt, Undefined}
