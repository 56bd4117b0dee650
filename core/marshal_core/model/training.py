"""How things stand with a workspace's trained models."""

from __future__ import annotations

from enum import StrEnum, auto
from pathlib import Path

from msgspec import Struct


class Subject(StrEnum):
    ONTOLOGY = auto()
    PROCEDURES = auto()


class State(StrEnum):
    TOO_LITTLE = auto()
    UNTRAINED = auto()
    DAMAGED = auto()
    STALE = auto()
    UNHELPFUL = auto()
    HELPS = auto()

    @property
    def trained(self) -> bool:
        return self in (State.STALE, State.UNHELPFUL, State.HELPS)


class Site(Struct, frozen=True):
    """A workspace's sources, by which its cache is found, and its folder, which may hold similarity.toml."""

    sources: tuple[Path, ...]
    folder: Path


class Standing(Struct, frozen=True):
    """`lines` say what was measured, or why nothing can be. `begun` if a run was stopped part of the way."""

    subject: Subject
    state: State
    lines: tuple[str, ...] = ()
    begun: bool = False
