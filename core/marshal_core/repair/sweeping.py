"""Filling many gaps, one after another from the top, for a draft that skips whatever goes without saying."""

from __future__ import annotations

from collections.abc import Collection

from msgspec import structs

from marshal_core.model.formulas import TRUE
from marshal_core.model.procedures import Place
from marshal_core.repair.inserting import insertion
from marshal_core.repair.probing import Case
from marshal_core.repair.variants import Variant, gap_before

MOST_GAPS = 60
# It gives up once this many budgets are spent in all.
MOST_BUDGETS = 3


def swept(case: Case, targets: Collection[Place | None], budget: int) -> Variant | None:
    """A variant that mends the targets for which `budget` steps are enough to find what is missing.

    Each gap is filled as if the procedure ended there. That may break a later step, as going back for a tool
    does, which is then the next gap. A target that no steps mend, such as one about the wrong thing, is left.
    """
    variant, limit = case.original, case.spent + MOST_BUDGETS * budget
    for _ in range(MOST_GAPS):
        if not (failures := case.remaining(variant, targets)):
            return variant if variant.changed and case.is_repair(variant, targets) else None
        procedure, place = variant.procedure, failures[0].place
        cut = place[0] + 1 if place else len(procedure.steps)
        head = structs.replace(procedure, steps=procedure.steps[:cut], goal=TRUE) if place else procedure
        part = Case(case.world, head)
        failing = {f.place for f in failures if not place or (f.place and f.place[0] < cut)}
        # A quick look everywhere finds the tool that could be fetched in passing. A long way round is found
        # sooner at one gap.
        tries = ((budget // 6, ()), (budget, gap_before(head, place)), (budget, ())) if part.choices else ()
        filled = next(filter(None, (insertion(part, part.original, failing, *each) for each in tries)), None)
        case.spent += part.spent
        if case.spent > limit:
            return None
        if filled is None or not filled.changed:
            others = [target for target in targets if variant.where(target) != place]
            if len(others) == len(targets) or not others:
                return None
            targets = others
            continue
        whole = structs.replace(procedure, steps=filled.procedure.steps + procedure.steps[cut:])
        variant = variant.then(filled._replace(procedure=whole))
    return None
