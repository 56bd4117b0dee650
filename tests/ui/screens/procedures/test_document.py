"""A procedure as a document: formatting, sections, materials, tables, code and references."""

import random

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtWidgets import QApplication

from marshal_app.ui.panels.procedures.rich_text import spans_in
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Material, StepKind, outline, spans_of
from marshal_core.model.spans import Span, Style, Target, TargetKind
from marshal_core.model.tables import table_text
from marshal_core.workspace.workspace import Workspace
from tests.helpers.author import fill, sketch, stored, type_steps
from tests.helpers.user import answering, click, command, press, settle, wait_until, words, write


def passages(editor):
    return [step for _, step in outline(stored(editor).steps)]


def kinds(editor):
    return [f"{'-' * (len(at) - 1)}{step.kind}" for at, step in outline(stored(editor).steps)]


def test_styles_are_typed_selected_copied_split_and_undone(editor):
    write("Stop the ")
    press("Ctrl+B")
    write("feed")
    press("Ctrl+B")
    write(" pump at 106")
    press("Shift+Left", "Ctrl++")
    (step,) = passages(editor)
    assert spans_of(step) == (
        Span("Stop the "),
        Span("feed", Style.BOLD),
        Span(" pump at 10"),
        Span("⁶", Style.SUPER),
    )
    press("Ctrl+Z")
    assert passages(editor)[0].text == "Stop the feed pump at 106"
    press(
        "Home", "Ctrl+Right", "Ctrl+Right", "Ctrl+Shift+Right", "Ctrl+I", "Ctrl+C", "End", "Return", "Ctrl+V"
    )
    press("Home", "Right", "Return")
    both = Style.BOLD | Style.ITALIC
    assert [step.spans for step in passages(editor)[1:]] == [
        (Span("f", both),),
        (Span("eed", both), Span(" ", Style.ITALIC)),
    ]


def test_a_heading_takes_what_follows_as_its_section_and_gives_it_back(editor):
    type_steps("Scope", "All pumps", "Work", "Stop the feed pump")
    press("Up", "Alt+Shift+H", "Up", "Alt+Shift+P", "Up", "Alt+Shift+H")
    assert kinds(editor) == ["heading", "-prose", "heading", "-action"]
    assert [(row.number, row.level.indent) for row in editor.view.rows] == [("", 0)] * 3 + [("1", 0)]
    press("Down", "End", "Return")
    write("Start the bilge pump")
    assert kinds(editor)[2] == "-prose"
    press("Alt+0", "Down", "Ctrl+Shift+K")
    assert kinds(editor) == ["heading", "-prose", "-action", "-action"]


def test_a_material_is_linked_given_a_quantity_and_listed_or_dropped_with_a_click(window, editor):
    press("Alt+Shift+M")
    write("Torch")
    press("Tab")
    write("2")
    fill("Part number", "T-17")
    press("Escape", "Return", "Return")
    write("Sally fetches the wrench")
    assert passages(editor)[0].material == Material(Ref(Kind.INSTANCE, "torch"), "2", "T-17")
    wait_until(lambda: "not listed" in words(window))
    click("Add it to the list")
    wait_until(lambda: "not listed" not in words(window))
    click("Take it off the list")
    assert sketch(editor) == ["Wrench", "Sally fetches the wrench"]


def test_enter_after_a_part_number_begins_the_next_material(editor):
    press("Alt+Shift+M")
    for text, key in (("Torch", "Tab"), ("2", "Tab"), ("T-17", "Return"), ("Wipes", "Return")):
        write(text)
        press(key)
        settle()
    assert [(s.text, s.material and s.material.part) for s in passages(editor)[:2]] == [
        ("Torch", "T-17"),
        ("Wipes", None),
    ]


def test_a_table_is_made_within_a_step_typed_in_and_saved(screen, editor, plant):
    write("Set these")
    command("Insert a table")
    for text in ("Bolt", "Torque", "Note", "M6", "9"):
        write(text)
        press("Tab")
    press("Ctrl+B")
    write("dry")
    command("Delete the column")
    press("Ctrl+Z")
    assert passages(editor)[1].table.rows[1][2].spans == (Span("dry", Style.BOLD),)
    area = editor.view.gutter.table_area(editor.view.rows[1], editor.view.text_area(1))
    click(editor.view.viewport(), editor.view.text_area(0).center().toPoint())
    click(editor.view.viewport(), area.bottomLeft().toPoint() + QPoint(12, -12))
    write("M8")
    press("Down")
    write("Done")
    press("Ctrl+S")
    (saved,) = Workspace.open([plant]).ontology.procedures["service"].steps
    assert table_text(saved.children[0].table) == "Bolt | Torque | Note\nM6 | 9 | dry\nM8 |  | "
    press("Home", "Backspace", "Up", "Alt+0")
    assert (kinds(editor), sketch(editor)[-1]) == (["text", "-table", "-text"], "-Done")
    press("Ctrl+F")
    write("torq")
    assert screen.document.tables.view.textCursor().selectedText() == "Torq"


