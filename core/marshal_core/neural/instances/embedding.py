"""The trained networks of all folds, over one state of an ontology."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
import torch

from marshal_core.model.facts import Fact
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Scores
from marshal_core.neural.encoding import Encoder
from marshal_core.neural.instances.folds import FOLDS, Folds
from marshal_core.neural.instances.neighbourhoods import Neighbourhoods
from marshal_core.neural.instances.network import WIDTH, InstanceNetwork
from marshal_core.neural.store import Arrays
from marshal_core.neural.trainer import load_weights, one_thread, section, seeded

BLOCK = 1024


class InstanceEmbedding:
    """A `similarity.Embedding`. The ontology may be later than the one trained on, but must not change."""

    def __init__(self, weights: Arrays, known: dict[str, str], ontology: Ontology) -> None:
        self._neighbourhoods, self._folds = Neighbourhoods(ontology), Folds(ontology, known)
        self._networks = [seeded(InstanceNetwork, 0) for _ in range(FOLDS)]
        for fold, network in enumerate(self._networks):
            load_weights(network, section(weights, str(fold)))

    def judges(self, name: str) -> Sequence[int]:
        return self._folds.judges(name)

    def vectors(self, names: Sequence[str], facts: Collection[Fact] | None = None) -> Scores:
        blocks = (self._embed(names[start : start + BLOCK], facts) for start in range(0, len(names), BLOCK))
        return np.concatenate([np.zeros((0, FOLDS, WIDTH), np.float32), *blocks])

    def _embed(self, names: Sequence[str], facts: Collection[Fact] | None) -> Scores:
        describe, views = self._neighbourhoods.graphs, self._folds.views
        graphs = list(chain.from_iterable(describe(name, views, facts) for name in names))
        encoded = Encoder(self._neighbourhoods.taxonomy)(graphs)
        with torch.inference_mode(), one_thread():
            found = [
                network.embed(encoded.take(torch.arange(fold, len(graphs), FOLDS)))
                for fold, network in enumerate(self._networks)
            ]
            return torch.stack(found, 1).numpy()
