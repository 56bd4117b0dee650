"""The network for an ontology's instances: an sGEM over neighbourhoods, with a copy for each fold."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import normalize

from marshal_core.analogy.sage import sample
from marshal_core.model.facts import Fact
from marshal_core.model.names import Kind, Ref
from marshal_core.model.nest import Graph
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Scores
from marshal_core.model.training import Subject
from marshal_core.neural import store
from marshal_core.neural.batches import GraphBatch, GraphEncoder
from marshal_core.neural.cards import ONTOLOGY_MODEL, DataDigest, trainable_instances
from marshal_core.neural.layers import Hashed, linear
from marshal_core.neural.neighbourhoods import FOLDS, Folds, Neighbourhoods
from marshal_core.neural.objectives import delete_edge, pretraining
from marshal_core.neural.ragged import pick, total
from marshal_core.neural.siamese import GEM
from marshal_core.neural.store import Arrays
from marshal_core.neural.trainer import (
    Objective,
    Trainer,
    TrainingRun,
    best_device,
    load_weights,
    one_thread,
    seeded,
    weights_of,
)
from marshal_core.text import encoder
from marshal_core.text.name_vectors import NameVectors, telling_words

WIDTH = 64
BATCH = 64
SHARPNESS = 10  # multiplies cosines before the softmax
TOKEN_DROPOUT = 0.15  # the share of a batch's tokens that are blanked, so that no single one is relied on
RATE = 0.005
SPREAD = 0.25  # of the tokens' first vectors
NAME_SPREAD = 0.4
PARTNER_WEIGHT = 0.7  # their weight together, against the subject's
# By `encoding.FORMS`: that an attribute is there says nothing, and its parts say more than its whole value.
_FORM_WEIGHTS = (0, 0.5, 1, 1, 1)
CHUNK = 1024  # instances embedded together
MOST_EXAMPLES = 6000
MOST_UNLABELLED = 500
PRETRAINING_STEPS = 40
PASSES = 10
FEWEST_STEPS, MOST_STEPS = 60, 400


class InstanceNetwork(GEM):
    """An sGEM with one round, which reaches the subject from all of its partners."""

    def __init__(self) -> None:
        super().__init__("tree", width=WIDTH, rounds=1)
        self.subject, self.context = linear(WIDTH, WIDTH), linear(2 * WIDTH, WIDTH, 0.1)
        self.tokens = Hashed(WIDTH, 8191, spread=SPREAD)
        self.meaning = nn.Linear(
            encoder.WIDTH, WIDTH, bias=False
        )  # of instances' and categories' names alike
        nn.init.normal_(self.meaning.weight, std=NAME_SPREAD)

    def embed(self, graphs: GraphBatch, names: Tensor | None = None) -> Tensor:
        """`names` has the vector of each subject's name."""
        states = self.states(graphs)
        whole = self.aggregator(states, graphs.nodes)
        return normalize(
            self.subject(pick(states, graphs.nodes.starts))
            + self.context(whole)
            + self._token_vectors(graphs)
            + (0 if names is None else self.meaning(names))
        )

    def _token_vectors(self, graphs: GraphBatch) -> Tensor:
        """The tokens themselves, past all layers, and each partner's bound to its role.

        So instances that are described alike stay alike, even in a category too small to train on.
        """
        subjects, edges = graphs.nodes.starts, graphs.edges
        nodes = torch.cat([subjects, graphs.ends[0]])
        roles = torch.cat([torch.zeros_like(subjects), edges.columns[0]])
        shares = torch.cat(
            [torch.ones_like(subjects), PARTNER_WEIGHT * pick(edges.sizes, edges.owners).rsqrt()]
        )
        told = graphs.tokens.take(pick(graphs.nodes.columns[1], nodes))
        tokens, _, forms, *_, counts = told.columns
        weights = pick(shares, told.owners) * pick(shares.new_tensor(_FORM_WEIGHTS), forms) * counts.rsqrt()
        vectors = self.tokens(tokens + pick(roles, told.owners)) * (weights * (tokens != 0))[:, None]
        return total(vectors, pick(pick(graphs.nodes.owners, nodes), told.owners), len(graphs))