def test_code_is_kept_word_for_word(editor):
    press("Alt+Shift+C")
    QApplication.clipboard().setText("1. a  *b*\r\n\tteh\u00a0c")
    press("Ctrl+V", "Return")
    write("Stop the feed pump")
    press("Return", "Return")
    assert [(step.kind, step.text) for step in passages(editor)] == [
        (StepKind.CODE, "1. a  *b*\n\tteh\u00a0c\nStop the feed pump"),
        (StepKind.TEXT, ""),
    ]


def test_a_reference_follows_its_step_until_its_number_is_edited(editor):
    type_steps("Drain it", "As in ")
    with answering(lambda: (write("drain"), press("Return"))):
        press("Ctrl+Shift+R")
    write(", wait")
    press("Ctrl+Home", "Return")
    assert sketch(editor) == ["", "Drain it", "As in step 2, wait"]
    press("Ctrl+End", *["Left"] * 7)
    at = editor.view.cursorRect().center() + QPoint(4, 0)
    click(editor.view.viewport(), at, Qt.KeyboardModifier.ControlModifier)
    assert editor.view.spot.row == 1
    press("Ctrl+Shift+K")
    assert editor.view.rows[1].faults
    press("Ctrl+Z", "Ctrl+End", *["Left"] * 6, "Backspace")
    write("7")
    assert (passages(editor)[2].text, passages(editor)[2].spans) == ("As in step 7, wait", ())


def test_selected_words_become_a_link_that_later_words_do_not_join(editor, monkeypatch):
    opened = []
    monkeypatch.setattr(
        "PySide6.QtGui.QDesktopServices.openUrl", lambda url: not opened.append(url.toString())
    )
    write("See manual")
    with answering(lambda: (write("www.example.org"), press("Return"))):
        press("Ctrl+Shift+Left", "Ctrl+K")
    press("F12", "End")
    write(" now")
    link = Span("manual", target=Target(TargetKind.URL, "https://www.example.org"))
    assert (passages(editor)[0].spans, opened) == ((Span("See "), link, Span(" now")), [link.target.name])


def test_what_is_pasted_from_a_word_processor_keeps_its_powers_and_tables(editor):
    def paste(text, html):
        data = QMimeData()
        data.setText(text)
        data.setHtml(html)
        QApplication.clipboard().setMimeData(data)
        press("Ctrl+V")

    paste("1.\tAdd 106 cells.\n2.\tMix it.", "<ol><li>Add 10<sup>6</sup> cells.<li>Mix <b>it</b>.</ol>")
    paste("a\nb\tc", "<table><tr><td colspan=2>a<tr><td>b<td>CO<sub>2</sub></table>")
    first, second, third = passages(editor)
    assert (first.text, second.spans[1]) == ("Add 10⁶ cells.", Span("it", Style.BOLD))
    assert table_text(third.table) == "a\nb | CO₂"
    press("Ctrl+A", "Ctrl+X", "Ctrl+V")
    assert passages(editor) == [first, second, third]
    assert "vertical-align:super" in QApplication.clipboard().mimeData().html()


def test_a_misspelt_word_is_marked_corrected_or_accepted(editor, session):
    while session.spelling.prepare():
        pass
    write("Chekc the agarose")
    assert editor.view.misspelt(0) == [(0, 5)]
    press("Home")
    for wanted, place in (("Check", "End"), ("Add “agarose”", "Home")):
        editor.view.customContextMenuRequested.emit(editor.view.cursorRect().center())
        menu = QApplication.activePopupWidget()
        menu.setActiveAction(next(a for a in menu.actions() if a.text().startswith(wanted)))
        press("Return")
        editor.view.window().activateWindow()
        wait_until(QApplication.activeWindow)
        press(place)
    assert (sketch(editor), session.ontology.words) == (["Check the agarose"], {"agarose": True})
    assert editor.view.misspelt(0) == []


@pytest.mark.parametrize("seed", [3])
def test_any_keys_keep_the_screen_and_the_document_alike(screen, editor, session, seed):
    keys = ["Return"] * 3 + ["Backspace", "Del", "Tab", "Shift+Backtab", "Up", "Up", "Down", "Home", "End"]
    keys += ["Alt+Up", "Shift+Up", "Shift+Left", "Shift+Left", "Ctrl+X", "Ctrl+V", "Ctrl+Z", "Ctrl+Backspace"]
    keys += ["Ctrl+B", "Ctrl++", "Alt+0", *(f"Alt+Shift+{key}" for key in "HPMC")]
    chance, done = random.Random(seed), len(session.history.done)
    for _ in range(50):
        write(chance.choice(["x", "y ", "2", ""]))
        press(*chance.choices(keys, k=2))
        screen.document.close_details()
        if len(session.history.done) < done:
            session.redo()
        shown = [spans_in(editor.view.block(row)) for row in range(len(editor.view.rows))]
        kept = [spans_of(step) for step in passages(editor)] or [()]
        assert repr(shown).replace("\\u2028", "\\n") == repr(kept)
