"""Reading a document as a procedure, and the lists of text and Markdown as paragraphs."""

from __future__ import annotations

import html
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.documents.blocks import TextBlock, marked, procedure_of, steps_of
from marshal_core.formats.documents.glyphs import raised, without_fonts
from marshal_core.formats.documents.original import Excerpt, Fate, ImportedDocument
from marshal_core.formats.documents.tables import table_blocks
from marshal_core.formats.files import read_bytes, refuse_conflict, visible
from marshal_core.formats.procedures.pictures import kept_name, within
from marshal_core.model.errors import FileError
from marshal_core.model.procedures import Procedure, Step, StepKind, outline

MARKDOWN_SUFFIXES = (".md", ".markdown")
DOCUMENT_SUFFIXES = (".txt", ".text", *MARKDOWN_SUFFIXES, ".docx")
UNREAD_SUFFIXES = (".doc", ".odt", ".rtf", ".pages", ".wpd", ".html", ".htm")

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1251")
_HEADING = re.compile(r"(#{1,6})\s+(.*?)(?:\s#+)?")
_RULE = re.compile(r"([-=_*])( ?\1){2,}")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: ]+")
_PICTURE = re.compile(r"""!\[[^\[\]]*\]\(\s*(?:<([^<>]*)>|([^()\s]*))(?:\s+["'][^()]*)?\)""")
_LINK = re.compile(r"\[([^\[\]]+)\]\(([^()\s]*+)[^()]*\)")
_EMPHASIS = re.compile(
    r"(?<![\w\\*])(\*{1,3}|_{1,3})(?=[^\s*_])((?:(?!\s\1\w).){1,500}?)(?<=[^\s\\])\1(?![\w*])|`([^`]+)`"
)
_UNSEEN = re.compile(r"~~[^~]+~~ ?|</?(?:sub|b|i|u|em|strong)>")
_ALERT = re.compile(r"\[!(\w+)\]")
_CELL_BORDER = re.compile(r"(?<!\\)\|")

_DANGLING = re.compile(r"\b(?:at|to|of|for|from|with|the|than|steps?|pH)$", re.IGNORECASE)
_DEGREES = re.compile(r"[\d.,]+\s*[°º]")
_PAGE = re.compile(r"page \d+(?: ?(?:of|/) ?\d+)?", re.IGNORECASE)


def steps_from_text(text: str) -> tuple[Step, ...]:
    """The steps in pasted text or Markdown. Nothing is taken as a title, and no picture is followed."""
    return steps_of([structs.replace(block, pictures=()) for block in _rewrapped([*_blocks(text, True)])])


def import_document(path: Path) -> ImportedDocument:
    """The procedure in a document, with an account of the original's passages."""
    procedure = read_document(path, pictures := dict[str, bytes]())
    kept = (
        Excerpt(step.text, depth=len(place) - 1, pictures=step.pictures, places=(place,))
        for place, step in outline(procedure.steps)
    )
    return ImportedDocument(
        procedure, (Excerpt(procedure.title, heading=1, fate=Fate.TITLE), *kept), pictures
    )


def read_document(path: Path, pictures: dict[str, bytes] | None = None) -> Procedure:
    """The procedure in a text, Markdown or Word file.

    If `pictures` is given, it gains the content of each that the steps name.

    Without it, the steps have no pictures. A picture that cannot be had leaves a note in its place.
    """
    suffix = path.suffix.lower()
    if suffix not in DOCUMENT_SUFFIXES:
        advice = "Save it as .docx." if suffix in (".doc", ".odt", ".rtf") else ""
        raise FileError(path, f"Steps are read from {', '.join(DOCUMENT_SUFFIXES)} files. {advice}".strip())
    found: dict[str, bytes] = {}
    if suffix == ".docx":
        from marshal_core.formats.documents.word import word_blocks

        read = word_blocks(path, found)
    else:
        read = _blocks(_text_of(path), suffix in MARKDOWN_SUFFIXES)
    limits.PARAGRAPHS.check(path, len(blocks := list(islice(read, limits.PARAGRAPHS.most + 1))))
    blocks = blocks if suffix == ".docx" else [*_rewrapped(blocks)]
    if pictures is None:
        blocks = [structs.replace(block, pictures=()) for block in blocks]
    else:
        blocks = list(_gathered(blocks, found, None if suffix == ".docx" else path.parent, pictures))
    if not (procedure := procedure_of(blocks)).steps:
        raise FileError(path, "There are no steps in this document.")
    return procedure if procedure.title else structs.replace(procedure, title=path.stem.replace("_", " "))


def _text_of(path: Path) -> str:
    import chardet

    data = read_bytes(path, limits.DOCUMENT)
    limits.TABLE_BORDERS.check(path, data.count(b"|") + data.count(b"<br"))
    if not (codec := chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]):
        raise FileError(path, "This is not text. Save it as .docx, or as text in UTF-8.")
    refuse_conflict(path, text := data.decode(codec, "replace"))
    return text


