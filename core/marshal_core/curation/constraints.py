"""What the axioms and the deprecations rule out, held against every finding that suggests something."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import structs

from marshal_core.analogy.explain import few
from marshal_core.model.advice import Scored, Suggestion
from marshal_core.model.axiom_wording import sentences_about
from marshal_core.model.axioms import Claim
from marshal_core.model.changes import MoveCategory, Recategorise
from marshal_core.model.deprecation import successors
from marshal_core.model.draft import Change, perform
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import say
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import Merge
from marshal_core.model.usage import axioms_using

# These come from the axioms, or are plain facts whatever can be done about them.
_CERTAIN = (FindingKind.INCONSISTENT, FindingKind.UNCATEGORISED, FindingKind.DEPRECATED, FindingKind.LABEL)


def are_disjoint(ontology: Ontology, one: str, other: str) -> bool:
    """Whether an axiom keeps two categories apart, or any two that they are under."""
    ours, theirs = ontology.supers(one), {Ref(Kind.CATEGORY, name) for name in ontology.supers(other)}
    return any(
        axiom.operator is Claim.DISJOINT
        and ref in axiom.operands
        and theirs.intersection(axiom.operands) - {ref}
        for ref in (Ref(Kind.CATEGORY, name) for name in ours)
        for axiom in ontology.axioms_mentioning(ref)
    )


def in_use(ontology: Ontology) -> Ontology:
    """The ontology to draw evidence from, in which a deprecated category's members are its successors'."""
    retired = [ref for ref in ontology.deprecated if ref.kind is Kind.CATEGORY and ontology.members(ref.name)]
    if not retired:
        return ontology
    current = ontology.copy()
    for ref in retired:
        above = (Ref(ref.kind, name) for name in ontology.categories.get(ref.name, ()))
        heirs = successors(ontology, ref) or [
            name for parent in above for name in successors(ontology, parent)
        ]
        moves = (Recategorise(name, (ref.name,), tuple(heirs)) for name in ontology.members(ref.name))
        perform(current, moves)
    return current


def without_deprecated(ontology: Ontology, suggestion: Suggestion) -> Suggestion:
    """The suggestion with only the categories that are in use."""

    def kept(scores: Iterable[Scored | None]) -> tuple[Scored, ...]:
        return tuple(s for s in scores if s and Ref(Kind.CATEGORY, s.name) not in ontology.deprecated)

    if not ontology.deprecated:
        return suggestion
    safer = next(iter(kept([suggestion.safer])), None)
    return structs.replace(
        suggestion, categories=kept(suggestion.categories), others=kept(suggestion.others), safer=safer
    )


def respecting(ontology: Ontology, findings: Iterable[Finding]) -> Iterator[Finding]:
    """The findings without the resolutions that are ruled out, and with their categories' axioms.

    A guess whose best resolution is ruled out was a wrong guess, and goes.
    """
    if not (ontology.axioms or ontology.deprecated):
        yield from findings
        return
    for finding in findings:
        if finding.kind is FindingKind.MISCATEGORISED and any(
            Ref(Kind.CATEGORY, name) in ontology.deprecated
            for name in ontology.instances.get(finding.subject.name, ())
        ):
            continue  # The finding on the deprecated category says where it goes.
        allowed = [each for each in finding.resolutions if _is_allowed(ontology, each)]
        if len(allowed) < len(finding.resolutions):
            if finding.kind not in _CERTAIN and finding.resolutions[0] not in allowed:
                continue
            finding = structs.replace(finding, resolutions=tuple(allowed), question=None)
        if finding.kind not in _CERTAIN:
            finding = structs.replace(finding, evidence=(*finding.evidence, *_axioms(ontology, finding)))
        yield finding


def _is_allowed(ontology: Ontology, resolution: Resolution) -> bool:
    return not any(_is_ruled_out(ontology, change) for change in resolution.changes)


def _is_ruled_out(ontology: Ontology, change: Change) -> bool:
    match change:
        case Merge(kind, name, into):
            # A deprecated term is kept on purpose, beside the one that replaces it.
            retired = Ref(kind, name) in ontology.deprecated or Ref(kind, into) in ontology.deprecated
            return retired or (kind is Kind.CATEGORY and are_disjoint(ontology, name, into))
        case Recategorise(name, remove, add) | MoveCategory(name, remove, add):
            above = ontology.instances if isinstance(change, Recategorise) else ontology.categories
            kept = [each for each in above.get(name, ()) if each not in remove]
            if isinstance(change, MoveCategory):
                if add and Ref(Kind.CATEGORY, name) in ontology.deprecated:
                    return True
                if any(_excludes(ontology, name, new) for new in add):
                    return True
            return any(
                Ref(Kind.CATEGORY, new) in ontology.deprecated
                or any(are_disjoint(ontology, new, old) for old in kept)
                for new in add
            )
    return False


def _excludes(ontology: Ontology, name: str, parent: str) -> bool:
    """Whether a category itself is said to be disjoint from a parent, whatever it is now under."""
    ref, above = Ref(Kind.CATEGORY, name), {Ref(Kind.CATEGORY, each) for each in ontology.supers(parent)}
    apart = (axiom for axiom in ontology.axioms_mentioning(ref) if axiom.operator is Claim.DISJOINT)
    return any(ref in axiom.operands and above.intersection(axiom.operands) - {ref} for axiom in apart)


def _axioms(ontology: Ontology, finding: Finding) -> Iterator[Evidence]:
    for ref in [subject for subject in finding.subjects if subject.kind is Kind.CATEGORY][:2]:
        own = sentences_about(ontology, ref, [a for a in axioms_using(ontology, ref) if ref in a.owners])
        if own:
            yield Evidence(say("What the axioms say of {}", ref), remarks=few(own))
