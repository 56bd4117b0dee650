"""From a document's paragraphs, in any format, to an outline of steps."""

from __future__ import annotations

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from msgspec import Struct, structs

from marshal_core.formats.documents.markers import Level, list_depth, split_marker
from marshal_core.formats.procedures.notation import MAX_DEPTH
from marshal_core.model.procedures import REMARKS, Place, Procedure, Step, StepKind, numbers, outline

_SIGNALS = {
    **dict.fromkeys(("note", "notes", "notice", "tip", "important"), StepKind.NOTE),
    **dict.fromkeys(("caution", "cautions"), StepKind.CAUTION),
    **dict.fromkeys(("warning", "warnings", "danger"), StepKind.WARNING),
}
_SIGNAL = re.compile(r"[⚠\ufe0f!*\[( ]*([a-zA-Z]+)(?: \d)?[\])*]*(\s*[:!]+\s*|\s+[-–—]\s+|\.\s+|\s+|$)")
_FIELD = re.compile(r"(title|purpose|objective|aim|scope)\s*(?::\s*|$)", re.IGNORECASE)
_STEPS_HEADING = re.compile(r"(procedure|steps|instructions|method)\s*:?", re.IGNORECASE)
_SENTENCE_END = (".", "!", "?", ":")

_STEP_NUMBER = r"\d{1,4}(?:\.\d{1,3})*"
# "Step 4 of SOP 12" is in another document.
_REFERENCE = re.compile(
    rf"\bsteps? ((?>{_STEP_NUMBER}(?: ?(?:[-–,]|to|and|or|through) ?{_STEP_NUMBER}){{0,5}}))(?! of\b)",
    re.IGNORECASE,
)


class TextBlock(Struct, frozen=True):
    """A paragraph, or a line of plain text."""

    text: str
    marker: str = ""  # "1.", "(a)", "•", or whatever stands for a list level
    indent: int = 0  # in characters
    heading: int = 0  # its level, from 1
    kind: StepKind | None = None  # where a style or a column tells
    runs_on: bool = False  # it is right below the last line, which it may continue
    width: int = 0  # of the line as it was typed
    actor: str = ""
    tools: tuple[str, ...] = ()
    seconds: float | None = None
    pictures: tuple[str, ...] = ()
    number: str = ""  # that Word shows beside it


def marked(text: str) -> TextBlock:
    """A paragraph whose number or bullet, if it has one, is typed."""
    marker, rest = split_marker(text)
    return TextBlock(rest, marker)


def signal(text: str) -> tuple[StepKind | None, str]:
    """The kind of remark that a text announces, and the rest. "Note the reading" announces none."""
    if (found := _SIGNAL.match(text)) and (kind := _SIGNALS.get(found[1].lower())):
        rest = text[found.end() :]
        shouted = found[1].isupper() and rest[:1].isupper() and not rest.isupper()
        if found[2].strip() or not rest or shouted or text[0] in "[⚠":
            return kind, rest
    if text.startswith("⚠"):
        return StepKind.WARNING, text.lstrip("⚠\ufe0f ")
    return None, text


def procedure_of(blocks: Sequence[TextBlock]) -> Procedure:
    """The procedure that a document's paragraphs make.

    What comes before the first step or remark is the title and the purpose.
    """
    blocks = _paragraphs(blocks)
    title, purpose = "", []
    listed = any(block.marker and not block.heading for block in blocks)
    while blocks and not (blocks[0].kind or blocks[0].pictures or blocks[0].actor):
        block, rest = blocks[0], blocks[1:]
        named = _FIELD.match(block.text)
        text = block.text[named.end() :] if named else block.text
        if block.marker and not (block.heading and (named or _STEPS_HEADING.fullmatch(text))):
            break
        if named and named[1].lower() == "title":
            title = text
        elif named:
            purpose.append(text)
        elif _is_only_heading(block, rest):
            pass
        elif not (title or purpose) and _is_title(block, rest, listed):
            title = text.removesuffix(":")
        elif block.heading or not (listed or purpose[-1:] == [""]) or (text.endswith(":") and len(text) < 40):
            break
        else:
            purpose.append(text)
        blocks = rest
    return Procedure(title, "\n".join(filter(None, purpose)), steps=_outline(blocks))


