from functools import partial

from marshal_app.ui.panels.ontology.forms import NamesToMove
from marshal_app.ui.session.selection import Caret
from marshal_core.model.findings import Finding, FindingKind
from marshal_core.model.names import Kind, Ref
from tests.helpers.bay import BROKEN, CALLER, FAN_JOB, SOUND, act, from_menu, procedure, put, sees
from tests.helpers.user import (
    answering,
    click,
    click_row,
    control,
    front,
    lines,
    misfiled,
    press,
    settle,
    words,
    write,
)


def test_the_preview_of_a_deletion_says_which_procedures_break(session):
    put(session, job=SOUND, caller=CALLER, fan_job=FAN_JOB)
    session.reveal(Ref(Kind.INSTANCE, "big_wrench"))

    def look():
        sees("Breaks 2 procedures.")
        assert lines(control("Procedures that this affects")) == ["caller", "job"]
        click("Cancel")

    with answering(look):
        press("Del")
    assert session.checks.assessment("job").valid


def test_the_preview_of_a_move_follows_the_chosen_category(session):
    put(session, job=SOUND, fan_job=FAN_JOB)
    session.reveal(Ref(Kind.INSTANCE, "main_pump"))

    def look():
        write("fan")
        sees("Breaks no procedure.")
        press("Ctrl+A")
        write("wrench")
        sees("Breaks 1 procedure.")
        click("Cancel")

    with answering(look):
        press("Ctrl+M")


def test_the_preview_of_a_merge_sees_a_clash(session):
    put(session, both=procedure("take big_wrench", "take small_wrench"), job=SOUND)
    session.reveal(Ref(Kind.INSTANCE, "small_wrench"))
    with answering(lambda: (write("big"), sees("Breaks 1 procedure."), click("Merge"))):
        press("Ctrl+Shift+M")
    assert session.checks.assessment("both").valid is False
    assert session.checks.assessment("job").valid


def test_a_drop_asks_only_if_it_breaks_something(session, screens):
    put(session, job=SOUND)
    session.reveal(Ref(Kind.INSTANCE, "main_pump"))
    drop = partial(
        screens["Ontology"].tree.list.dropped.emit, NamesToMove(Kind.INSTANCE, ("main_pump",), None)
    )
    drop(("unit", "fan"), False)
    settle()
    assert session.ontology.instances["main_pump"] == ("fan",)
    with answering(lambda: (sees("Breaks 1 procedure."), click("Cancel"))):
        drop(("tool",), False)
        settle()
    assert session.ontology.instances["main_pump"] == ("fan",)


def test_a_use_leads_to_its_step(session):
    put(session, job=SOUND, fan_job=FAN_JOB)
    session.reveal(Ref(Kind.INSTANCE, "main_pump"))

    def follow():
        assert "It is used by 1 procedure, 2 facts and the problem's goal." in words(front())
        view = control("Matches")
        click_row(view, view.rows[0])

    with answering(follow):
        press("Shift+F12")
    assert session.subject == Caret("job", (1,))


def test_a_category_is_used_through_its_members_and_by_definitions(session):
    put(session, job=SOUND, fan_job=FAN_JOB)
    session.reveal(Ref(Kind.CATEGORY, "fan"))

    def follow():
        assert lines(control("Matches")) == ["sweep", "fan job"]
        write("cabin")
        press("Return")

    with answering(follow):
        click("Where is this used (Shift+F12)")
    assert session.subject == Caret("fan_job", (1,))


def test_a_procedure_is_used_by_its_callers(session):
    put(session, job=SOUND, caller=CALLER)
    session.reveal(Caret("job"))
    with answering(lambda: press("Return")):
        press("Shift+F12")
    assert session.subject == Caret("caller", (0,))


def test_what_changed_leads_to_a_procedure(window, session):
    put(session, job=SOUND, other=FAN_JOB)
    press("Ctrl+S")
    put(session, job=BROKEN)
    session.reveal(Caret("other"))

    def follow():
        view = control("Changes")
        assert ["Start the main pump" in line for line in lines(view)] == [True]
        click_row(view, view.rows[0])
        press("Return")

    with answering(follow):
        press("Ctrl+D")
    assert session.subject.procedure == "job"


def test_deleting_a_called_procedure_says_whom_it_breaks(session):
    put(session, job=SOUND, caller=CALLER)
    session.reveal(Caret("job"))
    with answering(lambda: (sees("Breaks 1 procedure."), click("Delete"))):
        from_menu("Delete procedure…")
    assert list(session.ontology.procedures) == ["caller"]


def test_a_new_term_is_reviewed_with_the_steps_that_use_it(session):
    put(session, job=procedure("take big_wrench", act("unbolt main_pump big_wrench", text="Free the pump")))
    finding = Finding(FindingKind.NEW_TERM, (Ref(Kind.INSTANCE, "main_pump"),), 1.0, "Sally added main_pump.")
    session.assistant.find(finding)
    session.reveal(finding.topic)
    settle()
    assert "100% sure" not in words(front())
    click("Step 2: Free the pump")
    assert session.subject == Caret("job", (1,))


def test_review_says_what_a_fix_breaks_and_asks_before_several_do(session):
    put(session, job=SOUND)
    session.assistant.find(misfiled("big_wrench", "wrench", "fan"), misfiled("spare_pump", "pump", "fan"))
    click("Review")
    sees("Breaks 1 procedure.")
    press("J")
    sees("Breaks no procedure.")
    with answering(lambda: (sees("Breaks 1 procedure."), click("Cancel"))):
        press("Ctrl+A", "A")
    assert session.ontology.instances["big_wrench"] == ("wrench",)
