"""File names are UTF-8 in any locale, as they are to Qt and to git. Only the terminal follows the locale."""

from __future__ import annotations

import io
import locale
import os
import sys


def name_files_in_utf8() -> None:
    """Python fixes the encoding of file names as it starts, so in a legacy locale it starts again."""
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def follow_terminal(arguments: list[str]) -> list[str]:
    """Have output written in the locale's encoding, and return the arguments as they were typed in it."""
    # The C locale is no one's choice of encoding, and Windows hands over text, not bytes.
    if sys.platform == "win32" or not sys.flags.utf8_mode or locale.setlocale(locale.LC_CTYPE) == "C":
        return arguments
    if (encoding := locale.getencoding()).upper() == "UTF-8":
        return arguments
    # Left to itself, Qt would complain, and find no table for typing accents with dead keys.
    os.environ["LC_ALL" if os.environ.get("LC_ALL") else "LC_CTYPE"] = "C.UTF-8"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and "PYTHONIOENCODING" not in os.environ:
            stream.reconfigure(encoding=encoding)
    return [_as_typed(argument, encoding) for argument in arguments]


def _as_typed(argument: str, encoding: str) -> str:
    """Bytes that are no UTF-8 stay as they are where they name a file, or the folder of a new one."""
    folder = os.path.split(argument)[0]
    if _is_text(argument) or any(not _is_text(path) and os.path.lexists(path) for path in (argument, folder)):
        return argument
    return os.fsencode(argument).decode(encoding, "surrogateescape")


def _is_text(argument: str) -> bool:
    return not any("\udc80" <= character <= "\udcff" for character in argument)
