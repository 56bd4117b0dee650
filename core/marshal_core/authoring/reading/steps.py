"""The readings of one step in its context: as a remark, a call, a test, some actions, or free text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.reading.context import Context
from marshal_core.authoring.reading.likening import Glosses
from marshal_core.authoring.reading.precedents import Precedents
from marshal_core.authoring.reading.ranking import Option, Ranker
from marshal_core.authoring.reading.readings import Reading
from marshal_core.authoring.reading.unknowns import unknown_things, unknown_verb, with_gaps
from marshal_core.authoring.reading.weights import OF_THE_WORLD, score_of
from marshal_core.model.procedures import REMARKS, Basis, Link, Place, Procedure, Step, StepKind, outline
from marshal_core.model.wording import display, has_steps
from marshal_core.simulation.places import actor_of
from marshal_core.text import english
from marshal_core.text.accounting import account_of, is_temporary
from marshal_core.text.calls import called
from marshal_core.text.clauses import Clause, Mood
from marshal_core.text.controls import ControlReader
from marshal_core.text.discourse import named_spans, span_of
from marshal_core.text.matching import said_name
from marshal_core.text.measures import target
from marshal_core.text.mentions import SUBJECT, Scope, Sort
from marshal_core.text.nouns import Names
from marshal_core.text.openers import opener
from marshal_core.text.parsing import ALSO_VERBS, Parse
from marshal_core.text.tokens import Span

# In log-odds: how far behind the best a reading may be and still be followed, or be offered as another.
FOLLOWED, _OFFERED = 2.0, 4.0
MOST_FOLLOWED, _MOST_OFFERED = 3, 3
_MOST_CLAUSES, _MOST_OF_A_PLURAL = 12, 8
_MOST_SEARCHED = 200  # steps, for who works in a procedure
_SUBJECT = re.compile(r"\s*([A-Z]\w*(?: [A-Z0-9]\w*)?) [a-z]+[^\Ws]s\b( (?:the|an?|it|them|each|all)\b)?")


class Choice(NamedTuple):
    """How one clause is read: as some links, or as none. `others` are the options that came close."""

    clause: Clause
    options: tuple[Option, ...]
    others: tuple[Option, ...] = ()


class Path(NamedTuple):
    """One reading of a step's clauses so far, and the context that it leaves."""

    score: float
    choices: tuple[Choice, ...]
    context: Context


