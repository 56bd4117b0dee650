"""How alike two steps are, and which steps of two procedures stand for each other."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from marshal_core.authoring.reuse.adaptation import objects_in
from marshal_core.authoring.reuse.counterpart import RELATED, category_proximity
from marshal_core.model.formulas import Atom, is_variable, walk
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    CONTENT,
    NOTICES,
    STRUCTURES,
    Place,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    full_text,
    outline,
    targets_of,
)
from marshal_core.retrieval.measures import stems
from marshal_core.text.wording import (
    step_text,
)

# Just over what "remove the screws" and "remove the battery" have: half of their words.
LEAST_RESEMBLANCE = 0.52
_CONTAINED = 0.7
_MAPPED_BONUS = 0.1
_CANDIDATES, _MOST_SHARING = 12, 60
# How alike two objects are when one is known to stand for the other, and at most when they are only related.
_CORRESPONDING, _OTHER_OBJECT = 0.9, 0.8
# The shares of the action, the objects and the words in the resemblance of two steps with one action.
_ACTION_SHARE, _OBJECT_SHARE, _WORD_SHARE = 0.5, 0.4, 0.1

Pairs = dict[int, int]


class ComparedStep(NamedTuple):
    """A step that says something, ready to be compared."""

    place: Place
    step: Step
    text: str
    words: frozenset[str]
    action_key: str  # what a linked step does, whatever it does it to; or ""
    objects: Sequence[str]


def compared_steps(ontology: Ontology, procedure: Procedure) -> list[ComparedStep]:
    found = (compared_step(ontology, place, step) for place, step in outline(procedure.steps))
    return [each for each in found if each.text or each.step.children]


def compared_step(ontology: Ontology, place: Place, step: Step) -> ComparedStep:
    """A step with its words, its action and its objects worked out."""
    text = full_text(step) or step_text(ontology, step)
    tested = (
        [part.predicate for part in walk(step.condition) if isinstance(part, Atom)] if step.condition else []
    )
    action_key = f"{step.kind} {' '.join(targets_of(step) or tested)}" if step.links or tested else ""
    objects = arguments_of(step) or [
        name for name in objects_in(step) if name not in (step.actor, *step.tools)
    ]
    return ComparedStep(place, step, text, stems(text), action_key, objects)


def resemblance(
    ontology: Ontology, a: ComparedStep, b: ComparedStep, known: Mapping[str, str] | None = None
) -> float:
    """How alike two steps are, from 0 to 1.

    `known` leads from objects of b's procedure to those that they are known to stand for.
    """
    if _family(a.step) != _family(b.step):
        return 0.0
    shared = _shared_words(a.words, b.words) if a.text != b.text else 1.0
    actions = a.step.kind is b.step.kind is StepKind.ACTION and a.step.links and b.step.links
    if actions and set(targets_of(a.step)).isdisjoint(targets_of(b.step)):
        return LEAST_RESEMBLANCE if a.step.text and a.text == b.text else 0.0
    if not (a.action_key and a.action_key == b.action_key and a.objects and len(a.objects) == len(b.objects)):
        return shared
    likenesses = [
        _CORRESPONDING if (known or {}).get(y) == x != y else _object_likeness(ontology, x, y)
        for x, y in zip(a.objects, b.objects, strict=True)
    ]
    # Fetching a wrench is not fetching goggles, though the same person does it at the same locker.
    if min(likenesses) < _OTHER_OBJECT * RELATED:
        return 0.0
    return _ACTION_SHARE + _OBJECT_SHARE * sum(likenesses) / len(likenesses) + _WORD_SHARE * shared


def _shared_words(a: frozenset[str], b: frozenset[str]) -> float:
    """The cosine, or more for a short step that a long one nearly contains."""
    shared = len(a & b)
    contained = _CONTAINED * shared / min(len(a), len(b)) if shared > 2 else 0.0
    return max(shared / math.sqrt(len(a) * len(b) or 1), contained)


def pair(
    ontology: Ontology,
    ours: Sequence[ComparedStep],
    theirs: Sequence[ComparedStep],
    mapping: Collection[tuple[Place, Place]] = (),
) -> Pairs:
    """The row of theirs that each of our rows is paired with.

    The graph mapping decides between steps that are about as alike.
    """
    pairs = common_subsequence([_identity(each) for each in ours], [_identity(each) for each in theirs])
    mapped = dict(mapping)
    _extend(pairs, _ranked(ontology, ours, theirs, pairs, mapped, {}))
    # An action that each does just once is the same step, and shows which objects stand for which.
    mine, yours = _sole(ours), _sole(theirs)
    _extend(pairs, ((row, yours[action_key]) for action_key, row in mine.items() if action_key in yours))
    if known := corresponding_objects(ontology, ours, theirs, pairs):
        _extend(pairs, _ranked(ontology, ours, theirs, pairs, mapped, known))
    return dict(sorted(pairs.items()))


def corresponding_objects(
    ontology: Ontology, ours: Sequence[ComparedStep], theirs: Sequence[ComparedStep], pairs: Pairs
) -> dict[str, str]:
    """From their objects to ours, one to one, by the votes of the paired steps."""
    votes: Counter[tuple[str, str]] = Counter()
    for a, b in ((ours[row], theirs[other]) for row, other in pairs.items()):
        if a.action_key == b.action_key and len(a.objects) == len(b.objects):
            votes.update(zip(b.objects, a.objects, strict=True))
        tools = (
            (y, x) for x in a.step.tools for y in b.step.tools if category_proximity(ontology, x, y) == 1
        )
        votes.update([(b.step.actor, a.step.actor), *tools])
    found: dict[str, str] = {}
    for old, new in sorted(votes, key=lambda vote: (-votes[vote], vote[0] != vote[1], vote)):
        linked = all(name in ontology.instances or is_variable(name) for name in (old, new))
        if linked and old not in found and new not in found.values():
            found[old] = new
    return found


def common_subsequence(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> Pairs:
    """The rows of a longest common subsequence."""
    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (ours, theirs))
    blocks = LCSseq.editops(a, b).as_matching_blocks()
    return {block.a + at: block.b + at for block in blocks for at in range(block.size)}


def _ranked(
    ontology: Ontology,
    ours: Sequence[ComparedStep],
    theirs: Sequence[ComparedStep],
    pairs: Pairs,
    mapped: Mapping[Place, Place],
    known: Mapping[str, str],
) -> list[tuple[int, int]]:
    """The pairs of free rows that are alike enough, the best first, and then those nearest to their place."""
    taken, holders = set(pairs.values()), dict[str, list[int]]()
    free = {each.place: row for row, each in enumerate(theirs) if row not in taken}
    traits = {other: _traits(ontology, theirs[other]) for other in free.values()}
    for other, own in traits.items():
        for trait in own:
            holders.setdefault(trait, []).append(other)
    paired, found = sorted(pairs), []
    for row, each in enumerate(ours):
        if row not in pairs:
            above = paired[: bisect_left(paired, row)][-1:]
            expected = row + (pairs[above[0]] - above[0] if above else 0)
            own = _traits(ontology, each)
            sharing = {other for trait in own for other in _around(holders.get(trait, []), expected)}
            shared = {other: len(own & traits[other]) for other in sharing}
            near = sorted(shared, key=lambda other: (-shared[other], abs(other - expected), other))
            hinted = free.get(mapped.get(each.place, ()))
            for other in {*near[:_CANDIDATES], *(() if hinted is None else (hinted,))}:
                if (score := resemblance(ontology, each, theirs[other], known)) >= LEAST_RESEMBLANCE:
                    if score == 1:
                        score += 1  # No bonus may put another pair ahead of an exact one.
                    elif other == hinted and score < 1:
                        score += _MAPPED_BONUS
                    found.append((-round(score, 2), abs(other - expected), row, other))
    return [(row, other) for _, _, row, other in sorted(found)]


def _around(rows: list[int], expected: int) -> list[int]:
    """A word that very many steps have leads only to those near the expected place."""
    start = max(min(bisect_left(rows, expected) - _MOST_SHARING // 2, len(rows) - _MOST_SHARING), 0)
    return rows[start : start + _MOST_SHARING]


def _extend(pairs: Pairs, offers: Iterable[tuple[int, int]]) -> None:
    taken = set(pairs.values())
    for row, other in offers:
        if row not in pairs and other not in taken:
            pairs[row] = other
            taken.add(other)


def _object_likeness(ontology: Ontology, a: str, b: str) -> float:
    if a == b:
        return 1.0
    return _OTHER_OBJECT * (
        category_proximity(ontology, a, b) if {a, b} <= ontology.instances.keys() else RELATED
    )


def _traits(ontology: Ontology, each: ComparedStep) -> set[str]:
    kinds = (
        f"{each.action_key} {kind}" for name in each.objects for kind in ontology.instances.get(name, ())
    )
    return {*each.words, *kinds, each.action_key or f" {each.text}"}


def _identity(each: ComparedStep) -> Hashable:
    return each.step.kind, each.text, each.step.links


def _sole(side: Sequence[ComparedStep]) -> dict[str, int]:
    counts = Counter(each.action_key for each in side)
    return {
        e.action_key: row
        for row, e in enumerate(side)
        if e.step.links and e.objects and counts[e.action_key] == 1
    }


def _family(step: Step) -> str:
    return "notice" if step.kind in NOTICES else step.kind if step.kind in STRUCTURES | CONTENT else "task"
