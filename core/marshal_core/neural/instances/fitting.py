"""From an ontology to the weights of each fold's network, with checkpoints on the way."""

from __future__ import annotations

import math
import time
from collections.abc import Generator, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from marshal_core.analogy.sage import sample
from marshal_core.model.nest import Graph
from marshal_core.model.ontology import Ontology
from marshal_core.neural import store
from marshal_core.neural.encoding import Encoder, Graphs
from marshal_core.neural.instances.cards import CHECKPOINT, require_enough_instances
from marshal_core.neural.instances.folds import FOLDS, Folds, known_instances
from marshal_core.neural.instances.neighbourhoods import Neighbourhoods
from marshal_core.neural.instances.network import BATCH, InstanceNetwork, Pupil, adaptation, thinned
from marshal_core.neural.lessons import pretraining
from marshal_core.neural.trainer import (
    Trainer,
    best_device,
    labelled,
    load_weights,
    one_thread,
    section,
    seeded,
    weights_of,
)

CHECKPOINT_SECONDS = 10
MOST_EXAMPLES = 6000
MOST_UNLABELLED = 500
PRETRAINING_STEPS = 40
PASSES = 10
FEWEST_STEPS, MOST_STEPS = 60, 400
_PRETRAINED = "pretrained"


class Fitting:
    """One network is pretrained without categories, and a copy of it is adapted for each fold.

    If the same run was stopped before, it goes on from there. The ontology must not change meanwhile.
    """

    def __init__(self, ontology: Ontology, folder: Path, seed: int = 0) -> None:
        require_enough_instances(ontology)
        self._ontology, self._seed, self.checkpoint = ontology, seed, folder / CHECKPOINT
        self.known = known_instances(ontology)
        self._neighbourhoods, self._folds = Neighbourhoods(ontology), Folds(ontology, self.known)
        filed = (
            name for name, own in ontology.instances.items() if not ontology.categories.keys().isdisjoint(own)
        )
        self._taught = sample(filed, MOST_EXAMPLES)
        self._steps = int(np.clip(math.ceil(PASSES * len(self._taught) / BATCH), FEWEST_STEPS, MOST_STEPS))
        facts = sorted(fact.sort_key() for fact in ontology.facts)
        self._run = store.digest([ontology.categories, ontology.instances, facts, seed])
        found = store.load(self.checkpoint, str)
        # By stage: the weights of those that are done, and under "now" the trainer of the next.
        self._saved = found[0] if found and found[1] == self._run else {}
        self._trainer: Trainer[Any] | None = None

    @property
    def weights(self) -> store.Arrays:
        """Once the steps have run out."""
        return labelled({str(fold): section(self._saved, str(fold)) for fold in range(FOLDS)})

    def steps(self) -> Generator[tuple[str, float], None, None]:
        """Yields the activity and the share done. However it ends, it leaves a checkpoint."""
        saved = time.monotonic()
        try:
            with one_thread():
                for progress in self._work():
                    yield progress
                    if time.monotonic() > saved + CHECKPOINT_SECONDS:
                        self._save()
                        saved = time.monotonic()
        finally:
            self._save()

    def _work(self) -> Iterator[tuple[str, float]]:
        head = PRETRAINING_STEPS / (PRETRAINING_STEPS + FOLDS * self._steps)
        if not section(self._saved, _PRETRAINED):
            network = seeded(InstanceNetwork, self._seed).to(best_device())
            for done in self._teach(_PRETRAINED, network, self._pretrainer(network)):
                yield "Learning from the facts", head * done
        for fold in range(FOLDS):
            if not section(self._saved, str(fold)):
                network = seeded(InstanceNetwork, self._seed)
                load_weights(network, section(self._saved, _PRETRAINED))
                for done in self._teach(str(fold), network, self._adapter(network, fold)):
                    yield "Learning the categories", head + (1 - head) * (fold + done) / FOLDS

    def _teach(self, stage: str, network: InstanceNetwork, trainer: Trainer[Any]) -> Iterator[float]:
        if resumed := section(self._saved, "now"):
            trainer.restore(resumed)
        self._trainer = trainer
        yield from trainer.steps()
        self._trainer = None
        self._keep("now", {})
        self._keep(stage, weights_of(network))

    def _pretrainer(self, network: InstanceNetwork) -> Trainer[Any]:
        random, blind = np.random.default_rng(self._seed), [lambda _: False]
        names = sample(self._ontology.instances, MOST_UNLABELLED)
        shuffled = (names[place] for place in random.permutation(len(names)))
        graphs = (graph for name in shuffled for graph in self._neighbourhoods.graphs(name, blind))
        families = self._encoded([member for graph in graphs for member in (graph, thinned(graph, random))])
        return Trainer(network, [pretraining(network, families, 2, PRETRAINING_STEPS)], self._seed)

    def _adapter(self, network: InstanceNetwork, fold: int) -> Trainer[Any]:
        ontology, view = self._ontology, self._folds.views[fold]
        names = [name for name in self._taught if view(name)]
        owned = [sorted(ontology.categories.keys() & ontology.instances[name]) for name in names]
        numbers = {category: n for n, category in enumerate(sorted(set().union(*owned)))}
        if not names:
            return Trainer(network, [])
        pupil = seeded(partial(Pupil, network, ontology, list(numbers)), self._seed + fold).to(best_device())
        graphs = self._encoded(
            [graph for name in names for graph in self._neighbourhoods.graphs(name, [view])]
        )
        answers = [[numbers[category] for category in own] for own in owned]
        return Trainer(pupil, [adaptation(pupil, graphs, answers, self._steps)], self._seed + fold)

    def _encoded(self, graphs: list[Graph]) -> Graphs:
        return Encoder(self._neighbourhoods.taxonomy)(graphs).to(best_device())

    def _keep(self, stage: str, arrays: store.Arrays) -> None:
        others = {key: array for key, array in self._saved.items() if not key.startswith(f"{stage}/")}
        self._saved = others | labelled({stage: arrays})

    def _save(self) -> None:
        if self._trainer:
            self._keep("now", self._trainer.checkpoint())
        store.save(self.checkpoint, self._saved, self._run)
