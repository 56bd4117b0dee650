"""What waits for a person: drafts to review, requests to answer, and threads that are assigned to them."""

from __future__ import annotations

from typing import NamedTuple

from marshal_core.model.approval import State, authors, standing
from marshal_core.model.ledger import person, with_records
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.revisions import Act
from marshal_core.model.threads import Thread, threads


class Awaited(NamedTuple):
    """One thing that waits for somebody."""

    subject: Ref
    sentence: str
    thread: Thread | None = None


def waiting_for(ontology: Ontology, who: str) -> list[Awaited]:
    """Everything that waits for a person, the procedures first."""
    me, found = person(who), []
    # Most procedures were never submitted, and their records need not be parsed.
    for name in with_records(ontology, f"act: {Act.SUBMITTED}"):
        if sentence := _turn(ontology, name, me):
            found.append(Awaited(Ref(Kind.PROCEDURE, name), sentence))
    for thread in threads(ontology):
        if thread.is_open and me and person(thread.assignee) == me:
            last = [comment for comment in thread.comments if comment.text][-1:] or [thread.comments[0]]
            found.append(Awaited(thread.subject, f"{last[0].stamp.who}: {last[0].text}", thread))
    return found


def _turn(ontology: Ontology, name: str, me: str) -> str:
    now, is_author = standing(ontology, name), me in authors(ontology, name)
    asks = [record for record in now.review if record.act is not Act.APPROVED]
    if now.state is State.CHANGES_REQUESTED and is_author:
        return f"{asks[-1].stamp.who} asks for changes to revision {now.revision}: {asks[-1].reason}"
    if now.state is not State.IN_REVIEW or is_author or any(person(r.stamp.who) == me for r in now.approvals):
        return ""
    if asks[-1].reviewers and me not in map(person, asks[-1].reviewers):
        return ""
    return f"{asks[-1].stamp.who} submitted revision {now.revision} for review. {asks[-1].reason}".strip()
