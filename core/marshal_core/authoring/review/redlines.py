"""The redline between two revisions, with everything that an approval covers."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import structs
from rapidfuzz.distance import LCSseq

from marshal_core.authoring.reuse.comparison import Comparison, StepPair, step_aspects
from marshal_core.authoring.reuse.procedure_changes import heading_aspects
from marshal_core.model.editions import Edition, Which, edition
from marshal_core.model.ontology import Ontology
from marshal_core.model.passages import PASSAGE_NOUNS
from marshal_core.model.procedures import Procedure, Step, StepKind, numbers
from marshal_core.model.redlines import Mark, Redline, RedlineRow, Words
from marshal_core.model.revisions import Content
from marshal_core.model.substitution import mentioned
from marshal_core.model.tables import table_text
from marshal_core.text.wording import step_text, term_text

# A number changes as a whole, with its sign and its decimals.
_TOKEN = re.compile(r"[-−+]?\d+(?:[.,]\d+)*\s*|\w+\s*|\S\s*|\s+")
_ALWAYS = ("content", "amount", "part number", "value")  # which are shown also where they are the same
_IN_THE_WORDS = (
    "kind",
    "level",
    "text",
    "formatting",
    "header rows",
    "link",
    "reading",
    "condition",
    "function",
)


def redline(ontology: Ontology, name: str, old: Which = None, new: Which = "draft") -> Redline:
    """The redline of a procedure. By default it leads from the revision in force to the working copy."""
    return between(ontology, edition(ontology, name, old), edition(ontology, name, new))


def between(ontology: Ontology, old: Edition, new: Edition) -> Redline:
    """The redline between two editions of one procedure."""
    was, now = (f"Revision {each.procedure.revision} · {each.statement}" for each in (old, new))
    return Redline(
        new.procedure.title or new.name, was, now, rows_between(ontology, old.content, new.content)
    )


def rows_between(ontology: Ontology, old: Content | None, new: Content) -> tuple[RedlineRow, ...]:
    """Every passage of the procedure, then what differs in its pictures, its labels and what it calls."""
    old = old or new
    rows = [*_rows(ontology, old.procedure, new.procedure)]
    was, now = dict(old.pictures), dict(new.pictures)
    for path in (path for path in now if was.get(path, now[path]) != now[path]):
        said = "is another picture now" if now[path] else "is missing"
        rows.append(RedlineRow(Mark.CHANGED, "picture", ((Mark.ADDED, f"{path} {said}"),)))
    labels, relabelled = dict(old.labels), dict(new.labels)
    shared = _names(old) & _names(new) if labels != relabelled else set()
    for ref in sorted(ref for ref in labels.keys() | relabelled.keys() if ref.name in shared):
        if (before := labels.get(ref, ref.name)) != (after := relabelled.get(ref, ref.name)):
            rows.append(RedlineRow(Mark.CHANGED, "label", marked(before, after)))
    called = dict(old.called)
    for name, procedure in new.called:
        if (former := called.get(name, procedure)) != procedure:
            title = f"The called procedure “{procedure.title or name}”, revision "
            words = (Mark.SAME, title), *marked(str(former.revision), str(procedure.revision))
            rows.append(RedlineRow(Mark.CHANGED, "", words, is_heading=True))
            rows += (row for row in _rows(ontology, former, procedure) if row.mark)
    return tuple(rows)


def marked(old: str, new: str) -> Words:
    """A text's words, marked as they differ from another's."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    keys = [[token.strip() for token in side] for side in (before, after)]
    words: list[tuple[Mark, str]] = []
    went = came = 0
    for block in LCSseq.editops(*(keys if keys[0] != keys[1] else (before, after))).as_matching_blocks():
        words += [
            (Mark.REMOVED, "".join(before[went : block.a])),
            (Mark.ADDED, "".join(after[came : block.b])),
            (Mark.SAME, "".join(after[block.b : block.b + block.size])),
        ]
        went, came = block.a + block.size, block.b + block.size
    return tuple((mark, text) for mark, text in words if text)


def _names(content: Content) -> set[str]:
    return set[str]().union(*map(mentioned, content.procedures))


def _rows(ontology: Ontology, old: Procedure, new: Procedure) -> Iterator[RedlineRow]:
    former = heading_aspects(ontology, old)
    for aspect, text in heading_aspects(ontology, new).items():
        if aspect != "revision" and (text != former[aspect] or (text and aspect != "title")):
            yield RedlineRow(
                Mark.CHANGED if text != former[aspect] else Mark.SAME, aspect, marked(former[aspect], text)
            )
    was, now = numbers(old.steps), numbers(new.steps)
    for pair in Comparison(ontology, new, old, versions=True).pairings:
        place = pair.ours or pair.theirs or ()
        step, number = (new.step(place), now[place]) if pair.ours else (old.step(place), was[place])
        if pair.ours and pair.theirs:
            row = _paired(ontology, pair, old.step(pair.theirs), step, was[pair.theirs])
        else:
            row = _alone(ontology, step, Mark.ADDED if pair.ours else Mark.REMOVED)
        is_heading = step.kind is StepKind.HEADING
        noun = "" if is_heading or step.kind is StepKind.PROSE else PASSAGE_NOUNS.get(step.kind, step.kind)
        yield row._replace(label=number or noun, depth=len(place) - 1, is_heading=is_heading)


def _paired(ontology: Ontology, pair: StepPair, before: Step, after: Step, number: str) -> RedlineRow:
    was, now = _held(ontology, before), _held(ontology, after)
    details = [
        (name, marked(was[name], text))
        for name, text in now.items()
        if text != was[name] or (text and name in _ALWAYS)
    ]
    shown = {"text", *(name for name in now if now[name] != was[name])}
    details += [(d.aspect, marked(d.theirs, d.ours)) for d in pair.differences if d.aspect not in shown]
    is_changed = structs.replace(before, children=()) != structs.replace(after, children=())
    if is_changed and not pair.differences:
        details.append(("stored details", ((Mark.ADDED, "differ"),)))
    mark = Mark.CHANGED if is_changed or pair.differences else Mark.MOVED if pair.moved else Mark.SAME
    if pair.moved:
        details.append(("moved", ((Mark.SAME, f"it was step {number}" if number else "from elsewhere"),)))
    return RedlineRow(
        mark, "", marked(step_text(ontology, before), step_text(ontology, after)), tuple(details)
    )


def _alone(ontology: Ontology, step: Step, mark: Mark) -> RedlineRow:
    details = tuple((name, ((mark, text),)) for name, text in _held(ontology, step).items() if text)
    return RedlineRow(mark, "", ((mark, step_text(ontology, step)),), details)


def _held(ontology: Ontology, step: Step) -> dict[str, str]:
    """What a reader needs of a step besides its words."""
    held = {name: text for name, text in step_aspects(ontology, step, 0).items() if name not in _IN_THE_WORDS}
    held["actor"] = step.actor and term_text(ontology, step.actor)
    held["tools"] = ", ".join(term_text(ontology, tool) for tool in step.tools)
    return held | {"content": f"\n{table_text(step.table)}" if step.table else ""}
