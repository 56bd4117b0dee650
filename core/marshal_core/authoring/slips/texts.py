"""A procedure as the flat list of texts in which slips are looked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from marshal_core.authoring.slips.words import StepWords
from marshal_core.model.procedures import (
    UNNUMBERED,
    Place,
    Procedure,
    Step,
    StepKind,
    numbers,
    outline,
    targets_of,
)
from marshal_core.model.records import short_digest
from marshal_core.text.wording import is_heading

_ALERTS = (StepKind.CAUTION, StepKind.WARNING)


class ProcedureText:
    """A procedure's passages that have words, in reading order. A row is an index into each of its lists.

    `said` has the words of all its passages. `items` are the rows' indexes among those.
    """

    def __init__(self, name: str, procedure: Procedure, said: Sequence[StepWords]) -> None:
        self.name, self.procedure, self.said = name, procedure, said
        self.begins_draft: Callable[[], bool] = lambda: False  # asked late, since it reads records
        placed = list(outline(procedure.steps))
        self.items = [item for item, words in enumerate(said) if words.text.strip()]
        self.places: list[Place] = [placed[item][0] for item in self.items]
        self.steps: list[Step] = [placed[item][1] for item in self.items]
        self.words = [said[item] for item in self.items]
        # Such words change with the ontology's labels.
        self.is_worded_from_links = any(not step.text for _, step in placed)
        self.calls = sorted(
            {n for step in self.steps if step.kind is StepKind.CALL for n in targets_of(step)}
        )

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def title(self) -> str:
        return self.procedure.title or self.name

    @property
    def instructions(self) -> list[str]:
        """Each row's words, or "" if it is no instruction or one that the simulation checks."""
        return [w.text if _is_free(s) else "" for s, w in zip(self.steps, self.words, strict=True)]

    def item(self, row: int) -> int:
        """A row's index among all passages. One past the last row is one past the last passage."""
        return self.items[row] if row < len(self) else len(self.said)

    def depth(self, row: int) -> int:
        """How many steps a row is nested under."""
        return len(self.places[row]) - 1

    def number(self, row: int) -> str:
        """The step's number as it is printed, or "" if it has none."""
        return self._numbers[self.places[row]]

    def is_alert(self, row: int) -> bool:
        return self.steps[row].kind in _ALERTS

    def symbols(self, start: int, stop: int) -> str:
        """Those of some rows, run together. Rows past either end count as empty."""
        return "".join(words.symbols for words in self.words[max(start, 0) : max(stop, 0)])

    @cached_property
    def phrases(self) -> NDArray[np.int64]:
        """A number for each run of three words."""
        encoded = "".join(words.pattern for words in self.words).encode("utf-32-le")
        codes = np.frombuffer(encoded, np.uint32).astype(np.int64)
        return np.unique(codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:])

    @cached_property
    def digest(self) -> str:
        return short_digest(self.procedure.steps)

    @cached_property
    def _numbers(self) -> dict[Place, str]:
        return numbers(self.procedure.steps)


def _is_free(step: Step) -> bool:
    """A mined action has one argument, and says no more than the words do."""
    modelled = step.condition or any(len(link.arguments) != 1 for link in step.links)
    return not (modelled or step.kind in UNNUMBERED or step.kind is StepKind.CALL or is_heading(step))
