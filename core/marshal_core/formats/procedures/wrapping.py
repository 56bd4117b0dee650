"""Lines of plain text that only look like the items of a list, or like more of the item above."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from msgspec import structs

from marshal_core.formats.procedures.blocks import Block

_DANGLING = re.compile(r"\b(?:at|to|of|for|from|with|the|than|steps?|pH)$", re.IGNORECASE)
_DEGREES = re.compile(r"[\d.,]+\s*[°º]")
_PAGE = re.compile(r"page \d+(?: ?(?:of|/) ?\d+)?", re.IGNORECASE)


def rewrapped(lines: Sequence[Block]) -> Iterator[Block]:
    lines = [line for line in lines if line.marker or line.pictures or not _PAGE.fullmatch(line.text)]
    last, expected, listing = Block(""), {1}, False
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
