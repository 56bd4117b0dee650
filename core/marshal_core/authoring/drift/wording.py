"""A drift in words: what was seen, what to do about it, and the question between two explanations."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from marshal_core.authoring.drift.attempts import Attempt
from marshal_core.authoring.runs.replay import category_test
from marshal_core.model.drift import Drift, DriftKind
from marshal_core.model.formulas import Formula, Member, denial, walk
from marshal_core.model.grammar import capitalised, counted, listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.runs import labels
from marshal_core.model.wording import categories_text, condition_text, display, step_text, term_text


class Words:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology

    def message(self, drift: Drift, attempts: Collection[Attempt], need: Formula | None) -> str:
        """`need` is the one that the attempts broke, or None if they failed."""
        action, seen, said = self.action(drift), sources(attempts), self._said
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
        """One that separates two explanations, and the one that a yes picks."""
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
        run, entry, step = attempt.account.run, attempt.entry, attempt.step
        if entry is None:
            return f"Run {attempt.witness.name}: it was finished, so its goal was reached."
        if attempt.witness.is_run:
            where, remark = f"Run {attempt.witness.name}", entry.remark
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


def sources(attempts: Iterable[Attempt]) -> str:
    """As in "3 runs and 2 procedures"."""
    witnesses = {attempt.witness for attempt in attempts}
    runs = sum(witness.is_run for witness in witnesses)
    counts = {"run": runs, "procedure": len(witnesses) - runs}
    return listed([counted(count, noun) for noun, count in counts.items() if count])


def _categories(drift: Drift) -> list[str]:
    return [part.category for part in walk(drift.condition) if isinstance(part, Member)]
