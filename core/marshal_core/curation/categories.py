"""What the checks on categories share: their words, and which of them are the curator's concern."""

from __future__ import annotations

from collections.abc import Collection

from marshal_core.model.advice import TermText
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology, reach
from marshal_core.text.name_vectors import definition_of, label_of
from marshal_core.text.noun_phrases import content_words, is_bare_code, nouns


def category_label(ontology: Ontology, name: str) -> str:
    """Its label or else its name, unless that is only a code."""
    label = label_of(ontology, Ref(Kind.CATEGORY, name))
    return "" if is_bare_code(label) else label


def category_text(ontology: Ontology, name: str) -> TermText:
    return TermText(category_label(ontology, name), definition_of(ontology, Ref(Kind.CATEGORY, name)))


def concerning(ontology: Ontology) -> Collection[str]:
    """The categories that are the curator's concern.

    Where the ontology is mostly there for its instances, a schema's unused corners are not.
    """
    if 2 * len(ontology.instances) < len(ontology.categories):
        return ontology.categories.keys()
    filed = {category for own in ontology.instances.values() for category in own}
    return reach(filed, ontology.categories) & ontology.categories.keys()


def are_unrelated(ontology: Ontology, one: str, other: str) -> bool:
    """Whether neither of two categories is under the other."""
    return one not in ontology.supers(other) and other not in ontology.supers(one)


def general_one(ontology: Ontology, names: Collection[str]) -> str | None:
    """The one of some categories whose label all the others' are variants of, if there is one."""
    labels = {name: category_label(ontology, name) for name in names}
    head = min(names, key=lambda name: len(content_words(labels[name])))
    fits = (
        is_variant(labels[n], labels[head]) and n not in ontology.supers(head) for n in names if n != head
    )
    return head if all(fits) else None


def is_variant(label: str, of: str) -> bool:
    """Whether a label is another with more before it, or with a code or an aside after it."""
    longer, shorter = content_words(label), content_words(of)
    if not (shorter and nouns(of)) or len(longer) <= len(shorter):
        return False
    before = longer[-len(shorter) :] == shorter and nouns(label)[-1:] == nouns(of)[-1:]
    return before or (longer[: len(shorter)] == shorter and nouns(label) == nouns(of))
