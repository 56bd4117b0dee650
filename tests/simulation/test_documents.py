"""Checking, running, finding and comparing procedures that are documents."""

import pytest
from msgspec import structs

from marshal_core.authoring.reading.confirmations import Confirmable, confirmed, doubts
from marshal_core.authoring.reading.linker import Linker
from marshal_core.authoring.reuse.versions import compare
from marshal_core.authoring.runs.progress import RunProgress
from marshal_core.authoring.runs.start import begin
from marshal_core.formats import runs
from marshal_core.formats.procedures.text import loads
from marshal_core.model.assessment import FaultKind, Status, headline
from marshal_core.model.changes import Delete, SetProcedure
from marshal_core.model.names import Kind, Ref
from marshal_core.model.passages import work_only
from marshal_core.model.procedures import Procedure, outline, replaced, spliced
from marshal_core.model.records import Stamp
from marshal_core.model.renaming import Merge, Rename
from marshal_core.retrieval.nesting import graph_of
from marshal_core.simulation.checking import assess
from marshal_core.simulation.listing import mismatches, with_listed
from marshal_core.simulation.world import World
from marshal_core.text.materials import term_named
from marshal_core.workspace.workspace import Workspace

DOMAIN = """(define (domain shop) (:requirements :strips :typing) (:types pump tool - object wrench - tool)
  (:predicates (loose ?p - pump))
  (:action unbolt :parameters (?p - pump ?w - wrench) :precondition (and) :effect (loose ?p)))"""
PROBLEM = """(define (problem p) (:domain shop)
  (:objects pump_a - pump wrench_1 wrench_2 - wrench torch - tool) (:init) (:goal (and)))"""
JOB = """Marshal procedure 2
- heading: Scope
    - prose: Skip nothing. See <procedure wash>Washing</procedure> and step <see u>1</see>.
- heading: Materials
    - material: Wrench 1
        item: wrench_1
    - material: Lint-free towels
- heading: 3. Procedure
    - Unbolt pump A with wrench 1
        anchor: u
        do: unbolt(pump_a, wrench_1)
        - table:
            row: Bolt | 5 N·m
        - note: Have a towel ready.
"""


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "domain.pddl").write_text(DOMAIN, "utf-8")
    (tmp_path / "problem.pddl").write_text(PROBLEM, "utf-8")
    workspace = Workspace.open([tmp_path])
    workspace.history.do("", [SetProcedure("job", loads(JOB)), SetProcedure("wash", Procedure("Washing"))])
    return workspace


def faults(workspace, procedure=None):
    found = assess(World(workspace.ontology), procedure or workspace.ontology.procedures["job"])
    assert found.valid is not bool(found.faults)
    assert {fault.kind for fault in found.faults} <= {FaultKind.REFERENCE}
    return [fault.message for fault in found.faults]


def test_only_steps_are_counted(shop):
    assert headline(assess(World(shop.ontology), loads(JOB))) == "1 of 1 step checked; no faults"


def test_a_heading_governs_its_steps_until_it_is_confirmed(shop):
    world, job = (
        World(shop.ontology),
        loads(JOB.replace("heading: 3. Procedure", "heading: Only if it leaks")),
    )
    found = assess(world, job)
    assert found.statuses == {(2, 0): Status.UNCHECKED}
    assert "the heading “Only if it leaks”" in found.unchecked[2, 0]
    assert doubts(world, job) == {(2,): Confirmable.HEADING}
    assert assess(world, replaced(job, (2,), confirmed(job.steps[2]))).valid


@pytest.mark.parametrize(("words", "status"), [("Unbolt the pump", "valid"), ("Drain the pump", "assumed")])
def test_a_heading_is_accounted_for_by_the_steps_under_it(shop, words, status):
    job = loads(JOB.replace("3. Procedure", words))
    assert assess(World(shop.ontology), job).statuses[2, 0] == status


def test_a_step_that_is_struck_through_does_not_pass(shop):
    job = loads(JOB.replace("Unbolt pump A with wrench 1", "<s>Unbolt pump A with wrench 1</s>"))
    (fault,) = assess(World(shop.ontology), job).faults
    assert (fault.place, "struck through" in fault.message) == ((2, 0), True)


def test_a_reference_whose_target_is_gone_is_a_fault(shop):
    assert faults(shop) == []
    assert faults(shop, spliced(loads(JOB), (2,), 1, [])) == [
        "A paragraph under “Scope” refers to “1”, but what that stood for is gone."
    ]
    shop.history.do("", [Delete(Kind.PROCEDURE, "wash")])
    assert faults(shop) == ["A paragraph under “Scope” refers to “Washing”, but there is no such procedure."]


