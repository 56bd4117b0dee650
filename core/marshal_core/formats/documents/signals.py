"""Warnings, cautions and notes: the words that announce them, and how far each reaches."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs

from marshal_core.formats.documents.blocks import HAZARD_ROLES, NOTICE_ROLES, Block, Role, left_out, trimmed
from marshal_core.formats.documents.markers import count_of, goes_on_from, is_count
from marshal_core.model.spans import Span
from marshal_core.text.sentence_forms import Form, form_of

_SIGNALS = {
    **dict.fromkeys(("note", "notes", "nb", "notice", "tip", "tips", "hint", "info", "important"), Role.NOTE),
    **dict.fromkeys(("critical", "critical step", "pause point"), Role.NOTE),
    **dict.fromkeys(("caution", "cautions", "attention", "safety note"), Role.CAUTION),
    **dict.fromkeys(("warning", "warnings", "danger", "safety warning"), Role.WARNING),
}
_WORD = "|".join(sorted(_SIGNALS, key=len, reverse=True))
_SIGNAL = re.compile(
    rf"[⚠\ufe0f!*\[( ]*(?::warning:\s*)?({_WORD})(?:/({_WORD}))?(?: \d)?[\])*⚠\ufe0f]*"
    r"(\s*[:!]+\s*|\s+[-–—]\s+|\.\s+|\s+|$)",
    re.IGNORECASE,
)
_SIGN = re.compile(r"(?:⚠\ufe0f?|:warning:)\s*")
# These say more than the role's own name does, so they stay in the text.
_KEPT = ("danger", "important", "critical", "pause")
MARGIN = "The pages' headers and footers are left out."
_MOST_PARAGRAPHS = 6  # under a signal word, before the next numbered item


def signal(text: str) -> tuple[Role | None, int]:
    """The notice that a text announces, and where the rest begins. "Note the reading" announces none."""
    if (found := _SIGNAL.match(text)) and (role := _SIGNALS.get(found[1].lower())):
        rest = text[found.end() :]
        shouted = found[1].isupper() and rest[:1].isupper() and not rest.isupper()
        alone = found[3].strip() or not rest or shouted or text[0] in "[⚠" or "\t" in found[3]
        if alone:
            return role, found.end()
    return (Role.WARNING, found.end()) if (found := _SIGN.match(text)) else (None, 0)


def signalled(block: Block) -> Block:
    """The block with its signal word, if it has one, turned into its role."""
    role, start = signal(block.text) if block.role in (None, *NOTICE_ROLES) else (None, 0)
    if role is None or (block.heading and role is Role.NOTE):
        return block
    word, rest = block.text[:start], block.cut(start)
    if word.startswith("(") and ")" not in word and rest.text.endswith(")"):
        rest = rest.cut(0, len(rest.text) - 1)
    # A note's word never lowers a warning's style.
    role = block.role if role is Role.NOTE and block.role else role
    return structs.replace(block if any(kept in word.lower() for kept in _KEPT) else rest, role=role)


def is_lone(block: Block) -> bool:
    """Whether it is only a signal word, whose text is in the paragraphs below."""
    return block.role in NOTICE_ROLES and signal(block.text)[1] == len(block.text)


def announced(block: Block, mark: str, indent: int) -> Block:
    """A footnote's paragraph as a note under the passage that has its mark."""
    if block.role not in (None, *NOTICE_ROLES) or block.rows or not block.text:
        return block
    block = signalled(block)
    spans = (Span(" ".join(filter(None, (mark, block.marker))) + " "), *block.spans)
    return Block(spans, role=block.role or Role.NOTE, indent=indent, within=True, notice=block.notice)


