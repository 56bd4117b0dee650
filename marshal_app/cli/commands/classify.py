"""marshal classify PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence

from marshal_app.cli import inputs
from marshal_app.cli.terminal import ExitStatus, Heading, Outcome, columns, reworded
from marshal_core.model.advice import Scored, Suggestion
from marshal_core.model.labels import TermLabels

LISTED = 3


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    inputs.add_settings(parser)


def run(args: Namespace) -> Outcome:
    workspace = inputs.open_workspace(args.paths)
    suggestions = inputs.analyse(workspace, args).classify()
    rows = [
        {
            "instance": suggestion.instance,
            "categories": [_category(scored) for scored in suggestion.categories],
            "safer": suggestion.safer and _category(suggestion.safer),
            "similar": [
                {"name": like.name, "similarity": round(like.score, 4)} for like in suggestion.similar
            ],
            "reason": suggestion.reason,
        }
        for suggestion in suggestions
    ]
    lines = reworded(_lines(suggestions), TermLabels(workspace.ontology.notes).glossed)
    return Outcome({"suggestions": rows}, lines, ExitStatus.FOUND if rows else ExitStatus.CLEAN)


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
        if suggestion.reason:
            yield f"  {suggestion.reason}"