class PrototypeClassifier(nn.Module):
    """A network with a prototype for each category: the sum of its name, its part and its ancestors."""

    def __init__(
        self, network: InstanceNetwork, ontology: Ontology, categories: Sequence[str], names: Tensor
    ) -> None:
        super().__init__()
        self._names = names
        above = [sorted(ontology.supers(category)) for category in categories]
        numbers = {name: n for n, name in enumerate(sorted({name for names in above for name in names}))}
        self.network, self.parts = network, nn.EmbeddingBag(len(numbers), WIDTH, mode="sum")
        nn.init.normal_(self.parts.weight, std=0.1)
        self._above = torch.tensor([numbers[name] for names in above for name in names])
        self._starts = torch.tensor(np.cumsum([0, *map(len, above[:-1])]))

    def forward(self, graphs: GraphBatch, names: Tensor) -> Tensor:
        """The logarithm of each category's probability."""
        device = self.parts.weight.device
        parts = self.parts(self._above.to(device), self._starts.to(device))
        prototypes = normalize(parts + 0.3 * self.network.meaning(self._names))
        return (SHARPNESS * self.network.embed(graphs, names) @ prototypes.T).log_softmax(1)


def name_vectors(vectors: NameVectors, ontology: Ontology, kind: Kind, names: Iterable[str]) -> Tensor:
    return torch.from_numpy(vectors.of(telling_words(ontology, Ref(kind, name)) for name in names))


def thinned(graph: Graph, random: Generator) -> Graph:
    """A graph less an edge of some type: its positive in a triplet."""
    if not graph.edges:
        return graph
    return delete_edge(graph, random, graph.edges[random.integers(len(graph.edges))].type)


def adaptation(
    classifier: PrototypeClassifier,
    graphs: GraphBatch,
    names: Tensor,
    answers: Sequence[Sequence[int]],
    steps: int,
) -> Objective:
    """The objective of predicting `answers`, which are each graph's categories.

    Small categories come round more often than their share.
    """
    firsts = np.array([own[0] for own in answers])
    chances = np.bincount(firsts)[firsts] ** -0.5

    def loss(random: Generator) -> Tensor:
        chosen = random.choice(len(answers), BATCH, p=chances / chances.sum()).tolist()
        batch = graphs.take(chosen)
        tokens = batch.tokens.columns[0]
        tokens.mul_(tokens.new_tensor(random.random(len(tokens)) > TOKEN_DROPOUT))
        logs: Tensor = classifier(batch, names[chosen])
        true = [answers[place][int(random.integers(len(answers[place])))] for place in chosen]
        return -logs.gather(1, tokens.new_tensor(true)[:, None]).mean()

    return Objective(steps, loss, rate=RATE)


class InstanceEmbedding:
    """The trained networks of all folds, as a `similarity.Embedding`.

    The ontology may be later than the one trained on, but must not change.
    """

    def __init__(self, weights: Arrays, known: dict[str, str], ontology: Ontology) -> None:
        self._neighbourhoods, self._folds = Neighbourhoods(ontology), Folds(ontology, known)
        self._vectors = NameVectors.installed()
        self._networks = [seeded(InstanceNetwork, 0) for _ in range(FOLDS)]
        for fold, network in enumerate(self._networks):
            load_weights(network, store.sections(weights)[str(fold)])

    def judges(self, name: str) -> Sequence[int]:
        return self._folds.judges(name)

    def vectors(self, names: Sequence[str], facts: Collection[Fact] | None = None) -> Scores:
        blocks = (self._embed(names[start : start + CHUNK], facts) for start in range(0, len(names), CHUNK))
        return np.concatenate([np.zeros((0, FOLDS, WIDTH), np.float32), *blocks])

    def _embed(self, names: Sequence[str], facts: Collection[Fact] | None) -> Scores:
        describe, views = self._neighbourhoods.graphs, self._folds.views
        graphs = list(chain.from_iterable(describe(name, views, facts) for name in names))
        encoded = GraphEncoder(self._neighbourhoods.taxonomy)(graphs)
        meant = name_vectors(self._vectors, self._neighbourhoods.ontology, Kind.INSTANCE, names)
        with torch.inference_mode(), one_thread():
            found = [
                network.embed(encoded.take(torch.arange(fold, len(graphs), FOLDS)), meant)
                for fold, network in enumerate(self._networks)
            ]
            return torch.stack(found, 1).numpy()


