"""Telling a document's instructions from its materials and its background.

A list is judged as a whole, and a paragraph by itself, each by what its sentences do and by its heading.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from marshal_core.formats.documents.blocks import Block, Role, doubted, trimmed
from marshal_core.formats.documents.front_matter import LABEL
from marshal_core.formats.documents.headings import Topic, topic_of
from marshal_core.formats.documents.markers import count_of, is_box, is_count
from marshal_core.model.spans import Span, Style
from marshal_core.text.sentence_forms import (
    Form,
    form_of,
    is_command,
    is_condition,
    sentence_forms,
    sentence_starts,
)

_AMOUNT = re.compile(r"[~≈<>≤≥-]?\s?[\d½¼¾]")
_NO_ORDER = "It is numbered, and was kept as prose because it gives no order."
_NEEDS = re.compile(r"(?i)\byou(?:['’]ll| will)? (?:also )?need\b(?! to)")
_SETTING = re.compile(r"(?:\.{3}|…|:| [-–—])\s*\S|\b[A-Z]{2,}\.?$")  # as in "Fan ... ON"
_LONGEST_LABEL = 80


class _Setting(NamedTuple):
    """Where a passage stands: under which heading, and under which other passage, each by its index."""

    section: int
    parent: int | None


def with_roles(blocks: Sequence[Block]) -> list[Block]:
    """The blocks, each with a role. Their depths are known."""
    if (roles := _plain_list(blocks)) is not None:
        return [structs.replace(block, role=role) for block, role in zip(blocks, roles, strict=True)]
    reading = _Reading(blocks, Topic.BACKGROUND)
    if Role.STEP not in reading.roles:
        # The last heading, such as "Purpose", may have had no end marked.
        reading = _Reading(blocks, Topic.STEPS)
    found: list[Block] = []
    for at, (block, role) in enumerate(zip(blocks, reading.roles, strict=True)):
        unsure = at in reading.numbered and role is Role.PROSE and _form(block) is not Form.ORDER
        for part in _cast(doubted(block, _NO_ORDER) if unsure else block, role):
            if (
                found
                and part.runs_on
                and part.role is found[-1].role is Role.PROSE
                and not (part.marker or found[-1].marker)
            ):
                whole = structs.replace(found[-1], spans=(*found[-1].spans, Span("\n"), *part.spans))
                found[-1] = doubted(whole, part.notice)
            else:
                found.append(part)
    return found


def _plain_list(blocks: Sequence[Block]) -> list[Role | None] | None:
    """In a plain numbered list every item is a step, whatever it says. A sentence above it is the purpose."""
    first, *items = [block for block in blocks if block.role is None] or [Block()]
    if not all(count_of(block.marker).isdigit() and not (block.depth or block.heading) for block in items):
        return None
    above = not first.marker and first.text.endswith(".") and items and not (first.heading or first.pictures)
    if not (count_of(first.marker).isdigit() or (above and all(b.role is not Role.PURPOSE for b in blocks))):
        return None
    if above and sentence_forms(first.text)[0] is Form.ORDER and blocks[0].role is Role.TITLE:
        return None
    return [block.role or (Role.STEP if block.marker else Role.PURPOSE) for block in blocks]


def _settings(blocks: Sequence[Block]) -> Iterator[_Setting]:
    section, parents = -1, list[int]()
    for at, block in enumerate(blocks):
        if block.heading:
            section, parents = at, []
        while block.role is not Role.LEFT_OUT and parents and blocks[parents[-1]].depth >= block.depth:
            parents.pop()
        yield _Setting(section, parents[-1] if parents else None)
        if block.role is not Role.LEFT_OUT and not block.heading:
            parents.append(at)


class _Reading:
    """The `roles` of a document's passages. Sections on the background are read as of the topic given."""

    def __init__(self, blocks: Sequence[Block], background: Topic) -> None:
        self._blocks, self._settings = blocks, list(_settings(blocks))
        self.roles = [block.role for block in blocks]
        self.numbered: set[int] = set()  # items that their numbers alone would have made steps
        self._forms = {at: _form(block) for at, block in enumerate(blocks) if block.role is None}
        self._topics = self._section_topics(background)
        self._structured = any(block.marker or block.heading for block in blocks)
        lists = self._lists()
        ordering = [items for items in lists if self._share(items, Form.ORDER) >= 0.5]
        self._has_orders = bool(ordering)
        self._numbered_from = {
            self._settings[items[0]].section: items[0]
            for items in reversed(ordering)
            if is_count(blocks[items[0]].marker)
        }
        starting = {items[0]: items for items in lists}
        for at in self._forms:
            if at in starting:
                self._read_list(starting[at])
            elif self.roles[at] is None:
                self.roles[at] = self._heading(at) if blocks[at].heading else self._paragraph(at)
        for at in reversed(range(len(blocks))):
            if (
                self.roles[at] in (Role.STEP, Role.HEADING)
                and (parent := self._settings[at].parent) is not None
            ):
                self.roles[parent] = self._over_steps(parent)

    def _section_topics(self, background: Topic) -> dict[int, Topic]:
        """A part of a section has its topic, unless it gives orders of its own."""
        members: dict[int, list[int]] = defaultdict(list)
        for at in self._forms:
            members[self._settings[at].section].append(at)
        topics: dict[int, Topic] = {-1: Topic.OTHER if background is Topic.BACKGROUND else background}
        above: list[int] = []
        for at, block in enumerate(self._blocks):
            if block.heading:
                while above and self._blocks[above[-1]].heading >= block.heading:
                    above.pop()
                topic, outer = topic_of(block.text), topics[above[-1] if above else -1]
                if topic is Topic.OTHER and (
                    outer is Topic.STEPS or self._share(members[at], Form.ORDER) < 0.25
                ):
                    topic = outer
                topics[at] = background if topic is Topic.BACKGROUND else topic
                above.append(at)
        return topics

    def _lists(self) -> list[list[int]]:
        lists: dict[object, list[int]] = defaultdict(list)
        breaks = Counter[tuple[_Setting, bool]]()
        for at in self._forms:
            block, setting = self._blocks[at], self._settings[at]
            if block.marker and not block.heading:
                key = setting, is_count(block.marker)
                breaks[key] += count_of(block.marker) == "1"
                lists[key, breaks[key]].append(at)
            else:
                breaks[setting, False] += 1
        return list(lists.values())

    def _share(self, items: Sequence[int], form: Form) -> float:
        return sum(self._forms[at] is form for at in items) / max(len(items), 1)

    def _topic(self, at: int) -> Topic:
        """Its section's, unless the line that introduces its list says that it lists materials."""
        section, parent = self._settings[at]
        lead = "" if parent is None else self._blocks[parent].text
        listing = lead.endswith(":") and (_NEEDS.search(lead) or topic_of(lead) is Topic.MATERIALS)
        return Topic.MATERIALS if listing else self._topics[section]

    def _read_list(self, items: Sequence[int]) -> None:
        topic, parent = self._topic(items[0]), self._settings[items[0]].parent
        in_step = parent is not None and self.roles[parent] is Role.STEP
        are_steps, orders = self._are_steps(items, topic, in_step), self._share(items, Form.ORDER)
        for at in items:
            form, block = self._forms[at], self._blocks[at]
            if are_steps:
                amount = in_step and form is Form.NAME and _AMOUNT.match(block.text)
                aside = (
                    form is Form.STATEMENT
                    and orders >= 0.5
                    and not (is_count(block.marker) or is_box(block.marker))
                )
                self.roles[at] = Role.PROSE if amount or aside else Role.STEP
            elif topic is Topic.MATERIALS and not in_step:
                self.roles[at] = Role.MATERIAL if _names_a_thing(block, form) else Role.PROSE
            else:
                among = topic is not Topic.BACKGROUND and (orders > 0.2 or len(block.text.split()) > 7)
                self.roles[at] = Role.STEP if form is Form.ORDER and among else Role.PROSE
                if topic is not Topic.BACKGROUND and is_count(block.marker) and not in_step:
                    self.numbered.add(at)

    def _are_steps(self, items: Sequence[int], topic: Topic, in_step: bool) -> bool:
        marker, orders = self._blocks[items[0]].marker, self._share(items, Form.ORDER)
        section = self._settings[items[0]].section
        if topic in (Topic.MATERIALS, Topic.BACKGROUND):
            # Duties, such as "Users shall report faults", are the background's own way of speaking.
            commands = sum(is_command(self._blocks[at].text) for at in items) / len(items)
            return is_count(marker) and commands > 0.6 and (len(items) > 1 or topic is Topic.MATERIALS)
        if not is_count(marker):
            only = topic is Topic.STEPS and not (self._has_orders or in_step)
            return orders >= 0.5 or is_box(marker) or only
        # An author's numbers mean steps, unless the items are amounts, or only state or name things.
        amounts = sum(bool(_AMOUNT.match(self._blocks[at].text)) for at in items) / len(items)
        statements = self._share(items, Form.STATEMENT) >= 0.5 and (topic is not Topic.STEPS or in_step)
        settings = any(_SETTING.search(self._blocks[at].text) for at in items)
        names = not (orders or settings or in_step) and topic is not Topic.STEPS and section >= 0
        return orders >= 0.25 or not (amounts >= 0.5 or (self._has_orders and (statements or names)))

    def _heading(self, at: int) -> Role:
        """A heading that is an order is a step if it is numbered, or if it has nothing under it."""
        block, below = self._blocks[at], self._blocks[at + 1 : at + 2]
        empty = not below or 0 < below[0].heading <= block.heading
        order = self._forms[at] is Form.ORDER and topic_of(block.text) is Topic.OTHER and " " in block.text
        return Role.STEP if (order and (block.marker or empty)) or is_condition(block.text) else Role.HEADING

    def _paragraph(self, at: int) -> Role:
        block, form, (section, parent) = self._blocks[at], self._forms[at], self._settings[at]
        if not self._structured:
            # Where nothing is set apart, each line is a step.
            line = not sentence_starts(block.text)[1:] and not (form is Form.NAME and LABEL.match(block.text))
            return Role.STEP if form is Form.ORDER or line else Role.PROSE
        if (topic := self._topics[section]) is Topic.MATERIALS:
            return (
                Role.MATERIAL if _names_a_thing(block, form) and not block.text.endswith(":") else Role.PROSE
            )
        if topic is Topic.BACKGROUND or form is not Form.ORDER:
            return Role.PROSE
        # An author who numbers the steps seldom hides one in the words that lead up to them.
        leads = at < self._numbered_from.get(section, -1) and parent is None
        return Role.PROSE if leads and sentence_forms(block.text)[0] is not Form.ORDER else Role.STEP

    def _over_steps(self, at: int) -> Role | None:
        """What has steps under it governs them, so it must be read with them."""
        block, role = self._blocks[at], self.roles[at]
        if block.role or role is Role.STEP:
            return role
        if is_condition(block.text) or is_count(block.marker):
            return Role.STEP
        return Role.HEADING if len(block.text) < _LONGEST_LABEL and self._forms[at] is Form.NAME else role


