"""Plain text as lines, each with its number or bullet and its indentation."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import structs

from marshal_core.formats.documents.blocks import Block, left_out, marked, worded
from marshal_core.formats.documents.signals import MARGIN

_RULE = re.compile(r"([-=_*])( ?\1){2,}")
_PAGE = re.compile(r"page \d+(?: ?(?:of|/) ?\d+)?", re.IGNORECASE)


def is_markdown(text: str) -> bool:
    """Whether plain text has a heading, a table, a fence, emphasis or an alert in Markdown's notation."""
    marks = r"^(?:#{1,6} \S|\s*```|> ?\[!\w+\]|(?=[^\n]*\|)[|: ]*-[-|: ]*$)|\*\*\w[^*\n]*\*\*|</su[bp]>"
    return bool(re.search(marks, text, re.MULTILINE))


def text_blocks(text: str) -> Iterator[Block]:
    """A block for each line that is not empty. One that is underlined with = or - is a heading."""
    rows, apart = [row.rstrip() for row in text.splitlines()], True
    for row, below in zip(rows, [*rows[1:], ""], strict=False):
        body, shown = row.strip(), row.expandtabs(4)
        if not body or _RULE.fullmatch(body):
            apart = True
        elif _PAGE.fullmatch(body):
            yield left_out(body, MARGIN)
        else:
            line = marked(worded(body, indent=len(shown) - len(shown.lstrip())))
            underlined = (
                apart and not line.marker and _RULE.fullmatch(below.strip()) and below.strip()[0] in "=-"
            )
            heading = (2 if "=" in below else 3) if underlined else 0
            within = not apart and line.indent > 0
            yield structs.replace(line, heading=heading, runs_on=not apart, within=within, width=len(shown))
            apart = False
