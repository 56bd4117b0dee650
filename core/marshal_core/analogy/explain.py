"""Generalisations for people: a category's portrait, and an instance held against one in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from marshal_core.analogy.descriptions import Expression
from marshal_core.analogy.sage import Generalisation, Role, by_role, entities_of, generalise, role, sample
from marshal_core.model.advice import GeneralFact, Portrait
from marshal_core.model.facts import Fact
from marshal_core.model.findings import Evidence
from marshal_core.model.messages import Message, first_of, joined, say, term
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.text.dictionary import word_classes
from marshal_core.text.grammar import capitalised, verb_of

_LINES = 4
_PORTRAIT_FACTS = 40
_RARE = 0.15  # a fact that a smaller share of the members have sets an instance apart from them


class Pattern(NamedTuple):
    """A role, in a fact of so many arguments."""

    predicate: str
    place: int
    arity: int

    def __str__(self) -> str:
        return statement(self.predicate, ["something"] * self.arity, self.place)


def portrait(ontology: Ontology, category: str) -> Portrait:
    """The generalisation of everything under a category, with its likeliest facts first."""
    extension = ontology.extension(category)
    general = generalise(ontology, extension)
    members = tuple(general.members)
    facts = sorted(general.holders, key=lambda fact: (-general.count(fact), fact.predicate))[:_PORTRAIT_FACTS]
    entities = dict.fromkeys([general.focus, *(entity for fact in facts for entity in entities_of(fact))])
    numbers = {entity: number for number, entity in enumerate(entities)}
    return Portrait(
        category,
        len(extension),
        members,
        tuple(tuple(str(e.fillers[m]) if m in e.fillers else None for m in members) for e in entities),
        tuple(
            GeneralFact(
                f.predicate, tuple(numbers[e] for e in entities_of(f)), general.count(f) / len(members)
            )
            for f in facts
        ),
    )


def comparison(
    ontology: Ontology,
    instance: str,
    generalisation: Generalisation,
    title: str,
    rival: Generalisation | None = None,
) -> Evidence:
    """What an instance shares with a generalisation's other members, lacks, and alone has: a line a role.

    The commonest roles come first or, given a `rival`, those that most set the members apart from its own.
    """
    size = generalisation.size(without=instance)
    if not size:
        return Evidence(title, remarks=("There is no other instance here to compare it with.",))
    facts = ontology.facts_about(instance)
    own = by_role(instance, facts)
    mapped = generalisation.match(instance, facts).correspondences
    # Each role's likeliest fact; one that the mapping matched goes first.
    usual: dict[Role, Expression] = {}
    for fact in sorted(generalisation.holders, key=lambda f: (f not in mapped, -generalisation.count(f))):
        usual.setdefault(role(fact, generalisation.focus), fact)
    counts, rivals = _players(generalisation, instance), _players(rival, instance) if rival else Counter()
    scale = size / max(rival.size(without=instance), 1) if rival else 0

    corresponds, missing, extra = [], [], []
    for played in sorted(own.keys() | usual.keys(), key=lambda r: (rivals[r] * scale - counts[r], r)):
        count = counts[played]
        if played not in own:
            if 2 * count >= size:
                missing.append(
                    say(
                        "{}, unlike {}.",
                        _denial(usual[played], generalisation, instance),
                        _share(count, size),
                    )
                )
        elif count < _RARE * size:
            others = f"like only {_share(count, size)}" if count else f"unlike {_share(size, size)}"
            extra.append(say("{}, {}.", _own_phrase(own[played], instance), others))
        else:
            common = _in_common(usual[played], own[played], generalisation, instance, count)
            corresponds.append(say("{}{}.", _own_phrase(own[played], instance), common))
    remarks = [] if own else ["No fact mentions it."]
    if generalisation.unsampled:
        whole = len(generalisation.members) + generalisation.unsampled
        remarks.append(f"Counted in a sample of {size} of the {whole:,}.")
    return Evidence(title, few(corresponds), few(missing), few(extra), tuple(remarks))


def _players(generalisation: Generalisation, without: str) -> Counter[Role]:
    """How many of the other members play each role."""
    others = (facts for name, facts in generalisation.members.items() if name != without)
    return Counter(played for facts in others for played in {role(f, generalisation.focus) for f in facts})


def phrase(predicate: str, args: Sequence[str | Ref], place: int) -> Message:
    """A fact as said of the argument at `place`: "feeds vav_1", or "ahu_1 feeds it"."""
    first, *rest = ["it" if at == place else arg for at, arg in enumerate(args)]
    subject, objects = [first] if place else [], [joined(", ", rest)] if rest else []
    return joined(" ", [*subject, Ref(Kind.PREDICATE, predicate), *objects])


def statement(predicate: str, args: Sequence[str | Ref], place: int, holds: bool = True) -> Message:
    """A fact about the argument at `place`, as a sentence less its stop: "It is attached to rack_1"."""
    first, *rest = ["it" if at == place else arg for at, arg in enumerate(args)]
    verb: str | Ref
    said, is_count = words(predicate), len(rest) == 1 and isinstance(rest[0], str) and rest[0].isdigit()
    if is_count and len(said) == 1 and "VERB" not in word_classes(said[0]):
        verb = f"{'has' if holds else 'does not have'} {said[0]}"  # "Valves" only looks like a verb.
    elif said and all(map(str.isalpha, said)):
        verb = verb_of(said, frozenset(), bool(rest)).finite(holds)
    else:
        verb = say("{} {:predicate}", "has" if holds else "has no", predicate)  # a code, known by its label
    subject = capitalised(first) if first in ("it", "something", "nothing") else first
    return joined(" ", [subject, verb, *([joined(", ", rest)] if rest else [])])


def usual_roles(ontology: Ontology, names: Collection[str], most: int) -> Counter[Pattern]:
    """The roles that half or more of a sample of the instances play, each with how many do."""
    some = sample(names, most)
    played = ({Pattern(*role(f, name), len(f.args)) for f in ontology.facts_about(name)} for name in some)
    counts = Counter(pattern for patterns in played for pattern in patterns)
    return Counter({pattern: times for pattern, times in counts.items() if 2 * times >= len(some)})


def _own_phrase(facts: list[Fact], instance: str) -> Message:
    predicate, place = role(facts[0], instance)
    if all(len(fact.args) == 2 for fact in facts):
        others = first_of([term(fact.args[1 - place]) for fact in facts], 2)
        return statement(predicate, [others, others], place)
    more = f" and {len(facts) - 1:,} more like it" if len(facts) > 1 else ""
    return statement(predicate, [*map(term, facts[0].args)], place) + more


def _denial(fact: Expression, generalisation: Generalisation, instance: str) -> Message:
    """That an instance lacks a fact of the members: "It is not attached to anything like rack_1"."""
    args: list[str | Ref] = []
    place, holds = role(fact, generalisation.focus)[1], False
    for at, entity in enumerate(entities_of(fact)):
        filler, count = entity.commonest(without=instance)
        if count == generalisation.count(fact, without=instance):
            args.append(term(filler))
        else:
            holds |= at == 0 != place
            args.append(say("{} like {:instance}", "anything" if at else "Nothing", filler))
    return statement(fact.predicate, args, place, holds)


def _in_common(
    usual: Expression, own: list[Fact], generalisation: Generalisation, instance: str, players: int
) -> str:
    """It is "like" the members only where they have the same arguments. Otherwise it has "such a fact"."""
    size, alike = generalisation.size(without=instance), True
    for entity in entities_of(usual):
        if entity is not generalisation.focus:
            filler, count = entity.commonest(without=instance)
            shared = any(filler in fact.args for fact in own)
            if not shared and count >= max(2, 0.7 * generalisation.count(usual, without=instance)):
                return say(", where {} have {:instance}", _share(count, size), filler)
            alike = alike and shared and count == players
    such = f", and {_share(players, size)} {'has' if players == 1 else 'have'} such a fact"
    return f", like {_share(players, size)}" if alike else such


def _share(count: int, size: int) -> str:
    if count < size:
        return f"{count} of the {size} members"
    return "the one member" if size == 1 else "both members" if size == 2 else f"all {size} members"


def few(lines: Sequence[str]) -> tuple[str, ...]:
    """The first lines of evidence, and how many more there are."""
    more = len(lines) - _LINES
    return tuple(lines) if more <= 1 else (*lines[:_LINES], f"and {more:,} more")
