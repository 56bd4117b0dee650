"""How approvals and threads are printed, and given as JSON."""

from __future__ import annotations

from collections.abc import Iterator

from marshal_core.model.approval import Standing
from marshal_core.model.ontology import Ontology
from marshal_core.model.threads import Thread, said, whereabouts


def standing_row(standing: Standing) -> dict[str, object]:
    return {
        "state": standing.state,
        "approved": standing.is_approved,
        "revision": standing.revision,
        "in_force": standing.in_force.number if standing.in_force else None,
        "reasons": standing.reasons,
    }


def thread_row(ontology: Ontology, thread: Thread) -> dict[str, object]:
    return {
        "thread": thread.name,
        "kind": thread.subject.kind,
        "name": thread.subject.name,
        "where": whereabouts(ontology, thread),
        "open": thread.is_open,
        "assignee": thread.assignee or None,
        "comments": [{"who": c.stamp.who, "when": c.stamp.when, "text": said(c)} for c in thread.comments],
    }


def thread_lines(ontology: Ontology, thread: Thread) -> Iterator[str]:
    state = "resolved" if not thread.is_open else f"for {thread.assignee}" if thread.assignee else "open"
    where = ", ".join(filter(None, (thread.subject.name, whereabouts(ontology, thread))))
    yield f"{thread.name} on {where} ({state})"
    yield from (f"  {each.stamp.who}, {each.stamp.when[:10]}: {said(each)}" for each in thread.comments)
