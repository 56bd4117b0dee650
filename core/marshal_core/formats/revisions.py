"""A record as plain text: what was done, then the procedures that were seen, under a digest of it all."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from marshal_core.formats.headed import Fields, field
from marshal_core.formats.procedures import text as procedures
from marshal_core.formats.procedures.notation import read_line
from marshal_core.formats.procedures.reader import HEADING, ProcedureReader, versioned_rows
from marshal_core.model.errors import FileError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Stamp
from marshal_core.model.revisions import Act, Content, Record

FOLDER, SUFFIX, VERSION = "revisions", ".record", 1
_SEAL, _CALLED = "seal: ", "called: "
_TEXTS = {
    "because": "reason",
    "digest": "digest",
    "was": "former",
    "checking": "checking",
    "verdict": "verdict",
    "procedure": "name",
}
_COUNTS = {"number": "number", "revision": "revision", "other approvers": "others"}
_KEYS = {"act", "by", "on", "reviewer", "picture", "term", "label", "action", *_TEXTS, *_COUNTS}


def dumps(record: Record) -> str:
    """The text of a record's file."""
    lines = [*field("act", record.act), *field("by", record.stamp.who), *field("on", record.stamp.when)]
    lines += (line for key, name in (_COUNTS | _TEXTS).items() for line in field(key, getattr(record, name)))
    lines += field("reviewer", *record.reviewers)
    if content := record.content:
        lines += field("picture", *(f"{digest or 'missing'} {path}" for path, digest in content.pictures))
        for (kind, name), label in content.labels:
            lines += [*field("term", f"{kind} {name}"), *field("label", label)]
        lines += field("action", *map(" ".join, content.actions))
        lines += ["", *procedures.dumps(content.procedure).split("\n")]
        for name, procedure in content.called:
            lines += [*field("called", name), *procedures.dumps(procedure).split("\n")]
    return "\n".join([f"Marshal record {VERSION}", _SEAL + _seal(lines), *lines]).rstrip("\n") + "\n"


def loads(text: str, path: Path, reader: ProcedureReader) -> Record:
    """The record in a text. Raises FileError if it is not just what was written."""
    rows = [(number, row) for number, row in versioned_rows(path, text, "record", VERSION) if row.strip()]
    if not rows or rows[0][1].strip() != _SEAL + _seal(row for _, row in rows[1:]):
        raise FileError(path, "It was altered after it was written.")
    head: list[tuple[int, str]] = []
    parts: list[tuple[str, list[str]]] = []
    for number, row in rows[1:]:
        if row.startswith(_CALLED):
            parts.append((read_line(row.removeprefix(_CALLED).strip()), []))
        elif parts:
            parts[-1][1].append(row)
        elif row.startswith(HEADING):
            parts.append(("", [row]))
        else:
            head.append((number, row))
    fields, content = Fields(path, head, _KEYS), None
    try:
        if parts:
            (_, own), *called = ((name, reader.read("\n".join(lines), path)) for name, lines in parts)
            pictures = (each.partition(" ") for each in fields.all("picture"))
            terms = (
                Ref(Kind(kind), name) for kind, _, name in (t.partition(" ") for t in fields.all("term"))
            )
            content = Content(
                own,
                tuple(called),
                tuple((picture, digest.removeprefix("missing")) for digest, _, picture in pictures),
                tuple(zip(terms, fields.all("label"), strict=True)),
                tuple(tuple(each.split(" ")) for each in fields.all("action")),
            )
        act = Act(fields.text("act"))
    except ValueError as error:
        raise FileError(path, f"{error}.") from None
    stamp = Stamp(fields.text("by"), fields.text("on"))
    values: dict[str, Any] = {name: fields.text(key) for key, name in _TEXTS.items()}
    values |= {name: fields.count(key) for key, name in _COUNTS.items()}
    return Record(act, stamp, content=content, reviewers=tuple(fields.all("reviewer")), **values)


def _seal(lines: Iterable[str]) -> str:
    """Line ends, blank lines and trailing spaces do not count, since git and editors change those."""
    text = "\n".join(filter(None, (line.rstrip(" \t") for line in lines)))
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()
