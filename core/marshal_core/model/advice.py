"""What the assistant answers when it is asked about something."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct


class Method(StrEnum):
    """The similarity that curation rests on. The second to the fifth are the paper's plain methods."""

    EVIDENCE = "evidence"
    PREDICATE = "predicate"
    ARGUMENT = "argument"
    STRUCTURE = "structure"
    PORTFOLIO = "portfolio"
    GNN = "gnn"
    COMBINED = "evidence+gnn"

    @property
    def trained(self) -> bool:
        return self in (Method.GNN, Method.COMBINED)

    @property
    def weighs_evidence(self) -> bool:
        return self in (Method.EVIDENCE, Method.COMBINED)


class Settings(Struct, frozen=True):
    """How the ontology is analysed. A finding is shown if its confidence is at least 1 - `sensitivity`."""

    method: Method = Method.EVIDENCE
    sensitivity: float = 0.5


class Scored(Struct, frozen=True):
    """A name with its score."""

    name: str
    score: float


class Suggestion(Struct, frozen=True):
    """Categories for an instance, best first, with their confidence.

    `safer` is the common supercategory of leading siblings that the evidence cannot tell apart.
    """

    instance: str
    categories: tuple[Scored, ...]
    safer: Scored | None = None
    similar: tuple[Scored, ...] = ()
    reason: str = ""
    others: tuple[Scored, ...] = ()  # the runners-up, too unlikely to show
    novelty: float = 0  # the chance that it needs a category which there is not


class TermText(NamedTuple):
    """What is written of a category."""

    label: str
    definition: str = ""


class Placement(Struct, frozen=True):
    """Parents for a category, best first. What their confidences leave over is for none of them.

    `reasons` has the evidence for each parent. `same` is a category that seems to mean the same already.
    """

    category: str
    parents: tuple[Scored, ...]
    reasons: tuple[tuple[str, ...], ...] = ()
    same: str | None = None


class Proposal(Struct, frozen=True):
    """A supercategory over categories and other proposals, with what they share, in words."""

    name: str
    members: tuple[str, ...]
    confidence: float
    shared: tuple[str, ...] = ()
    label: str = ""


class NewCategory(Struct, frozen=True):
    """A category for instances that have none, with its direct members. `parent` is another new one."""

    name: str
    label: str
    instances: tuple[str, ...]
    confidence: float
    reason: str
    parent: str | None = None


class Anomaly(Struct, frozen=True):
    """Instances that may not belong in `home`. Several share a `rival`, with the chance that it is right."""

    instances: tuple[str, ...]
    home: str
    confidence: float
    rival: Scored | None = None


class GeneralFact(Struct, frozen=True):
    """A fact of a generalisation over its entities, and the share of the members that have it."""

    predicate: str
    entities: tuple[int, ...]
    probability: float


class Portrait(Struct, frozen=True):
    """A category's generalisation (Friedman et al., figure 1).

    `entities[e][m]` is what stands for entity e in the m-th of `members`, or None. Entity 0 is the member
    itself. `members` may be a sample of the `size` instances that were generalised.
    """

    category: str
    size: int
    members: tuple[str, ...]
    entities: tuple[tuple[str | None, ...], ...]
    facts: tuple[GeneralFact, ...]


class Coherence(Struct, frozen=True):
    """How well a category holds together: the mean confidence that its members belong in it."""

    category: str
    size: int
    coherence: float
    confused_with: str | None


class SimilarityMap(Struct, frozen=True):
    """Instances laid out on a plane. `places[i]` is where `instances[i]` lies."""

    instances: tuple[str, ...]
    places: tuple[tuple[float, float], ...]


class Insights(Struct, frozen=True):
    """How well the categories hold together.

    `top1` and `top3` are leave-one-out accuracies over `judged` instances, or None for too few.
    """

    coherence: tuple[Coherence, ...]
    judged: int
    top1: float | None
    top3: float | None
