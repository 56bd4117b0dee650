"""Words such as "step 3" and "Figure 2" as references to what the original shows under that number."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import structs

from marshal_core.formats.documents.blocks import Role
from marshal_core.formats.documents.markers import count_of
from marshal_core.formats.documents.nesting import CAPTION
from marshal_core.formats.documents.original import Excerpt
from marshal_core.model.procedures import Place, Procedure, Step, StepKind, numbers, spans_of, with_spans
from marshal_core.model.references import followed
from marshal_core.model.spans import Spans, Style, Target, TargetKind, plain, retargeted, sliced
from marshal_core.model.tables import map_cells

_NUMBER = r"\d{1,4}(?:\.\d{1,3})*(?:\.?[a-z]\b)?"
# "In this step a gel is run" cites nothing.
_LETTER = r"(?:[b-hj-z]|(?-i:A)|a(?!\s+\w{4})|i(?!\s+\w{4})|(?-i:i))\b"
_ONE = rf"(?:{_NUMBER}|{_LETTER})"
# In "step 4, 5 times" the second number is no step.
_AFTER = r"and|or|to|until|for|with|again|above|below|on|in|if|as|once|twice|using|before|after|are|then"
_MORE = (
    rf"(?: ?[-–] ?| (?:to|through) |,? (?:and|or|&) |, ?){_ONE}"
    rf"(?= ?[-–,.;:)]|$| (?:{_AFTER}|\w+ (?:more )?times)\b)"
)
_CITATION = re.compile(
    rf"\b(?:(?P<step>steps?)(?: #?|-)(?P<steps>(?>{_ONE}(?:{_MORE}){{0,9}}))(?![\w%°])"
    rf"|(?:repeat|follow|see|go to|return to) (?P<bare>(?>\d{{1,3}}(?:\.\d{{1,3}})+(?:{_MORE}){{0,9}}))"
    r"(?= ?[,.;:)]|$| (?:with|for|until|again)\b)"
    r"|(?P<noun>fig(?:ure|\.)?|table) ?(?P<captioned>\d{1,4})\b(?![.-]\d))",
    re.IGNORECASE,
)
# "Step 4 of SOP 12" is in another document.
_ELSEWHERE = re.compile(
    r" (?:of|(?:in|from) (?:the )?(?:(?-i:[A-Z])|part|section|protocol|procedure))(?! this)", re.IGNORECASE
)


def with_references(procedure: Procedure, excerpts: Sequence[Excerpt]) -> tuple[Procedure, dict[int, str]]:
    """The procedure with its citations as references, and notices on them by the index of their passage."""
    citing = {e.place: at for at, e in enumerate(excerpts) if e.place is not None and _cites(e)}
    if not citing:
        return procedure, {}
    resolver = _Resolver(procedure, excerpts)
    changed = {place: resolver.linked(procedure.step(place), place) for place in citing}

    def rebuilt(steps: Sequence[Step], above: Place) -> Iterator[Step]:
        for at, step in enumerate(steps):
            children = tuple(rebuilt(step.children, place := (*above, at)))
            anchor = _anchor(place) if place in resolver.cited else ""
            yield structs.replace(changed.get(place, step), anchor=anchor, children=children)

    notices = {citing[place]: " ".join(dict.fromkeys(said)) for place, said in resolver.notices.items()}
    return followed(structs.replace(procedure, steps=tuple(rebuilt(procedure.steps, ())))), notices


def _cites(excerpt: Excerpt) -> bool:
    texts = (excerpt.text, *(text for row in excerpt.rows for text in row))
    return excerpt.role is not Role.CODE and any(map(_CITATION.search, texts))


def _anchor(place: Place) -> str:
    return "p" + "-".join(str(at + 1) for at in place)


class _Resolver:
    """What each number of the original stands for, within each section and each step."""

    def __init__(self, procedure: Procedure, excerpts: Sequence[Excerpt]) -> None:
        self.cited: set[Place] = set()
        self.notices: dict[Place, list[str]] = defaultdict(list)
        self._now = numbers(procedure.steps)
        self._in_use = set(self._now.values())
        self._within: dict[tuple[Place, str], list[Place]] = defaultdict(list)
        self._captions: dict[tuple[str, str], list[Place]] = defaultdict(list)
        self._lists: dict[Place, int] = {}  # which of its section's lists each passage is in
        shown: dict[Place, str] = {}
        restarts, apart = 0, False
        for excerpt in excerpts:
            if (place := excerpt.place) is None:
                continue
            count = count_of(excerpt.marker)
            restarts += count == "1" and not shown.get(place[:-1])
            # Below a heading, no list is open until one goes on.
            apart = not count and (apart or excerpt.role is Role.HEADING)
            self._lists[place] = -1 if apart else restarts
            if excerpt.role in (Role.FIGURE, Role.TABLE) and (caption := CAPTION.match(excerpt.text)):
                self._captions[caption[1][0].lower(), caption[2]].append(place)
            if count and (excerpt.role is not Role.HEADING or "step" in excerpt.marker.lower()):
                above = shown.get(place[:-1], "") if "." not in count else ""
                shown[place] = f"{above}.{count}" if above else count
                joined = above + count if count.isalpha() else ""  # as in "step 3a"
                for key in {count, shown[place], joined} - {"", above}:
                    for depth in range(len(place)):
                        self._within[place[:depth], key].append(place)
        self._renumbered = any(
            self._now[place] != number for place, number in shown.items() if self._now[place]
        )
        # Marshal numbers figures in turn, so they are linked only where the original does too.
        for letter in "ft":
            own = [(key, places) for key, places in self._captions.items() if key[0] == letter]
            if [(key[1], len(places)) for key, places in own] != [(str(n + 1), 1) for n in range(len(own))]:
                self._captions = {key: places for key, places in self._captions.items() if key[0] != letter}

    def linked(self, step: Step, place: Place) -> Step:
        step = with_spans(step, self._linked(spans_of(step), place, step.kind is StepKind.HEADING))
        table = step.table and map_cells(step.table, lambda spans: self._linked(spans, place, False))
        return structs.replace(step, table=table)

    def _linked(self, spans: Spans, place: Place, heading: bool) -> Spans:
        for found in _CITATION.finditer(text := plain(spans)):
            if any(s.target or s.style & Style.CODE for s in sliced(spans, *found.span())):
                continue
            if found["noun"]:
                for target in self._captions.get((found["noun"][0].lower(), found["captioned"]), ()):
                    spans = self._pointed(spans, found.span("captioned"), target)
            elif not (heading and found.start() == 0):
                group = "steps" if found["step"] else "bare"
                for number in re.compile(rf"\b{_ONE}", re.IGNORECASE).finditer(text, *found.span(group)):
                    spans = self._step(spans, number, place, bool(_ELSEWHERE.match(text, found.end())))
        return spans

    def _step(self, spans: Spans, number: re.Match[str], place: Place, elsewhere: bool) -> Spans:
        cited = f"The original's step {number[0]}"
        targets = [] if elsewhere else self._meant(number[0].lower(), place)
        if len(targets) == 1:
            if (now := self._now[targets[0]]) and now != number[0]:
                self.notices[place].append(f"{cited} is now step {now}.")
            elif not now and number[0] in self._in_use:
                self.notices[place].append(f"{cited} has no number here, and another step has that one.")
            return self._pointed(spans, number.span(), targets[0])
        if elsewhere or not targets:
            if self._renumbered and number[0][0].isdigit():
                self.notices[place].append(f"{cited} was not found, and the steps here have new numbers.")
            return spans
        # A reference with no target is a fault, until a person says which step is meant.
        self.notices[place].append(f"{cited} could be any of {len(targets)} steps.")
        return retargeted(spans, *number.span(), Target(TargetKind.ANCHOR, "unknown"))

    def _pointed(self, spans: Spans, extent: tuple[int, int], target: Place) -> Spans:
        self.cited.add(target)
        return retargeted(spans, *extent, Target(TargetKind.ANCHOR, _anchor(target)))

    def _meant(self, number: str, citing: Place) -> list[Place]:
        """Lists may each count from 1, so it is in the nearest section, and in the same list if it can be."""
        sections = (citing[:depth] for depth in reversed(range(len(citing))))
        nearest = next(filter(None, (self._within.get((section, number)) for section in sections)), [])
        top = min(map(len, nearest), default=0)
        outermost = [place for place in nearest if len(place) == top]
        return [place for place in outermost if self._lists[place] == self._lists[citing]] or outermost
