"""The links that one clause may mean, ranked by its meaning, its things and the world at its step."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from heapq import nlargest
from typing import NamedTuple

from marshal_core.authoring.reading.context import Context
from marshal_core.authoring.reading.fillers import Cast, Caster, Filler
from marshal_core.authoring.reading.glosses import Glosses, Likeness
from marshal_core.authoring.reading.grounding import Grounding, groundings
from marshal_core.authoring.reading.precedents import Precedent, Precedents, things_of
from marshal_core.authoring.reading.weights import SKIPPED_STEPS, STRANGE, Evidence, which
from marshal_core.model.procedures import Link, StepKind
from marshal_core.simulation.checking import Situation
from marshal_core.simulation.conditions import holds
from marshal_core.text import english
from marshal_core.text.clauses import Clause
from marshal_core.text.discourse import NEVER_NAMED
from marshal_core.text.frames import Frame
from marshal_core.text.matching import left_over, said_name
from marshal_core.text.mentions import ASIDE, NEW, SUBJECT, Mention, Sort
from marshal_core.text.nouns import FEW, NOTHING, Names
from marshal_core.text.openers import opener
from marshal_core.text.parsing import ALSO_VERBS, Parse
from marshal_core.text.tokens import name_stems

_MOST_BY_DEED, _MOST_BY_TOPIC = 9, 3  # actions that are tried for their meaning alone
_MOST_BY_THING = 4  # and because no others take a thing that is named
_RIVAL = 3.0  # in log-odds, how far behind the best another action still casts doubt on it
# Costs, in unmet needs: of a thing that was never spoken of, as what is acted on and otherwise, and of a
# spare where the words do not ask for one.
_STRANGE_PATIENT, _STRANGE_THING, _SPARE = 1.5, 0.3, 0.3
_PASSED_OVER = 0.4
_FAINT = 0.6  # a cosine below which a deed is seldom the same one
_FAINT_VERB = 0.4  # likewise without the nouns, as in "Log the removal of the pump"
_OUT_OF_REACH = 4.0  # beyond the margin, how far behind the best meaning another is not worth casting
_STRANGE_DOUBT = 0.3  # what strange words take from a cosine
_PART = 0.6  # how well "the lid" goes with open_cover, at least
_SAME_AGAIN = Likeness(0.8, 0.5, 0.8, 0.8, 0.5)


class Option(NamedTuple):
    """A link for a clause. It is `exact` if it accounts for every word."""

    score: float
    link: Link
    frame: Frame
    cast: Cast
    evidence: Evidence
    rivals: tuple[tuple[str, ...], ...]  # other arguments that are nearly as likely
    exact: bool
    remembered: bool = False  # whether an author has confirmed that the phrase means this


class Ranker:
    """Ranks the links for one clause in one context."""

    def __init__(self, said: Parse, clause: Clause, context: Context, precedents: Precedents) -> None:
        self.said, self.clause, self.context = said, clause, context
        self.discourse, self.scope = context.discourse, context.discourse.scope
        self.frames, self.precedents = self.scope.lexicon.frames, precedents.of(said, clause)
        self._caster, tokens = Caster(said, clause, self.discourse, None), said.sentence.tokens
        self._stems = {tokens[index].stem for index in clause.tokens}
        named = self.frames.by_verb.get(tokens[clause.verb[0]].stem, ()) if clause.verb else ()
        self._by_verb = [frame for frame in named if frame.ref.name in self.frames.modelled]

    def by_words(self) -> list[Option]:
        """Those that a confirmed phrase or an action's own words give, the exact and remembered first."""
        options = [option for each in sorted(self.precedents, key=repr) for option in self._remembered(each)]
        for frame in self._by_verb:
            if said_name(self.scope, self.said, self.clause, frame):
                options += [self.option(frame, *each) for each in self._caster.casts(frame)]
        return sorted(options, key=lambda option: (not (option.exact or option.remembered), -option.score))

    def by_meaning(
        self, glosses: Glosses, margin: float = math.inf, listed: Collection[str] = ()
    ) -> list[Option]:
        """Best first, down to the margin behind the best. `listed` are its verb's actions so far."""
        alike, last = glosses.likenesses(self.said, self.clause), self.context.last
        if last and last.target in alike and self._is_the_same_again:
            alike = {last.target: _SAME_AGAIN}
        takers = (glosses.takers(m.names) for m in self.clause.mentions if m.sort is Sort.NAMED)
        names = {
            *listed,
            *(name for each in takers if len(each) <= _MOST_BY_THING for name in each),
            *nlargest(_MOST_BY_DEED, alike, key=lambda name: alike[name].deed),
            *nlargest(_MOST_BY_TOPIC, alike, key=lambda name: alike[name].topic),
            *(frame.ref.name for frame in self._by_verb),
            *(precedent.action for precedent in self.precedents),
        }
        best_topic = max((likeness.topic for likeness in alike.values()), default=0)
        caster, tried = Caster(self.said, self.clause, self.discourse, glosses), []
        frames = [self.frames.actions[name] for name in sorted(alike.keys() & names)]
        # "Verify that the valve is wide open" does not open it.
        frames = [frame for frame in frames if not (self._only_checks and self.frames.is_reversible(frame))]
        meant = [(frame, self._of_meaning(frame, alike[frame.ref.name], best_topic)) for frame in frames]
        meant = [(frame, {**own, "listed": frame.ref.name in listed}) for frame, own in meant]
        least = max((which(own) for _, own in meant), default=0) - margin - _OUT_OF_REACH
        for frame, own in (each for each in meant if which(each[1]) > least):
            for cast, more in caster.casts(frame):
                tried.append((which(evidence := {**own, **more}), frame, cast, evidence))
        options, highest = list[Option](), -math.inf
        for hoped, frame, cast, evidence in sorted(tried, key=lambda each: -each[0]):
            if hoped < highest - margin:
                break
            if not _is_far_fetched(option := self.option(frame, cast, evidence)):
                options.append(option)
                highest = max(highest, option.score)
        return _with_doubt(
            sorted((o for o in options if o.score >= highest - margin), key=lambda o: -o.score)
        )

    def option(self, frame: Frame, cast: Cast, evidence: Evidence) -> Option:
        """With the arguments that the cast leaves open filled in."""
        placed, situations = [filler.mention for filler in cast.values()], self.context.situations
        loose = [m for m in self._caster.mentions if m not in placed and m.role != ASIDE]
        things = [mention for mention in loose if self._caster.is_a_thing(mention)]
        domains = self._domains(frame, cast, loose)
        (best, *rivals), *others = (self._grounded(frame, cast, domains, here) for here in situations)
        arguments = _agreed(situations, [best.arguments, *(found[0].arguments for found in others)])
        involved = frozenset(name for at, name in enumerate(best.arguments) if at != frame.agent)
        distances = {at: self.discourse.distance(name) for at, name in enumerate(arguments)}
        vague = {at for at, filler in cast.items() if len(filler.names) > 1}
        unsaid = frame.patient is not None and frame.patient not in cast
        evidence = {
            **evidence,
            "unrelated thing": sum(not self._related(involved, self._meant(mention)) for mention in things),
            "patient unsaid": unsaid,
            "patient's distance": distances.get(frame.patient or 0, 0) * (unsaid or frame.patient in vague),
            "thing's distance": sum(distances[at] for at in vague - {frame.patient}),
            "blank": arguments.count(""),
            "rivals": bool(rivals),
            "rival patients": any(
                r.arguments[frame.patient or 0] != best.arguments[frame.patient or 0] for r in rivals
            ),
            "impossible": best.impossible,
            "already so": best.unmet > 0 and self._changes_nothing(frame, best.arguments),
            "unmet": min(best.unmet, 1),
            "more unmet": math.log(max(best.unmet, 1)),
        }
        # A skipped step explains why a clear order cannot be done, and is no excuse for a doubtful one.
        doubt = 1 - evidence.get("deed", 1) + _STRANGE_DOUBT * any(evidence.get(name) for name in STRANGE)
        evidence = {**evidence, "unmet and doubtful": doubt * math.log(1 + best.unmet)}
        helpers = [
            name for m in loose if m.role in ("with", SUBJECT) and len(m.names) == 1 for name in m.names
        ]
        exact = frame in self._by_verb and not left_over(
            self.scope, self.said, self.clause, frame, arguments, helpers
        )
        link = Link(frame.ref.name, arguments)
        return Option(which(evidence), link, frame, cast, evidence, tuple(r.arguments for r in rivals), exact)

    def _of_meaning(self, frame: Frame, likeness: Likeness, best_topic: float) -> Evidence:
        shares = (len(self._stems.intersection(spelling)) / len(spelling) for spelling in frame.spellings)
        return {
            "link": 1,
            "deed": likeness.deed,
            "faint deed": max(_FAINT - likeness.deed, 0),
            "deed in a reason": likeness.deed - likeness.plain,
            "deed in strange words": max(likeness.plain - likeness.bare, 0),
            "faint verb": max(_FAINT_VERB - likeness.bare, 0),
            "topic": likeness.topic,
            "topic behind the best": best_topic - likeness.topic,
            "result's topic": likeness.result,
            "words of the name": max(shares, default=0),
            "precedent": any(precedent.action == frame.ref.name for precedent in self.precedents),
            "a check that changes things": self._only_checks and bool(frame.deletes),
        }

    @cached_property
    def _only_checks(self) -> bool:
        """Whether the clause says to verify, record or wait. To "check out" a tool is none of those."""
        verb, sentence = self.clause.verb, self.said.sentence
        opening = opener(self.said.text, sentence.tokens[verb[0]].start) if verb else None
        is_phrasal = bool(verb) and sentence.word(verb[0] + 1) in ("in", "out")
        return opening is not None and opening.kind in ALSO_VERBS - {StepKind.CALL} and not is_phrasal

    @cached_property
    def _is_the_same_again(self) -> bool:
        """As in "Do the same for tank 2" and "Likewise pump B"."""
        words = (self.said.sentence.word(index) for index in self.clause.own)
        first = next((word for word in words if word not in ("do", "the", "now", "then")), "")
        return first in ("same", "ditto", "repeat") or (first == "likewise" and not self.clause.verb)

    def _remembered(self, precedent: Precedent) -> Iterator[Option]:
        frame, cast = self.frames.actions[precedent.action], Cast()
        roles: list[tuple[Mention, int | Names]] = [
            *zip(things_of(self.clause), precedent.things, strict=True)
        ]
        if frame.agent is not None:
            roles += [(m, frame.agent) for m in self.clause.mentions if m.role == SUBJECT and m.names]
        for mention, thing in roles:
            if isinstance(thing, int):
                cast[thing] = Filler(
                    mention, self.scope.fitting(mention.names, frame.slots[thing].categories)
                )
            if not (cast[thing].names if isinstance(thing, int) else thing == mention.names):
                return
        option = self.option(frame, cast, {"precedent": 1})
        arguments, evidence = option.link.arguments, option.evidence
        is_alike = precedent.kinds is None or self.scope.is_a(arguments[frame.patient or 0], precedent.kinds)
        # The same words may mean another action where this one cannot be done.
        if is_alike and all(arguments) and not evidence["impossible"]:
            yield option._replace(remembered=True)

    def _domains(self, frame: Frame, cast: Cast, loose: Sequence[Mention]) -> dict[int, Names]:
        """What the words leave open for each slot that they say anything of."""
        domains = dict(self._doer(frame)) | {index: filler.names for index, filler in cast.items()}

        def narrow(index: int, keep: Callable[[Names], Names]) -> None:
            names = domains.get(index) or self.scope.nouns.within(None, frame.slots[index].categories)
            if index != frame.agent and len(names) > 1 and (kept := keep(names)):
                domains[index] = kept

        for mention in loose:
            noun, words = self._caster.qualified(mention), self._caster.stems(mention)
            for index in (index for index, filler in cast.items() if filler.mention is noun):
                narrow(index, partial(_most_alike, words))  # "the port genset"
            if mention.sort is Sort.NAMED and mention.role not in ("near", SUBJECT, "with"):
                # "The pump in the galley" is one that a fact ties to the galley.
                for index in {*cast, *([] if frame.patient is None else [frame.patient])}:
                    narrow(index, partial(self._related, others=self._meant(mention)))
            if mention.sort is Sort.MISSING and frame.patient is not None and frame.patient not in cast:
                domains[frame.patient] = NOTHING
        for index in frame.unconstrained - {*domains, frame.patient, frame.agent}:
            names = self.scope.nouns.within(None, frame.slots[index].categories)
            domains[index] = names if len(names) == 1 else NOTHING
        return domains | dict(self._named_by_verb(frame, domains))

    def _named_by_verb(self, frame: Frame, domains: Mapping[int, Names]) -> Iterator[tuple[int, Names]]:
        """To "bag" a thing is to put it in a bag."""
        verb, nouns = (
            self.said.sentence.tokens[self.clause.verb[0]].stem if self.clause.verb else "",
            self.scope.nouns,
        )
        for index, slot in enumerate(frame.slots if nouns.is_head(verb) else ()):
            is_open = slot.changed and not (domains.get(index) or slot.agent or index == frame.patient)
            if is_open and (names := nouns.within(nouns.described([verb]), slot.categories)):
                yield index, _most_alike(self._stems, names) or names

    def _doer(self, frame: Frame) -> Iterator[tuple[int, Names]]:
        """The slot for whoever is at work. It stays blank for somebody that the ontology does not have."""
        scope = self.scope
        for doer in self.discourse.doers[:1]:
            fits = [
                i
                for i, slot in enumerate(frame.slots)
                if slot.categories and scope.is_a(doer, slot.categories)
            ]
            if frame.agent is None:
                yield from ((index, frozenset({doer})) for index in fits[:1] if index != frame.patient)
            elif frame.agent in fits or (self.said.actor.name and scope.is_a(doer, ())):
                yield frame.agent, frozenset({doer})
            elif not scope.is_a(doer, ()):
                able = scope.nouns.within(None, frame.slots[frame.agent].categories)
                yield frame.agent, able if len(able) == 1 else NOTHING

    def _grounded(
        self, frame: Frame, cast: Cast, domains: Mapping[int, Names], here: Situation
    ) -> list[Grounding]:
        slots, distance, is_spare = frame.slots, self.discourse.distance, self.scope.is_spare
        patient = None if frame.patient is None else slots[frame.patient].name
        free = {slots[index].name for index, names in domains.items() if len(names) == 1}
        free |= {
            slots[i].name for i, (mention, _) in cast.items() if mention.determiner in english.INDEFINITE
        }
        parameters = {str(value): name for name, value in here.binding.items()}
        pronouns = {slots[i].name for i, (mention, _) in cast.items() if mention.sort is Sort.PRONOUN}
        pronouns |= {patient} if patient and frame.patient not in cast else set()  # as in "Undo the bolts"
        focus = self.discourse.focus
        spare = _SPARE * NEW.isdisjoint(self._stems)

        def preference(variable: str, value: str) -> float:
            if variable in free:
                return 0.0
            far = (
                min(distance(value), distance(parameters[value])) if value in parameters else distance(value)
            )
            if variable in pronouns:  # "It" is the very last thing, unless that cannot be.
                return _STRANGE_PATIENT * (far + _PASSED_OVER * (parameters.get(value, value) not in focus))
            if variable != patient:
                return _STRANGE_THING * far
            return _STRANGE_PATIENT * far + (spare if far and is_spare(value) else 0)

        bound: dict[str, Collection[str]] = {
            slots[index].name: {str(here.binding.get(name, name)) for name in names} if parameters else names
            for index, names in domains.items()
        }
        return groundings(here.state, frame, bound, preference)

    def _changes_nothing(self, frame: Frame, arguments: Sequence[str]) -> bool:
        """Authors skip steps far more often than they write one twice."""
        binding = {slot.name: name for slot, name in zip(frame.slots, arguments, strict=True)}
        effect = self.scope.ontology.actions[frame.ref.name].effect
        return holds(self.context.situations[0].state, effect, binding) is True

    def _meant(self, mention: Mention) -> Names:
        """Those of its names that have been spoken of, or else all."""
        return mention.names.intersection(self.discourse.spoken) or mention.names

    def _related(self, names: Names, others: Names) -> Names:
        """Those of the names that a fact ties to one of the others."""
        about = self.scope.ontology.facts_about
        if len(others) > FEW:
            return NOTHING
        if len(names) < len(others):
            return frozenset(n for n in names if any(not others.isdisjoint(fact.names) for fact in about(n)))
        return names.intersection(name for other in others for fact in about(other) for name in fact.names)


