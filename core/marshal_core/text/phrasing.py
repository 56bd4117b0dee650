"""An action with its arguments, worded as the library's authors word that action."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from heapq import nsmallest
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.formulas import Atom, is_variable, walk
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Basis, Link, Procedure, Step, StepKind, outline
from marshal_core.text import english
from marshal_core.text.grammar import capitalised
from marshal_core.text.roles import Part, doer_of, roles
from marshal_core.text.tokens import Token, name_stems, tokenise
from marshal_core.text.wording import action_text, display, noun_text, term_text

# How many procedures are consulted about an action, and about the spelling of a name.
MOST_CONSULTED, MOST_SPELLERS = 40, 5
# Between "the" and a noun, as in "the old cabin fan".
_MOST_MODIFIERS = 2
_BRACKETS = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
# They tie a step to the others around it, or count something.
_PASSING = frozenset({"again", "back", "also", "too", "next", "other", "same", "it", "them", "its", "their"})
_PECULIAR = _PASSING.union(english.NEGATIONS, english.SEVERAL, english.NUMERALS, english.HEDGES)

# Words, and the indexes of the arguments that go between them.
Template = tuple[str | int, ...]


class _Mention(NamedTuple):
    """The tokens from `first` up to `stop` name an argument."""

    first: int
    stop: int
    argument: int


class Lesson(NamedTuple):
    """How one step words its action.

    It `is_plain` if the words after its verb are all the action's own, so that they suit any arguments.
    """

    template: Template
    is_plain: bool


class Phrasebook:
    """Words actions for one procedure. It reads the library as it is asked, so make a new one after edits.

    `World.phrasebook` makes those that share their `lessons`.
    """

    def __init__(
        self, ontology: Ontology, procedure: Procedure, lessons: Callable[[Step], Lesson | None] | None = None
    ) -> None:
        self._ontology, self._procedure = ontology, procedure
        self._lesson = lessons or partial(lesson_of, ontology)
        self._templates: dict[str, list[Template]] = {}
        self._spellings: dict[str, str] = {}

    def step(self, step: Step) -> Step:
        """A step of one action in these words. It is confirmed: whoever takes it chooses that very action.

        A doer who is new to the procedure is named, since a reader would take it for one of the others.
        """
        (link,), ontology = step.links, self._ontology
        text, doer = self.text(link, step.actor), doer_of(ontology, link)
        if doer and self._doers and doer not in self._doers:
            text += f" (by {self._spelled(doer, term_text(ontology, doer))})"
        return structs.replace(step, text=text, basis=Basis.CONFIRMED)

    @cached_property
    def _doers(self) -> set[str]:
        steps = [step for _, step in outline(self._procedure.steps)]
        linked = {doer_of(self._ontology, link) for step in steps for link in step.links}
        return linked.union(step.actor for step in steps) - {""}

    def text(self, link: Link, actor: str = "") -> str:
        """By the best template that names every argument that matters, or else as a plain command."""
        cast = roles(self._ontology, link, actor)
        needed = {at for at, role in enumerate(cast) if role.part in (Part.OBJECT, Part.NAMED)}
        action = self._ontology.actions.get(link.target)
        if action and len(action.parameters) == len(link.arguments) and all(link.arguments):
            for template in self._ranked(link.target):
                if needed.issubset(template):
                    return self._filled(template, link)
        return action_text(self._ontology, link, actor)

    def _ranked(self, action: str) -> list[Template]:
        """The procedure's own first, and then the commonest."""
        if action not in self._templates:
            own, every = Counter[Template](), Counter[Template]()
            objects: dict[Template, set[tuple[str, ...]]] = {}
            trusted = set[Template]()
            for procedure in self._consulted(action, MOST_CONSULTED):
                for step in _precedents(procedure, action):
                    if lesson := self._lesson(step):
                        template, given = lesson.template, step.links[0].arguments
                        (own if procedure is self._procedure else every)[template] += 1
                        seen = objects.setdefault(template, set())
                        seen.add(tuple(given[at] for at in template if isinstance(at, int)))
                        # Words that went with different things are about the action, not about one thing.
                        if lesson.is_plain or len(seen) > 1:
                            trusted.add(template)
            self._templates[action] = sorted(trusted, key=lambda t: (-own[t], -every[t], len(t), str(t)))
        return self._templates[action]

    def _consulted(self, name: str, most: int) -> Iterator[Procedure]:
        yield self._procedure
        for other in nsmallest(most, self._ontology.procedures_mentioning(name)):
            if (procedure := self._ontology.procedures[other]) is not self._procedure:
                yield procedure

    def _filled(self, template: Template, link: Link) -> str:
        text = ""
        for part in template:
            if isinstance(part, str):
                text += part
                continue
            name = link.arguments[part]
            shown, noun = term_text(self._ontology, name), noun_text(self._ontology, name)
            article = "" if text.lower().endswith("the ") else noun.removesuffix(shown)
            text += article + self._spelled(name, shown)
        return capitalised(text)

    def _spelled(self, name: str, shown: str) -> str:
        """With the capitals that authors give it, as in "Node 1" and "pump B"."""
        if name not in self._spellings:
            inside = re.compile(rf"(?i)(?<=\w ){re.escape(shown)}(?!\w)")
            texts = (s.text for p in self._consulted(name, MOST_SPELLERS) for _, s in outline(p.steps))
            written = (found[0] for text in texts if not text.isupper() and (found := inside.search(text)))
            lettered = re.sub(r"(?<= )[a-z]$", lambda letter: letter[0].upper(), shown)
            self._spellings[name] = next(written, lettered) if shown.islower() else shown
        return self._spellings[name]


