"""The words of a step that name nothing known, with what the sentence says of them."""

from __future__ import annotations

from collections.abc import Iterator

from marshal_core.authoring.reading.ranker import Option
from marshal_core.authoring.reading.readings import Unknown
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Link
from marshal_core.text import english
from marshal_core.text.clauses import Clause
from marshal_core.text.discourse import Discourse
from marshal_core.text.frames import Frame
from marshal_core.text.matching import left_over, said_name, suits
from marshal_core.text.mentions import ASIDE, SUBJECT, Mention, Scope, Sort
from marshal_core.text.parsing import Parse

_JOINING = frozenset({"and", "as", "at", "in", "of", "on", "from", "to", "with"})


def vacancy(frame: Frame, taken: set[int], mention: Mention) -> int | None:
    """The free slot that a mention stands for by its place in the sentence, whatever its words are."""
    free = [i for i in range(len(frame.slots)) if i not in taken and suits(frame, i, mention)]
    if mention.role == "with":
        free = [
            index for index in free if frame.slots[index].tool or frame.slots[index].preposition == "with"
        ]
    elif mention.role == "for" or (mention.role == "of" and not frame.has_noun):
        return None
    elif mention.role == "of":  # "Open the cover of the tank"
        free = [index for index in free if index == frame.patient]

    def suitability(index: int) -> tuple[bool, ...]:
        slot = frame.slots[index]
        return mention.role in (slot.role, slot.preposition) or (mention.role, slot.role) == (
            "in",
            "to",
        ), not slot.tool

    return max(free, key=suitability, default=None)


def with_gaps(scope: Scope, said: Parse, clause: Clause, option: Option) -> Option | None:
    """An option whose name and arguments take all the words, with blanks for unknown things.

    It need not be exact, since a preposition may not suit its slot. None if its object is unknown.
    """
    gaps = dict(_gaps(scope, said, clause, option))
    slots = option.frame.slots
    # Where any thing would do, only the preposition tells that a mention is an argument.
    placed = [
        mention
        for at, (mention, _) in option.cast.items()
        if mention.role not in ("near", ASIDE, "for") and (slots[at].categories or mention.role != "of")
    ]
    left = left_over(scope, said, clause, option.frame, option.link.arguments)
    left -= {index for m in (*gaps.values(), *(m for m in placed if not m.several)) for index in m.tokens}
    if option.frame.patient in gaps or not _JOINING.issuperset(map(said.sentence.word, left)):
        return None
    arguments = tuple("" if index in gaps else name for index, name in enumerate(option.link.arguments))
    return option._replace(link=Link(option.link.target, arguments))


def unknown_things(scope: Scope, said: Parse, clause: Clause, option: Option) -> Iterator[Unknown]:
    """Those that stand where an action that is named by its own words takes an argument."""
    gaps = dict(_gaps(scope, said, clause, option))
    arguments = tuple("" if index in gaps else name for index, name in enumerate(option.link.arguments))
    for index, mention in gaps.items():
        start, end = said.extent(mention.tokens)
        yield Unknown(start, end, said.text[start:end], Kind.INSTANCE, option.link.target, arguments, index)


def unknown_verb(discourse: Discourse, said: Parse, clause: Clause) -> Unknown:
    """With its particle, as in "wipe down", and an instance of each thing that the clause speaks of."""
    sentence, verb = said.sentence, list(clause.verb)
    after = sentence.word(verb[-1] + 2)
    governs = after in english.DETERMINERS and verb[-1] + 1 in sentence.content
    # As in "take iamge of the tank", where an action's name goes on after this verb.
    following = sentence.tokens[verb[-1] + 1].stem if verb[-1] + 1 in sentence.content else ""
    frames = discourse.scope.lexicon.frames.by_verb.get(sentence.verbs.get(verb[0], ""), ())
    is_named = frames and all(frame.has_noun for frame in frames)
    governs = governs or bool(is_named and following and not discourse.scope.lexicon.knows(following))
    if governs or (sentence.word(verb[-1] + 1) in english.PARTICLES and after not in ("to", "of", "and")):
        verb.append(verb[-1] + 1)
    mentions = [m for m in _phrases(clause) if m.tokens[-1] not in verb]
    names = [discourse.sole(m, ()) or min(m.names, default="") for m in mentions]
    subject = next((m for m in mentions if m.role == SUBJECT), None)
    doer = discourse.doers[:1] if subject is None else ()
    arguments = tuple(dict.fromkeys(name for name in (*doer, *names) if discourse.scope.is_a(name, ())))
    start, end = said.extent(verb)
    word = Unknown(start, end, said.text[start:end], Kind.ACTION, arguments=arguments)
    if next((m.sort for m in mentions if not m.role), None) not in (Sort.UNKNOWN, Sort.MISSING):
        return word
    return word._replace(
        gap=int(any(name in arguments for name in (*doer, *(subject.names if subject else ()))))
    )


def _gaps(scope: Scope, said: Parse, clause: Clause, option: Option) -> Iterator[tuple[int, Mention]]:
    if option.exact or not (name := said_name(scope, said, clause, option.frame)):
        return
    phrases = [m for m in _phrases(clause) if not set(name).issuperset(m.tokens)]
    strange = [m for m in phrases if m.sort in (Sort.UNKNOWN, Sort.MISSING)]
    taken = {
        i for i, (placed, _) in option.cast.items() if not any(placed.tokens[0] in m.tokens for m in strange)
    }
    for mention in strange:
        if (index := vacancy(option.frame, taken, mention)) is not None:
            taken.add(index)
            yield index, mention


def _phrases(clause: Clause) -> list[Mention]:
    """Its mentions, with a run of nouns that is partly unknown as one: "the brass bell", "the aft pump"."""
    found: list[Mention] = []
    for mention in clause.mentions:
        last = found[-1] if found else None
        joined = last and last.role == "of" and last.tokens[-1] + 1 == mention.tokens[0]
        if last and joined and {last.sort, mention.sort} != {Sort.NAMED}:
            found[-1] = mention._replace(
                tokens=last.tokens + mention.tokens, sort=Sort.UNKNOWN, names=frozenset()
            )
        else:
            found.append(mention)
    return found
