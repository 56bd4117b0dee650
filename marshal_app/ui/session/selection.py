"""What the session can select, besides the ontology's names."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from marshal_core.model.facts import Fact
from marshal_core.model.procedures import Place, Procedure, Step


class Caret(NamedTuple):
    """What the session selects while a procedure is edited. Without a place, it is the whole procedure."""

    procedure: str
    place: Place | None = None


class LibrarySelection(NamedTuple):
    """What the session selects in the library."""

    procedure: str


class NewDocuments(NamedTuple):
    """Files and folders for the Learn screen to begin with, once the session reveals them."""

    paths: tuple[Path, ...]


class LearningStage(NamedTuple):
    """A stage of the Learn screen, by its title, for the session to reveal."""

    title: str


class RunSelection(NamedTuple):
    """What the session selects while a run is open."""

    run: str


def step_at(procedure: Procedure, place: Place | None) -> Step | None:
    """The step at a place, or None if there is none."""
    try:
        return procedure.step(place) if place else None
    except IndexError:  # The caret may be past the last step, or a moment behind an edit.
        return None


class DraftInstance(NamedTuple):
    """An instance that is still being typed. It can be selected, so that the Assistant can advise on it."""

    name: str
    facts: tuple[Fact, ...]
    file_under: Callable[[str], None]
