"""What past procedures did next, at the moments most like this one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from marshal_core.analogy.sage import sample
from marshal_core.curation.evidence.arrays import Floats, Ints, floats, incidence, ints
from marshal_core.curation.evidence.choice import Examples, FitSettings, learn, softmax
from marshal_core.curation.unit_rows import sparse_unit_rows
from marshal_core.model.nest import DATA, DATA_FLOW, WORKFLOW, Graph, Node
from marshal_core.retrieval.measures import stems
from marshal_core.retrieval.nesting import tasks_in_order

CANDIDATES = 24
MOST_FITTED = 600  # procedures that the weights are fitted to
MOST_EXAMPLES = 4000
VIEWS = 9
BATCH = 256  # moments that are measured at once
# In tasks: how far back a moment remembers, what counts as lately, and the last position that is told apart.
MEMORY, LATELY, LAST_POSITION = 50, 6, 12
TRAINING = FitSettings(epochs=8, most_steps=500, rate=0.01, linear_prior=4.0, hidden_prior=8.0)


class Forecast(NamedTuple):
    """A task's name, its probability, and the task of a past procedure that fits best."""

    name: str
    probability: float
    case: str
    node: str


class _Moment(NamedTuple):
    """The point after some tasks of a procedure."""

    case: str
    done: Sequence[str]
    views: tuple[Sequence[Hashable], ...]
    upcoming: Node | None


class Forecaster:
    """A model of which task comes next, fitted to past procedures."""

    def __init__(self, cases: Mapping[str, Graph]) -> None:
        self._past = past = _MomentIndex([cases[name] for name in sorted(cases)])
        if len(cases) > MOST_FITTED:
            past = _MomentIndex([cases[name] for name in sample(cases, MOST_FITTED)])
        rows = ints(np.random.default_rng(0).permutation(len(past.moments))[:MOST_EXAMPLES])
        self._choice = None
        if len(rows):
            batches = [past.examples(rows[start : start + BATCH]) for start in range(0, len(rows), BATCH)]
            examples = Examples(*(np.concatenate(part) for part in zip(*batches, strict=True)))
            self._choice = learn(examples, ints(range(len(rows))), _START, TRAINING, seed=0)

    def forecast(self, beginning: Graph, k: int = 3) -> list[Forecast]:
        """The likeliest tasks to follow those of the graph. A case with its id is passed over."""
        if self._choice is None:
            return []
        *_, moment = _moments(beginning)
        past = self._past
        (candidates,), features, (nearness,) = past.measure([moment])
        (chances,) = softmax(self._choice.scores(features), np.ones(features.shape[:2], np.float32))
        found = []
        for place in np.argsort(-chances, kind="stable"):
            rows = np.flatnonzero((past.outcomes == candidates[place]) & (nearness > 0))
            if len(rows) and (best := past.moments[rows[nearness[rows].argmax()]]).upcoming:
                found.append(
                    Forecast(_name(best.upcoming), float(chances[place]), best.case, best.upcoming.id)
                )
            if len(found) == k:
                break
        return found


