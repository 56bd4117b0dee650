"""The flow diagram's layout, on any procedure."""

from itertools import combinations

from hypothesis import given

from marshal_app.ui.panels.procedures.flow import Chart
from marshal_core.authoring import lines
from marshal_core.model.procedures import Step, StepKind, outline
from tests.helpers.outlines import LINES


@given(LINES)
def test_every_step_has_one_box_within_the_chart_and_none_overlap(given_lines):
    steps = lines.nested(given_lines)
    chart = Chart(steps)
    assert sorted(box.place for box in chart.boxes if box.step) == [place for place, _ in outline(steps)]
    assert all(-chart.left <= x <= chart.right for arrow in chart.arrows for x, _ in arrow.points)
    for a, b in combinations(chart.boxes, 2):
        apart = abs(a.x - b.x) >= (a.width + b.width) / 2
        assert apart or a.y + a.height <= b.y or b.y + b.height <= a.y


def test_each_actor_has_a_lane_and_they_start_together():
    children = tuple(Step(actor=actor) for actor in "aba")
    chart = Chart([Step(StepKind.PARALLEL, children=children)])
    first, other, second = (next(box for box in chart.boxes if box.place == (0, at)) for at in range(3))
    assert [lane.actor for lane in chart.lanes] == ["a", "b"]
    assert first.y == other.y < second.y
    assert first.x == second.x < other.x
