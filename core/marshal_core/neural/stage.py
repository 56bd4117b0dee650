"""A trained network over a library, with all that does not depend on the query worked out once."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch

from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph
from marshal_core.neural.encoding import Encoder
from marshal_core.neural.layers import Network
from marshal_core.neural.reports import MOST_NODES, Saved
from marshal_core.neural.trainer import load_weights, one_thread, seeded
from marshal_core.neural.variants import VARIANTS
from marshal_core.retrieval.arrays import Floats
from marshal_core.retrieval.library import Library

# How many nodes of cases are indexed together. Few bound the memory of a network that matches them.
SHELF, MATCHING_SHELF = 100_000, 2500


class NeuralStage:
    """A `macfac.Stage`. The cases need not be those that the network was trained on."""

    def __init__(self, network: Network[Any], cases: Iterable[Graph], encoder: Encoder) -> None:
        self._network, self._encoder = network, encoder
        self._device = next(network.parameters()).device
        graphs = list(cases)
        self.ids = [graph.id for graph in graphs]
        room = MATCHING_SHELF if network.matches_nodes else SHELF
        shelves = np.cumsum([len(graph.nodes) for graph in graphs]) // room
        with torch.inference_mode(), one_thread():
            self._shelves = [
                network.index(encoder([graphs[p] for p in np.flatnonzero(shelves == shelf)]).to(self._device))
                for shelf in np.unique(shelves)
            ]

    def scores(self, query: Graph) -> Floats:
        if self._network.matches_nodes and len(query.nodes) > MOST_NODES:
            raise MarshalError(f"{query.id} is too large for an sGMN: over {MOST_NODES} steps and objects.")
        with torch.inference_mode(), one_thread():
            encoded = self._encoder([query]).to(self._device)
            found = [self._network.score(encoded, shelf)[0].cpu().numpy() for shelf in self._shelves]
        return np.concatenate([np.zeros(0, np.float32), *found]).clip(0, 1)


def saved_stage(saved: Saved, library: Library) -> NeuralStage:
    network = seeded(VARIANTS[saved.card.report.name].build, saved.card.seed)
    load_weights(network, saved.weights)
    return NeuralStage(network, library.cases.values(), Encoder(library.taxonomy, library.measures))
