import pytest

from marshal_core.model.advice import Scored, Suggestion
from marshal_core.model.changes import AddInstance
from marshal_core.model.names import Kind, Ref
from marshal_core.workspace.workspace import Workspace
from tests.helpers.user import answering, click, click_row, control, front, misfiled, press, words, write

FLAGS = [misfiled(name, "pump", "gate_valve", "check_valve") for name in ("valve_7", "pump_10", "pump_2")]


def learned(session):
    return {(p.problem.name, p.better, p.worse) for p in session.ontology.preferences}


@pytest.fixture
def review(session, screens):
    session.assistant.find(*FLAGS)
    click("Review")
    return screens["Review"]


def test_a_dismissal_is_a_preference_until_it_is_undone(review, session):
    press("D")
    assert learned(session) == {("valve_7", "pump", "gate_valve")}
    press("Ctrl+Z")
    assert learned(session) == set()
    assert not review.like_cases.isVisible()


def test_a_choice_goes_to_the_like_cases_in_one_step(review, session):
    press("2", "A")
    assert ("valve_7", "check_valve", "gate_valve") in learned(session)
    assert "for 2 like cases too? pump_10, pump_2" in words(review.like_cases)
    press("S")
    assert session.ontology.instances["pump_10"] == session.ontology.instances["pump_2"] == ("check_valve",)
    press("Ctrl+Z")
    assert [session.ontology.instances[name] for name in ("valve_7", "pump_2")] == [
        ("check_valve",),
        ("pump",),
    ]


def test_preferences_can_be_seen_and_forgotten(review, session):
    def forget_one():
        rows = control("Learned preferences")
        click_row(rows, next(p for p in rows.rows if p.problem.name == "valve_7"))
        click("Forget selected")
        click("Close")

    press("D", "D")
    with answering(lambda: (write("What Marshal has learned"), press("Return")), forget_one):
        press("Ctrl+K")
    assert learned(session) == {("pump_10", "pump", "gate_valve")}


def test_help_me_choose_files_an_instance_by_the_answers(session):
    def answer():
        for _ in range(4):
            shown = words(front())
            click("More like loop" if "\nloop\n" in shown else "Neither (N)")
        click("File under loop")

    session.reveal(Ref(Kind.INSTANCE, "valve_7"))
    session.assistant.say(Suggestion("valve_7", (Scored("gate_valve", 0.5), Scored("check_valve", 0.4))))
    with answering(answer):
        press("Alt+C")
    assert session.ontology.instances["valve_7"] == ("loop",)
    assert ("valve_7", "loop", "gate_valve") in learned(session)


def test_help_is_not_offered_without_categories(window, scripted, tmp_path):
    Workspace.create(tmp_path / "new")
    window.files.open([tmp_path / "new"])
    (session := window.files.session).do("Add", [AddInstance("spare")])
    session.reveal(Ref(Kind.INSTANCE, "spare"))
    session.assistant.say(Suggestion("spare", ()))
    press("Alt+C")
    assert front() is window


def test_help_comes_back_with_the_panel(session):
    press("Ctrl+J")
    session.reveal(Ref(Kind.INSTANCE, "valve_7"))
    press("Ctrl+J")
    session.assistant.say(Suggestion("valve_7", (Scored("gate_valve", 0.5),)))
    with answering("Cancel"):
        press("Alt+C")
