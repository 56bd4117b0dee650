import random

import pytest
from PySide6.QtGui import QFont, QFontMetrics

from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import shortened, wrapped
from tests.helpers.user import press, settle


def long_name(number):
    return f"pump_and_flow_control_subassembly_{number}_with_its_upper_mounting_bracket"


@pytest.fixture
def shown(qtbot):
    def show(cell, count):
        view = Rows("Names", Column("", cell))
        qtbot.addWidget(view)
        view.resize(48 * view.fontMetrics().horizontalAdvance("n"), 400)  # Fonts differ between systems.
        view.show_rows(range(count))
        view.show()
        view.activateWindow()
        settle()
        return view

    return show


def test_wrapping_keeps_every_character_within_the_width(qapp):
    font = QFont()
    for seed in range(200):
        chance = random.Random(seed)
        text = "".join(chance.choices("aaabbcW1_- é泵🔧", k=chance.randint(1, 80))).strip()
        width = chance.randint(60, 300)
        lines = wrapped(text, font, width, 80)
        assert "".join(lines).replace(" ", "") == text.replace(" ", ""), seed
        # A sign that no font has is not laid out quite as it is measured.
        assert all(QFontMetrics(font).horizontalAdvance(line[:-1]) <= width for line in lines), seed


def test_a_name_that_must_be_cut_keeps_its_end(qapp):
    first, last = wrapped(long_name(1) * 3 + "_B", QFont(), 150, 2)
    assert (first[:5], last.count("…"), last[-2:]) == ("pump_", 1, "_B")
    assert shortened("brake_handle_assembly_301", 12) == "brake_…y_301"
    assert shortened("Open the valve and then wait a while", 12) == "Open the va…"


def test_names_that_differ_in_the_middle_are_shown_whole(shown):
    view = shown(lambda at: Cell(long_name(at), "cube", aside="12", flags=1, depth=1), 3)
    for at in range(3):
        layout = view.cell_layout(at, 0)
        assert "".join(layout.text) == long_name(at)
        assert view.rowHeight(at) == layout.height > view.verticalHeader().defaultSectionSize()
    view.resize(3 * view.width(), 400)
    settle()
    assert view.rowHeight(0) == view.verticalHeader().defaultSectionSize()


def test_only_rows_in_sight_are_worded_and_the_one_gone_to_is_wholly_in_sight(shown):
    asked = set()
    view = shown(lambda at: asked.add(at) or long_name(at), 200_000)
    for go in (lambda: view.select([123_456]), lambda: press("End"), lambda: press("PgUp")):
        go()
        settle()
        assert view.viewport().rect().contains(view.visualRect(view.currentIndex()))
    assert len(asked) < 100


def test_tall_rows_stay_in_place_when_others_come_above_them(shown):
    view = shown(long_name, 1000)
    view.select([500])
    settle()
    before = view.visualRect(view.currentIndex())
    view.show_rows(range(-7, 1000))
    settle()
    assert (view.current(), view.visualRect(view.currentIndex())) == (500, before)


def test_a_fitted_list_is_as_tall_as_its_wrapped_rows(shown):
    view = shown(long_name, 3)
    view.fit_rows()
    view.resize(180, view.height())
    settle()
    settle()
    assert view.height() == sum(view.cell_layout(at, 0).height for at in range(3))
