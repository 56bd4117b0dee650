"""The state of a workspace's trained models."""

from __future__ import annotations

from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct


class Subject(StrEnum):
    """What a model is trained on."""

    ONTOLOGY = auto()
    PROCEDURES = auto()


class ModelState(StrEnum):
    """Whether a subject has a trained model, and whether that is worth using."""

    TOO_LITTLE = auto()
    UNTRAINED = auto()
    DAMAGED = auto()
    STALE = auto()
    UNHELPFUL = auto()
    HELPS = auto()

    @property
    def trained(self) -> bool:
        return self in (ModelState.STALE, ModelState.UNHELPFUL, ModelState.HELPS)


class WorkspacePaths(Struct, frozen=True):
    """A workspace's sources, by which its cache is found, and its folder, which may hold similarity.toml."""

    sources: tuple[Path, ...]
    folder: Path


class ModelStatus(Struct, frozen=True):
    """The state of one subject's models.

    `lines` say what was measured, or why nothing can be. `begun` if training was stopped part of the way.
    """

    subject: Subject
    state: ModelState
    lines: tuple[str, ...] = ()
    begun: bool = False


class TrainingProgress(NamedTuple):
    """What training is doing, and the share of it that is done."""

    activity: str
    done: float
    seconds_left: float | None  # None until there is a pace to go by
