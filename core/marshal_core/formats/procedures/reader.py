"""Reading procedure files. Each line is a step, a field, or more of the line above."""

from __future__ import annotations

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.files import CONFLICT_MARKS
from marshal_core.formats.procedures.markup import read_row, read_spans
from marshal_core.formats.procedures.notation import (
    MAX_DEPTH,
    NotationError,
    Spelling,
    read_call,
    read_duration,
    read_formula,
    read_line,
    read_names,
    read_number,
    write_number,
    write_term,
)
from marshal_core.model.errors import FileError
from marshal_core.model.formulas import Atom, Compound, Formula
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import (
    CONTENT,
    Basis,
    Choice,
    Link,
    Material,
    Procedure,
    Quantity,
    Step,
    StepKind,
    Waiver,
    with_spans,
)
from marshal_core.model.records import Stamp
from marshal_core.model.references import followed
from marshal_core.model.tables import table_of

HEADING, VERSION = "Marshal procedure", 2
MAX_PARAMETERS = 100
ALL_OF = "all of"
KINDS = {kind.value: kind for kind in StepKind}
# Version 1 had no tags, and in it "- Table: wipe it" is a step's own words.
_FIRST_KINDS = {word: kind for word, kind in KINDS.items() if kind not in {*CONTENT, StepKind.HEADING}}

_BULLET = re.compile(r"(?:[-*•–]|\d+(?:\.\d+)*[.)])(?:\s+|$)")
_STEP, _MORE = "-", "|"

# The model's fields by name, as they are gathered.
Fields = dict[str, Any]


class _FieldRule(NamedTuple):
    """How a field is read.

    `owner` is what it belongs to: the procedure, a step, or the latest parameter, value or waiver.
    """

    owner: str
    name: str
    form: str
    repeats: bool = False


_FIELDS = {
    "title": _FieldRule("procedure", "title", "text"),
    "number": _FieldRule("procedure", "number", "text"),
    "owner": _FieldRule("procedure", "owner", "text"),
    "tag": _FieldRule("procedure", "tags", "text", True),
    "purpose": _FieldRule("procedure", "purpose", "text"),
    "ask for": _FieldRule("procedure", "asks", "text", True),
    "revision": _FieldRule("procedure", "revision", "count"),
    "history": _FieldRule("procedure", "history", "text"),
    "approved by": _FieldRule("procedure", "who", "text"),
    "approved on": _FieldRule("procedure", "when", "text"),
    "start": _FieldRule("procedure", "start", "condition"),
    "goal": _FieldRule("procedure", "goal", "condition"),
    "parameter": _FieldRule("procedure", "parameters", "text", True),
    "category": _FieldRule("parameter", "categories", "categories"),
    "options": _FieldRule("parameter", "options", "instances"),
    "do": _FieldRule("step", "links", "call", True),
    "reading": _FieldRule("step", "basis", "basis"),
    "unread": _FieldRule("step", "unread", "text", True),
    "condition": _FieldRule("step", "condition", "condition"),
    "times": _FieldRule("step", "times", "count"),
    "by": _FieldRule("step", "actor", "thing"),
    "tool": _FieldRule("step", "tools", "thing", True),
    "takes": _FieldRule("step", "seconds", "duration"),
    "second person": _FieldRule("step", "witnessed", "flag"),
    "picture": _FieldRule("step", "pictures", "text", True),
    "anchor": _FieldRule("step", "anchor", "text"),
    "head": _FieldRule("step", "head", "row", True),
    "row": _FieldRule("step", "rows", "row", True),
    "item": _FieldRule("step", "term", "term"),
    "any": _FieldRule("step", "term", "term"),
    "amount": _FieldRule("step", "amount", "text"),
    "part": _FieldRule("step", "part", "text"),
    "value": _FieldRule("step", "quantity", "text"),
    "unit": _FieldRule("value", "unit", "text"),
    "nominal": _FieldRule("value", "nominal", "number"),
    "low": _FieldRule("value", "low", "number"),
    "high": _FieldRule("value", "high", "number"),
    "reads": _FieldRule("value", "fluent", "function"),
    "waive": _FieldRule("step", "waivers", "condition", True),
    "because": _FieldRule("waive", "reason", "text"),
    "waived by": _FieldRule("waive", "who", "text"),
    "waived on": _FieldRule("waive", "when", "text"),
}
# The fields that begin a record of their own, each with the name of its value there.
_OPENS = {"parameter": "name", "value": "label", "waive": "need"}


