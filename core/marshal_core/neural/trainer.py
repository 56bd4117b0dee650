"""Training one step at a time, so that a caller can show progress, stop and resume."""

from __future__ import annotations

import math
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import torch
from msgspec import Struct, field
from torch import Tensor, nn

from marshal_core.model.training import Subject, TrainingProgress
from marshal_core.neural import store
from marshal_core.neural.cards import ModelCard, ModelReport, checkpoint_file, model_file
from marshal_core.neural.store import Arrays, joined, sections

CHECKS = 8  # of the held-out error, for each objective
PATIENCE = 3  # checks without a new least error, before an objective is given up
BETAS = 0.9, 0.98
# The learning rate rises at this slope from the first step, and falls at this one to the last.
WARM_UP, COOL_DOWN = 20, 1.5
CHECKPOINT_SECONDS = 10
_LEAST_GAIN = 0.01  # of the whole run, before its pace says anything
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")

Module = TypeVar("Module", bound=nn.Module)


class Objective(NamedTuple):
    """A loss to make smaller for so many steps.

    `loss` draws a batch with the generator that it is given. `error` is on graphs kept out of training.
    """

    steps: int
    loss: Callable[[np.random.Generator], Tensor]
    error: Callable[[], float] | None = None
    rate: float = 0.005


def best_device() -> torch.device:
    """The processor or, with MARSHAL_GPU=1, a GPU that torch can run on. On batches this small it is slower.

    torch also calls a GPU available that is full, or too old for its kernels, so one is tried.
    """
    if os.environ.get("MARSHAL_GPU") == "1" and torch.cuda.is_available():
        with suppress(RuntimeError):
            device = torch.ones(1, device="cuda").device
            # Left to itself a GPU adds in any order, and then no seed repeats.
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
            torch.use_deterministic_algorithms(True, warn_only=True)
            return device
    return torch.device("cpu")


@contextmanager
def one_thread() -> Iterator[None]:
    """A context in which torch uses one thread.

    The networks are too small to gain from more, and sums then repeat on any number of cores.
    """
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def seeded(build: Callable[[], Module], seed: int) -> Module:
    """A fresh network, whose first weights depend on the seed alone."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        return build()


def weights_of(network: nn.Module) -> Arrays:
    """A copy of a network's weights."""
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def load_weights(network: nn.Module, weights: Arrays) -> None:
    """Give a network these weights."""
    network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})


class Trainer(Generic[Module]):
    """Adam with early stopping, on each of a network's objectives in turn.

    Each objective ends with the weights that had the least error. A step's batch depends only on the seed and
    the step's number, so a resumed run equals an unbroken one.
    """

    def __init__(self, network: Module, objectives: Sequence[Objective], seed: int = 0) -> None:
        self.network, self._objectives, self._seed = network, objectives, seed
        self._best: Arrays
        self._begin(0)

    def steps(self) -> Iterator[float]:
        """The share done, after each step. To stop, leave the loop; to go on, call this again."""
        steps = [objective.steps for objective in self._objectives]
        while self._objective < len(self._objectives):
            objective = self._objectives[self._objective]
            if self._step < objective.steps and self._worse_checks < PATIENCE:
                self._learn(objective)
                if (
                    objective.error
                    and (objective.steps - self._step) % math.ceil(objective.steps / CHECKS) == 0
                ):
                    self._check(objective.error)
            else:
                if self._best:
                    load_weights(self.network, self._best)
                self._begin(self._objective + 1)
            yield (sum(steps[: self._objective]) + self._step) / max(sum(steps), 1)

    def checkpoint(self) -> Arrays:
        moments = {
            f"{number} {name}": state[name].cpu().numpy().copy()
            for number, state in self._adam.state_dict()["state"].items()
            for name in _MOMENTS
        }
        place = np.array([self._objective, self._step, self._worse_checks, self._least])
        parts = {"now": weights_of(self.network), "best": self._best, "adam": moments}
        return {"place": place} | joined(parts)

    def restore(self, checkpoint: Arrays) -> None:
        objective, step, worse_checks, least = checkpoint["place"].tolist()
        self._begin(int(objective))
        self._step, self._worse_checks, self._least = int(step), int(worse_checks), least
        parts = sections(checkpoint)
        load_weights(self.network, parts["now"])
        self._best, state = parts.get("best", {}), self._adam.state_dict()
        for key, array in parts.get("adam", {}).items():
            number, name = key.split()
            state["state"].setdefault(int(number), {})[name] = torch.from_numpy(array.copy())
        self._adam.load_state_dict(state)

    def _begin(self, objective: int) -> None:
        self._objective, self._step, self._worse_checks, self._least = objective, 0, 0, math.inf
        self._best = {}
        self._adam = torch.optim.Adam(self.network.parameters(), betas=BETAS, fused=True)

    def _learn(self, objective: Objective) -> None:
        share = (self._step + 0.5) / objective.steps
        self._adam.param_groups[0]["lr"] = objective.rate * min(share * WARM_UP, 1, COOL_DOWN * (1 - share))
        self._adam.zero_grad()
        torch.autograd.backward(
            objective.loss(np.random.default_rng([self._seed, self._objective, self._step]))
        )
        if nn.utils.clip_grad_norm_(self.network.parameters(), 1, foreach=True).isfinite():
            self._adam.step()
        self._step += 1

    def _check(self, error: Callable[[], float]) -> None:
        with torch.no_grad():
            found = error()
        self._worse_checks += 1
        if found < self._least:
            self._least, self._best, self._worse_checks = found, weights_of(self.network), 0


