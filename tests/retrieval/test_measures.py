from datetime import UTC, datetime

import pytest

from marshal_core.formats.cases import read_cases, read_measures, read_taxonomy
from marshal_core.model.errors import FileError
from marshal_core.model.nest import AttributeRule, Edge, Graph, Measures, Node
from marshal_core.model.procedures import Link, Procedure, Step, StepKind
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.nesting import graph_of, place_of
from tests.helpers.worlds import world

TAXONOMY = {"tool": [], "wrench": ["tool"], "spanner": ["tool"]}


def similarity(ours, theirs, others=(), rule=None):
    graphs = [Graph(str(n), (Node("n", "task", {"x": v}),)) for n, v in enumerate((ours, theirs, *others))]
    library = Library(graphs, TAXONOMY, Measures({"task.x": rule} if rule else {}))
    return library.compare(graphs[0], ["1"])[0].similarity


@pytest.mark.parametrize(
    ("ours", "theirs", "others", "expected"),
    [
        ("wrench", "spanner", (), 1 / 3),
        ("Remove the screws", "removing a screw", (), 1),
        ("stopped batteries", "stop battery", (), 1),
        ("open valve", "close valve", (), 1 / 3),
        ("!", "!", (), 1),
        (10, "12.0", (20, 0), 0.9),
        (datetime(2020, 1, 1, tzinfo=UTC), "2020-01-02", ("2020-01-05T00:00:00Z",), 0.75),
        (True, False, (), 0),
        (True, 1, (), 0),
        (None, None, (), 1),
        (frozenset({"red", "big"}), frozenset({"big", "old"}), (frozenset(),), 0.5),
        (["red", "big"], ["big", "red"], ([],), 0.75),
        ([], ["red"], (), 1),
        ({"a": "red", "b": {"c": [True]}}, {"b": {"c": [True]}, "z": 1}, (), 0.5),
    ],
)
def test_each_type_has_its_measure(ours, theirs, others, expected):
    assert similarity(ours, theirs, others) == pytest.approx(expected, abs=1e-5)


def test_rules_change_the_measure():
    assert similarity("open valve", "close valve", rule=AttributeRule("exact")) == 0
    assert similarity("wrench", "spanner", rule=AttributeRule("text")) == 0
    assert similarity(["red", "big"], ["big", "red"], rule=AttributeRule("set")) == 1
    assert similarity("red", "big", rule=AttributeRule(weight=0)) == 1


def test_an_edge_scores_its_ends_times_its_own_description():
    def graph(name, role):
        return Graph(
            name, (Node("a", "data"), Node("b", "task")), (Edge("a", "b", "data-flow", {"role": role}),)
        )

    query = graph("query", "main input")
    assert Library([graph("case", "input")]).compare(query, ["case"])[0].similarity == pytest.approx(2.5 / 3)


def test_a_fragment_maps_onto_the_like_steps_and_objects_of_a_procedure():
    def job(*lines):
        return Procedure(
            steps=tuple(Step(StepKind.ACTION, links=(Link(a, (x,)),)) for a, x in map(str.split, lines))
        )

    ontology = world(["pump part", "fan part"], ["p1 pump", "p2 pump", "f1 fan"])
    jobs = {"pump": job("stop f1", "stop p1", "drain p1"), "fan": job("stop f1", "drain f1")}
    library = Library([graph_of(ontology, *pair) for pair in jobs.items()], ontology.categories)
    best = library.retrieve(graph_of(ontology, "new", job("stop p2", "drain p2"))).matches[0]
    assert best.case == "pump"
    assert {place_of(a): place_of(b) for a, b in best.mapping.items() if place_of(a)} == {
        (0,): (1,),
        (1,): (2,),
    }
    assert best.mapping["object:p2"] == "object:p1"


def test_a_library_reads_the_same_from_windows(tmp_path):
    (path := tmp_path / "cases.jsonl").write_bytes(
        b'\xef\xbb\xbf{"id":"a","nodes":[{"id":"n","type":"task"}]}\r\n\r\n'
    )
    (tmp_path / "taxonomy.json").write_text('{"wrench": ["tool"]}')
    assert read_cases(path) == [Graph("a", (Node("n", "task"),))]
    assert read_taxonomy(path) == {"tool": [], "wrench": ["tool"]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "a", "nodes": []}', "Two graphs"),
        ('{"id": "b"', "not a graph"),
        ('{"id": "b", "nodes": [], "edges": [{"source": "x", "target": "y", "type": "t"}]}', "not there"),
        (
            '{"id": "b", "nodes": [{"id": "n", "type": "t", "semantic": {"x": '
            + "[" * 50
            + "]" * 50
            + "}}]}",
            "nested",
        ),
    ],
)
def test_a_broken_library_names_the_line(tmp_path, line, cause):
    (path := tmp_path / "cases.jsonl").write_text('{"id": "a", "nodes": []}\n' + line, "utf-8")
    with pytest.raises(FileError, match=f":2: .*{cause}"):
        read_cases(path)


def test_measures_are_read_from_their_file(tmp_path):
    (path := tmp_path / "similarity.toml").write_text(
        'version = 1\n[task.settings]\nweight = 3\nunit.measure = "exact"'
    )
    assert read_measures(path).rules == {
        "task.settings": AttributeRule(weight=3),
        "task.settings.unit": AttributeRule("exact"),
    }
    for text, cause in (
        ("version = 2", "newer"),
        ("version = 1\n[task.x]\nwieght = 2", "wieght"),
        ("[x", "line 1|end of"),
    ):
        path.write_text(text, "utf-8")
        with pytest.raises(FileError, match=cause):
            read_measures(path)
