import pytest
from PySide6.QtWidgets import QPushButton

from marshal_app.ui.session.training import time_left
from marshal_core.assistant.messages import AskModels
from marshal_core.model.advice import Method
from marshal_core.model.training import ModelState, ModelStatus, Subject, TrainingProgress
from tests.helpers.user import click, command, control, front, settle, words
from tests.helpers.workers import ScriptedWorker


class ScriptedTrainer(ScriptedWorker):
    def reply(self, result):
        super().reply(result)
        settle()


@pytest.fixture
def runs(monkeypatch):
    started = []

    def start(service, post):
        started.append(ScriptedTrainer(service, post))
        return started[-1]

    monkeypatch.setattr("marshal_app.ui.session.training.Worker", start)
    return started


@pytest.fixture
def page(screens, session, runs):
    click("Insights")
    bar = control("Insights on")
    click(bar, bar.tabRect(1).center())
    tell(session, ModelState.UNTRAINED)
    return screens["Insights"].models


def tell(session, state, *lines, begun=False, subject=Subject.ONTOLOGY):
    session.assistant.say(ModelStatus(subject, state, lines, begun))


def choose_method(title):
    click("Review")
    command(
        "Method of comparing", lambda: (control("Method").setCurrentText(title), click("Use this method"))
    )


def test_training_shows_progress_and_is_stopped_and_resumed(page, session, window, runs):
    click("Train: Ontology")
    runs[0].reply(TrainingProgress("Learning", 0.4, 12))
    assert (page.cards[Subject.ONTOLOGY].bar.value(), window.status.training.bar.value()) == (40, 40)
    assert "Learning, about 15 s left" in words(page)
    click("Stop training")
    assert runs[0].stops == 1
    runs[0].end(False)
    tell(session, ModelState.UNTRAINED, begun=True)
    assert not window.status.training.isVisible()
    click("Resume: Ontology")
    runs[1].end(True)
    asked = [request for request in session.assistant.requests if isinstance(request, AskModels)]
    assert [request.renewed for request in asked[-2:]] == [False, True]


def test_a_network_is_used_only_while_it_helps(page, session):
    tell(session, ModelState.UNHELPFUL, "It does not help.")
    assert (session.settings.method, "Not used" in words(page)) == (Method.EVIDENCE, True)
    tell(session, ModelState.HELPS, "It helps.")
    assert (session.settings.method, "In use" in words(page)) == (Method.COMBINED, True)
    click("Review")
    assert any(
        b.isVisible() and b.text() == "All evidence and network" for b in front().findChildren(QPushButton)
    )
    tell(session, ModelState.STALE, "It helps.")
    command("Trained models")
    assert (session.settings.method, "Out of date" in words(page)) == (Method.EVIDENCE, True)


def test_the_users_choice_of_method_holds(page, session):
    tell(session, ModelState.HELPS, "It helps.")
    choose_method("All evidence")
    tell(session, ModelState.HELPS, "It helps more.")
    command("Trained models")
    assert (session.settings.method, "Not used, by your choice" in words(page)) == (Method.EVIDENCE, True)


def test_choosing_the_network_trains_it(page, session, runs):
    choose_method("Trained network")
    assert (session.settings.method, runs[0].requests[0].subject) == (Method.GNN, Subject.ONTOLOGY)
    runs[0].end(trouble="The disk is full.")
    assert session.settings.method is Method.EVIDENCE


def test_too_little_data_is_said(page, session, window, runs):
    tell(session, ModelState.TOO_LITTLE, "Training needs 30 <b>instances</b>.")
    assert "Training needs 30 <b>instances</b>." in words(page)
    assert not page.cards[Subject.ONTOLOGY].button.isVisible()
    choose_method("Trained network")
    assert (session.settings.method, runs, "needs 30" in words(window)) == (Method.EVIDENCE, [], True)


def test_a_damaged_model_is_rebuilt_and_closing_ends_that(page, session, window, runs):
    tell(session, ModelState.DAMAGED, subject=Subject.PROCEDURES)
    window.leave()
    assert [(run.requests[0].subject, run.closed) for run in runs] == [(Subject.PROCEDURES, True)]


def test_time_left_is_rounded():
    told = [time_left(TrainingProgress("Learning", 0.5, seconds)) for seconds in (None, 0.2, 200)]
    assert told == ["Learning…", "Learning, about 5 s left", "Learning, about 3 min left"]
