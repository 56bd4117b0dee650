"""Names for groups of categories."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import Enum
from functools import cache
from itertools import chain, count
from typing import NamedTuple

from marshal_core.analogy.explain import Pattern, usual_roles
from marshal_core.analogy.sage import sample
from marshal_core.curation.categories import category_label
from marshal_core.model.changes import nearest_shared
from marshal_core.model.names import Kind, Ref, legal_name, words
from marshal_core.model.ontology import Ontology
from marshal_core.text.dictionary import can_be_noun
from marshal_core.text.english import FUNCTION_WORDS
from marshal_core.text.name_vectors import label_of
from marshal_core.text.noun_phrases import content_words, nouns, without_aside

Phrase = tuple[str, ...]


class Basis(Enum):
    """What a group's name is drawn from."""

    WORDS = "words that its members share"
    ROLE = "a fact that sets its members apart"
    MEMBERS = "its members"


class GroupName(NamedTuple):
    """A name in the members' style. It has a label if they have."""

    name: str
    label: str
    basis: Basis


class GroupNamer:
    """A source of names for groups of categories, never the same twice nor one that the ontology has."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        names = ontology.categories
        self._taken = {content_words(text) for name in names for text in (name, self._label(name))}
        self._usual_roles = cache(
            lambda category: set(usual_roles(ontology, ontology.extension(category), 12))
        )

    def basis(self, members: Sequence[str], others: Collection[str] = ()) -> Basis:
        return self._first_free(members, others)[1]

    def name(self, members: Sequence[str], others: Collection[str] = ()) -> GroupName:
        """A name after words that the members share, a role that sets them apart, or the chief of them."""
        phrase, basis = self._first_free(members, others)
        self._taken.add(content_words(" ".join(phrase)))
        labels = [label for member in members if (label := self._label(member)) not in ("", member)]
        worded = [member for member in members if nouns(member)] or labels
        label = " ".join(_cased(phrase, labels)) if labels else ""
        return GroupName(legal_name(_joint(worded).join(_cased(phrase, worded))), label, basis)

    def shared(self, members: Sequence[str], others: Collection[str] = ()) -> tuple[str, ...]:
        """What the members have in common, as lines of evidence."""
        common = self._common_words(members)
        lines = [f"Their names share “{' '.join(common)}”"] if common else []
        return (*lines, *map(str, self._marks(members, others)[:4]))

    def _first_free(self, members: Sequence[str], others: Collection[str]) -> tuple[Phrase, Basis]:
        numbered = ((("group", str(number)), Basis.MEMBERS) for number in count(1))  # for names with no words
        options = chain(self._options(members, others), numbered)
        return next(each for each in options if content_words(" ".join(each[0])) not in self._taken)

    def _options(self, members: Sequence[str], others: Collection[str]) -> Iterator[tuple[Phrase, Basis]]:
        ontology, common = self._ontology, self._common_words(members)
        above = [nouns(self._label(name)) for name in nearest_shared(ontology, tuple(members))]
        heads = Counter(nouns(self._label(member))[-1:] for member in members)
        head, uses = heads.most_common(1)[0]
        is_shared = uses >= 0.7 * len(members) and all(map(can_be_noun, head))
        noun = head if is_shared else next((each[-1:] for each in above if each), ())
        if not set(common) <= set(chain(*above)):
            if (common[-1:] == head and can_be_noun(common[-1])) or not noun:
                yield common, Basis.WORDS
            else:
                yield (*(word for word in common if word not in noun), *noun), Basis.WORDS
        for predicate, place, arity in self._marks(members, others, telling=True)[:3]:
            said = words(label_of(ontology, Ref(Kind.PREDICATE, predicate)))
            core = tuple(word for word in said if word not in FUNCTION_WORDS)
            if core and noun and arity == 1:
                yield (*core, *noun), Basis.ROLE
            elif core and noun and said[0] == "has" and not place:
                yield (*noun, "with", *core), Basis.ROLE
        ranked = sorted(members, key=lambda member: (-len(ontology.extension(member)), member))
        labels = [said for member in ranked if nouns(self._label(member)) and (said := self._said(member))]
        if len(members) == len(labels) == 2 and "or" not in chain(*labels):
            first, second = sorted(labels)
            alike = first[-1] == second[-1] and first[1:] and second[1:]
            yield (*(first[:-1] if alike else first), "or", *second), Basis.MEMBERS
        for said in labels:
            yield (*said, "or", "similar"), Basis.MEMBERS

    def _marks(self, members: Sequence[str], others: Collection[str], telling: bool = False) -> list[Pattern]:
        """The roles that most members play, the rarest in the others first; if `telling`, only those."""
        compared = sample(others, 50)
        inside = Counter(role for member in members for role in self._usual_roles(member))
        outside = Counter(role for other in compared for role in self._usual_roles(other))
        common = [role for role, times in inside.items() if times >= 0.7 * len(members)]
        kept = (role for role in common if not telling or outside[role] <= 0.2 * len(compared))
        return sorted(kept, key=lambda role: (outside[role], -inside[role], role))

    def _common_words(self, members: Sequence[str]) -> Phrase:
        """The words that most of the names have, in their order: "high pressure tank" for N2 and O2 ones."""
        named = [[n for n in nouns(self._label(m)) if n not in FUNCTION_WORDS] for m in sorted(members)]
        uses = Counter(word for name in named for word in set(name))
        enough = max(2, 0.6 * len(members), 0.9 * max(uses.values(), default=0))
        shared = (tuple(dict.fromkeys(word for word in name if uses[word] >= enough)) for name in named)
        return max(shared, key=len)[-5:]

    def _label(self, name: str) -> str:
        return category_label(self._ontology, name)

    def _said(self, name: str) -> Phrase:
        return words(without_aside(self._label(name)))


def _cased(phrase: Phrase, models: Sequence[str]) -> list[str]:
    """In capitals as far as the models are."""
    text = " ".join(models)
    if 2 * sum(model[:1].isupper() for model in models) <= len(models):
        return list(phrase)
    capitals = {word.lower(): word for word in re.findall(r"[A-Z]{2,}(?![a-z])", text)}
    each = not re.search(r"[ _-][a-z]{4}", text)
    return [
        capitals.get(word, word.capitalize() if each or not at else word) for at, word in enumerate(phrase)
    ]


def _joint(models: Sequence[str]) -> str:
    """What the models have between their words."""
    text = "".join(models)
    if re.search("[a-z][A-Z]", text) and not re.search("[ _-]", text):
        return ""
    return "-" if text.count("-") > text.count("_") else "_"