class _MomentIndex:
    """Every moment of some procedures, with the task that came next."""

    def __init__(self, cases: Sequence[Graph]) -> None:
        self.moments = [moment for case in cases for moment in _moments(case) if moment.upcoming]
        self._cases = {case.id: number for number, case in enumerate(cases)}
        self._owners = ints([self._cases[moment.case] for moment in self.moments])
        self._names: dict[str, int] = {}
        named = (_name(moment.upcoming) for moment in self.moments if moment.upcoming)
        self.outcomes = ints([self._names.setdefault(name, len(self._names)) for name in named])
        self._next = incidence(self.outcomes[:, None].tolist(), len(self._names))
        self._traits: list[dict[Hashable, int]] = [{} for _ in range(VIEWS)]
        self._views = []
        for view, known in enumerate(self._traits):
            rows = [{known.setdefault(t, len(known)) for t in moment.views[view]} for moment in self.moments]
            matrix = incidence(rows, len(known))
            rarity = floats(np.log1p(len(rows) / (matrix.sum(axis=0) + 1)))
            self._views.append((csr_array(_unit(matrix, rarity).T), rarity))

    def examples(self, rows: Ints) -> Examples:
        candidates, features, _ = self.measure([self.moments[row] for row in rows])
        right = candidates == self.outcomes[rows, None]
        return Examples(features, np.ones(right.shape, np.float32), floats(right + 1e-3))

    def measure(self, moments: Sequence[_Moment]) -> tuple[Ints, Floats, Floats]:
        """Candidate names for each moment, the evidence for them, and its nearness to every past moment."""
        foreign = floats(self._owners != ints([[self._cases.get(moment.case, -1)] for moment in moments]))
        counts = foreign @ self._next
        prior = (counts + 0.1) / (counts + 0.1).sum(axis=1, keepdims=True)

        def vote(weights: Floats, smoothing: float) -> Floats:
            votes = weights @ self._next
            return floats(
                np.log((votes + smoothing * prior) / (votes.sum(axis=1, keepdims=True) + smoothing))
            )

        evidence, blend, latest = [np.log(prior)], np.zeros_like(foreign), foreign
        for view, ((past, rarity), known) in enumerate(zip(self._views, self._traits, strict=True)):
            rows = [{known[trait] for trait in moment.views[view] if trait in known} for moment in moments]
            cosines = floats((_unit(incidence(rows, len(known)), rarity) @ past).toarray()) * foreign
            blend += cosines
            latest = cosines if view == 0 else latest
            cosines *= cosines
            evidence.append(vote(cosines * cosines, 1.0 if view < 3 else 0.2))
        nearness = foreign * np.exp(blend - blend.max(axis=1, keepdims=True))
        sharp = nearness * nearness
        evidence += [vote(sharp, 1.0), vote(sharp * sharp, 0.3), vote(sharp * latest, 0.5)]
        candidates = np.argsort(-evidence[-3], axis=1, kind="stable")[:, :CANDIDATES]
        stacked = np.concatenate([np.stack(evidence, axis=2), self._own_history(moments)], axis=2)
        return ints(candidates), floats(np.take_along_axis(stacked, candidates[:, :, None], axis=1)), nearness

    def _own_history(self, moments: Sequence[_Moment]) -> Floats:
        """What the procedure itself has done: at all, just now, one before, and after its latest task."""
        found = np.zeros((len(moments), len(self._names) + 1, 4), np.float32)
        for history, moment in zip(found, moments, strict=True):
            done = [self._names.get(name, -1) for name in moment.done]
            repeated = [then for first, then in pairwise(done) if first == done[-1]]
            for column, names in enumerate((done, done[-1:], done[-2:-1], repeated)):
                for name, count in Counter(names).items():
                    history[name, column] = np.log1p(count)
        return found[:, :-1]


# The weights before fitting: of the prior, each view, the three blends, and the procedure's own history.
_START = floats([-0.1, *[0.07] * VIEWS, 0.3, 0.1, 0.1, 0, 0, 0, 0.3])


def _moments(graph: Graph) -> Iterator[_Moment]:
    """Before each task, and after the last. No moment knows of a later task or of its data."""
    nodes, touched = {node.id: node for node in graph.nodes}, dict[str, list[Hashable]]()
    for edge in graph.edges:
        for task, data, way in ((edge.source, edge.target, "out"), (edge.target, edge.source, "in")):
            if edge.type == DATA_FLOW and nodes[data].type == DATA:
                touched.setdefault(task, []).extend((way, word) for word in _words(nodes[data]))
    title = [word for node in graph.nodes if node.type == WORKFLOW for word in _words(node)]
    tasks = tasks_in_order(graph)
    names, wording = [_name(task) for task in tasks], [[], [], *map(_words, tasks)]
    for count in range(len(tasks) + 1):
        done = names[max(count - MEMORY, 0) : count]
        recent = [(tuple(done[-length:]),) for length in (1, 2, 3)]
        used = touched.get(tasks[count - 1].id, []) if count else []
        views = (
            *recent,
            wording[count + 1],
            wording[count],
            used,
            done[-LATELY:],
            title,
            (min(count, LAST_POSITION),),
        )
        yield _Moment(graph.id, done, views, tasks[count] if count < len(tasks) else None)


def _name(task: Node) -> str:
    return str(task.semantic.get("name", ""))


def _words(node: Node) -> list[str]:
    return sorted(stems(" ".join(map(str, node.semantic.values()))))


def _unit(matrix: csr_array, rarity: Floats) -> csr_array:
    return sparse_unit_rows(matrix @ diags_array(rarity))
