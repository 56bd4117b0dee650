"""Every network by name, with how it is trained."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from marshal_core.model.nest import Graph
from marshal_core.neural.alignment import Aligner
from marshal_core.neural.augmentation import FAMILY, family
from marshal_core.neural.encoding import Encoder
from marshal_core.neural.labels import Labels
from marshal_core.neural.layers import Network
from marshal_core.neural.lessons import Recipe, pretraining, supervised
from marshal_core.neural.overlap import Overlap
from marshal_core.neural.siamese import GEM, GMN
from marshal_core.neural.trainer import Trainer, best_device, seeded

PRETRAINING_STEPS = 150


class Variant(NamedTuple):
    build: Callable[[], Network[Any]]
    recipe: Recipe


_GEM = Recipe(steps=800, passes=100, queries=16, cases=48, rate=0.005)
_GMN = Recipe(steps=900, passes=20, queries=6, cases=8, rate=0.005)

VARIANTS = {
    "sgem-overlap": Variant(Overlap, Recipe(700, passes=100, queries=16, cases=48, rate=0.02, ranking=0.5)),
    "sgmn-align": Variant(Aligner, Recipe(600, passes=6, queries=2, cases=48, rate=0.02, ranking=0.5)),
    "sgem": Variant(GEM, _GEM),
    "sgem-tree": Variant(lambda: GEM("tree"), _GEM),
    "sgmn": Variant(GMN, _GMN),
    "sgmn-tree": Variant(lambda: GMN("tree"), _GMN),
    "sgmn-const": Variant(lambda: GMN(constrained=True), _GMN),
    "sgmn-tree-const": Variant(lambda: GMN("tree", constrained=True), _GMN),
    "sgem-projected": Variant(lambda: GEM(projected=True), _GEM),
    "sgem-structure": Variant(lambda: GEM("structure"), _GEM),
}


def trainer_for(
    variant: Variant,
    graphs: Sequence[Graph],
    encoder: Encoder,
    labels: Labels,
    seed: int = 0,
    pretrain: bool = False,
    scale: float = 1,
) -> Trainer[Network[Any]]:
    """Only the papers' networks are pretrained. Marshal's own begin as a rough similarity already."""
    device = best_device()
    network = seeded(variant.build, seed).to(device)
    recipe = variant.recipe._replace(steps=math.ceil(variant.recipe.steps * scale))
    lessons = [supervised(network, encoder(graphs).to(device), labels.training, labels.validation, recipe)]
    if pretrain and isinstance(network, GEM | GMN):
        random = np.random.default_rng(seed)
        families = encoder([member for place in labels.taught for member in family(graphs[place], random)])
        lessons.insert(
            0, pretraining(network, families.to(device), FAMILY, math.ceil(PRETRAINING_STEPS * scale))
        )
    return Trainer(network, lessons, seed)
