from itertools import product

import torch

from marshal_core.neural import alignment
from tests.helpers.libraries import workflows
from tests.helpers.networks import encode, network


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
