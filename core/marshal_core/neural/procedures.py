"""The networks for procedures: every variant by name, its training, and its use in retrieval."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Measures, Taxonomy
from marshal_core.model.training import Subject
from marshal_core.neural import store, validation
from marshal_core.neural.alignment import AlignmentNetwork
from marshal_core.neural.batches import GraphEncoder
from marshal_core.neural.cards import (
    DEFAULTS,
    MOST_NODES,
    DataDigest,
    ModelCard,
    SavedModel,
    graph_digest,
    model_file,
    trainable_graphs,
)
from marshal_core.neural.labels import PairLabels, label, pair_work, plan_labels, unlabelled
from marshal_core.neural.layers import Network
from marshal_core.neural.objectives import FAMILY, Hyperparameters, family, pretraining, supervised
from marshal_core.neural.overlap import OverlapNetwork
from marshal_core.neural.siamese import GEM, GMN
from marshal_core.neural.trainer import (
    Trainer,
    TrainingRun,
    best_device,
    load_weights,
    one_thread,
    seeded,
    weights_of,
)
from marshal_core.retrieval.arrays import Floats
from marshal_core.retrieval.library import Library
from marshal_core.text.tagging.tagger import Tagger

PRETRAINING_STEPS = 150
# How many nodes of cases are indexed together. Few bound the memory of a network that matches them.
CHUNK, MATCHING_CHUNK = 100_000, 2500
# Progress is counted in models. This much labelling work takes about as long as one.
_LABELLING = 50e6
_TRAINING_SHARE = 0.85  # of a model's time; the rest goes on validation


class NetworkVariant(NamedTuple):
    """How to build a network, and how to train it."""

    build: Callable[[], Network[Any]]
    hyperparameters: Hyperparameters


_OVERLAP = Hyperparameters(steps=700, passes=100, queries=16, cases=48, rate=0.02, ranking=0.5)
_ALIGN = Hyperparameters(steps=600, passes=6, queries=2, cases=48, rate=0.02, ranking=0.5)
_GEM = Hyperparameters(steps=800, passes=100, queries=16, cases=48, rate=0.005)
_GMN = Hyperparameters(steps=900, passes=20, queries=6, cases=8, rate=0.005)

VARIANTS = {
    "sgem-overlap": NetworkVariant(OverlapNetwork, _OVERLAP),
    "sgmn-align": NetworkVariant(AlignmentNetwork, _ALIGN),
    "sgem": NetworkVariant(GEM, _GEM),
    "sgem-tree": NetworkVariant(lambda: GEM("tree"), _GEM),
    "sgmn": NetworkVariant(GMN, _GMN),
    "sgmn-tree": NetworkVariant(lambda: GMN("tree"), _GMN),
    "sgmn-const": NetworkVariant(lambda: GMN(constrained=True), _GMN),
    "sgmn-tree-const": NetworkVariant(lambda: GMN("tree", constrained=True), _GMN),
    "sgem-projected": NetworkVariant(lambda: GEM(projected=True), _GEM),
    "sgem-structure": NetworkVariant(lambda: GEM("structure"), _GEM),
}


def trainer_for(
    variant: NetworkVariant,
    graphs: Sequence[Graph],
    encoder: GraphEncoder,
    labels: PairLabels,
    seed: int = 0,
    pretrain: bool = False,
    scale: float = 1,
) -> Trainer[Network[Any]]:
    """A trainer with a fresh network of the variant.

    Only the papers' networks are pretrained. Marshal's own begin as a rough similarity already.
    """
    device = best_device()
    network = seeded(variant.build, seed).to(device)
    hyperparameters = variant.hyperparameters._replace(steps=math.ceil(variant.hyperparameters.steps * scale))
    objectives = [
        supervised(network, encoder(graphs).to(device), labels.training, labels.validation, hyperparameters)
    ]
    if pretrain and isinstance(network, GEM | GMN):
        random = np.random.default_rng(seed)
        families = encoder(
            [member for place in labels.trainable_places for member in family(graphs[place], random)]
        )
        steps = math.ceil(PRETRAINING_STEPS * scale)
        objectives.insert(0, pretraining(network, families.to(device), FAMILY, steps))
    return Trainer(network, objectives, seed)


class NeuralStage:
    """A trained network as a `FirstStage`, with all that does not depend on the query worked out once.

    The cases need not be those that the network was trained on.
    """

    def __init__(self, network: Network[Any], cases: Iterable[Graph], encoder: GraphEncoder) -> None:
        self._network, self._encoder = network, encoder
        self._device = next(network.parameters()).device
        graphs = list(cases)
        self.ids = [graph.id for graph in graphs]
        room = MATCHING_CHUNK if network.matches_nodes else CHUNK
        chunks = np.cumsum([len(graph.nodes) for graph in graphs]) // room
        with torch.inference_mode(), one_thread():
            self._chunks = [
                network.index(encoder([graphs[p] for p in np.flatnonzero(chunks == chunk)]).to(self._device))
                for chunk in np.unique(chunks)
            ]

    def scores(self, query: Graph) -> Floats:
        if self._network.matches_nodes and len(query.nodes) > MOST_NODES:
            raise MarshalError(f"{query.id} is too large for an sGMN: over {MOST_NODES} steps and objects.")
        with torch.inference_mode(), one_thread():
            encoded = self._encoder([query]).to(self._device)
            found = [self._network.score(encoded, chunk)[0].cpu().numpy() for chunk in self._chunks]
        return np.concatenate([np.zeros(0, np.float32), *found]).clip(0, 1)


def saved_stage(
    saved: SavedModel,
    cases: Iterable[Graph],
    taxonomy: Taxonomy,
    measures: Measures = Measures(),
    tagger: Tagger | None = None,
) -> NeuralStage:
    """A saved model as a first stage over these cases."""
    network = seeded(VARIANTS[saved.card.report.name].build, 0)
    load_weights(network, saved.weights)
    return NeuralStage(network, cases, GraphEncoder(taxonomy, measures, tagger))


class ProcedureTraining(TrainingRun):
    """The run that labels pairs of a library's graphs, and then trains and validates each named model.

    `scale` multiplies the budgets of labels and steps.
    """

    def __init__(
        self,
        library: Library,
        folder: Path,
        names: Sequence[str] = tuple(DEFAULTS.values()),
        seed: int = 0,
        pretrain: bool = False,
        scale: float = 1,
    ) -> None:
        self._library, self._names = library, names
        self._graphs = graphs = trainable_graphs(library.cases.values())
        self._encoder = GraphEncoder(library.taxonomy, library.measures, library.tagger)
        self._data = DataDigest.of_library(library.cases.values(), library.taxonomy, library.tagger)
        self._labels = plan_labels(graphs, seed, scale)
        self._options = seed, pretrain, scale
        key = store.digest([list(map(graph_digest, graphs)), self._data, library.measures, seed, scale])
        super().__init__(folder, Subject.PROCEDURES, names, [key, names, pretrain])
        # The labels outlast the run, so that another model of the same library needs none made.
        self._labels_file, self._labels_key, self._label_seconds = model_file(folder, "labels"), key, 0.0
        if (found := store.load(self._labels_file, tuple[str, float])) and found[1][0] == key:
            self._labels.fill(found[0])
            self._label_seconds = found[1][1]

    def _work(self) -> Iterator[tuple[str, float]]:
        pairs, left = self._labels.pairs, unlabelled(self._labels)
        labelling = pairs * pair_work(self._graphs) / _LABELLING
        whole, done = labelling + len(self._names), pairs - sum(len(block.cases) for block, _ in left)
        for block, row in left:
            label(self._library, self._graphs, block, row)
            done += len(block.cases)
            yield "Comparing procedures", labelling * done / pairs / whole
        if left:
            self._label_seconds = self._take_seconds()
            self._save()
        for number in range(len(self.reports), len(self._names)):
            for activity, share in self._model(self._names[number]):
                yield activity, (labelling + number + share) / whole

    def _model(self, name: str) -> Iterator[tuple[str, float]]:
        graphs, labels = self._graphs, self._labels
        trainer = trainer_for(VARIANTS[name], graphs, self._encoder, labels, *self._options)
        for done in self._train(name, trainer):
            yield f"Training {name}", _TRAINING_SHARE * done
        # It will answer on the processor, so that is where it is timed against exact search.
        network, results = trainer.network.cpu(), []
        stage = NeuralStage(network, graphs, self._encoder)
        for result in validation.query_results(stage, self._library, graphs, labels, network.matches_nodes):
            results.append(result)
            done = len(results) / len(labels.test.queries)
            yield f"Validating {name}", _TRAINING_SHARE + (1 - _TRAINING_SHARE) * done
        report = validation.report(name, results, self._label_seconds + self._take_seconds())
        self._finish(weights_of(network), ModelCard(report, self._data))

    def _save(self) -> None:
        store.save(self._labels_file, self._labels.arrays, (self._labels_key, self._label_seconds))
        super()._save()