def is_one_action(step: Step) -> bool:
    return step.kind is StepKind.ACTION and len(step.links) == 1


def _precedents(procedure: Procedure, action: str) -> Iterator[Step]:
    for _, step in outline(procedure.steps):
        is_sole = is_one_action(step) and step.links[0].target == action
        if is_sole and step.text and step.basis is not Basis.ASSUMED and not step.unread:
            yield step


def lesson_of(ontology: Ontology, step: Step) -> Lesson | None:
    """The step's words around its arguments, if nothing in them belongs to that step alone."""
    link, text = step.links[0], _BRACKETS.sub("", " ".join(step.text.split()))
    if len(link.arguments) != len(ontology.actions[link.target].parameters):
        return None
    tokens = tokenise(text)
    mentions = sorted(_mentions(ontology, step, tokens))
    # What follows the last argument is an aside from its first stop or conjunction on.
    ends = (
        at
        for at in range(mentions[-1].stop if mentions else 0, len(tokens))
        if not tokens[at].is_word or tokens[at].word in english.CONJUNCTIONS | english.SUBORDINATORS
    )
    if not (tokens := tokens[: next(ends, len(tokens))]):
        return None
    named = {at for first, stop, _ in mentions for at in range(first, stop)}
    rest = [(at, token) for at, token in enumerate(tokens) if at not in named]
    own = _vocabulary(ontology, link.target)
    names = {stem for name in link.arguments for stem in name_stems(term_text(ontology, name))} - own
    if not rest or any((at and t.stem in names) or _is_peculiar(ontology, tokens, at, own) for at, t in rest):
        return None
    template, done = list[str | int](), 0
    for first, stop, argument in mentions:
        start, end = tokens[first].start, tokens[stop - 1].end
        template.append(text[done:start].rstrip("‹?"))
        done = end + text.startswith("›", end)
        # In "the rack cover", the article is the cover's, and stays whichever rack it is.
        if tokens[first].word == "the" and any(_is_content(token) for token in tokens[stop : stop + 1]):
            template.append(f"{tokens[first].text} ")
        template.append(argument)
    template.append(text[done : tokens[-1].end])
    if any(re.search(r"[^\w\s,:'’-]", part) for part in template if isinstance(part, str)):
        return None
    # The verb ends with its particle or at the first argument. In "put on safety goggles", "safety" is later.
    verb = next((at for at, token in enumerate(tokens) if at and (at in named or not _is_content(token))), 0)
    later = (token for at, token in rest if at >= max(verb, 1) and _is_content(token))
    return Lesson(tuple(part for part in template if part != ""), all(t.stem in own for t in later))


