"""Steps and procedures with other objects in them, in their links and in their words."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.subjects import SubjectSwap
from marshal_core.model.formulas import Atom, Compound, Member, Quantified, Term, children, is_variable
from marshal_core.model.names import Kind, Ref, unaccented, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    Link,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    outline,
    sole_link,
    with_link,
)
from marshal_core.model.records import Note
from marshal_core.model.substitution import TermSubstitution
from marshal_core.text.grammar import capitalised
from marshal_core.text.wording import display

_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_JOINED_BEFORE, _JOINED_AFTER = re.compile(r"(?<=\w)|(?<=\d\.)(?=\d)"), re.compile(r"\w|(?<=\d)\.\d")
_PARAMETER = re.compile("(‹[^‹›]*›)")
_ALSO = re.compile(r"(?:,| or| and|/) ?([A-Z]|\d+)\b(?!\.\d)")

Words = tuple[str, ...]


def objects_in(step: Step) -> list[str]:
    """The instances and parameters that a step itself links, and actors and tools in plain words."""
    tested = (*_terms(step.condition), *_terms(step.quantity.fluent if step.quantity else None))
    return [name for name in (*arguments_of(step), *tested, *step.tools, step.actor) if name]


def objects_of(ontology: Ontology, procedure: Procedure) -> list[str]:
    """Its instances and parameters, those that are used most first."""
    uses = dict.fromkeys((choice.name for choice in procedure.parameters), 0)
    named = [name for _, step in outline(procedure.steps) for name in dict.fromkeys(objects_in(step))]
    options = (option for choice in procedure.parameters for option in choice.options)
    for name in (*named, *_terms(procedure.start), *_terms(procedure.goal), *options):
        if name in uses or name in ontology.instances:
            uses[name] = uses.get(name, 0) + 1
    return sorted(uses, key=lambda name: -uses[name])


def _terms(term: Term | None) -> Iterator[str]:
    if isinstance(term, str):
        yield term
    elif isinstance(term, Quantified):
        bound = {variable.name for variable in term.variables}
        yield from (name for name in _terms(term.body) if name not in bound)
    elif isinstance(term, Atom | Member | Compound):
        yield from (name for child in children(term) for name in _terms(child))


class Adaptation:
    """A rewriting of steps for other objects. It drops waivers and approvals, which were for the old ones."""

    def __init__(
        self, ontology: Ontology, objects: Mapping[str, str], swap: SubjectSwap | None = None
    ) -> None:
        """`swap` rewords the steps that are linked to nothing."""
        self.objects, self._ontology, self._swap = objects, ontology, swap
        self._relink, self._reword = TermSubstitution(objects), Rewording(ontology, objects)

    def step(self, step: Step) -> Step:
        linked = objects_in(step)
        new = self._relink(structs.replace(step, children=(), waivers=()))
        if new.quantity:
            label = self._reword(new.quantity.label, linked)
            new = structs.replace(new, quantity=structs.replace(new.quantity, label=label))
        text, children = self._reword(step.text, linked), tuple(map(self.step, step.children))
        if step.kind is StepKind.CALL and (old := sole_link(step).target) in self._ontology.procedures:
            target = self._called_instead(old)
            # The words must not promise what the called procedure does not do.
            if target == old and self._is_bound_to_the_old(target):
                text = step.text
            new = with_link(new, 0, Link(target, sole_link(new).arguments))
        elif self._swap and not (step.links or step.condition) and text == step.text:
            text = self._swap.text(text)
        unread = tuple(self._reword(passage, linked) for passage in step.unread)
        return structs.replace(new, text=text, unread=unread, children=children)

    def procedure(self, procedure: Procedure) -> Procedure:
        """A first draft. A parameter that was replaced is no longer one."""
        kept = tuple(c for c in procedure.parameters if self.objects.get(c.name, c.name) == c.name)
        head = Procedure(parameters=kept, start=procedure.start, goal=procedure.goal)
        return structs.replace(
            self._relink(head),
            title=self._reword(procedure.title),
            purpose=self._reword(procedure.purpose),
            steps=tuple(map(self.step, procedure.steps)),
        )

    def _called_instead(self, name: str) -> str:
        """The procedure that is called the same but for its objects: safe_warm_loop for safe_cold_loop."""
        procedures = self._ontology.procedures
        old, titles = procedures[name], (" ".join(words(name)), procedures[name].title)
        wanted = [words(new) for title in titles if (new := self._reword(title)) != title]
        named = (
            other
            for new in set(self.objects.values()) - self.objects.keys()
            for other in self._ontology.procedures_mentioning(new)
            if words(other) in wanted or words(procedures[other].title) in wanted
        )
        return min((n for n in named if len(procedures[n].parameters) == len(old.parameters)), default=name)

    def _is_bound_to_the_old(self, name: str) -> bool:
        mentioning = self._ontology.procedures_mentioning
        return any(name in mentioning(old) for old, new in self.objects.items() if old != new)


class _Alias(NamedTuple):
    """One way to speak of `old`. It becomes other words one for one, or else a phrase as a whole."""

    old: str
    becomes: Words | str
    whole: bool
    needs_link: bool = False


class Rewording:
    """A rewriting of text, in which `objects` leads from each object to its replacement.

    Those that stay protect their own names.
    """

    def __init__(self, ontology: Ontology, objects: Mapping[str, str]) -> None:
        self._ontology, self._objects = ontology, objects
        self._mentions: dict[Words, list[_Alias]] = {}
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
        """`linked` is what the text is known to be about, which decides what "the pump" or "pump A" is."""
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

    def _ways_to_say(self, old: str, new: str) -> Iterator[tuple[Words, _Alias]]:
        was, now = self._shown(old), self._shown(new)
        note = self._ontology.notes.get(Ref(Kind.INSTANCE, old), Note())
        before, after = _tokens(was), _tokens(now)
        parallel = len(before) == len(after) and not is_variable(new)
        names = () if is_variable(old) else {before, _tokens(old), words(old), *map(_tokens, note.synonyms)}
        for said in names:
            becomes = said if old == new else after if parallel and said == before else now
            yield said, _Alias(old, becomes, whole=True, needs_link=len(said) == 1)
        nouns, new_nouns = self._nouns(old), self._nouns(new)
        for start in range(len(before)):
            for stop in range(start + 2, len(before) + bool(start)):
                part = before[start:stop]
                if parallel or f" {' '.join(part)} " in f" {' '.join(after)} ":
                    yield part, _Alias(old, after[start:stop] if parallel else part, whole=False)
                elif not nouns.isdisjoint(part):
                    yield part, _Alias(old, now, whole=False)
        for noun in nouns:
            still = noun in new_nouns or noun in after or not new_nouns
            yield (noun,), _Alias(old, (noun if still else min(new_nouns),), whole=False, needs_link=True)

    def _shown(self, name: str) -> str:
        return display(self._ontology, Ref(Kind.INSTANCE, name))

    def _nouns(self, name: str) -> set[str]:
        if is_variable(name):
            return set(_tokens(name)[-1:])
        categories = (
            display(self._ontology, Ref(Kind.CATEGORY, c)) for c in self._ontology.instances.get(name, ())
        )
        return {noun for category in categories for noun in _tokens(category)[-1:]}

    def _meant(self, said: Words, linked: Collection[str]) -> _Alias | None:
        """A whole name before a part, and a linked object before others. Words in doubt are left alone."""
        found = [m for m in self._mentions.get(said, ()) if m.old in linked or not m.needs_link]
        found = [mention for mention in found if mention.whole] or found
        found = [mention for mention in found if mention.old in linked] or found
        return found[0] if len({mention.becomes for mention in found}) == 1 else None

    def _rewritten(self, run: Sequence[re.Match[str]], mention: _Alias) -> str:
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
