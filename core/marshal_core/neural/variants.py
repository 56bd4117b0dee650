"""Every network by name, with how it is trained."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from marshal_core.neural.alignment import Aligner
from marshal_core.neural.layers import Network
from marshal_core.neural.lessons import Recipe
from marshal_core.neural.overlap import Overlap
from marshal_core.neural.siamese import GEM, GMN


class Variant(NamedTuple):
    build: Callable[[], Network[Any]]
    recipe: Recipe


_GEM = Recipe(steps=400, queries=16, cases=48, rate=0.005)
_GMN = Recipe(steps=300, queries=6, cases=8, rate=0.005)

VARIANTS = {
    "sgem-overlap": Variant(Overlap, Recipe(steps=1200, queries=16, cases=48, rate=0.01, ranking=0.2)),
    "sgmn-align": Variant(Aligner, Recipe(steps=600, queries=2, cases=48, rate=0.01, ranking=0.2)),
    "sgem": Variant(GEM, _GEM),
    "sgem-tree": Variant(lambda: GEM("tree"), _GEM),
    "sgmn": Variant(GMN, _GMN),
    "sgmn-tree": Variant(lambda: GMN("tree"), _GMN),
    "sgmn-const": Variant(lambda: GMN(constrained=True), _GMN),
    "sgmn-tree-const": Variant(lambda: GMN("tree", constrained=True), _GMN),
    "sgem-projected": Variant(lambda: GEM(projected=True), _GEM),
    "sgem-structure": Variant(lambda: GEM("structure"), _GEM),
}
