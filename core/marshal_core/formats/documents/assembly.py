"""Putting a document's passages together as a procedure, by their roles, headings and depths."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import structs

from marshal_core.formats.documents.blocks import Role
from marshal_core.formats.documents.citations import with_references
from marshal_core.formats.documents.headings import labelled
from marshal_core.formats.documents.markers import is_box, is_count
from marshal_core.formats.documents.original import Excerpt, ImportedDocument
from marshal_core.model.procedures import Place, Procedure, Step, StepKind, full_text, spans_of, with_spans
from marshal_core.model.spans import Span
from marshal_core.model.tables import table_text

_DETAILS = (Role.TITLE, Role.PURPOSE, Role.NUMBER, Role.OWNER)
_LISTED = (Role.PROSE, Role.MATERIAL)
_CITING = re.compile(r" ?The original's .*", re.DOTALL)


@dataclass
class _Node:
    """A passage, by its index, with those that come under it."""

    index: int
    children: list[_Node] = field(default_factory=list)


def assemble(excerpts: Sequence[Excerpt], pictures: Mapping[str, bytes], title: str) -> ImportedDocument:
    """The procedure that some passages make. It has `title` if none of them is one."""
    nodes, details = _outline(excerpts), _details(excerpts)
    places = dict(_places(nodes, ()))
    placed = [
        structs.replace(each, place=places.get(at), notice=_CITING.sub("", each.notice))
        for at, each in enumerate(excerpts)
    ]
    procedure = Procedure(
        " ".join(details[Role.TITLE]) or title,
        "\n".join(details[Role.PURPOSE]),
        number=" ".join(details[Role.NUMBER]),
        owner=", ".join(details[Role.OWNER]),
        steps=_steps(nodes, excerpts),
    )
    procedure, notices = with_references(procedure, placed)
    for at, notice in notices.items():
        placed[at] = structs.replace(placed[at], notice=f"{placed[at].notice} {notice}".strip())
    return ImportedDocument(procedure, tuple(placed), dict(pictures))


def recast(document: ImportedDocument, indices: Iterable[int], role: Role) -> ImportedDocument:
    """The document with another role for some of its passages, which settles any doubt about them."""
    excerpts = list(document.original)
    for index in indices:
        excerpts[index] = structs.replace(excerpts[index], role=role, notice="")
    return assemble(excerpts, document.pictures, document.procedure.title)


def _details(excerpts: Sequence[Excerpt]) -> dict[Role, list[str]]:
    found: dict[Role, list[str]] = {role: [] for role in _DETAILS}
    for excerpt in excerpts:
        if excerpt.role in found:
            text = full_text(excerpt.content)
            role, start = labelled(text) or (None, 0)
            words = text[start:] if role is excerpt.role else text
            found[excerpt.role] += filter(
                None, [words if role is Role.PURPOSE else " ".join(words.split()).removesuffix(":")]
            )
    return found


def _outline(excerpts: Sequence[Excerpt]) -> list[_Node]:
    top: list[_Node] = []
    open_nodes: list[_Node] = []
    for at, excerpt in enumerate(excerpts):
        if excerpt.role in (*_DETAILS, Role.LEFT_OUT):
            continue
        while open_nodes and not _holds(excerpts[open_nodes[-1].index], excerpt):
            open_nodes.pop()
        (open_nodes[-1].children if open_nodes else top).append(node := _Node(at))
        open_nodes.append(node)
    return top


def _holds(outer: Excerpt, inner: Excerpt) -> bool:
    governs = outer.role in (Role.STEP, Role.HEADING)
    if governs and outer.heading:
        return not _level(inner) or inner.heading > outer.heading
    if governs and outer.role is Role.HEADING and not _level(inner) and inner.depth == outer.depth:
        return inner.role is not Role.HEADING and bool(inner.marker)
    listed = outer.role in _LISTED and inner.role in _LISTED and bool(outer.marker)
    return (governs or listed) and not _level(inner) and inner.depth > outer.depth


def _level(excerpt: Excerpt) -> int:
    return excerpt.heading if excerpt.role in (Role.STEP, Role.HEADING) else 0


def _places(nodes: Sequence[_Node], above: Place) -> Iterator[tuple[int, Place]]:
    for at, node in enumerate(nodes):
        yield node.index, (*above, at)
        yield from _places(node.children, (*above, at))


def _steps(nodes: Sequence[_Node], excerpts: Sequence[Excerpt]) -> tuple[Step, ...]:
    return tuple(
        structs.replace(_step(excerpts[node.index]), children=_steps(node.children, excerpts))
        for node in nodes
    )


def _step(excerpt: Excerpt) -> Step:
    step, role, marker = excerpt.content, excerpt.role, excerpt.marker
    if step.table and role is not Role.TABLE:
        step = Step(text=f"{step.text}\n{table_text(step.table)}".strip())
    # Marshal numbers the steps. Any other passage keeps the number that others may cite it by.
    if role is Role.PROSE and marker:
        kept = marker if is_count(marker) or is_box(marker) else "•"
    else:  # A material's bare number may say how many.
        is_kept = is_count(marker) if role is Role.HEADING else role is Role.MATERIAL and marker.isdecimal()
        kept = marker if is_kept else ""
    if kept:
        step = with_spans(step, (Span(f"{kept} "), *spans_of(step)))
    return structs.replace(step, kind=StepKind.TEXT if role is Role.STEP else StepKind(role.value))
