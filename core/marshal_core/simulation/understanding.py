"""What a procedure's words leave open: readings that are only assumed, and passages that were not read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from marshal_core.model.messages import first_few
from marshal_core.model.procedures import REMARKS, Basis, Place, Procedure, Step, StepKind, targets_of
from marshal_core.simulation.world import World
from marshal_core.text.wording import has_steps, is_heading

_BY_MEANING = "It was linked by meaning, and nobody has confirmed that."
_STEERS = "Its words may say whether the steps under it are done, and nobody has confirmed that they do not."
_CONDITIONAL = (StepKind.VERIFY, StepKind.WAIT, StepKind.IF, StepKind.REPEAT)


class Gaps(NamedTuple):
    """Between a step's words and its links. `unchecked` and `assumed` are reasons, as sentences."""

    contradiction: str = ""
    unchecked: str = ""
    assumed: str = ""
    things: tuple[frozenset[str], ...] = ()  # what each mention that no link covers may mean
    loose: bool = False  # whether it may do anything to those things
    steered_by: Place | None = None  # a step above, whose words may say that it is not done
    assumed_under: Place | None = None  # a step above, whose words are not accounted for
    actor: str = ""


NO_GAPS = Gaps()


def gaps_in(world: World, procedure: Procedure) -> dict[Place, Gaps]:
    """For each step that has any."""
    found: dict[Place, Gaps] = {}

    def visit(steps: Sequence[Step], above: Place, inherited: Gaps, actor: str) -> None:
        for index, step in enumerate(steps):
            gaps, below, place = inherited, inherited, (*above, index)
            if step.kind not in REMARKS and (step.text or step.unread or step.basis is Basis.ASSUMED):
                gaps, steers, is_open = _own(world, procedure, step, inherited)
                if steers:
                    below = below._replace(steered_by=place)
                elif is_open:
                    below = below._replace(assumed_under=place)
            if gaps != NO_GAPS and step.kind not in REMARKS:
                found[place] = gaps._replace(actor=step.actor or actor)
            if step.children:
                visit(step.children, place, below, step.actor or actor)

    visit(procedure.steps, (), NO_GAPS, "")
    return found


def _own(world: World, procedure: Procedure, step: Step, inherited: Gaps) -> tuple[Gaps, bool, bool]:
    """Its gaps, whether it may govern the steps under it, and whether it leaves them only assumed."""
    unaccounted, contradiction, things, steers = world.account(procedure.parameters, step)
    if step.basis is Basis.CONFIRMED:
        return inherited._replace(contradiction=contradiction), False, False
    heading, linked = is_heading(step), _is_linked(step)
    # Without its condition, a branch or a repeat is checked whichever way it goes.
    any_way = not linked and step.kind in (StepKind.IF, StepKind.REPEAT)
    steers = steers and not linked and not any_way and has_steps(step)
    unchecked = _STEERS if steers else ""
    if step.unread:
        unchecked = f"Part of it was not understood: {_quoted(step.unread)}."
    assumed = f"Its reading does not account for {_quoted(unaccounted)}." if unaccounted else ""
    if step.basis is Basis.ASSUMED and linked:
        assumed = _BY_MEANING
    gaps = inherited._replace(
        contradiction=contradiction,
        unchecked=unchecked,
        assumed=assumed if linked or heading else "",
        things=things,
        loose=bool(step.unread) or not (linked or heading or any_way),
    )
    return gaps, bool(unchecked), bool(assumed) and not any_way


def _is_linked(step: Step) -> bool:
    """Whether checking has something of the step's own to go by."""
    if step.kind in _CONDITIONAL:
        timed = step.kind is StepKind.WAIT and step.seconds is not None
        return bool(
            step.condition or (step.quantity and step.quantity.fluent) or timed or step.times is not None
        )
    if step.kind in (StepKind.ACTION, StepKind.CALL):
        return bool(targets_of(step))
    return step.kind is not StepKind.TEXT


def _quoted(passages: Sequence[str]) -> str:
    return first_few([f"“{passage}”" for passage in passages], 6)
