"""New term or synonym? Spelling and structure-mapping pick some known terms, and each is tried in its place.

It imports numba, so it belongs in the analyser's process.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from heapq import nlargest, nsmallest
from typing import NamedTuple

from msgspec import structs
from rapidfuzz import fuzz, process

from marshal_core.authoring.reading.linker import Linker
from marshal_core.authoring.reading.newcomers import draft_action, new_instance
from marshal_core.authoring.reading.readings import Unknown
from marshal_core.authoring.reading.uses import Use, likeness
from marshal_core.model.assessment import FaultKind
from marshal_core.model.changes import AddSynonym
from marshal_core.model.draft import perform
from marshal_core.model.edits import Edit, inverse
from marshal_core.model.findings import Resolution
from marshal_core.model.messages import Message
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, StepKind, arguments_of, outline, replaced, targets_of
from marshal_core.model.records import Origin
from marshal_core.simulation.checking import assess, situation
from marshal_core.simulation.world import World
from marshal_core.text.english import is_serial
from marshal_core.text.nouns import FEW
from marshal_core.text.tokens import name_stems, name_words
from marshal_core.text.wording import display

MOST_SYNONYMS = 3
_MOST_TRIED = 16
_MOST_USES = 12
# Log-odds against the word's being new, set by judgement and not fitted.
_SPELLED_ALIKE = 5.0
_USED_ALIKE = 1.0
_WORKS = 1.0  # its steps can be done
_FAILS = -2.5  # for each of its steps that cannot, or other step that it breaks
_MENDS = 2.0  # for each other step that then works
_FAINTEST = 0.01


class _Trial(NamedTuple):
    """The word's steps with a synonym supposed."""

    links: tuple[object, ...]
    odds: float


