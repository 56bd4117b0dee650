"""Two procedures side by side: the steps that match, differ, are missing and are extra."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from enum import StrEnum
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from marshal_core.authoring.reuse.adaptation import Adaptation, objects_in, objects_of
from marshal_core.authoring.reuse.counterpart import Counterpart, counterparts
from marshal_core.authoring.reuse.step_pairs import (
    ComparedStep,
    common_subsequence,
    compared_steps,
    corresponding_objects,
    pair,
)
from marshal_core.authoring.subjects import SubjectSwap
from marshal_core.formats.procedures.markup import write_row, write_spans
from marshal_core.model.names import words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    UNNUMBERED,
    Basis,
    Material,
    Place,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    spans_of,
    targets_of,
)
from marshal_core.retrieval.measures import stems
from marshal_core.text.phrasing import Phrasebook
from marshal_core.text.wording import (
    condition_text,
    duration_text,
    quantity_text,
    step_text,
)

# What may differ between two procedures whose steps do the same.
_INCIDENTAL = frozenset({"level", "actor", "pictures", "waivers", "formatting", "header rows", "reading"})


class PairVerdict(StrEnum):
    """How a step of one procedure stands to the other procedure."""

    MATCH = "match"
    DIFFER = "differ"
    MISSING = "missing"  # from ours
    EXTRA = "extra"  # in ours


class AspectDifference(NamedTuple):
    """One aspect in which two paired steps differ, with the words for each side."""

    aspect: str
    ours: str
    theirs: str


class StepPair(NamedTuple):
    """A row of a comparison: a step of ours, of theirs, or of both.

    Steps that match `by_analogy` act on corresponding objects.
    """

    verdict: PairVerdict
    ours: Place | None
    theirs: Place | None
    moved: bool = False
    differences: tuple[AspectDifference, ...] = ()
    by_analogy: bool = False


class Comparison:
    """Two procedures with their steps paired.

    Between `versions` of one procedure every change counts. Between two procedures, what is done does.

    `mapping` is the graph matcher's. It pairs whatever it can, so a pair stands only if the two are alike.
    """

    def __init__(
        self,
        ontology: Ontology,
        ours: Procedure,
        theirs: Procedure,
        mapping: Collection[tuple[Place, Place]] = (),
        *,
        versions: bool = False,
        phrasebook: Phrasebook | None = None,
    ) -> None:
        self.phrasebook = phrasebook or Phrasebook(ontology, ours)
        self.ontology, self.ours, self.theirs, self.versions = ontology, ours, theirs, versions
        self.our_entries, self.their_entries = (
            compared_steps(ontology, ours),
            compared_steps(ontology, theirs),
        )
        self._swap = None if versions else SubjectSwap(ours, theirs)
        if swap := self._swap:
            self.their_entries = [e._replace(words=stems(swap.text(e.text))) for e in self.their_entries]
        self.pairs = pair(ontology, self.our_entries, self.their_entries, mapping)
        rows, others = list(self.pairs), list(self.pairs.values())
        self.steady = {rows[at]: others[at] for at in common_subsequence(others, sorted(others))}

    @property
    def shared_steps(self) -> int:
        """How many of our numbered steps have a counterpart."""
        return sum(self.our_entries[row].step.kind not in UNNUMBERED for row in self.pairs)

    @cached_property
    def objects(self) -> dict[str, str]:
        """From their objects to ours, as far as the paired steps show."""
        return corresponding_objects(self.ontology, self.our_entries, self.their_entries, self.pairs)

    @cached_property
    def adaptation(self) -> Adaptation:
        """Makes their steps suit our procedure: by the paired steps, and from there by analogy."""
        objects = {old: new.name for old, new in self.replacements({}).items()}
        return Adaptation(self.ontology, objects, self._swap)

    def replacements(self, chosen: Mapping[str, str]) -> dict[str, Counterpart]:
        """For each of their objects. `chosen` overrules the pairs. A parameter goes as its first option."""
        given = {old: new for old, new in self.objects.items() if new not in chosen.values()} | dict(chosen)
        theirs, ours = (
            {
                c.name: c.options[0]
                for c in p.parameters
                if c.options and c.options[0] in self.ontology.instances
            }
            for p in (self.theirs, self.ours)
        )
        objects, our_parameters = objects_of(self.ontology, self.theirs), {o: p for p, o in ours.items()}
        anchors = {theirs.get(old, old): ours.get(new, new) for old, new in given.items()}
        found = counterparts(self.ontology, objects, anchors)

        def replacement(old: str) -> Counterpart:
            name, because = found[theirs.get(old, old)]
            return (
                Counterpart(given[old])
                if old in given
                else Counterpart(our_parameters.get(name, name), because)
            )

        return {old: replacement(old) for old in objects}

    @cached_property
    def pairings(self) -> list[StepPair]:
        """In our order. Missing steps stand where they would go."""
        return list(self._merged())

    def _merged(self) -> Iterator[StepPair]:
        ours, theirs, taken = self.our_entries, self.their_entries, set(self.pairs.values())
        row = other = 0
        for next_row, next_other in [*self.steady.items(), (len(ours), len(theirs))]:
            for at in range(row, next_row):
                moved = at in self.pairs
                yield self._judged(at) if moved else StepPair(PairVerdict.EXTRA, ours[at].place, None)
            for at in range(other, next_other):
                if at not in taken:
                    yield StepPair(PairVerdict.MISSING, None, theirs[at].place)
            if next_row < len(ours):
                yield self._judged(next_row)
            row, other = next_row + 1, next_other + 1

    def _judged(self, row: int) -> StepPair:
        a, b = self.our_entries[row], self.their_entries[self.pairs[row]]
        found = self._differences(a, b.step, len(b.place))
        by_analogy = bool(found) and not self.versions
        if by_analogy:
            left = {difference.aspect for difference in self._differences(a, self.adaptation.step(b.step), 0)}
            found = tuple(difference for difference in found if difference.aspect in left)
        verdict = PairVerdict.DIFFER if found else PairVerdict.MATCH
        return StepPair(verdict, a.place, b.place, row not in self.steady, found, by_analogy and not found)

    def _differences(self, a: ComparedStep, step: Step, depth: int) -> tuple[AspectDifference, ...]:
        ours, theirs = (
            step_aspects(self.ontology, a.step, len(a.place)),
            step_aspects(self.ontology, step, depth),
        )
        differing = {aspect for aspect in ours if ours[aspect] != theirs[aspect]}
        if "text" in differing:
            differing -= {"formatting"}
        # Links that differ only in what the words leave out are shown as they are stored.
        if "link" in differing and self._link_text(a.step) != self._link_text(step):
            ours["link"], theirs["link"] = self._link_text(a.step), self._link_text(step)
        if not self.versions:
            # What the author has not said yet is no difference.
            given = zip_longest(arguments_of(a.step), arguments_of(step))
            if targets_of(a.step) == targets_of(step) and all(mine in ("", other) for mine, other in given):
                differing -= {"link"}
            differing -= _INCIDENTAL | ({"duration"} if a.step.kind is not StepKind.WAIT else set())
            if _say_the_same(a, step.text):
                differing -= {"text"}
        return tuple(AspectDifference(name, ours[name], theirs[name]) for name in ours if name in differing)

    def _link_text(self, step: Step) -> str:
        return step_text(self.ontology, Step(step.kind, "", step.links)) if targets_of(step) else ""


def _say_the_same(ours: ComparedStep, theirs: str) -> bool:
    """A link says what a step does, whatever its words. But numbers in the words may say more."""
    texts = ours.step.text, theirs
    if ours.action_key and ours.objects:
        in_names = {word for name in objects_in(ours.step) for word in words(name)}
        a, b = ({word for word in words(text) if word.isdecimal()} - in_names for text in texts)
        return a == b or not all(texts)
    return len({tuple(text.casefold().rstrip(". ").split()) for text in texts}) == 1


def step_aspects(ontology: Ontology, step: Step, depth: int) -> dict[str, str]:
    """Everything about a step but its children, in words."""
    fluent, material = step.quantity and step.quantity.fluent, step.material or Material()
    waivers = (
        f"{condition_text(ontology, w.need)}: {w.reason} ({w.stamp.who}, {w.stamp.when})"
        for w in step.waivers
    )
    return {
        "kind": step.kind,
        "level": str(depth),
        "text": step.text,
        "formatting": write_spans(spans_of(step)) if step.spans else "",
        "content": " / ".join(map(write_row, step.table.rows)) if step.table else "",
        "header rows": str(step.table.header) if step.table else "",
        "material": material.term.name if material.term else "",
        "amount": material.amount,
        "part number": material.part,
        "link": "; ".join(f"{link.target}({', '.join(link.arguments)})" for link in step.links),
        "reading": "" if step.basis is Basis.WORDS else step.basis,
        "condition": condition_text(ontology, step.condition) if step.condition else "",
        "repeats": "" if step.times is None else str(step.times),
        "value": quantity_text(step.quantity) if step.quantity else "",
        "function": f"{fluent.predicate}({', '.join(map(str, fluent.terms))})" if fluent else "",
        "actor": step.actor,
        "tools": ", ".join(step.tools),
        "duration": "" if step.seconds is None else duration_text(step.seconds),
        "second person": "needed" if step.witnessed else "",
        "pictures": ", ".join(step.pictures),
        "waivers": "; ".join(waivers),
    }
