"""Training from the command line, and the trained models that other subcommands use."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING

from marshal_app.cli import terminal
from marshal_core.model.errors import MarshalError

if TYPE_CHECKING:
    from marshal_core.assistant import Models
    from marshal_core.neural import ModelReport, SavedModel


def train(models: Models, seed: int = 0) -> list[ModelReport]:
    """The reports of training the models, whose progress is told at each tenth and each new activity."""
    models.require_enough_data()  # before torch is loaded
    run, told = models.training(seed), None
    with closing(run.steps()) as steps:
        for activity, done, seconds in steps:
            if told != (told := (activity, int(done * 10))):
                left = "" if seconds is None else f", about {seconds:.0f} s left"
                terminal.note(f"{activity}: {done:.0%}{left}")
    return run.reports


def trained(models: Models) -> SavedModel:
    """The one model that `models` names, trained first if the cache has none that is whole."""
    (name,) = models.names
    if name not in models.saved:
        models.require_enough_data()
        terminal.warn([f"The cache has no usable {name} for these files, so it is trained now."])
        train(models)
        del models.saved  # to read the cache again
        if name not in models.saved:
            raise MarshalError(f"The trained model cannot be read back from {models.folder}.")
    elif models.stale:
        terminal.warn([f"The data has changed much since {name} was trained. “marshal train” renews it."])
    return models.saved[name]
