"""Approving, commenting and looking back, with real clicks."""

import pytest
from PySide6.QtWidgets import QTableView

from marshal_app.ui.session.selection import Caret
from marshal_core.curation.review_queue import ReviewStatus
from marshal_core.model.approval import State
from tests.helpers.reviewing import ISOLATE, approved_site, edit, state
from tests.helpers.user import (
    answering,
    click,
    command,
    control,
    fill,
    front,
    lines,
    press,
    settle,
    wait_until,
    words,
    write,
)


@pytest.fixture
def plant(tmp_path):
    return approved_site(tmp_path / "site").folder


@pytest.fixture
def site(session, monkeypatch):
    monkeypatch.setenv("MARSHAL_USER", "Ann")
    session.reveal(Caret("isolate", (1,)))
    settle()
    return session.workspace


def test_a_person_alone_approves_in_one_click_and_can_look_back_and_withdraw(site, window):
    edit(site, "isolate", purpose="Before <b>any</b> work.")
    click("Approve")
    assert state(site, "isolate") == (State.APPROVED, 2, 2)

    def look():
        assert "Ann approved revision 2" in words(front())
        assert "Before <b>any</b> work." in control("Redline").toPlainText()
        click("Close")

    with answering(look):
        click("History…")
    with answering(
        lambda: (write("Withdraw"), press("Return")),
        lambda: (fill("Why it is withdrawn", "Unsafe."), click("Withdraw")),
    ):
        press("Ctrl+K")
    assert state(site, "isolate") == (State.WITHDRAWN, 2, None)
    wait_until(lambda: "withdrawn by Ann" in words(window))
    control("Show").setCurrentText("Changed or withdrawn")
    assert lines(control("Procedures", QTableView)) == ["Isolate", "Service"]


def test_a_draft_is_submitted_commented_on_and_sent_back(site, window, screens, session, monkeypatch):
    edit(site, "isolate", steps=ISOLATE.steps[1:])
    session.reveal(Caret("isolate", (0,)))
    with answering(
        lambda: (write("Submit for"), press("Return")), lambda: (fill("Reviewers", "Bob"), click("Submit"))
    ):
        press("Ctrl+K")
    monkeypatch.setenv("MARSHAL_USER", "Bob")
    with answering(
        lambda: (fill("Assign to", "Ann"), control("Comment").setPlainText("And the warning?"), click("Add"))
    ):
        press("Ctrl+Alt+M")
    session.reveal(ReviewStatus.OPEN)
    (queue := screens["Review"].queue).filter(ReviewStatus.MINE)

    def send_back():
        assert "120 V" in control("Redline").toPlainText()
        assert "Bob, on step 1: And the warning?" in words(front())
        click("Request changes")
        assert "Say what should change." in words(front())
        fill("Reason", "Keep the warning.")
        click("Request changes")

    with answering(send_back):
        click("Review the changes…")
    assert (state(site, "isolate"), lines(queue.list)) == ((State.CHANGES_REQUESTED, 2, 1), [])
    monkeypatch.setenv("MARSHAL_USER", "Ann")
    queue.filter(ReviewStatus.MINE)
    assert len(lines(queue.list)) == 2
    click("Resolve")
    assert len(lines(queue.list)) == 1


def test_review_counts_and_opens_on_what_waits_once_the_workspace_is_shown(site, window, monkeypatch):
    edit(site, "isolate", steps=ISOLATE.steps[1:])
    command("Submit for", "Submit")
    press("Ctrl+S")
    monkeypatch.setenv("MARSHAL_USER", "Bob")
    window.leave()
    window.files.open([site.folder])
    review = next(screen for screen in window.bench.screens if screen.title == "Review")
    wait_until(lambda: window.bench.rail.buttons[review].count == 1)
    window.bench.go(review)
    assert lines(review.queue.list) == ["Isolate"]
