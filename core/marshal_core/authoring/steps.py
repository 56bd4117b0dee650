"""One step's text, read in its setting."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from marshal_core.authoring import english
from marshal_core.authoring.actions import ActionReader
from marshal_core.authoring.casting import cast
from marshal_core.authoring.conditions import condition, fluent, span_of
from marshal_core.authoring.frames import Slot
from marshal_core.authoring.inferring import Setting
from marshal_core.authoring.measures import measures, unit_asked
from marshal_core.authoring.mentions import Sort
from marshal_core.authoring.nouns import spellings
from marshal_core.authoring.openers import Opener, opener, prefix
from marshal_core.authoring.readings import Reading, Span
from marshal_core.authoring.tagging import Tagger
from marshal_core.authoring.tokens import name_stems
from marshal_core.model.facts import NUMBER, Literal
from marshal_core.model.formulas import Atom, Compound, Formula
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import REMARKS, Quantity, Step, StepKind
from marshal_core.model.wording import display, number_text

# An ontology may have an action that begins with the same word.
_ALSO_VERBS = frozenset({StepKind.VERIFY, StepKind.RECORD, StepKind.WAIT, StepKind.CALL})
_HEADINGS = frozenset(english.stems("purpose tools materials goal step example tip hint optional important"))
_UNSAID = english.DEFINITE | english.BE | {"that", "whether", "if", "for", "of", "at", "to", "in", "reads"}


class StepReader:
    def __init__(self, text: str, setting: Setting, tagger: Tagger, old: Step) -> None:
        """`old` has what was set by hand on the step, and its children."""
        self.text, self.setting, self.tagger, self.old = text, setting, tagger, old
        self.scope, self.ontology = setting.scope, setting.scope.ontology
        self.spans: list[Span] = []
        self.actor, self.start = self._actor()
        # The prefix is blanked, so that the rest reads as a sentence and keeps its place in the text.
        self.body = " " * self.start + text[self.start :]
        self.sentence = self.scope.lexicon.sentence(self.body)
        self.measures = measures(self.body, self.sentence, self.scope.nouns)

    def read(self) -> Reading:
        opening = self._opening()
        step = self._called(opening) if opening and opening.kind is StepKind.CALL else None
        if step is None and (opening is None or opening.kind in _ALSO_VERBS):
            claims = opening and self.text[opening.end :].lower().split()[:1] == ["that"]
            actions = ActionReader(self.body, self.sentence, self.setting, self.measures)
            reading = actions.read(self.tagger, self.actor or self.old.actor, self.old)
            if (
                not opening
                or opening.kind is StepKind.CALL
                or (reading.step.kind is StepKind.ACTION and not claims)
            ):
                return self._finished(reading.step, reading)
        if step is None and opening:
            step = self._opened(opening)
        return self._finished(step or Step(), Reading(Step()))

    def _finished(self, step: Step, reading: Reading) -> Reading:
        step = structs.replace(step, text=self.text, actor=step.actor or self.actor)
        spans = sorted({*self.spans, *reading.spans})
        apart = [span for at, span in enumerate(spans) if all(s.end <= span.start for s in spans[:at])]
        return Reading(step, tuple(apart), tuple(sorted(reading.unknown, key=lambda word: word.start)))

    def _actor(self) -> tuple[str, int]:
        """The actor that the text begins with, as in "EV1: ...", and where the rest starts."""
        if (found := prefix(self.text)) is None or opener(self.text):
            return "", 0
        start, end, rest = found
        sentence = self.scope.lexicon.sentence(self.text[start:end])
        tokens = sentence.tokens
        if not tokens or (0 in sentence.verbs and (0, len(tokens)) not in sentence.name_spans):
            return "", 0
        if len(names := self.scope.named(sentence, range(len(tokens)))) == 1:
            self.spans.append(Span(start, end, Ref(Kind.INSTANCE, min(names))))
            return min(names), rest
        if tokens[0].stem in _HEADINGS:
            return "", rest if tokens[0].stem in ("step", "important") else 0
        plain = len(tokens) == len(sentence.content) < 4 and self.text[end:rest].strip()[0] in ":]"
        return (self.text[start:end].strip(), rest) if plain and self.text[rest:] else ("", 0)

    def _opening(self) -> Opener | None:
        """The opener, which may follow a subject: "EV1 verifies that..."."""
        sentence = self.sentence
        first = 1 if sentence.word(0) == "the" else 0
        subject = next((end for start, end in sentence.name_spans if start == first), 0)
        if found := opener(self.body):
            return found
        if (
            subject
            and (found := opener(self.body, sentence.tokens[subject - 1].end))
            and found.kind in _ALSO_VERBS
        ):
            if found.kind is not StepKind.CALL:
                self.actor = min(self.scope.named(sentence, range(first, subject)))
                self.spans.append(Span(*sentence.extent(first, subject - 1), Ref(Kind.INSTANCE, self.actor)))
            return found
        return None

    def _tokens(self, start: int) -> list[int]:
        tokens = enumerate(self.sentence.tokens)
        return [
            index for index, token in tokens if token.start >= start and index not in self.measures.tokens
        ]

    def _opened(self, opening: Opener) -> Step:
        kind, sentence, tokens = opening.kind, self.sentence, self._tokens(opening.end)
        word = self.text[opening.start : opening.end].lower()
        if kind in REMARKS:
            return Step(kind)
        if kind in (StepKind.ELSE, StepKind.PARALLEL):
            # With more to it, the step is the work itself and not a heading over other steps.
            return Step(
                kind if self.old.children or not any(map(sentence.is_content, tokens)) else StepKind.TEXT
            )
        if kind is StepKind.RECORD:
            return Step(kind, quantity=self._recorded(tokens))
        if kind is StepKind.IF:
            cut = next(
                (at for at, i in enumerate(tokens) if sentence.word(i) in (",", "then", ":")), len(tokens)
            )
            if any(map(sentence.is_content, tokens[cut:])) and not self.old.children:
                return Step()
            tokens = tokens[:cut]
        if kind in (StepKind.WAIT, StepKind.REPEAT) and word != "while":
            marks = ("until", "till", "for") if kind is StepKind.WAIT else ("until", "till", "while")
            cut = max((at for at, i in enumerate(tokens) if sentence.word(i) in marks), default=len(tokens))
            if (
                kind is StepKind.REPEAT
                and not self.old.children
                and any(map(sentence.is_content, tokens[:cut]))
            ):
                return Step()
            word, tokens = sentence.word(tokens[cut]) if tokens[cut:] else "", tokens[cut + 1 :]
        if word == "while" and not self.old.children and "," in self.text[opening.end :].rstrip(", "):
            return Step()
        tokens = [index for index in tokens if sentence.word(index) not in ("that", "whether", "if", "most")]
        formula, quantity = self._test(tokens, folded=kind is not StepKind.VERIFY)
        if formula and word in ("unless", "while"):
            formula = _denied(formula)
        return Step(
            kind,
            condition=formula,
            quantity=quantity,
            times=self.measures.times if kind is StepKind.REPEAT else None,
            seconds=self.measures.seconds if kind is not StepKind.IF else None,
        )

    def _test(self, tokens: Sequence[int], folded: bool) -> tuple[Formula | None, Quantity | None]:
        """What is claimed. Bounds on one of the world's functions are `folded` into the formula if asked."""
        if (value := self.measures.value) is None:
            claim = condition(self.setting, self.sentence, tokens)
            self.spans += claim.spans if claim else self._names(tokens)
            return claim and claim.formula, None
        quantity = structs.replace(
            value.quantity,
            label=self._label([i for i in tokens if self.sentence.tokens[i].start < value.start]),
        )
        claim = fluent(self.setting, self.sentence, tokens)
        self.spans += claim.spans if claim else self._names(tokens)
        if claim is None or not isinstance(atom := claim.formula, Atom):
            return None, quantity
        equal = "" if value.strict else "="
        bounds = [(f">{equal}", quantity.low), (f"<{equal}", quantity.high)]
        bounds = [bound for bound in bounds if bound[1] is not None] or [("=", quantity.nominal)]
        tests = tuple(
            Compound(sign, (atom, Literal(number_text(n), NUMBER))) for sign, n in bounds if n is not None
        )
        formula = (Compound("and", tests) if tests[1:] else tests[0]) if tests else None
        if folded:
            return formula, None
        return formula if value.strict else None, structs.replace(quantity, fluent=atom)

    def _recorded(self, tokens: Sequence[int]) -> Quantity:
        """As in "Record the tank's pressure (kPa)" or "... in psi"."""
        sentence, value = self.sentence, self.measures.value
        tail = None if value else unit_asked(self.text)
        tokens = [
            i
            for i in tokens
            if sentence.tokens[i].start < (value.start if value else tail[0] if tail else len(self.text))
        ]
        claim = fluent(self.setting, sentence, tokens)
        self.spans += claim.spans if claim else self._names(tokens)
        quantity = value.quantity if value else Quantity(unit=tail[1] if tail else "")
        atom = claim.formula if claim and isinstance(claim.formula, Atom) else None
        return structs.replace(quantity, label=self._label(tokens), fluent=atom)

    def _label(self, tokens: Sequence[int]) -> str:
        sentence = self.sentence
        said = [
            i
            for i in tokens
            if sentence.tokens[i].is_word
            and (sentence.word(i) not in _UNSAID or i in sentence.instance_names)
        ]
        return self.text[slice(*sentence.extent(said[0], said[-1]))] if said else ""

    def _names(self, tokens: Sequence[int]) -> list[Span]:
        mentions = self.scope.mentions(self.sentence, tokens)
        return [span_of(self.sentence, m, min(m.names)) for m in mentions if len(m.names) == 1]

    def _called(self, opening: Opener) -> Step | None:
        """The procedure whose title or name follows, with what is given for its parameters."""
        sentence = self.sentence
        tokens = [i for i, t in enumerate(sentence.tokens) if t.start >= opening.end and t.is_word]
        tokens = [index for index in tokens if sentence.word(index) not in ("the", "procedure")]
        said = tuple(sentence.tokens[index].stem for index in tokens)
        titles = {
            (title, ref)
            for ref in (Ref(Kind.PROCEDURE, name) for name in self.ontology.procedures)
            for spelling in (display(self.ontology, ref), *spellings(self.ontology, ref))
            if (title := tuple(word for word in name_stems(spelling) if word not in ("the", "procedur")))
            and said[: len(title)] == title
            and sentence.word(tokens[len(title)] if tokens[len(title) :] else -1)
            in ("", "with", "for", "on", "using")
        }
        longest = max((len(title) for title, _ in titles), default=0)
        if len(refs := {ref for title, ref in titles if len(title) == longest}) != 1:
            return None
        ref, last = min(refs), tokens[longest - 1]
        self.spans.append(Span(*sentence.extent(tokens[0], last), ref))
        choices = self.ontology.procedures[ref.name].parameters
        slots = [Slot(choice.name, choice.categories, frozenset()) for choice in choices]
        mentions = self.scope.mentions(sentence, range(last + 1, len(sentence.tokens)))
        _, filled = cast(
            self.scope, slots, [m._replace(link="") for m in mentions if m.sort is not Sort.UNKNOWN]
        )
        arguments = []
        for index, (choice, slot) in enumerate(zip(choices, slots, strict=True)):
            if (mention := filled.get(index)) and (listed := mention.names.intersection(choice.options)):
                mention = mention._replace(names=listed)
            arguments.append(
                self.setting.sole(mention, slot)
                if mention
                else choice.name * (choice.name in self.scope.choices)
            )
            self.spans += [span_of(sentence, mention, arguments[-1])] if mention and arguments[-1] else []
        return Step(StepKind.CALL, target=ref.name, arguments=tuple(arguments))


def _denied(formula: Formula) -> Formula:
    match formula:
        case Compound("not", (Atom() as atom,)):
            return atom
    return Compound("not", (formula,))
