"""Names for groups of instances, and the hierarchy that those names make."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count

import numpy as np
from msgspec import structs

from marshal_core.analogy.explain import usual_roles
from marshal_core.curation.categories import category_label
from marshal_core.curation.starting.likeness import KindLikeness
from marshal_core.model.advice import NewCategory
from marshal_core.model.messages import say
from marshal_core.model.names import Kind, Ref, free_name, legal_name, words
from marshal_core.model.ontology import Ontology
from marshal_core.text.dictionary import is_common_noun, word_classes
from marshal_core.text.english import FUNCTION_WORDS
from marshal_core.text.name_vectors import NameVectors, label_of
from marshal_core.text.noun_phrases import content_words
from marshal_core.text.terms import singular

Phrase = tuple[str, ...]
_LONGEST = 3  # words of a name
_GUESSED = 0.45  # the most confidence in a group for which no name is found


class CategoryNamer:
    """A namer of groups, after the words that their members share, the part that they play, or a member."""

    def __init__(
        self, ontology: Ontology, likeness: KindLikeness, names: Sequence[str], vectors: NameVectors
    ) -> None:
        self._ontology, self._likeness, self._names, self._vectors = ontology, likeness, names, vectors
        self._taken = {content_words(category_label(ontology, name)) for name in ontology.categories}
        self._spellings = {name.lower() for name in ontology.categories}

    def categories(self, groups: Sequence[tuple[list[int], float]]) -> list[NewCategory]:
        """A category for each group, and one over those whose names end alike. The first choose first."""
        found: dict[Phrase, NewCategory] = {}
        for rows, cohesion in groups:
            members = tuple(self._names[row] for row in rows)
            options = chain(
                self._shared_phrases(rows), self._parts_played(members), self._after_members(rows)
            )
            phrase, reason, is_apt = next(
                each for each in options if content_words(" ".join(each[0])) not in self._taken
            )
            # Two or three things of one make are alike, and no kind.
            support = len(rows) / (len(rows) + 2.5)
            confidence = support * (0.7 + 0.3 * cohesion) if is_apt else min(support * cohesion, _GUESSED)
            found[phrase] = self._category(phrase, members, round(min(confidence, 0.95), 3), reason)
        heads = Counter(phrase[-1:] for phrase in found if phrase[1:] and found[phrase].confidence > _GUESSED)
        for head, times in heads.items():
            if times > 1 and content_words(*head) not in self._taken:
                found[head] = self._category(head, (), 0.6, f"Several new categories end in “{head[0]}”.")
        for phrase, category in found.items():
            above = next((found[phrase[at:]] for at in range(1, len(phrase)) if phrase[at:] in found), None)
            found[phrase] = structs.replace(category, parent=above and above.name)
        return [found[phrase] for phrase in sorted(found, key=len)]

    def _category(
        self, phrase: Phrase, members: tuple[str, ...], confidence: float, reason: str
    ) -> NewCategory:
        name = free_name(legal_name(label := " ".join(phrase)), self._spellings)
        self._taken.add(content_words(label))
        self._spellings.add(name.lower())
        return NewCategory(name, label, members, confidence, reason)

    def _shared_phrases(self, rows: Sequence[int]) -> Iterator[tuple[Phrase, str, bool]]:
        """The runs of words that half of the names have, first those that end in their head noun."""
        likeness = self._likeness
        said = [tuple(map(singular, likeness.words[row])) for row in rows]
        runs = Counter[Phrase]()
        for name, times in Counter(said).items():
            runs.update(dict.fromkeys(_runs_in(name), times))
        head = Counter(likeness.heads[row] for row in rows).most_common(1)[0][0]
        common = (run for run, count in runs.items() if 2 * count >= max(len(rows), 4))
        # A longer name is worth leaving out a tenth of the members for.
        apt = {
            run: not likeness.by_names or (all(map(_is_word, run)) and is_common_noun(run[-1]))
            for run in common
        }
        for run in sorted(
            apt, key=lambda run: (not apt[run], run[-1] != head, -runs[run] * 1.12 ** len(run), run)
        ):
            who = "All" if runs[run] == len(rows) else f"{runs[run]} of {len(rows)}"
            yield run, f"{who} have “{' '.join(run)}” in their names.", apt[run]

    def _parts_played(self, members: Sequence[str]) -> Iterator[tuple[Phrase, str, bool]]:
        """What something "has as location" is a location, and what "is point of" something is a point."""
        roles = () if self._likeness.by_names else usual_roles(self._ontology, members, 30).most_common()
        for pattern, _ in sorted(roles, key=lambda each: (-each[1], each[0])):
            said = words(label_of(self._ontology, Ref(Kind.PREDICATE, pattern.predicate)))
            core = tuple(word for word in said if word not in FUNCTION_WORDS and word not in ("has", "is"))
            is_noun = said[-1:] == ("of",) if pattern.place == 0 else said[:1] == ("has",)
            if core and is_noun and pattern.arity == 2 and len(core[-1]) > 2:
                yield core, say("Of most of them this holds: {}", str(pattern)), True

    def _after_members(self, rows: Sequence[int]) -> Iterator[tuple[Phrase, str, bool]]:
        worded = [said for row in rows[:200] if (said := self._likeness.words[row][:_LONGEST])]
        vectors = self._vectors.of(map(" ".join, worded))
        reason = (
            "Their names are close in meaning." if self._likeness.by_names else "The same is said of them."
        )
        for at in np.argsort(-vectors @ vectors.sum(axis=0), kind="stable"):
            yield (*worded[at], "and", "similar"), reason, False
        yield from ((("group", str(number)), reason, False) for number in count(1))


def _runs_in(name: Phrase) -> Iterator[Phrase]:
    """The runs of a name's words that could name a category."""
    runs = (name[at : at + size] for size in range(1, _LONGEST + 1) for at in range(len(name)))
    return (run for run in runs if FUNCTION_WORDS.isdisjoint((run[0], run[-1])) and len(run[-1]) > 2)


def _is_word(word: str) -> bool:
    return bool(word_classes(word)) or is_common_noun(word)
