"""Linking the entries of a list of materials to the ontology."""

from __future__ import annotations

import re

from msgspec import structs

from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Material, Procedure, Step, StepKind, map_steps, outline
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.quantities import values
from marshal_core.text.tokens import name_words

# What follows a name in a list: "Goggles (splash-proof), two pairs" or "Ratchet - 4 mm".
_DESCRIPTION = re.compile(r"[(\[,;:\n]|\s[-–—]\s")
_COUNT = re.compile(r"^\s*\d+\s*[x×]?\s+|\s[x×]\s*\d+\s*$")
_LONGEST_ENTRY = 300


def term_named(lexicon: Lexicon, text: str) -> Ref | None:
    """The one instance, or else category, whose whole name an entry gives, apart from any amount."""
    name = bare = _DESCRIPTION.split(text[:_LONGEST_ENTRY])[0]
    for start, end, *_ in reversed(list(values(name))):
        bare = bare[:start] + bare[end:].removeprefix(" of ")
    for words in filter(None, map(name_words, (text[:_LONGEST_ENTRY], name, _COUNT.sub("", bare)))):
        for spelled in ([*words[:-1], words[-1].removesuffix(plural)] for plural in ("", "s", "es")):
            for kind in (Kind.INSTANCE, Kind.CATEGORY):
                if len(names := lexicon.nouns.called(spelled, kind)) == 1:
                    return Ref(kind, names[0])
    return None


def linked_material(lexicon: Lexicon, step: Step) -> Step:
    """An entry with the link that its words give, or with none."""
    material = structs.replace(step.material or Material(), term=term_named(lexicon, step.text))
    return structs.replace(step, material=None if material == Material() else material)


def with_materials_linked(lexicon: Lexicon, procedure: Procedure) -> Procedure:
    """The procedure with each entry linked that was not."""
    if not any(_is_unlinked(step) for _, step in outline(procedure.steps)):
        return procedure
    return map_steps(procedure, lambda step: linked_material(lexicon, step) if _is_unlinked(step) else step)


def _is_unlinked(step: Step) -> bool:
    return step.kind is StepKind.MATERIAL and not (step.material and step.material.term)
