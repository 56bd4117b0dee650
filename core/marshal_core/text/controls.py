"""Steps that test or steer the work: verify, record, wait, if, else, repeat and in parallel."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.facts import NUMBER, Literal
from marshal_core.model.formulas import Atom, Compound, Formula, denial
from marshal_core.model.procedures import Quantity, Step, StepKind
from marshal_core.text import english
from marshal_core.text.conditions import Conditions
from marshal_core.text.discourse import Discourse, StepWords, named_spans
from marshal_core.text.measures import Amounts, unit_asked
from marshal_core.text.openers import Opener
from marshal_core.text.quantities import Value
from marshal_core.text.senses import ValueSense
from marshal_core.text.sentences import Sentence
from marshal_core.text.statements import PredicateMatch
from marshal_core.text.tokens import Span
from marshal_core.text.wording import number_text

# The only adverbs that change nothing in a claim. "Usually open" and "previously open" are not "open".
_HARMLESS = frozenset({"still", "fully", "completely", "now", "again", "already", "currently", "also"})
# All that a heading may say beside its condition: "If it leaks, then do the following steps:".
_POINTING = frozenset(
    english.stems("then yes do perform this these the following step below next as follows at most up to max")
)
_OPEN_COUNT = re.compile(r"(?i)\bfor (?:each|every|all|both)\b|\b(?:at least|or) \w+ (?:more )?times\b")
# The past is not what is checked, and these signs are in no token.
_PASSED_OVER = re.compile(r"(?i)\b(?:was|were|had)\b|[≠≈~¬]|!=|<>")
_PAUSE = re.compile(r"[(\[:;—–]|[.,](?!\d)")
_UNSAID = (
    english.DEFINITE
    | english.BE
    | english.CONDITIONALS
    | {"that", "for", "of", "at", "to", "in", "reads", "does", "do"}
)


class Control(NamedTuple):
    """A step that tests or steers, and the words in it that name things."""

    step: Step
    spans: tuple[Span, ...]


class ControlReader:
    """A step that steers is a heading over others. With the work in its own words, it stays free text.

    A condition is linked only if it accounts for every word, value and time in the step.
    """

    def __init__(self, text: str, sentence: Sentence, discourse: Discourse, measures: Amounts) -> None:
        self.text, self.sentence, self.discourse, self.measures = text, sentence, discourse, measures
        self._spans: tuple[Span, ...] = ()
        self._conditions = Conditions(StepWords(text, sentence, discourse))

    def read(self, opening: Opener, has_children: bool) -> Control:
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
            step = self._testing(kind, claimed, work, denied=word in ("unless", "while"))
            step = Step(kind) if self._is_another_answer(work) else step
        elif kind is StepKind.REPEAT:
            work, mark, claimed = self._cut(tokens, ("until", "till", "while"))
            step = self._testing(kind, claimed, work, denied=mark == "while")
            step = Step(kind) if _OPEN_COUNT.search(self.text) else step
        elif kind is StepKind.WAIT:
            lead, mark, claimed = self._cut(tokens, ("until", "till"))
            lead, _, claimed = (lead, mark, claimed) if mark else self._cut(tokens, ("for",))
            step = self._testing(kind, claimed, [i for i in lead if self.sentence.word(i) != "for"])
            if mark and not (step.condition or step.quantity):
                step = Step(kind)  # It is more than a wait for so long.
            more = () if step.condition else self._cut(tokens, ("then", "and", ".", ";"))[2]
            if not self.sentence.verbs.keys().isdisjoint(more):
                return Control(
                    Step(seconds=step.seconds), named_spans(self.discourse.scope, self.sentence, tokens)
                )
        else:
            step = self._testing(kind, tokens)
        if any(map(self.sentence.is_content, work)) and not has_children:
            return Control(Step(), named_spans(self.discourse.scope, self.sentence, tokens))
        return Control(step, self._spans)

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

    def _testing(
        self, kind: StepKind, tokens: Sequence[int], beside: Sequence[int] = (), denied: bool = False
    ) -> Step:
        """`tokens` are those of the claim, and `beside` the step's other words."""
        sentence, measured, value = self.sentence, self.measures, self.measures.value
        tokens = self._claimed(kind, tokens)
        whole = self._is_all(kind, tokens, beside)
        formula, quantity = None, None
        if value is None and not measured.unsure:
            formula = self._heard(self._conditions.meaning(tokens) if whole else None, tokens)
        elif value and len(measured.values) == 1 and english.NEGATIONS.isdisjoint(self._words(tokens, value)):
            quantity = structs.replace(value.quantity, label=self._label(tokens, value.start))
            function = self._conditions.fluent(tokens) if whole and not measured.unsure else None
            if isinstance(atom := self._heard(function, tokens), Atom):
                # A Quantity's bounds are inclusive, and cannot be denied.
                formula = _bounds(atom, value) if value.strict or denied else None
                quantity = structs.replace(quantity, fluent=atom)
        if whole and tokens and (value or measured.unsure) and not (quantity and quantity.fluent):
            # As in "the valve is open and the pressure is above 3 bar".
            claim = self._conditions.meaning(self._with_values(tokens))
            formula, quantity = self._heard(claim, tokens), None if claim else quantity
        quantity = None if denied else quantity
        # Without the condition, "at most 3 times" would become just 3 times.
        said = value or measured.unsure or any(map(sentence.is_content, tokens))
        return Step(
            kind,
            condition=denial(formula) if formula and denied else formula,
            quantity=quantity,
            times=measured.times if kind is StepKind.REPEAT and (formula or quantity or not said) else None,
            seconds=None if kind is StepKind.IF else measured.seconds,
        )

    def _claimed(self, kind: StepKind, tokens: Sequence[int]) -> list[int]:
        """Without the "that" before them, or the "at most" of a repeat's count."""
        counts = kind is StepKind.REPEAT and self.measures.times is not None
        idle = ("that", "most") if counts else ("that",)
        return [index for index in tokens if self.sentence.word(index) not in idle]

    def _is_all(self, kind: StepKind, tokens: Sequence[int], beside: Sequence[int]) -> bool:
        """Whether a condition in these tokens would leave nothing else in the step unaccounted for."""
        sentence, measured = self.sentence, self.measures
        timed = measured.timings or (measured.seconds is not None and kind is not StepKind.WAIT)
        counted = measured.times is not None and kind is not StepKind.REPEAT
        adverbs = {sentence.word(index) for index in tokens if sentence.is_adverb(index)}
        others = {token.stem for index in beside if (token := sentence.tokens[index]).is_word}
        return (
            not (timed or counted or _PASSED_OVER.search(self.text))
            and adverbs <= _HARMLESS
            and others <= _POINTING
        )

    def _words(self, tokens: Sequence[int], value: Value) -> list[str]:
        """Those of the tokens that stand before the value."""
        return [token.word for index in tokens if (token := self.sentence.tokens[index]).start < value.start]

    def _with_values(self, tokens: Sequence[int]) -> list[int]:
        found = [*self.measures.values, *(value for value, _ in self.measures.unsure)]
        numbered = enumerate(self.sentence.tokens)
        return [i for i, t in numbered if i in tokens or any(v.start <= t.start < v.end for v in found)]

    def _recorded(self, tokens: Sequence[int]) -> Quantity:
        """As in "Record the tank's pressure (kPa)" or "... in psi"."""
        limits = [value for value, meant in self.measures.unsure if meant is not ValueSense.CIRCUMSTANCE]
        first = min((*self.measures.values, *limits), key=lambda value: value.start, default=None)
        lead = self.text[: first.start] if first else self.text
        # What is recorded is named before the clause that holds its limit.
        pauses = [found.start() for found in _PAUSE.finditer(lead, self.sentence.tokens[0].end)]
        pauses = [at for at in pauses if first and tokens and at > self.sentence.tokens[tokens[0]].start]
        asked = next(filter(None, (unit_asked(lead[:at]) for at in (*pauses, len(lead)))), None)
        end, unit = asked or (min(pauses, default=len(lead)), "")
        quantity = self.measures.value.quantity if self.measures.value else Quantity()
        unit = quantity.unit or unit
        tokens = [index for index in tokens if self.sentence.tokens[index].start < end]
        atom = self._heard(self._conditions.fluent(tokens), tokens)
        return structs.replace(quantity, label=self._label(tokens, end), unit=unit, fluent=atom)

    def _heard(self, claim: PredicateMatch | None, tokens: Sequence[int]) -> Formula | None:
        self._spans = claim.spans if claim else named_spans(self.discourse.scope, self.sentence, tokens)
        return claim and claim.formula

    def _label(self, tokens: Sequence[int], end: int) -> str:
        sentence = self.sentence
        words = (i for i in tokens if sentence.tokens[i].is_word and sentence.tokens[i].start < end)
        said = [i for i in words if sentence.word(i) not in _UNSAID or i in sentence.instance_names]
        label = self.text[slice(*sentence.extent(said[0], said[-1]))] if said else ""
        return re.split(r"\. [A-Z][a-z]", label)[0]  # The value may come in a sentence of its own.


def _bounds(atom: Atom, value: Value) -> Formula | None:
    equal, quantity = "" if value.strict else "=", value.quantity
    bounds = [(f">{equal}", quantity.low), (f"<{equal}", quantity.high)]
    bounds = [bound for bound in bounds if bound[1] is not None] or [("=", quantity.nominal)]
    tests = [
        Compound(sign, (atom, Literal(number_text(n), NUMBER, unit=quantity.unit)))
        for sign, n in bounds
        if n is not None
    ]
    return Compound("and", tuple(tests)) if tests[1:] else next(iter(tests), None)
