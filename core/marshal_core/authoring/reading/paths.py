"""The likeliest ways to link all of a step's clauses, each clause in the world that those before it leave."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

from marshal_core.authoring.reading.context import Context
from marshal_core.authoring.reading.fillers import Filler
from marshal_core.authoring.reading.glosses import Glosses
from marshal_core.authoring.reading.precedents import Precedents
from marshal_core.authoring.reading.ranker import Option, Ranker
from marshal_core.authoring.reading.unknowns import with_gaps
from marshal_core.authoring.reading.weights import SKIPPED_STEPS, STRANGE, Evidence, whether, which
from marshal_core.model.procedures import Link
from marshal_core.text import english
from marshal_core.text.clauses import Clause, Mood
from marshal_core.text.discourse import NEVER_NAMED
from marshal_core.text.mentions import Sort
from marshal_core.text.parsing import Parse

# In log-odds: how far behind the best a reading may be and still be followed, or be offered as another.
FOLLOWED, _OFFERED = 0.7, 3.0
MOST_FOLLOWED, _MOST_OFFERED = 3, 3
_CLOSE = 1.0  # an exact link with another this near is not sure
_SURE = 5.0  # what exact words are worth
_POSSIBLE, _PENDING = -3.0, 0.15  # an unsure link stays in play, a little behind, for later steps to settle
_CHECKED_BY_THE_AUTHOR = 0.7  # so a link is assumed from one chance in three
_SAID_AGAIN = 1.5  # for a clause that only says more of the action before it
_WITH_STRANGE_WORDS = -1.0  # a partial link that can be done leaves its step unchecked, and so risks less
_CONTRIBUTES, _UNLIKE, _BELONGS, _ON_TOPIC = 0.15, 0.22, 0.42, 0.6  # in cosines
_TELLING = 1.0  # in nats, how rare a thing must be to say by itself what is done
_HOPELESS = -6.0  # below this, a link is not even what the author may have meant
_MOST_CLAUSES, _MOST_OF_A_PLURAL = 12, 8


class ClauseReading(NamedTuple):
    """How one clause is read: as some links, or as none. `others` are the next best."""

    clause: Clause
    options: tuple[Option, ...] = ()
    others: tuple[Option, ...] = ()
    is_partial: bool = False  # whether the words that its link has no place for may change its sense

    @property
    def links(self) -> list[Link]:
        return [option.link for option in self.options]


class Path(NamedTuple):
    """One way to read a step's clauses."""

    score: float
    verdicts: tuple[ClauseReading, ...]

    @property
    def options(self) -> list[Option]:
        return [option for verdict in self.verdicts for option in verdict.options]

    def neighbours(self) -> Iterator[Path]:
        """The paths that read one clause in another way, the likeliest first."""
        swaps = [
            (sum(option.score for option in verdict.options[:1]) - other.score, at, other)
            for at, verdict in enumerate(self.verdicts)
            for other in verdict.others
        ]
        for _, at, other in sorted(swaps, key=itemgetter(0))[:_MOST_OFFERED]:
            verdicts = [verdict._replace(others=()) for verdict in self.verdicts]
            verdicts[at] = ClauseReading(
                verdicts[at].clause, (other._replace(exact=False, remembered=False),)
            )
            yield Path(self.score, tuple(verdicts))


def paths(said: Parse, context: Context, precedents: Precedents, glosses: Glosses | None) -> list[Path]:
    """Best first. Without glosses, only exact and remembered wording links."""
    found = _paths(said, said.clauses, context, precedents, glosses)
    are_orders = said.clauses[1:] and all(clause.mood is Mood.ORDER for clause in said.clauses)
    if glosses and are_orders and all(each.is_partial or not each.options for each in found[0].verdicts):
        # "Print a label and stick it on" says one action, which neither half says alone.
        whole = _paths(said, [_as_one(said.clauses)], context, precedents, glosses)
        return whole if whole[0].options and whole[0].score >= found[0].score else found
    return found


def _paths(
    said: Parse, clauses: Sequence[Clause], context: Context, precedents: Precedents, glosses: Glosses | None
) -> list[Path]:
    beam = [(Path(0, ()), context)]
    for number, clause in enumerate(clauses):
        grown = []
        for path, before in beam:
            here = before.after_links(path.verdicts[-1].links if path.verdicts else ())
            found = [(0.0, ClauseReading(clause))]
            if clause.mood in (Mood.ORDER, Mood.REMINDER) and number < _MOST_CLAUSES:
                ways = (Ranker(said, way, here, precedents) for way in (clause, clause.with_a_verb) if way)
                found = max((_verdicts(way, path, precedents, glosses) for way in ways), key=_best_score)
            grown += [(Path(path.score + score, (*path.verdicts, each)), here) for score, each in found]
        best = nlargest(MOST_FOLLOWED, grown, key=lambda each: each[0].score)
        beam = [each for each in best if each[0].score >= best[0][0].score - FOLLOWED]
    return [path for path, _ in beam]


