"""Training from the command line, and the trained models that other subcommands use."""

from __future__ import annotations

import sys
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from marshal_app.cli import terminal
from marshal_app.cli.libraries import Collection
from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Measures
from marshal_core.neural.progress import TrainingProgress
from marshal_core.neural.reports import DEFAULTS, Report, Snapshot, saved_model, trainable
from marshal_core.neural.store import model_folder

if TYPE_CHECKING:
    from marshal_core.retrieval.library import Library
    from marshal_core.retrieval.macfac import FirstStage


def folder_for(collection: Collection, measures: Measures) -> Path:
    """A library has one cache, whether it is named by its files or by its folder, or opened in the window."""
    return model_folder(collection.files, measures)


def train(
    library: Library, folder: Path, names: Sequence[str], seed: int = 0, pretrain: bool = False
) -> list[Report]:
    from marshal_core.neural.training import Training

    training = Training(library, folder, names, seed, pretrain)
    follow(training.steps())
    return training.reports


def follow(steps: Generator[TrainingProgress, None, None]) -> None:
    """Tells the progress on standard error, at each tenth and each new activity."""
    told = None
    with closing(steps):
        for progress in steps:
            if told != (told := (progress.activity, int(progress.done * 10))):
                print(f"marshal: {_worded(progress)}", file=sys.stderr, flush=True)


def stage(library: Library, folder: Path, method: str) -> FirstStage:
    """The method's model, trained first if the cache has none that is whole."""
    name = DEFAULTS[method]
    if not (saved := saved_model(folder, name)):
        trainable(library.cases.values())
        terminal.warn([f"The cache has no usable {name} for this library, so it is trained now."])
        train(library, folder, [name])
        if not (saved := saved_model(folder, name)):
            raise MarshalError(f"The trained model cannot be read back from {folder}.")
    elif saved.stale(Snapshot.of(library.cases.values(), library.taxonomy)):
        terminal.warn([f"The library has changed much since {name} was trained. “marshal train” renews it."])

    from marshal_core.neural.stage import saved_stage

    return saved_stage(saved, library)


def _worded(progress: TrainingProgress) -> str:
    left = "" if progress.seconds_left is None else f", about {progress.seconds_left:.0f} s left"
    return f"{progress.activity}: {progress.done:.0%}{left}"
