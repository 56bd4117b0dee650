"""What a clause or an action's gloss means, as vectors that are compared by their cosine.

The encoder mostly hears nouns, and takes opposites for the same. A small trained head over its token
vectors hears what is done. training/README.md says how its weights are made, and what cosines to expect.
"""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load
from threadpoolctl import ThreadpoolController

from marshal_core.text.encoder import Encoder

WEIGHTS = Path(__file__).with_name("deeds.safetensors")

Vector = NDArray[np.float32]


class Meaning(NamedTuple):
    """Two unit vectors: what a text is about, and what is done in it."""

    topic: Vector
    deed: Vector


class Sense(NamedTuple):
    """The trained sense that is nearest to a deed: its row in `Meanings.senses`, and their cosine."""

    row: int
    cosine: float


class Meanings:
    """The meanings of texts, of which the latest are remembered.

    `of` takes one clause in lower case, or an action's gloss such as "power off the breaker".
    `senses` has a unit vector for each sense that the head was trained on, and `opposites` has the row of
    each one's opposite, or -1.
    """

    def __init__(self, encoder: Encoder, weights: Path = WEIGHTS) -> None:
        self._encoder, self.is_word = encoder, encoder.is_word
        self._weights = _read_weights(weights)
        self.senses = self._weights["senses"]
        self.opposites: NDArray[np.intp] = self._weights["opposites"].astype(np.intp)
        self._threads = ThreadpoolController()
        self.of = lru_cache(maxsize=8192)(self._meaning)

    def one_thread(self) -> AbstractContextManager[object]:
        """While it is entered, numpy uses one thread. On vectors this small, a second only spins."""
        limit: AbstractContextManager[object] = self._threads.limit(limits=1, user_api="blas")
        return limit

    def sense(self, deed: Vector) -> Sense:
        cosines = self.senses @ deed
        return Sense(int(cosines.argmax()), float(cosines.max()))

    def _meaning(self, text: str) -> Meaning:
        tokens = self._encoder.tokens(text)
        return Meaning(_unit(tokens.mean(axis=0)), _unit(_deed(tokens, self._weights)))


def _deed(tokens: Vector, weights: Mapping[str, Vector]) -> Vector:
    """The tokens that say what is done, pooled by attention, plus a correction from one hidden layer.

    The first attention pools the encoder's own vectors, so an untrained verb keeps what the encoder knows
    of it. Each of the others pools its share of the tokens' features, which see a neighbour on each side.
    """

    def layer(name: str, inputs: Vector) -> Vector:
        outputs: Vector = inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
        return outputs

    positions = weights["positions"].take(np.arange(len(tokens)), axis=0, mode="clip")
    features = np.maximum(layer("features", tokens) + positions, 0)
    padded = np.pad(features, ((1, 1), (0, 0)))
    features += np.maximum(layer("neighbours", np.hstack([padded[:-2], features, padded[2:]])), 0)
    scores = layer("attention", features)
    attention = np.exp(scores - scores.max(axis=0))
    attention /= attention.sum(axis=0)
    verb: Vector = attention[:, 0] @ tokens
    shares = features.reshape(len(tokens), attention.shape[1] - 1, -1)
    pooled = (attention[:, 1:, None] * shares).sum(axis=0).ravel()
    hidden = np.maximum(layer("hidden", np.concatenate([verb, pooled])), 0)
    return verb + layer("correction", hidden)


def _unit(vector: Vector) -> Vector:
    """It is read-only, since every caller gets the remembered array."""
    unit: Vector = vector / np.linalg.norm(vector)
    unit.flags.writeable = False
    return unit


@cache
def _read_weights(path: Path) -> dict[str, Vector]:
    return {name: array.astype(np.float32) for name, array in load(path.read_bytes()).items()}
