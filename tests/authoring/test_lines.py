from hypothesis import given

from marshal_core.authoring import lines
from tests.helpers.outlines import LINES


@given(LINES)
def test_nesting_keeps_every_step_in_order(given_lines):
    steps = lines.nested(given_lines)
    assert [line.step for line in lines.flattened(steps)] == [line.step for line in given_lines]
    assert lines.nested(lines.flattened(steps)) == steps