def _best_score(verdicts: Sequence[tuple[float, ClauseReading]]) -> float:
    return max(score for score, _ in verdicts)


def _as_one(clauses: Sequence[Clause]) -> Clause:
    """Several clauses as one, under the first one's verb."""
    tokens, own, order = (
        tuple(dict.fromkeys(index for part in parts for index in part))
        for parts in zip(*((clause.tokens, clause.own, clause.order) for clause in clauses), strict=True)
    )
    mentions = tuple(dict.fromkeys(mention for clause in clauses for mention in clause.mentions))
    return Clause(Mood.ORDER, clauses[0].verb, tokens, own, mentions, order)


def _share_a_verb(one: Clause, other: Clause) -> bool:
    return bool(one.verb) and one.verb == other.verb


def _verdicts(
    ranker: Ranker, path: Path, precedents: Precedents, glosses: Glosses | None
) -> list[tuple[float, ClauseReading]]:
    clause, last = ranker.clause, path.verdicts[-1] if path.verdicts else None
    done = last.links if last else []
    by_words = ranker.by_words()
    sure = [o for o in by_words if o.exact or (o.remembered and not (glosses and o.evidence["unmet"]))]
    if sure or not glosses:
        gapped = filter(None, (with_gaps(ranker.scope, ranker.said, clause, option) for option in by_words))
        options, odds = _distinct(sure) or list(gapped)[:1], _SURE
        whole = {option.link for option in options}
    else:
        # One verb mostly does the same to each of its objects.
        listed = [link.target for link in last.links] if last and _share_a_verb(last.clause, clause) else []
        ranked = ranker.by_meaning(glosses, _OFFERED, listed)
        options, whole = _distinct(ranked), {o.link for o in ranked if _explains_its_words(o.evidence)}
        odds = whether(options[0].evidence) + _CHECKED_BY_THE_AUTHOR if options else 0
        if options and _is_unsaid(options[0].evidence):
            odds = min(odds, _WITH_STRANGE_WORDS)
    if not options or odds < _HOPELESS:
        return [(0, ClauseReading(clause))]
    best = options[0]
    if not (sure or (last and _share_a_verb(last.clause, clause))) and any(
        option.link in done and option.score > best.score - _OFFERED for option in options
    ):
        again = next(option for option in options if option.link in done)
        # "Undo the nut and lift the wheel off" says one action twice.
        if whether({**again.evidence, "unmet and doubtful": 0}) > max(odds, 0) - _SAID_AGAIN:
            return [(0, ClauseReading(clause._replace(mood=Mood.ASIDE)))]
    if sure and _is_a_toss_up(ranker, best):
        blank = tuple("" if at == best.frame.patient else name for at, name in enumerate(best.link.arguments))
        meant = (best, *_rivals(best))[:_MOST_OFFERED]
        return [(0, ClauseReading(clause, (best._replace(link=Link(best.link.target, blank)),), meant))]
    # Between stories, one in which fewer steps were skipped is the likelier.
    skipped = which({name: best.evidence[name] for name in SKIPPED_STEPS})
    if clause.mood is Mood.REMINDER:  # If another step does it, that step decides.
        odds = min(odds, FOLLOWED / 4) if not skipped else -FOLLOWED
    is_partial = best.link not in whole
    if is_partial and _is_about_something_else(ranker, best):
        return [(0, ClauseReading(clause, others=tuple(options[:_MOST_OFFERED])))]
    if odds <= (_WITH_STRANGE_WORDS if is_partial and not skipped else 0):
        unlinked = ClauseReading(clause, others=tuple(options[:_MOST_OFFERED]))
        if skipped or odds <= _POSSIBLE:
            return [(0, unlinked)]
        pending = ClauseReading(clause, _each(ranker, best, precedents), unlinked.others[1:], is_partial)
        return [(0, unlinked), (_PENDING * min(odds, -1), pending)]
    found = [(0.0, ClauseReading(clause))] if clause.mood is Mood.REMINDER else []
    for option in (each for each in options[:MOST_FOLLOWED] if each.score >= best.score - FOLLOWED):
        others = [other for other in options if other is not option]
        rivals = _rivals(option)
        close = [other.link.arguments for other in others if other.score > option.score - _CLOSE]
        each = _each(ranker, option._replace(rivals=(*option.rivals, *close)), precedents)
        score = max(odds + skipped, odds / 4, 0) + option.score - best.score
        found.append((score, ClauseReading(clause, each, (*rivals[:2], *others)[:_MOST_OFFERED], is_partial)))
        # Which of several alike was meant, a later step may tell.
        for at, rival in enumerate(rivals if len(each) == 1 and option is best else (), 1):
            if _patient(rival) != _patient(option) and not option.evidence["unmet"]:
                rest = (option, *(other for other in rivals if other is not rival))
                found.append(
                    (score - at / 10, ClauseReading(clause, (rival,), rest[:_MOST_OFFERED], is_partial))
                )
    return found


