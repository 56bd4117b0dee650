"""A strategy for the lines of any outline."""

from hypothesis import strategies as st

from marshal_core.authoring import lines
from marshal_core.model.procedures import STRUCTURES, Step, StepKind

KINDS = st.sampled_from([StepKind.TEXT, StepKind.NOTE, *sorted(STRUCTURES)])
LINES = st.lists(
    st.builds(lines.Line, st.integers(0, 3), st.builds(Step, KINDS, actor=st.sampled_from(["", "a", "b"]))),
    min_size=1,
    max_size=16,
)
