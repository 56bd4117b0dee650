"""Copies of a passage that have drifted apart, and the two ways to reunite them."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

from msgspec import structs

from marshal_core.authoring.lines import Line, nested
from marshal_core.authoring.slips.index import SlipIndex
from marshal_core.authoring.slips.quoting import quotation, quoted, whole_text
from marshal_core.authoring.slips.relatives import Pair, Relative
from marshal_core.authoring.slips.remedies import borrowed, lacking_parameters, parameters_of, redrafting
from marshal_core.authoring.slips.revising import AddProcedure, ReplaceLines
from marshal_core.authoring.slips.suspicions import Citation
from marshal_core.authoring.slips.texts import ProcedureText, digest_of
from marshal_core.authoring.slips.words import symbols_of
from marshal_core.model.findings import Finding, FindingKind, Resolution
from marshal_core.model.messages import Message, counted, first_few
from marshal_core.model.names import Kind, Ref, free_name, plain_name
from marshal_core.model.procedures import Basis, Link, Procedure, Step, StepKind, arguments_of

LEAST_STEPS = 4
# With so many equal steps to each that differs, copies are as likely to have drifted as not.
EVEN_FIDELITY = 6
MOST_VERSIONS = 3
_LEAST_CONFIDENCE = 0.25

# The copies of a passage that have the same words.
_Version = list[Citation]


def copy_findings(index: SlipIndex, explained: Collection[tuple[str, int]]) -> Iterator[Finding]:
    """`explained` are the items, by procedure, at which a slip accounts for a difference."""
    relatives = {text: index.relatives(name) for name, text in index.texts.items()}
    found = [(ours, rows) for ours, others in relatives.items() for each in others for rows in _drifted(each)]
    taken = {(text, text.items.index(item)) for name, item in explained for text in [index.texts[name]]}
    for ours, rows in sorted(dict.fromkeys(found), key=lambda each: -len(each[1])):
        copies = [Citation(ours, rows), *filter(None, (_copy(each, rows) for each in relatives[ours]))]
        copies = [each for each in copies if taken.isdisjoint((each.text, row) for row in each.rows)]
        versions = _versions(copies)
        if versions[1:] and (confidence := _confidence(versions)) >= _LEAST_CONFIDENCE:
            taken.update((text, row) for text, own in copies for row in own)
            yield _finding(versions, confidence, index.texts.keys())


def _drifted(relative: Relative) -> Iterator[range]:
    """Our rows of each passage that a relative shares, but for small differences."""
    runs: list[list[Pair]] = [[relative.pairs[0]]]
    for left, right in pairwise(relative.pairs):
        if right.ours - left.ours + right.theirs - left.theirs > 3:
            runs.append([])
        runs[-1].append(right)
    for run in runs:
        # A passage ends at steps that are plainly the same.
        same = [pair.ours for pair in run if pair.likeness > 0.85]
        if len(same) >= LEAST_STEPS and (rows := _whole_steps(relative.ours, same[0], same[-1] + 1)):
            copy = _copy(relative, rows)
            if (
                copy
                and len(rows) >= LEAST_STEPS
                and _wording(copy) != _wording(Citation(relative.ours, rows))
            ):
                yield rows


def _whole_steps(text: ProcedureText, start: int, stop: int) -> range:
    """The rows, cut back to a run of siblings with all that is under them."""
    depths = [len(place) for place in text.places] + [0]
    start = min(range(start, stop), key=depths.__getitem__)
    while stop > start and depths[stop] > depths[start]:
        stop -= 1
    return range(start, stop)


def _copy(relative: Relative, rows: range) -> Citation | None:
    """Their copy of some of our rows, if they have all of it but an odd step or two."""
    pairs = [pair for pair in relative.pairs if pair.ours in rows]
    if pairs and (pairs[0].ours, pairs[-1].ours) == (rows[0], rows[-1]):
        theirs = range(pairs[0].theirs, pairs[-1].theirs + 1)
        whole = _whole_steps(relative.theirs, theirs.start, theirs.stop) == theirs
        if whole and len(rows) + len(theirs) - 2 * len(pairs) <= len(pairs) / 4:
            return Citation(relative.theirs, theirs)
    return None


def _wording(copy: Citation) -> str:
    """Case, punctuation, small words and the division into steps make no other version."""
    return copy.text.symbols(copy.rows.start, copy.rows.stop)


def _versions(copies: Sequence[Citation]) -> list[_Version]:
    """The most used first, and then the fullest."""
    versions: dict[str, _Version] = defaultdict(list)
    for copy in sorted(copies, key=lambda copy: copy.text.name):
        versions[_wording(copy)].append(copy)
    return sorted(versions.values(), key=lambda copies: (-len(copies), -len(_wording(copies[0]))))


def _differences(old: Citation, new: Citation) -> list[tuple[range, range]]:
    """The rows of the one that are not as in the other, with the other's in their place."""
    one, other = ([(text.is_alert(row), text.words[row].text) for row in rows] for text, rows in (old, new))
    changes = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    return [(old.rows[a:b], new.rows[c:d]) for how, a, b, c, d in changes if how != "equal"]


