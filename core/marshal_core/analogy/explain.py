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
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology

_LINES = 4
_HAVE = ("has one", "have one")
_PORTRAIT_FACTS = 40
_RARE = 0.15  # a fact that a smaller share of the members have sets an instance apart from them


class Pattern(NamedTuple):
    """A role, in a fact of so many arguments."""

    predicate: str
    place: int
    arity: int

    def __str__(self) -> str:
        return phrase(self.predicate, ["something"] * self.arity, self.place)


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
                wanted = _general_phrase(usual[played], generalisation, instance)
                missing.append(say("{} ({})", wanted, _share(count, size)))
        elif count < _RARE * size:
            only = "only " if count else ""
            extra.append(say("{} ({}{})", _own_phrase(own[played], instance), only, _share(count, size)))
        else:
            common = _in_common(usual[played], own[played], generalisation, instance, count)
            corresponds.append(say("{} ({})", _own_phrase(own[played], instance), common))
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
        return phrase(predicate, [others, others], place)
    more = f" and {len(facts) - 1:,} more like it" if len(facts) > 1 else ""
    return phrase(predicate, [*map(term, facts[0].args)], place) + more


def _general_phrase(fact: Expression, generalisation: Generalisation, instance: str) -> Message:
    args: list[str | Ref] = []
    for entity in entities_of(fact):
        filler, count = entity.commonest(without=instance)
        always = count == generalisation.count(fact, without=instance)
        args.append(term(filler) if always else say("something like {:instance}", filler))
    return phrase(fact.predicate, args, role(fact, generalisation.focus)[1])


def _in_common(
    usual: Expression, own: list[Fact], generalisation: Generalisation, instance: str, players: int
) -> str:
    """Members "do" the same only where they have the same arguments. Otherwise they "have one"."""
    size, alike = generalisation.size(without=instance), True
    for entity in entities_of(usual):
        if entity is not generalisation.focus:
            filler, count = entity.commonest(without=instance)
            shared = any(filler in fact.args for fact in own)
            if not shared and count >= max(2, 0.7 * generalisation.count(usual, without=instance)):
                return say("{}, but {} of them with {:instance}", _share(players, size, _HAVE), count, filler)
            alike = alike and shared and count == players
    return f"as {_share(players, size)}" if alike else _share(players, size, _HAVE)


def _share(count: int, size: int, verb: tuple[str, str] = ("does", "do")) -> str:
    singular, plural = verb
    if size == 1:
        return f"the one member {singular}" if count else "the one member does not"
    if count == 0:
        return f"none of the {size} {singular}"
    if count == size:
        return f"both {plural}" if size == 2 else f"all {size} {plural}"
    return f"{count} of {size} {singular if count == 1 else plural}"


def few(lines: Sequence[str]) -> tuple[str, ...]:
    """The first lines of evidence, and how many more there are."""
    more = len(lines) - _LINES
    return tuple(lines) if more <= 1 else (*lines[:_LINES], f"and {more:,} more")
