"""Search for the procedures that do a task, as somebody describes it in their own words."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from marshal_core.model.nest import DATA, WORKFLOW, Graph
from marshal_core.model.precedents import TaskMatch
from marshal_core.retrieval.arrays import Floats
from marshal_core.retrieval.measures import stems, vectors
from marshal_core.retrieval.nesting import wording
from marshal_core.text.tagging.tagger import Tagger

# The shares of the title and purpose, of the nearest step, and of all steps together.
_SHARES = np.array([0.45, 0.3, 0.25], np.float32)
_WORD_SHARE = 0.35
# A procedure has nothing to do with the task unless it has this score, or one passage with this cosine.
LEAST_SCORE, LEAST_COSINE = 0.25, 0.45


class TaskSearch:
    """An index of procedures by their meaning and their words. Without an encoder it goes by words alone."""

    def __init__(self, cases: Iterable[Graph], tagger: Tagger | None = None) -> None:
        self._cases = [(case.id, passages_of(case)) for case in cases]
        self._tagger: Tagger | None = None
        texts = [text for _, own in self._cases for text in own]
        self._sizes = np.array([len(own) for _, own in self._cases], np.intp)
        self._starts = np.cumsum(self._sizes) - self._sizes
        holders: dict[str, list[int]] = {}
        for row, text in enumerate(texts):
            for word in stems(text):
                holders.setdefault(word, []).append(row)
        self._holders = {word: np.array(rows) for word, rows in holders.items()}
        if texts and tagger and tagger.encoder:
            self._tagger, self._vectors = tagger, vectors(tagger, texts)
            self._wholes = np.add.reduceat(self._vectors, self._starts)
            self._wholes /= np.linalg.norm(self._wholes, axis=1, keepdims=True)

    def search(self, task: str, k: int = 10) -> list[TaskMatch]:
        """At most k procedures, the likeliest first, each with its step that is nearest to the task."""
        if not (self._cases and stems(task)):
            return []
        passages, wholes = self._by_words(task)
        cosines = np.zeros_like(passages)
        if self._tagger:
            asked = vectors(self._tagger, [task])[0]
            cosines = self._vectors @ asked
            passages = _WORD_SHARE * passages + (1 - _WORD_SHARE) * cosines
            wholes = _WORD_SHARE * wholes + (1 - _WORD_SHARE) * (self._wholes @ asked)
        scores = _SHARES @ np.array(
            [passages[self._starts], np.maximum.reduceat(passages, self._starts), wholes]
        )
        related = (scores >= LEAST_SCORE) | (np.maximum.reduceat(cosines, self._starts) >= LEAST_COSINE)
        best = np.flatnonzero(related)[np.argsort(-scores[related], kind="stable")[:k]]
        return [self._match(place, float(scores[place]), passages) for place in best]

    def _by_words(self, task: str) -> tuple[Floats, Floats]:
        """The share of the task's words that each passage has, and each procedure. Rare words count more."""
        passages, wholes = np.zeros(self._sizes.sum(), np.float32), np.zeros(len(self._cases), np.float32)
        total = 0.0
        for word in sorted(stems(task)):
            rows = self._holders.get(word, np.zeros(0, np.intp))
            cases = np.unique(np.searchsorted(self._starts, rows, side="right") - 1)
            total += (weight := math.log((len(self._cases) + 1) / (max(len(cases), 1) - 0.5)))
            passages[rows] += weight
            wholes[cases] += weight
        passages /= total
        wholes /= total
        return passages, wholes

    def _match(self, place: int, score: float, passages: Floats) -> TaskMatch:
        name, (_, *steps) = self._cases[place]
        own = passages[self._starts[place] + 1 :][: len(steps)]
        return TaskMatch(name, round(min(score, 1), 4), steps[int(own.argmax())] if steps else "")


def passages_of(graph: Graph) -> list[str]:
    """A procedure's title with its purpose, and then its distinct steps."""
    purposes = (str(node.semantic.get("purpose", "")) for node in graph.nodes if node.type == WORKFLOW)
    about = ". ".join(filter(None, [graph.title or graph.id.replace("_", " "), *purposes]))
    steps = (wording(node) for node in graph.nodes if node.type not in (DATA, WORKFLOW))
    return [about, *dict.fromkeys(filter(None, steps))]
