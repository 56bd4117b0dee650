"""Awkward values and graphs, and networks with random weights to try them on."""

from datetime import datetime

import torch

from marshal_core.model.nest import Edge, Graph, Node
from marshal_core.neural.batches import GraphEncoder
from marshal_core.neural.procedures import VARIANTS
from marshal_core.neural.trainer import seeded
from tests.helpers.libraries import TAXONOMY

encode = GraphEncoder(TAXONOMY)
VALUES = [
    *("pump", "valve", "a pump that leaks", "größer 泵", "", 2, 2.5, -1e300, True, False, None),
    *(
        datetime(2024, 5, 1),
        "2031-05-01",
        ["a", "b"],
        ["b", "a"],
        frozenset("ac"),
        {"inner": {"deep": [1, 2]}},
    ),
]
ODD = [
    Graph("empty", ()),
    Graph("bare", (Node("a", "task"),)),
    Graph("loops", (Node("a", "unheard of"),), (Edge("a", "a", "new", {"role": "tool"}),) * 2),
    Graph("values", tuple(Node(str(n), "task", {"name": value}) for n, value in enumerate(VALUES))),
]


def network(name):
    """With every weight moved, so that no part is silent."""

    def build():
        built = VARIANTS[name].build().requires_grad_(False)
        for weights in built.parameters():
            weights += torch.randn_like(weights) / 20
        return built

    return seeded(build, 0)
