"""A reviewer's edits of an export, as changes to the procedure that can be accepted one by one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from msgspec import structs
from rapidfuzz import fuzz

from marshal_core.formats.checklists.sheet import AMOUNT, PART
from marshal_core.formats.returns.alignment import Key, aligned, edited, is_edited, key_of
from marshal_core.formats.returns.lines import FIELDS, Origin, Part, SeenLine
from marshal_core.formats.returns.placing import Position, is_indented_anew, new_passage
from marshal_core.formats.returns.revision import (
    ChangeKind,
    Passage,
    ProposedChange,
    Revision,
    Reword,
    passages_of,
    proposed,
)
from marshal_core.formats.returns.sent import Returned, returned_pictures
from marshal_core.formats.returns.table_changes import (
    added_material,
    changed_material,
    row_edits,
    row_spans,
    table_changes,
)
from marshal_core.model.passages import PASSAGE_NOUNS, passage_names, quoted
from marshal_core.model.procedures import (
    UNNUMBERED,
    Place,
    Procedure,
    Step,
    StepKind,
    actor_of,
    full_text,
    outline,
    spans_of,
    with_spans,
)
from marshal_core.model.spans import Span, Spans, TargetKind, joined, plain
from marshal_core.model.tables import Table, table_text

_LABEL = re.compile(r"(?i)(number|owner|purpose)(?::\s*|\t)")
_MATERIAL_FIELDS = {AMOUNT: "amount", PART: "part"}
_CAPTIONED = (StepKind.TABLE, StepKind.FIGURE)
_LIKE_MARSHALS_OWN = 70


class ReviewerChanges:
    """The `changes` that a returned export proposes for a procedure, which may itself have changed since.

    `remarks` are the reviewer's comments, and the edits that cannot be made for the author.
    """

    def __init__(self, returned: Returned, current: Procedure) -> None:
        self.current, self.remarks = current, list(returned.now.remarks)
        self.changes: list[ProposedChange] = []
        self.pictures, self._kept = returned_pictures(returned)
        self._sent = dict(outline(returned.procedure.steps))
        self._base, self._passages = returned.procedure, passages_of(current)
        self._names = list(passage_names(current.steps).values())
        steady, moved = aligned(
            *([_step_key(each.step) for each in side] for side in (passages_of(self._base), self._passages))
        )
        places = list(self._sent)
        self._rows: dict[Place, int] = {places[old]: new for new, old in (steady | moved).items()}
        self._at = Position(self._passages)
        self._fields: list[str] = []  # of the latest table of materials
        self._actors = {
            line.column: actor_of(self._base, origin.places[0])
            for origin, line in returned.sent
            if line.column and origin.places
        }
        self._compare(returned.sent, returned.now.lines)

    def applied(self, accepted: Iterable[ProposedChange], reword: Reword | None = None) -> Procedure:
        """The procedure with some of the changes. `pictures` holds those that it may now need."""
        revision, wanted = Revision(self.current), set(map(id, accepted))
        for change in self.changes:
            if id(change) in wanted:
                change.make(revision)
        return revision.result(reword)

    def _compare(self, sent: Sequence[tuple[Origin, SeenLine]], now: Sequence[SeenLine]) -> None:
        # Marshal's own lines recur, and would mislead the pairing of the author's.
        own = {_key(line) for origin, line in sent if origin.part is not Part.GENERATED}
        generated = [pair for pair in sent if _key(pair[1]) not in own]
        old = [pair for pair in sent if _key(pair[1]) in own]
        spare, new = Counter(_key(line) for _, line in generated), list[SeenLine]()
        for line in now:
            if spare[_key(line)] <= 0:
                new.append(line)
            spare[_key(line)] -= 1
        steady, moved = aligned([_key(line) for _, line in old], [_key(line) for line in new])
        kept = {*steady.values(), *moved.values()}
        self._staying = {p for at in kept if old[at][0].part is not Part.GENERATED for p in old[at][0].places}
        self._missing = _missing(generated, +spare, self._staying)
        worded = {origin.places[0]: at for at, (origin, _) in enumerate(old) if origin.part is Part.WORDS}
        # A passage goes where its words go.
        self._moving = {
            place for at in moved.values() for place in old[at][0].places if worded.get(place, at) == at
        }
        gone = {place for origin, _ in old for place in origin.places} - self._staying
        indented = (
            old[was][0].places for at, was in steady.items() if is_indented_anew(old[was][1], new[at])
        )
        self._at.leaving = {self._rows[place] for place in (gone | self._moving) & self._rows.keys()}
        self._at.indented_anew = {self._rows[p] for places in indented for p in places if p in self._rows}
        self._walk(old, new, steady, moved)

    def _walk(
        self,
        old: Sequence[tuple[Origin, SeenLine]],
        new: Sequence[SeenLine],
        steady: dict[int, int],
        moved: dict[int, int],
    ) -> None:
        kept, done = {*steady.values(), *moved.values()}, 0
        for at, line in enumerate(new):
            if at in steady:
                for gone in (each for each in range(done, steady[at]) if each not in kept):
                    self._removed(*old[gone])
                done = steady[at] + 1
                self._kept_line(*old[steady[at]], line)
            elif at in moved:
                self._moved(*old[moved[at]], line)
            else:
                self._added(line)
        for gone in (each for each in range(done, len(old)) if each not in kept):
            self._removed(*old[gone])
        self.remarks += [f"Marshal's own line {quoted(text, 200)} was deleted." for text in self._missing]

    def _propose(
        self,
        kind: ChangeKind,
        subject: str,
        before: Spans | str,
        after: Spans | str,
        make: Callable[[Revision], object],
        is_stale: bool = False,
    ) -> None:
        is_placed = self._at.after >= 0 and subject.endswith(self._where())
        follows = full_text(self._passages[self._at.after].step) if is_placed else ""
        self.changes.append(proposed(kind, subject, before, after, make, is_stale)._replace(follows=follows))

    def _row(self, place: Place, said: str = "") -> int | None:
        """Where a passage now is. If it is gone, what the reviewer made of it is a remark."""
        if (row := self._rows.get(place)) is None and said:
            was = quoted(full_text(self._sent[place]))
            self.remarks.append(
                f"{was} is no longer in the procedure. The reviewer made it {quoted(said, 2000)}."
            )
        return row

    def _kept_line(self, origin: Origin, sent: SeenLine, line: SeenLine) -> None:
        if origin.part in FIELDS:
            self._field(origin.part, sent.spans, line.spans)
        elif origin.part is not Part.GENERATED:
            self._edits(origin, sent, line)
            if (row := self._rows.get(origin.places[-1])) is not None and row != self._at.after:
                is_levelled = origin.part is Part.WORDS and is_indented_anew(sent, line)
                self._at.after = self._at.latest = row
                self._at.pass_over(line, self._levelled(row, line) if is_levelled else self._passages[row])

    def _edits(self, origin: Origin, sent: SeenLine, line: SeenLine) -> None:
        if origin.part is Part.WORDS:
            self._words(origin.places[0], sent, line)
            self._kind(origin.places[0], sent, line)
        elif sent.table and line.table:
            edit = self._materials if origin.part is Part.MATERIALS else self._table
            edit(origin, sent.table, line.table)
        elif origin.part is Part.PICTURE and line.picture != sent.picture and line.picture in self._kept:
            self._removed(origin, sent)
            self._added(line)

    def _field(self, part: Part, sent: Spans, now: Spans) -> None:
        if plain(sent).split() != (text := plain(now)).split():
            text = text.strip() if part is Part.TITLE else _LABEL.sub("", text, 1).strip()
            own = getattr(self.current, part)

            def make(revision: Revision) -> None:
                revision.procedure = structs.replace(revision.procedure, **{part.value: text})

            self._propose(
                ChangeKind.CHANGED, f"the {part}", own, text, make, own != getattr(self._base, part)
            )

    def _words(self, place: Place, sent: SeenLine, line: SeenLine) -> None:
        base = self._sent[place]
        if base.kind is StepKind.CODE:
            spans, differs = joined([Span(plain(line.spans))]), plain(sent.spans) != plain(line.spans)
        else:
            spans, differs = edited(spans_of(base), sent.spans, line.spans), is_edited(sent.spans, line.spans)
        if differs and (row := self._row(place, plain(spans))) is not None:
            own = self._passages[row].step
            former = own.text or plain(sent.spans)
            is_stale = _unnumbered(own) != _unnumbered(base)
            before = spans_of(own) or sent.spans
            self._propose(
                ChangeKind.CHANGED,
                self._names[row],
                before,
                spans,
                lambda r: r.reword(row, spans, former),
                is_stale,
            )

    def _kind(self, place: Place, sent: SeenLine, line: SeenLine) -> None:
        if line.kind is not sent.kind and (row := self._row(place, f"a {_noun(line.kind)}")) is not None:
            was, subject = _noun(sent.kind), f"the kind of {self._names[row]}"
            self._propose(
                ChangeKind.CHANGED, subject, was, _noun(line.kind), lambda r: r.recast(row, line.kind)
            )

    def _levelled(self, row: int, line: SeenLine) -> Passage:
        own, depth = self._passages[row], self._at.depth_of(line)[0]

        def make(revision: Revision) -> None:
            revision.passages[row] = revision.passages[row]._replace(depth=depth)

        if depth != own.depth:
            way = "in" if depth > own.depth else "out"
            self._propose(ChangeKind.MOVED, f"{self._names[row]} {way} a level", line.spans, line.spans, make)
        return own._replace(depth=depth)

    def _removed(self, origin: Origin, sent: SeenLine) -> None:
        if origin.part in FIELDS:
            self._field(origin.part, sent.spans, ())
        if origin.part is Part.GENERATED:
            return
        for place in origin.places:
            if (row := self._rows.get(place)) is None:
                continue
            # A step's picture may stay behind, but it cannot do without its words.
            is_whole = origin.part is Part.WORDS and self._sent[place].kind not in _CAPTIONED
            if place not in self._staying or is_whole:
                self._remove(place, row, sent.spans)
            else:
                self._remove_part(origin, row)

    def _remove(self, place: Place, row: int, shown: Spans = ()) -> None:
        own = self._passages[row].step
        before = spans_of(own) if own.text == full_text(own) else full_text(own)
        is_stale = _unnumbered(own) != _unnumbered(self._sent[place])
        self._propose(
            ChangeKind.REMOVED, self._names[row], before or shown, (), lambda r: r.remove(row), is_stale
        )
        del self._rows[place]

    def _remove_part(self, origin: Origin, row: int) -> None:
        own, name = self._passages[row].step, self._names[row]

        def without_picture(revision: Revision) -> None:
            pictures = revision.passages[row].step.pictures
            revision.change(row, pictures=tuple(path for path in pictures if path != origin.picture))

        if origin.part is Part.PICTURE:
            self._propose(ChangeKind.REMOVED, f"a picture of {name}", origin.picture, (), without_picture)
        elif origin.part is Part.TABLE:
            self._propose(
                ChangeKind.REMOVED,
                f"the rows of {name}",
                full_text(own),
                (),
                lambda r: r.change(row, table=None),
            )
        else:
            self._propose(
                ChangeKind.REMOVED, f"the caption of {name}", own.text, (), lambda r: r.reword(row, (), "")
            )

    def _moved(self, origin: Origin, sent: SeenLine, line: SeenLine) -> None:
        if origin.part in FIELDS or not origin.places:
            return
        if origin.part is Part.PICTURE and self._sent[origin.places[0]].kind is not StepKind.FIGURE:
            if self._rows.get(origin.places[0]) != self._at.latest:
                self._removed(origin, sent)
                self._added(line)
            return
        self._edits(origin, sent, line)
        for place in (place for place in origin.places if place in self._moving):
            self._moving.remove(place)
            if (row := self._row(place, f"stand {self._where()}")) is not None:
                self._move(row, line)

    def _move(self, row: int, line: SeenLine) -> None:
        depth = self._at.new_depth(line)[0]
        own, after = self._passages[row], self._at.after
        self._at.pass_over(line, own._replace(depth=depth))
        self._at.latest = row

        def make(revision: Revision) -> None:
            revision.remove(row)
            revision.added[after].append((row, depth))

        text = full_text(own.step) or plain(line.spans)
        self._propose(ChangeKind.MOVED, f"{self._names[row]} to {self._where()}", text, text, make)

    def _added(self, line: SeenLine) -> None:
        text = plain(line.spans)
        if like := next((own for own in self._missing if _is_edit_of(own, text)), None):
            self._missing.remove(like)
            self.remarks.append(
                f"Marshal's own line {quoted(like, 200)} was changed to {quoted(text, 2000)}."
            )
            return
        if line.picture and line.picture not in self._kept:
            self.remarks.append(f"A picture {self._where()} cannot be read, and is not taken in.")
            return
        depth, beside = self._at.new_depth(line)
        step = new_passage(line, beside, self._kept.get(line.picture, ""))
        if step.kind not in UNNUMBERED:
            actor = self._actors.get(line.column, beside.actor if beside else "")
            step = structs.replace(step, actor=actor)
        self._at.pass_over(line, new := Passage(depth, step, ""))
        after, shown = self._at.after, spans_of(step) or full_text(step) or "A picture"
        self._propose(
            ChangeKind.ADDED,
            f"a {_noun(step.kind)} {self._where()}",
            (),
            shown,
            lambda r: r.added[after].append(new),
        )

    def _table(self, origin: Origin, sent: Table, now: Table) -> None:
        # Markdown shows a table without a header under an empty one, which the reviewer may fill in.
        skipped = origin.skipped and not any(cell.spans for cell in now.rows[0])
        old, new, place = sent.rows[origin.skipped :], now.rows[skipped:], origin.places[0]
        if any(row_edits(old, new)) and (row := self._row(place, table_text(now))) is not None:
            own, base = self._passages[row].step.table, self._sent[place].table or Table()
            self.changes += table_changes(row, self._names[row], own, base, old, new)

    def _materials(self, origin: Origin, sent: Table, now: Table) -> None:
        if origin.skipped:
            self._fields = [_MATERIAL_FIELDS[plain(cell.spans)] for cell in sent.rows[0][1:]]
        old, new = sent.rows[origin.skipped :], now.rows[origin.skipped :]
        if len(now.rows[0]) != len(self._fields) + 1 or any(
            row_edits(sent.rows[: origin.skipped], now.rows[: origin.skipped])
        ):
            self.remarks.append(
                f"The columns of a list of materials were changed: {quoted(table_text(now), 2000)}"
            )
            return
        for kind, at, cells in row_edits(old, new):
            if (row := self._row(place := origin.places[max(at, 0)], plain(row_spans(cells)))) is None:
                continue
            depth, own, _ = self._passages[row]
            if kind is ChangeKind.REMOVED:
                self._remove(place, row)
            elif kind is ChangeKind.ADDED:
                self.changes.append(added_material(row - (at < 0), depth, self._fields, cells))
            else:
                self.changes.append(
                    changed_material(row, self._names[row], own, self._fields, old[at], cells)
                )

    def _where(self) -> str:
        return f"after {self._names[self._at.after]}" if self._at.after >= 0 else "at the start"


def _key(line: SeenLine) -> Key:
    text = plain(line.spans)
    if line.table:
        return key_of(table_text(line.table), "table", lone=True)
    if line.picture:
        return key_of(text or line.picture, f"picture {text or line.picture}")
    if line.kind is StepKind.HEADING and not line.level:
        return key_of(text, "title", lone=True)
    label = _LABEL.match(text)
    return key_of(text, label[1].lower(), lone=True) if label else key_of(text)


def _step_key(step: Step) -> Key:
    links = (" ".join((link.target, *link.arguments)) for link in step.links)
    return key_of(_unnumbered(step) or " ".join((step.kind, *links, *step.pictures)))


def _unnumbered(step: Step) -> str:
    """Its words without the numbers that follow other steps."""
    own = (span for span in spans_of(step) if not (span.target and span.target.kind is TargetKind.ANCHOR))
    return full_text(with_spans(step, own))


def _missing(
    generated: Sequence[tuple[Origin, SeenLine]], lacking: Counter[Key], staying: set[Place]
) -> list[str]:
    """Marshal's own lines that are gone, other than those that went with their passages."""
    lacking -= Counter(_key(line) for origin, line in generated if not staying.issuperset(origin.places))
    return [key.text for key in lacking.elements()]


def _noun(kind: StepKind) -> str:
    return PASSAGE_NOUNS.get(kind, kind)


def _is_edit_of(generated: str, text: str) -> bool:
    """Whether a new line is like one of Marshal's own, or has its label."""
    label = re.match(r"[^:\t]{1,20}[:\t]", text)
    return fuzz.ratio(generated, text) >= _LIKE_MARSHALS_OWN or bool(
        label and generated.startswith(label[0].strip())
    )