def _form(block: Block) -> Form:
    """Code, and the words of a link, are names whatever they say."""
    linked = all(span.target or not any(map(str.isalnum, span.text)) for span in block.spans)
    return Form.NAME if linked or block.is_all(Style.CODE) else form_of(block.text)


def _names_a_thing(block: Block, form: Form) -> bool:
    """A list of materials has "Wash buffer" and "Filter tips in a box", which may read as orders."""
    opening = re.split(r"[(:,]| [-–—] ", block.text)[0]
    spoken = re.search(r"(?i)\b(?:the|at|your|it)\b", opening) or len(opening.split()) > 6
    return form is Form.NAME or not (spoken or form_of(opening) is Form.STATEMENT)


def _cast(block: Block, role: Role | None) -> Iterator[Block]:
    """The block with its role. What a paragraph says before its first order is prose."""
    forms = sentence_forms(block.text) if block.role is None and _form(block) is Form.ORDER else []
    first, block = forms.index(Form.ORDER) if forms else 0, structs.replace(block, role=role)
    if role is Role.STEP and Form.STATEMENT in forms[:first] and not (block.marker or block.heading):
        start = sentence_starts(block.text)[first]
        yield structs.replace(block, spans=trimmed(block.cut(0, start).spans), role=Role.PROSE, pictures=())
        block = structs.replace(block.cut(start), notice="")
    elif role is Role.PROSE and forms:
        block = doubted(block, "It may be an instruction, and was kept as prose because of where it stands.")
    yield block
