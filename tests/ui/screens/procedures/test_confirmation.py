"""Steps that are read by meaning: how their readings arrive, and how they are confirmed or turned down."""

import pytest
from PySide6.QtWidgets import QApplication

from marshal_app.ui.session.selection import Caret
from marshal_core.assistant.tasks import TaskEnd
from marshal_core.model.assessment import Status
from marshal_core.model.changes import AddInstance, SetProcedure
from marshal_core.model.procedures import Basis, Link, Procedure, Quantity, Step, StepKind, targets_of
from marshal_core.simulation.checking import assess
from marshal_core.workspace.stamps import stamp
from tests.helpers.author import fill, sketch, stored, type_steps
from tests.helpers.reader import assumed
from tests.helpers.reviewing import approve
from tests.helpers.user import answering, click, control, front, press, settle, wait_until, words, write

KILL, SEAL, BOTH, VAGUE = (
    "Kill the feeder",
    "Seal off the intake",
    "Quiet it and seal it up",
    "Deal with the water",
)
STOP, CLOSE, START = "stop feed_pump", "close inlet_valve feed_pump", "start bilge_pump"


@pytest.fixture
def reader(session):
    reader = session.reader.worker()
    reader.meanings = {
        KILL: [assumed(STOP), assumed("stop bilge_pump"), assumed(START)],
        SEAL: [assumed(CLOSE)],
        BOTH: [assumed(STOP, CLOSE, unread=("up",))],
        VAGUE: [Step(), assumed(START), assumed(STOP)],
    }
    return reader


def enter(editor, *texts):
    type_steps(*texts)
    stored(editor)
    settle()


def bases(editor):
    return [row.step.basis for row in editor.view.rows]


def hints(screen):
    settle()
    return {
        button.accessibleName()
        for button in screen.document.hints.children()[1:]
        if button.isWidgetType() and button.isVisible()
    }


def test_a_step_is_read_after_a_pause_as_part_of_its_typing(editor, session, reader):
    done = len(session.history.done)
    write(SEAL)
    wait_until(lambda: editor.view.rows[0].step.links and not session.reader.awaited(editor.name))
    assert editor.view.rows[0].status is Status.INVALID
    assert "inlet valve" in editor.view.rows[0].understood[0].text
    assert len(session.history.done) == done + 1
    read = stored(editor)
    reader.meanings.clear()
    press("Ctrl+Z")
    assert stored(editor).steps == ()
    press("Ctrl+Shift+Z")
    assert stored(editor) == read


def test_thirty_steps_take_thirty_keys(editor, reader):
    reader.meanings |= {f"Grab it {'!' * n}".strip(): [assumed("fetch tom torch")] for n in range(30)}
    texts = list(reader.meanings)[-30:]
    QApplication.clipboard().setText("\n".join(f"{n}. {text}" for n, text in enumerate(texts, 1)))
    press("Ctrl+V")
    assert [row.status for row in editor.view.rows] == [Status.ASSUMED] * 30
    press(*["F9"] * 30)
    assert [row.status for row in editor.view.rows] == [Status.VALID] * 30


def test_moving_on_passes_over_free_text_and_headings(editor, reader):
    enter(editor, KILL, "Have a smile", "Sundries", SEAL)
    press("Tab")
    editor.view.go((0,))
    press(*["F9"] * 8)
    assert bases(editor) == [Basis.CONFIRMED, Basis.WORDS, Basis.WORDS, Basis.CONFIRMED]


def test_free_text_is_confirmed_only_once_it_has_been_seen_as_that(screen, editor, reader):
    reader.held = []
    write("Have a smile")
    press("F9", "F9")
    assert (bases(editor), hints(screen)) == ([Basis.WORDS], set())
    reader.release()
    assert hints(screen) == {"Confirm: it changes nothing"}
    press("F9")
    assert bases(editor) == [Basis.CONFIRMED]
    assert "changes nothing" in editor.view.rows[0].understood[0].text