class _FileLine(NamedTuple):
    """A line of a procedure file, split into its key and its text."""

    indent: int
    key: str
    text: str
    column: int  # of the text, from 0
    kind: StepKind | None = None
    lead: str = ""  # the white space before the text, less one space


def check_length(path: Path, text: str) -> None:
    """Raise FileError if a procedure or a run is too long."""
    limits.PROCEDURE.check(path, len(text))
    limits.LINES.check(path, max(text.count("\n"), text.count("\r")))


def versioned_rows(path: Path, text: str, noun: str, version: int) -> list[tuple[int, str]]:
    """The numbered lines after the first, which must read "Marshal NOUN VERSION" or name an older version."""
    return _version_and_rows(path, text, noun, version)[1]


def _version_and_rows(path: Path, text: str, noun: str, version: int) -> tuple[int, list[tuple[int, str]]]:
    check_length(path, text)
    rows = enumerate(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1)
    number, first = next(((number, row) for number, row in rows if row.strip()), (1, ""))
    if not (found := re.fullmatch(rf"marshal\s+{noun}\s+(\d{{1,9}})", first.strip(), re.IGNORECASE)):
        raise FileError(path, f"A {noun} file begins with “Marshal {noun} {version}”.", number, 1)
    if int(found[1]) > version:
        cause = f"A newer Marshal wrote this (format {found[1]}). Upgrade Marshal to use it."
        raise FileError(path, cause, number, 1)
    return int(found[1]), list(rows)


