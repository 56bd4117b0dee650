"""Plans as planners print them, and merge conflicts in any text."""

import pytest

from marshal_core.formats.documents.reader import import_document
from marshal_core.formats.pddl.plans import read_plan
from marshal_core.formats.pddl.sources import PddlSources
from marshal_core.formats.rdf import triples
from marshal_core.formats.tables.reading import read_sheets
from marshal_core.model.assessment import FaultKind
from marshal_core.model.errors import FileError
from marshal_core.model.procedures import StepKind
from marshal_core.simulation.checking import assess
from marshal_core.workspace.importing import holds_a_plan
from tests.helpers.workshop import world_from

RIG = world_from(
    """(define (domain rig) (:types valve pump)
    (:predicates (is_open ?v - valve) (running ?p - pump)) (:functions (turns))
    (:action open :parameters (?v - valve) :precondition (not (is_open ?v))
      :effect (and (is_open ?v) (increase (turns) 1)))
    (:action shut :parameters (?v - valve) :effect (not (is_open ?v)))
    (:action start :parameters (?p - pump ?v - valve) :precondition (is_open ?v) :effect (running ?p)))""",
    """(define (problem p) (:domain rig) (:objects v1 v2 - valve p1 - pump) (:init (= (turns) 0))
    (:goal (running p1)))""",
)
PRINTED = {
    "ff": """ff: parsing domain file\ndomain 'RIG' defined\nCueing down from goal distance: 2
ff: found legal plan as follows\n\nstep    0: OPEN V1\n        1: START P1 V1\n        2: REACH-GOAL
plan cost: 2.000000\n\ntime spent:    0.00 seconds instantiating 5 easy, 0 hard action templates""",
    "ff, cut out": "step    0: OPEN V1\n        1: START P1 V1\n",
    "fast downward": """Parsing... [0.000s CPU, 0.001s wall-clock]\nConducting search, (real) bound = 9
[t=0.01s, 9 KB] Actual search time: 0.0s\nopen v2 (1)\nopen v1 (1)\nstart p1 v1 (1)
[t=0.01s, 9 KB] Plan length: 3 step(s).\n[t=0.02s, 9 KB] Actual search time: 0.0s
open v1 (1)\nstart p1 v1 (1)\n[t=0.02s, 9 KB] Plan length: 2 step(s).
Completely explored state space -- no solution!\n[t=0.03s, 9 KB] Actual search time: 0.0s""",
    "fast downward's files": """(open v2)\n(open v1)\n(start p1 v1)\n; cost = 3 (unit cost)
(open v1)\n(start p1 v1)\n; cost = 2 (unit cost)\n""",
    "lpg": """Searching ('.' = every 50 search steps):\n solution found:\n\nPlan computed:
   Time: (ACTION) [action Duration; action Cost]\n 0.0000: (OPEN V1) [D:1.00; C:1.00]
 1.0000: (START P1 V1) [D:1.00; C:1.00]\n\nSolution number: 1\nTotal time:      0.01""",
    "optic": """Constructing lookup tables: [10%] [100%]\n\x1b[01;34mNo analytic limits found\x1b[00m
b (2.000 | 1.000)b (1.000 | 2.000)(G)\n; Plan found with metric 3\n; Time 0.00
0.000: (open v2)  [1.000]\n0.001: (open v1)  [1.000]\n1.002: (start p1 v1)  [1.000]\n
 * All goal deadlines now no later than 2.002\n;;;; Solution Found\n; Cost: 2
0.000: (open v1)  [1.000]\n1.001: (start p1 v1)  [1.000]""",
    "enhsp": """Grounding..\nh(I):2.0\nProblem Solved\n\nFound Plan:\n0: (open v1)\n0: -----waiting---- [2.0]
2.0: (start p1 v1)\n\nPlan-Length:3\nMetric (Search):2.0""",
    "madagascar": "PLAN FOUND: 1 steps\nSTEP 0: open(v1) start(p1,v1)\n2 actions in the plan.",
}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (path := tmp_path / "job.txt").write_bytes(text.encode())
        return read_plan(path, RIG.ontology, **options)

    return read


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("planner", PRINTED)
def test_the_last_plan_is_picked_out_of_what_a_planner_printed(read, tmp_path, planner, ending):
    plan = read("\ufeff" + PRINTED[planner].replace("\n", ending))
    assert holds_a_plan(tmp_path / "job.txt")
    assert plan == read("(open v1) (start p1 v1)")
    assert assess(RIG, plan).valid is True


