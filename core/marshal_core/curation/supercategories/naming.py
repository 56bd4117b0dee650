"""A name for a group of categories, and what its members share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import count

from marshal_core.analogy.explain import Pattern, usual_roles
from marshal_core.analogy.sage import sample
from marshal_core.curation.supercategories.likeness import nouns
from marshal_core.model.names import legal_name, words
from marshal_core.model.ontology import Ontology

_FILLER = frozenset({"has", "is", "was", "of", "for", "to", "by", "in", "at", "on"})


class Namer:
    """Never gives the same name twice, nor one that the ontology has."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._taken = {words(name) for name in ontology.categories}
        self._roles: dict[str, set[Pattern]] = {}

    def name(self, members: Sequence[str], others: Collection[str] = ()) -> str:
        """After the nouns that the members share, or else after a role that sets them apart from others."""
        options = [*self._options(members, others)]
        numbered = ((*options[0], "group", *([str(n)] if n > 1 else [])) for n in count(1))
        chosen = next(
            option for source in (options, numbered) for option in source if option not in self._taken
        )
        self._taken.add(chosen)
        return legal_name(_styled(chosen, members))

    def shared(self, members: Sequence[str], others: Collection[str] = ()) -> tuple[str, ...]:
        common = _common_words(members)
        lines = [f"“{' '.join(common)}” in their names"] if common else []
        return (*lines, *map(str, self._marks(members, others)[:4]))

    def _options(self, members: Sequence[str], others: Collection[str]) -> Iterator[tuple[str, ...]]:
        if common := _common_words(members):
            yield common
            yield (*common, "family")
        above = frozenset.intersection(*map(self._ontology.supers, members)) - set(members)
        parent = max(sorted(above), key=lambda name: len(self._ontology.supers(name)), default="")
        noun = nouns(parent)[-1:] or ("item",)
        for predicate, place, arity in self._marks(members, others, telling=True)[:2]:
            core = tuple(word for word in words(predicate) if word not in _FILLER) or words(predicate)
            if arity == 1:
                yield (*core, *noun)
            elif words(predicate)[:1] == ("has",):
                yield core if place else (*noun, "with", *core)
            else:
                yield (*core, "target" if place else noun[0])
        first, second = (nouns(name)[-2:] or words(name) for name in sorted(members)[:2])
        yield (*first, "or", *second) if len(members) == 2 and first != second else (*first, "family")

    def _marks(self, members: Sequence[str], others: Collection[str], telling: bool = False) -> list[Pattern]:
        """The roles that most members play, the rarest in the others first; if `telling`, only those."""
        compared = sample(others, 50)
        inside = Counter(role for member in members for role in self._usual_roles(member))
        outside = Counter(role for other in compared for role in self._usual_roles(other))
        common = [role for role, times in inside.items() if times >= 0.7 * len(members)]
        kept = (role for role in common if not telling or outside[role] <= 0.2 * len(compared))
        return sorted(kept, key=lambda role: (outside[role], -inside[role], role))

    def _usual_roles(self, category: str) -> set[Pattern]:
        if category not in self._roles:
            self._roles[category] = set(usual_roles(self._ontology, self._ontology.extension(category), 12))
        return self._roles[category]


def _common_words(members: Sequence[str]) -> tuple[str, ...]:
    """The words that most of the names have, in their order: "high pressure tank" for N2 and O2 ones."""
    named = [nouns(member) for member in sorted(members)]
    uses = Counter(word for name in named for word in set(name))
    enough = max(2, 0.6 * len(members), 0.9 * max(uses.values(), default=0))
    shared = (tuple(dict.fromkeys(word for word in name if uses[word] >= enough)) for name in named)
    return max(shared, key=len)[-5:]


def _styled(parts: Sequence[str], members: Sequence[str]) -> str:
    """Spelled as the members are: with hyphens or underscores, in capitals or not."""
    text = " ".join(members)
    if 2 * sum(member[:1].isupper() for member in members) > len(members):
        capitals = {word.lower(): word for word in re.findall(r"[A-Z]{2,}(?![a-z])", text)}
        return ("_" if "_" in text else "").join(capitals.get(part, part.capitalize()) for part in parts)
    return ("-" if text.count("-") > text.count("_") else "_").join(parts)
