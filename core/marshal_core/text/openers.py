"""How a step begins: with its actor, and with words that give it a kind other than an action."""

from __future__ import annotations

import re
from typing import NamedTuple

from marshal_core.model.procedures import StepKind

_OPENERS = {
    StepKind.NOTE: r"(?:note|n\.?b\.?)\s*(?:[:!–—-]|that\b|$)|(?-i:NOTE)\b",
    StepKind.CAUTION: r"caution\b\s*[:!–—-]?",
    StepKind.WARNING: r"(?:warning|danger)\s*(?:[:!–—-]|$)|(?-i:WARNING|DANGER)\b",
    StepKind.PARALLEL: r"(?:(?:do )?in parallel|at the same time|simultaneously|concurrently)\b",
    StepKind.ELSE: r"(?:else|otherwise|if not(?=\W*$))\b",
    StepKind.IF: r"(?:(?:only )?if|unless|in case|in the event)\b",
    StepKind.REPEAT: r"(?:repeat|while|for (?:each|every))\b",
    StepKind.VERIFY: r"(?:verif(?:y|ies)|confirms?|checks?|ensures?|makes? (?:sure|certain))\b|[✓✔√]",
    StepKind.RECORD: r"(?:records?|logs?|note(?: down)?|writes? down|measures?)\b",
    StepKind.WAIT: r"(?:waits?|pauses?|stands? by|hold for)\b",
    StepKind.CALL: r"(?:calls?|performs?|runs?|executes?|do|follow|carry out|go to)\b",
}
_OPENER = re.compile(
    rf"\s*(?:(?:then|now|next|first|finally|please)\b,?\s*)?"
    rf"(?:{'|'.join(f'(?P<{kind.name}>{pattern})' for kind, pattern in _OPENERS.items())})",
    re.IGNORECASE,
)
_PREFIX = re.compile(
    r"\s*(?:\[(?P<a>[^\]\n]{1,40})\]:?|(?P<b>(?:[^\W\d_?‹]|\d[snrt][tdh])[^:,.;\n]{0,39}?|\?[\w-]+)\s*(?::|\s[–—-]\s))\s*"
)


class Opener(NamedTuple):
    kind: StepKind
    start: int
    end: int


def opener(text: str, start: int = 0) -> Opener | None:
    found = _OPENER.match(text, start)
    return (
        Opener(StepKind[found.lastgroup], *found.span(found.lastgroup)) if found and found.lastgroup else None
    )


def prefix(text: str) -> tuple[int, int, int] | None:
    """Where the name in "EV1:" or "[EV1]" starts and ends, and where the rest begins."""
    found = _PREFIX.match(text)
    return (*found.span("a" if found["a"] else "b"), found.end()) if found else None
