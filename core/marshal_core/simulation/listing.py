"""The check of a procedure's list of materials and tools against its steps."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from marshal_core.model.formulas import is_variable
from marshal_core.model.names import Kind, Ref
from marshal_core.model.passages import passage_names, quoted
from marshal_core.model.procedures import (
    UNNUMBERED,
    Material,
    Place,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    full_text,
    outline,
    sole_link,
    spliced,
)
from marshal_core.simulation.world import World
from marshal_core.text import english
from marshal_core.text.grammar import capitalised
from marshal_core.text.materials import term_named
from marshal_core.text.nouns import spellings
from marshal_core.text.stemming import stem
from marshal_core.text.tokens import name_stems, name_words
from marshal_core.text.wording import step_text, term_text

# What is under a category of one of these names is brought to the job, unlike what is worked on.
SUPPLIES = ("tool", "material", "consumable", "reagent", "supply")


class MismatchKind(StrEnum):
    """Which of the list and the steps lacks something."""

    UNLISTED = "unlisted"
    UNUSED = "unused"


class Mismatch(NamedTuple):
    """Something that the step at `place` is the first to use and is not listed, or an entry that none uses.

    `thing` is an instance or plain words. A mismatch is no fault, since the steps can still be done.
    """

    kind: MismatchKind
    place: Place
    thing: str
    message: str


class _Entry(NamedTuple):
    """A listed material, with its link and the words that tell it from others."""

    place: Place
    text: str
    term: Ref | None
    stems: frozenset[str]


def mismatches(world: World, procedure: Procedure) -> list[Mismatch]:
    """Where the list and the steps disagree. A procedure without a list has no mismatches."""
    listed = [(place, step) for place, step in outline(procedure.steps) if step.kind is StepKind.MATERIAL]
    if not listed:
        return []
    entries = [_entry(world, place, step) for place, step in listed]
    return [*_unlisted(world, procedure, entries), *_unused(world, procedure, entries)]


def with_listed(world: World, procedure: Procedure, thing: str) -> Procedure:
    """The procedure with an unlisted thing at the end of its list."""
    last = max(place for place, step in outline(procedure.steps) if step.kind is StepKind.MATERIAL)
    material = Material(Ref(Kind.INSTANCE, thing)) if thing in world.ontology.instances else None
    entry = Step(StepKind.MATERIAL, capitalised(term_text(world.ontology, thing)), material=material)
    return spliced(procedure, (*last[:-1], last[-1] + 1), 0, [entry])


def _entry(world: World, place: Place, step: Step) -> _Entry:
    term = (step.material and step.material.term) or term_named(world.lexicon, step.text)
    return _Entry(place, step.text, term, _stems(step.text))


def _stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in name_words(text) if word not in english.FUNCTION_WORDS)


def _things(world: World, procedure: Procedure, step: Step) -> Iterator[str]:
    """The instances and the tools that a step links, or names beyond doubt."""
    yield from (name for name in (*step.tools, *arguments_of(step)) if name and not is_variable(name))
    if step.text and step.kind not in UNNUMBERED:
        named = world.account(procedure.parameters, step).things
        yield from (name for names in named if len(names) == 1 for name in names if not is_variable(name))


def _is_entry_for(world: World, entry: _Entry, thing: str) -> bool:
    ontology = world.ontology
    if entry.term and thing in ontology.instances:
        kind, name = entry.term
        return name == thing if kind is Kind.INSTANCE else ontology.is_a(thing, (name,))
    return any(
        own <= entry.stems for own in map(_stems, spellings(ontology, Ref(Kind.INSTANCE, thing))) if own
    )


def _unlisted(world: World, procedure: Procedure, entries: list[_Entry]) -> Iterator[Mismatch]:
    ontology, nouns, names = world.ontology, world.lexicon.nouns, passage_names(procedure.steps)
    kinds = tuple(name for word in SUPPLIES for name in nouns.categories_headed(name_stems(word)[0]))
    seen: set[str] = set()
    for place, step in outline(procedure.steps):
        for thing in _things(world, procedure, step):
            is_supply = thing in step.tools or (kinds and ontology.is_a(thing, kinds))
            if is_supply and thing not in seen:
                seen.add(thing)
                if not any(_is_entry_for(world, entry, thing) for entry in entries):
                    said = f"{capitalised(names[place])} uses {quoted(term_text(ontology, thing))}"
                    yield Mismatch(MismatchKind.UNLISTED, place, thing, f"{said}, which is not listed.")


def _unused(world: World, procedure: Procedure, entries: list[_Entry]) -> Iterator[Mismatch]:
    """Steps seldom give a whole name, so one word of it will do, unless that is a number or a unit."""
    things, said = set[str](), set[str]()
    for owner, step in _work(world, procedure):
        things.update(_things(world, owner, step))
        things.update(*(c.options for c in owner.parameters if c.name in (*step.tools, *arguments_of(step))))
        said |= _stems(f"{full_text(step) or step_text(world.ontology, step)} {' '.join(step.tools)}")
    if said or things:
        for entry in entries:
            telling = {word for word in entry.stems if len(word) > 2 and not word.isdecimal()}
            if entry.term and entry.term.kind is Kind.INSTANCE and entry.term.name not in things:
                # "Ratchet 2" is not used by a step that is linked to ratchet 3.
                others = things & world.ontology.instances.keys()
                telling -= {word for thing in others for word in name_stems(thing)}
            elif not telling:
                continue
            if said.isdisjoint(telling) and not any(_is_entry_for(world, entry, thing) for thing in things):
                message = f"{quoted(entry.text)} is listed, but no step mentions it."
                yield Mismatch(MismatchKind.UNUSED, entry.place, entry.text, message)


def _work(world: World, procedure: Procedure) -> Iterator[tuple[Procedure, Step]]:
    """Its steps and those that it calls, with the tables, code and notices that go with them."""
    todo, called = [procedure], set[str]()
    while todo:
        owner, has_begun = todo.pop(), False
        for _, step in outline(owner.steps):
            has_begun = has_begun or step.kind not in UNNUMBERED
            if has_begun and step.kind is not StepKind.MATERIAL:
                yield owner, step
            name = sole_link(step).target
            if step.kind is StepKind.CALL and name in world.ontology.procedures and name not in called:
                called.add(name)
                todo.append(world.ontology.procedures[name])
