import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPainter, QPdfWriter

from marshal_app.ui.shell.files import open_documents
from marshal_core.authoring.reading.linker import Linker
from marshal_core.formats.procedures.text import dumps
from marshal_core.model.procedures import Link, StepKind, outline
from marshal_core.workspace.importing import documents_in, read_files
from marshal_core.workspace.publishing import publish
from tests.helpers.bay import from_menu
from tests.helpers.cell_count import add_cell_count
from tests.helpers.user import (
    answering,
    click,
    click_row,
    drop,
    front,
    lines,
    press,
    wait_until,
    words,
)
from tests.helpers.workers import ScriptedWorker

JOB = "# Sealing\n\nThe valve drips <b&>.\n\n1. Take the big wrench\n2. Wipe the floor\n\n![](gone.png)\n"


class Importer(ScriptedWorker):
    """It reads in this process, and never gets past a file called "slow"."""

    def answer(self, number, request):
        self.reply(files := documents_in(request.paths, request.own))
        for file in read_files(files, request.ontology, Linker(request.ontology).link_all, request.any_text):
            if file.source.stem == "slow":
                return
            self.reply(file)
        self.end()


@pytest.fixture
def folder(session, tmp_path, monkeypatch):
    monkeypatch.setattr("marshal_app.ui.session.import_job.Worker", Importer)
    (folder := tmp_path / "documents").mkdir()
    (folder / "job.md").write_text(JOB, "utf-8")
    return folder


def importing(window, paths, *scripts):
    def when_read():
        wait_until(front().comparison.isVisible)
        scripts[0]()

    with answering(when_read, *scripts[1:]):
        open_documents(window.files, paths)


def kinds(session, name="job"):
    return {step.text: step.kind for _, step in outline(session.ontology.procedures[name].steps)}


def passage(part):
    return [part in line for line in lines(front().comparison.original)].index(True)


def test_a_dropped_file_is_linked_opened_and_replaces_nothing(window, session, folder):
    for name in ("job", "job_2"):
        with answering(lambda: (wait_until(front().confirm.isEnabled), click("Import"))):
            drop(window, folder / "job.md")
        steps = outline(session.ontology.procedures[name].steps)
        assert [step.links for _, step in steps if step.links] == [(Link("take", ("big_wrench",)),)]
        assert session.subject.procedure == name
    press("Ctrl+Z")
    assert [*session.ontology.procedures] == ["job"]


@pytest.mark.parametrize(
    ("key", "kind"),
    [("S", StepKind.TEXT), ("M", StepKind.MATERIAL), ("W", StepKind.WARNING), ("X", None)],
)
def test_one_key_gives_a_passage_another_role(window, session, folder, key, kind):
    def correct():
        view = front().comparison
        click_row(view.original, passage("drips"))
        press(key)
        click_row(view.result, ["Wipe" in line for line in lines(view.result)].index(True))
        assert view.original.selected() == [passage("Wipe")]
        press("N", "P", "Ctrl+Z", "Ctrl+Return")

    importing(window, [folder / "job.md"], correct)
    found = kinds(session)
    assert (found.get("The valve drips <b&>."), found["Wipe the floor"]) == (kind, StepKind.NOTE)
    wait_until(lambda: kinds(session)["Take the big wrench"] is StepKind.ACTION)
    assert len(session.history.done) == 1


def test_a_selection_is_corrected_at_once_and_cancelling_asks_first(window, session, folder):
    def correct():
        view = front().comparison
        click_row(view.original, passage("Take the"))
        click_row(view.original, passage("Wipe"), Qt.KeyboardModifier.ShiftModifier)
        click("Material")
        assert "0 steps · 2 materials" in words(front())
        press("Escape")

    importing(window, [folder / "job.md"], correct, "Discard")
    assert session.history.done == []


