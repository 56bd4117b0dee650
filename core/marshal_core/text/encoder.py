"""The pretrained sentence encoder, all-MiniLM-L6-v2, and where its files are kept.

Nothing here touches the network. `marshal_core.workspace.encoder_setup` installs the files.
"""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_data_path

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

NAME = "all-MiniLM-L6-v2"
REPOSITORY = f"Xenova/{NAME}"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WIDTH = 384
MOST_TOKENS = 256

# A bundle carries the files beside this module.
BUNDLED = Path(__file__).with_name(NAME)


@dataclass(frozen=True)
class EncoderFile:
    """One of the encoder's files: its path in the repository, its size in bytes and its SHA-256."""

    path: str
    size: int
    digest: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def is_at(self, path: Path) -> bool:
        """Whether the file there is this one, byte for byte."""
        try:
            found = path.stat()
            return found.st_size == self.size and _digest(path, found.st_mtime_ns) == self.digest
        except OSError:
            return False


NETWORK = EncoderFile(
    "onnx/model_quantized.onnx",
    22_972_370,
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
)
VOCABULARY = EncoderFile(
    "tokenizer.json",
    711_661,
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
)
FILES = (NETWORK, VOCABULARY)


def own_folder() -> Path:
    """Where this user's copy is kept. It is data, not cache: a site with no network cannot fetch it again."""
    return Path(os.environ.get("MARSHAL_DATA") or user_data_path("marshal", appauthor=False), NAME)


def installed_folder() -> Path | None:
    """The folder that holds all the files, undamaged."""
    for folder in (BUNDLED, own_folder()):
        if all(file.is_at(folder / file.name) for file in FILES):
            return folder
    return None


class Encoder:
    """Turns a text into vectors. It loads on first use, and any thread may call it.

    Each text is encoded alone, since the 8-bit network's output depends on what else is in a batch.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @staticmethod
    def installed() -> Encoder | None:
        """This process's one encoder, or None where its files are missing or damaged."""
        folder = installed_folder()
        return _encoder_in(folder) if folder else None

    def tokens(self, text: str) -> NDArray[np.float32]:
        """A vector for each token, [n, WIDTH], with the start and end marks, and at most MOST_TOKENS."""
        ids = np.array([self._tokenizer.encode(_encodable(text)).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors: NDArray[np.float32] = self._network.run(None, inputs)[0][0]
        return vectors

    def vector(self, text: str) -> NDArray[np.float32]:
        """The mean of the tokens' vectors at unit length, [WIDTH], so that a dot product is a cosine."""
        mean = self.tokens(text).mean(axis=0)
        unit: NDArray[np.float32] = mean / np.linalg.norm(mean)
        return unit

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The characters that each row of `tokens` stands for. The two marks have (0, 0)."""
        return list(self._tokenizer.encode(_encodable(text)).offsets)

    def is_word(self, word: str) -> bool:
        """Whether the word, in any case, is a whole entry of the vocabulary."""
        return not word.startswith("##") and self._tokenizer.token_to_id(_encodable(word.lower())) is not None

    def __reduce__(self) -> tuple[object, tuple[Path]]:
        return _encoder_in, (self.folder,)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        from tokenizers import Tokenizer

        # Read here, since the library cannot open every path that Python can.
        tokenizer: Tokenizer = Tokenizer.from_buffer((self.folder / VOCABULARY.name).read_bytes())
        tokenizer.no_padding()
        tokenizer.enable_truncation(MOST_TOKENS)
        return tokenizer

    @cached_property
    def _network(self) -> InferenceSession:
        # The variable is read on import and stops the uploader. The call stops Windows' own tracing.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        network = (self.folder / NETWORK.name).read_bytes()
        return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


@lru_cache(maxsize=1)
def _encoder_in(folder: Path) -> Encoder:
    return Encoder(folder)


@lru_cache(maxsize=16)
def _digest(path: Path, modified: int) -> str:
    """The time is part of the key, so that a file is read again only once it has changed."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _encodable(text: str) -> str:
    """The tokenizer refuses half a surrogate pair, which a damaged paste can hold."""
    return text.encode(errors="replace").decode()
