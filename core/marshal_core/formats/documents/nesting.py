"""How deep each passage lies in its list, and where warnings and captions belong."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from marshal_core.formats.documents.blocks import HAZARD_ROLES, NOTICE_ROLES, Block, Role, doubted
from marshal_core.formats.documents.markers import ROW, Level, is_count, list_depth

CAPTION = re.compile(r"(?i:(fig(?:ure|\.)?|table))\s*(\d{1,4})(?:\s*[.:–—-]\s+|\s+(?=[A-Z])|\.?$)")
_ILLUSTRATIONS = (Role.TABLE, Role.FIGURE, Role.CODE)
_LATER = re.compile(r"(?i)\b(?:next|following|subsequent|below|proceed\w*|continu\w+)\b")
_MOST_DEPTH = 20


class _Item(NamedTuple):
    """A passage that others may come under, with its list if it is in one."""

    block: Block
    level: Level | None


def with_captions(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, with each lone picture a figure, and each caption joined to its figure or table."""
    found = [
        structs.replace(b, role=Role.FIGURE, heading=0) if b.pictures and not (b.text or b.marker) else b
        for b in blocks
    ]
    for at, block in enumerate(found):
        if block.role or block.marker or not (caption := CAPTION.match(block.text)):
            continue
        role = Role.TABLE if caption[1].lower() == "table" else Role.FIGURE
        beside = (at + 1, at - 1) if role is Role.TABLE else (at - 1, at + 1)
        owner = next(
            (n for n in beside if 0 <= n < len(found) and found[n].role is role and not found[n].text), None
        )
        if block.pictures:
            found[at] = structs.replace(block, role=Role.FIGURE, heading=0)
        elif owner is not None:
            found[owner] = doubted(structs.replace(found[owner], spans=block.spans), block.notice)
            found[at] = Block()
    return [b for b in found if b.text or b.pictures or b.rows or b.marker or b.notice]


def nested(blocks: Sequence[Block]) -> list[Block]:
    """The blocks with their depths, and with each warning before the step that it is about."""
    found: list[Block] = []
    items: list[_Item] = []
    for block, item in zip(blocks, _next_items(blocks), strict=True):
        level = None
        if block.heading or block.role is Role.LEFT_OUT:
            depth, items = 0, [] if block.heading else items
        else:
            depth, level = (
                _item_depth(block, items) if block.marker else (_paragraph_depth(block, item, items), None)
            )
            depth = min(depth, _MOST_DEPTH)
            if level or block.role not in (*NOTICE_ROLES, *_ILLUSTRATIONS):
                items = [*items[:depth], _Item(block, level)]
        found.append(structs.replace(block, depth=depth))
    return _warned_first(found)


def _next_items(blocks: Sequence[Block]) -> Iterator[Block | None]:
    """For each block, the next one of its section that has a marker."""
    found: list[Block | None] = []
    item = None
    for block in reversed(blocks):
        found.append(item)
        if block.heading:
            item = None
        elif block.marker:
            item = block
    return reversed(found)


def _item_depth(block: Block, items: Sequence[_Item]) -> tuple[int, Level]:
    """An item's depth and its list. A paragraph takes the list below it only if it introduces it."""
    listed = [(at, item.level) for at, item in enumerate(items) if item.level]
    if block.marker == ROW and not block.level:
        return next(((at, level) for at, level in listed if items[at].block.role), (0, Level(ROW, 0, 0)))
    # Numbers come under a bullet only where it introduces them, or they are indented.
    while (
        listed
        and is_count(block.marker)
        and not block.level
        and _is_beside(items[listed[-1][0]].block, block)
    ):
        items = items[: listed.pop()[0]]
    marker = f"§{block.level}" if block.level else block.marker
    depth, level = list_depth(marker, block.indent, [level for _, level in listed])
    introduced = listed and items[-1].level and items[-1].block.text.endswith((":", ","))
    if introduced and all(level.style != each.style for _, each in listed):
        return len(items), level
    if depth < len(listed):
        return listed[depth][0], level
    plain = range(listed[-1][0] + 1 if listed else 0, len(items))
    return next((at for at in plain if not _introduces(items[at].block, block)), len(items)), level


def _is_beside(bullet: Block, item: Block) -> bool:
    return not (is_count(bullet.marker) or bullet.text.endswith(":") or bullet.indent + 2 <= item.indent)


def _introduces(paragraph: Block, item: Block) -> bool:
    text = paragraph.text
    if paragraph.role not in (None, Role.STEP) or "__" in text:
        return False
    label = len(text) < 80 and text[-1:] not in ".!" and not re.search(r":\s*\S", text)
    return text.endswith((":", ",")) or (
        label and (not is_count(item.marker) or item.indent > paragraph.indent)
    )


def _paragraph_depth(block: Block, following: Block | None, items: Sequence[_Item]) -> int:
    indented = next((at for at, item in enumerate(items) if item.block.indent + 2 > block.indent), len(items))
    listed = [(at, item.level) for at, item in enumerate(items) if item.level]
    # Where the list goes on below, what interrupts it belongs to the item above.
    resumed = None
    if following and listed:
        depth, level = _item_depth(following, items)
        counted = following.level or level.ordinal > 1
        resumed = depth if counted and depth <= listed[-1][0] + 1 and is_count(following.marker) else None
    if block.role in NOTICE_ROLES:
        if block.within or (indented and block.role is Role.NOTE):
            return indented
        return _item_depth(following, items)[0] if following and listed else 0
    if block.role in _ILLUSTRATIONS and not block.within:
        return indented or len(items)
    return max(indented, min(resumed + 1, listed[-1][0] + 1)) if resumed is not None else indented


def _warned_first(blocks: list[Block]) -> list[Block]:
    """The blocks, with a warning before the step that it is within, unless it is about what follows."""
    found: list[Block] = []
    for at, block in enumerate(blocks):
        if block.role in HAZARD_ROLES and block.within and block.depth and not block.marker:
            under = next((b for b in blocks[at + 1 : at + 50] if b.marker or b.depth < block.depth), None)
            above = (n for n in range(len(found) - 1, -1, -1) if found[n].role is not Role.LEFT_OUT)
            owner = next((n for n in above if found[n].depth < block.depth), None)
            if (
                owner is not None
                and not (under and under.depth >= block.depth)
                and not _LATER.search(block.text)
            ):
                moved = structs.replace(block, depth=found[owner].depth)
                found.insert(
                    owner, doubted(moved, "It stood after the step that it is within, and now stands before.")
                )
                continue
        found.append(block)
    return found
