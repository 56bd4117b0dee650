"""Decisions on findings, which hold until the subject's own facts change."""

from __future__ import annotations

import hashlib

from msgspec import structs

from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import DECLARED_IN, Table
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Decision, Topic


class Decide(Change, frozen=True):
    """Record a decision against the subjects as they now are, or forget it if there is none."""

    topic: Topic
    decision: Decision | None

    def apply(self, draft: Draft) -> None:
        digest = fingerprint(draft.ontology, self.topic)
        stamped = self.decision and structs.replace(self.decision, fingerprint=digest)
        draft.put(Table.DECISIONS, canonical(self.topic), stamped)


def standing_decision(ontology: Ontology, topic: Topic) -> Decision | None:
    """The decision on a topic, unless its subjects' facts have changed since."""
    decision = ontology.decisions.get(canonical(topic))
    return decision if decision and decision.fingerprint == fingerprint(ontology, topic) else None


def fingerprint(ontology: Ontology, topic: Topic) -> str:
    """A digest of what the ontology says of the topic's subjects themselves, in any order.

    A topic with a key is about one part of them, and becomes another topic when that part changes.
    """
    if topic.key:
        return topic.key
    lines = []
    for kind, name in set(topic.subjects):
        row = ontology.table(DECLARED_IN[kind]).get(name)
        lines.append(f"{kind} {name} {sorted(row) if isinstance(row, tuple) else row}")
        if kind is Kind.INSTANCE:
            lines += map(str, ontology.facts_about(name))
    return hashlib.sha256("\n".join(sorted(lines)).encode(errors="replace")).hexdigest()[:12]


def canonical(topic: Topic) -> Topic:
    """The form under which a decision is filed, since a rename can reorder a finding's subjects."""
    return Topic(topic.kind, tuple(sorted(set(topic.subjects))), topic.key)
