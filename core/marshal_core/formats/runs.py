"""A run as plain text: its log, and then the procedure as it was run.

docs/reference/procedure-files.md describes it.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from marshal_core.formats.files import CONFLICT_MARKS
from marshal_core.formats.procedures import text as procedures
from marshal_core.formats.procedures.notation import (
    NotationError,
    Spelling,
    read_formula,
    read_line,
    read_names,
    read_number,
    write_line,
    write_name,
    write_names,
    write_number,
    write_term,
)
from marshal_core.formats.procedures.reader import ProcedureReader, versioned_rows
from marshal_core.model.errors import FileError
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Place, Procedure, StepKind
from marshal_core.model.records import Stamp
from marshal_core.model.runs import Ending, LogEntry, Result, Run, labels

FOLDER, SUFFIX = "runs", ".run"
HEADING, VERSION = "Marshal run", 2

_FIRST_LINE = re.compile(r"marshal\s+run\s+\d", re.IGNORECASE)
_SCRIPT = re.compile(r"\s*marshal\s+procedure\s+\d+\s*", re.IGNORECASE)
_LABEL = re.compile(r"(step|caution|warning|note) [\d.]+")
_ONLY_FOR = {Result.YES: StepKind.IF, Result.NO: StepKind.IF, Result.AGAIN: StepKind.REPEAT}
_INDENT = "    "


def dumps(run: Run) -> str:
    """The text of a run's file."""
    head = {
        "procedure": run.procedure,
        "run by": run.began.who,
        "began": run.began.when,
        "ended": run.ending or "",
        "summary": run.remark,
    }
    lines = [f"{HEADING} {VERSION}", *(f"{key}: {write_line(text)}" for key, text in head.items() if text)]
    lines += [f"choice: {write_name(parameter)}, {write_name(name)}" for parameter, name in run.choices]
    lines.append("")
    named = labels(run.script.steps)
    for entry in run.entries:
        lines += [f"{named[entry.place]}: {entry.result}", *(_INDENT + line for line in _details(entry))]
    return "\n".join(lines) + ("\n\n" if run.entries else "\n") + procedures.dumps(run.script)


def _details(entry: LogEntry) -> Iterator[str]:
    if entry.when:
        yield f"at: {write_line(entry.when)}"
    if entry.value is not None:
        yield f"value: {write_number(entry.value)}"
    if entry.arguments:
        yield f"with: {write_names(entry.arguments)}"
    yield from (f"unmet: {write_term(need)}" for need in entry.unmet)
    if entry.remark:
        yield f"remark: {write_line(entry.remark)}"


def holds_a_run(text: str) -> bool:
    """Whether a text begins as a run's file does."""
    return bool(_FIRST_LINE.match(text.lstrip("\ufeff \t\r\n")))


class RunReader:
    """A reader of run files, which remembers lines since runs of one procedure share most."""

    def __init__(self, spelling: Spelling = lambda _, name: name) -> None:
        self._spelling, self._scripts = spelling, ProcedureReader(spelling)

    def read(self, text: str, path: Path) -> Run:
        """Raises FileError, with the line."""
        rows = versioned_rows(path, text, "run", VERSION)
        if (end := next((at for at, (_, row) in enumerate(rows) if _SCRIPT.fullmatch(row)), None)) is None:
            cause = "The procedure that was run is missing from the end of the file."
            raise FileError(path, cause, rows[-1][0] if rows else 1)
        # Blank lines stand in for the log, so that a fault in the procedure gets its own line's number.
        script = "\n" * (rows[end][0] - 1) + "\n".join(row for _, row in rows[end:])
        log = _Log(self._scripts.read(script, path), self._spelling)
        for number, row in rows[:end]:
            try:
                log.read(row)
            except NotationError as error:
                raise FileError(path, error.args[0], number) from None
        return log.run()


class _Log:
    """A run's log as it is being read."""

    def __init__(self, script: Procedure, spelling: Spelling) -> None:
        self._script, self._spelling = script, spelling
        self._places = {label: place for place, label in labels(script.steps).items()}
        self._head: dict[str, str] = {}
        self._choices: list[tuple[str, str]] = []
        self._entries: list[dict[str, Any]] = []  # Entry's fields by name

    def read(self, row: str) -> None:
        opening, colon, text = row.strip().partition(":")
        key, text = " ".join(opening.lower().split()), text.strip()
        if key.startswith(CONFLICT_MARKS):
            raise NotationError("A merge conflict is unresolved here.")
        if key in ("procedure", "run by", "began", "ended", "summary"):
            if key == "ended" and text.lower() not in list(Ending):
                raise NotationError(f"A run is {' or '.join(Ending)}, not “{text[:40]}”.")
            _set(self._head, key, read_line(text), key)
        elif key == "choice":
            names = read_names(text, Kind.INSTANCE, self._spelling)
            if len(names) != 2:
                raise NotationError("Expected a parameter and an instance, such as “?pump, pump_a”.")
            self._choices.append((names[0], names[1]))
        elif colon and _LABEL.fullmatch(key):
            self._entries.append({"place": (place := self._place(key)), "result": self._result(place, text)})
        elif key or colon:
            self._detail(key, text)

    def run(self) -> Run:
        head = self._head
        return Run(
            self._script,
            Stamp(head.get("run by", ""), head.get("began", "")),
            self._spelling(Kind.PROCEDURE, head.get("procedure", "")),
            tuple(self._choices),
            tuple(LogEntry(**fields) for fields in self._entries),
            Ending(head["ended"].lower()) if "ended" in head else None,
            head.get("summary", ""),
        )

    def _place(self, label: str) -> Place:
        if label not in self._places:
            raise NotationError(f"The procedure below has no {label}.")
        return self._places[label]

    def _result(self, place: Place, text: str) -> Result:
        kind, said = self._script.step(place).kind, " ".join(text.lower().split())
        allowed = [result for result in Result if _ONLY_FOR.get(result, kind) is kind]
        if said not in allowed:
            raise NotationError(f"Expected one of {', '.join(f'“{r}”' for r in allowed)}, not “{text[:40]}”.")
        return Result(said)

    def _detail(self, key: str, text: str) -> None:
        if key not in ("at", "value", "with", "unmet", "remark") or not self._entries:
            raise NotationError("Expected a line such as “step 3.2: done”, or a field of the one above.")
        entry = self._entries[-1]
        if key == "unmet":
            entry["unmet"] = (*entry.get("unmet", ()), read_formula(text, self._spelling))
        elif key == "with":
            _set(entry, "arguments", read_names(text, Kind.INSTANCE, self._spelling), key)
        elif key == "value":
            _set(entry, key, read_value(text), key)
        else:
            _set(entry, "when" if key == "at" else key, read_line(text), key)


def read_value(text: str) -> float:
    """A reading, with a decimal point or comma. Raises NotationError."""
    if not math.isfinite(value := read_number(text)):
        raise NotationError(f"Expected a number, not “{text[:40]}”.")
    return value


def _set(fields: dict[str, Any], name: str, value: object, key: str) -> None:
    if name in fields:
        raise NotationError(f"“{key}:” is given twice.")
    fields[name] = value
