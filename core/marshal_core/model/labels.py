"""Terms spelled by their labels, in messages and in other text that has their names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from msgspec import structs

from marshal_core.model.findings import Evidence, Finding
from marshal_core.model.messages import Message
from marshal_core.model.names import Kind, Ref, legal_name, plain_name, words
from marshal_core.model.records import Note

_NAME = re.compile(r"(?<![\w:.-])\w[\w-]*(?![\w-]|[:.]\w)")
# A short number could as well be a count or a value in the sentence.
_SERIAL = re.compile(r"[^\W\d].*\d|\d.*[^\W\d]|\d{6}")


def is_code(name: str, label: str) -> bool:
    """Whether a name, like EQ_0000123, is a serial number that says nothing of what its label says."""
    if not (label and _SERIAL.search(name)) or is_spelling(label, name):
        return False
    return {word for word in words(name) if word.isalpha()}.isdisjoint(words(label))


def is_spelling(label: str, name: str) -> bool:
    """Whether a name is just its label, as Marshal would write that in a file."""
    return name in (legal_name(label), plain_name(label))


class TermLabels:
    """The labels of the terms, for as long as the notes stay as they are."""

    def __init__(self, notes: Mapping[Ref, Note]) -> None:
        self._notes = notes

    def spoken(self, text: str) -> str:
        """The text with terms by their labels. Namesakes keep their codes.

        Where the text does not say which of its words are terms, only typed names and codes are respelled.
        """
        return _respelled(text, self._labelled if isinstance(text, Message) else self._spoken)

    def glossed(self, text: str) -> str:
        """The text with each code after its label, for reading where a name cannot be looked up."""
        return _respelled(text, self._glossed)

    def glossed_finding(self, finding: Finding) -> Finding:
        """The finding with all of its text glossed, for a report."""

        def each(lines: Iterable[str]) -> tuple[str, ...]:
            return tuple(map(self.glossed, lines))

        return structs.replace(
            finding,
            message=Message(self.glossed(finding.message)),
            evidence=tuple(
                Evidence(self.glossed(e.title), *map(each, (e.corresponds, e.missing, e.extra, e.remarks)))
                for e in finding.evidence
            ),
            resolutions=tuple(
                structs.replace(r, label=Message(self.glossed(r.label))) for r in finding.resolutions
            ),
        )

    def _labelled(self, ref: Ref) -> str | None:
        label = self._label(ref)
        return label if label and self._uses[ref.kind, label] == 1 else self._spoken(ref)

    def _spoken(self, ref: Ref) -> str | None:
        label = self._label(ref)
        if is_code(ref.name, label):
            return label if self._uses[ref.kind, label] == 1 else f"{label} ({ref.name})"
        return label if label and is_spelling(label, ref.name) else None

    def _glossed(self, ref: Ref) -> str | None:
        label = self._label(ref)
        return f"{label} ({ref.name})" if is_code(ref.name, label) else None

    def _label(self, ref: Ref) -> str:
        note = self._notes.get(ref)
        return note.label if note and note.label != ref.name else ""

    @cached_property
    def _uses(self) -> Counter[tuple[Kind, str]]:
        return Counter((ref.kind, note.label) for ref, note in self._notes.items())


def _respelled(text: str, spelling: Callable[[Ref], str | None]) -> str:
    """A message says where its terms are. In other text, any word may be the name of any kind of term."""
    if isinstance(text, Message):
        return "".join(spelling(p) or p.name if isinstance(p, Ref) else p for p in text.parts)

    def word(found: re.Match[str]) -> str:
        return next(filter(None, (spelling(Ref(kind, found[0])) for kind in Kind)), found[0])

    return _NAME.sub(word, text)
