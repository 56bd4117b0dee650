"""The copy of what was sent, which a Word or Markdown export carries so that its edits can be told."""

from __future__ import annotations

import base64
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct, structs

from marshal_core.formats.documents.reader import MARKDOWN_SUFFIXES, text_in
from marshal_core.formats.files import read_bytes
from marshal_core.formats.procedures.pictures import kept_name, within
from marshal_core.formats.procedures.text import dumps, loads
from marshal_core.formats.returns.lines import Origin, SeenFile, SeenLine, Written
from marshal_core.model.approval import begins_draft
from marshal_core.model.editions import Edition
from marshal_core.model.errors import FileError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link, Procedure, StepKind, map_steps, outline

VERSION = 1
_MOST_BYTES = 1 << 26
_COMMENT = "<!-- Marshal's copy of what was sent. Leave it in, so that your edits can come back as changes.\n"
_IN_MARKDOWN = re.compile(r"<!--\s*Marshal's copy of what was sent\.[^\n]*\n([^>]*)-->")
_IN_WORD = re.compile(rb"<marshalCopy[^>]*>([^<]*)<")
_CUSTOM_XML = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/customXml"


class _Copy(Struct):
    """What is stored: the procedure as its file has it, and the export's lines as they were then read."""

    version: int
    name: str = ""
    procedure: str = ""
    lines: list[tuple[Origin, SeenLine]] = []
    issued: bool = False


class Returned(NamedTuple):
    """An export that has come back: the procedure and the lines that were `sent`, and what it has `now`."""

    source: Path
    name: str
    procedure: Procedure
    sent: list[tuple[Origin, SeenLine]]
    now: SeenFile
    issued: bool  # whether its revision's number was ever approved


def word_with_copy(written: Written, shown: Edition) -> bytes:
    """A Word export with the copy, in a part that Word and LibreOffice both keep."""
    import docx
    from docx.opc.part import Part as PackagePart

    copy = _packed(shown, written.origins, _word_lines(Path(shown.name), written.data))
    document = docx.Document(io.BytesIO(written.data))
    # python-docx's template has one such part, a bibliography that is empty.
    part: PackagePart = document.part.part_related_by(_CUSTOM_XML)
    part._blob = f'<marshalCopy xmlns="urn:marshal:copy">{copy}</marshalCopy>'.encode()
    for properties in (each.target_part for each in part.rels.values()):
        properties._blob = re.sub(rb'uri="[^"]*"', b'uri="urn:marshal:copy"', properties.blob)
    document.save(file := io.BytesIO())
    return file.getvalue()


def markdown_with_copy(written: Written, shown: Edition, picture: Callable[[str], bytes | None]) -> bytes:
    """A Markdown export with the copy, in a comment at its end."""
    from marshal_core.formats.returns.markdown import markdown_lines

    copy = _packed(shown, written.origins, markdown_lines(written.data.decode(), picture))
    rows = (copy[at : at + 1000] for at in range(0, len(copy), 1000))
    return written.data + "\n".join((f"\n{_COMMENT}", *rows, "-->\n")).encode()


def _packed(shown: Edition, origins: list[Origin], seen: SeenFile) -> str:
    lines = [(origin, line) for origin, line in zip(origins, seen.lines, strict=True) if not line.is_blank]
    issued = begins_draft(shown.ontology, shown.name)
    data = msgspec.json.encode(_Copy(VERSION, shown.name, dumps(shown.procedure), lines, issued))
    return base64.b64encode(zlib.compress(data, 9)).decode()


def read_returned(path: Path) -> Returned | None:
    """What a file holds, if it is one of Marshal's own exports. Raises FileError if its copy is damaged."""
    if path.suffix.lower() in MARKDOWN_SUFFIXES:
        is_marked = b"Marshal's copy" in _narrowed(data := read_bytes(path))
        if not (is_marked and (found := _IN_MARKDOWN.search(text := text_in(path, data)))):
            return None
        from marshal_core.formats.returns.markdown import markdown_lines

        now = markdown_lines(text[: found.start()] + text[found.end() :], lambda at: _beside(path, at))
        return _unpacked(path, found[1], now)
    if path.suffix.lower() == ".docx" and (copy := _copy_in_word(data := read_bytes(path))):
        return _unpacked(path, copy, _word_lines(path, data))
    return None