class _RunRecord(Struct):
    """What a checkpoint holds beside its trainers. `seconds` went on the work in hand."""

    key: str
    seconds: float = 0
    reports: list[ModelReport] = field(default_factory=list)


class TrainingRun(ABC):
    """The making of some models, with progress and checkpoints. A subclass supplies `_work`.

    `key` is all that decides the outcome: if a run with the same key was stopped, this one goes on from
    there. The data must not change meanwhile.
    """

    def __init__(self, folder: Path, subject: Subject, names: Sequence[str], key: object) -> None:
        for name in names:
            store.refuse_newer(model_file(folder, name))
        self._folder, self._checkpoint = folder, checkpoint_file(folder, subject)
        self._record = _RunRecord(store.digest(key))
        self._states: dict[str, Arrays] = {}  # of the trainers, by name
        self._active: dict[str, Trainer[Any]] = {}
        if (found := store.load(self._checkpoint, _RunRecord)) and found[1].key == self._record.key:
            self._states, self._record = sections(found[0]), found[1]

    @property
    def reports(self) -> list[ModelReport]:
        """The reports of the models that are finished and saved."""
        return self._record.reports

    def steps(self) -> Generator[TrainingProgress, None, None]:
        """Progress after each small piece of work. Closing the generator stops, and leaves a checkpoint."""
        self._save()
        saved = start = time.monotonic()
        first = None
        with one_thread():
            for activity, done in self._work():
                now = time.monotonic()
                self._record.seconds += now - start
                # The pace is counted from the first piece, since a resumed run begins part of the way.
                since, before = first = first or (now, done)
                left = (now - since) * (1 - done) / (done - before) if done - before > _LEAST_GAIN else None
                try:
                    yield TrainingProgress(activity, done, left)
                except GeneratorExit:
                    self._save()
                    raise
                if (start := time.monotonic()) > saved + CHECKPOINT_SECONDS:
                    self._save()
                    saved = start
        self._checkpoint.unlink(missing_ok=True)

    @abstractmethod
    def _work(self) -> Iterator[tuple[str, float]]:
        """Do the work, and after each small piece yield the activity and the share done."""

    def _train(self, name: str, trainer: Trainer[Any]) -> Iterator[float]:
        """The trainer's steps, from where the checkpoint has the trainer of this name."""
        if name in self._states:
            trainer.restore(self._states[name])
        self._active[name] = trainer
        yield from trainer.steps()
        self._states[name] = self._active.pop(name).checkpoint()

    def _take_seconds(self) -> float:
        """The time worked since the last call, before any stop as well as after it."""
        seconds, self._record.seconds = self._record.seconds, 0
        return seconds

    def _finish(self, weights: Arrays, card: ModelCard) -> None:
        store.save(model_file(self._folder, card.report.name), weights, card)
        self._record.reports.append(card.report)

    def _save(self) -> None:
        self._states |= {name: trainer.checkpoint() for name, trainer in self._active.items()}
        store.save(self._checkpoint, joined(self._states), self._record)
