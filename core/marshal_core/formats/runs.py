"""A run as plain text: its seal, its log, the procedure as it was run, and its corrections.

docs/reference/procedure-files.md describes it.
"""

from __future__ import annotations

import hashlib
import json
import math
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import structs

from marshal_core.formats.files import CONFLICT_MARKS, encode
from marshal_core.formats.headed import Fields, field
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
from marshal_core.model.runs import Correction, Ending, LogEntry, Relink, Result, Run, Seal, labels

FOLDER, SUFFIX, RELINK_SUFFIX = "runs", ".run", ".relink"
HEADING, VERSION = "Marshal run", 2

_FIRST_LINE = re.compile(r"marshal\s+run\s+\d", re.IGNORECASE)
_SCRIPT = re.compile(r"\s*marshal\s+procedure\s+\d+\s*", re.IGNORECASE)
_CORRECTION = "Marshal correction"
_LABEL = re.compile(r"(step|caution|warning|note) [\d.]+")
_ONLY_FOR = {Result.YES: StepKind.IF, Result.NO: StepKind.IF, Result.AGAIN: StepKind.REPEAT}
_RESULTS = {result.value: result for result in Result}
_INDENT = "    "
# The digest of the run as it was signed, and that of the whole file once it has corrections.
_SEAL, _CORRECTED = "seal", "corrected"
_HEAD = {"procedure", "run by", "began", "ended", "summary", "status", "approved content"}
_HEAD |= {"script", "signed by", "signed on", _SEAL, _CORRECTED}
_CHANGED_IN_FILE = "CHANGED DURING THE RUN by an edit of its file, not approved for use"
# The details of a mark that are plain words, each with its name in LogEntry.
_WORDS = {"at": "when", "by": "who", "recorded": "text", "second person": "witness", "remark": "remark"}


def dumps(run: Run) -> str:
    """The text of a run's file."""
    return run.seal.text if run.seal else _written(run)


def sealed(run: Run, stamp: Stamp) -> Run:
    """The run with a signature, just as its file will be read."""
    first, _, rest = (text := _normal(_written(run, stamp))).partition("\n")
    return RunReader().read(f"{first}\n{_SEAL}: {_digest(text)}\n{rest}\n", Path(FOLDER))


def corrected(run: Run, correction: Correction) -> Run:
    """A sealed run with one more correction after all that its file has."""
    said = {
        "by": correction.stamp.who,
        "on": correction.stamp.when,
        "mark": correction.mark,
        "field": correction.field,
        "should be": correction.text,
        "reason": correction.reason,
    }
    added = [_CORRECTION, *(line for key, value in said.items() for line in field(key, value))]
    first, seal, *rest = _normal(dumps(run)).split("\n")
    rest = [*rest[bool(run.corrections) :], "", *added]
    digest = _digest(_normal("\n".join([first, *rest])))
    return RunReader().read("\n".join([first, seal, f"{_CORRECTED}: {digest}", *rest, ""]), Path(FOLDER))


def _normal(text: str) -> str:
    """Without what git and editors change unasked, and no reader sees."""
    return "\n".join([line.rstrip() for line in text.split("\n")]).strip("\n")


def _digest(text: str) -> str:
    return hashlib.sha256(encode(text)).hexdigest()


def _written(run: Run, signed: Stamp | None = None) -> str:
    script = procedures.dumps(run.script)
    head = {
        "procedure": run.procedure,
        "status": run.status,
        "approved content": run.approved,
        "script": run.status and _digest(_normal(script)),
        "run by": run.began.who,
        "began": run.began.when,
        "ended": run.ending or "",
        "signed by": signed.who if signed else "",
        "signed on": signed.when if signed else "",
        "summary": run.remark,
    }
    lines = [f"{HEADING} {VERSION}", *(f"{key}: {write_line(text)}" for key, text in head.items() if text)]
    lines += [f"choice: {write_name(parameter)}, {write_name(name)}" for parameter, name in run.choices]
    for key, pairs in (("field", run.fields), ("label", run.labels)):
        for name, text in pairs:
            lines += [f"{key}: {write_line(name)}", f"{_INDENT}is: {write_line(text)}"]
    lines.append("")
    named = labels(run.script.steps)
    for entry in run.entries:
        lines += [f"{named[entry.place]}: {entry.result}", *(_INDENT + line for line in _details(entry))]
    return "\n".join(lines) + ("\n\n" if run.entries else "\n") + script


def _details(entry: LogEntry) -> Iterator[str]:
    def words(*keys: str) -> Iterator[str]:
        return (f"{key}: {write_line(text)}" for key in keys if (text := getattr(entry, _WORDS[key])))

    yield from words("at", "by", "second person", "recorded")
    if entry.value is not None:
        yield f"value: {write_value(entry.value, entry.decimals)}"
    if entry.arguments:
        yield f"with: {write_names(entry.arguments)}"
    yield from (f"unmet: {write_term(need)}" for need in entry.unmet)
    yield from (f"warned: {write_line(text)}" for text in entry.warnings)
    yield from words("remark")


