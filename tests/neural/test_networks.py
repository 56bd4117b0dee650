import random
from datetime import datetime
from itertools import product

import numpy as np
import pytest
import torch
from msgspec.structs import replace

from marshal_core.model.nest import Edge, Graph, Node
from marshal_core.neural import alignment
from marshal_core.neural.augmentation import delete_edge, swap_tasks
from marshal_core.neural.embedders import Embedder
from marshal_core.neural.encoding import Encoder
from marshal_core.neural.layers import CrossAttention
from marshal_core.neural.losses import ranking_loss, triplet_loss
from marshal_core.neural.reports import DEFAULTS, NAMES
from marshal_core.neural.stage import NeuralStage
from marshal_core.neural.trainer import seeded
from marshal_core.neural.variants import VARIANTS
from tests.neural.libraries import TAXONOMY, workflows

encode = Encoder(TAXONOMY)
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


def described(reading, descriptions):
    nodes = tuple(Node(str(n), "task", description) for n, description in enumerate(descriptions))
    return seeded(lambda: Embedder(32, reading), 0)(encode([Graph("g", nodes)]))[0].detach()


def test_every_name_has_a_network():
    assert tuple(VARIANTS) == NAMES


@pytest.mark.parametrize(("reading", "alike"), [("sequence", 0), ("tree", 1)])
def test_every_value_has_its_own_vector_but_a_tree_has_no_order(reading, alike):
    vectors = described(reading, [{"value": value} for value in VALUES])
    assert vectors.isfinite().all()
    assert (torch.pdist(vectors) < 1e-5).sum() == alike


@pytest.mark.parametrize("reading", ["sequence", "tree"])
def test_the_order_of_attributes_means_nothing_and_their_names_do(reading):
    one, reordered, swapped = (
        described(reading, [d]) for d in ({"a": 1, "b": 7}, {"b": 7, "a": 1}, {"a": 7, "b": 1})
    )
    assert torch.equal(one, reordered)
    assert not torch.allclose(one, swapped)


def test_a_batch_holds_each_description_once():
    graph = Graph("g", tuple(Node(str(n), "task", {"name": "ab"[n % 2]}) for n in range(6)))
    batch = encode([graph, *workflows(3)]).take([0, 0])
    assert (len(batch.nodes.owners), len(batch.entries)) == (12, 2)


@pytest.mark.parametrize("name", NAMES)
def test_a_score_depends_on_the_two_graphs_alone(name):
    graphs, net, rng = workflows(3) + ODD, network(name), random.Random(0)
    together = net(encode(graphs), encode(graphs)).numpy()
    assert np.isfinite(together).all()
    for query, case in [(0, 1), (2, 2), (3, 0), (0, 3), (4, 4), (5, 6), (6, 1)]:
        ours, theirs = (
            replace(g, nodes=rng.sample(g.nodes, len(g.nodes)), edges=g.edges[::-1])
            for g in (graphs[query], graphs[case])
        )
        assert net(encode([ours]), encode([theirs])).item() == pytest.approx(together[query, case], abs=1e-4)


@pytest.mark.parametrize("name", NAMES)
def test_only_a_cosine_is_symmetric(name):
    graphs = encode(workflows(4))
    table = network(name)(graphs, graphs)
    assert torch.allclose(table, table.T, atol=1e-6) == (name in ("sgem", "sgem-tree", "sgem-structure"))


@pytest.mark.parametrize("name", ["sgem-overlap", "sgmn-align", "sgem", "sgmn-tree-const"])
def test_every_tensor_is_made_on_the_networks_device(name):
    graphs, net = encode(workflows(2)), network(name)
    expected = net(graphs, graphs)
    with torch.device("meta"):
        assert torch.equal(net(graphs, graphs), expected)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="It needs a GPU.")
@pytest.mark.parametrize("name", NAMES)
def test_a_gpu_gives_the_processors_answers(name):
    graphs, net = workflows(12, longest=10) + ODD, network(name)
    here, there = (
        np.stack(list(map(NeuralStage(net.to(device), graphs, encode).scores, graphs)))
        for device in ("cpu", "cuda")
    )
    # cuDNN's recurrent layers keep only ten bits of each factor.
    assert there == pytest.approx(here, abs=1e-5 if name in DEFAULTS.values() else 2e-3)


@pytest.mark.parametrize("name", ["sgem-overlap", "sgmn-align"])
def test_an_unseen_word_matches_itself(name):
    def about(text):
        return Graph(text, (Node("a", "task", {"name": text}),))

    stage = NeuralStage(network(name), map(about, ["zorp quux", "zorp blin", "fnord blin"]), encode)
    same, half, other = stage.scores(about("zorp quux"))
    assert same > half > other


def test_shelves_change_no_score(monkeypatch):
    graphs, net = workflows(9), network("sgmn-align")
    whole = NeuralStage(net, graphs, encode).scores(graphs[0])
    monkeypatch.setattr("marshal_core.neural.stage.MATCHING_SHELF", 20)
    assert NeuralStage(net, graphs, encode).scores(graphs[0]) == pytest.approx(whole, abs=1e-5)
    assert len(NeuralStage(net, [], encode).scores(graphs[0])) == 0


def test_constrained_attention_keeps_to_a_nodes_type():
    left = encode([Graph("l", (Node("a", "task"), Node("b", "control")))])
    right = encode([Graph("r", (Node("a", "data"), Node("b", "task")))])
    ours, theirs = torch.tensor([[1.0, 0], [1, 0]]), torch.tensor([[0.0, 2], [0, 4]])
    assert CrossAttention(left.nodes, right.nodes, True)(ours, theirs)[0].tolist() == [[1, -4], [1, 0]]
    assert CrossAttention(left.nodes, right.nodes, False)(ours, theirs)[0].tolist() == [[1, -3], [1, -3]]


def test_support_and_its_gradient_equal_the_sum_over_pairs_of_edges():
    query, case = workflows(2)
    index = network("sgmn-align").index(encode([case]))
    pairs = torch.rand(len(case.nodes), len(query.nodes), generator=torch.Generator().manual_seed(0))
    pairs.requires_grad_()
    ours, theirs = ({node.id: n for n, node in enumerate(graph.nodes)} for graph in (query, case))
    expected = torch.zeros_like(pairs)
    for a, b in product(case.edges, query.edges):
        if a.type == b.type:
            source, target = (theirs[a.source], ours[b.source]), (theirs[a.target], ours[b.target])
            expected[source] += pairs[target]
            expected[target] += pairs[source]
    found = alignment.support(pairs, alignment.links_of(encode([query]), index.edge_types), index)
    assert torch.allclose(found, expected)
    assert torch.allclose(
        *(torch.autograd.grad(table.square().sum(), pairs)[0] for table in (found, expected))
    )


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
