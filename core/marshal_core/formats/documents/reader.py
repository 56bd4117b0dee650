"""Reading a document as a procedure, with each of its passages kept or listed as left out."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from pathlib import Path
from urllib.parse import unquote

from msgspec import structs

from marshal_core.formats import limits
from marshal_core.formats.documents.assembly import assemble
from marshal_core.formats.documents.blocks import Block, Role, doubted, left_out
from marshal_core.formats.documents.front_matter import with_details, with_fields_apart, with_purpose
from marshal_core.formats.documents.glyphs import has_unknown_sign, without_fonts
from marshal_core.formats.documents.headings import with_headings
from marshal_core.formats.documents.markers import count_of, successors
from marshal_core.formats.documents.nesting import nested, with_captions
from marshal_core.formats.documents.original import Excerpt, ImportedDocument
from marshal_core.formats.documents.paragraphs import paragraphs, with_amounts
from marshal_core.formats.documents.plain_text import is_markdown, text_blocks
from marshal_core.formats.documents.roles import with_roles
from marshal_core.formats.documents.signals import with_whole_notices
from marshal_core.formats.documents.tables import table_from, with_tables_read
from marshal_core.formats.files import read_bytes, refuse_conflict, visible
from marshal_core.formats.procedures.pictures import kept_name, within
from marshal_core.model.errors import FileError
from marshal_core.model.procedures import Step, full_text, with_spans

MARKDOWN_SUFFIXES = (".md", ".markdown")
DOCUMENT_SUFFIXES = (".txt", ".text", *MARKDOWN_SUFFIXES, ".docx", ".pdf")
UNREAD_SUFFIXES = (".doc", ".odt", ".rtf", ".pages", ".wpd", ".html", ".htm")

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1251")


def import_document(path: Path) -> ImportedDocument:
    """The procedure in a text, Markdown, Word or PDF file, with an account of the original's passages."""
    embedded: dict[str, bytes] = {}
    lines = list(islice(_lines(path, embedded), limits.PARAGRAPHS.most * 3 + 1))
    limits.PARAGRAPHS.check(path, len(lines) // 3)
    blocks, pictures = _passages(with_fields_apart(lines)), dict[str, bytes]()
    limits.PARAGRAPHS.check(path, len(blocks))
    folder = None if path.suffix.lower() in (".docx", ".pdf") else path.parent
    blocks = with_captions(list(_gathered(blocks, embedded, folder, pictures)))
    blocks = with_purpose(with_roles(nested(with_details(list(with_headings(blocks))))))
    document = assemble(_excerpts(blocks), pictures, path.stem.replace("_", " "))
    if not document.procedure.steps:
        raise FileError(path, "There are no steps in this document.")
    return document


def steps_from_text(text: str) -> tuple[Step, ...]:
    """The steps in pasted text or Markdown. Nothing is a title or prose, and no picture is followed."""
    blocks = (structs.replace(block, pictures=()) for block in _passages(_typed(text, markdown=False)))
    cast = (
        structs.replace(block, role=Role.HEADING if block.heading else Role.STEP)
        if block.role in (None, Role.TITLE)
        else block
        for block in nested(with_captions(list(blocks)))
    )
    return assemble(_excerpts(cast), {}, "").procedure.steps


def _lines(path: Path, embedded: dict[str, bytes]) -> Iterator[Block]:
    suffix = path.suffix.lower()
    if suffix in UNREAD_SUFFIXES:
        raise FileError(path, f"A {suffix} file is not read. Save it as .docx or as a PDF.")
    if suffix not in DOCUMENT_SUFFIXES:
        raise FileError(path, f"Steps are read from {', '.join(DOCUMENT_SUFFIXES)} files.")
    if suffix == ".docx":
        from marshal_core.formats.documents.word.body import word_blocks

        return word_blocks(path, read_bytes(path), embedded)
    if suffix == ".pdf":
        from marshal_core.formats.documents.pdf.document import pdf_blocks

        return pdf_blocks(path, read_bytes(path), embedded)
    data = read_bytes(path, limits.DOCUMENT)
    limits.TABLE_BORDERS.check(path, data.count(b"|") + data.count(b"<br"))
    return _typed(text_in(path, data), suffix in MARKDOWN_SUFFIXES)


def _typed(text: str, markdown: bool) -> Iterator[Block]:
    text = visible(without_fonts(text)).replace("\xa0", " ")
    if not (markdown or is_markdown(text)):
        return text_blocks(text)
    from marshal_core.formats.documents.markdown import markdown_blocks

    return markdown_blocks(text)


def text_in(path: Path, data: bytes) -> str:
    """The text of a document that was typed in an editor, in any usual encoding. Raises FileError."""
    import chardet

    if not (codec := chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]):
        raise FileError(path, "This is not text. Save it as .docx, or as text in UTF-8.")
    refuse_conflict(path, text := data.decode(codec, "replace"))
    return text


def _passages(lines: Iterable[Block]) -> list[Block]:
    joined = with_amounts(paragraphs(lines))
    return list(with_whole_notices(list(with_tables_read(joined))))


def _gathered(
    blocks: Iterable[Block], embedded: Mapping[str, bytes], folder: Path | None, kept: dict[str, bytes]
) -> Iterator[Block]:
    """A document's blocks, with their pictures put in `kept`. Files are taken only from its own folder."""
    root = folder and Path(os.path.normpath(folder.absolute()))
    for block in blocks:
        names, lost = [], []
        for source in block.pictures:
            try:
                data = read_bytes(within(root, root, unquote(source))) if root else embedded.get(source, b"")
                names.append(kept_name(Path(unquote(source)), data))
                kept[names[-1]] = data
            except FileError as error:
                cause = "Pictures are not fetched from the web." if "://" in source else error.cause
                lost.append(left_out(source[:200], f"The picture is left out. {cause}"))
        yield structs.replace(block, pictures=tuple(names)) if block.pictures else block
        yield from lost


def _excerpts(blocks: Iterable[Block]) -> Sequence[Excerpt]:
    found, in_turn = [], {"1"}
    for block, following in pairwise((*blocks, Block())):
        if (count := count_of(block.marker))[:1].isdigit():
            # An empty item is nothing, but "42." out of turn may be the end of a sentence.
            if count not in in_turn and not (block.text or block.pictures or following.depth > block.depth):
                block = left_out(block.marker, "This number has no words after it, so it is left out.")
            in_turn |= successors(count)
        step = Step(actor=block.actor, tools=block.tools, seconds=block.seconds, pictures=block.pictures)
        step = with_spans(structs.replace(step, table=table_from(block)) if block.rows else step, block.spans)
        if has_unknown_sign(full_text(step)):
            block = doubted(
                block, "A sign in it is from a font that is not known. Compare it with the original."
            )
        if (
            step.text
            or step.pictures
            or step.table
            or block.role is Role.LEFT_OUT
            or following.depth > block.depth
        ):
            role = block.role or Role.PROSE
            found.append(
                Excerpt(step, role, block.marker, block.heading, block.depth, block.page, block.notice)
            )
    return found
