"""A resolution as the curator amends it: with another name for its new category, or with fewer members."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from msgspec import structs

from marshal_core.model.changes import AddCategory, AddSupercategory, MoveCategory, Recategorise, SetNote
from marshal_core.model.draft import Change
from marshal_core.model.findings import Finding, FindingKind, Resolution
from marshal_core.model.messages import say
from marshal_core.model.names import Kind, Ref
from marshal_core.model.renaming import Merge

_GROUPING = (FindingKind.SUPERCATEGORY, FindingKind.NEW_CATEGORY, FindingKind.MISCATEGORISED)


def group_of(finding: Finding) -> tuple[Ref, ...]:
    """The subjects of a finding about several, any of which the curator may leave out."""
    return finding.subjects if finding.kind in _GROUPING and finding.subjects[1:] else ()


def name_given(resolution: Resolution) -> str:
    """The label or else the name of the category that a resolution creates, or nothing."""
    if (name := _created(resolution)) is None:
        return ""
    notes = (
        c.note for c in resolution.changes if isinstance(c, SetNote) and c.subject == (Kind.CATEGORY, name)
    )
    return next((note.label for note in notes), name)


def renamed(resolution: Resolution, name: str, labelling: Sequence[Change]) -> Resolution:
    """The resolution with another name for the category that it creates, and the changes that label that."""
    old = _created(resolution)

    def respelled(change: Change) -> Change:
        match change:
            case AddCategory() | AddSupercategory() if change.name == old:
                return structs.replace(change, name=name)
            case Recategorise() | MoveCategory():
                return structs.replace(
                    change, add=tuple(name if each == old else each for each in change.add)
                )
        return change

    kept = (
        c for c in resolution.changes if not (isinstance(c, SetNote) and c.subject == (Kind.CATEGORY, old))
    )
    return Resolution(say("Create {:category}", name), (*map(respelled, kept), *labelling))


def without(resolution: Resolution, members: Collection[Ref]) -> Resolution:
    """The resolution with some of a group's members left as they are."""
    changes: list[Change] = []
    for change in resolution.changes:
        match change:
            case AddSupercategory(name, own):
                changes.append(
                    AddSupercategory(name, tuple(m for m in own if (Kind.CATEGORY, m) not in members))
                )
            case Recategorise(name) if (Kind.INSTANCE, name) in members:
                pass
            case MoveCategory(name) | Merge(_, name) if (Kind.CATEGORY, name) in members:
                pass
            case _:
                changes.append(change)
    return structs.replace(resolution, changes=tuple(changes))


def _created(resolution: Resolution) -> str | None:
    """A parent that is made with it comes first, and is not the one meant."""
    made = [c.name for c in resolution.changes if isinstance(c, AddCategory | AddSupercategory)]
    return made[-1] if made else None
