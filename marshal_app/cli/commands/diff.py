"""marshal diff OLD NEW, or marshal diff PATH... --git REVISION"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from marshal_app.cli import inputs
from marshal_app.cli.terminal import ExitStatus, Heading, Outcome, reworded
from marshal_core.authoring.reuse.versions import Difference, compare
from marshal_core.model.errors import MarshalError
from marshal_core.model.labels import TermLabels
from marshal_core.workspace.revisions import ontology_at


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="the older and the newer version, each a file or a folder; or just the working files",
    )
    parser.add_argument(
        "--git", metavar="REVISION", help="compare the working files with a revision (with one PATH: HEAD)"
    )


def run(args: Namespace) -> Outcome:
    if args.git is not None or len(args.paths) == 1:
        new = inputs.open_workspace(args.paths).ontology
        old = ontology_at(args.git or "HEAD", args.paths)
    elif len(args.paths) == 2:
        before, after = (inputs.open_workspace([path]) for path in args.paths)
        if before.paths != after.paths and any(
            set(a.paths) <= set(b.paths) for a, b in ((before, after), (after, before))
        ):
            raise MarshalError(
                "Those are two parts of one ontology. To compare it with a revision, add --git HEAD."
            )
        old, new = before.ontology, after.ontology
    else:
        raise MarshalError(
            "Give two versions, each a file or a folder; or the working files and --git REVISION."
        )
    differences = compare(old, new)
    data = {"differences": [_row(difference) for difference in differences]}
    lines = reworded(_lines(differences), TermLabels(old.notes | new.notes).glossed)
    return Outcome(data, lines, ExitStatus.FOUND if differences else ExitStatus.CLEAN)


def _row(difference: Difference) -> dict[str, object]:
    row = {name: getattr(difference, name) for name in difference.__struct_fields__}
    return row | {"subject": difference.subject and difference.subject._asdict()}


def _lines(differences: Sequence[Difference]) -> Iterator[str]:
    if not differences:
        yield "No differences."
    for area, group in groupby(differences, lambda difference: difference.area):
        sentences = [f"  {difference.sentence}" for difference in group]
        yield Heading(f"{area.capitalize()} ({len(sentences):,})")
        yield from sentences
