"""Slips against what procedures do, however they word it. These need no near copy.

A habit is that one deed always comes before another, that what is opened is closed again, or that what is
used has been made.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from statistics import fmean, median

from marshal_core.authoring.slips.deeds import Conduct, Deed, Doing, is_making, undoing
from marshal_core.authoring.slips.suspicions import LEAST_ODDS, Insert, Move, Suspicion
from marshal_core.authoring.slips.words import likeness, symbols_of
from marshal_core.model.slips import SlipKind
from marshal_core.text.grammar import capitalised

LEAST_SUPPORT = 4
# With so many procedures behind a habit, in as many wordings, a breach is as likely a slip as meant.
EVEN_SUPPORT = 5
_CHANCE_SUPPORT = 13  # with less, an order may be the same everywhere by chance
_RESTORING = 4  # the weight of a habit whose later deed takes the earlier for granted
_MOST_ASKED = 40  # procedures, for other wordings of a deed
_EXCEPTION_IN = 10  # a habit may have one other exception in so many procedures
_SAME_STEP = 0.75
_EARLY_USE, _EARLY_USE_OF_A_BARE_NOUN = 1.2, 0.2  # the odds, with no other procedure to go by
_AGAIN = re.compile(r"(?i)\b(?:fresh|more|new|another|additional|again|second|next)\b")


class Habits:
    """The conduct of the procedures that have been read."""

    def __init__(self) -> None:
        self.conducts: dict[str, Conduct] = {}
        self._doers: dict[Deed, dict[str, Conduct]] = defaultdict(dict)
        self._closers: dict[str, dict[tuple[str, Deed], Conduct]] = defaultdict(dict)  # by the opening verb
        self._left_open: Counter[str] = Counter()
        self._outcomes: Counter[tuple[tuple[Deed, str], bool]] = Counter()  # of `Conduct.named_deeds`
        self._before: dict[Deed, dict[Deed, int]] = {}

    def add(self, conduct: Conduct) -> None:
        name = conduct.text.name
        self.conducts[name] = conduct
        self._outcomes.update(conduct.named_deeds().items())
        for deed in conduct.first:
            self._doers[deed][name] = conduct
            self._before.pop(deed, None)
        for deed, (_, closing) in conduct.openings.items():
            if closing:
                self._closers[deed.verb][name, deed] = conduct
            else:
                self._left_open[deed.verb] += 1

    def remove(self, name: str) -> None:
        if conduct := self.conducts.pop(name, None):
            self._outcomes.subtract(conduct.named_deeds().items())
            for deed in conduct.first:
                del self._doers[deed][name]
                self._before.pop(deed, None)
            for deed, (_, closing) in conduct.openings.items():
                if closing:
                    del self._closers[deed.verb][name, deed]
                else:
                    self._left_open[deed.verb] -= 1

    def breaches(self, ours: Conduct, called: Sequence[Conduct], is_called: bool) -> Iterator[Suspicion]:
        """A procedure may leave a deed to those that it calls, or to any that calls it."""
        elsewhere = {deed for conduct in called for deed in conduct.first}
        yield from self._early_uses(ours)
        if not is_called:
            for opening, suspicion in self._unclosed(ours, elsewhere):
                yield suspicion
                if suspicion.odds >= 1:  # The step that would close it is not missed a second time.
                    elsewhere |= opening.opposites()
            yield from self._unprepared(ours, elsewhere)

    def _others(self, deed: Deed, ours: Conduct) -> list[Conduct]:
        doers = self._doers[deed]
        return [doers[name] for name in sorted(doers) if doers[name] is not ours]

    def _usual_before(self, cue: Deed) -> dict[Deed, int]:
        """The deeds that nearly all procedures do before one, with how many do."""
        if cue not in self._before:
            doers = self._doers[cue].values()
            counts = Counter(chain.from_iterable(each.done_before(cue) for each in doers))
            least = max(len(doers) - 1 - len(doers) // _EXCEPTION_IN, LEAST_SUPPORT)
            self._before[cue] = {deed: count for deed, count in counts.items() if count >= least}
        return self._before[cue]

    def _unprepared(self, ours: Conduct, elsewhere: Collection[Deed]) -> Iterator[Suspicion]:
        """The others do one deed before another, and ours does it later or never."""
        cues: dict[Deed, list[tuple[float, Deed]]] = defaultdict(list)
        for cue, done in ours.first.items():
            usual = self._usual_before(cue) if len(self._doers[cue]) > LEAST_SUPPORT else {}
            unmet = [
                d for d in usual if d not in elsewhere and (d not in ours.first or ours.row(d) > done.row)
            ]
            for deed in unmet:
                if cue.verb or _makes(deed, cue):
                    # A procedure that breaks many habits is of another sort.
                    cues[deed].append((usual[deed] / (1 if _restores(cue, deed) else len(unmet) ** 2), cue))
        for deed, weighted in sorted(cues.items()):
            support, cue = max(weighted, key=lambda each: (_restores(each[1], deed), each[0]))
            latest = min(ours.row(other) for weight, other in weighted if 2 * weight > support)
            if support / EVEN_SUPPORT >= LEAST_ODDS and (
                found := self._breach(ours, deed, cue, support, latest)
            ):
                yield found

    def _breach(self, ours: Conduct, deed: Deed, cue: Deed, support: float, latest: int) -> Suspicion | None:
        others = self._others(cue, ours)
        keeping = [each for each in others if deed in each.first and each.row(deed) < each.row(cue)]
        # The precedent to borrow from has the deed as a step of its own, in the fewest words.
        keeping.sort(key=lambda each: (each.verbs_in(each.row(deed)), len(each.words(deed).symbols)))
        model, against, doing = keeping[0], len(others) - len(keeping), keeping[0].first[deed].doing
        # Copies of one text are one witness, and are judged as relatives.
        wordings = min(len({each.wording(either) for each in keeping}) for either in (deed, cue))
        # To reconnect what was never disconnected is odd in itself, be the others copies or not.
        weight = _RESTORING if _restores(cue, deed) else wordings / len(keeping)
        odds = support * weight / EVEN_SUPPORT / (1 + _EXCEPTION_IN * against / support)
        odds /= model.verbs_in(model.row(deed)) ** 2
        # What is done over and over, as screws are removed, is a chore and no precaution.
        odds *= fmean(each.times[deed] == 1 for each in keeping) ** 2
        if odds < LEAST_ODDS or not doing.outright:
            return None
        precedents = tuple(each.citation(each.row(deed)) for each in keeping)
        place = self._place(ours, deed, keeping, latest)
        remedy: Move | Insert
        if deed in ours.first:
            row, kind = ours.row(deed), SlipKind.ORDER
            remedy = Move(range(row, row + 1), place)
            odds = odds * min(support / _CHANCE_SUPPORT, 1) / ours.verbs_in(row)
        elif _may_do(ours, ours.row(cue), doing, keeping[:_MOST_ASKED]):
            return None
        else:
            row, kind, remedy = place, SlipKind.MISSING, Insert(place)
        kind = SlipKind.UNMADE if _makes(deed, cue) else kind
        return Suspicion(kind, row, odds, precedents, remedy, against, ours.row(cue), doing.noun.words)

    def _place(self, ours: Conduct, deed: Deed, others: Sequence[Conduct], latest: int) -> int:
        """The row before which a deed belongs: after its forerunners, and as far in as others have it."""
        earlier = (ours.row(each) + 1 for each in self._usual_before(deed) if each in ours.first)
        usual = round(len(ours.text) * median(each.row(deed) / len(each.text) for each in others))
        place = min(max([usual, *earlier]), latest)
        while place and ours.text.is_alert(place - 1):
            place -= 1
        return place

    def _unclosed(self, ours: Conduct, elsewhere: Collection[Deed]) -> Iterator[tuple[Doing, Suspicion]]:
        """Others undo the deed, to the same thing or else to other things."""
        for deed, ((row, opening), closing) in ours.openings.items():
            closers = self._closers.get(deed.verb)
            is_left_open = opening.outright and not closing and opening.opposites().isdisjoint(elsewhere)
            if not (is_left_open and closers):
                continue
            # Where others do the same deed to close something, it needs no undoing.
            named = opening.deed, opening.noun.key
            undone = self._outcomes[named, True]
            left = self._outcomes[named, False] - (self.conducts.get(ours.text.name) is ours)
            rate = (undone + len(closers) / (len(closers) + self._left_open[deed.verb])) / (undone + left + 1)
            if (odds := rate / (1 - rate) / EVEN_SUPPORT) < LEAST_ODDS:
                continue
            found = {
                name: (closers[name, other], done)
                for name, other in sorted(closers)
                if name != ours.text.name and (other == deed or not undone)
                if (done := closers[name, other].openings[other].closing)
            }
            if found:
                precedents = tuple(each.citation(done.row) for each, done in found.values())
                verb = Counter(done.doing.lemma for _, done in found.values()).most_common(1)[0][0]
                remedy = Insert(ours.closing_place(row), f"{capitalised(verb)} the {opening.noun.words}.")
                against = left if undone else 0
                yield opening, Suspicion(SlipKind.UNCLOSED, row, odds, precedents, remedy, against, row)

    def _early_uses(self, ours: Conduct) -> Iterator[Suspicion]:
        """A step uses what a later one makes. A bare noun such as "sample" may mean two things."""
        for row, made in ours.makings():
            use = Deed("", made.noun.key)
            used = ours.row(use) if use in ours.first else row
            if used >= row or not made.outright or _AGAIN.search(ours.text.words[row].text):
                continue
            if any(is_making(each.deed.verb) for each in ours.doings[used]):
                continue
            users = [each for each in self._others(made.deed, ours) if use in each.first]
            keeping = [each for each in users if each.row(made.deed) <= each.row(use)]
            against, support = len(users) - len(keeping), 1 + len(keeping)
            odds = _EARLY_USE if " " in made.noun.words else _EARLY_USE_OF_A_BARE_NOUN
            odds = odds * support / ours.verbs_in(row) ** 0.5 / (1 + _EXCEPTION_IN * against / support)
            precedents = tuple(each.citation(each.row(made.deed)) for each in keeping)
            move = Move(range(row, row + 1), used)
            yield Suspicion(SlipKind.UNMADE, row, odds, precedents, move, against, used, made.noun.words)


def _restores(later: Deed, deed: Deed) -> bool:
    """Whether a deed takes another for granted, as "reconnect" does "disconnect", and "connect" does not."""
    again, plain = later.verb, later.verb.removeprefix("re")
    return later.thing == deed.thing and again != plain and {again, plain} <= undoing(deed.verb)


def _makes(deed: Deed, use: Deed) -> bool:
    return is_making(deed.verb) and not use.verb and deed.thing == use.thing


def _may_do(ours: Conduct, latest: int, doing: Doing, others: Sequence[Conduct]) -> bool:
    """Whether ours may do the deed in other words, in a step that does what none of the others do besides."""
    theirs = [each.words(doing.deed) for each in others]
    for row, words in enumerate(ours.text.words[: latest + 1]):
        deeds = [each.deed for each in ours.doings[row] if each.deed.verb]
        is_own = not deeds or any(all(deed not in other.first for other in others) for deed in deeds)
        if not is_own or ours.text.is_alert(row):
            continue
        if symbols_of(doing.noun.head) in words.symbols or likeness([words], theirs).max() > _SAME_STEP:
            return True
    return False
