"""A tagger that is told what each text says, so that no test of mining rests on the trained head."""

import re

from marshal_core.authoring.vocabulary.accepting import acceptance
from marshal_core.authoring.vocabulary.mining import mine
from marshal_core.model.draft import perform
from marshal_core.model.procedures import Procedure, Step
from marshal_core.model.records import Decision, Verdict
from marshal_core.text.tagging.tags import Phrase, Purport, Role, Tags, Verb

DISMISSAL = Decision(Verdict.DISMISSED, "ann", "2026-01-01T00:00:00Z")
_MARK = re.compile(r"\[(.*?)\]|\{(.*?)\}|<(.*?)>|\|(.*?)\|")
_ROLES = {2: Role.THING, 3: Role.PLACE, 4: Role.TOOL}


class MarkedTagger:
    """As in "[Lift] the {board} off the <case> with a |spudger|". Each phrase is the latest verb's."""

    def __init__(self, encoder=None):
        self.encoder, self.tags = encoder, {}

    def text(self, marked):
        text, verbs, last = "", [], 0
        for found in _MARK.finditer(marked):
            text += marked[last : found.start()]
            words, last = found[found.lastindex], found.end()
            span = len(text), len(text) + len(words), words
            if found.lastindex == 1:
                verbs.append((span, []))
            else:
                verbs[-1][1].append(Phrase(_ROLES[found.lastindex], *span))
            text += words
        text += marked[last:]
        self.tags[text] = Tags(
            tuple(Verb(*span, span[2].lower(), "", Purport.ORDER, tuple(phrases)) for span, phrases in verbs)
        )
        return text

    def procedure(self, *steps):
        return Procedure(steps=tuple(Step(text=self.text(step)) for step in steps))

    def tag(self, texts):
        return {text: self.tags.get(text, Tags()) for text in texts}

    def stream(self, texts):
        return (self.tag([text]) for text in texts)

    def accept(self, ontology, amend=lambda proposal: proposal):
        return perform(ontology, acceptance(ontology, amend(mine(ontology, self)), self, DISMISSAL).changes)


def links(step):
    return [" ".join((link.target, *link.arguments)) for link in step.links]
