"""A procedure as plain text, and the files that hold it. docs/reference/procedure-files.md describes it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from marshal_core.formats.files import read_bytes
from marshal_core.formats.procedures.markup import write_row, write_spans
from marshal_core.formats.procedures.notation import (
    write_call,
    write_duration,
    write_line,
    write_names,
    write_number,
    write_term,
)
from marshal_core.formats.procedures.reader import (
    ALL_OF,
    HEADING,
    KINDS,
    VERSION,
    ProcedureReader,
    write_basis,
)
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.errors import FileError
from marshal_core.model.formulas import TRUE, Compound, Formula
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Basis, Material, Procedure, Quantity, Step, StepKind, spans_of

_INDENT = "    "

FOLDER = "procedures"

SUFFIX = ".procedure"


def loads(text: str, path: Path = Path("procedure")) -> Procedure:
    """The procedure in a text. Raises FileError, with the line and the column."""
    return ProcedureReader().read(text, path)


def dumps(procedure: Procedure) -> str:
    """The text of a procedure's file."""
    lines = [f"{HEADING} {VERSION}", *_head(procedure)]
    for step in procedure.steps:
        lines += ["", *_step(step)]
    return "\n".join(lines) + "\n"


def _head(procedure: Procedure) -> Iterator[str]:
    yield from _words("title", procedure.title)
    yield from _words("number", procedure.number)
    yield from _words("owner", procedure.owner)
    for tag in procedure.tags:
        yield from _words("tag", tag, always=True)
    yield from _words("purpose", procedure.purpose)
    for asked in procedure.asks:
        yield from _words("ask for", asked, always=True)
    yield f"revision: {procedure.revision}"
    yield from _words("history", procedure.history)
    if procedure.approval:
        yield from _words("approved by", procedure.approval.who, always=True)
        yield from _words("approved on", procedure.approval.when)
    for choice in procedure.parameters:
        yield from _words("parameter", choice.name, always=True)
        for key, names in (("category", choice.categories), ("options", choice.options)):
            if names:
                yield f"{_INDENT}{key}: {write_names(names)}"
    for key, formula in (("start", procedure.start), ("goal", procedure.goal)):
        if formula != TRUE:
            yield from _condition(key, formula)


def _step(step: Step) -> Iterator[str]:
    implied = StepKind.ACTION if step.links else StepKind.TEXT
    text = write_spans(spans_of(step)) if step.spans or "<" in step.text else step.text
    opening, colon, _ = text.partition(":")
    if step.kind is StepKind.CODE:
        yield from _code(step.text)
    elif step.kind is implied and not (colon and opening.strip().lower() in KINDS):
        yield from _continued("-", text)
    else:
        yield from _continued(f"- {step.kind}:", text)
    yield from (_INDENT + line for line in _fields(step))
    for child in step.children:
        yield from (_INDENT + line for line in _step(child))


def _code(text: str) -> Iterator[str]:
    """Code has no tags, and its lines after the first show their own indentation."""
    first, *rest = text.split("\n")
    yield from _continued(f"- {StepKind.CODE}:", first)
    for line in rest:
        words = line.lstrip(" \t")
        yield f"{_INDENT}| {line if words and write_line(words) == words else write_line(line)}".rstrip()


def _material(material: Material) -> Iterator[str]:
    if material.term:
        yield from _words("any" if material.term.kind is Kind.CATEGORY else "item", material.term.name)
    yield from _words("amount", material.amount)
    yield from _words("part", material.part)


def _fields(step: Step) -> Iterator[str]:
    yield from _words("anchor", step.anchor)
    if step.material:
        yield from _material(step.material)
    if step.table:
        for index, row in enumerate(step.table.rows):
            yield f"{'head' if index < step.table.header else 'row'}: {write_row(row)}".rstrip()
    for link in step.links:
        yield f"do: {write_call(link.target, link.arguments)}"
    if step.condition is not None:
        yield from _condition("condition", step.condition)
    if step.times is not None:
        yield f"times: {step.times}"
    if step.quantity is not None:
        yield from _quantity(step.quantity)
    if step.basis is not Basis.WORDS:
        yield f"reading: {write_basis(step)}"
    for passage in step.unread:
        yield from _words("unread", passage, always=True)
    yield from _words("by", step.actor)
    for tool in step.tools:
        yield from _words("tool", tool, always=True)
    if step.seconds is not None:
        yield f"takes: {write_duration(step.seconds)}"
    if step.witnessed:
        yield "second person: yes"
    for picture in step.pictures:
        yield from _words("picture", picture, always=True)
    for waiver in step.waivers:
        yield from _condition("waive", waiver.need)
        said = {"because": waiver.reason, "waived by": waiver.stamp.who, "waived on": waiver.stamp.when}
        yield from (_INDENT + line for key, text in said.items() for line in _words(key, text))


def _quantity(quantity: Quantity) -> Iterator[str]:
    yield from _words("value", quantity.label, always=True)
    yield from (_INDENT + line for line in _words("unit", quantity.unit))
    for key, number in (("nominal", quantity.nominal), ("low", quantity.low), ("high", quantity.high)):
        if number is not None:
            yield f"{_INDENT}{key}: {write_number(number)}"
    if quantity.fluent is not None:
        yield f"{_INDENT}reads: {write_term(quantity.fluent)}"


def _condition(key: str, formula: Formula) -> Iterator[str]:
    """A conjunction has a line for each part, so that a change to one is a change to one line."""
    parts = formula.parts if isinstance(formula, Compound) and formula.operator == "and" else None
    if parts is not None and all(isinstance(part, Formula) for part in parts):
        yield f"{key}: {ALL_OF}"
        yield from (f"{_INDENT}| {write_term(part)}" for part in parts)
    else:
        yield f"{key}: {write_term(formula)}"


def _words(key: str, text: str, always: bool = False) -> Iterator[str]:
    if text or always:
        yield from _continued(f"{key}:", text)


def _continued(opening: str, text: str) -> Iterator[str]:
    for index, line in enumerate(text.split("\n")):
        yield f"{f'{_INDENT}|' if index else opening} {write_line(line)}".rstrip()


def text_of(path: Path, data: bytes) -> str:
    """A file's content as text. Raises FileError, with the line, if it is not UTF-8."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(path, "This is not UTF-8. Save the file again, as UTF-8.", line) from None


def read_procedure(path: Path, ontology: Ontology) -> Procedure:
    """The procedure in a file from anywhere, its names spelled as the ontology spells them."""
    return ProcedureReader(DeclaredSpelling(ontology, ontology.procedures)).read(
        text_of(path, read_bytes(path)), path
    )


class DeclaredSpelling:
    """A `Spelling` that gives an undeclared name the case of the declared one, if there is just one."""

    def __init__(self, ontology: Ontology, procedures: Collection[str]) -> None:
        self._declared: dict[Kind, Collection[str]] = {
            kind: procedures if kind is Kind.PROCEDURE else ontology.table(table)
            for kind, table in DECLARED_IN.items()
        }
        self._lowered: dict[Kind, dict[str, str | None]] = {}

    def __call__(self, kind: Kind, name: str) -> str:
        if name in self._declared[kind]:
            return name
        if kind not in self._lowered:
            alike = self._lowered[kind] = {}
            for known in self._declared[kind]:
                alike[known.lower()] = None if known.lower() in alike else known
        return self._lowered[kind].get(name.lower()) or name
