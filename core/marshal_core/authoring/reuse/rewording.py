"""An author's words, rewritten for other objects: "Unbolt pump A" becomes "Unbolt pump B"."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from marshal_core.model.formulas import is_variable
from marshal_core.model.grammar import capitalised
from marshal_core.model.names import Kind, Ref, unaccented, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note
from marshal_core.model.wording import display

_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_JOINED_BEFORE, _JOINED_AFTER = re.compile(r"(?<=\w)|(?<=\d\.)(?=\d)"), re.compile(r"\w|(?<=\d)\.\d")
_PARAMETER = re.compile("(‹[^‹›]*›)")
_ALSO = re.compile(r"(?:,| or| and|/) ?([A-Z]|\d+)\b(?!\.\d)")

Words = tuple[str, ...]


class _Mention(NamedTuple):
    """One way to speak of `old`. It becomes other words one for one, or else a phrase as a whole."""

    old: str
    becomes: Words | str
    whole: bool
    needs_link: bool = False


class Rewording:
    """`objects` leads from each object to its replacement. Those that stay protect their own names."""

    def __init__(self, ontology: Ontology, objects: Mapping[str, str]) -> None:
        self._ontology, self._objects = ontology, objects
        self._mentions: dict[Words, list[_Mention]] = {}
        if any(old != new for old, new in objects.items()):
            for old, new in sorted(objects.items()):
                for said, mention in self._ways_to_say(old, new):
                    self._mentions.setdefault(said, []).append(mention)
        self._parameters = {
            self._shown(old): self._shown(new) for old, new in objects.items() if is_variable(old)
        }
        self._firsts = {said[0] for said in self._mentions if said}
        self._longest = max(map(len, self._mentions), default=0)

    def __call__(self, text: str, linked: Collection[str] = ()) -> str:
        """`linked` is what the text is known to be about, which settles what "the pump" or "pump A" is."""
        parts = _PARAMETER.split(text)
        return "".join(self._parameters.get(part) or self._reworded(part, linked) for part in parts)

    def _reworded(self, text: str, linked: Collection[str]) -> str:
        if not self._mentions:
            return text
        tokens, parts, done = list(_TOKEN.finditer(text)), [], 0
        said = tuple(unaccented(token[0]).lower() for token in tokens)
        for first, token in enumerate(tokens):
            if said[first] in self._firsts and token.start() >= done:
                for last in range(min(first + self._longest, len(tokens)), first, -1):
                    mention = self._meant(said[first:last], linked)
                    if mention and _stand_alone(run := tokens[first:last]):
                        parts += [text[done : token.start()], self._rewritten(run, mention)]
                        done = run[-1].end()
                        # In "pump A or B", B is short for pump B.
                        while last - first > 1 and (also := _ALSO.match(text, done)):
                            other = self._meant((*said[first : last - 1], also[1].lower()), linked)
                            ending = other.becomes[-1] if other and isinstance(other.becomes, tuple) else ""
                            parts += [text[done : also.start(1)], _in_the_case_of(also[1], ending or also[1])]
                            done = also.end()
                        break
        return "".join(parts) + text[done:]

    def _ways_to_say(self, old: str, new: str) -> Iterator[tuple[Words, _Mention]]:
        was, now = self._shown(old), self._shown(new)
        note = self._ontology.notes.get(Ref(Kind.INSTANCE, old), Note())
        before, after = _tokens(was), _tokens(now)
        parallel = len(before) == len(after) and not is_variable(new)
        names = () if is_variable(old) else {before, _tokens(old), words(old), *map(_tokens, note.synonyms)}
        for said in names:
            becomes = said if old == new else after if parallel and said == before else now
            yield said, _Mention(old, becomes, whole=True, needs_link=len(said) == 1)
        nouns, new_nouns = self._nouns(old), self._nouns(new)
        for start in range(len(before)):
            for stop in range(start + 2, len(before) + bool(start)):
                part = before[start:stop]
                if parallel or f" {' '.join(part)} " in f" {' '.join(after)} ":
                    yield part, _Mention(old, after[start:stop] if parallel else part, whole=False)
                elif not nouns.isdisjoint(part):
                    yield part, _Mention(old, now, whole=False)
        for noun in nouns:
            still = noun in new_nouns or noun in after or not new_nouns
            yield (noun,), _Mention(old, (noun if still else min(new_nouns),), whole=False, needs_link=True)

    def _shown(self, name: str) -> str:
        return display(self._ontology, Ref(Kind.INSTANCE, name))

    def _nouns(self, name: str) -> set[str]:
        if is_variable(name):
            return set(_tokens(name)[-1:])
        categories = (
            display(self._ontology, Ref(Kind.CATEGORY, c)) for c in self._ontology.instances.get(name, ())
        )
        return {noun for category in categories for noun in _tokens(category)[-1:]}

    def _meant(self, said: Words, linked: Collection[str]) -> _Mention | None:
        """A whole name before a part, and a linked object before others. Words in doubt are left alone."""
        found = [m for m in self._mentions.get(said, ()) if m.old in linked or not m.needs_link]
        found = [mention for mention in found if mention.whole] or found
        found = [mention for mention in found if mention.old in linked] or found
        return found[0] if len({mention.becomes for mention in found}) == 1 else None

    def _rewritten(self, run: Sequence[re.Match[str]], mention: _Mention) -> str:
        text = run[0].string
        written = text[run[0].start() : run[-1].end()]
        if written == mention.old and not written.isalpha():
            return self._objects[mention.old]
        if isinstance(mention.becomes, str):
            phrase = mention.becomes
            if phrase.islower() and not written.islower():
                phrase = re.sub(r"(?<= )[a-z]\b", lambda letter: letter[0].upper(), phrase)
            return capitalised(phrase) if written[0].isupper() else phrase
        gaps = [text[a.end() : b.start()] for a, b in pairwise(run)]
        pieces = zip(run, mention.becomes, [*gaps, ""], strict=True)
        return "".join(
            _in_the_case_of(token[0], word, written, not token.start()) + gap for token, word, gap in pieces
        )


def _tokens(text: str) -> Words:
    return tuple(_TOKEN.findall(unaccented(text).lower()))


def _stand_alone(run: Sequence[re.Match[str]]) -> bool:
    """Whether the words are one phrase, and no part of an identifier or a number."""
    text = run[0].string
    if _JOINED_BEFORE.match(text, run[0].start()) or _JOINED_AFTER.match(text, run[-1].end()):
        return False
    return all(text[a.end() : b.start()] in ("", " ", "_", "-") for a, b in pairwise(run))


def _in_the_case_of(old: str, new: str, phrase: str = "", opening: bool = False) -> str:
    """`old` is a word of the `phrase`, and may be the `opening` one of the whole text."""
    if unaccented(old).lower() == new:
        return old
    if old.isupper() and len(old) > 1:
        # Capitals among small letters are an acronym, which a longer word in its place is not.
        if (phrase or old).isupper() or len(new) <= 3:
            return new.upper()
        return capitalised(new) if opening else new
    return capitalised(new) if old[0].isupper() else new
