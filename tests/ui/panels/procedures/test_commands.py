from pathlib import Path

import docx

from marshal_core.model.procedures import Step
from tests.helpers.bay import SOUND, procedure, write_and_open
from tests.helpers.user import answering, click, front, press, words


def test_a_plan_is_exported_with_its_problem_and_what_was_left_out(session, tmp_path, choose_file):
    write_and_open(session, procedure(*SOUND.steps, Step(text="Tidy up")))
    choose_file("getSaveFileName", (str(tmp_path / "out"), "PDDL plan, with its problem (*.plan)"))
    said = []
    with answering(lambda: (said.append(words(front())), click("Close"))):
        press("Ctrl+Shift+E")
    assert "Left out" in said[0]
    assert (
        (tmp_path / "out.plan")
        .read_text("utf-8")
        .endswith("(take big_wrench)\n(unbolt main_pump big_wrench)\n")
    )
    assert "(:init" in (tmp_path / "out.pddl").read_text("utf-8")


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
