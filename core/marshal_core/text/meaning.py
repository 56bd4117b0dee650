"""What a clause or an action's gloss means, as vectors that are compared by their cosine."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from marshal_core.text.encoder import Encoder

Vector = NDArray[np.float32]


class Meaning(NamedTuple):
    """Two unit vectors: what a text is about, and what is done in it."""

    topic: Vector
    deed: Vector


class Meanings:
    """The meanings of texts, of which the latest are remembered."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.of = lru_cache(maxsize=8192)(self._read)

    def _read(self, text: str) -> Meaning:
        mean = self._encoder.tokens(text).mean(axis=0)
        topic = mean / np.linalg.norm(mean)
        return Meaning(topic, topic)