def _each(ranker: Ranker, option: Option, precedents: Precedents) -> tuple[Option, ...]:
    """ "Put the tools back" is done to each of them that is at hand."""
    slot = next((index for index, filler in option.cast.items() if filler.mention.several), None)
    if slot is None:
        return (option,)
    (mention, names), context = option.cast[slot], ranker.context
    spoken = list(context.discourse.spoken)
    if mention.sort is Sort.PRONOUN:
        names = names.intersection(context.discourse.focus)
    elif mention.determiner not in english.SEVERAL or len(names) > _MOST_OF_A_PLURAL:
        names = names.intersection(spoken) or (names if len(names) == 2 else frozenset())
    found = []
    for name in sorted(names, key=lambda name: ((*spoken, name).index(name), name))[: 3 * _MOST_OF_A_PLURAL]:
        cast = {**option.cast, slot: Filler(mention, frozenset({name}))}
        each = Ranker(ranker.said, ranker.clause, context, precedents).option(option.frame, cast, {})
        if all(each.evidence[key] <= option.evidence[key] for key in (*SKIPPED_STEPS, "impossible")):
            found.append(each._replace(score=option.score))
            context = context.after_links([each.link])
    return tuple(found) or (option,)


def _is_unsaid(evidence: Evidence) -> bool:
    """Whether neither the verb nor the things say the action, however well it fits the world."""
    is_unlike = evidence["deed"] < _UNLIKE and evidence["topic"] < _ON_TOPIC
    return is_unlike and evidence.get("rare thing", 0) < _TELLING


def _is_about_something_else(ranker: Ranker, option: Option) -> bool:
    """Whether the clause names none of a link's things, and no step has spoken of what it acts on."""
    patient, is_named = _patient(option), option.evidence.get("named") or option.evidence.get("hinted")
    return bool(patient) and not is_named and ranker.discourse.distance(patient) > NEVER_NAMED


def _explains_its_words(evidence: Evidence) -> bool:
    """Whether each strange word helps to say the action, belongs with it, or is much like an argument."""
    count = sum(evidence.get(name, 0) for name in STRANGE)
    fit = evidence.get("strange object's fit", 0) + evidence.get("strange words' fit", 0)
    is_alike = evidence.get("guess's likeness", 0) >= _BELONGS * evidence.get("guessed", 0)
    is_fitting = fit >= _BELONGS * count or evidence["deed in strange words"] >= _CONTRIBUTES
    is_in_a_noun = evidence["faint verb"] > _CONTRIBUTES
    # As in "the laptop breaker", where no step has spoken of a breaker.
    is_another = evidence.get("strange adjective") and evidence["patient's distance"] > NEVER_NAMED
    is_another = is_another and not evidence["unmet"]  # If none of them would do, that is worth a fault.
    is_aside = evidence.get("patient after a preposition", 0) > 1 and not count  # "Lean on the pump"
    has_no_place = evidence.get("object left out") or evidence["unrelated thing"]
    return is_alike and is_fitting and not (is_in_a_noun or is_another or is_aside or has_no_place)


def _rivals(option: Option) -> list[Option]:
    return [option._replace(link=Link(option.link.target, arguments)) for arguments in option.rivals]


def _is_a_toss_up(ranker: Ranker, option: Option) -> bool:
    """As "the pump" is where either of two would do, and no step has spoken of one."""
    filler = option.cast.get(option.frame.patient or 0)
    if option.evidence["unmet"] or (filler and filler.mention.determiner in english.INDEFINITE):
        return False
    return bool(option.evidence["rival patients"]) and ranker.discourse.distance(_patient(option)) == 1


def _patient(option: Option) -> str:
    return "" if option.frame.patient is None else option.link.arguments[option.frame.patient]


def _distinct(options: Iterable[Option]) -> list[Option]:
    best: dict[Link, Option] = {}
    for option in options:
        best.setdefault(option.link, option)
    return list(best.values())
