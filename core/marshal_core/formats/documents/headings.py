"""Headings: what each says its section holds, and those that only their looks make headings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from msgspec import structs

from marshal_core.formats.documents.blocks import Block, Role
from marshal_core.formats.documents.markers import is_count, list_style
from marshal_core.model.spans import Style
from marshal_core.text.sentence_forms import Form, form_of, is_sure_order


class Topic(Enum):
    """What a section holds, by its heading."""

    OTHER = auto()
    STEPS = auto()
    MATERIALS = auto()
    BACKGROUND = auto()


class _Looks(NamedTuple):
    """What sets a heading apart from the text."""

    size: float  # if it is larger
    capitals: bool
    bold: bool
    underlined: bool
    counting: str  # the style of its number


_TOPICS = {
    Topic.STEPS: "procedure|method|methodology|step|instruction|protocol|direction|preparation|checklist"
    "|action",
    Topic.MATERIALS: "material|reagent|equipment|tool|part|supplies|consumable|ingredient|component|chemical"
    "|apparatus|glassware|hardware|ppe|bom|spare|item|instrument|stock|to bring"
    "|solution(?=s)|buffer(?=s)|in the box|(?:kit|box|package) content"
    "|(?:you(?:'ll|’ll| will)?) need",
    Topic.BACKGROUND: "purpose|objective|aim|goal|scope|introduction|overview|background|abstract|summary"
    "|description|principle|theory|rationale|applicability|definition|abbreviation|acronym|glossary"
    "|terminology|reference|citation|bibliography|literature|see also|further reading|link|resource"
    "|responsibilit(?:y|ies)|role|author|contributor|contact|acknowledge?ment|credit|licen[cs]e|copyright"
    "|disclaimer|history|revision|changelog|approval|signature|content|safety|hazard|precaution|note"
    "|impact|meaning|document|standard(?=s)|record(?=s)|distribution|keyword|symptom|entry condition"
    "|result|discussion|conclusion|feature|specification|warranty|faq|question|criteria|related \\w+"
    "|when to use(?: this \\w+)?",
}
_FILLERS = r"(?: (?:list|needed|required|used|information|considerations|statement|\d+))*"
_HEAD_WORD = "|".join(f"(?P<{topic.name}>{words})" for topic, words in _TOPICS.items())
_TOPIC = re.compile(rf"(?:\S+ ){{0,4}}?(?:{_HEAD_WORD})s?{_FILLERS}")
_APPENDIX = re.compile(r"(?i)^(?:appendix|annex|attachment|section|part) \w{1,4}\s*[:.–—-]\s*")
_DETERMINER = re.compile(r"\b(?:the|a|all|your|each)\b")
_FIELDS = {
    Role.TITLE: "(?:document |sop |procedure )?title",
    Role.PURPOSE: "purpose|objective|aim",
    Role.NUMBER: r"(?:document|doc\.?|sop|procedure) ?(?:no\.?|number|id|#)",
    Role.OWNER: "(?:document |process |procedure )?owner|maintainer",
}
_FIELD = re.compile(
    rf"(?:{'|'.join(f'(?P<{role.name}>{label})' for role, label in _FIELDS.items())})\s*(?::\s*|$)",
    re.IGNORECASE,
)
_CONTROL = re.compile(
    r"(?:rev|revision|version|issue|edition)(?: no)?[.:\s]+(?:[A-Z]|v?\d+(?:\.\d+)*)"
    r"|(?:(?:effective|issued?|review)(?: date)?|date|author|(?:approved|prepared|reviewed) by)"
    r":\s*[^:]{1,40}",
    re.IGNORECASE,
)
_LONGEST, _LONGEST_SENTENCE = 110, 50  # characters, of a heading
_LOOKS_ONLY = 20  # the level from which such headings count, below all those that a style makes


@lru_cache(maxsize=1024)
def topic_of(heading: str) -> Topic:
    """A heading's topic, by its head word. "Parts for the fan" lists parts; "Clean the parts" does not."""
    heading = _APPENDIX.sub("", heading[:_LONGEST])
    words = re.sub(r"\([^()]*\)|[:.*]", "", heading).strip().lower()
    found = _TOPIC.fullmatch(re.split(r" (?:for|of|per|in|on|[-–—]) ", words)[0]) or _TOPIC.fullmatch(words)
    if not found or not found.lastgroup or _DETERMINER.search(found[0], 0, found.start(found.lastgroup)):
        return Topic.OTHER
    acts = found.start(found.lastgroup) > 0 and (words.split()[0].endswith("ing") or is_sure_order(heading))
    is_task = acts and found.lastgroup != "STEPS" and " and " not in words
    return Topic.OTHER if is_task else Topic[found.lastgroup]


