"""Labels in place of names, in sentences that were made with names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from msgspec import structs

from marshal_core.model.findings import Evidence, Finding
from marshal_core.model.names import Kind, Ref, legal_name, plain_name, words
from marshal_core.model.records import Note

_NAME = re.compile(r"(?<![\w:.-])\w[\w-]*(?![\w-]|[:.]\w)")
# A short number could as well be a count or a value in the sentence.
_SERIAL = re.compile(r"[^\W\d].*\d|\d.*[^\W\d]|\d{6}")


def is_code(name: str, label: str) -> bool:
    """Whether a name, like EQ_0000123, is a serial number that says nothing of what its label says."""
    if not (label and _SERIAL.search(name)) or _spells(label, name):
        return False
    return {word for word in words(name) if word.isalpha()}.isdisjoint(words(label))


def _spells(label: str, name: str) -> bool:
    return name in (legal_name(label), plain_name(label))


class TermLabels:
    """Holds only as long as the notes stay as they are."""

    def __init__(self, notes: Mapping[Ref, Note]) -> None:
        self._notes = notes

    def spoken(self, sentence: str) -> str:
        """Names as they were typed, and codes by their labels. One that shares its label keeps its code."""

        def spelling(found: re.Match[str]) -> str:
            for kind, label in self._labels(name := found[0]):
                if _spells(label, name):
                    return label
                if is_code(name, label):
                    return label if self._uses[kind, label] == 1 else f"{label} ({name})"
            return name

        return _NAME.sub(spelling, sentence)

    def glossed(self, sentence: str) -> str:
        """Each code after its label, for text that is read where a name cannot be looked up."""

        def gloss(found: re.Match[str]) -> str:
            name = found[0]
            return next((f"{text} ({name})" for _, text in self._labels(name) if is_code(name, text)), name)

        return _NAME.sub(gloss, sentence) if self._notes else sentence

    def glossed_finding(self, finding: Finding) -> Finding:
        def each(lines: Iterable[str]) -> tuple[str, ...]:
            return tuple(map(self.glossed, lines))

        return structs.replace(
            finding,
            message=self.glossed(finding.message),
            evidence=tuple(
                Evidence(self.glossed(e.title), *map(each, (e.corresponds, e.missing, e.extra, e.remarks)))
                for e in finding.evidence
            ),
            resolutions=tuple(structs.replace(r, label=self.glossed(r.label)) for r in finding.resolutions),
        )

    def _labels(self, name: str) -> Iterator[tuple[Kind, str]]:
        for kind in Kind:
            if (note := self._notes.get(Ref(kind, name))) and note.label not in ("", name):
                yield kind, note.label

    @cached_property
    def _uses(self) -> Counter[tuple[Kind, str]]:
        return Counter((ref.kind, note.label) for ref, note in self._notes.items())
