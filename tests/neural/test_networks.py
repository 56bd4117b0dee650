import random

import numpy as np
import pytest
import torch
from msgspec.structs import replace

from marshal_core.model.nest import Graph, Node
from marshal_core.neural.cards import DEFAULTS, PROCEDURE_MODELS
from marshal_core.neural.procedures import VARIANTS, NeuralStage
from tests.helpers.libraries import workflows
from tests.helpers.networks import ODD, encode, network


def test_every_name_has_a_network():
    assert tuple(VARIANTS) == PROCEDURE_MODELS


@pytest.mark.parametrize("name", PROCEDURE_MODELS)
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


@pytest.mark.parametrize("name", PROCEDURE_MODELS)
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
@pytest.mark.parametrize("name", PROCEDURE_MODELS)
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


def test_chunks_change_no_score(monkeypatch):
    graphs, net = workflows(9), network("sgmn-align")
    whole = NeuralStage(net, graphs, encode).scores(graphs[0])
    monkeypatch.setattr("marshal_core.neural.procedures.MATCHING_CHUNK", 20)
    assert NeuralStage(net, graphs, encode).scores(graphs[0]) == pytest.approx(whole, abs=1e-5)
    assert len(NeuralStage(net, [], encode).scores(graphs[0])) == 0
