"""What is known about an ontology's trained model. Reading it needs no torch."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from marshal_core.model.ontology import Ontology
from marshal_core.neural import store
from marshal_core.neural.instances.folds import known_instances
from marshal_core.neural.reports import MOST_DRIFT, TooLittleData, model_file

NAME = "sgem-ontology"
CHECKPOINT = f"{NAME}.checkpoint.safetensors"
FEWEST_INSTANCES = 30


class InstanceReport(Struct, frozen=True):
    """Each instance was judged by a network that never saw its category.

    The true similarity of two instances is 1 if they share a category, and else 0. `alone`, `combined` and
    `evidence` are the shares right at first try: by the network, by all evidence with it, and without it.
    """

    name: str
    mae: float
    correctness: float
    constant_mae: float
    seconds: float
    alone: float
    combined: float
    evidence: float
    judged: int
    helps: bool
    verdict: str


class InstanceCard(Struct, frozen=True):
    report: InstanceReport
    known: dict[str, str]


class SavedInstances(NamedTuple):
    weights: store.Arrays
    card: InstanceCard

    def stale(self, ontology: Ontology) -> bool:
        """Whether much of what it was taught is changed or gone, or much is new."""
        before, now = self.card.known.items(), known_instances(ontology).items()
        return len(before & now) < (1 - MOST_DRIFT) * max(len(before), len(now))


def saved_instances(folder: Path) -> SavedInstances | None:
    """None if it has to be trained first, or again."""
    found = store.load(model_file(folder, NAME), InstanceCard)
    return found and SavedInstances(*found)


def require_enough_instances(ontology: Ontology) -> None:
    filed = [own for own in ontology.instances.values() if not ontology.categories.keys().isdisjoint(own)]
    if len(filed) < FEWEST_INSTANCES:
        raise TooLittleData(
            f"Training needs at least {FEWEST_INSTANCES} instances with a category, and this ontology has "
            f"{len(filed)}. The other methods need no training."
        )
    if len(set(filed)) < 2:
        raise TooLittleData("Training needs instances in at least two categories.")
