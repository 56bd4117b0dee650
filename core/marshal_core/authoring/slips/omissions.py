"""Steps, sentences and warnings that a procedure's relatives have and it lacks.

A difference is likely a slip where the two are otherwise faithful copies, where several relatives agree, and
where none does as this procedure does.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel, LCSseq

from marshal_core.authoring.slips.relatives import Pair, Relative
from marshal_core.authoring.slips.suspicions import Citation, Insert, Reword, Suspicion
from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.authoring.slips.words import symbols_of
from marshal_core.model.procedures import UNNUMBERED
from marshal_core.model.slips import SlipKind

# With one relative that is this faithful, a slip is as likely as a difference that is meant.
EVEN_FIDELITY = 8
# However faithful a copy is, that says little about where it begins and ends.
_MOST_FIDELITY_AT_ENDS = 30
# What the odds of a missing step are multiplied by.
_FIRST, _LAST, _LAST_OF_SEVERAL = 0.15, 0.04, 0.004
_WARNING, _REMARK = 2, 0.2
_EACH_MORE = 1 / 8  # for each further step of a gap
_SENTENCE_OF_CAUTION, _OTHER_SENTENCE = 0.2, 0.02
# The odds that one relative gives, where its fidelity says nothing.
_CUT_SHORT, _BARE_STEP = 0.25, 0.5
_AGAINST = 10  # what a relative that does as ours does counts for
_MOST_ROWS = 3
_EXACT = 0.9
_FITTED_WORDS = 12
_SENTENCE = re.compile(r"\S.*?(?:[.!?]['\"”’)]*(?=\s+[^\sa-z])|$)", re.DOTALL)
_ALERT = re.compile(r"(?i)\b(?:warning|caution|danger|careful|take care|do not|don['’]t|never|avoid)\b")
_OPTIONAL = re.compile(r"(?i)\W*(?:optional|note\b|tip\b|if (?:desired|you))|\(")

_Witness = tuple[float, Citation]


def omissions(ours: ProcedureText, relatives: Sequence[Relative]) -> Iterator[Suspicion]:
    yield from _gaps(ours, relatives)
    yield from _cut_short(ours, relatives)
    yield from _bare_steps(ours, relatives)
    yield from _lost_sentences(ours, relatives)


def _gaps(ours: ProcedureText, relatives: Sequence[Relative]) -> Iterator[Suspicion]:
    """Relatives have the steps on both sides of a seam, and more between them."""
    witnesses: dict[int, list[_Witness]] = defaultdict(list)
    for relative in relatives:
        for left, right in relative.breaks:
            rows = range(left.theirs + 1, right.theirs)
            adjacent = right.ours == left.ours + 1
            if adjacent and len(rows) <= _MOST_ROWS and all(_lacks(relative, left, right, r) for r in rows):
                inner, theirs = relative.is_inner(left, right), relative.theirs
                odds = relative.fidelity(right.ours) / EVEN_FIDELITY
                if not inner:
                    # A procedure may well begin later than another, and is still more likely to end sooner.
                    odds = min(odds, _MOST_FIDELITY_AT_ENDS / EVEN_FIDELITY)
                    odds *= _FIRST if left.ours < 0 else _ending(relatives)
                odds *= _fit(relative, right.ours, rows) ** 4
                steps = sum(not theirs.is_alert(row) for row in rows)
                odds *= _weight(theirs, rows) * _EACH_MORE ** max(steps - 1, 0)
                witnesses[right.ours].append((odds, Citation(theirs, rows)))
    for seam, found in witnesses.items():
        yield _suspicion(ours, seam, found, sum(seam in relative.agreeing for relative in relatives))


def _fit(relative: Relative, seam: int, rows: range) -> float:
    """How alike the words are that lead up to a gap, or those that follow it if they are less so."""
    ours, theirs, n = relative.ours, relative.theirs, _FITTED_WORDS
    before = ours.symbols(seam - 2, seam)[-n:], theirs.symbols(rows.start - 2, rows.start)[-n:]
    after = ours.symbols(seam, seam + 2)[:n], theirs.symbols(rows.stop, rows.stop + 2)[:n]
    return min(Indel.normalized_similarity(*before), Indel.normalized_similarity(*after))


def _ending(relatives: Sequence[Relative]) -> float:
    """A last step is missed only if no relative goes on for longer, as one that builds on this would."""
    longest = max(len(each.theirs) - each.pairs[-1].theirs - 1 for each in relatives if _ends_alike(each))
    return _LAST if longest == 1 else _LAST_OF_SEVERAL


def _ends_alike(relative: Relative) -> bool:
    return relative.pairs[-1].ours == len(relative.ours) - 1


def _cut_short(ours: ProcedureText, relatives: Sequence[Relative]) -> Iterator[Suspicion]:
    """All relatives part ways after one more step than ours shares with them."""
    witnesses: dict[int, list[Citation]] = defaultdict(list)
    for relative in relatives:
        for left, right in relative.breaks:
            row = left.theirs + 1
            were_alike = left.ours in relative.agreeing and left.likeness >= _EXACT
            both_go_on = right.ours > left.ours + 1 and right.theirs > row
            if were_alike and both_go_on and _lacks(relative, left, right, row):
                witnesses[left.ours + 1].append(Citation(relative.theirs, range(row, row + 1)))
    for seam, found in witnesses.items():
        lacking, onward = ({text.symbols(r.start + n, r.stop + n) for text, r in found} for n in (0, 1))
        if len(lacking) == 1 < len(onward) and len(found) == _having(relatives, seam - 1):
            yield _suspicion(ours, seam, [(_CUT_SHORT * _weight(*each), each) for each in found], 0)


def _bare_steps(ours: ProcedureText, relatives: Sequence[Relative]) -> Iterator[Suspicion]:
    """Wherever relatives have a step, a warning goes with it."""
    witnesses: dict[tuple[int, int], list[_Witness]] = defaultdict(list)
    for relative in relatives:
        theirs = relative.theirs
        for left, right in relative.breaks:
            for pair, row, seam in (
                (right, right.theirs - 1, right.ours),
                (left, left.theirs + 1, left.ours + 1),
            ):
                if left.theirs < row < right.theirs and theirs.is_alert(row) and 0 <= pair.ours < len(ours):
                    # A warning goes with the step that it is under, or else with the next.
                    own = (theirs.places[row][:-1] == theirs.places[pair.theirs]) == (pair is left)
                    warned = any(map(ours.is_alert, range(left.ours + 1, right.ours)))
                    if own and not warned and _lacks(relative, left, right, row):
                        found = Citation(theirs, range(row, row + 1))
                        witnesses[pair.ours, seam].append((_BARE_STEP * pair.likeness**3, found))
    for (row, seam), alike in witnesses.items():
        yield _suspicion(ours, seam, alike, _having(relatives, row) - len(alike))


def _lost_sentences(ours: ProcedureText, relatives: Sequence[Relative]) -> Iterator[Suspicion]:
    """Relatives have the same step, with one sentence more."""
    witnesses: dict[tuple[int, Reword], list[_Witness]] = defaultdict(list)
    for relative in relatives:
        for row, their_row, likeness in relative.pairs:
            if likeness < 1 and (lost := _lost_sentence(ours, row, relative.theirs.words[their_row].text)):
                weight = _SENTENCE_OF_CAUTION if _ALERT.search(lost.words) else _OTHER_SENTENCE
                odds = relative.fidelity(row) / EVEN_FIDELITY * weight
                found = Citation(relative.theirs, range(their_row, their_row + 1))
                witnesses[row, lost].append((min(odds, 0.5), found))
    for (row, lost), alike in witnesses.items():
        suspicion = _suspicion(ours, row, alike, _having(relatives, row) - len(alike))
        kind = SlipKind.WARNING if _ALERT.search(lost.words) else SlipKind.MISSING
        yield suspicion._replace(kind=kind, remedy=lost)


def _lost_sentence(ours: ProcedureText, row: int, theirs: str) -> Reword | None:
    text, symbols = ours.words[row].text, ours.words[row].symbols
    sentences = _SENTENCE.findall(theirs) if len(theirs) > len(text) + 10 else []
    parts = [symbols_of(sentence) for sentence in sentences[:20]] if len(sentences) > 1 else []
    for at, part in enumerate(parts):
        rest = "".join(parts[:at] + parts[at + 1 :])
        if len(part) > 1 and Indel.normalized_similarity(rest, symbols) > 0.95:
            own = list(_SENTENCE.finditer(text))
            nearby = ours.symbols(row - 1, row) + ours.symbols(row + 1, row + 2)
            if len(own) == len(parts) - 1 and LCSseq.similarity(part, nearby) < 0.7 * len(part):
                if at < len(own):
                    return Reword(own[at].start(), own[at].start(), f"{sentences[at]} ")
                return Reword(len(text), len(text), f" {sentences[at]}")
    return None


def _having(relatives: Sequence[Relative], row: int) -> int:
    """How many relatives have one of our rows."""
    return sum(row in each.counterparts for each in relatives)


def _lacks(relative: Relative, left: Pair, right: Pair, row: int) -> bool:
    """Whether their row is neither elsewhere in ours nor run together with one of the steps around it."""
    theirs, own = relative.theirs, relative.ours.symbols(left.ours, min(right.ours, left.ours + 2) + 1)
    lacked = theirs.words[row].symbols
    if not theirs.words[row].pattern.strip("#") or any(pair.theirs == row for pair in relative.moved):
        return False
    before, after = (theirs.symbols(pair.theirs, pair.theirs + 1) for pair in (left, right))
    gain = LCSseq.similarity(own, before + lacked + after) - LCSseq.similarity(own, before + after)
    return gain < len(lacked) / 2


def _weight(theirs: ProcedureText, rows: range) -> float:
    """Authors add and drop remarks and optional steps far more freely than instructions and warnings."""
    if any(map(theirs.is_alert, rows)):
        return _WARNING
    remarks = (
        theirs.steps[row].kind in UNNUMBERED or _OPTIONAL.match(theirs.words[row].text) for row in rows
    )
    return _REMARK if all(remarks) else 1


def _suspicion(ours: ProcedureText, seam: int, witnesses: Sequence[_Witness], against: int) -> Suspicion:
    ranked = sorted(witnesses, key=lambda witness: -witness[0])
    odds = sum(odds for odds, _ in ranked) * len(ranked) ** 0.3 / (1 + _AGAINST * against**2 / len(ranked))
    text, rows = ranked[0][1]
    kind = SlipKind.WARNING if all(map(text.is_alert, rows)) else SlipKind.MISSING
    precedents = tuple(precedent for _, precedent in ranked)
    return Suspicion(kind, min(seam, len(ours) - 1), odds, precedents, Insert(seam), against)
