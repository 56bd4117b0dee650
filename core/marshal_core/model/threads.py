"""Threads of comments on a step, a finding or a term, and the changes that add to them."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import structs
from rapidfuzz import fuzz

from marshal_core.model.comments import Comment, Move, StepQuote
from marshal_core.model.decisions import canonical
from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.passages import passage_names, quoted
from marshal_core.model.procedures import Place, Procedure, Step, full_text, outline
from marshal_core.model.records import Stamp, Topic
from marshal_core.model.substitution import Substitution

_LEAST_LIKENESS, _BONUS, _SAME_NEIGHBOUR = 70, 20, 80  # on rapidfuzz's scale, to 100
_LONGEST_QUOTE = 400


class Thread(NamedTuple):
    """The comments about one thing, from the first."""

    name: str
    about: Topic
    comments: tuple[Comment, ...]

    @property
    def subject(self) -> Ref:
        return self.about.subjects[0]

    @property
    def quote(self) -> StepQuote | None:
        return self.comments[0].step

    @property
    def is_open(self) -> bool:
        """Words after a resolution open it again, so that none that a merge brings in go unseen."""
        last = self.comments[-1].number
        return any(each.move is not Move.RESOLVE for each in self.comments if each.number == last)

    @property
    def assignee(self) -> str:
        return next((each.assignee for each in reversed(self.comments) if each.move is Move.ASSIGN), "")


def on_term(ref: Ref) -> Topic:
    """What a thread on a term, a procedure or one of its steps is about."""
    return Topic("", (ref,))


def threads(ontology: Ontology, about: Topic | None = None) -> list[Thread]:
    """All threads, or those about one thing, from the oldest. A term's include those on its findings."""
    grouped: dict[str, list[Comment]] = defaultdict(list)
    for _, comment in sorted(ontology.comments.items()):
        grouped[comment.thread].append(comment)
    found = []
    for name, comments in grouped.items():
        topic = next((each.about for each in comments if each.about), None)
        if topic and (about is None or _is_about(topic, about)):
            ordered = sorted(comments, key=lambda each: (each.number, each.stamp.order))
            found.append(Thread(name, topic, tuple(ordered)))
    return sorted(found, key=lambda thread: (thread.comments[0].stamp.order, thread.name))


def _is_about(topic: Topic, wanted: Topic) -> bool:
    return canonical(topic) == canonical(wanted) if wanted.kind else topic.subjects[0] == wanted.subjects[0]


def place_of(procedure: Procedure, quote: StepQuote) -> Place | None:
    """Where a quoted step is now, or None if it is gone.

    Nothing marks the step in its file, so a comment never changes a procedure, nor conflicts with an edit.
    """
    rows = list(outline(procedure.steps))
    texts = ["", *(_quoted(step) for _, step in rows), ""]

    def fit(row: int) -> tuple[float, int]:
        before, own, after = texts[row : row + 3]
        pairs = (before, quote.before), (after, quote.after)
        beside, is_same = sum(fuzz.ratio(*pair) >= _SAME_NEIGHBOUR for pair in pairs), own == quote.text
        # With no neighbour, like words are more often another step's, as "Unlock it" is for "Lock it".
        likeness = fuzz.ratio(own, quote.text) + _BONUS * (beside + is_same) if beside or is_same else 0
        return likeness, -abs(row - quote.row)

    # A deleted step's neighbour may well be like it, and is still another step.
    others = {quote.before, quote.after} - {quote.text}
    best = max((row for row in range(len(rows)) if texts[row + 1] not in others), key=fit, default=None)
    return rows[best][0] if best is not None and fit(best)[0] >= _LEAST_LIKENESS else None


def place_in(ontology: Ontology, thread: Thread) -> Place | None:
    """Where a thread's step is in the working copy, if it has one and that is still there."""
    procedure = ontology.procedures.get(thread.subject.name)
    return place_of(procedure, thread.quote) if procedure and thread.quote else None


def whereabouts(ontology: Ontology, thread: Thread) -> str:
    """The part of its subject that a thread is about, such as "step 3", or "" for the whole."""
    if thread.quote is None:
        return "a finding" if thread.about.kind else ""
    if place := place_in(ontology, thread):
        return passage_names(ontology.procedures[thread.subject.name].steps)[place]
    return f"a step that is gone: {quoted(thread.quote.text)}"


def said(comment: Comment) -> str:
    """A comment's words, and what it did."""
    done = {Move.RESOLVE: "Resolved.", Move.REOPEN: "Opened again."}.get(comment.move, "")
    if comment.move is Move.ASSIGN:
        done = f"Assigned to {comment.assignee or 'nobody'}."
    return f"{comment.text} ({done[:-1]})" if comment.text and done else comment.text or done


class StartThread(Change, frozen=True):
    """Comment on a finding or a term. With a `place`, the term is a procedure and that is its step."""

    about: Topic
    stamp: Stamp
    text: str
    place: Place | None = None
    assignee: str = ""

    def apply(self, draft: Draft) -> None:
        subject, quote = self.about.subjects[0], None
        if not self.about.kind:
            draft.require(*subject)
        if not self.text.strip():
            raise ChangeError("Type a comment.")
        if self.place:
            draft.require(Kind.PROCEDURE, subject.name)
            rows = dict(outline(draft.ontology.procedures[subject.name].steps))
            if self.place not in rows:
                raise ChangeError("That step is no longer there.")
            row, texts = list(rows).index(self.place), ["", *map(_quoted, rows.values()), ""]
            quote = StepQuote(texts[row + 1], texts[row], texts[row + 2], row)
        move = Move.ASSIGN if self.assignee else Move.NONE
        first = Comment("", 1, self.stamp, self.text.strip(), move, self.assignee, self.about, quote)
        _add(draft, structs.replace(first, thread=_unique((first, len(draft.ontology.comments)))))


class Reply(Change, frozen=True):
    """Add words to a thread, or resolve, reopen or assign it."""

    thread: str
    stamp: Stamp
    text: str = ""
    move: Move = Move.NONE
    assignee: str = ""

    def apply(self, draft: Draft) -> None:
        numbers = [each.number for each in draft.ontology.comments.values() if each.thread == self.thread]
        if not numbers:
            raise ChangeError(f"There is no thread “{self.thread}”.")
        if not (self.text.strip() or self.move):
            raise ChangeError("Type a comment.")
        _add(
            draft,
            Comment(self.thread, max(numbers) + 1, self.stamp, self.text.strip(), self.move, self.assignee),
        )


def follow_renames(draft: Draft, names: Mapping[Ref, str]) -> None:
    """Keep threads on their subjects."""
    rewrite = Substitution(names)
    for name, comment in list(draft.ontology.comments.items()):
        if comment.about:
            draft.put(Table.COMMENTS, name, structs.replace(comment, about=rewrite(comment.about)))


def _add(draft: Draft, comment: Comment) -> None:
    draft.put(Table.COMMENTS, f"{comment.thread}-{comment.number:03}-{_unique(comment)[:6]}", comment)


def _unique(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:8]


def _quoted(step: Step) -> str:
    links = "; ".join(" ".join((link.target, *link.arguments)) for link in step.links)
    return (full_text(step) or links.replace("_", " ") or step.kind.value)[:_LONGEST_QUOTE]
