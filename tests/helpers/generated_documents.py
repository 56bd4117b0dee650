"""Seeded procedures that use everything that a document can hold."""

import random

from msgspec import structs

from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Material, Procedure, Step, StepKind, with_spans
from marshal_core.model.references import followed
from marshal_core.model.spans import Span, Style, Target, TargetKind
from marshal_core.model.tables import Cell, Join, table_of

WORDS = [
    "Open",
    "the",
    "valve",
    "5 µL",
    "10",
    "-3",
    "H",
    "2",
    "th",
    "±0.5 °C",
    "pump_a",
    "a*b*c",
    "x < y",
    "1.",
]
AWKWARD = [
    "<b>",
    "</i>",
    "<see a1>",
    "<#60>",
    "<left>",
    "|",
    "\\",
    '"',
    "**",
    "`",
    "[x](y)",
    "# ",
    "- ",
    "&amp;",
]
AWKWARD += ["table:", "\n", "\t", "  ", "<br>", "\xa0", "~~", "☐"]
ANCHORS = ["a1", "a2", "a3", "a4"]
TARGETS = [
    Target(TargetKind.URL, "https://example.org/a%20b?c=(d)&e"),
    Target(TargetKind.PROCEDURE, "other"),
    *(Target(TargetKind.ANCHOR, anchor) for anchor in ANCHORS),
]


def words(rng):
    pieces = rng.choices(WORDS * 3 + AWKWARD, k=rng.randint(1, 4))
    return "".join(piece + rng.choice([" ", " ", ""]) for piece in pieces)


def spans(rng):
    styles = [Style.PLAIN] * 6 + [*Style, Style.BOLD | Style.ITALIC, Style.BOLD | Style.SUPER]
    return tuple(
        Span(words(rng), rng.choice(styles), rng.choice([None] * 20 + TARGETS))
        for _ in range(rng.randint(1, 3))
    )


def table(rng):
    cells = [Cell(), Cell(joins=Join.LEFT), Cell(joins=Join.UP)]
    width = rng.randint(1, 3)
    rows = [
        [rng.choice([Cell(spans(rng))] * 6 + cells) for _ in range(width)] for _ in range(rng.randint(1, 3))
    ]
    return table_of(rows, rng.randint(0, 2))


def step(rng, depth):
    kind = rng.choice([*StepKind, *[StepKind.TEXT] * 5])
    children = tuple(step(rng, depth + 1) for _ in range(rng.choice([0, 0, 1, 2]) if depth < 2 else 0))
    term = rng.choice([None, Ref(Kind.INSTANCE, "pump_a"), Ref(Kind.CATEGORY, "pump")])
    return structs.replace(
        with_spans(Step(kind, children=children), spans(rng)),
        anchor=rng.choice([""] * 8 + ANCHORS),
        table=table(rng) if kind is StepKind.TABLE else None,
        material=Material(term, *rng.choices(["", words(rng)], k=2)) if kind is StepKind.MATERIAL else None,
    )


def document(seed):
    rng = random.Random(seed)
    steps = tuple(step(rng, 0) for _ in range(rng.randint(1, 6)))
    head = {"number": words(rng), "owner": words(rng), "tags": (words(rng),) * rng.randint(0, 1)}
    return followed(Procedure(words(rng), words(rng), steps=steps, **head))