class FoldTraining(TrainingRun):
    """The run that pretrains one network without categories, and adapts a copy of it for each fold.

    It leaves `weights`, but saves no model: a report takes the curators, which a subclass supplies.
    """

    def __init__(self, ontology: Ontology, folder: Path, seed: int = 0) -> None:
        self._examples = sample(trainable_instances(ontology), MOST_EXAMPLES)
        self._steps = int(np.clip(math.ceil(PASSES * len(self._examples) / BATCH), FEWEST_STEPS, MOST_STEPS))
        self._ontology, self._seed = ontology, seed
        self.data = DataDigest.of_ontology(ontology)
        self.weights: Arrays = {}
        self._neighbourhoods, self._folds = Neighbourhoods(ontology), Folds(ontology, self.data.instances)
        facts = sorted(fact.sort_key() for fact in ontology.facts)
        self._vectors = NameVectors.installed()
        key = ontology.categories, ontology.instances, facts, seed, bool(self._vectors.encoder)
        super().__init__(folder, Subject.ONTOLOGY, [ONTOLOGY_MODEL], key)

    def embedding(self) -> InstanceEmbedding:
        """The trained networks over the ontology, once the steps have run out."""
        return InstanceEmbedding(self.weights, self.data.instances, self._ontology)

    def _work(self) -> Iterator[tuple[str, float]]:
        head = PRETRAINING_STEPS / (PRETRAINING_STEPS + FOLDS * self._steps)
        pretrained = seeded(InstanceNetwork, self._seed).to(best_device())
        for done in self._train("pretrained", self._pretrainer(pretrained)):
            yield "Learning from the facts", head * done
        for fold in range(FOLDS):
            load_weights(network := seeded(InstanceNetwork, self._seed), weights_of(pretrained))
            for done in self._train(str(fold), self._adapter(network, fold)):
                yield "Learning the categories", head + (1 - head) * (fold + done) / FOLDS
            self.weights |= store.joined({str(fold): weights_of(network)})

    def _pretrainer(self, network: InstanceNetwork) -> Trainer[Any]:
        random, blind = np.random.default_rng(self._seed), [lambda _: False]
        names = sample(self._ontology.instances, MOST_UNLABELLED)
        shuffled = (names[place] for place in random.permutation(len(names)))
        graphs = (graph for name in shuffled for graph in self._neighbourhoods.graphs(name, blind))
        families = self._encoded([member for graph in graphs for member in (graph, thinned(graph, random))])
        return Trainer(network, [pretraining(network, families, 2, PRETRAINING_STEPS)], self._seed)

    def _adapter(self, network: InstanceNetwork, fold: int) -> Trainer[Any]:
        ontology, view, seed = self._ontology, self._folds.views[fold], self._seed + fold
        if not (names := [name for name in self._examples if view(name)]):
            return Trainer(network, [])
        owned = [sorted(ontology.categories.keys() & ontology.instances[name]) for name in names]
        numbers = {category: n for n, category in enumerate(sorted(set().union(*owned)))}
        meant, labels = (
            name_vectors(self._vectors, ontology, kind, each).to(best_device())
            for kind, each in ((Kind.INSTANCE, names), (Kind.CATEGORY, list(numbers)))
        )
        model = seeded(partial(PrototypeClassifier, network, ontology, list(numbers), labels), seed).to(
            best_device()
        )
        graphs = [graph for name in names for graph in self._neighbourhoods.graphs(name, [view])]
        answers = [[numbers[category] for category in own] for own in owned]
        return Trainer(model, [adaptation(model, self._encoded(graphs), meant, answers, self._steps)], seed)

    def _encoded(self, graphs: list[Graph]) -> GraphBatch:
        return GraphEncoder(self._neighbourhoods.taxonomy)(graphs).to(best_device())
