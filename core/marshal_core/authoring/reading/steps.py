"""The readings of one step in its context: as a remark, a call, a test, some actions, or free text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.reading.context import Context
from marshal_core.authoring.reading.glosses import Glosses
from marshal_core.authoring.reading.paths import Path, paths
from marshal_core.authoring.reading.precedents import Precedents
from marshal_core.authoring.reading.ranker import Option, Ranker
from marshal_core.authoring.reading.readings import Reading, Unknown
from marshal_core.authoring.reading.unknowns import unknown_things, unknown_verb
from marshal_core.model.passages import has_steps
from marshal_core.model.procedures import REMARKS, Basis, Place, Procedure, Step, StepKind, actor_of, outline
from marshal_core.text import english
from marshal_core.text.accounting import account_of, is_temporary, symbols
from marshal_core.text.calls import called
from marshal_core.text.clauses import Clause, Mood
from marshal_core.text.controls import ControlReader
from marshal_core.text.discourse import named_spans, span_of
from marshal_core.text.matching import said_name
from marshal_core.text.measures import target
from marshal_core.text.mentions import ASIDE, SUBJECT, Mention, Sort
from marshal_core.text.openers import opener
from marshal_core.text.parsing import ALSO_VERBS, Parse
from marshal_core.text.tokens import Span
from marshal_core.text.wording import display

_MOST_SEARCHED = 200  # steps, for who works in a procedure
_MOST_UNKNOWN = 4  # clauses whose words are asked about
_SUBJECT = re.compile(r"\s*([A-Z]\w*(?: [A-Z0-9]\w*)?) [a-z]+[^\Ws]s\b( (?:the|an?|it|them|each|all)\b)?")


class Candidate(NamedTuple):
    """A reading with its score."""

    score: float
    reading: Reading


class StepReader:
    """Reads the words of the step at a place.

    `kept` has its text, and what stays whatever that says: pictures, children and an actor set by hand.
    """

    def __init__(
        self,
        said: Parse,
        procedure: Procedure,
        place: Place,
        kept: Step,
        context: Context,
        precedents: Precedents,
    ) -> None:
        self.said, self.procedure, self.place, self.kept = said, procedure, place, kept
        self.actor, self.precedents = said.actor.name or kept.actor, precedents
        self._told = self.actor or actor_of(procedure, place[:-1])
        self.scope = context.discourse.scope
        first = "" if context.discourse.doers else self._person()
        self.context = context._replace(discourse=context.discourse.by(self._told or first))

    def readings(self, glosses: Glosses | None) -> list[Candidate]:
        """The likeliest, best first."""
        if self.said.listed:
            return [Candidate(0, self._finished(Reading(Step(StepKind.ACTION, links=(self.said.listed,)))))]
        opening, other = self.said.opener, self._other_kind()
        if other and opening and opening.kind is StepKind.REPEAT and other.step.kind is StepKind.TEXT:
            other = None  # "While you are there, fetch it" and "Repeat for pump 2" may say actions.
        if other and opening and (opening.kind not in ALSO_VERBS or other.step.links):
            return [Candidate(0, self._finished(other))]
        step = other.step if other else Step()
        is_linked = step.links or step.condition or (step.quantity and step.quantity.fluent)
        # A heading names the work under it, and does not do it a second time.
        ways = paths(
            self.said, self.context, self.precedents, None if is_linked or has_steps(self.kept) else glosses
        )
        if other and is_linked:
            own = self._actions(ways[0]) if ways[0].options else other
            return [Candidate(0, self._finished(other if own.step.basis is Basis.ASSUMED else own))]
        found = []
        for path in ways:
            reading = self._actions(path) if path.options else other or self._free
            if reading.step.basis is Basis.ASSUMED or not path.options:
                reading = reading._replace(
                    alternatives=tuple(self._actions(p).step for p in path.neighbours())
                )
            found.append(Candidate(path.score, self._finished(reading)))
        return found

    def _person(self) -> str:
        """Whoever the words name, other than as a partner: "This one is for Sally: fetch the wrench"."""
        agents = {
            s.categories
            for frame in self.scope.lexicon.frames.actions.values()
            for s in frame.slots
            if s.agent
        }
        mentions = (
            m for clause in self.said.clauses for m in clause.mentions if m.role not in ("to", "from", "with")
        )
        names = (min(mention.names) for mention in mentions if len(mention.names) == 1)
        return next((name for name in names if any(self.scope.is_a(name, kind) for kind in agents)), "")

    def _other_kind(self) -> Reading | None:
        """As a remark, a call, or a step that tests or steers."""
        said, opening, discourse = self.said, self.said.opener, self.context.discourse
        if opening and opening.kind in REMARKS:
            return Reading(Step(opening.kind))
        if opening and opening.kind is not StepKind.CALL:
            heads_others = has_steps(self.kept) or said.text.rstrip().endswith(":")
            return Reading(
                *ControlReader(said.text, said.sentence, discourse, said.measures).read(opening, heads_others)
            )
        call = called(discourse, said.sentence, opening.end if opening else 0, self.procedure.title)
        return call and Reading(Step(StepKind.CALL, links=call[:1]), call[1])

    def _actions(self, path: Path) -> Reading:
        said, options = self.said, path.options
        spans, unknown, actor, tools = list[Span](), list[Unknown](), self.actor, list[str]()
        for clause, option in ((v.clause, option) for v in path.verdicts for option in v.options):
            arguments, loose = option.link.arguments, _left_out(clause, option)
            filled = [(mention, arguments[at]) for at, (mention, _) in option.cast.items() if arguments[at]]
            filled += [(mention, min(mention.names)) for mention in loose if len(mention.names) == 1]
            verb = said_name(self.scope, said, clause, option.frame, arguments) or clause.verb
            spans += [span_of(said.sentence, mention, name) for mention, name in filled]
            spans += [Span(*said.extent([index]), option.frame.ref) for index in verb]
            unknown += unknown_things(self.scope, said, clause, option)
            tools += [name for mention, name in filled if mention.role == "with" and mention in loose]
            doers = (name for mention, name in filled if mention.role == SUBJECT and mention.names)
            actor = next(filter(self.scope.may_act, doers), actor)
        step = Step(
            StepKind.ACTION,
            said.text,
            tuple(option.link for option in options),
            quantity=target(said.text, said.measures, display(self.scope.ontology, options[-1].frame.ref)),
            actor=actor,
            tools=tuple(dict.fromkeys(tools)),
            seconds=said.measures.seconds,
            unread=tuple(dict.fromkeys(self._unread(path))),
        )
        return Reading(structs.replace(step, basis=self._basis(step, path)), tuple(spans), tuple(unknown))

    def _unread(self, path: Path) -> Iterator[str]:
        """The passages that may change what the links do."""
        said = self.said
        for clause, options, _, is_partial in path.verdicts:
            if not options and clause.mood not in (Mood.ASIDE, Mood.REMINDER):
                yield said.passage(clause.own)
            for option in options:
                placed = [filler.mention for filler in option.cast.values()]
                known = [m for m in placed if m.names or m.sort is Sort.PRONOUN]
                if is_partial:
                    strange = [
                        m for m in clause.mentions if m not in known and m.role not in (ASIDE, SUBJECT)
                    ]
                    yield from said.passages([i for m in strange for i in m.tokens] or clause.own)
                # In "the breaker next to breaker 1", which one is meant turns on words that no link holds.
                filler = option.cast.get(option.frame.patient or 0)
                others = [m for m in _left_out(clause, option) if m.role != ASIDE]
                if filler and any(m.names < filler.names or m.names > filler.names for m in others):
                    yield said.passage(i for m in clause.mentions for i in m.tokens)
                missing = (m for m in clause.mentions if m.sort is Sort.MISSING and not m.role)
                yield from (said.passage(m.tokens) for m in missing if not filler)
        is_repeated = (said.measures.times or 1) > 1
        if is_repeated or any(is_temporary(self.scope, said, option.frame) for option in path.options):
            yield said.passage(said.measures.tokens)

    def _basis(self, step: Step, path: Path) -> Basis:
        options, measures = path.options, self.said.measures
        is_whole = all(len(verdict.options) == 1 for verdict in path.verdicts) and not step.unread
        knows_who = step.actor or self._told or len(self.context.discourse.doers) < 2
        is_sure = not any(o.rivals or not (knows_who or o.frame.agent is None) for o in options)
        if not (is_whole and is_sure and all(option.exact or option.remembered for option in options)):
            return Basis.ASSUMED
        actor = self.said.actor.name
        is_stranger = bool(actor) and not self.scope.is_a(actor, ())
        if is_stranger and not self.precedents.has_actor(actor):
            return Basis.ASSUMED
        if all(option.exact for option in options):
            left = account_of(self.scope, self.said, step).unaccounted
            return (
                Basis.WORDS
                if not left
                else Basis.CONFIRMED
                if is_stranger and left == (actor,)
                else Basis.ASSUMED
            )
        # A precedent vouches for a phrase, and not for a value or a symbol beside it.
        is_bare = not (measures.unsure or measures.timings or measures.sizes or symbols(self.said.text))
        is_doable = not any(option.remembered and option.evidence["unmet"] for option in options)
        return Basis.CONFIRMED if is_bare and is_doable else Basis.ASSUMED

    @cached_property
    def _free(self) -> Reading:
        said, unknown = self.said, list[Unknown]()
        for clause in islice((c for c in said.clauses if c.mood is Mood.ORDER and c.verb), _MOST_UNKNOWN):
            options = Ranker(said, clause, self.context, self.precedents).by_words()[:1]
            things = [word for option in options for word in unknown_things(self.scope, said, clause, option)]
            unknown += things or [unknown_verb(self.context.discourse, said, clause)]
        taken = {*(index for clause in said.clauses for index in clause.verb), *said.measures.tokens}
        rest = [index for index in range(len(said.sentence.tokens)) if index not in taken]
        quantity = target(said.text, said.measures, "")
        step = Step(seconds=said.measures.seconds, quantity=quantity, actor=self.actor or self._doer())
        return Reading(step, named_spans(self.scope, said.sentence, rest), tuple(unknown))

    def _finished(self, reading: Reading) -> Reading:
        """With what is kept of the step, and its spans in order and apart."""
        kept = self.kept

        def own(step: Step) -> Step:
            is_guessed = self.said.sentence.respelled and step.kind not in (StepKind.TEXT, *REMARKS)
            return structs.replace(
                step,
                text=kept.text,
                actor=step.actor or self.actor,
                pictures=kept.pictures,
                basis=Basis.ASSUMED if is_guessed else step.basis,
                children=kept.children,
            )

        ordered = sorted({*self.said.actor.spans, *reading.spans}, key=lambda s: (s.start, -s.end, s.ref))
        apart = [span for at, span in enumerate(ordered) if all(s.end <= span.start for s in ordered[:at])]
        unknown = sorted(dict.fromkeys(reading.unknown), key=lambda word: word.start)
        step, others = own(reading.step), dict.fromkeys(map(own, reading.alternatives))
        return Reading(step, tuple(apart), tuple(unknown), tuple(o for o in others if o.links != step.links))

    def _doer(self) -> str:
        """As in "Sally receives the box". "Ethanol removes the salt" reads alike, so grammar cannot tell."""
        found = _SUBJECT.match(self.said.text)
        if not found or found[1].split()[0].lower() in english.FUNCTION_WORDS:
            return ""
        sentence = self.scope.lexicon.sentence(found[1])
        names = self.scope.named(sentence, range(len(sentence.tokens)))
        name, above = min(names) if len(names) == 1 else found[1], self.place[:-1]
        if found[2] and above and self.procedure.step(above).kind is StepKind.PARALLEL:
            return name
        steps = islice(outline(self.procedure.steps), _MOST_SEARCHED)
        others = [step for place, step in steps if place != self.place]
        return name if any(step.actor == name for step in others) or found[1] in _side_by_side(others) else ""


def _left_out(clause: Clause, option: Option) -> list[Mention]:
    """The things that a clause names and its link has no slot for."""
    placed = [filler.mention for filler in option.cast.values()]
    return [mention for mention in clause.mentions if mention.sort is Sort.NAMED and mention not in placed]


def _side_by_side(steps: Iterable[Step]) -> Iterator[str]:
    """Who works in parallel, also where those steps are yet to be read, as in an import."""
    for step in steps:
        opening = opener(step.text) if step.children else None
        if StepKind.PARALLEL in (step.kind, opening and opening.kind):
            subjects = filter(None, (_SUBJECT.match(child.text) for child in step.children))
            yield from (found[1] for found in subjects if found[2])
