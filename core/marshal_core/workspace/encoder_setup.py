"""Installing the encoder's files, from the model hub or from a folder.

`download` is all of Marshal that touches the network. Files are checked before any is written.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from marshal_core.formats.atomic import write_atomically
from marshal_core.formats.files import make_folder, read_bytes
from marshal_core.model.errors import FileError, MarshalError
from marshal_core.text.encoder import (
    FILES,
    NAME,
    REPOSITORY,
    REVISION,
    EncoderFile,
    installed_folder,
    own_folder,
)

SIZE = sum(file.size for file in FILES)
MEGABYTES = SIZE // 10**6


def download(progress: Callable[[float], object] = lambda fraction: None) -> Path:
    """Install the encoder from the hub, and return its folder."""
    contents = {file: bytearray() for file in FILES}
    for file, data in contents.items():
        for chunk in _chunks(file):
            data += chunk
            if len(data) > file.size:
                break
            progress(sum(map(len, contents.values())) / SIZE)
        if hashlib.sha256(data).hexdigest() != file.digest:
            raise MarshalError(
                f"What arrived as {file.name} is not the encoder's file, so nothing was installed. "
                "A proxy or a sign-in page may be in the way."
            )
    return _write({file: bytes(data) for file, data in contents.items()}, own_folder())


def install_from(folder: Path) -> Path:
    """Install it from a folder that holds the files side by side, or as the hub does. Returns its own."""
    if not folder.is_dir():
        raise FileError(folder, "This is not a folder." if folder.exists() else "There is no such folder.")
    return _write({file: read_bytes(_find(file, folder)) for file in FILES}, own_folder())


def export_to(folder: Path) -> Path:
    """Copy the installed files to a folder that `install_from` takes on another machine."""
    if (source := installed_folder()) is None:
        raise MarshalError("The encoder is not installed here, so there is nothing to copy.")
    for file in FILES:
        if (target := folder / file.name).exists() and not file.is_at(target):
            raise FileError(target, "Another file of this name is already there. Choose an empty folder.")
    return _write({file: read_bytes(source / file.name) for file in FILES}, folder)


def _chunks(file: EncoderFile) -> Iterator[bytes]:
    """A plain request: unlike `hf_hub_download`, it sends no token, and keeps no second copy in a cache."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, get_session, hf_hub_url

    url = hf_hub_url(REPOSITORY, file.path, revision=REVISION)
    try:
        with get_session().stream("GET", url, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT) as response:
            if response.is_success:
                yield from response.iter_bytes(2**18)
                return
            cause = f"it answered {response.status_code} {response.reason_phrase}"
    except Exception as error:  # The hub's releases differ in their HTTP library, and so in its errors.
        cause = str(error).rstrip(".") or type(error).__name__
    raise MarshalError(f"The encoder could not be downloaded from {constants.ENDPOINT}: {cause}.")


def _find(file: EncoderFile, folder: Path) -> Path:
    """The folder may also be the one above, or the repository's in the hub's cache."""
    homes = (folder, folder / NAME, folder / "snapshots" / REVISION)
    present = [path for home in homes for name in (file.name, file.path) if (path := home / name).is_file()]
    if not present:
        names = " and ".join(each.name for each in FILES)
        raise FileError(folder, f"This folder has no {file.name}. The encoder is {names}, of {REPOSITORY}.")
    for path in present:
        if file.is_at(path):
            return path
    read_bytes(present[0])  # A file that cannot be read has an error of its own.
    raise FileError(present[0], f"This file is damaged, or is not from {REPOSITORY} at {REVISION[:7]}.")


def _write(contents: Mapping[EncoderFile, bytes], folder: Path) -> Path:
    make_folder(folder)
    write_atomically({folder / file.name: data for file, data in contents.items()})
    return folder