def test_the_readings_go_round_and_end_with_free_text(screen, editor, reader):
    enter(editor, KILL, SEAL)
    press("Up")
    seen = []
    for _ in range(4):
        press("F7")
        seen.append(editor.view.step.links)
    links = [Link("stop", ("bilge_pump",)), Link("start", ("bilge_pump",)), Link("stop", ("feed_pump",))]
    assert seen == [(links[0],), (links[1],), (), (links[2],)]
    click("Next reading")
    click("Next reading")
    click("None of these: free text")
    press("F9")
    assert (editor.view.rows[0].step, editor.view.spot.row) == (Step(text=KILL), 1)


def test_a_reading_that_was_picked_outlasts_edits_around_it(editor, reader):
    enter(editor, KILL)
    press("F7", "Return")
    enter(editor, SEAL)
    assert editor.view.rows[0].step.links == (Link("stop", ("bilge_pump",)),)
    press("Up")
    click("Confirm")
    assert (bases(editor), editor.view.spot.row) == ([Basis.CONFIRMED, Basis.ASSUMED], 1)


def test_assumed_steps_follow_an_edit_near_them_but_not_a_confirmation(editor, reader):
    enter(editor, KILL, SEAL)
    reader.meanings[SEAL] = [assumed(START)]
    press("Up", "F9")
    assert targets_of(editor.view.rows[1].step) == ("close",)
    press("Return")
    enter(editor, "Tom fetches the torch")
    assert targets_of(editor.view.rows[1].step) == ("start",)


def test_a_late_reading_of_other_words_is_dropped(editor, reader):
    reader.held = []
    enter(editor, KILL)
    enter(editor, " of birds")
    reader.release()
    settle()
    assert stored(editor).steps == (Step(text=f"{KILL} of birds"),)


def test_a_late_reading_neither_undoes_an_undo_nor_spoils_redo(editor, session, reader):
    reader.held = []
    enter(editor, KILL, SEAL)
    press("Ctrl+Z")
    reader.release()
    settle()
    assert (sketch(editor), len(session.history.undone)) == ([KILL, ""], 1)
    press("Ctrl+Shift+Z")
    assert targets_of(editor.view.rows[0].step) == ("stop",)


def test_a_late_reading_leaves_the_typing_and_the_selection_alone(editor, reader):
    reader.held = []
    enter(editor, KILL, "")
    write("Look about")
    press("Ctrl+Shift+Left")
    reader.release()
    settle()
    assert (editor.view.rows[0].status, editor.view.textCursor().selectedText()) == (Status.ASSUMED, "about")
    write("up")
    assert sketch(editor) == [KILL, "Look up"]


def test_a_late_reading_does_not_join_an_edit_of_something_else(editor, session, reader):
    reader.held = []
    enter(editor, KILL)
    session.do("Add", [AddInstance("mop", ("tool",))])
    reader.release()
    settle()
    assert [step.label for step in session.history.done[-2:]] == ["Add", "Read the steps"]


def test_an_approved_procedure_is_not_changed_by_a_late_reading_or_by_opening(editor, session, reader):
    reader.held = []
    enter(editor, KILL)
    approved = stored(editor)
    approve(session.workspace, "service")
    reader.release()
    session.do("Add", [SetProcedure("other", other := Procedure(steps=(Step(text=SEAL),)))])
    for name in ("other", "service"):
        session.reveal(Caret(name, (0,)))
        settle()
    assert session.ontology.procedures == {"service": approved, "other": other}


def test_while_a_step_is_retyped_its_old_reading_is_not_shown_as_checked(editor, reader):
    enter(editor, KILL)
    press("F9")
    assert editor.view.rows[0].status is Status.VALID
    write(" of birds")
    assert editor.view.rows[0].status is None
    enter(editor)
    assert (editor.view.rows[0].step.links, editor.view.rows[0].status) == ((), Status.UNCHECKED)


def test_all_of_a_steps_actions_and_its_unread_words_stand_under_it(editor, reader):
    enter(editor, BOTH)
    reading, unread = (caption.text.lower() for caption in editor.view.rows[0].understood)
    assert reading.index("stop") < reading.index("close")
    assert unread == "not understood: “up”"
    assert [BOTH[word.start : word.end] for word in editor.view.marks(editor.view.rows[0]).unknown] == ["up"]