def test_a_list_of_steps_is_no_planners_output(tmp_path):
    (path := tmp_path / "job.txt").write_text("step 0: Put on gloves\n1: OPEN V1\nTighten the nuts (4)\n")
    assert not holds_a_plan(path)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Found Plan:\n0: (open v1)\nshut v1\n2: (start p1 v1)\nPlan-Length:3", 3, "Expected an action"),
        ("Found Plan:\n0: (open v1)\n1: (start p1 v1)\n2: (shut v", 4, "Expected an action"),
        ("Found Plan:\n0: (shut v\n1: (open v1)\n2: (start p1 v1)", 2, "Expected an action"),
        ("0: (open v1)\n1: (start p1 v1)\n\n0: (open v1)\n1: (start p1 v1)", 4, "begin again"),
        ("Completely explored state space -- no solution!\nActual search time: 0s", None, "no plan"),
    ],
)
def test_what_cannot_be_told_is_refused_with_its_line(read, text, line, cause):
    with pytest.raises(FileError, match=cause) as raised:
        read(text)
    assert raised.value.line == line


def test_a_planner_may_find_that_there_is_nothing_to_do(read):
    assert read("ff: goal can be simplified to TRUE. The empty plan solves it").steps == ()


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ("0: (open v1)\n0: (start p1 v1)", False),
        ("0: (open v1)\n1: (start p1 v1)\n1.0: (shut v1)", False),
        ("0: (open v1)\n1: (start p1 v1)\n2: (open v2)\n2: (shut v2)", False),
        ("0: (open v1)\n0: (open v2)\n1: (start p1 v1)\n1: (shut v2)", True),
        ("0: (open v1)\n(start p1 v1)", True),
    ],
)
def test_actions_at_one_instant_must_not_interfere(read, text, valid):
    assessment = assess(RIG, read(text))
    assert assessment.valid is valid
    assert {fault.kind for fault in assessment.faults} <= {FaultKind.CONFLICT}
    assert {step.kind for step in read(text, in_turn=True).steps} == {StepKind.ACTION}


CONFLICT = "{0}\n<<<<<<< HEAD\n{1}\n=======\n{1}\n>>>>>>> other\n{2}"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "parts", "reader"),
    [
        ("d.pddl", ("(define (domain d) (:types", "a", "))"), lambda p: PddlSources({p: p.read_bytes()})),
        ("job.plan", ("Found Plan:", "0: (open v1)", ""), lambda p: read_plan(p, RIG.ontology)),
        ("job.md", ("# Job", "1. Open v1", ""), import_document),
        ("tags.csv", ("id,kind", "v1,valve", ""), read_sheets),
        ("o.ttl", ('<a:a> <a:b> """', "text", '""" .'), lambda p: triples.parse(p, p.read_bytes())),
    ],
)
def test_a_merge_conflict_is_refused_with_its_line(tmp_path, name, parts, reader, ending):
    (path := tmp_path / name).write_bytes(CONFLICT.format(*parts).replace("\n", ending).encode())
    with pytest.raises(FileError, match=f"{name}:2:1: A merge conflict"):
        reader(path)


def test_a_row_of_equals_signs_is_a_conflict_in_pddl_and_underlines_a_title_in_text(tmp_path):
    with pytest.raises(FileError, match=":2:1: A merge conflict"):
        PddlSources({tmp_path / "d.pddl": b"(define (domain d) (:types a\n=======\nb))"})
    (path := tmp_path / "job.md").write_text("Restart\n=======\n\n1. Open v1\n")
    assert import_document(path).procedure.title == "Restart"
