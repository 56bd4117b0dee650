from PySide6.QtCore import QRect, Qt
from PySide6.QtTest import QTest

from marshal_core.assistant.messages import AskParents, Placements
from marshal_core.model.advice import Placement, Scored, SimilarityMap
from tests.helpers.user import (
    answering,
    click,
    click_row,
    command,
    control,
    front,
    press,
    settle,
    wait_until,
    words,
    write,
)


def answer(session, *placements):
    wait_until(
        lambda: session.assistant.requests[-1] == AskParents(tuple(each.category for each in placements))
    )
    session.assistant.reply(Placements(placements))
    settle()


def under(term, *parents, same=None):
    scored = tuple(Scored(name, 0.6 / (rank + 1)) for rank, name in enumerate(parents))
    return Placement(term, scored, (("It reads like one.",),) * len(parents), same)


def test_a_parent_is_suggested_while_a_name_is_typed(session):
    def script():
        write("Tap")
        answer(session, under("Tap", "valve", "device", same="gate_valve"))
        assert "may mean the same already" in words(front())
        click_row(control("Suggested parents"), "valve")
        click("Create")

    with answering(script):
        press("Ctrl+Shift+N")
    assert session.ontology.categories["Tap"] == ("valve",)


def test_a_pasted_list_is_placed_as_one_step_less_what_is_there_already(session):
    def script():
        control("Terms").setPlainText("- Ball valve\n\n- Gate valves\n- Booster\n- Shed")
        placed = under("Ball valve", "valve"), under("Gate valves", "valve", same="gate_valve")
        answer(session, *placed, under("Booster", "loop", "pump"), under("Shed"))
        click_row(control("Where they go"), "Booster")
        control("Place of the chosen term").setFocus()
        press("Down")
        click("Create")

    before = set(session.ontology.categories)
    command("New categories from a list", script)
    made = {name: own for name, own in session.ontology.categories.items() if name not in before}
    assert (made, len(session.history.done)) == (
        {"Ball_valve": ("valve",), "Booster": ("pump",), "Shed": ()},
        1,
    )


def test_what_is_drawn_round_on_the_map_becomes_a_category(session, screens):
    click("Insights")
    session.answered.emit(SimilarityMap(("pump_1", "pump_2", "loop_a"), ((0, 0), (0.1, 0.1), (1, 1))))
    view = screens["Insights"].map_view
    settle()
    box = QRect(view.point_of("pump_1"), view.point_of("pump_2")).normalized().adjusted(-9, -9, 9, 9)
    left, shift = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    QTest.mousePress(view.viewport(), left, shift, box.topLeft())
    for corner in (box.topRight(), box.bottomRight(), box.bottomLeft()):
        QTest.mouseMove(view.viewport(), corner)
    QTest.mouseRelease(view.viewport(), left, shift, box.bottomLeft())
    with answering(lambda: (write("main_pump"), click("Create"))):
        click("Make these a category")
    assert set(session.ontology.members("main_pump")) == {"pump_1", "pump_2"}
    assert session.ontology.categories["main_pump"] == ("pump",)