def _mentions(ontology: Ontology, step: Step, tokens: Sequence[Token]) -> list[_Mention]:
    """Whole names first and then their ends, such as "the fan". The thing acted on has first claim."""
    link, stems = step.links[0], tuple(token.stem for token in tokens)
    cast = roles(ontology, link, step.actor)
    claims = sorted(
        (not whole, -len(said), cast[at].part is not Part.OBJECT, cast[at].part is not Part.NAMED, at, said)
        for at, name in enumerate(link.arguments)
        for said, whole in _ways_to_say(ontology, name)
        if said
    )
    found: dict[int, _Mention] = {}
    taken: set[int] = set()
    for is_part, _, _, _, argument, said in claims:
        for first in range(len(stems) - len(said) + 1):
            stop = first + len(said)
            if stems[first:stop] == said and argument not in found and taken.isdisjoint(range(first, stop)):
                # The first word is the verb, though "bag" may also end a name.
                if is_part and not first:
                    continue
                found[argument] = _Mention(first, stop, argument)
                taken.update(range(first, stop))
    return [mention._replace(first=_opening(tokens, mention.first, taken)) for mention in found.values()]


def _ways_to_say(ontology: Ontology, name: str) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Each as stems, and whether it is a whole name."""
    note = ontology.notes.get(Ref(Kind.INSTANCE, name))
    for whole in (name, term_text(ontology, name), *(note.synonyms if note else ())):
        yield name_stems(whole), True
    kinds = (display(ontology, Ref(Kind.CATEGORY, kind)) for kind in ontology.instances.get(name, ()))
    for phrase in (term_text(ontology, name), *kinds):
        stems = name_stems(phrase)
        nouns = stems[:-1] if stems and english.is_serial(stems[-1]) and not is_variable(name) else stems
        yield from ((nouns[start:], False) for start in range(len(nouns)))


def _opening(tokens: Sequence[Token], first: int, taken: set[int]) -> int:
    """Where a mention begins with its article, and whatever describes it: "the new" in "the new fan"."""
    for at in range(first - 1, max(first - 2 - _MOST_MODIFIERS, -1), -1):
        if tokens[at].word in ("the", "a", "an") and at not in taken:
            return at
        if at in taken or not _is_content(tokens[at]):
            break
    return first


def _vocabulary(ontology: Ontology, name: str) -> set[str]:
    """The stems in the action's name and definition."""
    action = ontology.actions[name]
    parts = (part for formula in (action.precondition, action.effect) for part in walk(formula))
    names = [name, display(ontology, Ref(Kind.ACTION, name)), *(p.name for p in action.parameters)]
    names += [part.predicate for part in parts if isinstance(part, Atom)]
    return {stem for each in names for stem in name_stems(each)}


def _is_peculiar(ontology: Ontology, tokens: Sequence[Token], at: int, own: set[str]) -> bool:
    """Whether a word is a number, a name, or otherwise true of one step only."""
    token = tokens[at]
    if not token.is_word or token.stem in own:
        return False
    phrases = ("_".join(each.word for each in tokens[at : at + length]) for length in (1, 2, 3))
    is_name = at > 0 and (not token.text.islower() or any(name in ontology.instances for name in phrases))
    return is_name or token.word.isdigit() or token.word in _PECULIAR


def _is_content(token: Token) -> bool:
    return token.is_word and token.word not in english.FUNCTION_WORDS