class StepReader:
    """`kept` has what stays of the step that is there: its children, and an actor that was set by hand."""

    def __init__(
        self,
        said: Parse,
        procedure: Procedure,
        place: Place,
        kept: Step,
        precedents: Precedents,
        glosses: Glosses | None,
    ) -> None:
        self.said, self.procedure, self.place, self.kept = said, procedure, place, kept
        self.precedents, self.glosses = precedents, glosses
        self.actor = said.actor.name or kept.actor

    def readings(self, context: Context) -> list[tuple[float, Reading]]:
        """The likeliest, best first, each with its score."""
        said, opening = self.said, self.said.opener
        context = context._replace(
            discourse=context.discourse.by(self.actor or actor_of(self.procedure, self.place[:-1]))
        )
        if opening and opening.kind in REMARKS:
            return [(0, self._finished(Reading(Step(opening.kind))))]
        calling = opening is not None and opening.kind is StepKind.CALL
        call = called(
            context.discourse, said.sentence, opening.end if opening and calling else 0, self.procedure.title
        )
        control = None
        if opening and not calling:
            heads_others = has_steps(self.kept) or said.text.rstrip().endswith(":")
            reader = ControlReader(said.text, said.sentence, context.discourse, said.measures)
            control = Reading(*reader.read(opening, heads_others))
            if opening.kind not in ALSO_VERBS:
                return [(0, self._finished(control))]
        is_tested = control and (
            control.step.condition or (control.step.quantity and control.step.quantity.fluent)
        )
        # A heading names the work under it, and does not do it a second time.
        by_meaning = not (call or is_tested or has_steps(self.kept))
        paths = self._paths(context, by_meaning) if not (call and calling) else []
        found = [
            (path.score, self._actions(path, context))
            for path in paths
            if any(c.options for c in path.choices)
        ]
        if (call or is_tested) and not (
            found and found[0][1].step.basis is Basis.WORDS and not found[0][1].step.unread
        ):
            found = []
        if not found or not any(choice.options for choice in paths[0].choices):
            other = Reading(Step(StepKind.CALL, links=call[:1]), call[1]) if call else control
            free = other or self._free(context)
            offers = [self._actions(path, context).step for path in self._near(paths[0])] if paths else []
            found.insert(0, (0, free._replace(alternatives=tuple(offers))))
        return [(score, self._finished(reading)) for score, reading in found]

    def _paths(self, context: Context, by_meaning: bool) -> list[Path]:
        paths, clauses = [Path(0, (), context)], self.said.clauses
        for number, clause in enumerate(clauses):
            if clause.mood not in (Mood.ORDER, Mood.REMINDER) or number >= _MOST_CLAUSES:
                paths = [path._replace(choices=(*path.choices, Choice(clause, ()))) for path in paths]
                continue
            grown = [
                (path.score + score, path, choice)
                for path in paths
                for score, choice in self._choices(clause, path, by_meaning)
            ]
            best = nlargest(MOST_FOLLOWED, grown, key=lambda each: each[0])
            paths = [
                Path(
                    score,
                    (*path.choices, choice),
                    _after(path.context, choice) if clause is not clauses[-1] else context,
                )
                for score, path, choice in best
                if score >= best[0][0] - FOLLOWED
            ]
        return paths

    def _choices(self, clause: Clause, path: Path, by_meaning: bool) -> list[tuple[float, Choice]]:
        context = path.context
        # One verb does the same to each of its objects.
        shared = [c for c in path.choices[-1:] if c.clause.verb == clause.verb and clause.verb]
        only = [option.link.target for choice in shared for option in choice.options]
        ranker = Ranker(self.said, clause, context, self.precedents, self.glosses)
        plain = ranker.plain()
        if sure := [option for option in plain if option.exact or option.remembered]:
            # Exact words are not weighed against meanings, only against other exact readings.
            options = [
                option._replace(score=option.score - sure[0].score + _OFFERED) for option in _distinct(sure)
            ]
        elif self.glosses and by_meaning:
            options = _distinct(ranker.by_meaning(_OFFERED, only))
        else:
            gapped = (with_gaps(context.discourse.scope, self.said, clause, option) for option in plain)
            options = [option._replace(score=_OFFERED) for option in gapped if option][:1]
        if clause.mood is Mood.REMINDER:  # Another step may do it, and that step decides.
            options = [
                o._replace(score=min(o.score, FOLLOWED / 4)) for o in options if not o.evidence["unmet"]
            ]
        found = [(0.0, Choice(clause, (), tuple(options[:_MOST_OFFERED])))]
        # "Undo the nut and lift the wheel off" may say one action in two clauses.
        done = [option.link for choice in path.choices[-1:] for option in choice.options]
        if again := [option for option in options if option.link in done]:
            options = [option for option in options if option not in again]
            worth = score_of({name: n for name, n in again[0].evidence.items() if name not in OF_THE_WORLD})
            found.append((worth / 2, Choice(clause._replace(mood=Mood.ASIDE), ())))
        for option in options[:MOST_FOLLOWED]:
            others = (*_rivals(option), *(other for other in options if other is not option))[:_MOST_OFFERED]
            close = [other for other in options if other is not option and other.score > option.score - 1]
            option = option._replace(rivals=(*option.rivals, *(other.link.arguments for other in close)))
            found.append((option.score, Choice(clause, self._plural(clause, option, context), others)))
        return found

    def _plural(self, clause: Clause, option: Option, context: Context) -> tuple[Option, ...]:
        """ "Put the tools back" is done to each of them that is at hand."""
        patient, found = option.frame.patient, [option]
        if patient is None or patient not in option.cast or not (mention := option.cast[patient][0]).several:
            return (option,)
        names, spoken = option.cast[patient][1], context.discourse.spoken
        if mention.sort is Sort.PRONOUN:
            names = names.intersection(context.discourse.focus)
        elif mention.determiner not in english.SEVERAL or len(names) > _MOST_OF_A_PLURAL:
            names = names.intersection(spoken) or (names if len(names) == 2 else frozenset())
        order = {name: at for at, name in enumerate(spoken)}
        found = []
        for name in sorted(names, key=lambda name: (order.get(name, len(order)), name))[
            : 3 * _MOST_OF_A_PLURAL
        ]:
            ranker = Ranker(self.said, clause, context, self.precedents, self.glosses)
            each = ranker.option(option.frame, {**option.cast, patient: (mention, frozenset({name}))}, {})
            if each.evidence["unmet"] <= option.evidence["unmet"] and not each.evidence["impossible"]:
                found.append(each)
                context = context.after_link(each.link)
        return tuple(found) or (option,)

    def _near(self, path: Path) -> Iterator[Path]:
        """The path with one clause read in another way, the likeliest first."""
        swaps = [(other, at) for at, choice in enumerate(path.choices) for other in choice.others]

        def loss(swap: tuple[Option, int]) -> float:
            return sum(option.score for option in path.choices[swap[1]].options[:1]) - swap[0].score

        for other, at in sorted(swaps, key=loss)[:_MOST_OFFERED]:
            if other.score > -_OFFERED:
                choice = Choice(path.choices[at].clause, (other._replace(exact=False, remembered=False),))
                others = [each._replace(others=()) for each in path.choices]
                yield path._replace(choices=(*others[:at], choice, *others[at + 1 :]))

    def _actions(self, path: Path, context: Context) -> Reading:
        said, scope = self.said, context.discourse.scope
        options = [(choice.clause, option) for choice in path.choices for option in choice.options]
        unread = [
            said.passage(choice.clause.own)
            for choice in path.choices
            if not choice.options and choice.clause.mood not in (Mood.ASIDE, Mood.REMINDER)
        ]
        if (said.measures.times or 1) > 1 or any(
            is_temporary(scope, said, option.frame) for _, option in options
        ):
            unread.append(said.passage(said.measures.tokens))
        spans, actor, tools = list[Span](), self.actor, list[str]()
        for clause, option in options:
            link, placed = option.link, [mention for mention, _ in option.cast.values()]
            spans += [
                span_of(said.sentence, m, link.arguments[i])
                for i, (m, _) in option.cast.items()
                if link.arguments[i]
            ]
            verb = said_name(scope, said, clause, option.frame, link.arguments) or clause.verb
            spans += [Span(*said.extent([index]), option.frame.ref) for index in verb]
            loose = [m for m in clause.mentions if m not in placed and m.sort is Sort.NAMED]
            # Which one is meant turns on words that were not understood.
            unread += [
                said.passage(m.tokens)
                for m in loose
                if m.role == "near" and _is_of_its_kind(scope, m.names, option)
            ]
            unread += [
                said.passage(m.tokens) for m in clause.mentions if m.sort is Sort.MISSING and not m.role
            ]
            tools += [min(m.names) for m in loose if m.role == "with" and len(m.names) == 1]
            doers = [link.arguments[i] for i, (m, _) in option.cast.items() if m.role == SUBJECT and m.names]
            doers += [min(m.names) for m in loose if m.role == SUBJECT and len(m.names) == 1]
            actor = next(filter(scope.may_act, doers), actor)
        step = Step(
            StepKind.ACTION,
            said.text,
            tuple(option.link for _, option in options),
            quantity=target(said.text, said.measures, display(scope.ontology, options[-1][1].frame.ref)),
            actor=actor,
            tools=tuple(dict.fromkeys(tools)),
            seconds=said.measures.seconds,
            unread=tuple(dict.fromkeys(unread)),
        )
        step = structs.replace(step, basis=self._basis(step, path, context))
        unknown = [word for clause, option in options for word in unknown_things(scope, said, clause, option)]
        near = self._near(path) if step.basis is Basis.ASSUMED else ()
        return Reading(
            step, tuple(spans), tuple(unknown), tuple(self._actions(p, context).step for p in near)
        )

    def _basis(self, step: Step, path: Path, context: Context) -> Basis:
        options = [option for choice in path.choices for option in choice.options]
        scope, doers = context.discourse.scope, context.discourse.doers
        is_told = step.actor or actor_of(self.procedure, self.place[:-1]) or len(doers) < 2
        plain = all(len(choice.options) == 1 for choice in path.choices) and not self.said.sentence.respelled
        if (
            step.unread
            or not plain
            or any(option.rivals or not (is_told or option.frame.agent is None) for option in options)
        ):
            return Basis.ASSUMED
        if not all(option.exact or option.remembered for option in options):
            return Basis.ASSUMED
        if not all(option.exact for option in options):
            return (
                Basis.ASSUMED if self.said.measures.unsure or self.said.measures.timings else Basis.CONFIRMED
            )
        return Basis.ASSUMED if account_of(scope, self.said, step).unaccounted else Basis.WORDS

    def _free(self, context: Context) -> Reading:
        said, scope = self.said, context.discourse.scope
        verbs = {index for clause in said.clauses for index in clause.verb}
        rest = [
            i for i in range(len(said.sentence.tokens)) if i not in verbs and i not in said.measures.tokens
        ]
        step = Step(seconds=said.measures.seconds, quantity=target(said.text, said.measures, ""))
        step = structs.replace(step, actor=self.actor or self._doer(context))
        ranked = (
            (clause, Ranker(said, clause, context, self.precedents, None).plain()) for clause in said.clauses
        )
        unknown = []
        for clause, options in islice(ranked, _MOST_CLAUSES):
            if clause.mood is Mood.ORDER and clause.verb:
                things = [
                    word for option in options[:1] for word in unknown_things(scope, said, clause, option)
                ]
                unknown += things or [unknown_verb(context.discourse, said, clause)]
        return Reading(step, named_spans(scope, said.sentence, rest), tuple(unknown))

    def _finished(self, reading: Reading) -> Reading:
        def own(step: Step) -> Step:
            return structs.replace(
                step,
                text=self.kept.text,
                actor=step.actor or self.actor,
                pictures=self.kept.pictures,
                children=self.kept.children,
            )

        step = own(reading.step)
        if self.said.sentence.respelled and step.kind not in (StepKind.TEXT, *REMARKS):
            step = structs.replace(step, basis=Basis.ASSUMED)
        ordered = sorted(
            {*self.said.actor.spans, *reading.spans}, key=lambda span: (span.start, -span.end, span.ref)
        )
        apart = [span for at, span in enumerate(ordered) if all(s.end <= span.start for s in ordered[:at])]
        unknown = tuple(sorted(set(reading.unknown), key=lambda word: word.start))
        return Reading(step, tuple(apart), unknown, tuple(dict.fromkeys(map(own, reading.alternatives))))

    def _doer(self, context: Context) -> str:
        """As in "Sally receives the box". "Ethanol removes the salt" reads alike, so grammar is not enough."""
        found, scope = _SUBJECT.match(self.said.text), context.discourse.scope
        if not found or found[1].split()[0].lower() in english.FUNCTION_WORDS:
            return ""
        sentence = scope.lexicon.sentence(found[1])
        names = scope.named(sentence, range(len(sentence.tokens)))
        name, above = min(names) if len(names) == 1 else found[1], self.place[:-1]
        if found[2] and above and self.procedure.step(above).kind is StepKind.PARALLEL:
            return name
        others = [
            s for place, s in islice(outline(self.procedure.steps), _MOST_SEARCHED) if place != self.place
        ]
        return name if any(step.actor == name for step in others) or found[1] in _side_by_side(others) else ""


def _side_by_side(steps: Iterable[Step]) -> Iterator[str]:
    """Who works in parallel, also where those steps are yet to be read, as in an import."""
    for step in steps:
        opening = opener(step.text) if step.children else None
        if StepKind.PARALLEL in (step.kind, opening and opening.kind):
            subjects = filter(None, (_SUBJECT.match(child.text) for child in step.children))
            yield from (found[1] for found in subjects if found[2])


def _after(context: Context, choice: Choice) -> Context:
    for option in choice.options:
        context = context.after_link(option.link)
    return context


def _distinct(options: Iterable[Option]) -> list[Option]:
    best: dict[Link, Option] = {}
    for option in options:
        best.setdefault(option.link, option)
    return list(best.values())


def _rivals(option: Option) -> Sequence[Option]:
    links = (Link(option.link.target, arguments) for arguments in option.rivals)
    return [option._replace(link=link, score=option.score - 0.5) for link in links][:2]


def _is_of_its_kind(scope: Scope, names: Names, option: Option) -> bool:
    patient = option.frame.patient
    return patient in option.cast and bool(scope.fitting(names, option.frame.slots[patient or 0].categories))