class Adviser:
    """The options for an unknown word. It tries synonyms on its own copy, so pass later edits to `follow`."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology.copy()
        self.linker, self.world = Linker(self.ontology), World(self.ontology)

    def follow(self, edits: Sequence[Edit]) -> None:
        self.ontology.apply(edits)
        self.linker.follow(edits)
        self.world.follow(edits)

    def options(self, word: Unknown, origin: Origin) -> tuple[Resolution, ...]:
        """The likeliest first. One of them always brings the word in as new."""
        lexicon = self.linker.lexicon
        if word.action not in self.ontology.actions or len(word.arguments) != len(
            lexicon.frames.actions[word.action].slots
        ):
            word = word._replace(action="", slot=None)
        procedure = self.ontology.procedures.get(origin.procedure, Procedure())
        uses = self._uses(word, procedure)
        if word.kind is Kind.ACTION:
            odds, new = self._actions(word), draft_action(lexicon, word, origin)
        else:
            here = uses or [Use((), word, situation(self.world, procedure, None).state)]
            alike = likeness(here, self._instances(word, procedure))
            odds, new = self._by_name(word, alike), new_instance(lexicon, word, alike, origin)
        shortlist = nlargest(_MOST_TRIED, odds, key=odds.__getitem__)
        faults = _faults(self.world, procedure)
        trials = {ref: self._trial(AddSynonym(ref, word.text), procedure, uses, faults) for ref in shortlist}
        weights = {ref: math.exp(min(odds[ref] + trial.odds, 30)) for ref, trial in trials.items()}
        # Where several would do, that one of them does is no coincidence, and says little for any.
        rivals = sum(weight >= max(weights.values()) / 2 for weight in weights.values())
        novelty = max(rivals, 1) ** 2
        total = novelty + sum(weights.values())
        options = [structs.replace(new, confidence=round(novelty / total, 3))]
        for ref in nlargest(MOST_SYNONYMS, weights, key=weights.__getitem__):
            if (chance := weights[ref] / total) >= _FAINTEST:
                kind = self._kind(word, ref)
                general = (
                    kind and uses and self._trial(kind, procedure, uses, faults).links == trials[ref].links
                )
                changes = ([kind] if kind and general else []) + [AddSynonym(ref, word.text)]
                options += [self._same_as(change, round(chance, 3)) for change in changes if change]
        return tuple({o.label: o for o in sorted(options, key=lambda o: -(o.confidence or 0))}.values())

    def _same_as(self, change: AddSynonym, chance: float) -> Resolution:
        return Resolution(Message(f"Same as {display(self.ontology, change.subject)}?"), (change,), chance)

    def _uses(self, word: Unknown, procedure: Procedure) -> list[Use]:
        said, uses = name_stems(word.text), list[Use]()
        for place, step in outline(procedure.steps):
            if len(uses) < _MOST_USES and {*said} <= {*name_stems(step.text)}:
                found = self.linker.link(step.text, procedure, place, self.world).unknown
                same = [other for other in found if (other.kind, name_stems(other.text)) == (word.kind, said)]
                uses += [
                    Use(place, other, situation(self.world, procedure, place).state) for other in same[:1]
                ]
        return uses

    def _instances(self, word: Unknown, procedure: Procedure) -> list[str]:
        """Those of the right category. Of very many, those near the step or spelled like the word."""
        lexicon = self.linker.lexicon
        allowed = () if word.slot is None else lexicon.frames.actions[word.action].slots[word.slot].categories
        names = lexicon.nouns.within(None, allowed)
        if len(names) > FEW:
            about = (fact for argument in word.arguments for fact in self.ontology.facts_about(argument))
            near = names.intersection(name for fact in about for name in fact.names)
            used = names.intersection(
                name for _, step in outline(procedure.steps) for name in arguments_of(step)
            )
            spelled = process.extract(word.text, sorted(names), scorer=fuzz.QRatio, processor=str.lower)
            names = used.union(nsmallest(FEW, near or names), (name for name, _, _ in spelled))
        return sorted(names)

    def _by_name(self, word: Unknown, alike: dict[str, float]) -> dict[Ref, float]:
        """pump_9 is never another name for pump_1."""
        odds, serials = {}, _serials(word.text)
        for name, score in alike.items():
            if not serials or serials == _serials(name):
                ref = Ref(Kind.INSTANCE, name)
                odds[ref] = _USED_ALIKE * (score - 1) + self._spelling(word, ref)
        return odds

    def _actions(self, word: Unknown) -> dict[Ref, float]:
        """Those with room for all that the sentence speaks of."""
        return {
            frame.ref: self._spelling(word, frame.ref) - (len(frame.slots) - len(word.arguments)) / 100
            for frame in self.linker.lexicon.frames.actions.values()
            if all(
                any(self.ontology.is_a(name, s.categories) for s in frame.slots)
                for name in word.arguments[1:]
            )
        }

    def _spelling(self, word: Unknown, ref: Ref) -> float:
        """Words that both have count for nothing, since "aft pump" and "port pump" are two pumps."""
        said, best = name_stems(word.text), 0.0
        for own in map(name_stems, {ref.name, display(self.ontology, ref)}):
            rests = ("".join(w for w in one if w not in other) for one, other in ((said, own), (own, said)))
            best = max(best, fuzz.QRatio(*rests) / 100)
        return _SPELLED_ALIKE * max(0, best - 0.55) / 0.45

    def _kind(self, word: Unknown, ref: Ref) -> AddSynonym | None:
        """The word for the whole category, if the instance is just a numbered one of it: wrench_2."""
        own = [stem for stem in name_stems(ref.name) if not is_serial(stem)]
        noun = " ".join(each for each in name_words(word.text) if not is_serial(each))
        kinds = self.ontology.instances[ref.name] if ref.kind is Kind.INSTANCE and noun else ()
        named = [kind for kind in kinds if [*name_stems(kind)] == own and not word.text[0].isupper()]
        return AddSynonym(Ref(Kind.CATEGORY, named[0]), noun) if named else None

    def _trial(
        self, synonym: AddSynonym, procedure: Procedure, uses: Sequence[Use], before: set[object]
    ) -> _Trial:
        places = [use.place for use in uses]
        edits = perform(self.ontology, [synonym])
        try:
            self.linker.follow(edits)
            for place in places:
                step = self.linker.link(procedure.step(place).text, procedure, place, self.world).step
                procedure = replaced(procedure, place, step)
        finally:
            self.ontology.apply(inverse(edits))
            self.linker.follow(inverse(edits))
        after, steps = _faults(self.world, procedure), [procedure.step(place) for place in places]
        name = synonym.subject.name
        lost = [
            p
            for p, s in zip(places, steps, strict=True)
            if name not in (*targets_of(s), s.actor, *arguments_of(s), *s.tools)
        ]
        failed = {*lost, *(after - before), *after.intersection(places)}
        checked = [step for step in steps if step.kind is StepKind.ACTION and all(arguments_of(step))]
        mended = before - after - {*places}
        odds = _FAILS * len(failed) + _MENDS * min(len(mended), 1) + _WORKS * bool(checked and not failed)
        return _Trial(tuple(step.links for step in steps), odds)


def _faults(world: World, procedure: Procedure) -> set[object]:
    """The places at which it fails. None is the goal."""
    return {
        f.place
        for f in assess(world, procedure).faults
        if f.kind not in (FaultKind.STRUCTURE, FaultKind.REFERENCE) and not f.waiver
    }


def _serials(name: str) -> list[str]:
    return [stem for stem in name_stems(name) if is_serial(stem)]