def test_actions_are_added_and_removed_in_the_details_which_confirms_the_step(editor, reader):
    enter(editor, BOTH)
    press("Ctrl+Return")
    click("Add another action to this step")
    fill("Action or procedure", "start")
    press("Return")
    fill("Argument: pump", "bilge pump")
    press("Return")
    control("Which of the step's actions").setFocus()
    press("Up")
    click("Remove this action from the step")
    step = stored(editor).steps[0]
    assert step.links == (Link("stop", ("feed_pump",)), Link("start", ("bilge_pump",)))
    assert editor.view.rows[0].status is Status.VALID


def test_existing_actions_are_offered_for_free_text_before_new_words(window, editor, reader):
    enter(editor, VAGUE)
    wait_until(lambda: "Did you mean…" in words(window) and "is new to Marshal" in words(window))
    said = words(window)
    assert said.index("Did you mean…") < said.index("is new to Marshal")
    click("Start the bilge pump")
    assert (targets_of(editor.view.step), editor.view.rows[0].status) == (("start",), Status.VALID)


def test_the_assistant_says_that_the_encoder_is_missing(no_encoder, window, editor):
    enter(editor, VAGUE)
    wait_until(lambda: "the encoder is not installed" in words(window))


def test_an_unsure_limit_is_asked_about(window, editor):
    enter(editor, "Record the pressure (above 5 bar)")
    wait_until(lambda: "the allowed range, or where to stop?" in words(window))
    assert editor.view.step.quantity.low is editor.view.step.quantity.high is None
    click("Pressure at most 5 bar")
    assert stored(editor).steps[0].quantity == Quantity("pressure", "bar", high=5)
    wait_until(lambda: "where to stop?" not in words(window))


def test_the_library_is_read_again_in_one_undo_step_and_approved_work_as_a_draft(editor, session, reader):
    drafts = {name: Procedure(steps=(Step(text=KILL), Step(text="Smile"))) for name in "ab"}
    before = drafts | {"c": Procedure(steps=(Step(text=SEAL),), approval=stamp())}
    session.do("Add", [SetProcedure(*named) for named in before.items()])

    def kinds():
        return [session.ontology.procedures[name].steps[0].kind for name in "abc"]

    def apply(*clicks):
        wait_until(lambda: "3 steps read differently in 4 procedures" in words(front()))
        assert "Stop the feed pump (assumed)" in words(front())
        for name in (*clicks, "Apply"):
            click(name)

    def read(script):
        with answering(lambda: (write("Read the library again"), press("Return")), script):
            press("Ctrl+K")

    read(lambda: apply("Change approved procedures too"))
    assert kinds() == [StepKind.ACTION, StepKind.ACTION, StepKind.TEXT]
    press("Ctrl+Z")
    assert kinds() == [StepKind.TEXT] * 3
    read(apply)
    assert (kinds(), session.ontology.procedures["c"].approval) == ([StepKind.ACTION] * 3, None)


def test_reading_the_library_can_be_stopped(editor, session, reader):
    session.do("Add", [SetProcedure(name, Procedure(steps=(Step(text=KILL),))) for name in "ab"])
    reader.held = []

    def stop():
        reader.release()
        reader.held = []
        wait_until(lambda: "in 1 of 3 procedures" in words(front()))
        click("Stop")
        reader.release()
        click("Apply")

    with answering(lambda: (write("Read the library again"), press("Return")), stop):
        press("Ctrl+K")
    assert [bool(session.ontology.procedures[name].steps[0].links) for name in "ab"] == [True, False]


def test_a_procedure_that_the_reader_dies_on_is_named_and_the_rest_are_read(editor, session, reader):
    session.do("Add", [SetProcedure(name, Procedure(name, steps=(Step(text=KILL),))) for name in "ab"])
    reader.held = []

    def fail_first():
        [(_, number)], reader.held = reader.held, None
        reader.reply(TaskEnd(trouble="Reading stopped unexpectedly."), number)
        wait_until(lambda: "in 2 of 3 procedures" in words(front()))
        assert "Not read again: “a”" in words(front())
        click("Apply")

    with answering(lambda: (write("Read the library again"), press("Return")), fail_first):
        press("Ctrl+K")
    assert [bool(session.ontology.procedures[name].steps[0].links) for name in "ab"] == [False, True]


