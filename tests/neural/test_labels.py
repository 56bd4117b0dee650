from msgspec.structs import replace

from marshal_core.neural.labels import plan_labels
from tests.helpers.libraries import workflows

GRAPHS = workflows(60)


def test_the_split_is_by_graph_and_copies_stay_together():
    graphs = GRAPHS + [replace(graph, id=f"copy of {graph.id}") for graph in GRAPHS]
    labels = plan_labels(graphs, seed=3)
    trainable_places = {place % 60 for block in labels.training for place in (*block.queries, *block.cases)}
    validating, tested = (
        {place % 60 for place in block.queries} for block in (labels.validation, labels.test)
    )
    assert (
        len(trainable_places),
        len(validating),
        len(tested),
        len(trainable_places | validating | tested),
    ) == (45, 6, 9, 60)