def boxed(blocks: Sequence[Block], role: Role | None = None) -> list[Block]:
    """The paragraphs of a box as one notice, if the box has a role or begins with a signal word."""
    worded = [
        block for block in blocks if block.text and block.role in (None, *NOTICE_ROLES) and not block.rows
    ]
    if not worded or not (role := signalled(worded[0]).role or role):
        return list(blocks)
    lines = [line for line in (signalled(worded[0]), *worded[1:]) if line.text]
    spans: list[Span] = []
    for line in lines:
        marker = f"{line.marker} " if line.marker and len(lines) > 1 else ""
        spans += [Span((" " if line.runs_on and not marker else "\n") + marker), *line.spans]
    roles = {role, *(signalled(line).role for line in lines)}
    whole = structs.replace(
        worded[0],
        spans=trimmed(spans),
        role=next(each for each in (Role.WARNING, Role.CAUTION, Role.NOTE) if each in roles),
        heading=0,
        indent=min(block.indent for block in worded),
        pictures=tuple(picture for block in worded for picture in block.pictures),
        notice=" ".join(dict.fromkeys(block.notice for block in worded if block.notice)),
    )
    taken = set(map(id, worded))
    return [whole, *(block for block in blocks if id(block) not in taken)]


def with_whole_notices(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, with each notice as one: its signal word, its paragraphs and its list."""
    at = 0
    while at < len(blocks):
        first, reach = blocks[at], 0
        if (block := signalled(first)).role in NOTICE_ROLES:
            reach = _reach(block, blocks[at + 1 : at + 50])
        if reach:
            yield from boxed(blocks[at : at + reach + 1])
        elif is_lone(block):
            yield first
        else:
            yield structs.replace(block, heading=0) if block.role in NOTICE_ROLES else block
        at += reach + 1


def _reach(notice: Block, below: Sequence[Block]) -> int:
    """How many of the blocks below a notice belong to it."""
    lone, titled = is_lone(notice), bool(notice.heading)
    free = next((at for at, b in enumerate(below) if b.heading or b.rows or _has_role(b)), len(below))
    numbered = next((at for at, block in enumerate(below[:free]) if is_count(block.marker)), None)
    reach, last = 0, notice
    for at, block in enumerate(below[:free]):
        introduced = (lone and not reach) or last.text.endswith(":")
        if block.role is Role.LEFT_OUT or not block.text:
            continue
        if is_count(block.marker):
            begins = introduced and block.marker.strip("().") in ("1", "a") and not is_count(notice.marker)
            belongs = (begins and (titled or form_of(block.text) is not Form.ORDER)) or _follows(
                block, last, reach
            )
        elif block.marker:
            belongs = (
                introduced
                or _follows(block, last, reach)
                or (lone and not last.marker and block.indent > last.indent)
            )
        elif introduced:
            belongs = lone or notice.role in HAZARD_ROLES
        else:
            # Between a signal word and the next numbered step, all is of one piece.
            near = numbered is not None and numbered <= _MOST_PARAGRAPHS and block.indent >= last.indent
            belongs = lone and (
                titled or (not last.marker and (near or form_of(block.text) is Form.STATEMENT))
            )
        if not belongs:
            break
        reach, last = at + 1, block
    return reach


def _has_role(block: Block) -> bool:
    return signalled(block).role not in (None, Role.LEFT_OUT)


def _follows(item: Block, last: Block, reach: int) -> bool:
    """Whether an item goes on with the list that a notice already has."""
    if not (reach and last.marker) or is_count(item.marker) != is_count(last.marker):
        return False
    in_turn = goes_on_from(item.marker, last.marker) or count_of(item.marker) == "a"
    return item.indent > last.indent or (item.indent == last.indent and in_turn)


def from_margins(blocks: Iterable[Block]) -> Iterator[Block]:
    """What stands in the pages' margins. It is left out, unless it is a warning or a caution."""
    seen = set()
    for block in with_whole_notices(list(_paragraphs(blocks))):
        # A page's number is no news, but a warning's numbers are.
        key = block.role, block.text if block.role in HAZARD_ROLES else re.sub(r"\d+", "", block.text)
        if key in seen:
            continue
        seen.add(key)
        if block.role in HAZARD_ROLES:
            yield Block(
                block.spans, role=block.role, notice="It stood in the header or the footer of the pages."
            )
        elif block.text or block.pictures:
            yield left_out(f"{block.marker} {block.text or 'A picture'}", MARGIN)


def _paragraphs(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from _paragraphs(inner for row in block.rows for cell in row for inner in cell.blocks)
