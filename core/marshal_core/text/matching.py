"""A clause matched word for word against an action and its arguments."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from marshal_core.text import english
from marshal_core.text.clauses import Clause
from marshal_core.text.frames import Frame
from marshal_core.text.mentions import ASIDE, SUBJECT, Mention, Scope, Sort
from marshal_core.text.parsing import Parse
from marshal_core.text.tokens import name_stems

_IDLE = english.DEFINITE | english.FILLERS | english.OBLIGATIONS | {"a", "an", "'s", "be", "you", "we"}


def said_name(
    scope: Scope, said: Parse, clause: Clause, frame: Frame, arguments: Sequence[str] = ()
) -> list[int]:
    """The tokens that spell the action's name, the verb first, or none if the clause does not.

    A noun of the name goes without saying if it is an argument's, as "hatch" does in "Open H7".
    """
    tokens = said.sentence.tokens
    verb = tokens[clause.verb[0]].stem if clause.verb else ""
    for spelling in sorted(frame.spellings, key=len, reverse=True):
        if verb not in scope.lexicon.frames.verbs(frame, spelling):
            continue
        found, rest = [clause.verb[0]], list(spelling)
        rest.remove(verb)
        for word in rest:
            places = [index for index in clause.tokens if tokens[index].stem == word and index not in found]
            if places:
                found.append(min(places, key=lambda index: index in said.sentence.instance_names))
            elif word in english.PARTICLES or not _is_implied(scope, word, frame, arguments):
                break
        else:
            return found
    return []


def suits(frame: Frame, index: int, mention: Mention) -> bool:
    """Whether a mention's place in the sentence lets it fill a slot."""
    slot, role = frame.slots[index], mention.role
    twins = sum(other.categories == slot.categories for other in frame.slots) > 1
    if slot.agent and not (role or slot.person):
        return True
    if slot.agent or role == SUBJECT:
        return role == SUBJECT and (slot.agent or (frame.agent is None and index == 0))
    if role in ("near", ASIDE):
        return False
    if role and role == slot.preposition:
        return True
    if role in ("with", "via"):
        is_a_means = slot.role in ("with", "via") or (bool(slot.categories) and not twins)
        return index != frame.patient and is_a_means
    if not role:
        return index == frame.patient
    if not slot.categories and (role in ("for", "of") or slot.role == "with"):
        return False
    if index == frame.patient and role != slot.role and not frame.has_noun:
        return False  # The thing is the verb's object, unless the name has one: "open the cover of".
    return {role, slot.role} != {"from", "to"} or (index == frame.patient and not twins)


def left_over(
    scope: Scope,
    said: Parse,
    clause: Clause,
    frame: Frame,
    arguments: Sequence[str],
    others: Collection[str] = (),
) -> set[int]:
    """The clause's words that the action and its arguments do not account for.

    `others` are the step's tools and its actor, which "with" and "by" may name.
    """
    sentence, values = said.sentence, said.measures.tokens
    name = said_name(scope, said, clause, frame, arguments)
    taken, free = {*name, *values, *said.measures.sizes}, set(range(len(frame.slots)))
    mentions = [m for m in clause.mentions if not taken.issuperset(m.tokens)]
    for mention in mentions:
        slots = (i for i in sorted(free) if suits(frame, i, mention) and means(scope, mention, arguments[i]))
        index = next(slots, None)
        if index is not None:
            free.remove(index)
        helps = mention.role in ("with", SUBJECT) and (
            not mention.names.isdisjoint(others) or said.passage(mention.tokens) in others
        )
        if index is not None or helps or _is_the_actions(said, mention, frame, name):
            taken.update(mention.tokens)
    leading = {mention.tokens[0] for mention in clause.mentions if mention.role not in ("", ASIDE, "near")}
    # "Verify that it is dead" says verify_dead, and "The pump is removed" may only say how things stand.
    claims = {"that", "is", "are"} if name[1:] and said.opener else set()
    claims |= {"is", "are"} if any(m.role == SUBJECT for m in mentions) else set()
    claims |= {"to", "is", "are"} if clause.verb and sentence.word(clause.verb[0] - 2) == "to" else set()
    claims |= (
        {"use", "to"}
        if name and sentence.word(0) == "use" and sentence.word(clause.verb[0] - 1) == "to"
        else set()
    )
    left = set()
    for at, index in enumerate(clause.tokens):
        word = sentence.word(index)
        if index in taken or not sentence.tokens[index].is_word or word in claims:
            continue
        following = (
            i for i in clause.tokens[at + 1 :] if sentence.word(i) not in (*english.DETERMINERS, "of")
        )
        governs = (
            word in english.PREPOSITIONS and next(following, -1) in leading | values | said.measures.sizes
        )
        if not governs and (word not in _IDLE or sentence.is_content(index)):
            left.add(index)
    return left if name else left | set(clause.verb or clause.own)


def means(scope: Scope, mention: Mention, argument: str) -> bool:
    """Whether the words can stand for an argument. Words for one thing never stand for several."""
    if mention.several or not argument:
        return False
    if mention.sort is Sort.PRONOUN:
        return True
    return argument in mention.names or (
        argument in scope.choices and scope.options(argument) <= mention.names
    )


def _is_implied(scope: Scope, word: str, frame: Frame, arguments: Sequence[str]) -> bool:
    if (
        frame.patient is not None
        and word in frame.slots[frame.patient].words
        and word not in english.stems("spare")
    ):
        return True
    things = (name for at, name in enumerate(arguments) if at == frame.patient or frame.slots[at].changed)
    return not arguments or any(word in scope.words_of(name) for name in things)


def _is_the_actions(said: Parse, mention: Mention, frame: Frame, name: Collection[int]) -> bool:
    """As "the bolts" are bolt's, and "its shutoff valve" is not."""
    own = set(name_stems(frame.ref.name))
    words = {said.sentence.tokens[index].stem for index in mention.tokens if index not in name}
    return mention.sort is not Sort.NAMED and words <= own