class ProcedureReader:
    """A reader of procedure files, which remembers lines since a library's procedures share many."""

    def __init__(self, spelling: Spelling = lambda _, name: name) -> None:
        self._spelling = spelling
        self._lines: dict[int, dict[str, _FileLine]] = {}
        self._values: dict[tuple[str, str], Any] = {}
        self._forms: dict[str, Callable[[str], Any]] = {
            "count": _count,
            "flag": _flag,
            "row": read_row,
            "basis": _read_basis,
            "number": read_number,
            "duration": read_duration,
            "condition": lambda text: read_formula(text, spelling),
            "function": self._function,
            "categories": lambda text: read_names(text, Kind.CATEGORY, spelling),
            "instances": lambda text: read_names(text, Kind.INSTANCE, spelling),
            "call": lambda text: Link(*read_call(text, Kind.ACTION, spelling)),
            "procedure call": lambda text: Link(*read_call(text, Kind.PROCEDURE, spelling)),
        }

    def read(self, text: str, path: Path) -> Procedure:
        self._path = path
        head: Fields = {"children": []}
        # The steps that can still take fields and children, each with its indentation.
        nest: list[tuple[int, Fields]] = [(-2, head)]
        owners = {"procedure": head}
        for number, line, more in self._entries(text):
            if line.key != _STEP:
                self._set(owners, nest, number, line, more)
                continue
            # One stray space does not nest a step.
            while nest[-1][0] > line.indent - 2:
                _close(nest)
            if len(nest) > MAX_DEPTH:
                raise FileError(path, f"Steps nest deeper than the limit of {MAX_DEPTH}.", number)
            step: Fields = {"kind": line.kind, "text": _words(line, more), "children": []}
            if self._version > 1 and "<" in step["text"] and line.kind is not StepKind.CODE:
                step["spans"] = read_spans(step["text"])
            nest.append((line.indent, step))
            owners = {"procedure": head, "step": step}
        while len(nest) > 1:
            _close(nest)
        if len(head.get("parameters", ())) > MAX_PARAMETERS:
            raise FileError(path, f"It has more parameters than the limit of {MAX_PARAMETERS}.")
        return followed(_procedure(head)) if "anchor" in text.lower() else _procedure(head)

    def _entries(self, text: str) -> list[tuple[int, _FileLine, list[tuple[int, _FileLine]]]]:
        """The steps and fields, each with its number and the lines that continue it."""
        entries: list[tuple[int, _FileLine, list[tuple[int, _FileLine]]]] = []
        self._version, rows = _version_and_rows(self._path, text, "procedure", VERSION)
        known = self._lines.setdefault(self._version, {})
        for number, row in rows:
            if (line := known.get(row)) is None:
                line = known[row] = self._line(row, number)
            if line.key == _MORE:
                if not entries:
                    raise FileError(self._path, "There is no line above for “|” to continue.", number)
                entries[-1][2].append((number, line))
            elif line.key:
                entries.append((number, line, []))
        return entries

    def _line(self, row: str, number: int) -> _FileLine:
        row = row.rstrip()
        body = row.lstrip()
        margin = len(row) - len(body)
        indent, kind = len(row[:margin].expandtabs(4)), None
        opening, colon, text = body.partition(":")
        if not body or (colon and opening in _FIELDS):
            key = opening
        elif body[0] == _MORE:
            key, text = _MORE, body[1:]
        elif bullet := _BULLET.match(body):
            kinds = KINDS if self._version > 1 else _FIRST_KINDS
            key, kind = _STEP, kinds.get(opening[bullet.end() :].strip().lower()) if colon else None
            text = text if kind else body[bullet.end() :]
        elif not colon or (key := " ".join(opening.lower().split())) not in _FIELDS:
            raise FileError(self._path, _misread(body), number, margin + 1)
        words = text.lstrip()
        lead = text.removesuffix(words).removeprefix(" ")
        return _FileLine(indent, key, words, len(row) - len(words), kind, lead)

    def _set(
        self,
        owners: dict[str, Fields],
        nest: list[tuple[int, Fields]],
        number: int,
        line: _FileLine,
        more: list[tuple[int, _FileLine]],
    ) -> None:
        owner, name, form, repeats = _FIELDS[line.key]
        if (fields := owners.get(owner)) is None:
            above = "a step" if owner == "step" else f"“{owner}:”"
            raise FileError(self._path, f"“{line.key}:” belongs under {above}.", number, line.indent + 1)
        if owner == "step" and line.indent <= nest[-1][0]:
            # After its children, a field is level with them.
            fields = next((step for indent, step in reversed(nest[1:]) if indent < line.indent), fields)
        value: Any
        if form == "text":
            value = _words(line, more)
        elif form == "thing":
            value = self._spelling(Kind.INSTANCE, _words(line, more))
        elif form == "term":
            kind = Kind.CATEGORY if line.key == "any" else Kind.INSTANCE
            value = Ref(kind, self._spelling(kind, _words(line, more)))
        elif form == "condition":
            value = self._condition(number, line, more)
        elif more:
            raise FileError(self._path, f"“{line.key}:” takes one line.", more[0][0])
        else:
            calls = form == "call" and fields["kind"] is StepKind.CALL
            value = self._value("procedure call" if calls else form, number, line)
            repeats = repeats and not (calls and name in fields)
        if line.key in _OPENS:
            value = owners[line.key] = {_OPENS[line.key]: value}
        if form == "row":  # A table may have too many to copy for each.
            fields.setdefault(name, []).append(value)
        elif repeats:
            fields[name] = (*fields.get(name, ()), value)
        elif name in fields:
            raise FileError(self._path, f"“{line.key}:” is given twice.", number, line.indent + 1)
        else:
            fields[name] = value

    def _condition(self, number: int, line: _FileLine, more: list[tuple[int, _FileLine]]) -> Formula:
        listed = " ".join(line.text.lower().split()) == ALL_OF or (more and not line.text)
        rows = more if listed else [(number, line), *more]
        parts: list[Formula] = [self._value("condition", *row) for row in rows]
        return Compound("and", tuple(parts)) if listed or more else parts[0]

    def _value(self, form: str, number: int, line: _FileLine) -> Any:
        if (value := self._values.get((form, line.text))) is None:
            try:
                value = self._values[form, line.text] = self._forms[form](line.text)
            except NotationError as error:
                raise FileError(self._path, error.args[0], number, line.column + error.args[1] + 1) from None
        return value

    def _function(self, text: str) -> Atom:
        if not isinstance(atom := read_formula(text, self._spelling), Atom):
            raise NotationError("Expected a function such as pressure(cold_loop).", 0)
        return atom


