"""Labels that are missing, that compete on one term, or that two terms share."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import structs

from marshal_core.analogy.explain import few
from marshal_core.curation.usage import grouped
from marshal_core.model.axioms import Axiom, Claim
from marshal_core.model.changes import SetNote
from marshal_core.model.facts import Literal
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.labels import is_code
from marshal_core.model.messages import Message, counted, first_few, first_of, listed, names_of, say
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note

_SERIES = 3  # this many missing labels that the names supply are one finding


def label_faults(ontology: Ontology) -> Iterator[Finding]:
    """The findings on labels. A deprecated term's no longer matter."""
    labels = {ref: [note.label] for ref, note in ontology.notes.items() if note.label}
    unlabelled: list[Finding] = []
    for axiom in ontology.axioms:
        match axiom:
            case Axiom(Claim.LABELS, (Ref() as ref, *stated)) if _is_current(ontology, ref):
                note = ontology.notes.get(ref, Note())
                left = [
                    s for s in stated if isinstance(s, Literal) and s.text in (note.label, *note.synonyms)
                ]
                if left[1:]:
                    yield _rivals(ref, note, left)
                    if note.label in (texts := [each.text for each in left]):
                        labels[ref] = texts
                elif not stated and not note.label:
                    unlabelled.append(_missing(ref, note))
    readable = [finding for finding in unlabelled if finding.resolutions[0].confidence is None]
    if len(readable) >= _SERIES:
        yield _all_missing(sorted(readable, key=lambda finding: finding.subject))
    yield from (f for f in unlabelled if len(readable) < _SERIES or f.resolutions[0].confidence is not None)
    # Instances share labels as a matter of course: every floor has its "Room 1".
    named = [(ref, text) for ref in sorted(labels) if ref.kind is not Kind.INSTANCE for text in labels[ref]]
    for rows in grouped(named, lambda row: (row[0].kind, _compared(row[1]))).values():
        if (refs := [ref for ref in dict(rows) if _is_current(ontology, ref)])[1:]:
            yield _shared(ontology, refs, rows[0][1])


def _is_current(ontology: Ontology, ref: Ref) -> bool:
    return ontology.declares(ref) and ref not in ontology.deprecated


def _compared(label: str) -> str:
    """Case counts in an abbreviation or a symbol, where "CO" is not "Co"."""
    return " ".join(word.casefold() if len(word) > 3 else word for word in label.split())


def _missing(ref: Ref, note: Note) -> Finding:
    is_readable = not is_code(ref.name, "?")
    spaced = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", ref.name).split())
    if spaced[:1].islower():
        spaced = " ".join(word if word.isupper() else word.lower() for word in spaced.split())
    text = spaced if is_readable and words(spaced) else next(iter(note.synonyms), ref.name)
    labelled = SetNote(ref, structs.replace(note, label=text))
    return Finding(
        FindingKind.LABEL,
        (ref,),
        0.7,
        say("The {} {} has no label.", ref.kind, ref),
        (Evidence("Why it matters", remarks=("Most of its kind have one, and other programs show it.",)),),
        (Resolution(say("Label it “{}”", text), (labelled,), None if is_readable else 0),),
        key="missing",
    )


def _all_missing(each: list[Finding]) -> Finding:
    subjects, fixes = tuple(f.subject for f in each), [f.resolutions[0] for f in each]
    lines = [say("{}: {}", ref, fix.label) for ref, fix in zip(subjects, fixes, strict=True)]
    return structs.replace(
        each[0],
        subjects=subjects,
        message=say("{} have no label.", first_of(subjects)),
        evidence=(*each[0].evidence, Evidence("What they would get", remarks=few(lines))),
        resolutions=(
            Resolution(Message("Label them after their names"), tuple(f.changes[0] for f in fixes)),
        ),
    )


def _rivals(ref: Ref, note: Note, rivals: list[Literal]) -> Finding:
    texts, language = [each.text for each in rivals], rivals[0].language

    def keeping(text: str) -> Resolution:
        label = text if note.label in texts else note.label
        synonyms = tuple(each for each in note.synonyms if each not in texts or each == text != label)
        changed = SetNote(ref, structs.replace(note, label=label, synonyms=synonyms))
        return Resolution(say("Keep only “{}”", text), (changed,), 0)

    where = f" in one language ({language})" if language else ""
    return Finding(
        FindingKind.LABEL,
        (ref,),
        0.8,
        say("{} has {} preferred labels{}: {}.", ref, len(texts), where, listed([*map(str, rivals)])),
        (Evidence("Why it matters", remarks=("Each program shows one of them, and not always the same.",)),),
        tuple(map(keeping, texts)),
        key=f"rivals-{language}",
    )


def _shared(ontology: Ontology, refs: list[Ref], label: str) -> Finding:
    def parents(ref: Ref) -> tuple[str, ...]:
        return ontology.categories[ref.name] if ref.kind is Kind.CATEGORY else ()

    def place(ref: Ref) -> Message:
        above = say(" is under {}", names_of(Kind.CATEGORY, parents(ref))) if parents(ref) else ""
        definition = ontology.notes[ref].definition
        return say("{}{}{}", ref.name, above, f": {definition[:200]}" if definition else "")

    def qualified(ref: Ref) -> Resolution:
        own = set(parents(ref)).difference(*(parents(other) for other in refs if other != ref))
        above = (
            ontology.notes.get(Ref(Kind.CATEGORY, min(own)), Note()).label or min(own) if own else ref.name
        )
        note, text = ontology.notes[ref], f"{label} ({above})"
        others = tuple(each for each in note.synonyms if _compared(each) != _compared(label))
        note = structs.replace(note, label=text if note.label not in others else note.label, synonyms=others)
        return Resolution(say("Call {} “{}”", ref.name, note.label), (SetNote(ref, note),), 0)

    count, names = counted(len(refs), refs[0].kind), first_few([ref.name for ref in refs])
    return Finding(
        FindingKind.LABEL,
        tuple(refs),
        0.8,
        say("{} have the label “{}”: {}.", count, label, names),
        (Evidence("Which is which", remarks=few([*map(place, refs)])),),
        tuple(qualified(ref) for ref in refs[:3] if ontology.notes[ref].label.casefold() == label.casefold()),
        key=f"shared-{'-'.join(words(label))}",
    )
