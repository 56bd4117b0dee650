"""A whole library at a glance: its clusters, its near-duplicates and its words, in near-linear time."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from marshal_core.model.names import unaccented
from marshal_core.model.nest import CONTROL, DATA, DATA_FLOW, TASK, WORKFLOW, Graph, Node
from marshal_core.model.precedents import LibrarySummary, NearDuplicate, ProcedureCluster
from marshal_core.model.procedures import STRUCTURES
from marshal_core.retrieval.measures import stems
from marshal_core.text.grammar import capitalised

TWIN_SHARE = 0.8
# So that a step which thousands of procedures have costs no more than one which a hundred have.
_MOST_HOLDERS = 100
_CANDIDATES = 8
FEWEST_CLUSTERED = 6
MOST_CLUSTERS = 40
OTHERS = "Others"
_CLUSTERS_PER_ROOT = 1.25  # times the square root of the number of distinct procedures
_FEWEST_DIMENSIONS = 20
_LEAST_COHESION = 0.5  # of its cluster's median, for a procedure to stay in it
# A name has a second phrase if the first misses this share of the members.
_MOST_UNNAMED = 0.3
_WORD_BONUS, _TITLE_BONUS = 0.15, 0.5  # to a phrase, for each further word and for being in a title
_WORD = re.compile(r"[^\W_]+(?:[.'’-][^\W_]+)*")
_CLAUSES = re.compile(r"[,;:()]|\. ")


class _Profile(NamedTuple):
    """What a survey needs to know of one procedure."""

    graph: Graph
    steps: frozenset[tuple[int, int]]  # each kind of step, numbered again for each time that it comes
    worded: frozenset[tuple[int, int]]  # the same by their words alone, which linking does not change
    traits: tuple[str, ...]  # the words of its steps, its actions and the categories of its objects
    title: str
    purpose: str
    words: str


class Surveyor:
    """A maker of surveys, which reads only the graphs that are new since its last."""

    def __init__(self) -> None:
        self._profiles: dict[str, _Profile] = {}
        self._kinds: dict[Hashable, int] = {}

    def survey(self, graphs: Mapping[str, Graph]) -> LibrarySummary:
        known = self._profiles
        self._profiles = profiles = {
            name: known[name] if name in known and known[name].graph is graph else self._profile(graph)
            for name, graph in sorted(graphs.items())
        }
        words = {name: profile.words for name, profile in profiles.items()}
        lengths = {name: sum(map(_is_numbered, each.graph.nodes)) for name, each in profiles.items()}
        return LibrarySummary(tuple(_clusters(profiles)), _best_twins(profiles), words, lengths)

    def _profile(self, graph: Graph) -> _Profile:
        nodes, used = {node.id: node for node in graph.nodes}, dict[str, list[str]]()
        for edge in graph.edges:
            if edge.type == DATA_FLOW:
                used.setdefault(edge.target, []).append(edge.source)
        kinds, wordings = Counter[int](), Counter[int]()
        traits: set[str] = set()
        for node in graph.nodes:
            name = str(node.semantic.get("name", ""))
            if node.type not in (DATA, WORKFLOW):
                things = [nodes[thing].semantic for thing in used.get(node.id, ())]
                text = str(node.semantic.get("text", ""))
                said = stems(text).difference(*(stems(str(thing.get("label", ""))) for thing in things))
                kind = (name, said, tuple(sorted(str(thing.get("name")) for thing in things)))
                kinds[self._kinds.setdefault(kind, len(self._kinds))] += 1
                wordings[self._kinds.setdefault(stems(text), len(self._kinds))] += 1
                traits |= said
            traits.add(f"{node.type} {name}")
        purpose = " ".join(str(n.semantic.get("purpose", "")) for n in graph.nodes if n.type == WORKFLOW)
        title = graph.title or graph.id.replace("_", " ")
        texts = (value for node in graph.nodes for value in node.semantic.values() if isinstance(value, str))
        words = dict.fromkeys(unaccented(" ".join(texts)).casefold().replace("_", " ").split())
        steps, worded = (
            frozenset((kind, time) for kind, count in each.items() for time in range(count))
            for each in (kinds, wordings)
        )
        return _Profile(graph, steps, worded, tuple(sorted(traits)), title, purpose, " ".join(words))


def _is_numbered(node: Node) -> bool:
    """A control node is named for its kind of step."""
    return node.type == TASK or (node.type == CONTROL and node.semantic.get("name") in STRUCTURES)


def _best_twins(profiles: Mapping[str, _Profile]) -> tuple[NearDuplicate, ...]:
    """By links or by words, whichever makes the two more alike."""
    linked = _twins({name: profile.steps for name, profile in profiles.items()})
    worded = _twins({name: profile.worded for name, profile in profiles.items()})
    best = {twin.name: twin for twin in sorted([*worded, *linked], key=lambda twin: twin.share)}
    return tuple(best[name] for name in sorted(best))


def _twins(procedures: Mapping[str, frozenset[tuple[int, int]]]) -> Iterator[NearDuplicate]:
    """Each procedure with the earlier one that it is most like, so there are fewer pairs than procedures.

    Two that share enough must share one of their rarest steps, so only those are looked up.
    """
    frequency = Counter(chain.from_iterable(procedures.values()))
    holders: dict[tuple[int, int], list[str]] = {}
    for name, steps in procedures.items():
        least = math.ceil(len(steps) * TWIN_SHARE / (2 - TWIN_SHARE) - 1e-9)
        rarest = sorted(steps, key=lambda step: (frequency[step], step))[: len(steps) - least + 1]
        near = Counter(chain.from_iterable(holders.get(step, ())[-_MOST_HOLDERS:] for step in rarest))
        shares = {
            other: 2 * len(steps & procedures[other]) / (len(steps) + len(procedures[other]))
            for other, _ in near.most_common(_CANDIDATES)
        }
        original = min(shares, key=lambda other: (-shares[other], other), default="")
        if shares.get(original, 0) >= TWIN_SHARE:
            yield NearDuplicate(name, original, shares[original])
        if shares.get(original) != 1:
            for step in rarest:
                holders.setdefault(step, []).append(name)


def _clusters(profiles: Mapping[str, _Profile]) -> list[ProcedureCluster]:
    """Procedures gathered by what they are about, under names from their own titles and purposes.

    The largest is first, and last come those that are like nothing much. A small or uniform library has none.
    """
    names, groups = list(profiles), list(_groups(list(profiles.values())))
    phrases = [_phrases(profile.purpose) | _phrases(profile.title) for profile in profiles.values()]
    titles = [_phrases(profile.title).keys() for profile in profiles.values()]
    everywhere, titled = Counter(chain.from_iterable(phrases)), set(chain.from_iterable(titles))
    named: dict[str, set[str]] = {}
    for rows in groups:
        name = _name([phrases[row] for row in rows], everywhere, titled)
        named.setdefault(name, set()).update(names[row] for row in rows)
    named.pop(OTHERS, None)
    found = sorted(named.items(), key=lambda item: (-len(item[1]), item[0]))
    if named:
        found.append((OTHERS, set(names).difference(*named.values())))
    return [ProcedureCluster(name, tuple(sorted(members))) for name, members in found if members]


def _groups(profiles: Sequence[_Profile]) -> Iterator[list[int]]:
    """Each cluster's rows, by k-means after latent semantic analysis.

    Title and purpose count as much as the steps.
    """
    said = [sorted(stems(f"{profile.title} {profile.purpose}")) for profile in profiles]
    distinct = len({(*words, *profile.traits) for words, profile in zip(said, profiles, strict=True)})
    if distinct < FEWEST_CLUSTERED:
        return
    # scikit-learn is slow to import.
    from scipy.sparse import hstack
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd
    from threadpoolctl import threadpool_limits

    # Everything has the empty word, so that no vocabulary is empty.
    sides = [["", *words] for words in said], [["", *profile.traits] for profile in profiles]
    vectors = hstack([TfidfVectorizer(analyzer=list, min_df=2).fit_transform(side) for side in sides], "csr")
    count = min(round(_CLUSTERS_PER_ROOT * math.sqrt(distinct)), MOST_CLUSTERS)
    with threadpool_limits(1):
        axes, lengths, _ = randomized_svd(vectors, max(count, _FEWEST_DIMENSIONS), random_state=0)
        points = normalize(axes * lengths).round(5)
        count = min(count, len(np.unique(points, axis=0)))
        labels = KMeans(count, n_init=5, random_state=0).fit_predict(points)
    for rows in (np.flatnonzero(labels == label) for label in np.unique(labels)):
        # k-means files everything somewhere, even what is like nothing else.
        part = vectors[rows]
        cohesion = part @ np.ravel(part.sum(axis=0)) - np.ravel(part.power(2).sum(axis=1))
        yield rows[cohesion > _LEAST_COHESION * np.median(cohesion) + 1e-9].tolist()


def _phrases(text: str) -> dict[str, str]:
    """Runs of up to three words that begin and end with a word of substance, each as it is written."""
    found: dict[str, str] = {}
    for clause in _CLAUSES.split(text[:200]):
        said = _WORD.findall(clause)
        weighty = [at for at, word in enumerate(said) if stems(word) and sum(map(str.isalpha, word))]
        runs = (
            " ".join(said[first : last + 1]) for first in weighty for last in weighty if 0 <= last - first < 3
        )
        found |= {run.lower(): run for run in runs if len(run) > 2}
    return found


def _name(members: Sequence[Mapping[str, str]], everywhere: Counter[str], titled: set[str]) -> str:
    """The phrase that most of the members have and few others do, then the like for those that are left."""
    here, left, chosen = Counter(chain.from_iterable(members)), list(members), list[str]()

    def score(phrase: str, count: int) -> float:
        bonus = 1 + _WORD_BONUS * phrase.count(" ") + _TITLE_BONUS * (phrase in titled)
        return count * here[phrase] / everywhere[phrase] * bonus

    while len(left) > _MOST_UNNAMED * len(members) and len(chosen) < 2 and any(left):
        counts = Counter(chain.from_iterable(left))
        _, best = min((-score(phrase, count), phrase) for phrase, count in counts.items())
        chosen.append(capitalised(next(member[best] for member in left if best in member)))
        left = [member for member in left if best not in member]
    if not chosen:
        return OTHERS
    return ", ".join(chosen) + ("…" if len(left) > len(members) / 2 else "")