def _words(line: _FileLine, more: list[tuple[int, _FileLine]]) -> str:
    first = read_line(line.text)
    if not more:
        return first
    is_code = line.kind is StepKind.CODE
    return "\n".join((first, *((row.lead if is_code else "") + read_line(row.text) for _, row in more)))


def _count(text: str) -> int:
    if not re.fullmatch(r"-?\d{1,30}", text):
        raise NotationError(f"Expected a whole number, not “{text[:40]}”.", 0)
    return int(text)


def _flag(text: str) -> bool:
    if text.lower() not in ("yes", "no"):
        raise NotationError(f"Expected “yes” or “no”, not “{text[:40]}”.", 0)
    return text.lower() == "yes"


def _close(nest: list[tuple[int, Fields]]) -> None:
    fields = nest.pop()[1]
    if fields["kind"] is None:
        fields["kind"] = StepKind.ACTION if "links" in fields else StepKind.TEXT
    if "quantity" in fields:
        fields["quantity"] = Quantity(**fields["quantity"])
    if "waivers" in fields:
        fields["waivers"] = tuple(
            Waiver(w["need"], w.get("reason", ""), _stamp(w)) for w in fields["waivers"]
        )
    fields["children"] = tuple(fields["children"])
    fields["basis"], confirmed = fields.get("basis", (Basis.WORDS, ""))
    if "head" in fields or "rows" in fields:
        head = fields.pop("head", ())
        fields["table"] = table_of((*head, *fields.pop("rows", ())), len(head))
    if "term" in fields or "amount" in fields or "part" in fields:
        fields["material"] = Material(
            fields.pop("term", None), fields.pop("amount", ""), fields.pop("part", "")
        )
    step = with_spans(Step(**fields), fields["spans"]) if "spans" in fields else Step(**fields)
    if step.basis is Basis.CONFIRMED and confirmed != _digest(step):
        step = structs.replace(step, basis=Basis.ASSUMED)
    nest[-1][1]["children"].append(step)


def _procedure(head: Fields) -> Procedure:
    simple = ("title", "number", "owner", "tags", "purpose", "start", "goal", "revision", "history", "asks")
    return Procedure(
        **{name: head[name] for name in simple if name in head},
        parameters=tuple(Choice(**choice) for choice in head.get("parameters", ())),
        steps=tuple(head["children"]),
        approval=_stamp(head) if "who" in head else None,
    )


def _stamp(fields: Fields) -> Stamp:
    return Stamp(fields.get("who", ""), fields.get("when", ""))


def _misread(body: str) -> str:
    if body.startswith(CONFLICT_MARKS):
        return "A merge conflict is unresolved here."
    opening, colon, _ = body.partition(":")
    if colon and (near := get_close_matches(opening[:40].lower(), _FIELDS, 1)):
        return f"There is no field “{opening[:40]}”. Is it “{near[0]}”?"
    return "Expected “- ” before a step, a field such as “by:”, or “| ” to continue the line above."


def write_basis(step: Step) -> str:
    """A step's basis as a file states it, with a digest that binds a confirmation to the step."""
    return f"{step.basis} {_digest(step)}" if step.basis is Basis.CONFIRMED else step.basis


def _read_basis(text: str) -> tuple[Basis, str]:
    """The basis, and the digest that follows it."""
    word, *rest = text.lower().split() or [""]
    if word not in list(Basis):
        raise NotationError(f"Expected “assumed” or “confirmed”, not “{text[:40]}”.", 0)
    return Basis(word), " ".join(rest)


def _digest(step: Step) -> str:
    """A digest of a step's words and how they are read.

    Stored confirmations lapse if this is ever computed otherwise.
    """
    value = step.quantity or Quantity()
    parts = [
        step.kind,
        _normal_words(step.text),
        [[name.lower() for name in (link.target, *link.arguments)] for link in step.links],
        _normal_formula(step.condition),
        step.times,
        _normal_words(value.unit),
        [None if n is None else write_number(n + 0.0) for n in (value.nominal, value.low, value.high)],
        _normal_formula(value.fluent),
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:8]


def _normal_words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()


def _normal_formula(formula: Formula | None) -> str:
    return "" if formula is None else write_term(formula).lower()
