"""What a workspace's linked steps teach about action words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from marshal_core.authoring.reading.tagging import Lesson, grammar_odds
from marshal_core.model.procedures import Procedure, StepKind, outline, targets_of
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.sentences import Sentence

# A step's text, and the action that it is linked to. A note has none, and shows words that only describe.
Example = tuple[str, str]
_TEACHING = ((StepKind.ACTION, True), (StepKind.NOTE, False))


def examples(procedure: Procedure | None) -> Counter[Example]:
    steps = outline(procedure.steps) if procedure else ()
    teaching = (s for _, s in steps if s.text and (s.kind, bool(s.links)) in _TEACHING)
    return Counter((s.text, target) for s in teaching for target in targets_of(s) or ("",))


def lessons(lexicon: Lexicon, linked: Iterable[Example]) -> Iterator[Lesson]:
    """One for each text. Steps that share a text pool their actions."""
    actions: dict[str, set[str]] = {}
    for text, action in sorted(linked):
        actions.setdefault(text, set()).add(action)
    # In a young workspace, notes would outnumber linked steps, and teach that no word is an action.
    notes = [text for text, names in actions.items() if names == {""}]
    for text in notes[len(actions) - len(notes) :]:
        del actions[text]
    for text, names in actions.items():
        sentence = lexicon.sentence(text)
        labels = dict.fromkeys(range(len(sentence.tokens)), False)
        for name in sorted(names - {""}):
            if not (saying := _saying(lexicon, sentence, name)):
                break  # It was linked by hand, and which word stands for the action is not known.
            for index in saying:
                labels.pop(index, None)
            labels[saying[0]] = True
        else:
            yield Lesson(sentence, labels)


def _saying(lexicon: Lexicon, sentence: Sentence, action: str) -> list[int]:
    """The tokens that may be the action's verb, the likeliest first."""
    ranks = {
        index: (wording.borrowed, stem != sentence.tokens[index].stem)
        for index, stems in sentence.verbs.items()
        for stem in stems
        for wording in reversed(lexicon.frames.by_verb[stem])
        if wording.frame.ref.name == action
    }
    best = [index for index, rank in ranks.items() if rank == min(ranks.values())]
    return sorted(best, key=lambda index: (-grammar_odds(sentence, index), index))
