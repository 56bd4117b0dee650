"""`marshal train PATH...`, which trains networks on the procedures and the ontology."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence

import msgspec

from marshal_app.cli.library import add_library, open_library, warn_too_large
from marshal_app.cli.models import train
from marshal_app.cli.terminal import Heading, Outcome
from marshal_core.assistant import Models, OntologyModels, ProcedureModels
from marshal_core.model.errors import MarshalError
from marshal_core.neural import DEFAULTS, ONTOLOGY_MODEL, PROCEDURE_MODELS, ModelReport, TooLittleData
from marshal_core.retrieval import fits


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    add_library(parser)
    names = *PROCEDURE_MODELS, ONTOLOGY_MODEL
    parser.add_argument(
        "--model",
        action="append",
        choices=names,
        metavar="NAME",
        help=f"one of {', '.join(names)}; may be repeated (default: the first two and the last)",
    )
    parser.add_argument("--pretrain", action="store_true", help="pretrain the papers' models without labels")
    parser.add_argument("--seed", type=_seed, default=0, help="the same seed gives the same models")


def run(args: Namespace) -> Outcome:
    """The reports of the models that there was enough data to train."""
    loaded, measures = open_library(args)
    cases, taxonomy, files, workspace = loaded.cases, loaded.taxonomy, loaded.files, loaded.workspace
    warn_too_large(case.id for case in cases if not fits(case))
    names = dict.fromkeys(args.model or DEFAULTS.values())
    for_procedures = [name for name in names if name != ONTOLOGY_MODEL]
    procedures = ProcedureModels(files, cases, taxonomy, measures, for_procedures, args.pretrain)
    subjects: list[Models] = [procedures] if for_procedures else []
    if workspace and (ONTOLOGY_MODEL in names or not args.model):
        subjects.append(OntologyModels(workspace.paths, workspace.ontology))
    elif ONTOLOGY_MODEL in names:
        raise MarshalError(f"{ONTOLOGY_MODEL} needs an ontology, and these files hold none.")
    reports, lacks = [], []
    for models in subjects:
        try:
            reports += train(models, args.seed)
        except TooLittleData as lack:
            lacks.append(str(lack))
    data = {"models": list(map(_flat, reports)), "folder": str(procedures.folder), "message": " ".join(lacks)}
    return Outcome(data, [*_lines(reports), *lacks])


def _flat(report: ModelReport) -> dict[str, object]:
    fields = msgspec.structs.asdict(report)
    del fields["figures"]
    return fields | report.figures


def _lines(reports: Sequence[ModelReport]) -> Iterator[str]:
    for report in reports:
        judged = "instances" if report.name == ONTOLOGY_MODEL else f"{report.figures['queries']} procedures"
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
