import pytest

from marshal_app.ui.session.selection import LearningStage
from marshal_core.authoring.rules.learning import learn
from marshal_core.model.changes import Delete
from marshal_core.model.names import Kind
from tests.helpers.guides import filling, guide, guides
from tests.helpers.user import click, click_row, press, settle, words
from tests.helpers.workers import ScriptedWorker


class Learner(ScriptedWorker):
    def answer(self, number, request):
        self.end(learn(request))


@pytest.fixture
def stage(window, tmp_path, scripted, monkeypatch):
    monkeypatch.setattr("marshal_app.ui.screens.learn.rules.Worker", Learner)
    window.files._create(tmp_path / "work")
    session = window.files.session
    session.do("Import", filling(guides(rash=guide("wipe fan", "lift board"))))
    window.activateWindow()
    session.reveal(LearningStage("Rules"))
    settle()
    return window.bench.current.stage


def test_requiring_a_rule_is_one_undo_step_and_learns_nothing_again(stage):
    session, before = stage.session, stage.session.ontology.copy()
    assert "the battery is disconnected before the board is lifted. Require it?" in words(stage)
    assert "1 exception" in words(stage).lower()
    click("Require")
    assert (list(session.ontology.predicates), stage.is_done()) == (["disconnected"], True)
    assert ("1 required" in words(stage), len(stage._worker.requests)) == (True, 1)
    press("Ctrl+Z")
    assert (session.ontology, "0 required" in words(stage)) == (before, True)


def test_a_rule_is_declined_from_the_keyboard_and_taken_back(stage):
    click_row(stage.list, 0)
    press("Delete")
    click_row(stage.list, 0)
    assert ("You declined this" in words(stage), stage.session.ontology.predicates) == (True, {})
    click("Take back")
    assert ("Require it?" in words(stage), stage.session.ontology.decisions) == (True, {})


def test_the_rules_follow_the_library(stage):
    stage.session.do("Delete", [Delete(Kind.PROCEDURE, "rash")])
    settle()
    assert "In all 7 procedures, the battery is disconnected" in words(stage)
