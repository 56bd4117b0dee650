"""A comment as a file of its own, so that two people's never conflict."""

from __future__ import annotations

from pathlib import Path

from marshal_core.formats.headed import Fields, field
from marshal_core.formats.procedures.reader import versioned_rows
from marshal_core.model.comments import Comment, Move, StepQuote
from marshal_core.model.errors import FileError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Stamp, Topic

FOLDER, SUFFIX, VERSION = "comments", ".comment", 1
_ABOUT = ("finding", "part", "about", "step", "before", "after", "row")
_KEYS = {"thread", "number", "by", "on", "move", "to", "text", *_ABOUT}


def dumps(comment: Comment) -> str:
    """The text of a comment's file."""
    lines = [f"Marshal comment {VERSION}", *field("thread", comment.thread), *field("number", comment.number)]
    if about := comment.about:
        lines += [*field("finding", about.kind), *field("part", about.key)]
        lines += field("about", *(f"{kind} {name}" for kind, name in about.subjects))
    if step := comment.step:
        lines += [*field("step", step.text), *field("before", step.before), *field("after", step.after)]
        lines += field("row", step.row)
    lines += [*field("by", comment.stamp.who), *field("on", comment.stamp.when)]
    lines += [*field("move", comment.move), *field("to", comment.assignee), *field("text", comment.text)]
    return "\n".join(lines) + "\n"


def loads(text: str, path: Path) -> Comment:
    """The comment in a text. Raises FileError."""
    fields = Fields(path, versioned_rows(path, text, "comment", VERSION), _KEYS)
    try:
        named = (each.partition(" ") for each in fields.all("about"))
        subjects, move = tuple(Ref(Kind(kind), name) for kind, _, name in named), Move(fields.text("move"))
    except ValueError as error:
        raise FileError(path, f"{error}.") from None
    quote = StepQuote(fields.text("step"), fields.text("before"), fields.text("after"), fields.count("row"))
    return Comment(
        fields.text("thread"),
        fields.count("number"),
        Stamp(fields.text("by"), fields.text("on")),
        fields.text("text"),
        move,
        fields.text("to"),
        Topic(fields.text("finding"), subjects, fields.text("part")) if subjects else None,
        quote if quote.text else None,
    )
