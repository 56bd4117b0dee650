"""The findings about a library: its slips, and its copies that have drifted apart."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property

from marshal_core.authoring.slips.copies import copy_findings
from marshal_core.authoring.slips.findings import slip_findings
from marshal_core.authoring.slips.index import SlipIndex
from marshal_core.model.findings import Finding
from marshal_core.model.ontology import Ontology
from marshal_core.text.tagging.head import tags_by_head
from marshal_core.text.tagging.tagger import Tagger


def library_findings(ontology: Ontology) -> list[Finding]:
    """All that is found by comparing an ontology's procedures with each other, the faint too."""
    finder = SlipFinder()
    finder.read(finder.index.update(ontology))
    slips = [finding for name in finder.index.texts for finding in finder.slips(name)]
    return slips + finder.copies(slips)


class SlipFinder:
    """A finder of slips, a procedure at a time. Update the `index`, and `read` what it has not read."""

    def __init__(self) -> None:
        self.index = SlipIndex()

    def read(self, names: Collection[str]) -> None:
        self.index.read(names, self._tagger)

    def warm(self) -> None:
        """Load what reading takes, so that the first edit need not wait for it."""
        if self._tagger.encoder:
            tags_by_head(self._tagger.encoder, "Open the valves.")

    def slips(self, name: str) -> list[Finding]:
        return list(slip_findings(self.index.texts[name], self.index.suspicions(name)))

    def copies(self, slips: Iterable[Finding]) -> list[Finding]:
        """The findings on copies. A difference that is likely one of these slips is not reported again."""
        likely = {(f.subject.name, f.slip.item - 1) for f in slips if f.slip and f.confidence >= 0.5}
        return list(copy_findings(self.index, likely))

    @cached_property
    def _tagger(self) -> Tagger:
        return Tagger.installed()
