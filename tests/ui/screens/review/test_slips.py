"""Slips in the window, with the real analyser."""

import pytest
from PySide6.QtWidgets import QApplication

from marshal_app.ui.session.selection import Caret, LearningStage
from marshal_core.assistant.resident import ResidentWorker
from marshal_core.curation.review_queue import ReviewStatus
from marshal_core.model.changes import SetProcedure
from marshal_core.workspace.workspace import Workspace
from tests.helpers.plain_guides import copied_guides, library
from tests.helpers.user import click, lines, press, settle, wait_until, words

GUIDES = library(copied_guides()).procedures
SENTENCE = "“Disconnect the battery” may be missing before"


@pytest.fixture
def plant(tmp_path):
    workspace = Workspace.unwritten(tmp_path / "guides")
    workspace.history.do("Import", [SetProcedure(*each) for each in GUIDES.items()])
    workspace.save()
    return tmp_path / "guides"


@pytest.fixture
def analyser():
    return ResidentWorker


def test_a_deleted_step_is_missed_at_once_and_put_back_or_let_go_with_a_click(window, session, screens):
    def delete_it():
        session.reveal(Caret("speaker", (4,)))
        settle()
        press("Home", "Shift+End", "Backspace", "Backspace")
        wait_until(lambda: session.settled and SENTENCE in words(window), 60)

    delete_it()
    assert "This adds “Disconnect the battery.”" in words(window)
    view = screens["Procedures"].document.view
    assert [row.place for row in view.rows if any(SENTENCE in c.text for c in row.captions)] == [(4,)]
    click("Insert it before the warning")
    assert session.ontology.procedures["speaker"] == GUIDES["speaker"]
    wait_until(lambda: session.settled and SENTENCE not in words(window), 60)

    delete_it()
    click("Compare…")
    review = screens["Review"]
    assert lines(review.queue.list) == ["Speaker"]
    assert words(review.card).count("Disconnect the battery.") == 4  # three precedents, and the fix
    press("A")
    assert session.ontology.procedures["speaker"] == GUIDES["speaker"]
    wait_until(lambda: session.settled, 60)

    delete_it()
    click("Dismiss")
    wait_until(lambda: session.settled, 60)
    assert SENTENCE not in words(window)
    assert not any(row.faults for row in view.rows)
    assert len(session.queue.topics[ReviewStatus.DECIDED]) == 1

    session.undo()
    whole, slipped = GUIDES["speaker"], session.ontology.procedures["speaker"]
    session.reveal(LearningStage("Mistakes"))
    stage = screens["Learn"].stage
    for key, left in (("A", whole), ("D", slipped)):
        wait_until(lambda: SENTENCE in words(stage.card), 60)
        press(key)
        wait_until(lambda: "no likely mistake" in words(stage), 60)
        assert session.ontology.procedures["speaker"] == left
        assert stage.isAncestorOf(QApplication.focusWidget())
        session.undo()
