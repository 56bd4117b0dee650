"""Tags for many texts at once, on both cores, with each text read only once on a machine."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from marshal_core.text.encoder import Encoder
from marshal_core.text.tagging.cache import TagCache
from marshal_core.text.tagging.head import tags_by_head
from marshal_core.text.tagging.rules import verbs_by_rule
from marshal_core.text.tagging.tags import Tags

_BATCH = 256
_MOST_THREADS = 4


class Tagger:
    """A reader of steps that needs no ontology. Without an encoder it goes by rules, and gives no vectors.

    A text's tags depend on that text alone. It loads onnxruntime, so the window's process must not use it.
    """

    def __init__(self, encoder: Encoder | None) -> None:
        self.encoder = encoder
        self._cache = TagCache("head" if encoder else "rules")

    @staticmethod
    def installed() -> Tagger:
        return Tagger(Encoder.installed())

    def tag(self, texts: Iterable[str]) -> dict[str, Tags]:
        """The tags of each distinct text."""
        return {text: tags for batch in self.stream(texts) for text, tags in batch.items()}

    def unread(self, texts: Iterable[str]) -> list[str]:
        """The distinct texts that are not in the cache."""
        distinct = dict.fromkeys(texts)
        known = self._cache.get(distinct)
        return [text for text in distinct if text not in known]

    def stream(self, texts: Iterable[str]) -> Iterator[dict[str, Tags]]:
        """The same in batches: all that were read before, and then the rest in order. Leave it to stop."""
        distinct = dict.fromkeys(texts)
        if known := self._cache.get(distinct):
            yield known
        unread = (text for text in distinct if text not in known)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            while batch := list(islice(unread, _BATCH)):
                meanwhile = self._cache.get(batch)  # what another process has read since
                left = [text for text in batch if text not in meanwhile]
                tagged = dict(zip(left, pool.map(self._read, left), strict=True))
                self._cache.put(tagged)
                yield meanwhile | tagged

    def _read(self, text: str) -> Tags:
        return tags_by_head(self.encoder, text) if self.encoder else Tags(verbs_by_rule(text))
