"""Anomalies, suggestions and proposals as findings, each with its evidence and resolutions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, islice

from msgspec import structs

from marshal_core.analogy.explain import comparison
from marshal_core.analogy.sage import Generalisation, generalise
from marshal_core.model.advice import Anomaly, NewCategory, Proposal, Scored, Suggestion
from marshal_core.model.changes import (
    AddCategory,
    AddSupercategory,
    Recategorise,
    SetNote,
    nearest_shared,
)
from marshal_core.model.draft import Change
from marshal_core.model.findings import GUESS, Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import Message, first_of, names_of, say
from marshal_core.model.names import Kind, Ref, free_name, legal_name
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note
from marshal_core.model.renaming import Merge
from marshal_core.text.grammar import capitalised
from marshal_core.text.name_vectors import label_words
from marshal_core.text.noun_phrases import HeadNouns

_SAMPLE, _MANY = 24, 6


class Reporter:
    """A maker of findings. Without `comparing`, they lack the evidence that needs structure-mapping."""

    def __init__(self, ontology: Ontology, comparing: bool = True) -> None:
        self._ontology, self._comparing = ontology, comparing
        self._generalisation = cache(self._generalise)

    @cached_property
    def _heads(self) -> HeadNouns:
        return HeadNouns(
            label_words(self._ontology, Ref(Kind.INSTANCE, n)) for n in islice(self._ontology.instances, 5000)
        )

    def miscategorised(self, anomaly: Anomaly, suggestion: Suggestion) -> Finding:
        """The finding that some instances do not belong where they are. `suggestion` is for one of them."""
        ontology, names, home = self._ontology, anomaly.instances, anomaly.home
        name, several = suggestion.instance, len(names) > 1
        implied = {*ontology.instances[name], *ontology.supers(home)}
        ranked = [anomaly.rival] if several and anomaly.rival else _options(suggestion)
        options = [option for option in ranked if option.name not in implied]

        def refiling(*categories: str) -> tuple[Change, ...]:
            return tuple(Recategorise(each, (home,), categories) for each in names)

        them = "them " if several else ""
        moves = [
            Resolution(say("Move {}to {:category}", them, o.name), refiling(o.name), o.score) for o in options
        ]
        moves.append(
            Resolution(say("Take {}out of {:category}", them, home), refiling(), None if options else 0)
        )
        evidence = [self._against(name, home, ", where it is filed", among=names)]
        fellows = _population(home, len(ontology.members(home)) - len(names), "other ")
        who = names_of(Kind.INSTANCE, names)
        be, look, they = ("are", "look", "they are") if several else ("is", "looks", "it is")
        if options and options[0].score >= GUESS:
            best = options[0].name
            reason = "" if several else suggestion.reason
            evidence.append(self._against(name, best, ", which it resembles", reason, home, names))
            others = _population(best, len(ontology.members(best)))
            message = say("{} {} like {}, not like {}, where {} filed.", who, look, others, fellows, they)
        else:
            evidence += [
                self._against(name, o.name, ", the nearest other", "", home, names) for o in options[:1]
            ]
            message = say(
                "{} {} unlike {}, where {} filed. No other category clearly fits.", who, be, fellows, they
            )
        subjects = tuple(Ref(Kind.INSTANCE, each) for each in names)
        return Finding(
            FindingKind.MISCATEGORISED, subjects, anomaly.confidence, message, tuple(evidence), tuple(moves)
        )

    def uncategorised(self, suggestion: Suggestion) -> Finding:
        """The finding that an instance has no category. Its resolutions carry the doubt."""
        name, options = suggestion.instance, _options(suggestion)
        filings = (
            Resolution(say("File under {:category}", o.name), (Recategorise(name, (), (o.name,)),), o.score)
            for o in options
        )
        message, evidence = say("{:instance} has no category.", name), list[Evidence]()
        label = own_category(self._ontology, name, self._heads)
        own = _creation(self._ontology, "None of these: create a category for it", label, (name,))
        fixes = [*filings, structs.replace(own, confidence=suggestion.novelty)]
        if suggestion.novelty >= GUESS:
            message += " It fits none of the categories, and may need a new one."
            fixes.insert(0, structs.replace(fixes.pop(), confidence=min(suggestion.novelty, GUESS - 0.01)))
            evidence += [self._against(name, o.name, ", the nearest", suggestion.reason) for o in options[:1]]
        elif suggestion.categories:
            best = suggestion.categories[0]
            if suggestion.safer:
                message += say(" {}", suggestion.reason)
            else:
                message += say(
                    " It {} in {:category}.",
                    "probably belongs" if best.score >= 0.5 else "may belong",
                    best.name,
                )
            evidence.append(self._against(name, best.name, "", "" if suggestion.safer else suggestion.reason))
            evidence += [self._against(name, o.name) for o in suggestion.categories[1:2] if o.score > 0.15]
        subjects = (Ref(Kind.INSTANCE, name),)
        return Finding(FindingKind.UNCATEGORISED, subjects, 1.0, message, tuple(evidence), tuple(fixes))

    def new_category(self, new: NewCategory, others: Mapping[str, NewCategory]) -> Finding:
        """The finding that some instances with no category make one. `others` has any new parents."""
        above: list[NewCategory] = [new]
        while above[0].parent:
            above.insert(0, others[above[0].parent])
        made = (_made(each.name, each.label, (each.parent,) if each.parent else ()) for each in above)
        filings = (Recategorise(name, (), (new.name,)) for name in new.instances)
        place = f" under “{above[-2].label}”" if new.parent else ""
        creation = Resolution(
            Message(f"Create “{new.label}”{place}"), (*chain.from_iterable(made), *filings), new.confidence
        )
        message = say(
            "{} seem to be of one kind, which has no category.", names_of(Kind.INSTANCE, new.instances)
        )
        subjects = tuple(Ref(Kind.INSTANCE, name) for name in new.instances)
        # So many alike are worth a look, even if the name is only a guess.
        confidence = max(new.confidence, GUESS) if len(subjects) >= _MANY else new.confidence
        evidence = Evidence("Why these", remarks=(new.reason, *([f"It goes{place}."] if place else [])))
        return Finding(FindingKind.NEW_CATEGORY, subjects, confidence, message, (evidence,), (creation,))

    def supercategory(self, proposal: Proposal) -> Finding:
        """The finding that some categories could be grouped."""
        ontology, name, members = self._ontology, proposal.name, proposal.members
        above, title = nearest_shared(ontology, members), proposal.label or proposal.name
        rest = say("the rest of {}", _categories(above)) if above else "the other top categories"
        labelling = [SetNote(Ref(Kind.CATEGORY, name), Note(proposal.label))] if proposal.label else []
        creation = Resolution(
            Message(f"Create “{title}” over them"),
            (AddSupercategory(name, members), *labelling),
            proposal.confidence,
        )
        message = say(
            "{} are more like one another than like {}. Group them as “{}”?",
            _categories(members),
            rest,
            title,
        )
        fixes = [creation]
        if len(members) == 2:
            kept, gone = sorted(members, key=lambda member: -len(ontology.extension(member)))
            fixes.append(
                Resolution(
                    say("Merge {:category} into {:category}", gone, kept),
                    (Merge(Kind.CATEGORY, gone, kept),),
                    0,
                )
            )
        evidence = Evidence(
            "What they share",
            remarks=tuple(line + "." for line in proposal.shared) or ("Their members are described alike.",),
        )
        subjects = tuple(Ref(Kind.CATEGORY, member) for member in members)
        return Finding(
            FindingKind.SUPERCATEGORY, subjects, proposal.confidence, message, (evidence,), tuple(fixes)
        )

    def _against(
        self,
        name: str,
        category: str,
        aside: str = "",
        reason: str = "",
        rival: str = "",
        among: tuple[str, ...] = (),
    ) -> Evidence:
        """One instance held against a category. If it is `among` several, it stands for them all."""
        group = among if len(among) > 1 else ()
        title = (
            say("{:instance} beside {:category}", name, category)
            if group
            else say("{:category}{}", category, aside)
        )
        if not self._comparing:
            return Evidence(title, remarks=(reason or "The comparison is still being made.",))
        general, other = (
            self._generalisation(category, group),
            self._generalisation(rival, group) if rival else None,
        )
        found = comparison(self._ontology, name, general, title, other)
        remarks = (reason, *found.remarks) if reason else found.remarks
        return Evidence(title, found.corresponds, found.missing, found.extra, remarks)

    def _generalise(self, category: str, without: tuple[str, ...]) -> Generalisation:
        members = self._ontology.members(category) or self._ontology.extension(category)
        return generalise(self._ontology, set(members).difference(without), _SAMPLE)


def own_category(ontology: Ontology, instance: str, heads: HeadNouns) -> str:
    """Words for a category of which an instance is the first: "oscilloscope" for "Rigol oscilloscope 2"."""
    head = heads(label_words(ontology, Ref(Kind.INSTANCE, instance))) or "new category"
    return (
        capitalised(head)
        if 2 * sum(name[:1].isupper() for name in ontology.categories) > len(ontology.categories)
        else head
    )


def _made(name: str, label: str, parents: tuple[str, ...] = ()) -> list[Change]:
    labelling = [SetNote(Ref(Kind.CATEGORY, name), Note(label))] if label != name else []
    return [AddCategory(name, parents), *labelling]


def _creation(ontology: Ontology, offer: str, label: str, instances: Sequence[str]) -> Resolution:
    name = free_name(legal_name(label), {known.lower() for known in ontology.categories})
    filings = (Recategorise(instance, (), (name,)) for instance in instances)
    return Resolution(Message(offer), (*_made(name, label if name == legal_name(label) else name), *filings))


def _options(suggestion: Suggestion) -> list[Scored]:
    """The likeliest category, then any safer one, then the others that stand a chance."""
    best, rest = suggestion.categories[:1], [o for o in suggestion.categories[1:] if o.score >= 0.005]
    safer = [suggestion.safer] if suggestion.safer else []
    return [*best, *safer, *(o for o in rest if all(o.name != s.name for s in safer))]


def _population(category: str, size: int, other: str = "") -> str:
    if size < 1:
        return say("what belongs in {:category}", category)
    return (
        say("the {}instance in {:category}", other, category)
        if size == 1
        else say("the {:,} {}instances in {:category}", size, other, category)
    )


def _categories(names: Sequence[str]) -> Message:
    return first_of([Ref(Kind.CATEGORY, name) for name in names])
