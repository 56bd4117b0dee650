"""What a subcommand hands back, and how it is printed so that users' text stays text."""

from __future__ import annotations

import codecs
import errno
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple, TextIO


class ExitStatus(IntEnum):
    CLEAN = 0
    FOUND = 1
    UNUSABLE = 2


class Heading(str):
    """A line that a terminal shows in bold."""


class Block(str):
    """Whole lines that `inert_lines` has made, and so can be written as they are."""


class Outcome(NamedTuple):
    """`data` is for --json and `lines` for people. Only one of them is printed, so `lines` may be lazy."""

    data: Mapping[str, object]
    lines: Iterable[str]
    status: ExitStatus = ExitStatus.CLEAN


# Control codes, line breaks and the marks that reorder text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_PLAINER = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "…": "...", "→": "->"})


_LINES_AT_ONCE = 100


def prepare() -> None:
    """Let both streams carry any text, whatever the locale can encode."""
    codecs.register_error("marshal-plainer", _plainer)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="marshal-plainer")


def show(outcome: Outcome, as_json: bool) -> None:
    if as_json:
        _write(sys.stdout, json.dumps(outcome.data, allow_nan=False) + "\n")
    else:
        _write_lines(sys.stdout, outcome.lines)


def note(message: str) -> None:
    _write_lines(sys.stderr, [f"marshal: {message}"])


def warn(messages: Iterable[object]) -> None:
    _write_lines(sys.stderr, (f"marshal: warning: {message}" for message in messages))


def fail(message: str, as_json: bool) -> None:
    _write_lines(sys.stderr, f"marshal: error: {message}".split("\n"))
    if as_json:
        show(Outcome({"error": message}, ()), as_json)


def reworded(lines: Iterable[str], reword: Callable[[str], str]) -> Iterator[str]:
    """Headings stay headings."""
    return (type(line)(reword(line)) for line in lines)


def columns(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    """Rows in aligned columns. One very long cell does not widen the rest."""
    widths = [min(max(map(len, column)), 40) for column in zip(*rows, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def inert_lines(lines: Iterable[str]) -> str:
    """The lines as one text, with whatever would steer a terminal spelled out."""
    return "".join(f"{_inert(line)}\n" for line in lines)


def _inert(line: str) -> str:
    return line if line.isprintable() else _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], line)


def _write_lines(stream: TextIO, lines: Iterable[str]) -> None:
    bold = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM", "dumb") != "dumb"
    heading = "\x1b[1m{}\x1b[0m\n" if bold else "{}\n"
    texts = (
        line
        if isinstance(line, Block)
        else (heading if isinstance(line, Heading) else "{}\n").format(_inert(line))
        for line in lines
    )
    while some := list(islice(texts, _LINES_AT_ONCE)):
        _write(stream, "".join(some))


def _write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # Python flushes again at exit, and would replace our status with its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # The second is how Windows says it.
            raise


def _plainer(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text = error.object[error.start : error.end].translate(_PLAINER)
    return text.encode("ascii", "backslashreplace").decode(), error.end
