"""An ontology whose names are codes, and a folder of several problems."""

import pytest

from marshal_core.model.names import Kind, Ref
from tests.helpers.own_files import CODED
from tests.helpers.user import answering, click, command, control, front, lines, press, settle, write
from tests.helpers.worlds import fact


@pytest.fixture
def coded(window, scripted, tmp_path):
    (path := tmp_path / "eq.ttl").write_text(CODED, "utf-8")
    window.files.open([path])
    window.activateWindow()
    settle()
    command("Pump P-1")
    return window.files.session


def test_a_rename_keeps_a_code_unless_told_otherwise(coded):
    with answering(lambda: (write("Main"), press("Return"))):
        press("F2")
    assert coded.ontology.notes[Ref(Kind.INSTANCE, "EQ_021")].label == "Main"
    with answering(lambda: press("Tab", "Space", "Return")):
        press("F2")
    assert "EQ_021" not in coded.ontology.instances
    assert coded.ontology.notes[Ref(Kind.INSTANCE, "Main")].label == "Main"


def test_a_fact_is_typed_in_labels(coded):
    press("Ctrl+E")
    write("loc")
    press("Tab")
    write("plant")
    press("Tab")
    shown = [control(name).text() for name in ("Predicate", "Argument 1", "Argument 2")]
    assert shown == ["located in", "Pump P-1", "Plant room 2"]
    click("Add")
    assert fact("EQ_090 EQ_021 EQ_010") in coded.ontology.facts


def test_the_words_as_typed_come_first_in_a_merge(coded):
    def look():
        write("P-2")
        assert lines(control("Matches"))[0].startswith("Pump P-2")
        front().reject()

    with answering(look):
        press("Ctrl+Shift+M")


def test_codes_are_spoken_by_their_labels_and_keep_apart_where_those_are_shared(coded):
    assert (
        coded.names.spoken("EQ_021 is no EQ_002, nor EQ_023.") == "Pump P-1 is no pump, nor Spare (EQ_023)."
    )
    assert coded.names[Kind.INSTANCE].offers("spare") == ["EQ_023", "EQ_024"]
