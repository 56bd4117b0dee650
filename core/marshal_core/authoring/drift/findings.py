"""Drift findings: each diagnosis in words, with its runs as evidence and its corrections."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from msgspec import structs

from marshal_core.authoring.drift.attempts import Attempt, AttemptSource
from marshal_core.authoring.drift.diagnosis import Diagnosis, diagnose
from marshal_core.authoring.drift.symptoms import Hypothesis, predicates_in
from marshal_core.authoring.runs.replay import category_test
from marshal_core.model.assessment import Assessment, unwaived
from marshal_core.model.drift import CorrectAction, Drift, DriftKind
from marshal_core.model.facts import Parameter
from marshal_core.model.findings import DecidingQuestion, Evidence, Finding, FindingKind, Resolution
from marshal_core.model.formulas import (
    TRUE,
    Action,
    Compound,
    Formula,
    Member,
    Quantified,
    as_test,
    conjuncts,
    denial,
    is_variable,
    walk,
)
from marshal_core.model.messages import Message, counted, first_few, listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Topic
from marshal_core.model.relinking import linked_runs
from marshal_core.model.runs import labels
from marshal_core.model.substitution import names_in
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.text.grammar import capitalised
from marshal_core.text.wording import categories_text, condition_text, display, step_text, term_text

MOST_OFFERED, MOST_OF_A_KIND = 4, 2
MOST_LISTED = 50
# In nats: how much less simple than the best a hypothesis may be, and still be offered.
MARGIN = 5.0
# The share of the best one's surprises that a rival must explain.
FIT = 0.8
# About how many needs are looked at, each of which noise could have made look like drift.
SUSPECTS = 25


def drift_findings(ontology: Ontology) -> Iterator[Finding]:
    """The findings of drift, from the ontology's runs and its procedures' waivers."""
    world = World(ontology)
    words, consequences, topics = _DriftText(ontology), _Consequences(world), set[Topic]()
    # Until a run has ended, its marks can be taken back.
    ended = [name for name, run in ontology.runs.items() if run.ending and not run.is_altered]
    for diagnosis in diagnose(world, linked_runs(ontology, ended)):
        finding = _finding(ontology, diagnosis, words, consequences)
        if finding.topic not in topics:
            topics.add(finding.topic)
            yield finding


def _finding(
    ontology: Ontology, diagnosis: Diagnosis, words: _DriftText, consequences: _Consequences
) -> Finding:
    offered, need = _offered(diagnosis.hypotheses), diagnosis.symptom.need
    best, resolutions = offered[0], []
    for hypothesis in offered:
        name = hypothesis.drift.action
        after = corrected(before := ontology.actions[name], hypothesis.drift, hypothesis.replaces)
        label, change = words.label(hypothesis.drift, need), CorrectAction(name, before, after)
        resolutions.append(
            Resolution(Message(label), (change,), consequence=consequences.consequence(name, after))
        )
    shown = {attempt for attempt, _ in best.explained}
    return Finding(
        FindingKind.DRIFT,
        _subjects(best),
        min(1 - SUSPECTS * diagnosis.chance, 0.99),
        Message(words.message(best.drift, shown, need)),
        tuple(_evidence(diagnosis, shown, words)),
        tuple(resolutions),
        _question([hypothesis.drift for hypothesis in offered], words),
        best.drift,
    )


def _offered(ranked: Sequence[Hypothesis]) -> list[Hypothesis]:
    """The best, and its rivals that fit as well and are more than a rewording of one above."""
    best, *others = ranked
    offered = [best]
    for rival in others:
        fits = len(rival.explained & best.explained) >= FIT * min(len(best.explained), len(rival.explained))
        # That a need is simply gone is always worth ruling out, unless a failure has.
        plausible = rival.cost <= best.cost + MARGIN or rival.drift.kind is DriftKind.DROPPED
        novel = not any(_rewords(rival.drift, above.drift) for above in offered)
        novel = novel and sum(above.drift.kind is rival.drift.kind for above in offered) < MOST_OF_A_KIND
        if fits and plausible and novel and len(rival.against) <= len(best.against):
            offered.append(rival)
    return offered[:MOST_OFFERED]


def _rewords(one: Drift, other: Drift) -> bool:
    if (one.kind, one.action) != (other.kind, other.action) or one.kind is DriftKind.WIDER:
        return False
    ours, theirs = (predicates_in(drift.context or drift.condition) for drift in (one, other))
    return bool(ours & theirs) or ours == theirs


def _question(drifts: Sequence[Drift], words: _DriftText) -> DecidingQuestion | None:
    """Between the best and its nearest rival; of another kind if there is one, since that matters more."""
    rivals = sorted(range(1, len(drifts)), key=lambda at: drifts[at].kind is drifts[0].kind)
    for at in rivals:
        if asked := words.question(drifts[0], drifts[at]):
            return DecidingQuestion(asked[0], *((0, at) if asked[1] == drifts[0] else (at, 0)))
    return None


def _subjects(hypothesis: Hypothesis) -> tuple[Ref, ...]:
    """The action, and what tells the condition from its others: the names and the variables in it."""
    about = hypothesis.replaces or hypothesis.drift.condition
    variables = {
        Ref(Kind.INSTANCE, term) for term in walk(about) if isinstance(term, str) and is_variable(term)
    }
    return Ref(Kind.ACTION, hypothesis.drift.action), *sorted(names_in(about) | variables)


def _evidence(diagnosis: Diagnosis, shown: Collection[Attempt], words: _DriftText) -> Iterator[Evidence]:
    symptom, best = diagnosis.symptom, diagnosis.hypotheses[0]
    groups = {
        "Failed": [attempt for attempt in shown if attempt.failed],
        "Done against the model": [a for a in shown if not a.failed and a.source.is_run],
        "Waived by authors": [attempt for attempt in shown if not attempt.source.is_run],
        "Speaks against it": best.against,
        "Done as the model asks" if symptom.need else "Succeeded": symptom.usual - best.against,
    }
    for title, attempts in groups.items():
        firsts: dict[AttemptSource, Attempt] = {}
        for attempt in sorted(attempts, key=_order):
            firsts.setdefault(attempt.source, attempt)
        if firsts:
            lines = tuple(map(words.line, list(firsts.values())[:MOST_LISTED]))
            yield Evidence(f"{title}: {_counted_sources(attempts)}", remarks=lines)


def _order(attempt: Attempt) -> tuple[object, ...]:
    source, entry = attempt.source, attempt.entry
    elsewhere = attempt.record.source != source
    return not source.is_run, source.name, elsewhere, entry.place if entry else (), attempt.record.source


def corrected(action: Action, drift: Drift, replaces: Formula | None = None) -> Action:
    """The action after a correction. `replaces` is the test of category that a wider one replaces."""
    condition = drift.condition
    if drift.kind is DriftKind.EFFECT:
        return structs.replace(action, effect=Compound("and", (*conjuncts(action.effect), condition)))
    parts = list(conjuncts(action.precondition))
    if drift.kind is DriftKind.NEEDED:
        parts.append(_writable(action, condition))
    elif drift.kind is DriftKind.WIDER and replaces not in parts:
        wider = category_test(condition) or Parameter("")
        parameters = (
            Parameter(p.name, wider.categories) if as_test(p) == replaces else p for p in action.parameters
        )
        return structs.replace(action, parameters=tuple(parameters))
    else:
        old, new = (replaces, condition) if drift.kind is DriftKind.WIDER else (condition, TRUE)
        if drift.context is not None:
            new = Compound("imply", (_writable(action, denial(drift.context)), condition))
        parts = [each for part in parts for each in (conjuncts(new) if part == old else [part])]
    return structs.replace(action, precondition=Compound("and", tuple(parts)))


def _writable(action: Action, formula: Formula) -> Formula:
    """PDDL tests a category by a typed variable where it has types, and by a predicate where it has none."""
    typed = any(parameter.categories for parameter in action.parameters)
    match formula:
        case Compound("not", (Member() | Quantified() as inner,)):
            return denial(_writable(action, inner))
        case Member(category, term) if typed:
            name = f"{term}_as_{category}"
            return Quantified("exists", (Parameter(name, (category,)),), Compound("=", (name, term)))
        case Quantified(operator, (Parameter(name, categories) as variable,), body) if (
            categories and not typed
        ):
            return Quantified(operator, (Parameter(name),), Compound("and", (as_test(variable), body)))
    return formula


class _Consequences:
    """What a correction to an action would do to the procedures."""

    def __init__(self, world: World) -> None:
        self._ontology = world.ontology
        self._now = cache(lambda name: assess(world, world.ontology.procedures[name]))

    def consequence(self, name: str, action: Action) -> str:
        ontology = self._ontology
        if not ontology.procedures:
            return ""
        then = World(replace(ontology, actions={**ontology.actions, name: action}))
        changes: dict[str, list[str]] = {}
        for user in self._users(name):
            if change := _change(self._now(user), assess(then, ontology.procedures[user])):
                changes.setdefault(change, []).append(f"“{display(ontology, Ref(Kind.PROCEDURE, user))}”")
        if not changes:
            return "No procedure changes."
        count = sum(map(len, changes.values()))
        details = (f"{change}: {first_few(names)}." for change, names in sorted(changes.items()))
        return " ".join([f"{counted(count, 'procedure')} {'changes' if count == 1 else 'change'}.", *details])

    def _users(self, action: str) -> list[str]:
        """Those that may use it, themselves or through calls."""
        found, todo = set[str](), [action]
        while todo:
            fresh = set(self._ontology.procedures_mentioning(todo.pop())) - found
            found |= fresh
            todo += fresh
        return sorted(found)


def _change(before: Assessment, after: Assessment) -> str:
    faults = [len(unwaived(each)) for each in (before, after)]
    if faults[1] > faults[0]:
        return "Gets a new fault"
    if faults[1] < faults[0]:
        return "Loses a fault" if faults[1] else "No longer faulty"
    return "Needs a waiver less" if len(after.faults) < len(before.faults) else ""


class _DriftText:
    """Drift in words: what was seen, what to do about it, and the question between two hypotheses."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology

    def message(self, drift: Drift, attempts: Collection[Attempt], need: Formula | None) -> str:
        """What was seen. `need` is the one that the attempts broke, or None if they failed."""
        action, seen, said = self.action(drift), _counted_sources(attempts), self._said
        match drift.kind:
            case DriftKind.DROPPED:
                return (
                    f"{action} may no longer need {said(drift.condition, wanted=True)}. "
                    f"It went ahead without that in {seen}."
                )
            case DriftKind.WAIVED if drift.context:
                return (
                    f"{action} may not need {said(drift.condition, wanted=True)} when {said(drift.context)}. "
                    f"It went ahead without that in {seen}, and kept to it otherwise."
                )
            case DriftKind.WIDER if need and (test := category_test(need)):
                return (
                    f"{action} asks for some {categories_text(self._ontology, test.categories)} as its "
                    f"{test.name[1:]}, but was done with something else in {seen}. "
                    f"Perhaps {self._allowed(drift)} will do."
                )
            case DriftKind.EFFECT:
                sign = "failed" if need is None else "relied on that"
                return (
                    f"{action} seems to have an effect that the model lacks: afterwards, "
                    f"{said(drift.condition)}. What followed it {sign} in {seen}."
                )
        return (
            f"{action} seems to need {said(drift.condition, wanted=True)}, which the model does not ask for. "
            f"It failed without that in {seen}."
        )

    def label(self, drift: Drift, need: Formula | None) -> str:
        said = self._said
        match drift.kind:
            case DriftKind.DROPPED:
                return f"Never require that {said(drift.condition)}"
            case DriftKind.WAIVED if drift.context:
                return f"Waive it only when {said(drift.context)}"
            case DriftKind.WIDER if need and (test := category_test(need)):
                return f"Allow {self._allowed(drift)} as the {test.name[1:]}"
            case DriftKind.EFFECT:
                return f"Add to {self.action(drift)} the effect that {said(drift.condition)}"
        return f"Require that {said(drift.condition)}"

    def question(self, one: Drift, other: Drift) -> tuple[str, Drift] | None:
        """One that separates two hypotheses, and the one that a yes picks."""
        said = self._said
        order = (DriftKind.EFFECT, DriftKind.WAIVED)
        one, other = sorted((one, other), key=lambda drift: [drift.kind is not kind for kind in order])
        action = self.action(one)
        if one.kind is DriftKind.EFFECT:
            return f"Right after {action}, is it always so that {said(one.condition)}?", one
        if one.context and other.context:
            case = f"{said(one.context)} but {said(denial(other.context))}"
            return f"When {case}, does {action} still need {said(one.condition, wanted=True)}?", other
        if one.context:
            case = said(denial(one.context))
            return f"When {case}, does {action} still need {said(one.condition, wanted=True)}?", one
        if one.kind is DriftKind.NEEDED:
            return f"Does {action} work when {said(one.condition)} but {said(denial(other.condition))}?", one
        for wider, narrower in ((one, other), (other, one)):
            if extra := self._instances(wider) - self._instances(narrower):
                name = min(extra)
                kind = categories_text(self._ontology, self._ontology.instances[name], "no category")
                return f"Could {action} also be done with {term_text(self._ontology, name)} ({kind})?", wider
        return None

    def line(self, attempt: Attempt) -> str:
        """Where it is on record, what it was, and what was said of it."""
        run, entry, step = attempt.record.run, attempt.entry, attempt.step
        if entry is None:
            return f"Run {attempt.source.name}: it was finished, so its goal was reached."
        if attempt.source.is_run:
            where, remark = f"Run {attempt.source.name}", entry.remark
        else:
            where = display(self._ontology, Ref(Kind.PROCEDURE, run.procedure))
            remark = next((waiver.reason for waiver in step.waivers if waiver.need in attempt.unmet), "")
        text = f"{where}, {labels(run.script.steps)[entry.place]}: {step_text(self._ontology, step)}"
        return f"{text} (“{remark}”)" if remark else text

    def action(self, drift: Drift) -> str:
        return f"“{capitalised(display(self._ontology, Ref(Kind.ACTION, drift.action)))}”"

    def _said(self, formula: Formula, wanted: bool = False) -> str:
        return condition_text(self._ontology, formula, wanted=wanted)

    def _allowed(self, drift: Drift) -> str:
        names = _categories(drift)
        return f"any {categories_text(self._ontology, names)}" if names else "anything"

    def _instances(self, drift: Drift) -> set[str]:
        names = _categories(drift)
        return (
            set[str]().union(*map(self._ontology.extension, names))
            if names
            else set(self._ontology.instances)
        )


def _counted_sources(attempts: Iterable[Attempt]) -> str:
    """As in "3 runs and 2 procedures"."""
    sources = {attempt.source for attempt in attempts}
    runs = sum(source.is_run for source in sources)
    counts = {"run": runs, "procedure": len(sources) - runs}
    return listed([counted(count, noun) for noun, count in counts.items() if count])


def _categories(drift: Drift) -> list[str]:
    return [part.category for part in walk(drift.condition) if isinstance(part, Member)]