def _confidence(versions: Sequence[_Version]) -> float:
    """Copies that name different things, as their titles or their links do, are meant to differ."""
    model, differing = versions[0][0], 0.0
    for copy in (version[0] for version in versions[1:]):
        titles = set(symbols_of(model.text.title)) ^ set(symbols_of(copy.text.title))
        things = [
            {name for row in rows for name in arguments_of(text.steps[row])} for text, rows in (model, copy)
        ]
        if titles & (set(_wording(model)) ^ set(_wording(copy))) or (
            things[0] - things[1] and things[1] - things[0]
        ):
            return 0
        # Authors fit a copy to its job by adding and dropping steps, more than by rewording them.
        sizes = (
            max(len(old), len(new)) * (1 if old and new else 2) for old, new in _differences(copy, model)
        )
        differing = max(differing, sum(sizes))
    odds = (len(model.rows) - differing) / differing / EVEN_FIDELITY
    return round(min(odds / (1 + odds), 0.9), 4) if odds > 0 else 0


def _finding(versions: Sequence[_Version], confidence: float, names: Collection[str]) -> Finding:
    copies = [copy for version in versions for copy in version]
    (text, rows), shown = copies[0], [version[0] for version in versions[: MOST_VERSIONS + 1]]
    opening, titles = quoted(text, rows[0]), first_few([f"“{copy.text.title}”" for copy in copies])
    message = (
        f"{counted(len(copies), 'procedure')} share a passage of {len(rows)} steps, from {opening}, "
        f"in {len(versions)} versions: {titles}."
    )
    quotations = []
    for version, copy in zip(versions, shown, strict=False):
        changes = [own for other in shown if other is not copy for own, _ in _differences(copy, other)]
        points = {row for own in changes for row in own}
        quote = quotation(copy.text, points, None if points else changes[0].start)
        title = f"{quote.title}, and {len(version) - 1} more" if version[1:] else quote.title
        quotations.append(structs.replace(quote, title=title))
    resolutions = [_in_line(model, copies) for model in shown[:MOST_VERSIONS]]
    return Finding(
        FindingKind.COPIES,
        tuple(Ref(Kind.PROCEDURE, copy.text.name) for copy in copies),
        confidence,
        Message(message),
        resolutions=(*resolutions, *filter(None, [_called(copies, names)])),
        key=digest_of(sorted(_wording(version[0]) for version in versions)),
        quotations=tuple(quotations),
    )


def _lines(model: Citation, rows: range, depth: int) -> list[Line]:
    """Some rows of a passage, for one whose outermost steps have this depth."""
    text, top = model.text, len(model.text.places[model.rows.start])
    return [Line(len(text.places[row]) - top + depth, borrowed(text.steps[row])) for row in rows]


def _replacing(copy: Citation, lines: Sequence[Line | int], model: Citation) -> ReplaceLines:
    text, rows = copy
    parameters = lacking_parameters(text, *model)
    return ReplaceLines(
        text.name, text.digest, text.items[rows[0]], text.items[rows[-1]] + 1, tuple(lines), parameters
    )


def _in_line(model: Citation, copies: Sequence[Citation]) -> Resolution:
    """Steps that have the same words already are left as they are."""
    others, changes = [copy for copy in copies if _wording(copy) != _wording(model)], []
    for copy in others:
        lines: list[Line | int] = [copy.text.items[row] for row in copy.rows]
        for old, new in reversed(_differences(copy, model)):
            at = old.start - copy.rows.start
            lines[at : at + len(old)] = _lines(model, new, len(copy.text.places[copy.rows.start]) - 1)
        changes.append(_replacing(copy, lines, model))
    label = f"Bring {counted(len(others), 'copy')} into line with “{model.text.title}”"
    return Resolution(Message(label), tuple(changes), None, _consequence(model, others))


def _called(copies: Sequence[Citation], names: Collection[str]) -> Resolution | None:
    """Nothing is offered where that would lose a reference, a waiver, or a step's own links or pictures."""
    model = copies[0]
    steps = [[text.steps[row] for row in rows] for text, rows in copies]
    pictures = {picture for step in steps[0] for picture in step.pictures}
    if any(
        s.anchor or s.waivers or (s.spans and _refers(s)) or not pictures.issuperset(s.pictures)
        for own in steps
        for s in own
    ):
        return None
    title = "Shared steps: " + textwrap.shorten(
        model.text.words[model.rows.start].text[:200], 48, placeholder="…"
    )
    name = free_name(plain_name(title.lower()), {each.lower() for each in names})
    parameters = parameters_of(*model)
    shared = Procedure(title, parameters=parameters, steps=nested(_lines(model, model.rows, 0)))
    call = Step(
        StepKind.CALL, links=(Link(name, tuple(each.name for each in parameters)),), basis=Basis.WORDS
    )
    changes = [
        _replacing(copy, [Line(len(copy.text.places[copy.rows.start]) - 1, call)], model) for copy in copies
    ]
    said = f"Each copy becomes a call of a new procedure, “{title}”, with the steps of “{model.text.title}”."
    label = Message("Make them one called procedure")
    return Resolution(
        label, (AddProcedure(name, shared), *changes), None, f"{said}\n{_consequence(model, copies)}"
    )


def _refers(step: Step) -> bool:
    return any(span.target for span in step.spans)


def _consequence(model: Citation, copies: Sequence[Citation]) -> str:
    """Every step that changes, in full, with the procedures that it changes in."""
    changes: dict[str, list[str]] = defaultdict(list)
    for copy in copies:
        for old, new in _differences(copy, model):
            was, now = (
                " ".join(f"“{whole_text(t, row)}”" for row in rows)
                for t, rows in ((copy.text, old), (model.text, new))
            )
            change = (
                f"{was} becomes {now}" if old and new else f"{was} is removed" if old else f"{now} is added"
            )
            changes[change].append(f"“{copy.text.title}”")
    lines = [f"In {first_few(titles)}: {change}" for change, titles in changes.items()]
    return "\n".join(lines) + redrafting([copy.text for copy in copies])
