"""An ontology's facts, actions and rules, indexed on demand for simulation."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from msgspec import structs

from marshal_core.model.edits import Edit, Table
from marshal_core.model.facts import NUMBER, Fact, Literal
from marshal_core.model.ontology import Ontology
from marshal_core.model.passages import has_steps
from marshal_core.model.procedures import Choice, Procedure, Step, outline
from marshal_core.simulation.schema import Schema

if TYPE_CHECKING:
    from marshal_core.text.accounting import Account
    from marshal_core.text.lexicon import Lexicon
    from marshal_core.text.phrasing import Lesson, Phrasebook

MOST_ACCOUNTS = 20_000

Argument = str | Literal
Arguments = tuple[Argument, ...]
# Arguments, with None where any will do.
Pattern = tuple[Argument | None, ...]


class World:
    """The ontology as simulation reads it. It is read in place, so pass every later edit to `follow`.

    The files may say more than the ontology holds: `timed` facts change with the clock, and `caveat` is
    why no procedure can be called valid, such as constraints on the whole plan.
    """

    def __init__(self, ontology: Ontology, timed: Iterable[Fact] = (), caveat: str = "") -> None:
        self.ontology, self.timed, self.caveat = ontology, tuple(timed), caveat
        self.schema = Schema(ontology)
        self._by_position: dict[str, dict[int, dict[Argument, list[Arguments]]]] = {}
        self._values: dict[str, dict[Arguments, float | Argument]] = {}
        self._instances: dict[tuple[str, ...], dict[str, None]] = {}
        self._changeable: dict[str, list[tuple[str, int]]] = {}
        self._accounted = lru_cache(MOST_ACCOUNTS)(self._account)

    def over(self, ontology: Ontology) -> World:
        """The same files' world with another view of the ontology, such as an edition's."""
        return self if ontology is self.ontology else World(ontology, self.timed, self.caveat)

    @cached_property
    def lexicon(self) -> Lexicon:
        """The ontology's words. A plan has none, so checking one never loads this."""
        from marshal_core.text.lexicon import Lexicon

        return Lexicon(self.ontology)

    def account(self, parameters: tuple[Choice, ...], step: Step) -> Account:
        """What a step's words say beyond its links. It is kept until the vocabulary is edited."""
        if step.children:  # Only their links and actors count, so typing under it does not read it again.
            under = (Step(links=each.links, actor=each.actor) for _, each in outline(step.children))
            step = structs.replace(step, children=tuple(dict.fromkeys(under)) if has_steps(step) else ())
        return self._accounted(parameters, step)

    def phrasebook(self, procedure: Procedure) -> Phrasebook:
        """The words for a procedure's actions. What the library teaches is kept, as accounts are."""
        from marshal_core.text.phrasing import Phrasebook

        return Phrasebook(self.ontology, procedure, self._lessons)

    @cached_property
    def _lessons(self) -> Callable[[Step], Lesson | None]:
        from marshal_core.text.phrasing import lesson_of

        return lru_cache(MOST_ACCOUNTS)(partial(lesson_of, self.ontology))

    def follow(self, edits: Sequence[Edit]) -> None:
        if "lexicon" in vars(self):
            self.lexicon.follow(edits)
        if any(map(_bears_on_words, edits)):
            self._accounted.cache_clear()
            vars(self).pop("_lessons", None)
        if any(edit.table is not Table.PROCEDURES for edit in edits):
            self._changeable.clear()
        tables = {edit.table for edit in edits}
        if tables & {Table.ACTIONS, Table.RULES, Table.PREDICATES}:
            self.schema = Schema(self.ontology)
        if tables & {Table.CATEGORIES, Table.INSTANCES}:
            self._instances.clear()
        for _, fact, _, after in Table.FACTS.edits_in(edits):
            rows = self._rows.setdefault(fact.predicate, {})
            if after is None:
                rows.pop(fact.args, None)
            else:
                rows[fact.args] = None
            self._by_position.pop(fact.predicate, None)
            self._values.pop(fact.predicate, None)

    def instances(self, categories: tuple[str, ...]) -> Collection[str]:
        """The instances under any of the categories, in order. No categories allow every instance."""
        if categories not in self._instances:
            found = (
                set().union(*map(self.ontology.extension, categories))
                if categories
                else self.ontology.instances
            )
            self._instances[categories] = dict.fromkeys(sorted(found))
        return self._instances[categories]

    def changeable(self, instance: str) -> list[tuple[str, int]]:
        """The predicates that actions change and that it may be an argument of, each with its arity."""
        if instance not in self._changeable:
            signatures = self.ontology.predicates
            self._changeable[instance] = [
                (name, len(changers[0][1].atom.terms))
                for name, changers in self.schema.changers.items()
                if name not in signatures
                or any(instance in self.instances(p.categories) for p in signatures[name].parameters)
            ]
        return self._changeable[instance]

    def knows(self, predicate: str) -> bool:
        used = predicate in self.schema.changed or predicate in self.schema.rules
        return predicate in self.ontology.predicates or used or bool(self._rows.get(predicate))

    def rows(self, predicate: str, pattern: Pattern) -> Collection[Arguments]:
        """The arguments of the predicate's facts: all that fit the pattern, and few that do not."""
        fewest: Collection[Arguments] = self._rows.get(predicate, ())
        for position, argument in enumerate(pattern):
            if argument is not None and len(fewest) > 4:
                rows = self._index(predicate, position).get(argument, ())
                fewest = rows if len(rows) < len(fewest) else fewest
        return fewest

    def value(self, function: str, args: Arguments) -> float | Argument | None:
        if function not in self._values:
            rows = sorted((row for row in self._rows.get(function, ()) if row), key=lambda row: str(row[-1]))
            self._values[function] = {row[:-1]: value_of(row[-1]) for row in rows}
        return self._values[function].get(args)

    @cached_property
    def _rows(self) -> dict[str, dict[Arguments, None]]:
        rows: dict[str, dict[Arguments, None]] = {}
        for predicate, args in self.ontology.facts:
            rows.setdefault(predicate, {})[args] = None
        return rows

    def _account(self, parameters: tuple[Choice, ...], step: Step) -> Account:
        from marshal_core.text.accounting import account

        return account(self.lexicon, parameters, step)

    def _index(self, predicate: str, position: int) -> dict[Argument, list[Arguments]]:
        indexes = self._by_position.setdefault(predicate, {})
        if position not in indexes:
            index = indexes[position] = {}
            for row in self._rows[predicate]:
                if position < len(row):
                    index.setdefault(row[position], []).append(row)
        return indexes[position]


def _bears_on_words(edit: Edit) -> bool:
    if Table.PROCEDURES.owns(edit) and (before := edit.before) and (after := edit.after):
        return (before.title, before.parameters) != (after.title, after.parameters)
    return edit.table not in (Table.RUNS, Table.DECISIONS, Table.PREFERENCES, Table.WORDS)


def value_of(argument: Argument) -> float | Argument:
    """An argument's number, if it is one, or else the argument itself."""
    if isinstance(argument, Literal) and argument.type == NUMBER:
        try:
            return number if math.isfinite(number := float(argument.text)) else argument
        except ValueError:
            pass
    return argument


def fits(args: Pattern, pattern: Pattern) -> bool:
    """Whether two patterns can be the same arguments."""
    if len(args) != len(pattern):
        return False
    return all(p is None or a is None or p == a for a, p in zip(args, pattern, strict=True))
