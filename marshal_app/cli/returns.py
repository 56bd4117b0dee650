"""marshal import FILE PATH... [--accept WHICH], where the file is an export that a reviewer has edited."""

from __future__ import annotations

import re
from collections.abc import Iterator

from marshal_app.cli.terminal import Heading
from marshal_core.authoring.reading import Linker, as_if_typed
from marshal_core.model.errors import MarshalError
from marshal_core.model.messages import counted
from marshal_core.model.spans import plain
from marshal_core.simulation import World
from marshal_core.workspace import Collected, Review, Workspace, adopted, review_of


def reviewed(
    workspace: Workspace, linker: Linker, world: World, collected: Collected, which: str
) -> tuple[Collected, list[Review]]:
    """Make `which` changes of returned exports. Returns the rest of the import, and the reviews."""
    reword = as_if_typed(lambda text, procedure, place: linker.link(text, procedure, place, world).step)
    reviews, others = list[Review](), []
    # Each is compared with what those before it have left.
    for file in collected.files:
        if not (review := review_of(file, workspace.ontology)):
            others.append(file)
            continue
        if which.strip().lower() == "all":
            review.accept_rest()
        elif which and reviews:
            raise MarshalError("Changes are accepted by their numbers from one file at a time.")
        else:
            _accept(review, re.findall(r"[^\s,]+", which))
        changes = review.outcome(workspace, linker.lexicon, reword)
        workspace.history.do(f"Accept changes from {file.source.name}", changes)
        reviews.append(review)
    if which and not reviews:
        raise MarshalError("--accept is for an export of one of this workspace's procedures. This is none.")
    return adopted(workspace, others) if reviews else collected, reviews


def _accept(review: Review, numbers: list[str]) -> None:
    indexes = {str(at + 1): at for at in range(len(review.changes))}
    for number in numbers:
        if number not in indexes:
            raise MarshalError(f"There is no change “{number}”. {review.source.name} has {len(indexes)}.")
        review.decisions[indexes[number]] = True


def review_row(review: Review) -> dict[str, object]:
    """A review for JSON."""
    changes = [
        {
            "number": at + 1,
            "kind": change.kind,
            "subject": change.subject,
            "before": plain(change.before),
            "after": plain(change.after),
            "conflict": bool(change.conflict),
            "accepted": at in review.decisions,
        }
        for at, change in enumerate(review.changes)
    ]
    source = str(review.source)
    return {"procedure": review.name, "source": source, "changes": changes, "remarks": review.remarks}


def review_lines(review: Review) -> Iterator[str]:
    """A review for the terminal."""
    count = f"{counted(len(review.changes), 'change')} in {review.source.name}"
    yield Heading(f"{review.name}: {count}, {len(review.accepted)} accepted")
    for at, change in enumerate(review.changes):
        yield f"  {at + 1}. {change.title}{' (accepted)' * (at in review.decisions)}"
        sides = {plain(change.before): "-", plain(change.after): "+"} if change.before != change.after else {}
        if len(sides) == 1:
            sides = {f"{plain(change.after)} (only its formatting or a link's address differs)": "~"}
        yield from (f"     {sign} {text}" for text, sign in sides.items() if text)
        if change.conflict:
            yield f"     {change.conflict}"
    yield from (f"  {remark}" for remark in review.remarks)
    if review.changes and not review.accepted:
        yield "To make them, add --accept all, or --accept with their numbers, as in 1,3."
