"""Deprecated terms that are still in use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import structs

from marshal_core.analogy.explain import few
from marshal_core.curation.checks.phrases import quoted, removal
from marshal_core.curation.usage import facts_by_predicate
from marshal_core.model.axiom_wording import axiom_sentence
from marshal_core.model.deprecation import Reinstate, handover, successors
from marshal_core.model.facts import Fact
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import counted, listed, names_of, say
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.usage import axioms_needing, definitions, uses

_MOST_SUBJECTS = 20  # of its members


def deprecated_uses(ontology: Ontology) -> Iterator[Finding]:
    """One finding for each deprecated term that a term in use, a fact or a procedure relies on."""
    if not ontology.deprecated:
        return
    by_predicate, defining = facts_by_predicate(ontology), defaultdict[Ref, list[str]](list)
    for user, refs in definitions(ontology):
        for ref in refs:
            defining[ref].append(user)
    for ref in sorted(filter(ontology.declares, ontology.deprecated)):
        facts = by_predicate.get(ref.name, []) if ref.kind is Kind.PREDICATE else []
        if ref.kind is Kind.INSTANCE:
            facts = [fact for fact in ontology.facts_about(ref.name) if ref.name in fact.args[1:]]
        if finding := _finding(ontology, ref, facts, defining[ref]):
            yield finding


def _finding(ontology: Ontology, ref: Ref, facts: list[Fact], defining: list[str]) -> Finding | None:
    below = {
        kind: [name for name in sorted(under(ref.name)) if Ref(kind, name) not in ontology.deprecated]
        for kind, under in ((Kind.INSTANCE, ontology.members), (Kind.CATEGORY, ontology.children))
        if ref.kind is Kind.CATEGORY
    }
    axioms = [a for a in axioms_needing(ontology, ref) if a.operands[0] not in ontology.deprecated]
    users: dict[str, Sequence[str]] = {
        **{str(kind): [say("{}", Ref(kind, name)) for name in names] for kind, names in below.items()},
        "axiom": sorted(axiom_sentence(ontology, axiom) for axiom in axioms),
        "definition": defining,
        "procedure": [say("{:procedure}", name) for name in dict(uses(ontology, ref))],
    }
    counts = {noun: len(found) for noun, found in (*users.items(), ("fact", facts)) if found}
    if not counts:
        return None
    heirs = tuple(successors(ontology, ref))
    favour = say(" in favour of {}", names_of(ref.kind, heirs)) if heirs else ""
    used_by = listed([counted(count, noun) for noun, count in counts.items()])
    lines = {noun: quoted(facts) if noun == "fact" else few(users[noun]) for noun in counts}
    return Finding(
        FindingKind.DEPRECATED,
        (ref, *(Ref(Kind.INSTANCE, name) for name in below.get(Kind.INSTANCE, [])[:_MOST_SUBJECTS])),
        0.95,
        say("{} is deprecated{}, but is still used by {}.", ref, favour, used_by),
        tuple(Evidence(f"Used by {counted(counts[noun], noun)}", remarks=lines[noun]) for noun in counts),
        (
            *(_handovers(ontology, ref, heirs, facts) if facts or any(below.values()) else ()),
            Resolution(say("Put {} back into use", ref), (Reinstate(ref),), 0),
        ),
    )


def _handovers(
    ontology: Ontology, ref: Ref, heirs: tuple[str, ...], facts: list[Fact]
) -> Iterator[Resolution]:
    what = "what is under it" if ref.kind is Kind.CATEGORY else "its facts"
    for heir in heirs:
        label = say("Move {} to {}", what, Ref(ref.kind, heir))
        yield Resolution(label, tuple(handover(ontology, ref, (heir,))), 0 if heirs[1:] else None)
    if heirs:
        return
    if ref.kind is not Kind.CATEGORY:
        yield structs.replace(removal(facts), confidence=0)
    elif parents := [p for p in ontology.categories[ref.name] if Ref(ref.kind, p) not in ontology.deprecated]:
        label = say("Move {} up to {}", what, names_of(ref.kind, parents))
        yield Resolution(label, tuple(handover(ontology, ref, tuple(parents))))
