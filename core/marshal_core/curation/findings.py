"""Anomalies, suggestions and proposals as findings, each with its evidence and resolutions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from marshal_core.analogy.explain import comparison
from marshal_core.analogy.sage import Generalisation, generalise
from marshal_core.model.advice import Anomaly, Proposal, Scored, Suggestion
from marshal_core.model.changes import AddSupercategory, MoveCategory, Recategorise, nearest_shared
from marshal_core.model.draft import Change
from marshal_core.model.findings import GUESS, Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import Message, counted, first_of, names_of, say
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology

_SAMPLE = 24


class Reporter:
    """A maker of findings. Without `comparing`, they lack the evidence that needs structure-mapping."""

    def __init__(self, ontology: Ontology, comparing: bool = True) -> None:
        self._ontology, self._comparing = ontology, comparing
        self._generalisation = cache(self._generalise)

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
        if suggestion.categories:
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
        return Finding(FindingKind.UNCATEGORISED, subjects, 1.0, message, tuple(evidence), tuple(filings))

    def supercategory(self, proposal: Proposal) -> Finding:
        """The finding that some categories could be grouped."""
        name, members = proposal.name, proposal.members
        above = nearest_shared(self._ontology, members)
        rest = say("the rest of {}", _categories(above)) if above else "the other top categories"
        message = say(
            "{} are more like one another than like {}. Group them as {}?", _categories(members), rest, name
        )
        sizes = (
            say("{:category}: {}", member, counted(len(self._ontology.extension(member)), "instance"))
            for member in members
        )
        creation = Resolution(
            Message("Create ", name), (AddSupercategory(name, members),), proposal.confidence
        )
        evidence = Evidence("What they share", corresponds=proposal.shared, remarks=tuple(sizes))
        return Finding(
            FindingKind.SUPERCATEGORY,
            tuple(Ref(Kind.CATEGORY, member) for member in members),
            proposal.confidence,
            message,
            (evidence,),
            (creation, *self._adoptions(members, above)),
        )

    def _adoptions(self, members: tuple[str, ...], above: tuple[str, ...]) -> Iterator[Resolution]:
        """Where one member's name is part of all the others', it may be their supercategory already."""
        ontology, head = self._ontology, min(members, key=lambda member: len(words(member)))
        rest = [member for member in members if member != head]
        if all({*words(head)} < {*words(other)} and other not in ontology.supers(head) for other in rest):
            moves = (
                MoveCategory(other, tuple(p for p in ontology.categories[other] if p in above), (head,))
                for other in rest
            )
            yield Resolution(say("Put {} under {:category}", _categories(rest), head), tuple(moves))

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
