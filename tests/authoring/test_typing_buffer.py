import pytest

from marshal_core.authoring.check_cache import CheckCache
from marshal_core.authoring.lines import Line
from marshal_core.authoring.typing_buffer import LINE_BREAK, TypingBuffer
from marshal_core.model.procedures import Basis, Link, Procedure, Step, StepKind, spans_of
from marshal_core.model.spans import Span
from tests.helpers.workshop import do, plant

EMPTY = Procedure()


@pytest.fixture
def chosen():
    return set()


@pytest.fixture
def typing(chosen):
    return TypingBuffer(CheckCache(plant()), chosen)


def retype(typing, lines, row, words):
    typing.type(row, lines[row].step, spans_of(lines[row].step), (Span(words),))
    return typing.take(EMPTY, lines)


def test_words_wait_until_they_are_taken_and_are_taken_once(typing):
    lines = [Line(0, Step(text="First")), Line(1, Step())]
    typing.type(1, Step(), (), (Span("Stop"),))
    typing.type(1, Step(), (Span("Stop"),), (Span("Stop pump A"),))
    assert typing.row == 1
    assert typing.preview(EMPTY, lines).links == (Link("stop", ("pump_a",)),)
    assert lines[1].step == Step()
    assert typing.take(EMPTY, lines) == [lines[0], Line(1, do("stop pump_a", text="Stop pump A"))]
    assert (typing.row, typing.preview(EMPTY, lines), typing.take(EMPTY, lines)) == (None, None, lines)


def test_words_that_are_typed_back_give_the_step_as_it_was(typing):
    lines = [Line(0, do("stop pump_b", text="Silence the noisy one", basis=Basis.CONFIRMED))]
    emptied = retype(typing, lines, 0, "Z")
    assert emptied[0].step.links == ()
    assert typing.untyped(emptied) == lines
    assert retype(typing, emptied, 0, "Silence the noisy one") == lines


def test_the_old_step_is_forgotten_once_the_caret_leaves(typing):
    lines = retype(typing, [Line(0, do("stop pump_b", text="Silence the noisy one"))], 0, "Z")
    typing.move_to(0)
    assert typing.untyped(lines) != lines
    typing.move_to(1)
    assert typing.untyped(lines) == lines


def test_a_correction_outlasts_new_words_and_is_noted_as_chosen(typing, chosen):
    [(_, step)] = retype(typing, [Line(0, do("stop pump_b", text="Stop pump A"))], 0, "Stop pump A now")
    assert step.links == (Link("stop", ("pump_b",)),)
    assert chosen == {step}


def test_an_otherwise_comes_out_beside_its_if(typing):
    lines = [Line(0, Step(StepKind.IF, "If it is on")), Line(1, do("stop pump_a")), Line(1, Step())]
    depth, step = retype(typing, lines, 2, "Otherwise")[2]
    assert (depth, step.kind) == (0, StepKind.ELSE)


def test_a_line_break_is_stored_as_a_newline(typing):
    assert retype(typing, [Line(0, Step())], 0, f"One{LINE_BREAK}two")[0].step.text == "One\ntwo"
