"""Installing the encoder in a process that can be stopped, so that the window opens no socket itself."""

from __future__ import annotations

from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from marshal_core.assistant.processes import spawn
from marshal_core.model.errors import MarshalError
from marshal_core.workspace.encoder_setup import download, install_from


class Installation:
    """From the folder or, with none, from the hub. It starts at once. `trouble` is "" if all went well."""

    def __init__(self, folder: Path | None) -> None:
        self.fraction = 0.0
        self.trouble = ""
        self._process, self._connection = spawn("installer", 0, partial(_serve, folder))

    def poll(self) -> bool:
        """Take in its progress without waiting, and say whether it has ended."""
        try:
            while self._connection.poll():
                if isinstance(news := self._connection.recv(), str):
                    self.trouble = news
                    return True
                self.fraction = news
        except (EOFError, OSError):
            self.trouble = "The encoder's installation stopped unexpectedly."
            return True
        return False

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._connection.close()


def _serve(folder: Path | None, connection: Connection) -> None:
    try:
        if folder:
            install_from(folder)
        else:
            download(connection.send)
    except MarshalError as error:
        connection.send(str(error))
    else:
        connection.send("")
