"""Steps and runs follow an action's parameters through SetAction."""

import pytest
from msgspec import structs

from marshal_core.model.changes import SetAction, SetNote
from marshal_core.model.draft import perform
from marshal_core.model.drift import SetRun
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Action, Atom
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Waiver, arguments_of
from marshal_core.model.records import Note, Stamp
from marshal_core.model.runs import LogEntry, Result, Run
from tests.helpers.bay import act, bay_ontology, procedure

STAMP, HELD = Stamp("ana", "2031-02-03T04:05:06"), Atom("held", ("?tool",))
JOB = procedure(
    act("unbolt main_pump big_wrench", waivers=(Waiver(HELD, "It is at hand.", STAMP),)), approval=STAMP
)
ENTRY = LogEntry((0,), Result.DESPITE, arguments=("cabin_fan", "small_wrench"), unmet=(HELD,))


@pytest.fixture
def ontology(tmp_path):
    ontology = bay_ontology(tmp_path, job=JOB)
    perform(ontology, [SetRun("monday", Run(JOB, STAMP, "job", entries=(ENTRY,)))])
    return ontology


def taking(variables):
    return Action(tuple(map(Parameter, variables.split())))


@pytest.mark.parametrize(
    ("variables", "origins", "arguments"),
    [
        ("?tool ?unit", None, ("big_wrench", "main_pump")),
        ("?tool", None, ("big_wrench",)),
        ("?crew ?unit ?tool", None, ("", "main_pump", "big_wrench")),
        ("?unit ?key", None, ("main_pump", "big_wrench")),
        ("?unit ?key", (0, None), ("main_pump", "")),
        ("?a ?b", (1, 0), ("big_wrench", "main_pump")),
    ],
)
def test_arguments_follow_their_parameters_and_only_a_new_order_stays_approved(
    ontology, variables, origins, arguments
):
    perform(ontology, [SetAction("unbolt", taking(variables), origins)])
    job = ontology.procedures["job"]
    assert arguments_of(job.steps[0]) == arguments_of(ontology.runs["monday"].script.steps[0]) == arguments
    is_pure = sorted(arguments) == sorted(arguments_of(JOB.steps[0]))
    assert (job.approval, job.revision) == ((STAMP, 1) if is_pure else (None, 2))


def test_waivers_and_the_log_follow_a_renamed_parameter(ontology):
    perform(ontology, [SetAction("unbolt", taking("?key ?unit"), (1, 0))])
    need = Atom("held", ("?key",))
    assert ontology.procedures["job"].steps[0].waivers[0].need == need
    moved = structs.replace(ENTRY, arguments=("small_wrench", "cabin_fan"), unmet=(need,))
    assert ontology.runs["monday"].entries == (moved,)


@pytest.mark.parametrize("origins", [(0,), (0, 2), (0, -1)])
def test_origins_that_do_not_fit_are_refused(ontology, origins):
    before = ontology.actions["unbolt"]
    with pytest.raises(ChangeError, match="former"):
        perform(ontology, [SetAction("unbolt", taking("?a ?b"), origins)])
    assert ontology.actions["unbolt"] == before


def test_a_draft_is_finished_by_its_first_statement(ontology):
    ref, blank = Ref(Kind.ACTION, "hold"), taking("?tool")
    perform(ontology, [SetAction("hold", blank), SetNote(ref, Note(draft=True)), SetAction("hold", blank)])
    assert ontology.notes[ref].draft
    perform(ontology, [SetAction("hold", structs.replace(blank, effect=HELD))])
    assert ref not in ontology.notes