def _blocks(text: str, markdown: bool) -> Iterator[TextBlock]:
    text = without_fonts(text).replace("\xa0", " ")
    rows = [visible(row).rstrip().expandtabs(4) for row in text.splitlines()]
    at, apart = 0, True
    while at < len(rows):
        row, below = rows[at], rows[at + 1].strip() if at + 1 < len(rows) else ""
        body, at = row.strip(), at + 1
        if "|" in body and _TABLE_RULE.fullmatch(below):
            end = next((end for end in range(at + 1, len(rows)) if "|" not in rows[end]), len(rows))
            yield from table_blocks([_cells(row) for row in (body, *rows[at + 1 : end])])
            at, apart = end, True
        elif not body.strip("> ") or _RULE.fullmatch(body) or body.startswith("```"):
            apart = True
        elif heading := _HEADING.fullmatch(body):
            yield _block(heading[2], markdown, heading=len(heading[1]))
            apart = True
        elif apart and _RULE.fullmatch(below) and below[0] in "=-" and not marked(body).marker:
            yield _block(body, markdown, heading=1 if below[0] == "=" else 2)
        else:
            quote = body.startswith("> ")
            body = _ALERT.sub(r"\1:", body.lstrip("> ")) if quote else body
            block = _block(body, markdown, indent=len(row) - len(row.lstrip()))
            yield structs.replace(block, runs_on=not apart, width=len(row))
            apart = False


def _cells(row: str) -> list[list[TextBlock]]:
    cells = _CELL_BORDER.split(row.strip().removeprefix("|").removesuffix("|"))
    return [[_block(part.strip(), True) for part in re.split(r"<br ?/?>", cell)] for cell in cells]


def _block(text: str, markdown: bool, heading: int = 0, indent: int = 0) -> TextBlock:
    pictures = tuple(a or b for a, b in _PICTURE.findall(text)) if markdown else ()
    if markdown:
        text = _LINK.sub(lambda m: f"{m[1]} ({m[2]})" if "://" in m[2] else m[1], _PICTURE.sub("", text))
        text = _EMPHASIS.sub(lambda found: found[2] or found[3], text)
        text = re.sub(r"<sup>([^<>]*)</sup>", lambda found: raised(found[1]), _UNSEEN.sub("", text))
        text = re.sub(r"&#?\w{1,8};", lambda found: visible(html.unescape(found[0])), text)
        text = re.sub(r"\\([-\\`*_{}\[\]()#+.!|<>])", r"\1", text)
    return structs.replace(marked(text.strip()), heading=heading, indent=indent, pictures=pictures)


def _gathered(
    blocks: Iterable[TextBlock], embedded: Mapping[str, bytes], folder: Path | None, kept: dict[str, bytes]
) -> Iterator[TextBlock]:
    """A document's blocks, with their pictures put in `kept`. Files are taken only from its own folder."""
    root = folder and Path(os.path.normpath(folder.absolute()))
    for block in blocks:
        names, lost = [], []
        for source in block.pictures:
            try:
                data = read_bytes(within(root, root, unquote(source))) if root else embedded.get(source, b"")
                names.append(kept_name(Path(unquote(source)), data))
                kept[names[-1]] = data
            except FileError:
                lost.append(f"The picture {source} was not imported.")
        yield structs.replace(block, pictures=tuple(names))
        yield from (TextBlock(text, indent=block.indent + 2, kind=StepKind.NOTE) for text in lost)


def _rewrapped(lines: Sequence[TextBlock]) -> Iterator[TextBlock]:
    """The lines, with numbers and dashes that only look like markers put back into their text."""
    lines = [line for line in lines if line.marker or line.pictures or not _PAGE.fullmatch(line.text)]
    last, expected, listing = TextBlock(""), {1}, False
    for at, line in enumerate(lines):
        following = lines[at + 1].marker if at + 1 < len(lines) else ""
        cut_off = line.runs_on and _DANGLING.search(last.text)
        count = int(found[1]) if (found := re.fullmatch(r"(\d+)[.)]?", line.marker)) else None
        listing = line.runs_on and (listing or last.text.endswith(":")) and not line.marker
        if cut_off and found and line.marker != found[1] and count not in expected:
            line = structs.replace(line, marker="", text=f"{line.marker} {line.text}".strip())
        elif cut_off and line.marker in {"-", "–"} - {last.marker, following} and _DEGREES.match(line.text):
            line = structs.replace(line, marker="", text=line.marker + line.text)
        elif listing and line.text[:1].isdigit() and not cut_off:
            line = structs.replace(line, marker="•", indent=max(line.indent, last.indent))
        elif count is not None:
            expected = (expected - {count}) | {1, count + 1}
        yield (last := line)