def labelled(text: str) -> tuple[Role, int] | None:
    """The detail that a text's label names, as "Owner:" does, and where its value begins."""
    return (Role[found.lastgroup], found.end()) if (found := _FIELD.match(text)) and found.lastgroup else None


def is_control(text: str) -> bool:
    """Whether a text is a field of document control that Marshal has no place for, such as "Rev 2"."""
    return _CONTROL.fullmatch(text.strip()) is not None


def with_headings(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, with a level for each that is a heading by its looks or by its words."""
    sizes, bold = Counter[float](), 0
    for block in blocks:
        sizes[block.size] += len(block.text) if block.size else 0
        bold += len(block.text) if block.is_all(Style.BOLD) else 0
    usual = max(sizes, key=sizes.__getitem__, default=0)
    emphasis = Style.UNDERLINE if bold > 0.6 * sum(len(block.text) for block in blocks) else Style.BOLD
    shouting = sum(block.text.isupper() for block in blocks) > len(blocks) / 2
    kept = [block for block in blocks if block.role is not Role.LEFT_OUT]
    below = dict(zip(map(id, kept), kept[1:], strict=False))
    open_looks: list[_Looks] = []
    for block in blocks:
        if block.heading:
            open_looks = []
        elif (following := below.get(id(block))) and _may_head(block, following):
            larger = round(block.size) if block.size > usual + 0.9 > 1 else 0
            capitals = (
                block.text.isupper() and not (shouting or larger) and not re.search(r"\d\s*\w|=", block.text)
            )
            looks = (larger, capitals, block.is_all(emphasis), block.is_all(Style.UNDERLINE))
            own = _Looks(*looks, _counting(block.marker))
            in_series = own.counting and any(looks) and own in open_looks and not block.text.endswith(".")
            if in_series or _heads(block, following, any(looks)):
                alike = next((at for at, other in enumerate(open_looks) if _is_peer(own, other)), None)
                del open_looks[len(open_looks) if alike is None else alike :]
                while open_looks and _outranks(block, own, open_looks[-1]):
                    open_looks.pop()
                open_looks.append(own)
                block = structs.replace(block, heading=_LOOKS_ONLY + min(len(open_looks), 5))
        yield block


def _counting(marker: str) -> str:
    """The style of a heading's number. "I." and "V." are taken for numerals."""
    return marker and list_style(re.sub(r"^[IVX](?=\W*$)", "II", marker))


def _is_peer(one: _Looks, other: _Looks) -> bool:
    counted_alike = one.counting == other.counting or not (one.counting and other.counting)
    return one._replace(counting="") == other._replace(counting="") and counted_alike


def _outranks(block: Block, own: _Looks, above: _Looks) -> bool:
    named = topic_of(block.text) is Topic.STEPS and len(block.text.split()) == 1
    return own.size > above.size or (own.size == above.size and named)


def _may_head(block: Block, following: Block) -> bool:
    if block.role or block.level or block.within or not 1 < len(block.text) <= _LONGEST or "__" in block.text:
        return False
    if following.heading and not block.size:
        return False
    if block.marker and (not is_count(block.marker) or _is_sibling(block, following)):
        return False
    return any(map(str.isalpha, block.text)) and not block.text.endswith((",", ";", "!"))


def _is_sibling(block: Block, following: Block) -> bool:
    alike = list_style(block.marker) == list_style(following.marker or "•")
    return (
        alike and not following.level and following.indent < block.indent + 2 and following.marker[:2] != "1."
    )


def _heads(block: Block, following: Block, stands_out: bool) -> bool:
    text = block.text
    if topic_of(text) is not Topic.OTHER and not re.search(r":\s*\S", text):
        short = len(text.split()) <= 4 and not text.endswith(".")
        return stands_out or (short and (not block.marker or form_of(text) is not Form.ORDER))
    if not stands_out or labelled(text):
        return False
    # People set an order in bold to stress it, and "1. Drain the tank" is a step however it is set.
    order = form_of(text) is Form.ORDER
    if block.marker:
        return not order and not text.endswith(".")
    if text.endswith("."):
        return not order and len(text) <= _LONGEST_SENTENCE
    return not order or bool(following.marker) or len(text) <= _LONGEST_SENTENCE
