"""The analyser's findings, sorted by what the curator has decided about them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import StrEnum

from marshal_core.model.advice import Settings
from marshal_core.model.decisions import canonical, standing_decision
from marshal_core.model.findings import Finding
from marshal_core.model.names import Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Topic, Verdict
from marshal_core.model.review import shown


class Status(StrEnum):
    OPEN = "Open"
    DEFERRED = "Deferred"
    DECIDED = "Decided"


class Agenda:
    """Decisions count at once here, without waiting for the analyser to hear of them."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.findings: dict[Topic, Finding] = {}
        self.topics: dict[Status, list[Topic]] = {status: [] for status in Status}
        self.about: dict[Ref, list[Topic]] = {}  # the open ones, by their main subject
        self._accepted: dict[Topic, tuple[int, Finding]] = {}

    def replace(self, findings: Iterable[Finding]) -> None:
        self.findings = {finding.topic: finding for finding in findings}

    def remember(self, findings: Sequence[Finding]) -> None:
        """Keep accepted findings, which the analyser will drop, so that undo can put them back."""
        places = {topic: place for place, topic in enumerate(self.findings)}
        self._accepted |= {finding.topic: (places.get(finding.topic, 0), finding) for finding in findings}

    def restore_undone(self) -> bool:
        """Put back the findings whose acceptance was undone, and tell whether there were any."""
        undone = [topic for topic in self._accepted if canonical(topic) not in self.ontology.decisions]
        findings = list(self.findings.values())
        for place, finding in sorted(map(self._accepted.pop, undone), key=lambda kept: kept[0]):
            if finding.topic not in self.findings:
                findings.insert(place, finding)
        if undone:
            self.replace(findings)
        return bool(undone)

    def sort(self, settings: Settings) -> None:
        ontology = self.ontology
        wanted = set(map(id, shown(ontology, self.findings.values(), settings)))
        decided = {subject for topic in ontology.decisions for subject in topic.subjects}
        self.topics, self.about = {status: [] for status in Status}, {}
        for topic, finding in self.findings.items():
            subject = topic.subjects[0]
            if subject in decided and (decision := standing_decision(ontology, topic)):
                deferred = decision.verdict is Verdict.DEFERRED
                self.topics[Status.DEFERRED if deferred else Status.DECIDED].append(topic)
            elif id(finding) in wanted:
                self.topics[Status.OPEN].append(topic)
                self.about.setdefault(subject, []).append(topic)

    def flags(self, ref: Ref) -> int:
        return len(self.about.get(ref, ()))
