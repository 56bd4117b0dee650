"""The tags of texts that were read before."""

from __future__ import annotations

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

from marshal_core.text.tagging.tags import Tags
from marshal_core.text.text_cache import TextCache


class TagCache(TextCache[Tags]):
    """The stored tags. `source` tells one way of tagging from another."""

    def __init__(self, source: str) -> None:
        super().__init__("tags", f"{_code_digest()} {source}", Tags)


@cache
def _code_digest() -> str:
    """It changes with the release, and with this package's sources and weights."""
    digest = hashlib.blake2b(version("marshal-assistant").encode())
    for file in sorted(Path(__file__).parent.glob("*.*")):
        digest.update(file.read_bytes())
    return digest.hexdigest()
