"""What stands at the head of a document: its title, purpose, number and owner."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec import structs

from marshal_core.formats.documents.blocks import NOTICE_ROLES, Block, Role, split
from marshal_core.formats.documents.headings import Topic, is_control, labelled, topic_of
from marshal_core.formats.documents.markers import is_count
from marshal_core.model.spans import plain
from marshal_core.text.sentence_forms import is_condition

LABEL = re.compile(r"[^\W\d][\w .]{1,20}:\s")
_MOST_ABOVE = 30  # passages among which a detail is looked for
_LONGEST_TITLE = 200
_GAP = r"\s+[|·]\s+|\s{2,}(?=\S+[^:]{0,20}:|(?i:rev|ver|issue))|\t(?=\S+[^:]{0,20}:)"


def with_fields_apart(lines: Sequence[Block]) -> Iterator[Block]:
    """The lines, with those of a title block cut at their gaps, as in "Rev 2   Owner: Cellar lead"."""
    head = list(takewhile(lambda line: not line.marker, lines[:_MOST_ABOVE]))
    for line in head:
        parts = [] if line.role or line.heading or line.rows else split(line.spans, _GAP)
        # Without a colon, "Owner" and what follows a tab are a table's row.
        if parts and all(
            is_control(text := plain(part)) or (labelled(text) and ":" in text[:-1]) for part in parts
        ):
            for part in parts:
                role = Role.PROSE if is_control(plain(part)) else None
                yield structs.replace(line, spans=part, runs_on=False, width=0, wrapped=False, role=role)
        else:
            yield line
    yield from lines[len(head) :]


def with_details(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with roles for the title, and for the details that labels name before the first list."""
    found, given = list(blocks), set[Role]()
    kept = [at for at, block in enumerate(blocks) if block.text and block.role in (None, Role.TITLE)]
    for at in kept[:_MOST_ABOVE]:
        if (block := found[at]).marker:
            break
        role, start = labelled(block.text) or (block.role, 0)
        if role is None or block.role not in (None, Role.TITLE):
            continue
        if role in given:
            found[at] = structs.replace(block, role=None)
        elif start < len(block.text) or _is_sole_value(found[at + 1 : at + 3]):
            for each in range(at, at + 1 + (start == len(block.text))):
                found[each] = structs.replace(found[each], role=role, heading=0)
            given.add(role)
    if kept and Role.TITLE not in given and _is_title(found[kept[0]], found[kept[0] + 1 :]):
        found[kept[0]] = structs.replace(found[kept[0]], role=Role.TITLE, heading=0)
    return [
        structs.replace(block, role=None)
        if block.role is Role.TITLE and at not in kept[:_MOST_ABOVE]
        else block
        for at, block in enumerate(found)
    ]


def _is_sole_value(below: Sequence[Block]) -> bool:
    """Whether one plain paragraph is all that stands under a label."""
    return (
        len(below) == 2
        and _is_plain(below[0])
        and not below[0].role
        and bool(below[1].heading or is_count(below[1].marker))
    )


def _is_plain(block: Block) -> bool:
    linked = any(span.target for span in block.spans)
    return not (block.marker or block.heading or block.pictures or linked or block.text.endswith(":"))


def _is_title(block: Block, rest: Sequence[Block]) -> bool:
    others = [each for each in rest if each.role is not Role.LEFT_OUT]
    if block.role or block.marker or block.pictures or not others or is_condition(block.text):
        return False
    names_section = len(block.text.split()) == 1 and topic_of(block.text) is not Topic.OTHER
    if block.heading:
        peers = any(0 < other.heading <= block.heading for other in others)
        return not names_section and not (peers and (others[0].marker or others[0].role in NOTICE_ROLES))
    if len(block.text) >= _LONGEST_TITLE or block.text.endswith((".", ",")):
        return False
    if LABEL.match(block.text) and LABEL.match(others[0].text) and not (others[0].role or others[0].marker):
        return False
    return any(other.marker or other.heading for other in others) or others[0].text.endswith(".")


def with_purpose(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with a paragraph of prose right below the title as the purpose, unless there is one."""
    found, kept = list(blocks), [at for at, block in enumerate(blocks) if block.role is not Role.LEFT_OUT]
    if kept[2:] and blocks[kept[0]].role is Role.TITLE and all(b.role is not Role.PURPOSE for b in blocks):
        block = blocks[kept[1]]
        said = block.text.endswith(".") and len(block.text.split()) > 2 and not LABEL.match(block.text)
        if block.role is Role.PROSE and _is_plain(block) and said and not block.notice:
            found[kept[1]] = structs.replace(block, role=Role.PURPOSE)
    return found
