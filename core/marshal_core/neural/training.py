"""From a library to validated models in the cache: label, train and judge, with checkpoints on the way."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from marshal_core.neural import store, validation
from marshal_core.neural.encoding import Encoder
from marshal_core.neural.labels import label, pair_work, plan_labels, unlabelled
from marshal_core.neural.progress import Pace, TrainingProgress
from marshal_core.neural.reports import (
    CHECKPOINT,
    DEFAULTS,
    Card,
    Report,
    Snapshot,
    content,
    model_file,
    trainable,
)
from marshal_core.neural.stage import NeuralStage
from marshal_core.neural.trainer import Trainer, one_thread, weights_of
from marshal_core.neural.variants import VARIANTS, trainer_for
from marshal_core.retrieval.library import Library

# The labels outlast the run, so that another model of the same library needs none made.
LABELS = "labels.safetensors"
CHECKPOINT_SECONDS = 10
# Progress is counted in models. This much labelling work takes about as long as one.
_LABELLING = 50e6
_TRAINING, _VALIDATION = 0.85, 0.15


class _State(Struct):
    """`run` is a digest of all that decides the outcome. `seconds` went on the work in hand."""

    run: str
    seconds: float = 0
    reports: list[Report] = field(default_factory=list)


class Training:
    """One run. If the same run was stopped before, it goes on from there.

    `scale` multiplies the budgets of labels and steps. The library must not change meanwhile.
    """

    def __init__(
        self,
        library: Library,
        folder: Path,
        names: Sequence[str] = tuple(DEFAULTS.values()),
        seed: int = 0,
        pretrain: bool = False,
        scale: float = 1,
    ) -> None:
        for name in names:
            store.refuse_newer(model_file(folder, name))
        self._library, self._folder, self._names = library, folder, names
        self._seed, self._pretrain, self._scale = seed, pretrain, scale
        self._graphs = graphs = trainable(library.cases.values())
        self._encoder = Encoder(library.taxonomy, library.measures)
        self._snapshot = Snapshot.of(library.cases.values(), library.taxonomy)
        self._labels = plan_labels(graphs, seed, scale)
        self._labelling = self._labels.pairs * pair_work(graphs) / _LABELLING
        task = store.digest([list(map(content, graphs)), self._snapshot.terms, library.measures, seed, scale])
        self._labelled = _State(task)
        if (found := store.load(folder / LABELS, _State)) and found[1].run == task:
            self._labelled = found[1]
            self._labels.fill(found[0])
        self._state = _State(store.digest([task, names, pretrain]))
        self._trainer: Trainer[Any] | None = None
        self._resumed: store.Arrays = {}
        if (found := store.load(folder / CHECKPOINT, _State)) and found[1].run == self._state.run:
            self._resumed, self._state = found

    @property
    def reports(self) -> list[Report]:
        """Of the models that are finished and saved."""
        return self._state.reports

    def steps(self) -> Generator[TrainingProgress, None, None]:
        """Yields after each small piece of work. Closing the generator stops, and leaves a checkpoint."""
        pace, whole = Pace(), self._labelling + len(self._names)
        self._save()
        saved = start = time.monotonic()
        with one_thread():
            for activity, state, done in self._work():
                state.seconds += time.monotonic() - start
                try:
                    yield pace(activity, done / whole)
                except GeneratorExit:
                    self._save()
                    raise
                if (start := time.monotonic()) > saved + CHECKPOINT_SECONDS:
                    self._save()
                    saved = start
        (self._folder / CHECKPOINT).unlink(missing_ok=True)

    def _work(self) -> Iterator[tuple[str, _State, float]]:
        left, pairs = unlabelled(self._labels), self._labels.pairs
        done = pairs - sum(len(block.cases) for block, _ in left)
        for block, row in left:
            label(self._library, self._graphs, block, row)
            done += len(block.cases)
            yield "Comparing procedures", self._labelled, self._labelling * done / pairs
        self._save()
        for number in range(len(self.reports), len(self._names)):
            for activity, share in self._model(self._names[number]):
                yield activity, self._state, self._labelling + number + share

    def _model(self, name: str) -> Iterator[tuple[str, float]]:
        variant, graphs, test = VARIANTS[name], self._graphs, self._labels.test
        trainer = trainer_for(
            variant, graphs, self._encoder, self._labels, self._seed, self._pretrain, self._scale
        )
        if self._resumed:
            trainer.restore(self._resumed)
        self._trainer = trainer
        for done in trainer.steps():
            yield f"Training {name}", _TRAINING * done
        # It will answer on the processor, so that is where it races exact search.
        stage, trials = NeuralStage(trainer.network.cpu(), graphs, self._encoder), []
        for trial in validation.trials(
            stage, self._library, graphs, self._labels, trainer.network.matches_nodes
        ):
            trials.append(trial)
            yield f"Validating {name}", _TRAINING + _VALIDATION * len(trials) / len(test.queries)
        seconds = self._labelled.seconds + self._state.seconds
        card = Card(validation.report(name, trials, seconds), self._snapshot, self._seed)
        store.save(model_file(self._folder, name), weights_of(trainer.network), card)
        self._state.reports.append(card.report)
        self._trainer, self._resumed, self._state.seconds = None, {}, 0

    def _save(self) -> None:
        self._resumed = self._trainer.checkpoint() if self._trainer else self._resumed
        store.save(self._folder / LABELS, self._labels.arrays, self._labelled)
        store.save(self._folder / CHECKPOINT, self._resumed, self._state)
