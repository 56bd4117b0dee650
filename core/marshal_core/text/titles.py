"""The procedures by the words that call them."""

from __future__ import annotations

from collections.abc import Collection

from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.text.english import stems
from marshal_core.text.nouns import spellings
from marshal_core.text.tokens import name_stems
from marshal_core.text.wording import display

IDLE = frozenset(stems("the procedure"))


class Titles:
    """An index of the procedures by the stems of their names, titles and synonyms."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._called: dict[tuple[str, ...], set[Ref]] = {}
        self._titles: dict[Ref, set[tuple[str, ...]]] = {}
        for name in ontology.procedures:
            self.update(Ref(Kind.PROCEDURE, name))

    def update(self, ref: Ref) -> None:
        for title in self._titles.pop(ref, ()):
            self._called[title].discard(ref)
        if self._ontology.declares(ref):
            spelled = (display(self._ontology, ref), *spellings(self._ontology, ref))
            self._titles[ref] = {tuple(w for w in name_stems(each) if w not in IDLE) for each in spelled}
            for title in self._titles[ref]:
                self._called.setdefault(title, set()).add(ref)

    def called(self, said: tuple[str, ...]) -> Collection[Ref]:
        return self._called.get(said, ())