def holds_a_run(text: str) -> bool:
    """Whether a text begins as a run's file does."""
    return bool(_FIRST_LINE.match(text.lstrip("\ufeff \t\r\n")))


def _as_written(_: Kind, name: str) -> str:
    return name


class _Script(NamedTuple):
    """The procedure in a run's file, with the place of each step's label and the digest of its text."""

    procedure: Procedure
    places: dict[str, Place]
    digest: str


class RunReader:
    """A reader of run files, which remembers scripts since runs of one procedure share theirs.

    A sealed run's names stay as they are written, whatever the `spelling`.
    """

    def __init__(self, spelling: Spelling = _as_written) -> None:
        self._spelling = spelling
        self._readers = {each: ProcedureReader(each) for each in (spelling, _as_written)}
        self._scripts: dict[tuple[Spelling, str], _Script] = {}

    def read(self, text: str, path: Path) -> Run:
        """Raises FileError, with the line."""
        rows = versioned_rows(path, text, "run", VERSION)
        lines = [row.rstrip() for _, row in rows]
        if (start := next((at for at, row in enumerate(lines) if _SCRIPT.fullmatch(row)), None)) is None:
            cause = "The procedure that was run is missing from the end of the file."
            raise FileError(path, cause, rows[-1][0] if rows else 1)
        ends = [*(at for at in range(start, len(lines)) if lines[at] == _CORRECTION), len(lines)]
        spelling = _as_written if lines[0].startswith(f"{_SEAL}:") else self._spelling
        script = self._script("\n".join(lines[start : ends[0]]), rows[start][0], path, spelling)
        log = _Log(script, spelling)
        for number, row in rows[:start]:
            try:
                log.read(row)
            except NotationError as error:
                raise FileError(path, error.args[0], number) from None
        run, head = log.run(), log.head
        is_bound = not head.keys().isdisjoint(("status", "approved content", "script"))
        if is_bound and head.get("script") != script.digest:
            run = structs.replace(run, status=_CHANGED_IN_FILE, approved="")
        # Only a signature finishes a run that has a status, so such a file has had a seal.
        was_sealed = ends[1:] or (is_bound and run.ending is Ending.FINISHED)
        if not was_sealed and head.keys().isdisjoint((_SEAL, _CORRECTED, "signed by", "signed on")):
            return run
        first = text.lstrip("\ufeff \t\r\n").splitlines()[0].rstrip()
        return structs.replace(
            run,
            seal=_seal(first, lines, ends[0], head),
            corrections=tuple(_correction(path, rows[a + 1 : b], run) for a, b in pairwise(ends)),
        )

    def _script(self, text: str, line: int, path: Path, spelling: Spelling) -> _Script:
        if (script := self._scripts.get((spelling, text))) is None:
            # Blank lines stand in for the log, so that a fault in the procedure gets its own line's number.
            procedure = self._readers[spelling].read("\n" * (line - 1) + text, path)
            places = {label: place for place, label in labels(procedure.steps).items()}
            script = self._scripts[spelling, text] = _Script(procedure, places, _digest(_normal(text)))
        return script


def _seal(first: str, lines: list[str], end: int, head: dict[str, str]) -> Seal:
    """The corrections begin at `end`. The digests stand right under the first line, and cover the rest."""
    stops = {_SEAL: end} | ({_CORRECTED: len(lines)} if end < len(lines) or _CORRECTED in head else {})
    texts = {key: "\n".join([first, *lines[len(stops) : stop]]).rstrip() for key, stop in stops.items()}
    return Seal(
        Stamp(head.get("signed by", ""), head.get("signed on", "")),
        head.get(_SEAL, ""),
        "\n".join([first, *lines]).rstrip() + "\n",
        altered=lines[: len(stops)] != [f"{key}: {_digest(text)}" for key, text in texts.items()],
    )


def _correction(path: Path, rows: list[tuple[int, str]], run: Run) -> Correction:
    said = Fields(path, rows, ("by", "on", "mark", "field", "should be", "reason"))
    if not 0 <= (mark := said.count("mark")) <= len(run.entries):
        raise FileError(path, f"A correction is of mark {mark}, which the log does not have.", rows[0][0])
    stamp = Stamp(said.text("by"), said.text("on"))
    return Correction(stamp, said.text("reason"), said.text("should be"), mark, said.text("field"))


