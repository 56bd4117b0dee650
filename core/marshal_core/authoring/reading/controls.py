"""Steps that test or steer the work: verify, record, wait, if, else, repeat and in parallel."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from msgspec import structs

from marshal_core.authoring.reading.inferring import Setting
from marshal_core.authoring.reading.readings import Reading
from marshal_core.authoring.reading.referring import StepWords, named_spans
from marshal_core.model.formulas import Atom, Compound, Formula, denial
from marshal_core.model.procedures import Quantity, Step, StepKind
from marshal_core.model.wording import as_argument
from marshal_core.text import english
from marshal_core.text.conditions import Conditions
from marshal_core.text.measures import Measures, unit_asked
from marshal_core.text.openers import Opener
from marshal_core.text.quantities import Value
from marshal_core.text.sentences import Sentence
from marshal_core.text.statements import Meaning
from marshal_core.text.tokens import Span

_IDLE = frozenset({"that", "whether", "if", "most"})
# In "Measure the absorbance at 600 nm", 600 is not what the reading should be.
_CIRCUMSTANCE = re.compile(r"\b(?:at|with|using|after|before|in|on)\s+(?:an?\s+|the\s+)?$", re.IGNORECASE)
_OPEN_COUNT = re.compile(r"(?i)\bfor (?:each|every|all|both)\b|\b(?:at least|or) \w+ (?:more )?times\b")
_UNSAID = english.DEFINITE | english.BE | _IDLE | {"for", "of", "at", "to", "in", "reads", "does", "do"}


class ControlReader:
    """A step that steers is a heading over others. With the work in its own words, it stays free text."""

    def __init__(self, text: str, sentence: Sentence, setting: Setting, measures: Measures) -> None:
        self.text, self.sentence, self.setting, self.measures = text, sentence, setting, measures
        self._spans: tuple[Span, ...] = ()
        self._conditions = Conditions(StepWords(text, sentence, setting))

    def read(self, opening: Opener, has_children: bool) -> Reading:
        kind, word = opening.kind, self.text[opening.start : opening.end].lower()
        numbered = enumerate(self.sentence.tokens)
        tokens = [i for i, token in numbered if token.start >= opening.end and i not in self.measures.tokens]
        work: Sequence[int] = ()
        if kind in (StepKind.ELSE, StepKind.PARALLEL):
            # "Otherwise, if it leaks" is not taken every time that the first test fails.
            guarded = not english.CONDITIONALS.isdisjoint(map(self.sentence.word, tokens))
            step, work = Step(StepKind.IF if guarded else kind), tokens
        elif kind is StepKind.RECORD:
            step = Step(kind, quantity=self._recorded(tokens))
        elif kind is StepKind.IF or word == "while":
            claimed, _, work = self._cut(tokens, ("then", ":"))
            if not self._goes_on(self._cut(claimed, (",",))[2]):
                claimed, _, work = self._cut(tokens, (",", "then", ":"))
            step = self._testing(kind, claimed, denied=word in ("unless", "while"))
            step = Step(kind) if self._is_another_answer(work) else step
        elif kind is StepKind.REPEAT:
            work, mark, claimed = self._cut(tokens, ("until", "till", "while"))
            step = self._testing(kind, claimed, denied=mark == "while")
            step = Step(kind) if _OPEN_COUNT.search(self.text) else step
        elif kind is StepKind.WAIT:
            _, _, claimed = self._cut(tokens, ("until", "till"))
            step = self._testing(kind, claimed or self._cut(tokens, ("for",))[2])
            more = () if step.condition else self._cut(tokens, ("then", "and", ".", ";"))[2]
            if not self.sentence.verbs.keys().isdisjoint(more):
                return Reading(Step(seconds=step.seconds), named_spans(self.setting, self.sentence, tokens))
        else:
            step = self._testing(kind, tokens)
        if any(map(self.sentence.is_content, work)) and not has_children:
            return Reading(Step(), named_spans(self.setting, self.sentence, tokens))
        return Reading(step, self._spans)

    def _cut(self, tokens: Sequence[int], marks: Collection[str]) -> tuple[Sequence[int], str, Sequence[int]]:
        """As str.partition, at the first of the marks."""
        for at, index in enumerate(tokens):
            if (word := self.sentence.word(index)) in marks:
                return tokens[:at], word, tokens[at + 1 :]
        return tokens, "", ()

    def _is_another_answer(self, work: Sequence[int]) -> bool:
        """Than yes, as a flow chart has it: "If it is clogged: no"."""
        words = [self.sentence.word(index) for index in work if self.sentence.tokens[index].is_word]
        answers = words not in ([], ["yes"]) and self.sentence.verbs.keys().isdisjoint(work)
        return answers and self.sentence.word(work[0] - 1) == ":"

    def _goes_on(self, tokens: Sequence[int]) -> bool:
        """Whether the words after a comma are more of the condition, and not the work."""
        words = [self.sentence.word(index) for index in tokens]
        return bool(words) and (words[0] in ("and", "or") or self._conditions.meaning(tokens) is not None)

    def _testing(self, kind: StepKind, tokens: Sequence[int], denied: bool = False) -> Step:
        sentence, value, (values, seconds, times, _) = self.sentence, self.measures.value, self.measures
        tokens = [index for index in tokens if sentence.word(index) not in _IDLE]
        formula, quantity = None, None
        if value is None:
            # A time that is left out of the tokens may leave its "within" behind.
            claimed = [i for i in tokens if sentence.word(i) != "within" or i + 1 in tokens]
            formula = self._heard(self._conditions.meaning(claimed), tokens)
        elif len(values) == 1 and english.NEGATIONS.isdisjoint(map(sentence.word, tokens)):
            quantity = structs.replace(value.quantity, label=self._label(tokens, value.start))
            if isinstance(atom := self._heard(self._conditions.fluent(tokens), tokens), Atom):
                # A Quantity's bounds are inclusive, and cannot be denied.
                formula = _bounds(atom, value) if value.strict or denied else None
                quantity = structs.replace(quantity, fluent=atom)
        quantity = None if denied else quantity
        # Without the condition, "at most 3 times" would become just 3 times.
        lost = (value or any(map(sentence.is_content, tokens))) and not (formula or quantity)
        return Step(
            kind,
            condition=denial(formula) if formula and denied else formula,
            quantity=quantity,
            times=times if kind is StepKind.REPEAT and not lost else None,
            seconds=None if kind is StepKind.IF else seconds,
        )

    def _recorded(self, tokens: Sequence[int]) -> Quantity:
        """As in "Record the tank's pressure (kPa)" or "... in psi"."""
        value = next(
            (v for v in self.measures.values if not _CIRCUMSTANCE.search(self.text, 0, v.start)), None
        )
        lead = self.text[: value.start] if value else self.text
        end, unit = unit_asked(lead) or (len(lead), "")
        quantity = value.quantity if value else Quantity()
        quantity = structs.replace(quantity, unit=quantity.unit or unit)
        tokens = [index for index in tokens if self.sentence.tokens[index].start < end]
        atom = self._heard(self._conditions.fluent(tokens), tokens)
        return structs.replace(quantity, label=self._label(tokens, end), fluent=atom)

    def _heard(self, claim: Meaning | None, tokens: Sequence[int]) -> Formula | None:
        self._spans = claim.spans if claim else named_spans(self.setting, self.sentence, tokens)
        return claim and claim.formula

    def _label(self, tokens: Sequence[int], end: int) -> str:
        sentence = self.sentence
        words = (i for i in tokens if sentence.tokens[i].is_word and sentence.tokens[i].start < end)
        said = [i for i in words if sentence.word(i) not in _UNSAID or i in sentence.instance_names]
        return self.text[slice(*sentence.extent(said[0], said[-1]))] if said else ""


def _bounds(atom: Atom, value: Value) -> Formula | None:
    equal, quantity = "" if value.strict else "=", value.quantity
    bounds = [(f">{equal}", quantity.low), (f"<{equal}", quantity.high)]
    bounds = [bound for bound in bounds if bound[1] is not None] or [("=", quantity.nominal)]
    tests = [Compound(sign, (atom, as_argument(n))) for sign, n in bounds if n is not None]
    return Compound("and", tuple(tests)) if tests[1:] else next(iter(tests), None)
