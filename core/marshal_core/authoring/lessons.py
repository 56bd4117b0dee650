"""What a workspace's linked steps teach about action words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from marshal_core.authoring.lexicon import Lexicon
from marshal_core.authoring.tagging import Lesson
from marshal_core.model.procedures import Procedure, StepKind, outline

# A step's text, and the action that it is linked to.
Example = tuple[str, str]


def examples(procedure: Procedure | None) -> Counter[Example]:
    steps = outline(procedure.steps) if procedure else ()
    return Counter((s.text, s.target) for _, s in steps if s.kind is StepKind.ACTION and s.text)


def lessons(lexicon: Lexicon, linked: Iterable[Example]) -> Iterator[Lesson]:
    """One for each text. Steps that share a text pool their actions."""
    actions: dict[str, set[str]] = {}
    for text, action in sorted(linked):
        actions.setdefault(text, set()).add(action)
    for text, names in actions.items():
        sentence = lexicon.sentence(text)
        labels = dict.fromkeys(range(len(sentence.tokens)), False)
        by_verb = lexicon.frames.by_verb
        for name in sorted(names):
            saying = [
                index
                for index, stems in sorted(sentence.verbs.items())
                if any(wording.frame.ref.name == name for stem in stems for wording in by_verb[stem])
            ]
            saying = [index for index in saying if index not in sentence.instance_names] or saying
            if not saying:
                break  # It was linked by hand, and which word stands for the action is not known.
            for index in saying:
                labels.pop(index, None)
            if len(saying) == 1:
                labels[saying[0]] = True
        else:
            yield Lesson(sentence, labels)
