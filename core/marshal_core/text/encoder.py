"""The pretrained sentence encoder, all-MiniLM-L6-v2, and where its files are kept.

Nothing here touches the network. `marshal_core.workspace.encoder_setup` installs the files.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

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
# The last layer is trained for whole sentences. The inner ones keep more of each word's grammar.
LAYERS = (*(f"/encoder/layer.{n}/output/LayerNorm/Add_1_output_0" for n in (0, 2, 4)), "last_hidden_state")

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


class Words(NamedTuple):
    """A text's words and marks: where each is, and the mean of its tokens in each of LAYERS, side by side."""

    spans: list[tuple[int, int]]
    vectors: NDArray[np.float32]
    sentence: NDArray[np.float32]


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
        return self._run(self._tokenizer.encode(_encodable(text)).ids, LAYERS[-1:])[0]

    def vector(self, text: str) -> NDArray[np.float32]:
        """The mean of the tokens' vectors at unit length, [WIDTH], so that a dot product is a cosine."""
        return _pooled(self.tokens(text))

    def words(self, text: str) -> Words:
        """The words and marks within the first MOST_TOKENS tokens, and `vector` from the same pass."""
        encoding = self._tokenizer.encode(_encodable(text))
        layers, owners, offsets = self._run(encoding.ids, LAYERS), encoding.word_ids, encoding.offsets
        edges = [at for at in range(1, len(owners)) if owners[at] != owners[at - 1]]
        means = (
            np.add.reduceat(np.hstack(layers), [0, *edges])[1:-1] / np.diff(edges).astype(np.float32)[:, None]
        )
        spans = [(offsets[first][0], offsets[end - 1][1]) for first, end in pairwise(edges)]
        return Words(spans, means.astype(np.float32, copy=False), _pooled(layers[-1]))

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The characters that each row of `tokens` stands for. The two marks have (0, 0)."""
        return list(self._tokenizer.encode(_encodable(text)).offsets)

    def is_word(self, word: str) -> bool:
        """Whether the word, in any case, is a whole entry of the vocabulary."""
        return not word.startswith("##") and self._tokenizer.token_to_id(_encodable(word.lower())) is not None

    def __reduce__(self) -> tuple[object, tuple[Path]]:
        return _encoder_in, (self.folder,)

    def _run(self, tokens: list[int], layers: Sequence[str]) -> list[NDArray[np.float32]]:
        ids = np.array([tokens], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return [output[0] for output in self._network.run(layers, inputs)]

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
        # Protocol buffers merge when they are joined, so this adds outputs: ModelProto.graph.output.name.
        inner = b"".join(_field(7, _field(12, _field(1, name.encode()))) for name in LAYERS[:-1])
        return session((self.folder / NETWORK.name).read_bytes() + inner)


def session(network: bytes) -> InferenceSession:
    """An ONNX network that runs on the thread that calls it."""
    # The variable is read on import and stops the uploader. The call stops Windows' own tracing.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def _field(number: int, content: bytes) -> bytes:
    """A protocol buffer's field of under 128 bytes."""
    return bytes([number << 3 | 2, len(content)]) + content


def _pooled(tokens: NDArray[np.float32]) -> NDArray[np.float32]:
    mean = tokens.mean(axis=0)
    unit: NDArray[np.float32] = mean / np.linalg.norm(mean)
    return unit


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
