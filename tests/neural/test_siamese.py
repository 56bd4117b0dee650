import pytest
import torch

from marshal_core.model.nest import Graph, Node
from marshal_core.neural.siamese import Embedder
from marshal_core.neural.trainer import seeded
from tests.helpers.networks import VALUES, encode


def described(reading, descriptions):
    nodes = tuple(Node(str(n), "task", description) for n, description in enumerate(descriptions))
    return seeded(lambda: Embedder(32, reading), 0)(encode([Graph("g", nodes)]))[0].detach()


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