def steps_of(blocks: Sequence[TextBlock]) -> tuple[Step, ...]:
    """The outline that paragraphs make, with none of them taken as a title."""
    return _outline(_paragraphs(blocks))


def _is_only_heading(block: TextBlock, rest: Sequence[TextBlock]) -> bool:
    peers = (other for other in rest if 0 < other.heading <= block.heading)
    return bool(_STEPS_HEADING.fullmatch(block.text)) and next(peers, None) is None


def _is_title(block: TextBlock, rest: Sequence[TextBlock], listed: bool) -> bool:
    if block.heading:
        peers = any(other.heading == block.heading for other in rest)
        return not peers or not (rest[0].marker or rest[0].kind)
    return listed and len(block.text) < 120 and not block.text.endswith(".")


def _paragraphs(blocks: Iterable[TextBlock]) -> list[TextBlock]:
    """With wrapped lines joined, and each remark's word turned into its kind."""
    blocks = [block for block in blocks if block.text or block.pictures or block.marker]
    listed = any(block.marker for block in blocks)
    joined: list[TextBlock] = []
    for block, following in zip_longest(blocks, blocks[1:]):
        kind, text = signal(block.text)
        if not text and all(each.marker[:1].isdigit() for each in (block, following) if each):
            text = block.text  # The word is all of a numbered item, and no line below belongs to it.
        block = structs.replace(block, kind=kind or block.kind, text=text)
        last = joined[-1] if joined else None
        if last and _continues(last, block, listed):
            gap = "" if re.fullmatch(r"\w-", last.text[-2:]) else " "
            text, pictures = f"{last.text}{gap}{block.text}".strip(), last.pictures + block.pictures
            # A lone CAUTION is often centred above its text.
            indent = min(last.indent, block.indent) if last.kind and not last.text else last.indent
            joined[-1] = structs.replace(last, text=text, pictures=pictures, width=block.width, indent=indent)
        elif last and last.kind and not last.text and len(block.marker) == 1 and not block.marker.isalnum():
            # Each bullet under a lone CAUTION is a caution.
            joined.insert(-1, structs.replace(block, kind=last.kind, marker="", indent=last.indent))
        else:
            joined.append(structs.replace(block, heading=0) if kind else block)
    return [block for block in joined if block.text or block.pictures or (block.marker and not block.kind)]


def _continues(last: TextBlock, block: TextBlock, listed: bool) -> bool:
    if block.marker or block.heading or block.kind or last.heading:
        return False
    if not block.text or (not last.text and (last.kind or last.marker)):
        return True
    if not block.runs_on or _FIELD.match(block.text) or _STEPS_HEADING.fullmatch(block.text):
        return False
    if last.marker or (listed and last.kind):
        return True
    # Without a marker to go by, a line continues only a sentence that was cut off.
    cut_off = not last.text.endswith(_SENTENCE_END) and last.width > 50
    return (cut_off and (listed or block.text[0].islower())) or (listed and last.width > 60)


@dataclass
class _OutlineNode:
    """A paragraph with those that come under it."""

    block: TextBlock
    level: Level | None = None
    children: list[_OutlineNode] = field(default_factory=list)


def _outline(blocks: Sequence[TextBlock]) -> tuple[Step, ...]:
    root = _OutlineNode(TextBlock(""))
    sections, items = [root], list[_OutlineNode]()
    remarks: list[_OutlineNode] = []
    for block in blocks:
        node = _OutlineNode(block)
        if block.kind in REMARKS and not block.marker:
            if items and items[-1].block.marker and block.indent > items[-1].block.indent and not remarks:
                items[-1].children.append(node)
            else:
                remarks.append(node)  # a remark stands before the step that it is about
            continue
        if block.heading:
            while sections[-1].block.heading >= block.heading:
                sections.pop()
            sections[-1].children += [*remarks, node]
            sections.append(node)
            items = []
        else:
            depth = _depth(node, items)
            items = items[: min(depth, MAX_DEPTH - 10)]
            (items or sections)[-1].children += [*remarks, node]
            items.append(node)
        remarks = []
    sections[-1].children += remarks
    return _with_references(_steps(root.children), dict(_originals(root.children, ())))