def returned_pictures(returned: Returned) -> tuple[dict[str, bytes], dict[str, str]]:
    """The file's pictures under the names that a workspace keeps them by, and those names by digest."""
    sent, names = {line.picture: origin.picture for origin, line in returned.sent}, {}
    for known_by, data in returned.now.pictures.items():
        with suppress(FileError):
            names[known_by] = kept_name(Path(sent.get(known_by, "picture")), data)
    return {name: returned.now.pictures[known_by] for known_by, name in names.items()}, names


def as_sent(returned: Returned) -> Procedure:
    """The procedure that was exported, with the pictures that have come back with it."""
    names = returned_pictures(returned)[1]
    paths = {origin.picture: names[line.picture] for origin, line in returned.sent if line.picture in names}
    return map_steps(
        returned.procedure,
        lambda step: structs.replace(step, pictures=tuple(paths.get(p, p) for p in step.pictures)),
    )


def origin_of(returned: Returned, ontology: Ontology) -> str | None:
    """The procedure that was exported, if the ontology has it: by its name, or else its number or title."""
    name, sent = ontology.renamed.get(Ref(Kind.PROCEDURE, returned.name), returned.name), returned.procedure
    # Another workspace may have given the name to something else.
    if (named := ontology.procedures.get(name)) and (named == sent or _marks(named) & _marks(sent)):
        return name
    for field in (field for field in ("number", "title") if getattr(sent, field)):
        alike = [n for n, p in ontology.procedures.items() if getattr(p, field) == getattr(sent, field)]
        if len(alike) == 1:
            return alike[0]
    return None


def _marks(procedure: Procedure) -> set[str | tuple[Link, ...]]:
    """What two versions of one procedure have some of in common. Headings are common to all."""
    steps = (step for _, step in outline(procedure.steps) if step.kind is not StepKind.HEADING)
    return {procedure.title, procedure.number, *(step.text or step.links for step in steps)} - {"", ()}


def _beside(path: Path, relative: str) -> bytes | None:
    folder = path.resolve().parent
    try:
        return read_bytes(within(folder, folder, relative))
    except FileError:
        return None


def _narrowed(data: bytes) -> bytes:
    """Bytes in which ASCII can be searched for, even if they are UTF-16."""
    return data.replace(b"\0", b"")


def _copy_in_word(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in (name for name in archive.namelist() if name.lower().startswith("customxml/item")):
                with archive.open(name) as part:
                    if found := _IN_WORD.search(_narrowed(part.read(_MOST_BYTES))):
                        return found[1].decode()
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError):
        pass  # The reader of documents says what is wrong with it.
    return ""


def _word_lines(path: Path, data: bytes) -> SeenFile:
    from marshal_core.formats.documents.word.package import Package
    from marshal_core.formats.returns.word import word_lines

    try:
        return word_lines(Package(path, data))
    except (zipfile.BadZipFile, LookupError, SyntaxError) as error:
        raise FileError(path, "This Word document is damaged. Open it in Word, and save it again.") from error


def _unpacked(path: Path, packed: str, now: SeenFile) -> Returned:
    damaged = FileError(path, "Marshal's copy of what was sent is damaged, so its edits cannot be told.")
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(packed), _MOST_BYTES)
        if msgspec.json.decode(data)["version"] > VERSION:
            raise FileError(path, "A newer Marshal exported this. Upgrade Marshal to take it back.")
        copy = msgspec.json.decode(data, type=_Copy)
    except (ValueError, LookupError, TypeError, zlib.error, msgspec.DecodeError) as error:
        raise damaged from error
    procedure = loads(copy.procedure, path)
    places = dict(outline(procedure.steps))
    if not all(place in places for origin, _ in copy.lines for place in origin.places):
        raise damaged
    now = now._replace(lines=[line for line in now.lines if not line.is_blank])
    return Returned(path, copy.name, procedure, copy.lines, now, copy.issued)
