"""marshal classify PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from marshal_app.cli import inputs
from marshal_app.cli.terminal import ExitStatus, Heading, Outcome, columns, reworded
from marshal_core.authoring.fields import terms_in
from marshal_core.formats import limits
from marshal_core.formats.files import decode, read_bytes
from marshal_core.model.advice import Placement, Scored, Suggestion, TermText
from marshal_core.model.findings import GUESS
from marshal_core.model.labels import TermLabels

LISTED = 3


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    inputs.add_settings(parser)
    parser.add_argument(
        "--terms", type=Path, metavar="FILE", help="also find parents for these new terms, one a line"
    )


def run(args: Namespace) -> Outcome:
    workspace = inputs.open_workspace(args.paths)
    analysis = inputs.analyse(workspace, args)
    suggestions = analysis.classify()
    placements = [each for each in analysis.placements() if each.parents or each.same]
    placements += analysis.adviser.place([*map(TermText, _terms(args.terms))])
    rows = [
        {
            "instance": suggestion.instance,
            "categories": [_category(scored) for scored in suggestion.categories],
            "safer": suggestion.safer and _category(suggestion.safer),
            "similar": [
                {"name": like.name, "similarity": round(like.score, 4)} for like in suggestion.similar
            ],
            "reason": suggestion.reason,
            "new_category": suggestion.novelty,
        }
        for suggestion in suggestions
    ]
    places = [
        {"category": each.category, "parents": [*map(_category, each.parents)], "same": each.same}
        for each in placements
    ]
    lines = reworded(
        chain(_lines(suggestions), _place_lines(placements)), TermLabels(workspace.ontology.notes).glossed
    )
    return Outcome(
        {"suggestions": rows, "placements": places}, lines, ExitStatus.FOUND if rows else ExitStatus.CLEAN
    )


def _terms(path: Path | None) -> list[str]:
    return terms_in(decode(read_bytes(path, limits.DOCUMENT))) if path else []


def _place_lines(placements: Sequence[Placement]) -> Iterator[str]:
    for placement in placements:
        yield Heading(f"{placement.category} (a category)")
        yield from columns(
            [(f"{each.score:4.0%}", f"under {each.name}") for each in placement.parents[:LISTED]], "  "
        )
        if not placement.parents:
            yield "  No parent to suggest."
        if placement.same:
            yield f"  It may be the same as {placement.same}."


def _category(scored: Scored) -> dict[str, object]:
    return {"name": scored.name, "confidence": round(scored.score, 4)}


def _lines(suggestions: Sequence[Suggestion]) -> Iterator[str]:
    if not suggestions:
        yield "Every instance has a category."
    for suggestion in suggestions:
        yield Heading(suggestion.instance)
        rows = [(f"{scored.score:4.0%}", scored.name) for scored in suggestion.categories[:LISTED]]
        if safer := suggestion.safer:
            rows.append((f"{safer.score:4.0%}", f"{safer.name} (safer: it covers the leading categories)"))
        yield from columns(rows, "  ") or ["  Nothing points to a category."]
        if suggestion.novelty >= GUESS:
            yield f"  {suggestion.novelty:4.0%}  none of these: it may need a new category"
        if suggestion.reason:
            yield f"  {suggestion.reason}"
