from marshal_core.model.nest import Edge, Graph
from marshal_core.retrieval.nesting import beginning, tasks_in_order
from tests.helpers.libraries import chain


def test_tasks_follow_the_flow_and_a_loop_loses_none():
    graph = chain("g", "abcd")
    looped = Graph("g", graph.nodes, (*graph.edges, Edge("t2", "t1", "control-flow")))
    assert [task.id for task in tasks_in_order(graph)] == ["t0", "t1", "t2", "t3"]
    assert sorted(task.id for task in tasks_in_order(looped)) == ["t0", "t1", "t2", "t3"]
    assert [task.id for task in tasks_in_order(beginning(graph, ["t0", "t1"]))] == ["t0", "t1"]