def test_a_folders_files_are_listed_with_their_marks_and_failures(window, session, folder, choose_file):
    files = {"a.txt": "1. Hum\n", "bad.plan": "(take big_wrench)\nthen rest\n", "old.txt": "1. Sing\n"}
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")

    def look():
        wait_until(front().confirm.isEnabled)
        assert "3 files read · 1 cannot be imported · 1 left out" in words(front())
        click_row(front().files, 1)
        assert "bad.plan:2" in words(front())
        press("F8")
        view = front().comparison.original
        assert (front().files.current(), view.lines[view.current()].tag) == (2, "Left out")
        click_row(front().files, 3)
        press("Space")
        assert front().confirm.text() == "Import 2 procedures"
        click("Import")

    choose_file("getExistingDirectory", str(folder))
    with answering(lambda: (wait_until(lambda: front().windowTitle() == "Import"), look())):
        from_menu("Import a folder of procedures…")
    assert ([*session.ontology.procedures], len(session.history.done)) == (["a", "job"], 1)


def test_stop_keeps_what_has_been_read(window, session, folder):
    (folder / "slow.txt").write_text("1. Hum\n")

    def stop():
        assert ("Read 1 of 2 files" in words(front()), front().confirm.isEnabled()) == (True, False)
        click("Stop")
        assert "stopped before 1 more" in words(front())
        click("Import")

    importing(window, [folder], stop)
    assert [*session.ontology.procedures] == ["job"]


def test_a_passage_is_picked_on_a_pdfs_own_page(window, session, folder):
    writer = QPdfWriter(str(path := folder / "scan.pdf"))
    writer.setResolution(72)
    with QPainter(writer) as painter:
        painter.setFont(QFont(["Arial", "Liberation Sans"]))  # Without a screen, Windows has no default.
        for down, text in ((100, "1. Open the lid."), (140, "2. Wipe the seal.")):
            painter.drawText(100, down, text)
        writer.newPage()
        painter.drawText(100, 300, "3. Close the lid.")

    def pick():
        pages, wipe = front().comparison.pages, passage("Wipe")
        wait_until(lambda: wipe in pages.boxes)
        click(pages.widget(), pages.boxes[wipe].center().toPoint())
        press("W", "Down")
        wait_until(lambda: passage("Close") in pages.boxes)
        assert "2 of 2" in words(front())
        click("Import")

    importing(window, [path], pick)
    assert kinds(session, "scan")["Wipe the seal."] is StepKind.WARNING


def returned(session, path, *edits):
    publish(session.workspace, "count", path)
    text = path.read_text("utf-8")
    for old, new in edits:
        text = text.replace(old, new)
    path.write_text(text, "utf-8")
    return path


def test_a_reviewers_changes_are_decided_beside_a_new_file_and_undone_at_once(window, session, folder):
    before = add_cell_count(session.workspace)
    edits = ("gloves", "goggles"), ("3 minutes", "30 minutes"), ("overfill.", "overfill. <!-- Why? -->")
    path = returned(session, folder / "count.md", *edits)

    def decide():
        wait_until(front().review_view.isVisible)
        assert "count.md has 2 changes and 1 remark" in words(front())
        press("A", "R")
        wait_until(front().confirm.isEnabled)
        assert front().confirm.text() == "Import 1 procedure and apply 1 change"
        click("Import")

    with answering(decide):
        open_documents(window.files, [path, folder / "job.md"])
    assert sorted(session.ontology.procedures) == ["count", "job"]
    assert dumps(session.ontology.procedures["count"]) == dumps(before).replace("gloves", "goggles")
    press("Ctrl+Z")
    assert dict(session.ontology.procedures) == {"count": before}


def test_a_second_reviewer_comes_next_and_does_not_undo_the_first(window, session, folder):
    before = add_cell_count(session.workspace)
    first = returned(session, folder / "a.md", ("3 minutes", "4 minutes"))
    second = returned(session, folder / "b.md", ("3 minutes", "5 minutes"), ("gloves", "goggles"))

    def accept_rest():
        wait_until(lambda: front().review_view.isVisible() and not front().job.running)
        click("Accept the rest")
        click("Apply")

    with answering(accept_rest, accept_rest):
        open_documents(window.files, [first, second])
    expected = dumps(before).replace("3 minutes", "4 minutes").replace("gloves", "goggles")
    assert dumps(session.ontology.procedures["count"]) == expected
