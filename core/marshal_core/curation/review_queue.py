"""The analyser's findings, sorted by what the curator has decided about them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

from marshal_core.curation.review import FILING
from marshal_core.model.advice import Settings
from marshal_core.model.decisions import canonical, standing_decision
from marshal_core.model.edits import Edit, Table, touched
from marshal_core.model.findings import Finding, FindingKind
from marshal_core.model.messages import Message
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Decision, Topic, Verdict
from marshal_core.model.slips import Slip


class ReviewStatus(StrEnum):
    """Where a finding stands with the curator."""

    OPEN = "Open"
    DEFERRED = "Deferred"
    DECIDED = "Decided"
    MINE = "Waiting for me"  # drafts and threads, which are not the analyser's findings


_KINDS = {kind.value for kind in FindingKind}


class ReviewQueue:
    """The findings by status. Decisions count at once, without waiting for the analyser to hear of them."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.findings: dict[Topic, Finding] = {}
        self.topics: dict[ReviewStatus, list[Topic]] = {status: [] for status in ReviewStatus}
        self.about: dict[Ref, list[Topic]] = {}  # the open ones, by their main subject, or each of a group
        self.past: dict[Topic, Finding] = {}  # the accepted ones, which are listed with the decided
        # Each with its place in the list.
        self._accepted: dict[Topic, tuple[int, Finding]] = {}
        self._restored: dict[Topic, tuple[int, Finding]] = {}
        self._heeded: dict[Topic, Decision] = {}  # the decisions that the findings were made after
        self._standing: dict[Topic, Decision | None] = {}  # kept, since each costs a digest of facts

    def replace(self, findings: Iterable[Finding], *, settled: bool) -> None:
        """What undo brought back stays until the analyser has caught up with it."""
        listed = list(findings)
        if settled:
            self._restored.clear()
            self._heeded = dict(self.ontology.decisions)
        elif self._restored:
            known = {finding.topic for finding in listed}
            for place, finding in sorted(self._restored.values(), key=lambda kept: kept[0]):
                if finding.topic not in known:
                    listed.insert(place, finding)
        self.findings = {finding.topic: finding for finding in listed}

    def remember(self, findings: Sequence[Finding]) -> None:
        """Keep accepted findings, which the analyser will drop, so that undo can put them back."""
        places = {topic: place for place, topic in enumerate(self.findings)}
        self._accepted |= {finding.topic: (places.get(finding.topic, 0), finding) for finding in findings}

    def follow(self, edits: Sequence[Edit]) -> None:
        """Forget what the edits outdate, and bring back the findings whose acceptance they undo."""
        stale = touched(edits).union(*(edit.key.subjects for edit in Table.DECISIONS.edits_in(edits)))
        self._standing = {t: made for t, made in self._standing.items() if stale.isdisjoint(t.subjects)}
        if undone := [topic for topic in self._accepted if canonical(topic) not in self.ontology.decisions]:
            self._restored |= {topic: self._accepted.pop(topic) for topic in undone}
            for topic in undone:
                self._heeded.pop(canonical(topic), None)
            self.replace(self.findings.values(), settled=False)

    def sort(self, settings: Settings) -> None:
        decided = {subject for topic in self.ontology.decisions for subject in topic.subjects}
        self.topics, self.about = {status: [] for status in ReviewStatus}, {}
        opened, least = self.topics[ReviewStatus.OPEN], 1 - settings.sensitivity
        for topic, finding in self.findings.items():
            subject = topic.subjects[0]
            if subject in decided and (decision := self.decision(topic)):
                deferred = decision.verdict is Verdict.DEFERRED
                self.topics[ReviewStatus.DEFERRED if deferred else ReviewStatus.DECIDED].append(topic)
            elif finding.confidence >= least:
                opened.append(topic)
                for each in topic.subjects if topic.kind in FILING else [subject]:
                    self.about.setdefault(each, []).append(topic)
        self.past = {finding.topic: finding for finding in self._accepted_findings()}
        self.topics[ReviewStatus.DECIDED] += self.past

    def _accepted_findings(self) -> Iterator[Finding]:
        """What is left of the findings that were accepted, and so are found no more. The latest first."""
        listed = (
            {canonical(topic) for topic in self.topics[ReviewStatus.DECIDED]}
            if self.ontology.decisions
            else ()
        )
        accepted = [
            (t, made) for t, made in self.ontology.decisions.items() if made.verdict is Verdict.ACCEPTED
        ]
        for topic, made in sorted(accepted, key=lambda row: row[1].when, reverse=True):
            if topic.kind in _KINDS and topic.subjects and topic not in listed:
                message = Message(made.summary or "The fix that was accepted is not recorded.")
                yield Finding(FindingKind(topic.kind), topic.subjects, 1, message, key=topic.key)

    def decision(self, topic: Topic) -> Decision | None:
        """What is found after a fix is another fault. Only the curator's choice of category is final."""
        if topic not in self._standing:
            self._standing[topic] = standing_decision(self.ontology, topic)
        made = self._standing[topic]
        fixed = made and made.verdict is Verdict.ACCEPTED and topic.kind not in FILING
        return None if fixed and self._heeded.get(canonical(topic)) == made else made

    def flags(self, ref: Ref) -> int:
        return len(self.about.get(ref, ()))

    def slips_in(self, procedure: str) -> list[tuple[Slip, Finding]]:
        """A procedure's open slips, in reading order."""
        found = (self.findings[topic] for topic in self.about.get(Ref(Kind.PROCEDURE, procedure), ()))
        return sorted(((each.slip, each) for each in found if each.slip), key=lambda each: each[0].item)