class _Log:
    """A run's log as it is being read."""

    def __init__(self, script: _Script, spelling: Spelling) -> None:
        self._script, self._places, self._spelling = script.procedure, script.places, spelling
        self.head: dict[str, str] = {}
        self._pairs: dict[str, list[tuple[str, str]]] = {"choice": [], "field": [], "label": []}
        self._unanswered: list[tuple[str, str]] = []  # those whose last waits for its "is"
        self._entries: list[dict[str, Any]] = []  # LogEntry's fields by name

    def read(self, row: str) -> None:
        opening, colon, text = row.partition(":")
        key, text = " ".join(opening.lower().split()), text.strip()
        if key in _WORDS and self._entries:
            _set(self._entries[-1], _WORDS[key], read_line(text), key)
        elif colon and _LABEL.fullmatch(key):
            self._entries.append({"place": (place := self._place(key)), "result": self._result(place, text)})
        elif key.startswith(CONFLICT_MARKS):
            raise NotationError("A merge conflict is unresolved here.")
        elif key in _HEAD:
            if key == "ended" and text.lower() not in list(Ending):
                raise NotationError(f"A run is {' or '.join(Ending)}, not “{text[:40]}”.")
            _set(self.head, key, read_line(text), key)
        elif key == "choice":
            names = read_names(text, Kind.INSTANCE, self._spelling)
            if len(names) != 2:
                raise NotationError("Expected a parameter and an instance, such as “?pump, pump_a”.")
            self._pairs[key].append((names[0], names[1]))
        elif key in self._pairs:
            self._unanswered = self._pairs[key]
            self._unanswered.append((read_line(text), ""))
        elif key == "is" and self._unanswered:
            self._unanswered[-1], self._unanswered = (self._unanswered[-1][0], read_line(text)), []
        elif key or colon:
            self._detail(key, text)

    def run(self) -> Run:
        head = self.head
        return Run(
            self._script,
            Stamp(head.get("run by", ""), head.get("began", "")),
            self._spelling(Kind.PROCEDURE, head.get("procedure", "")),
            tuple(self._pairs["choice"]),
            tuple(LogEntry(**fields) for fields in self._entries),
            Ending(head["ended"].lower()) if "ended" in head else None,
            head.get("summary", ""),
            tuple(self._pairs["field"]),
            head.get("status", ""),
            head.get("approved content", ""),
            tuple(self._pairs["label"]),
        )

    def _place(self, label: str) -> Place:
        if label not in self._places:
            raise NotationError(f"The procedure below has no {label}.")
        return self._places[label]

    def _result(self, place: Place, text: str) -> Result:
        kind, result = self._script.step(place).kind, _RESULTS.get(" ".join(text.lower().split()))
        if result is None or _ONLY_FOR.get(result, kind) is not kind:
            allowed = ", ".join(f"“{each}”" for each in Result if _ONLY_FOR.get(each, kind) is kind)
            raise NotationError(f"Expected one of {allowed}, not “{text[:40]}”.")
        return result

    def _detail(self, key: str, text: str) -> None:
        if key not in ("value", "with", "unmet", "warned") or not self._entries:
            raise NotationError("Expected a line such as “step 3.2: done”, or a field of the one above.")
        entry = self._entries[-1]
        if key == "unmet":
            entry["unmet"] = (*entry.get("unmet", ()), read_formula(text, self._spelling))
        elif key == "warned":
            entry["warnings"] = (*entry.get("warnings", ()), read_line(text))
        elif key == "with":
            _set(entry, "arguments", read_names(text, Kind.INSTANCE, self._spelling), key)
        else:
            _set(entry, key, read_value(text), key)
            entry["decimals"] = padded_decimals(text)


def write_value(value: float, decimals: int) -> str:
    """A reading with every digit that was typed. `decimals` is what `padded_decimals` gave."""
    return f"{value:.{decimals}f}" if decimals else write_number(value)


def read_value(text: str) -> float:
    """A reading, with a decimal point or comma. Raises NotationError."""
    if not math.isfinite(value := read_number(text)):
        raise NotationError(f"Expected a number, not “{text[:40]}”.")
    return value


def padded_decimals(text: str) -> int:
    """How many decimals a reading has if the last is a zero, and otherwise 0."""
    return len(found[1]) if (found := re.fullmatch(r"[-−+]?\d{0,6}[.,](\d{0,8}0)", text)) else 0


def _set(fields: dict[str, Any], name: str, value: object, key: str) -> None:
    if name in fields:
        raise NotationError(f"“{key}:” is given twice.")
    fields[name] = value


def dump_relink(relink: Relink) -> str:
    """The text of a relink's file, which is JSON."""
    return f"Marshal relink {VERSION}\n{json.dumps(msgspec.to_builtins(relink), indent=1)}\n"


def load_relink(text: str, path: Path) -> Relink:
    """The relink in a text. Raises FileError."""
    rows = versioned_rows(path, text, "relink", VERSION)
    try:
        relink = msgspec.convert(json.loads("\n".join(row for _, row in rows)), Relink)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise FileError(path, f"This is not as Marshal wrote it: {error}.") from None
    if (moved := relink.migration) and (
        len(moved.origins) != len(moved.after) or not set(moved.origins) <= {None, *range(len(moved.before))}
    ):
        raise FileError(path, "This is not as Marshal wrote it: its parameters do not match.")
    return relink
