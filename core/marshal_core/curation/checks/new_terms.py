"""Terms that authors have added while writing, and that no curator has seen yet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from marshal_core.curation.checks.phrases import either
from marshal_core.curation.usage import grouped
from marshal_core.model.changes import AddSynonym, KeepTerm, Recategorise, SetNote
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import joined, names_of, say
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import ArgumentUse, argument_uses
from marshal_core.model.records import Note
from marshal_core.model.renaming import Merge
from marshal_core.text.lookalikes import meant, numbered_alike

_MOST_OFFERED = 3


def new_terms(ontology: Ontology) -> Iterator[Finding]:
    """A finding for each term that an author added, with ways to keep, refile or merge it."""
    added = {ref: n.origin for ref, n in ontology.notes.items() if n.origin and ontology.declares(ref)}
    if not added:
        return
    uses = sorted({use for procedure in ontology.procedures.values() for use in argument_uses(procedure)})
    by_instance, by_action = grouped(uses, lambda use: use.instance), grouped(uses, lambda use: use.action)
    for ref, origin in sorted(added.items()):
        note = ontology.notes[ref]
        own = {Kind.INSTANCE: by_instance, Kind.ACTION: by_action}.get(ref.kind, {}).get(ref.name, [])
        peers = _peers(ontology, own, by_action) if ref.kind is Kind.INSTANCE else Counter()
        where = say(" while writing {:procedure}", origin.procedure) if origin.procedure else ""
        what = say("draft {} {}" if note.draft else "{} {}", ref.kind, ref)
        message = say("{} added the {} on {}{}.", origin.stamp.who, what, origin.stamp.when[:10], where)
        resolutions = (
            Resolution(say("Keep {}", ref), (KeepTerm(ref),)),
            *_refilings(ontology, ref, peers),
            *(_merger(ref, note, other) for other in _twins(ontology, ref, peers)),
        )
        evidence = Evidence("How it is used", remarks=tuple(_remarks(ontology, ref, own, peers)))
        yield Finding(FindingKind.NEW_TERM, (ref,), 1.0, message, (evidence,), resolutions)


def _peers(
    ontology: Ontology, own: Sequence[ArgumentUse], by_action: Mapping[str, list[ArgumentUse]]
) -> Counter[str]:
    """The other instances that steps use in the same ways as one, each with the number of ways."""
    others = (
        other.instance
        for use in own
        for other in by_action[use.action]
        if other.place == use.place and other != use
    )
    return Counter(sorted(name for name in others if name in ontology.instances))


def _remarks(ontology: Ontology, ref: Ref, own: Sequence[ArgumentUse], peers: Counter[str]) -> Iterator[str]:
    if ref.kind is Kind.INSTANCE:
        filed = ontology.instances[ref.name]
        yield say("It is filed under {}.", names_of(Kind.CATEGORY, filed)) if filed else "It has no category."
        if actions := {use.action for use in own}:
            yield say("Steps use it to {}.", names_of(Kind.ACTION, actions))
        if peers:
            yield say("They use {} in the same way.", names_of(Kind.INSTANCE, peers))
    elif ref.kind is Kind.ACTION:
        takes = [either(parameter.categories) for parameter in ontology.actions[ref.name].parameters]
        yield say("It takes {}.", joined(", ", takes) or "no arguments")
        if used := {use.instance for use in own}:
            yield say("Steps use it with {}.", names_of(Kind.INSTANCE, used))


def _refilings(ontology: Ontology, ref: Ref, peers: Counter[str]) -> Iterator[Resolution]:
    """Where its peers are, and then the narrower categories, those that share a word with it first."""
    if ref.kind is Kind.INSTANCE:
        filed = ontology.instances[ref.name]
        votes = Counter(category for peer in peers for category in ontology.instances[peer])
        narrower = {child for category in filed for child in ontology.children(category)}
        ranked = sorted(
            {*votes, *narrower} - {*filed},
            key=lambda c: (-len({*words(c)} & {*words(ref.name)}), -votes[c], c),
        )
        for category in ranked[:_MOST_OFFERED]:
            yield Resolution(
                say("Keep, under {:category}", category),
                (Recategorise(ref.name, filed, (category,)), KeepTerm(ref)),
            )


def _twins(ontology: Ontology, ref: Ref, peers: Counter[str]) -> list[str]:
    """What it may be another name for: by spelling, by use, or by taking the same arguments."""
    others = sorted(ontology.table(DECLARED_IN[ref.kind]).keys() - {ref.name})
    alike = [name for name, _ in peers.most_common() if not numbered_alike(name, ref.name)]
    if ref.kind is Kind.ACTION:
        takes = {name: [p.categories for p in action.parameters] for name, action in ontology.actions.items()}
        others = [name for name in others if len(takes[name]) == len(takes[ref.name])]
        alike = [name for name in others if takes[name] == takes[ref.name]]
    return list(dict.fromkeys([*meant(ref.name, others), *alike]))[:_MOST_OFFERED]


def _merger(ref: Ref, note: Note, into: str) -> Resolution:
    """The author's word stays as a synonym, so that the steps that have it still read."""
    plain = SetNote(ref, Note(definition=note.definition, synonyms=note.synonyms))
    synonym = AddSynonym(Ref(ref.kind, into), note.label or ref.name.replace("_", " "))
    return Resolution(
        say("Merge into {}", Ref(ref.kind, into)), (plain, Merge(ref.kind, ref.name, into), synonym)
    )
