from marshal_core.model.nest import Graph, Node
from tests.helpers.libraries import workflows
from tests.helpers.networks import encode


def test_a_batch_holds_each_description_once():
    graph = Graph("g", tuple(Node(str(n), "task", {"name": "ab"[n % 2]}) for n in range(6)))
    batch = encode([graph, *workflows(3)]).take([0, 0])
    assert (len(batch.nodes.owners), len(batch.entries)) == (12, 2)
