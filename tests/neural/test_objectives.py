import numpy as np
import pytest
import torch

from marshal_core.model.nest import Edge, Graph, Node
from marshal_core.neural.objectives import (
    FAMILY,
    delete_edge,
    family,
    pretraining,
    ranking_loss,
    swap_tasks,
    triplet_loss,
)
from marshal_core.neural.procedures import VARIANTS
from marshal_core.neural.trainer import Trainer, seeded
from tests.helpers.libraries import workflows
from tests.helpers.networks import ODD, encode

GRAPHS = workflows(60)


def test_the_ranking_loss_is_of_order_alone():
    true = torch.tensor([[0.1, 0.5, 0.9]])
    assert ranking_loss(true + 0.3, true) == 0
    assert ranking_loss(torch.tensor([[0.5, 0.1, 0.9]]), true) == pytest.approx((0.4 + 0.02) / 3)


def test_the_triplet_loss_is_met_by_a_far_negative():
    east, north = torch.eye(2)[:, None]
    assert (triplet_loss(east, east, north), triplet_loss(east, north, east)) == (0, 2.5)


def test_swapping_reorders_two_neighbours_and_deleting_takes_one_type():
    flow = (Edge("a", "b", "control-flow"), Edge("b", "c", "control-flow"))
    graph = Graph("g", tuple(Node(name, "task") for name in "abc"), (*flow, Edge("a", "c", "part-of")))
    swapped = [swap_tasks(graph, np.random.default_rng(seed)) for seed in range(12)]
    assert {tuple(e.source + e.target for e in g.edges) for g in swapped} == {
        ("ba", "ac", "ac"),
        ("ac", "cb", "ac"),
    }
    assert delete_edge(graph, np.random.default_rng(0)).edges == flow
    assert swap_tasks(ODD[1], np.random.default_rng(0)) == ODD[1]


@pytest.mark.parametrize("name", ["sgem", "sgmn"])
def test_pretraining_tells_a_graphs_variants_from_other_graphs(name):
    random, network = np.random.default_rng(0), seeded(VARIANTS[name].build, 0)
    objective = pretraining(
        network, encode([one for graph in GRAPHS for one in family(graph, random)]), FAMILY, 30
    )
    with torch.no_grad():
        before = objective.error()
    list(Trainer(network, [objective]).steps())
    with torch.no_grad():
        assert objective.error() < before / 4