def _depth(node: _OutlineNode, items: Sequence[_OutlineNode]) -> int:
    """How many of the open items it comes under."""
    block = node.block
    if not block.marker:
        return sum(item.block.indent + 2 <= block.indent for item in items)
    # A plain paragraph takes the list below it only if it introduces it.
    plain = next(
        (at for at, item in enumerate(items) if item.level is None and not _introduces(item, block)), None
    )
    open_items = items[:plain]
    listed = [at for at, item in enumerate(open_items) if item.level]
    depth, node.level = list_depth(
        block.marker, block.indent, [item.level for item in open_items if item.level]
    )
    return listed[depth] if depth < len(listed) else len(open_items)


def _introduces(item: _OutlineNode, block: TextBlock) -> bool:
    return item.block.text.endswith(":") or item.block.indent + 2 <= block.indent


def _steps(nodes: Iterable[_OutlineNode]) -> tuple[Step, ...]:
    return tuple(
        Step(
            block.kind or StepKind.TEXT,
            block.text,
            actor=block.actor,
            tools=block.tools,
            seconds=block.seconds,
            pictures=block.pictures,
            children=_steps(node.children),
        )
        for node in _filled(nodes)
        for block in [node.block]
    )


def _filled(nodes: Iterable[_OutlineNode]) -> Iterator[_OutlineNode]:
    return (node for node in nodes if node.block.text or node.block.pictures or node.children)


def _originals(nodes: Iterable[_OutlineNode], above: Place) -> Iterator[tuple[Place, str]]:
    """The numbers that the steps had in the document."""
    for index, node in enumerate(_filled(nodes)):
        number = node.block.number or node.block.marker.strip("()[].")
        if number[:1].isdigit() and not node.block.heading:
            yield (*above, index), number
        yield from _originals(node.children, (*above, index))


def _with_references(steps: tuple[Step, ...], originals: Mapping[Place, str]) -> tuple[Step, ...]:
    """With a note before each step that cites a changed number. It quotes words, which outlast edits."""
    placed, now = dict(outline(steps)), numbers(steps)
    within: dict[tuple[Place, str], list[Place]] = defaultdict(list)
    for place, number in originals.items():
        for depth in range(len(place)):
            within[place[:depth], number].append(place)

    def meant(number: str, citing: Place) -> Place | None:
        """Sections may each count from 1, so it is the nearest, if there is only one."""
        sections = (citing[:depth] for depth in reversed(range(len(citing))))
        nearest = next(filter(None, (within.get((section, number)) for section in sections)), [])
        return nearest[0] if len(nearest) == 1 else None

    def noted(siblings: Sequence[Step], above: Place) -> Iterator[Step]:
        for index, step in enumerate(siblings):
            place = (*above, index)
            cited = dict.fromkeys(re.findall(_STEP_NUMBER, " ".join(_REFERENCE.findall(step.text))))
            said = [
                f"Step {number} of the original is “{_opening(placed[at].text)}”"
                for number in cited
                if (at := meant(number, place)) and now[at] != number
            ]
            if said:
                yield Step(StepKind.NOTE, " ".join(said))
            yield structs.replace(step, children=tuple(noted(step.children, place)))

    return tuple(noted(steps, ()))


def is_reference_note(step: Step) -> bool:
    """Whether it is one of the notes that `_with_references` adds."""
    return step.kind is StepKind.NOTE and bool(
        re.match(rf"Step {_STEP_NUMBER} of the original is “", step.text)
    )


def _opening(text: str) -> str:
    return textwrap.shorten(text[:200], 70, placeholder="…")
