import random
from itertools import pairwise

from marshal_core.authoring.reuse.forecast import Forecaster
from marshal_core.model.nest import Edge, Graph, Node
from marshal_core.retrieval.nesting import beginning, tasks_in_order


def chain(name, tasks, title=""):
    nodes = [Node(f"t{n}", "task", {"name": task}) for n, task in enumerate(tasks)]
    edges = [Edge(a.id, b.id, "control-flow") for a, b in pairwise(nodes)]
    return Graph(name, (Node("w", "workflow", {"name": title}), *reversed(nodes)), tuple(edges))


def test_tasks_follow_the_flow_and_a_loop_loses_none():
    graph = chain("g", "abcd")
    looped = Graph("g", graph.nodes, (*graph.edges, Edge("t2", "t1", "control-flow")))
    assert [task.id for task in tasks_in_order(graph)] == ["t0", "t1", "t2", "t3"]
    assert sorted(task.id for task in tasks_in_order(looped)) == ["t0", "t1", "t2", "t3"]
    assert [task.id for task in tasks_in_order(beginning(graph, ["t0", "t1"]))] == ["t0", "t1"]


def test_the_forecast_looks_further_back_than_the_last_task():
    rng = random.Random(0)
    jobs = {"pump": ["drain", "open", "reseal"], "fan": ["unplug", "open", "dust"]}
    cases = [chain(f"{part}{n}", [rng.choice("xyz"), *jobs[part]], part) for part in jobs for n in range(8)]
    forecaster = Forecaster({case.id: case for case in cases})
    for part, (*done, then) in jobs.items():
        best = forecaster.forecast(chain("new", done))[0]
        assert (best.name, best.case[:-1], best.node) == (then, part, "t3")
        assert best.probability > 0.6


def test_a_procedure_is_no_precedent_for_itself():
    forecaster = Forecaster(
        {"own": chain("own", ["open", "secret"]), "other": chain("other", ["open", "close"])}
    )
    assert {forecast.name for forecast in forecaster.forecast(chain("own", ["open"]))} == {"open", "close"}
    assert Forecaster({}).forecast(chain("new", ["open"])) == []
