"""Vectors for the terms' labels and definitions, each encoded only once on a machine."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from marshal_core.model.names import Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.text.encoder import NETWORK, WIDTH, Encoder
from marshal_core.text.text_cache import TextCache

Vectors = NDArray[np.float32]

# A definition says what the thing is first, and encoding takes as long as the text is.
MOST_WORDS = 24
_BATCH = 128
# A UUID, which a file may have put a letter before, or any other run of hexadecimal digits.
_HEXADECIMAL = re.compile(
    r"(?<![^\W_])(?:[a-z]?[\da-f]{8}(?:[-_][\da-f]{4,12})+|(?=[a-f]*\d)[\da-f]{4,})(?![^\W_])", re.IGNORECASE
)
_MOST_THREADS = 4


def label_of(ontology: Ontology, ref: Ref) -> str:
    """The term's label, or else its name."""
    note = ontology.notes.get(ref)
    return note.label if note and note.label else ref.name


def definition_of(ontology: Ontology, ref: Ref) -> str:
    note = ontology.notes.get(ref)
    return note.definition if note else ""


def label_words(ontology: Ontology, ref: Ref) -> tuple[str, ...]:
    """The words of a label, without its serial numbers and UUIDs."""
    return tuple(word for word in words(_HEXADECIMAL.sub(" ", label_of(ontology, ref))) if not word.isdigit())


def telling_words(ontology: Ontology, ref: Ref) -> str:
    """The words of a label that can mean something, and so are worth encoding."""
    return " ".join(word for word in label_words(ontology, ref) if len(word) > 2)


def phrase(text: str) -> str:
    """What is encoded of a text: its first words, without numbers. "CheckValve_07" gives "check valve"."""
    return " ".join([word for word in words(text) if not word.isdigit()][:MOST_WORDS])


class NameVectors:
    """Rows of WIDTH numbers at unit length, so that a dot product is a cosine. No words give zeros.

    They hold meaning or, without an encoder, spelling. A row depends on its own `phrase` alone.
    Any thread may call it. It loads onnxruntime, so the window's process must not.
    """

    def __init__(self, encoder: Encoder | None) -> None:
        self.encoder = encoder
        self._cache = TextCache("vectors", NETWORK.digest, bytes)
        self._rows = {"": bytes(2 * WIDTH)}  # at half precision, which is what the cache keeps

    @staticmethod
    def installed() -> NameVectors:
        return NameVectors(Encoder.installed())

    def of(self, texts: Iterable[str], checkpoint: Callable[[float], None] = lambda _: None) -> Vectors:
        """A row for each text. `checkpoint` hears the share encoded, and may raise: the work done is kept."""
        phrases = [phrase(text) for text in texts]
        unread = self._unread(phrases)
        if self.encoder:
            self._encode(self.encoder, unread, checkpoint)
        else:
            self._rows |= {text: _packed(_spelling(text)) for text in unread}
        rows = np.frombuffer(b"".join([self._rows[text] for text in phrases]), np.float16)
        return rows.reshape(-1, WIDTH).astype(np.float32)

    def labels(
        self, ontology: Ontology, refs: Iterable[Ref], checkpoint: Callable[[float], None] = lambda _: None
    ) -> Vectors:
        return self.of((label_of(ontology, ref) for ref in refs), checkpoint)

    def unread(self, texts: Iterable[str]) -> int:
        """How many encodings `of` would have to wait for."""
        return len(self._unread([phrase(text) for text in texts])) if self.encoder else 0

    def _unread(self, phrases: Sequence[str]) -> list[str]:
        unread = [text for text in dict.fromkeys(phrases) if text not in self._rows]
        if unread and self.encoder:
            self._rows |= self._cache.get(unread)
        return [text for text in unread if text not in self._rows]

    def _encode(self, encoder: Encoder, phrases: Sequence[str], checkpoint: Callable[[float], None]) -> None:
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            for start in range(0, len(phrases), _BATCH):
                checkpoint(start / len(phrases))
                batch = phrases[start : start + _BATCH]
                encoded = dict(zip(batch, map(_packed, pool.map(encoder.vector, batch)), strict=True))
                self._cache.put(encoded)
                self._rows |= encoded


def _packed(vector: Vectors) -> bytes:
    return vector.astype(np.float16).tobytes()


def _spelling(text: str) -> Vectors:
    """The runs of three letters, hashed."""
    padded = f" {text} ".encode(errors="replace")
    places = [zlib.crc32(padded[at : at + 3]) % WIDTH for at in range(len(padded) - 2)]
    counts = np.bincount(places, minlength=WIDTH)
    return np.asarray(counts / np.linalg.norm(counts), np.float32)