def _with_doubt(options: list[Option]) -> list[Option]:
    """Ranked options. The best gains, as evidence, the share of the odds that other actions have.

    It is not held to a skipped step, which an author means none the less.
    """
    for best in options[:1]:
        own = best.score - which({name: best.evidence[name] for name in SKIPPED_STEPS})
        others = {o.link: o.score - own for o in reversed(options) if o.link.target != best.link.target}
        odds = sum(math.exp(behind) for behind in others.values() if behind > -_RIVAL)
        options[0] = best._replace(evidence={**best.evidence, "other actions": odds / (1 + odds)})
    return options


def _is_far_fetched(option: Option) -> bool:
    """ "Undo the bolts" is about the thing at hand. "Remove the tape" is not about some tap."""
    evidence = option.evidence
    is_unnamed = evidence.get("strange object") and evidence["patient unsaid"]
    is_the_actions = option.frame.has_noun and evidence.get("strange object's fit", 0) > _PART
    return bool(is_unnamed) and not is_the_actions and evidence["patient's distance"] > NEVER_NAMED


def _most_alike(words: Collection[str], names: Names) -> Names:
    """Those whose own names have the most of the words."""
    shared = {name: len(set(words).intersection(name_stems(name))) for name in names if len(names) <= FEW}
    most = max(shared.values(), default=0)
    return frozenset(name for name, count in shared.items() if count == most)


def _agreed(situations: Sequence[Situation], found: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    """The one value, or the procedure's parameter, that each argument has in every situation."""
    agreed = []
    for values in zip(*found, strict=True):
        same = [
            name for name in situations[0].binding if values == tuple(h.binding[name] for h in situations)
        ]
        agreed.append(same[0] if len(same) == 1 else values[0] if len(set(values)) == 1 else "")
    return tuple(agreed)
