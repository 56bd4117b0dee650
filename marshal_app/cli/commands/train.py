"""marshal train PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence

import msgspec

from marshal_app.cli import inputs, models
from marshal_app.cli.libraries import chosen_measures, open_collection
from marshal_app.cli.terminal import Heading, Outcome
from marshal_core.neural.reports import DEFAULTS, NAMES, Report, TooLittleData, trainable


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.add_argument("--measure", metavar="words|FILE", help="the local similarity, if not the default")
    parser.add_argument(
        "--model",
        action="append",
        choices=NAMES,
        metavar="NAME",
        help=f"one of {', '.join(NAMES)}; may be repeated (default: the first two)",
    )
    parser.add_argument("--pretrain", action="store_true", help="pretrain the papers' models without labels")
    parser.add_argument("--seed", type=_seed, default=0, help="the same seed gives the same models")


def run(args: Namespace) -> Outcome:
    collection = open_collection(args.paths)
    measures = chosen_measures(args.measure, collection)
    try:
        trainable(collection.cases)
    except TooLittleData as lack:
        return Outcome({"models": [], "message": str(lack)}, [str(lack)])

    from marshal_core.retrieval.library import Library

    library, folder = (
        Library(collection.cases, collection.taxonomy, measures),
        models.folder_for(args.paths, measures),
    )
    names = list(dict.fromkeys(args.model or DEFAULTS.values()))
    reports = models.train(library, folder, names, args.seed, args.pretrain)
    return Outcome({"models": msgspec.to_builtins(reports), "folder": str(folder)}, _lines(reports))


def _lines(reports: Sequence[Report]) -> Iterator[str]:
    for report in reports:
        yield Heading(f"{report.name} ({report.seconds:.0f} s)")
        yield (
            f"  On {report.queries} procedures kept out of training: correctness {report.correctness:.2f}, "
            f"error {report.mae:.3f} (always answering the mean: {report.constant_mae:.3f})."
        )
        yield f"  {report.verdict}"


def _seed(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 9):
        raise ArgumentTypeError(f"{text!r} is not a whole number of at most nine digits")
    return int(text)