def test_references_and_materials_follow_renames_and_merges(shop):
    changes = [Rename(Kind.PROCEDURE, "wash", "rinse"), Merge(Kind.INSTANCE, "wrench_1", "wrench_2")]
    shop.history.do("", [*changes, SetProcedure("rinse", Procedure("Cleaning up"))])
    job = shop.ontology.procedures["job"]
    assert job.step((0, 0)).text == "Skip nothing. See Cleaning up and step 1."
    assert (job.step((1, 0)).text, job.step((1, 0)).material.term.name) == ("Wrench 2", "wrench_2")
    assert faults(shop) == []


def test_a_new_title_leaves_an_approved_procedure_as_it_was_approved(shop):
    approved = structs.replace(loads(JOB), approval=Stamp("Lead", "2026-01-01"))
    shop.history.do("", [SetProcedure("job", approved), SetProcedure("wash", Procedure("Purging"))])
    assert shop.ontology.procedures["job"] == approved


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Wrench 2 (calibrated)", Ref(Kind.INSTANCE, "wrench_2")),
        ("2 x wrenches", Ref(Kind.CATEGORY, "wrench")),
        ("Torch, with spare cells", Ref(Kind.INSTANCE, "torch")),
        ("10 mm wrench", Ref(Kind.CATEGORY, "wrench")),
        ("Pump oil", None),
    ],
)
def test_an_entry_is_linked_by_its_whole_name(shop, text, term):
    assert term_named(World(shop.ontology).lexicon, text) == term


def test_an_import_links_materials(shop):
    linked = Linker(shop.ontology).link_all(loads("Marshal procedure 2\n- material: Torch"))
    assert linked.steps[0].material.term == Ref(Kind.INSTANCE, "torch")


def test_the_list_is_checked_against_the_steps_both_ways(shop):
    world = World(shop.ontology)
    assert mismatches(world, loads(JOB)) == []
    text = JOB.replace("with wrench 1", "with wrench 2").replace("a, wrench_1", "a, wrench_2")
    job = loads(text.replace("a towel", "a cloth") + "    - Look inside with the torch.")
    assert [mismatch.message for mismatch in mismatches(world, job)] == [
        "Step 1 uses “wrench 2”, which is not listed.",
        "Step 2 uses “torch”, which is not listed.",
        "“Wrench 1” is listed, but no step mentions it.",
        "“Lint-free towels” is listed, but no step mentions it.",
    ]
    assert "torch" not in [mismatch.thing for mismatch in mismatches(world, with_listed(world, job, "torch"))]
    assert mismatches(world, loads(text.replace("item: wrench_1", "any: wrench"))) == []
    assert mismatches(world, spliced(job, (1,), 1, [])) == []


def test_a_run_asks_only_for_steps_and_renumbers_what_it_calls(shop, tmp_path):
    twice = loads("Marshal procedure 2\n- call:\n    do: job()\n- call:\n    do: job()")
    shop.history.do("", [SetProcedure("twice", twice)])
    run = begin(World(shop.ontology), "twice", {}, Stamp("Me", "2026-01-01"))
    assert RunProgress(run.script).due() == [(0, 2, 0)]
    assert [run.script.step((at, 0, 0)).text[-9:] for at in (0, 1)] == ["step 1.1.", "step 2.1."]
    assert runs.RunReader().read(runs.dumps(run), tmp_path) == run


def test_graphs_and_diagrams_hold_only_the_work(shop):
    nodes = graph_of(shop.ontology, "job", loads(JOB)).nodes
    texts = ["3. Procedure", "Unbolt pump A with wrench 1", "Have a towel ready."]
    assert [node.semantic["text"] for node in nodes if "text" in node.semantic] == texts
    assert [step.text for _, step in outline(tuple(work_only(loads(JOB).steps)))] == texts


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("5 N·m", "6 N·m", "the content of a table after step 1 changed to “Bolt | 6 N·m”"),
        ("Skip nothing", "Skip <b>nothing</b>", "the formatting of a paragraph under “Scope” changed"),
        (
            "item: wrench_1",
            "item: wrench_1\n        amount: 2",
            "the amount of the material “Wrench 1” changed",
        ),
    ],
)
def test_a_difference_in_any_part_is_reported(shop, old, new, said):
    before = shop.ontology.copy()
    shop.history.do("", [SetProcedure("job", loads(JOB.replace(old, new)))])
    (difference,) = compare(before, shop.ontology)
    assert said in difference.sentence
