"""Arrays with a record about them, as safetensors in the user's cache. Nothing is ever pickled."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from marshal_core.formats.atomic import write_atomically
from marshal_core.model.errors import FileError
from marshal_core.model.nest import Measures
from marshal_core.text.cache_folder import cache_folder

# Raise it with any change to the encoding, a network or a record. Older files are rebuilt.
VERSION = 3

Arrays = dict[str, NDArray[Any]]
Record = TypeVar("Record")
_DAMAGE = (OSError, KeyError, TypeError, ValueError, safetensors.SafetensorError, msgspec.DecodeError)


class NewerFile(FileError):
    """A file that a newer Marshal wrote. It is neither read nor replaced."""


def model_folder(paths: Iterable[Path], measures: Measures = Measures()) -> Path:
    """Where the models are kept that were trained on these files with these measures."""
    key = digest([sorted({path.resolve().as_uri() for path in paths}), measures])
    return cache_folder() / "models" / key


def digest(value: object) -> str:
    """A short hash of any value that JSON can hold."""
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()[:16]


def save(path: Path, arrays: Arrays, record: object) -> None:
    """Write arrays and their record, with a version and a checksum. Raises NewerFile."""
    refuse_newer(path)
    text = msgspec.json.encode(record).decode()
    metadata = {"version": str(VERSION), "record": text, "checksum": _checksum(arrays, text)}
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically({path: safetensors.numpy.save(arrays, metadata)})


def load(path: Path, kind: type[Record]) -> tuple[Arrays, Record] | None:
    """The arrays and their record, or None if the file is missing, damaged or older. Raises NewerFile."""
    refuse_newer(path)
    with suppress(*_DAMAGE):
        with safetensors.safe_open(path, "np") as file:
            metadata, arrays = file.metadata() or {}, {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        text = metadata["record"]
        if (metadata["version"], metadata["checksum"]) == (str(VERSION), _checksum(arrays, text)):
            return arrays, msgspec.json.decode(text, type=kind)
    return None


def joined(sections: Mapping[str, Arrays]) -> Arrays:
    """Several named sets of arrays as one, which `sections` takes apart again."""
    return {f"{name}/{key}": array for name, arrays in sections.items() for key, array in arrays.items()}


def sections(arrays: Arrays) -> dict[str, Arrays]:
    """The sets of arrays that were `joined`, without those that were empty."""
    found: dict[str, Arrays] = {}
    for path, array in arrays.items():
        name, _, key = path.partition("/")
        found.setdefault(name, {})[key] = array
    return found


def refuse_newer(path: Path) -> None:
    """Raise NewerFile if a newer Marshal wrote the file."""
    with suppress(*_DAMAGE), safetensors.safe_open(path, "np") as file:
        if int(file.metadata()["version"]) > VERSION:
            raise NewerFile(
                path, "A newer Marshal wrote this. Upgrade Marshal, or delete it and train again."
            )


def _checksum(arrays: Arrays, record: str) -> str:
    found = hashlib.sha256(record.encode())
    for name, array in sorted(arrays.items()):
        found.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return found.hexdigest()
