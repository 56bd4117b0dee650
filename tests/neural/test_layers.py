import torch

from marshal_core.model.nest import Graph, Node
from marshal_core.neural.layers import CrossAttention
from tests.helpers.networks import encode


def test_constrained_attention_keeps_to_a_nodes_type():
    left = encode([Graph("l", (Node("a", "task"), Node("b", "control")))])
    right = encode([Graph("r", (Node("a", "data"), Node("b", "task")))])
    ours, theirs = torch.tensor([[1.0, 0], [1, 0]]), torch.tensor([[0.0, 2], [0, 4]])
    assert CrossAttention(left.nodes, right.nodes, True)(ours, theirs)[0].tolist() == [[1, -4], [1, 0]]
    assert CrossAttention(left.nodes, right.nodes, False)(ours, theirs)[0].tolist() == [[1, -3], [1, -3]]
