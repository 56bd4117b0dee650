"""What two sibling procedures are each about, so that a step of one can be worded for the other.

"Clean fermenter FV1" and "Clean fermenter FV2" differ in their titles, and their steps differ alike.
"""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from marshal_core.model.procedures import Procedure, Step, outline, spans_of, with_spans
from marshal_core.model.spans import refitted

_WORD = re.compile(r"\w+(?:[-./]\w+)*")
_LONGEST_TITLE = 200
_FEWEST_TWINS = 2  # for words with no code in them, which could as well name a part that is worked on


class SubjectSwap:
    """A rewording of their steps with the words of our title in place of those of theirs.

    Words are swapped only where the steps bear the titles out: ours never have theirs, and most of their
    steps that do are ours once they are swapped.
    """

    def __init__(self, ours: Procedure, theirs: Procedure) -> None:
        own, other = ({_plain(step.text) for _, step in outline(each.steps)} for each in (ours, theirs))
        self._swaps = {
            old: new
            for old, new in _differences(theirs.title, ours.title).items()
            if not any(map(_pattern(old).search, own))
        }
        twins = {text for text in other if _plain(self.text(text)) in own} if self._swaps else set()
        for old in list(self._swaps):
            having = {text for text in other if _pattern(old).search(text)}
            found = len(having & twins)
            if not (found and _has_code(old)) and (found < _FEWEST_TWINS or 2 * found <= len(having)):
                del self._swaps[old]

    def __bool__(self) -> bool:
        return bool(self._swaps)

    def text(self, text: str) -> str:
        if not self._swaps:
            return text
        olds = sorted(self._swaps, key=len, reverse=True)
        any_old = re.compile("|".join(f"({_pattern(old).pattern})" for old in olds), re.IGNORECASE)
        return any_old.sub(lambda found: self._swaps[olds[(found.lastindex or 1) - 1]], text)

    def step(self, step: Step) -> Step:
        """The step in our words. Its links are left as they are."""
        if (text := self.text(step.text)) == step.text:
            return step
        return with_spans(step, refitted(spans_of(step), text))


def _differences(old: str, new: str) -> dict[str, str]:
    """Each run of words in which two titles differ. One that begins a title is its verb or its number."""
    theirs, ours = (_WORD.findall(title[:_LONGEST_TITLE]) for title in (old, new))
    matcher = SequenceMatcher(a=[*map(str.lower, theirs)], b=[*map(str.lower, ours)], autojunk=False)
    found = {}
    for tag, start, stop, own_start, own_stop in matcher.get_opcodes():
        if tag == "replace" and start and own_start:
            # "2" or "B" alone could be anything, so it goes with the word before it.
            back = int(theirs[start][0].isdigit() or len(theirs[start]) < 3)
            found[" ".join(theirs[start - back : stop])] = " ".join(ours[own_start - back : own_stop])
    return found


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(
        r"(?<![\w-])" + r"\s+".join(map(re.escape, words.split())) + r"(?![-./]?\w)", re.IGNORECASE
    )


def _has_code(words: str) -> bool:
    return any(word.isupper() or not word.isalpha() for word in words.split())


def _plain(text: str) -> str:
    return " ".join(text.lower().split()).rstrip(".")
