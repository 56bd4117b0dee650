"""A document's "repeat step 4" must still lead to that step once Marshal has numbered them anew."""

from __future__ import annotations

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import structs

from marshal_core.model.procedures import Place, Step, StepKind, numbers, outline

_NUMBER = r"\d{1,4}(?:\.\d{1,3})*"
# "Step 4 of SOP 12" is in another document.
_REFERENCE = re.compile(
    rf"\bsteps? ((?>{_NUMBER}(?: ?(?:[-–,]|to|and|or|through) ?{_NUMBER}){{0,5}}))(?! of\b)", re.IGNORECASE
)


def with_references(steps: tuple[Step, ...], originals: Mapping[Place, str]) -> tuple[Step, ...]:
    """With a note before each step that cites a changed number. It quotes words, which outlast edits."""
    placed, now = dict(outline(steps)), numbers(steps)
    within: dict[tuple[Place, str], list[Place]] = defaultdict(list)
    for place, number in originals.items():
        for depth in range(len(place)):
            within[place[:depth], number].append(place)

    def meant(number: str, citing: Place) -> Place | None:
        """Sections may each count from 1, so it is the nearest, if there is only one."""
        sections = (citing[:depth] for depth in reversed(range(len(citing))))
        nearest = next(filter(None, (within.get((section, number)) for section in sections)), [])
        return nearest[0] if len(nearest) == 1 else None

    def noted(siblings: Sequence[Step], above: Place) -> Iterator[Step]:
        for index, step in enumerate(siblings):
            place = (*above, index)
            cited = dict.fromkeys(re.findall(_NUMBER, " ".join(_REFERENCE.findall(step.text))))
            said = [
                f"Step {number} of the original is “{_opening(placed[at].text)}”"
                for number in cited
                if (at := meant(number, place)) and now[at] != number
            ]
            if said:
                yield Step(StepKind.NOTE, " ".join(said))
            yield structs.replace(step, children=tuple(noted(step.children, place)))

    return tuple(noted(steps, ()))


def is_reference_note(step: Step) -> bool:
    """Whether it is one of the notes that `with_references` adds."""
    return step.kind is StepKind.NOTE and bool(re.match(rf"Step {_NUMBER} of the original is “", step.text))


def _opening(text: str) -> str:
    return textwrap.shorten(text[:200], 70, placeholder="…")
