from pathlib import Path

import docx
import pytest

from marshal_core.model.procedures import Step, arguments_of, sole_link
from tests.helpers.bay import BROKEN, SOUND, from_menu, procedure, write_and_open
from tests.helpers.user import answering, click, front, press, words


def links(written):
    return [(sole_link(step).target, arguments_of(step)) for step in written.steps]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("job.md", "# Open up\n\n1. Take the big wrench\n2. Unbolt the main pump with the big wrench\n"),
        ("job.txt", "(take big_wrench)\r\n(UNBOLT main_pump big_wrench)\r\n; cost = 2\r\n"),
    ],
)
def test_an_import_is_linked_opened_and_replaces_nothing(session, tmp_path, choose_file, file, text):
    write_and_open(session, BROKEN)
    (tmp_path / file).write_bytes(text.encode())
    choose_file("getOpenFileName", (str(tmp_path / file), ""))
    from_menu("Import a procedure…")
    assert links(session.ontology.procedures["job_2"]) == links(SOUND)
    assert session.subject.procedure == "job_2"
    press("Ctrl+Z")
    assert session.ontology.procedures == {"job": BROKEN}


def test_a_bad_file_is_refused_with_its_line(session, tmp_path, choose_file):
    (tmp_path / "job.plan").write_text("(take big_wrench)\nthen rest\n")
    choose_file("getOpenFileName", (str(tmp_path / "job.plan"), ""))
    said = []
    with answering(lambda: (said.append(words(front())), click("Close"))):
        from_menu("Import a procedure…")
    assert "job.plan:2" in said[0]
    assert session.history.done == []


def test_a_plan_is_exported_with_its_problem_and_what_was_left_out(session, tmp_path, choose_file):
    write_and_open(session, procedure(*SOUND.steps, Step(text="Tidy up")))
    choose_file("getSaveFileName", (str(tmp_path / "out"), "PDDL plan, with its problem (*.plan)"))
    said = []
    with answering(lambda: (said.append(words(front())), click("Close"))):
        press("Ctrl+Shift+E")
    assert "Left out" in said[0]
    assert (tmp_path / "out.plan").read_text().endswith("(take big_wrench)\n(unbolt main_pump big_wrench)\n")
    assert "(:init" in (tmp_path / "out.pddl").read_text()


def test_a_checklist_is_exported_for_word(session, tmp_path, choose_file):
    write_and_open(session, SOUND)
    choose_file("getSaveFileName", (str(tmp_path / "out.docx"), ""))
    press("Ctrl+Shift+E")
    assert "big wrench" in docx.Document(tmp_path / "out.docx").element.xml


def test_printing_hands_over_a_pdf_that_goes_with_the_workspace(window, session, monkeypatch):
    opened = []
    monkeypatch.setattr(
        "PySide6.QtGui.QDesktopServices.openUrl", lambda url: not opened.append(Path(url.toLocalFile()))
    )
    write_and_open(session, SOUND)
    press("Ctrl+P")
    assert opened[0].read_bytes().startswith(b"%PDF")
    window.leave()
    assert not opened[0].parent.exists()
