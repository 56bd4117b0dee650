"""Adam with early stopping, one step at a time, so that a caller can show progress, stop and resume."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from marshal_core.neural.store import Arrays

CHECKS = 8
PATIENCE = 3
_MOMENTS = ("step", "exp_avg", "exp_avg_sq")

Module = TypeVar("Module", bound=nn.Module)


class Lesson(NamedTuple):
    """`loss` draws a batch with the generator that it is given. `error` is on graphs kept out of training."""

    steps: int
    loss: Callable[[Generator], Tensor]
    error: Callable[[], float] | None = None
    rate: float = 0.005


def best_device() -> torch.device:
    """torch also calls a GPU available that is full, or too old for its kernels, so one is tried."""
    if torch.cuda.is_available():
        with suppress(RuntimeError):
            device = torch.ones(1, device="cuda").device
            # Left to itself a GPU adds in any order, and then no seed repeats.
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
            torch.use_deterministic_algorithms(True, warn_only=True)
            return device
    return torch.device("cpu")


@contextmanager
def one_thread() -> Iterator[None]:
    """The networks are too small to gain from more, and sums then repeat on any number of cores."""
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
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def load_weights(network: nn.Module, weights: Arrays) -> None:
    network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})


def section(arrays: Arrays, name: str) -> Arrays:
    """Those of the arrays that `labelled` put under this name."""
    return {
        key.removeprefix(f"{name}/"): array for key, array in arrays.items() if key.startswith(f"{name}/")
    }


def labelled(sections: Mapping[str, Arrays]) -> Arrays:
    return {f"{name}/{key}": array for name, arrays in sections.items() for key, array in arrays.items()}


class Trainer(Generic[Module]):
    """Takes a network through its lessons in order. Each ends with the weights that had the least error.

    A step's batch depends only on the seed and the step's number, so a resumed run equals an unbroken one.
    """

    def __init__(self, network: Module, lessons: Sequence[Lesson], seed: int = 0) -> None:
        self.network, self._lessons, self._seed = network, lessons, seed
        self._best: Arrays
        self._begin(0)

    @property
    def done(self) -> float:
        """The share of all steps that are behind it."""
        steps = [lesson.steps for lesson in self._lessons]
        return (sum(steps[: self._lesson]) + self._step) / max(sum(steps), 1)

    def steps(self) -> Iterator[float]:
        """Yields `done` after each step. To stop, leave the loop; to go on, call this again."""
        while self._lesson < len(self._lessons):
            lesson = self._lessons[self._lesson]
            if self._step < lesson.steps and self._setbacks < PATIENCE:
                self._learn(lesson)
                if lesson.error and (lesson.steps - self._step) % math.ceil(lesson.steps / CHECKS) == 0:
                    self._check(lesson.error)
            else:
                if self._best:
                    load_weights(self.network, self._best)
                self._begin(self._lesson + 1)
            yield self.done

    def checkpoint(self) -> Arrays:
        moments = {
            f"{number} {name}": state[name].cpu().numpy().copy()
            for number, state in self._adam.state_dict()["state"].items()
            for name in _MOMENTS
        }
        place = np.array([self._lesson, self._step, self._setbacks, self._least])
        return {"place": place} | labelled(
            {"now": weights_of(self.network), "best": self._best, "adam": moments}
        )

    def restore(self, checkpoint: Arrays) -> None:
        lesson, step, setbacks, least = checkpoint["place"].tolist()
        self._begin(int(lesson))
        self._step, self._setbacks, self._least = int(step), int(setbacks), least
        load_weights(self.network, section(checkpoint, "now"))
        self._best, state = section(checkpoint, "best"), self._adam.state_dict()
        for key, array in section(checkpoint, "adam").items():
            number, name = key.split()
            state["state"].setdefault(int(number), {})[name] = torch.from_numpy(array.copy())
        self._adam.load_state_dict(state)

    def _begin(self, lesson: int) -> None:
        self._lesson, self._step, self._setbacks, self._least = lesson, 0, 0, math.inf
        self._best = {}
        self._adam = torch.optim.Adam(self.network.parameters(), betas=(0.9, 0.98), fused=True)

    def _learn(self, lesson: Lesson) -> None:
        share = (self._step + 0.5) / lesson.steps
        self._adam.param_groups[0]["lr"] = lesson.rate * min(share * 20, 1, 1.5 * (1 - share))
        self._adam.zero_grad()
        torch.autograd.backward(lesson.loss(np.random.default_rng([self._seed, self._lesson, self._step])))
        if nn.utils.clip_grad_norm_(self.network.parameters(), 1, foreach=True).isfinite():
            self._adam.step()
        self._step += 1

    def _check(self, error: Callable[[], float]) -> None:
        with torch.no_grad():
            found = error()
        self._setbacks += 1
        if found < self._least:
            self._least, self._best, self._setbacks = found, weights_of(self.network), 0
