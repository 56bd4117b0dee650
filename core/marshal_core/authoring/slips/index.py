"""The procedures of a library, indexed for finding slips, and kept up with edits."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, partial

from marshal_core.authoring.slips.amounts import UsualAmounts, other_units, unusual_amounts
from marshal_core.authoring.slips.deeds import Conduct, Doing, doings
from marshal_core.authoring.slips.habits import Habits
from marshal_core.authoring.slips.omissions import omissions
from marshal_core.authoring.slips.order import Successions, misorderings, with_swaps
from marshal_core.authoring.slips.relatives import PhraseIndex, Relative
from marshal_core.authoring.slips.suspicions import LEAST_ODDS, Suspicion
from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.authoring.slips.words import words_of
from marshal_core.authoring.templates import is_template
from marshal_core.model.approval import begins_draft
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import outline
from marshal_core.text.tagging.tagger import Tagger
from marshal_core.text.wording import step_text

_LEAST_SHARED = 2
_SAME_WORDS = 0.9
_LIKEWISE = 3  # what each relative that breaks a habit too counts against the breach


class SlipIndex:
    """What the procedures have in common. After `update`, it answers as a new one would."""

    def __init__(self) -> None:
        self.texts: dict[str, ProcedureText] = {}  # by name, in order
        self._words = lru_cache(maxsize=1 << 17)(words_of)
        self._amounts, self._successions = UsualAmounts(), Successions()
        self._index = PhraseIndex([])
        self._listed: list[ProcedureText] = []
        self._numbers: dict[str, int] = {}
        self._aligned: dict[ProcedureText, dict[ProcedureText, Relative]] = {}
        self._habits = Habits()
        self._doings: dict[str, tuple[Doing, ...]] = {}
        self._called: set[str] = set()

    def update(self, ontology: Ontology) -> list[str]:
        """Take in the procedures as they are now, and return the names of the new and the changed."""
        old, self.texts = self.texts, {}
        for name, procedure in sorted(ontology.procedures.items()):
            if not is_template(procedure.tags):
                self.texts[name] = self._text(ontology, name, old.get(name))
                self.texts[name].begins_draft = partial(begins_draft, ontology, name)
        new = [text for name, text in self.texts.items() if text is not old.get(name)]
        gone = [text for name, text in old.items() if text is not self.texts.get(name)]
        for text in gone:
            self._amounts.remove(text)
            self._successions.count(text, -1)
            self._aligned.pop(text, None)
            self._habits.remove(text.name)
        for text in new:
            self._amounts.add(text)
            self._successions.count(text, 1)
        if new or gone:
            self._listed = list(self.texts.values())
            self._numbers = {name: number for number, name in enumerate(self.texts)}
            self._index = PhraseIndex([text.phrases for text in self._listed])
            self._called = {name for text in self._listed for name in text.calls}
        return [text.name for text in new]

    def _text(self, ontology: Ontology, name: str, old: ProcedureText | None) -> ProcedureText:
        procedure = ontology.procedures[name]
        kept = old if old is not None and old.procedure == procedure else None
        if kept is not None and not kept.is_worded_from_links:
            return kept
        said = [self._words(step_text(ontology, step)) for _, step in outline(procedure.steps)]
        return kept if kept is not None and kept.said == said else ProcedureText(name, procedure, said)

    def unread(self) -> list[str]:
        """The procedures whose verbs and things are not known yet, and which so are held to no habit."""
        return [name for name in self.texts if name not in self._habits.conducts]

    def read(self, names: Collection[str], tagger: Tagger) -> None:
        """Learn the verbs and things of some of the unread procedures."""
        said = {name: self.texts[name].instructions for name in names}
        new = (text for texts in said.values() for text in texts if text and text not in self._doings)
        self._doings |= {text: tuple(doings(text, tags)) for text, tags in tagger.tag(new).items()}
        for name, texts in said.items():
            self._habits.add(Conduct(self.texts[name], [self._doings.get(text, ()) for text in texts]))

    def relatives(self, name: str) -> list[Relative]:
        """The procedures that share some steps with one, the closest first."""
        ours = self.texts[name]
        known = self._aligned.get(ours, {})
        others = (self._listed[number] for number in self._index.relatives(self._numbers[name]))
        self._aligned[ours] = {other: known.get(other) or Relative(ours, other) for other in others}
        return [each for each in self._aligned[ours].values() if len(each.counterparts) >= _LEAST_SHARED]

    def suspicions(self, name: str) -> list[Suspicion]:
        """The likeliest account of each slip in a procedure, in reading order."""
        kept: list[Suspicion] = []
        for found in sorted(self._all_suspicions(name), key=lambda each: -each.odds):
            same = next((at for at, each in enumerate(kept) if each.is_same_slip(found)), None)
            if same is None:
                kept.append(found)
            elif (kept[same].cue is None) != (found.cue is None):  # A habit bears out what relatives say.
                kept[same] = kept[same]._replace(odds=kept[same].odds + found.odds)
        likely = (each for each in kept if each.odds >= LEAST_ODDS)
        return with_swaps(sorted(likely, key=lambda each: each.row))

    def _all_suspicions(self, name: str) -> Iterator[Suspicion]:
        ours, relatives = self.texts[name], self.relatives(name)
        yield from omissions(ours, relatives)
        yield from misorderings(ours, relatives, self._successions)
        yield from unusual_amounts(ours, relatives, self._amounts)
        yield from other_units(ours, relatives)
        if conduct := self._habits.conducts.get(name):
            for breach in self._habits.breaches(conduct, self._callees(name), name in self._called):
                yield breach._replace(odds=breach.odds / (1 + _LIKEWISE * _doing_likewise(breach, relatives)))

    def _callees(self, name: str) -> list[Conduct]:
        """Those that a procedure calls, at any remove."""
        names = [name]
        for caller in names:
            names += [n for n in self.texts[caller].calls if n in self._habits.conducts and n not in names]
        return [self._habits.conducts[callee] for callee in names[1:]]


def _doing_likewise(breach: Suspicion, relatives: Sequence[Relative]) -> int:
    """How many relatives have the very step that a habit is about, and do not keep the habit either."""
    keeping = {precedent.text for precedent in breach.precedents}
    pairs = (each.counterparts.get(breach.cue or 0) for each in relatives if each.theirs not in keeping)
    return sum(pair is not None and pair.likeness > _SAME_WORDS for pair in pairs)
