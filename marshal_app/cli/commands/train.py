"""marshal train PATH..."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence

import msgspec

from marshal_app.cli import inputs, models, ontology_model
from marshal_app.cli.libraries import add_measure, chosen_measures, library_of, open_collection
from marshal_app.cli.terminal import Heading, Outcome
from marshal_core.model.errors import MarshalError
from marshal_core.neural.instances.cards import NAME as ONTOLOGY
from marshal_core.neural.instances.cards import InstanceReport
from marshal_core.neural.reports import DEFAULTS, NAMES, Report, TooLittleData, trainable


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    add_measure(parser)
    parser.add_argument(
        "--model",
        action="append",
        choices=(*NAMES, ONTOLOGY),
        metavar="NAME",
        help=f"one of {', '.join(NAMES)}, {ONTOLOGY}; may be repeated (default: the first two and the last)",
    )
    parser.add_argument("--pretrain", action="store_true", help="pretrain the papers' models without labels")
    parser.add_argument("--seed", type=_seed, default=0, help="the same seed gives the same models")


def run(args: Namespace) -> Outcome:
    collection = open_collection(args.paths)
    measures = chosen_measures(args.measure, collection)
    folder, workspace = models.folder_for(collection, measures), collection.workspace
    names = list(dict.fromkeys(args.model or [*DEFAULTS.values(), *[ONTOLOGY] * bool(workspace)]))
    reports: list[Report | InstanceReport] = []
    lacks = []
    try:
        if for_procedures := [name for name in names if name != ONTOLOGY]:
            trainable(collection.cases)
            library = library_of(collection, measures)
            reports += models.train(library, folder, for_procedures, args.seed, args.pretrain)
    except TooLittleData as lack:
        lacks.append(str(lack))
    try:
        if ONTOLOGY in names:
            if not workspace:
                raise MarshalError(f"{ONTOLOGY} needs an ontology, and these files hold none.")
            reports.append(ontology_model.train(workspace, args.seed).card.report)
    except TooLittleData as lack:
        lacks.append(str(lack))
    data = {"models": msgspec.to_builtins(reports), "folder": str(folder), "message": " ".join(lacks)}
    return Outcome(data, [*_lines(reports), *lacks])


def _lines(reports: Sequence[Report | InstanceReport]) -> Iterator[str]:
    for report in reports:
        judged = f"{report.queries} procedures" if isinstance(report, Report) else "instances"
        yield Heading(f"{report.name} ({report.seconds:.0f} s)")
        yield (
            f"  On {judged} kept out of training: correctness {report.correctness:.2f}, "
            f"error {report.mae:.3f} (always answering the mean: {report.constant_mae:.3f})."
        )
        yield f"  {report.verdict}"


def _seed(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 9):
        raise ArgumentTypeError(f"{text!r} is not a whole number of at most nine digits")
    return int(text)
