"""The links that one clause may mean, ranked by its meaning, its things and the world at its step.

A link's score is the sum of its evidence, weighted. Linking nothing scores 0.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

from marshal_core.authoring.reading.context import Context
from marshal_core.authoring.reading.grounding import Grounding, groundings
from marshal_core.authoring.reading.likening import Glosses, Likeness
from marshal_core.authoring.reading.precedents import Precedent, Precedents, things_of
from marshal_core.authoring.reading.weights import Evidence, score_of
from marshal_core.model.procedures import Link, StepKind
from marshal_core.simulation.checking import Situation
from marshal_core.simulation.conditions import holds
from marshal_core.text import english
from marshal_core.text.clauses import Clause
from marshal_core.text.frames import Frame
from marshal_core.text.matching import left_over, said_name, suits
from marshal_core.text.mentions import ASIDE, NEW, SUBJECT, Mention, Sort
from marshal_core.text.nouns import FEW, NOTHING, Names
from marshal_core.text.openers import opener
from marshal_core.text.parsing import ALSO_VERBS, Parse
from marshal_core.text.tokens import name_stems

_MOST_ACTIONS = 8  # that are tried for their meaning alone
_MOST_CASTS = 3
_MOST_MENTIONS = 12
# The cost, in unmet needs, of a thing that was never spoken of: as what is acted on, and otherwise.
_STRANGE_PATIENT, _STRANGE_THING = 1.5, 0.3
_SPARE = 0.3  # of the cost of a strange thing, for a spare where the words do not ask for one
_SAME_AGAIN = 0.8
_POINTED_AT = 0.4  # the greatest distance of what a pronoun may mean

# Each slot with the mention that fills it, and the names that it may then take.
Cast = dict[int, tuple[Mention, Names]]


class Option(NamedTuple):
    """A link for a clause. It is `exact` if it accounts for every word, and `remembered` if confirmed before."""

    score: float
    link: Link
    frame: Frame
    cast: Cast
    evidence: Evidence
    rivals: tuple[tuple[str, ...], ...]  # other arguments that are nearly as likely
    exact: bool
    remembered: bool


class Ranker:
    """Without glosses, it offers only the actions whose own words, or a confirmed phrase, the clause has."""

    def __init__(
        self, said: Parse, clause: Clause, context: Context, precedents: Precedents, glosses: Glosses | None
    ) -> None:
        self.said, self.clause, self.context, self.glosses = said, clause, context, glosses
        self.discourse, self.scope = context.discourse, context.discourse.scope
        self.frames, self.precedents = self.scope.lexicon.frames, precedents.of(said, clause)
        self.mentions = clause.mentions[:_MOST_MENTIONS]
        self._named = (
            self.frames.by_verb.get(said.sentence.tokens[clause.verb[0]].stem, ()) if clause.verb else ()
        )
        self.stems = {said.sentence.tokens[index].stem for index in clause.tokens}

    def plain(self) -> list[Option]:
        """Those that need no meaning, best first: exact or remembered, or exact but for unknown things."""
        options = [option for each in sorted(self.precedents, key=repr) for option in self._remembered(each)]
        for frame in self._named:
            if said_name(self.scope, self.said, self.clause, frame):
                options += [self.option(frame, cast, evidence) for cast, evidence in self._casts(frame, None)]
        return sorted(options, key=lambda option: (not (option.exact or option.remembered), -option.score))

    def by_meaning(self, margin: float = math.inf, only: Collection[str] = ()) -> list[Option]:
        """Best first. Those that cannot come within the margin of the best, or of nothing, are left out."""
        assert self.glosses is not None
        alike = self.glosses.likenesses(self.said, self.clause)
        if self.context.last and self.context.last.target in alike and self._is_the_same_again:
            alike = {self.context.last.target: Likeness(_SAME_AGAIN, _SAME_AGAIN, _SAME_AGAIN)}
        best = Likeness(*map(max, zip(*alike.values(), strict=True))) if alike else Likeness(0, 0, 0)
        names = {
            *nlargest(_MOST_ACTIONS, alike, key=lambda name: alike[name].deed),
            *nlargest(_MOST_ACTIONS // 2, alike, key=lambda name: alike[name].topic),
            *(frame.ref.name for frame in self._named),
            *(precedent.action for precedent in self.precedents),
        }
        tried = []
        for frame in (self.frames.actions[name] for name in sorted(alike.keys() & (only or names))):
            if self._only_checks and self.frames.is_reversible(frame):
                continue  # "Verify that the valve is wide open" does not open it.
            own = self._of_meaning(frame, alike[frame.ref.name], best)
            tried += [
                (frame, cast, {**own, **evidence}) for cast, evidence in self._casts(frame, self.glosses)
            ]
        options, floor = list[Option](), 0.0
        for frame, cast, evidence in sorted(tried, key=lambda each: -score_of(each[2])):
            if score_of(evidence) < floor - margin:  # The world only ever counts against a link.
                break
            options.append(self.option(frame, cast, evidence))
            floor = max(floor, options[-1].score)
        return sorted(options, key=lambda option: -option.score)

    def _of_meaning(self, frame: Frame, likeness: Likeness, best: Likeness) -> Evidence:
        spelled = max(
            sum(word in self.stems for word in said) / len(said) for said in frame.spellings or (("",),)
        )
        return {
            "link": 1,
            "deed": likeness.deed,
            "deed behind the best": best.deed - likeness.deed,
            "topic": likeness.topic,
            "topic behind the best": best.topic - likeness.topic,
            "words of the name": spelled,
            "verb of the name": frame in self._named,
            "result's topic": likeness.result,
            "precedent": any(precedent.action == frame.ref.name for precedent in self.precedents),
            "no verb": not self.clause.verb,
            "a check that changes things": self._only_checks and bool(frame.deletes),
        }

    def _casts(self, frame: Frame, glosses: Glosses | None) -> list[tuple[Cast, Evidence]]:
        """The best ways to give slots to the mentions."""
        own = {word for said in frame.spellings for word in said}
        beam: list[tuple[float, Cast, Counter[str]]] = [(0, {}, Counter())]
        for mention in self.mentions:
            words = {self.said.sentence.tokens[index].stem for index in mention.tokens}
            ways = list(self._fillings(frame, mention, glosses))
            ways.append((None, NOTHING, {} if words <= own else self._left_out(frame, mention, glosses)))
            grown = []
            for total, cast, evidence in beam:
                for index, names, more in ways:
                    if index not in cast:
                        late = index is not None and _is_out_of_order(frame, cast, index, mention)
                        more = {**more, "out of order": 1} if late else more
                        filled = cast if index is None else {**cast, index: (mention, names)}
                        grown.append((total + score_of(more), filled, _added(evidence, more)))
            beam = nlargest(2 * _MOST_CASTS, grown, key=lambda each: each[0])
        return [(cast, dict(evidence)) for _, cast, evidence in beam[:_MOST_CASTS]]

    def _fillings(
        self, frame: Frame, mention: Mention, glosses: Glosses | None
    ) -> Iterator[tuple[int | None, Names, Evidence]]:
        role = mention.role
        qualifies = role == "of" and any(other.tokens[0] == mention.tokens[-1] + 1 for other in self.mentions)
        for index, slot in enumerate(frame.slots):
            placing: dict[str, float] = {}
            if not suits(frame, index, mention):
                if slot.agent and (role or mention.sort is Sort.PRONOUN):
                    continue
                placing[
                    "near" if role in ("near", ASIDE) else "wrong role" if role else "object in another slot"
                ] = 1
            elif role:
                placing["right role"] = role in (slot.role, SUBJECT) or (role == "with" and slot.tool)
                placing["patient after a preposition"] = index == frame.patient and role != "of"
            if mention.sort is Sort.PRONOUN:
                if names := self.scope.fitting(self._pointed_at(mention), slot.categories):
                    yield index, names, {"pronoun": 1, **placing}
                continue
            if names := self.scope.fitting(mention.names, slot.categories):
                yield index, names, {"named" if mention.sort is Sort.NAMED else "hinted": 1, **placing}
            # A plain noun may be some name's, and yet mean another thing, as "the lid" may mean a cover.
            is_vague = mention.sort is not Sort.NAMED or (
                len(mention.tokens) == 1 and not self._is_at_hand(names)
            )
            if glosses and is_vague and role not in (ASIDE, "for") and not (slot.agent or qualifies):
                likeness, guessed = self._guess(glosses, mention, slot.categories)
                if guessed - names:
                    guess = {
                        "guessed": 1,
                        "guess's likeness": likeness,
                        "guessed though named": mention.sort is Sort.NAMED,
                    }
                    yield index, guessed - names, {**guess, **placing}

    def _is_at_hand(self, names: Names) -> bool:
        return len(names) > FEW or any(self.discourse.distance(name) < 1 for name in names)

    def _guess(self, glosses: Glosses, mention: Mention, categories: tuple[str, ...]) -> tuple[float, Names]:
        """By the meaning of its nouns. Its numbers and letters must be the thing's own."""
        first = mention.tokens[0]
        for other in reversed(self.mentions):  # with the words that qualify it: "hard drive"
            first = other.tokens[0] if other.role == "of" and other.tokens[-1] == first - 1 else first
        indexes = (*range(first, mention.tokens[0]), *mention.tokens)
        tokens = [self.said.sentence.tokens[index] for index in indexes]
        nouns = " ".join(token.word for token in tokens if not english.is_serial(token.word))
        if not nouns or (
            mention.sort is Sort.NAMED and len(mention.names) == 1 and tokens[0].text[0].isupper()
        ):
            return 0, NOTHING
        likeness, names = glosses.alike(
            nouns, categories, mention.names if mention.sort is Sort.NAMED else NOTHING
        )
        serials = {token.stem for token in tokens if english.is_serial(token.word)}
        return likeness, frozenset(n for n in names if serials <= {*name_stems(n)}) if serials else names

    def _left_out(self, frame: Frame, mention: Mention, glosses: Glosses | None) -> Evidence:
        """Against a mention that fills no slot."""
        if mention.role == ASIDE or (mention.sort is Sort.PRONOUN and mention.role == SUBJECT):
            return {}
        if mention.sort is Sort.MISSING:
            return {"no such thing": 1}
        if mention.sort in (Sort.NAMED, Sort.PRONOUN):
            return {"object left out" if not mention.role else "thing left out": 1}
        if mention.role not in ("", "with"):
            return {"strange words": 1}
        part = glosses.part(self.said.passage(mention.tokens).lower(), frame.ref.name) if glosses else 0
        return {"strange tool": 1} if mention.role else {"strange object": 1, "strange object's fit": part}

    def _pointed_at(self, mention: Mention) -> Names:
        if mention.determiner in ("he", "she", "they", "him", "you", "we") and mention.role == SUBJECT:
            return frozenset(self.discourse.doers[:1])
        return self._at_hand

    @cached_property
    def _only_checks(self) -> bool:
        """Whether the clause says to verify, record or wait."""
        start = (
            self.said.sentence.tokens[self.clause.verb[0]].start if self.clause.verb else len(self.said.text)
        )
        opening = opener(self.said.text, start)
        return opening is not None and opening.kind in ALSO_VERBS - {StepKind.CALL}

    @cached_property
    def _is_the_same_again(self) -> bool:
        """As in "Do the same for tank 2" and "Likewise pump B"."""
        opening = [self.said.sentence.word(index) for index in sorted(self.clause.own)[:3]]
        again = [word for word in opening if word not in ("do", "the", "now", "then")][:1]
        return again in (["same"], ["ditto"], ["repeat"]) or (again == ["likewise"] and not self.clause.verb)

    @cached_property
    def _at_hand(self) -> Names:
        near = (name for name in self.discourse.spoken if self.discourse.distance(name) <= _POINTED_AT)
        return frozenset({*near, *self.discourse.focus}).difference(self.discourse.doers)

    def _remembered(self, precedent: Precedent) -> Iterator[Option]:
        frame, cast = self.frames.actions[precedent.action], Cast()
        for mention, thing in zip(things_of(self.clause), precedent.things, strict=True):
            if isinstance(thing, int) and (
                names := self.scope.fitting(mention.names, frame.slots[thing].categories)
            ):
                cast[thing] = mention, names
            elif thing != mention.names:
                return
        for mention in (
            m for m in self.mentions if m.role == SUBJECT and m.names and frame.agent is not None
        ):
            cast[frame.agent or 0] = (
                mention,
                self.scope.fitting(mention.names, frame.slots[frame.agent or 0].categories),
            )
        option = self.option(frame, cast, {"precedent": 1})
        patient = "" if frame.patient is None else option.link.arguments[frame.patient]
        alike = precedent.kinds is None or self.scope.is_a(patient, precedent.kinds)
        # The same words may mean another action where this one cannot be done.
        if (
            alike
            and all(option.link.arguments)
            and not (option.evidence["unmet"] or option.evidence["impossible"])
        ):
            yield option._replace(remembered=True)

    def option(self, frame: Frame, cast: Cast, evidence: Evidence) -> Option:
        placed = [mention for mention, _ in cast.values()]
        loose = [m for m in self.mentions if m not in placed and m.sort is Sort.NAMED and m.role != ASIDE]
        domains = self._domains(frame, cast, loose)
        found = [self._grounded(frame, cast, domains, here) for here in self.context.situations]
        best, *rivals = found[0]
        arguments = self._agreed(
            [(here, each[0].arguments) for here, each in zip(self.context.situations, found, strict=True)]
        )
        related = sum(
            bool(self._related(frozenset(best.arguments), m.names)) for m in loose if m.role != "near"
        )
        patient = "" if frame.patient is None else arguments[frame.patient]
        unsaid = frame.patient is not None and frame.patient not in cast
        evidence = {
            **evidence,
            "unmet": min(best.unmet, 1),
            "more unmet": math.log(max(best.unmet, 1)),
            "impossible": best.impossible,
            "unrelated thing": len(loose) - related,
            "patient unsaid": unsaid,
            "patient's distance": self.discourse.distance(patient)
            * (len(cast.get(frame.patient or 0, (0, ()))[1]) != 1),
            "thing's distance": sum(
                self.discourse.distance(arguments[i])
                for i, (_, names) in cast.items()
                if i != frame.patient and len(names) > 1
            ),
            "already so": best.unmet > 0 and self._changes_nothing(frame, best.arguments),
            "rivals": bool(rivals),
        }
        link = Link(frame.ref.name, arguments)
        others = [
            name for m in loose if m.role in ("with", SUBJECT) and len(m.names) == 1 for name in m.names
        ]
        exact = frame in self._named and not left_over(
            self.scope, self.said, self.clause, frame, arguments, others
        )
        return Option(
            score_of(evidence), link, frame, cast, evidence, tuple(r.arguments for r in rivals), exact, False
        )

    def _changes_nothing(self, frame: Frame, arguments: Sequence[str]) -> bool:
        """Authors skip steps far more often than they write one twice."""
        state = self.context.situations[0].state
        binding = {slot.name: name for slot, name in zip(frame.slots, arguments, strict=True)}
        return holds(state, self.scope.ontology.actions[frame.ref.name].effect, binding) is True

    def _domains(self, frame: Frame, cast: Cast, loose: Sequence[Mention]) -> dict[int, Names]:
        domains = {index: names for index, (_, names) in cast.items()}
        domains |= {index: names for index, names in self._doer(frame) if index not in cast}
        # A word or a number that fills no slot may still say which one is meant: "the port genset".
        for mention in (m for m in self.mentions if all(m is not placed for placed, _ in cast.values())):
            words = {self.said.sentence.tokens[index].stem for index in mention.tokens}
            for index, (placed, _) in cast.items() if mention.role == "of" else ():
                if abs(placed.tokens[0] - mention.tokens[-1]) < 3 and 1 < len(domains[index]) <= FEW:
                    fitting = frozenset(n for n in domains[index] if words <= {*name_stems(n)})
                    domains[index] = fitting or domains[index]
        # "The pump in the galley" is one that a fact ties to the galley, and so is what "at the fan" is about.
        for mention in (m for m in loose if m.role not in ("near", SUBJECT, "with")):
            named = frozenset({self.discourse.sole(mention, ())}) - {""} or mention.names
            for index in {*domains, frame.patient} - {frame.agent}:
                if index is not None:
                    names = domains.get(index) or self.scope.nouns.within(None, frame.slots[index].categories)
                    if len(names) > 1 and (related := self._related(names, named)):
                        domains[index] = related
        if (
            frame.patient is not None
            and frame.patient not in cast
            and any(m.sort is Sort.MISSING for m in self.mentions)
        ):
            domains[frame.patient] = NOTHING
        return domains

    def _doer(self, frame: Frame) -> Iterator[tuple[int, Names]]:
        """The slot for whoever is at work. It stays blank for somebody that the ontology does not have."""
        for doer in self.discourse.doers[:1]:
            fits = [
                i for i, s in enumerate(frame.slots) if s.categories and self.scope.is_a(doer, s.categories)
            ]
            if frame.agent is None:
                yield from ((index, frozenset({doer})) for index in fits[:1] if index != frame.patient)
            elif frame.agent in fits or (self.said.actor.name and self.scope.is_a(doer, ())):
                yield frame.agent, frozenset({doer})
            elif not self.scope.is_a(doer, ()):
                able = self.scope.nouns.within(None, frame.slots[frame.agent].categories)
                yield frame.agent, able if len(able) == 1 else NOTHING

    def _grounded(
        self, frame: Frame, cast: Cast, domains: Mapping[int, Names], here: Situation
    ) -> list[Grounding]:
        patient = None if frame.patient is None else frame.slots[frame.patient].name
        said = {frame.slots[index].name: mention for index, (mention, _) in cast.items()}
        fixed = {frame.slots[index].name for index, names in domains.items() if len(names) == 1}
        chosen = {str(value): name for name, value in here.binding.items()}
        wants_a_spare, distance, is_spare = (
            not NEW.isdisjoint(self.stems),
            self.discourse.distance,
            self.scope.is_spare,
        )

        def preference(variable: str, value: str) -> float:
            if variable in fixed:
                return 0.0
            far = min(distance(value), distance(chosen[value])) if value in chosen else distance(value)
            if (mention := said.get(variable)) and mention.determiner in english.INDEFINITE:
                return 0.0
            if variable != patient:
                return _STRANGE_THING * far
            return _STRANGE_PATIENT * far + _SPARE * (is_spare(value) and not wants_a_spare and far > 0)

        bound: dict[str, Collection[str]] = {
            frame.slots[index].name: {str(here.binding.get(n, n)) for n in names} if here.binding else names
            for index, names in domains.items()
        }
        return groundings(here.state, frame, bound, preference)

    def _agreed(self, found: Sequence[tuple[Situation, tuple[str, ...]]]) -> tuple[str, ...]:
        """The one value, or the procedure's parameter, that each argument has in every situation."""
        agreed = []
        for index, first in enumerate(found[0][1]):
            same = [
                n for n in found[0][0].binding if all(here.binding[n] == args[index] for here, args in found)
            ]
            constant = all(arguments[index] == first for _, arguments in found)
            agreed.append(same[0] if len(same) == 1 else first if constant else "")
        return tuple(agreed)

    def _related(self, names: Names, others: Names) -> Names:
        """Those of the names that a fact ties to one of the others."""
        about = self.scope.ontology.facts_about
        if len(others) > FEW:
            return NOTHING
        if len(names) < len(others):
            return frozenset(n for n in names if any(not others.isdisjoint(fact.names) for fact in about(n)))
        return names.intersection(name for other in others for fact in about(other) for name in fact.names)


def _added(evidence: Counter[str], more: Evidence) -> Counter[str]:
    total = evidence.copy()
    total.update(more)
    return total


def _is_out_of_order(frame: Frame, cast: Cast, index: int, mention: Mention) -> bool:
    """Of two slots for the same kind of thing, the first mention takes the first, unless its role says not."""
    twins = (at for at in cast if frame.slots[at].categories == frame.slots[index].categories)
    return mention.role not in ("from", "to") and any(at > index for at in twins)