def test_a_long_paste_is_kept_and_checked_when_the_reader_has_stopped_for_good(editor, session, reader):
    reader.held = []
    reader.close()
    texts = [f"Ponder {'!' * n}" for n in range(1, 60)]
    QApplication.clipboard().setText("\n".join(f"{n}. {text}" for n, text in enumerate(texts, 1)))
    press("Ctrl+V")
    wait_until(lambda: not session.checks.awaited)
    assert sketch(editor) == texts
    assert editor.view.assessment == assess(session.checks.world, stored(editor))


def test_a_step_is_read_during_the_pause_and_stored_with_its_reading(screen, editor, reader):
    screen.document.input._pause.setInterval(600_000)
    write(KILL)
    wait_until(lambda: any(getattr(request, "draft", None) for request in reader.requests))
    settle()
    reader.held = []
    assert [targets_of(step) for step in stored(editor).steps] == [("stop",)]
    assert bases(editor) == [Basis.ASSUMED]


@pytest.mark.parametrize("understood", [True, False])
def test_a_long_paste_is_checked_in_full_once_it_has_been_read(editor, reader, understood):
    texts = [f"Ponder {'!' * n}" for n in range(1, 60)]
    reader.meanings |= {text: [assumed("fetch tom torch") if understood else Step()] for text in texts}
    enter(editor, "Close the inlet valve")
    reader.held = []
    QApplication.clipboard().setText("\n".join(f"{n}. {text}" for n, text in enumerate(texts, 1)))
    press("Ctrl+V")
    assert [row.status for row in editor.view.rows] == [Status.INVALID] + [Status.UNCHECKED] * 59
    assert editor.view.assessment.unchecked[59,] == "It is still being read."
    reader.release()
    settle()
    assert editor.view.assessment == assess(editor.session.checks.world, stored(editor))


def test_stored_links_that_the_words_do_not_bear_out_are_confirmed_like_a_reading(editor, session):
    step = Step(StepKind.ACTION, "Stop the feed pump unless it is raining", (Link("stop", ("feed_pump",)),))
    session.do("Add", [SetProcedure("old", Procedure(steps=(step,)))])
    session.reveal(Caret("old", (0,)))
    settle()
    assert (editor.view.step, editor.view.rows[0].status) == (step, Status.ASSUMED)
    press("F9")
    assert (editor.view.step.links, editor.view.rows[0].status) == (step.links, Status.VALID)


def test_a_heading_that_is_not_accounted_for_holds_its_steps_back_until_it_is_confirmed(screen, editor):
    enter(editor, "Tuesdays only", "Stop the feed pump")
    press("Tab", "F9")
    assert (editor.view.spot.row, bases(editor)) == (1, [Basis.WORDS] * 2)
    assert editor.view.rows[1].status is not Status.VALID
    press("Up", "F9")
    assert editor.view.rows[1].status is Status.VALID


def test_approving_what_was_not_checked_asks_first_and_says_how_much_was(window, editor, reader):
    enter(editor, KILL, "Have a smile")
    assert "no faults" not in words(window).lower()

    def cancel():
        assert "0 of 2 steps checked, 1 assumed, 1 not checked" in words(front())
        click("Cancel")

    with answering(cancel):
        click("Approve")
    assert not editor.session.ontology.records


def test_the_window_links_nothing_while_a_large_library_is_indexed(session, editor, monkeypatch):
    linked, step = [], Step(StepKind.ACTION, "Stop the feed pump", (Link("stop", ("feed_pump",)),))
    monkeypatch.setattr(type(session.checks.linker), "is_far_behind", True)
    monkeypatch.setattr(session.checks.linker, "link", lambda *given: linked.append(given))
    session.do("Write", [SetProcedure("stopping", Procedure("Stopping", steps=(step,)))])
    asked = []
    monkeypatch.setattr(session.reader, "alternatives", asked.append)
    session.reveal(Caret("stopping", (0,)))
    wait_until(lambda: asked or linked)
    assert (linked, asked[-1].place) == ([], (0,))
