"""Where categories belong in one state of an ontology, as placements and as findings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from msgspec import structs

from marshal_core.analogy.explain import usual_roles
from marshal_core.curation.categories import (
    are_unrelated,
    category_label,
    category_text,
    concerning,
    is_variant,
)
from marshal_core.curation.checks.duplicates import same_category
from marshal_core.curation.placing.features import NumberedHierarchy
from marshal_core.curation.placing.placer import Doubt, Placer
from marshal_core.curation.placing.synonyms import SAME_LABEL, Synonyms
from marshal_core.curation.placing.wording import genus
from marshal_core.model.advice import Placement, Scored, TermText
from marshal_core.model.changes import MoveCategory
from marshal_core.model.findings import GUESS, Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import first_of, names_of, say
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.text.name_vectors import NameVectors
from marshal_core.text.noun_phrases import content_words, nouns

FEWEST_LINKS = 5  # a hierarchy with fewer says too little of where things go
MOST_PLACED = 30_000  # categories
_REASONS, _SAMPLE = 3, 30
_NAMED, _OFFERED = 0.3, 0.02  # the least scores of a parent in a message, and of a further one to choose
_IF_MEMBERS_FIT = 0.4  # what is left of a doubt


class CategoryAdviser:
    """A judge of categories' places. The loose ones, with neither parent nor child, are no one's parent."""

    def __init__(
        self, ontology: Ontology, vectors: NameVectors, checkpoint: Callable[[float], None] = lambda _: None
    ) -> None:
        self._ontology, self._vectors, self._checkpoint = ontology, vectors, checkpoint
        current = {
            name for name in ontology.categories if Ref(Kind.CATEGORY, name) not in ontology.deprecated
        }
        links = {n: [p for p in ontology.categories[n] if p in current and p != n] for n in sorted(current)}
        inner = {parent for own in links.values() for parent in own}
        self.loose = [name for name, own in links.items() if not own and name not in inner]
        self._links = {name: own for name, own in links.items() if own or name in inner}
        self._concern = concerning(ontology)
        self._current = list(links)
        self._texts = {name: category_text(ontology, name) for name in links}
        # Python 3.11 has one lock for a `cached_property`, so typing would wait for the analysis's adviser.
        self._placer, self._synonyms = cache(self._new_placer), cache(self._new_synonyms)

    def placements(self) -> list[Placement]:
        """Parents for each loose category."""
        placed = self.place([self._texts[name] for name in self.loose])
        return [structs.replace(each, category=name) for name, each in zip(self.loose, placed, strict=True)]

    def place(self, texts: Sequence[TermText]) -> list[Placement]:
        """Parents for some new terms."""
        if not texts:
            return []
        placer, names = self._placer(), self._current
        likely = (each for each in self._synonyms().of(texts) if each.confidence >= GUESS)
        same = {each.asked: names[each.known] for each in sorted(likely, key=lambda each: each.confidence)}
        placements = []
        for number, parents in enumerate(placer.parents(texts) if placer else [()] * len(texts)):
            reasons = tuple(self._reasons(texts[number], each.name) for each in parents[:_REASONS])
            placements.append(Placement(texts[number].label, parents, reasons, same.get(number)))
        return placements

    def prepare(self) -> None:
        """Fit now what a name that is being typed will need."""
        if placer := self._placer():
            placer.prepare()

    def findings(self) -> Iterator[Finding]:
        """The categories that seem misplaced, are loose in a hierarchy, or mean the same as another."""
        if not self._concern or len(self._current) > MOST_PLACED:
            return
        yield from self._duplicates()
        if (placer := self._placer()) is None:
            return
        yield from (self._misplaced(doubt) for doubt in placer.doubts(self._concern))
        if len(self.loose) < len(self._links) / 4:
            loose = (p for p in self.placements() if p.parents and p.category in self._concern)
            yield from map(self._unplaced, loose)

    def _new_synonyms(self) -> Synonyms:
        return Synonyms(list(self._texts.values()), self._vectors)

    def _duplicates(self) -> Iterator[Finding]:
        ontology, names = self._ontology, [name for name in self._current if name in self._concern]
        pairs: dict[frozenset[str], Finding] = {}
        for asked, known, confidence, reason in self._synonyms().of([self._texts[name] for name in names]):
            one, other = names[asked], self._current[known]
            # Labels that read the same have checks of their own, and a parent is wider than its child.
            if confidence < SAME_LABEL and are_unrelated(ontology, one, other):
                pairs[frozenset((one, other))] = same_category(ontology, one, other, confidence, reason)
        return iter(pairs.values())

    def _new_placer(self) -> Placer | None:
        texts = [self._texts[name] for name in self._links]
        links = sum(
            bool(own and nouns(text.label)) for own, text in zip(self._links.values(), texts, strict=True)
        )
        if links < FEWEST_LINKS or len(texts) > MOST_PLACED:
            return None
        return Placer(NumberedHierarchy(self._links, texts, self._vectors, self._checkpoint))

    def _misplaced(self, doubt: Doubt) -> Finding:
        name, text = doubt.category, category_text(self._ontology, doubt.category)
        (home,) = self._links[name]
        best = doubt.parents[0] if doubt.parents and doubt.parents[0].score >= _NAMED else None
        message = say("{:category} does not read like a kind of {:category}.", name, home)
        evidence = [Evidence(say("{:category}, where it is", home), remarks=self._children(home, name))]
        if best:
            message += say(" It may belong under {:category}.", best.name)
            evidence.append(
                Evidence(say("{:category}", best.name), remarks=self._reasons(text, best.name, name))
            )
        moves = self._moves(name, (home,), doubt.parents)
        return Finding(
            FindingKind.MISPLACED,
            (Ref(Kind.CATEGORY, name),),
            doubt.confidence * (_IF_MEMBERS_FIT if self._members_fit(name, home, doubt.parents) else 1),
            message,
            tuple(evidence),
            moves,
        )

    def _members_fit(self, name: str, home: str, rivals: Sequence[Scored]) -> bool:
        """Whether the facts about a category's members speak for its parent no less than for another."""
        ontology = self._ontology
        own = ontology.extension(name)
        roles = usual_roles(ontology, own, _SAMPLE).keys()

        def likeness(parent: str) -> float:
            theirs = usual_roles(ontology, ontology.extension(parent) - own, _SAMPLE).keys()
            return len(roles & theirs) / len(roles | theirs)

        return bool(roles) and all(likeness(home) >= likeness(rival.name) for rival in rivals[:1])

    def _unplaced(self, placement: Placement) -> Finding:
        name, best = placement.category, placement.parents[0]
        message = say("{:category} has no parent. It may belong under {:category}.", name, best.name)
        evidence = Evidence(say("{:category}", best.name), remarks=placement.reasons[0])
        moves = self._moves(name, (), placement.parents)
        # One that is in use may be meant for the top, unless its name says otherwise.
        heads = {nouns(self._texts[each].label)[-1:] for each in (name, best.name)}
        confidence = best.score / 2 if self._ontology.members(name) and len(heads) > 1 else best.score
        return Finding(
            FindingKind.MISPLACED, (Ref(Kind.CATEGORY, name),), confidence, message, (evidence,), moves
        )

    def _moves(
        self, name: str, leaving: tuple[str, ...], parents: Sequence[Scored]
    ) -> tuple[Resolution, ...]:
        return tuple(
            Resolution(
                say("Put it under {:category}", each.name),
                (MoveCategory(name, leaving, (each.name,)),),
                each.score,
            )
            for rank, each in enumerate(parents)
            if not rank or each.score >= _OFFERED
        )

    def _reasons(self, text: TermText, parent: str, itself: str = "") -> tuple[str, ...]:
        label, said = category_text(self._ontology, parent).label, list[str]()
        if is_variant(text.label, label):
            said.append(say("Its name is built on {:category}.", parent))
        if genus(text, {content_words(label)}):
            said.append(say("Its definition calls it a kind of {:category}.", parent))
        siblings = [child for child in self._ontology.children(parent) if child != itself]
        if siblings:
            own, *others = self._vectors.of(
                [text.label, *(category_label(self._ontology, s) for s in siblings)]
            )
            ranked = sorted(zip((-float(own @ other) for other in others), siblings, strict=True))
            nearest = [Ref(Kind.CATEGORY, name) for _, name in ranked[:_REASONS]]
            said.append(say("It would stand beside {}.", first_of(nearest)))
        return tuple(said) or (say("Its name is close in meaning to {:category}.", parent),)

    def _children(self, parent: str, but: str) -> tuple[str, ...]:
        others = [child for child in self._ontology.children(parent) if child != but]
        return (
            say("It stands beside {}.", names_of(Kind.CATEGORY, others)) if others else "It is alone there.",
        )
