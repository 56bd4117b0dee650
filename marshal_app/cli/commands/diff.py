"""marshal diff OLD NEW, or marshal diff PATH... --git REVISION"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from msgspec import structs

from marshal_app.cli import inputs
from marshal_app.cli.terminal import ExitStatus, Heading, Outcome, reworded
from marshal_core.authoring.reuse import Area, Difference, DifferenceKind, compare
from marshal_core.model.errors import MarshalError
from marshal_core.model.labels import TermLabels
from marshal_core.model.messages import first_few
from marshal_core.model.names import Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note
from marshal_core.workspace import copy_at, find_sources, problems_in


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
        with copy_at(args.git or "HEAD", args.paths) as earlier:
            return _compared(earlier, args.paths)
    if len(args.paths) > 2:
        raise MarshalError(
            "Give two versions, each a file or a folder; or the working files and --git REVISION."
        )
    before, after = (set(find_sources([path])[0]) for path in args.paths)
    if before < after or after < before:
        raise MarshalError(
            "Those are two parts of one ontology. To compare it with a revision, add --git HEAD."
        )
    return _compared(args.paths[:1], args.paths[1:])


def _compared(older: Sequence[Path], newer: Sequence[Path]) -> Outcome:
    found: dict[Difference, list[str]] = {}
    notes: dict[Ref, Note] = {}
    pairs = _pairs(older, newer)
    for problem, versions in pairs.items():
        if problem and not all(versions):
            verb = DifferenceKind.ADDED if versions[1] else DifferenceKind.REMOVED
            found[Difference(Area.PROBLEMS, verb, None, f"The problem {problem} was {verb}.")] = []
            continue
        old, new = (inputs.open_workspace(paths).ontology if paths else Ontology() for paths in versions)
        notes |= old.notes | new.notes
        for difference in compare(old, new):
            found.setdefault(difference, []).append(problem)
    compared = sum(all(versions) for versions in pairs.values())
    rows = [_row(each) | ({} if "" in pairs else {"problems": where}) for each, where in found.items()]
    placed = [
        structs.replace(each, sentence=f"{each.sentence} In {first_few(where)}.")
        if 0 < len(where) < compared
        else each
        for each, where in found.items()
    ]
    areas = [*dict.fromkeys(each.area for each in placed)]
    lines = reworded(
        _lines(sorted(placed, key=lambda each: areas.index(each.area))), TermLabels(notes).glossed
    )
    return Outcome({"differences": rows}, lines, ExitStatus.FOUND if found else ExitStatus.CLEAN)


def _pairs(older: Sequence[Path], newer: Sequence[Path]) -> dict[str, list[Sequence[Path]]]:
    """The two versions of each problem in two folders, or else of the one ontology, under no name."""
    versions = older, newer
    if not all(len(v) == 1 and v[0].is_dir() for v in versions) or not any(
        map(inputs.several_problems, versions)
    ):
        return {"": [older, newer]}
    named = [{p.relative_to(folder).as_posix(): [p] for p in problems_in(folder)} for (folder,) in versions]
    return {name: [each.get(name, []) for each in named] for name in named[0] | named[1]}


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
