"""A whole library at a glance: its clusters, its near-duplicates and its words, in near-linear time."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from marshal_core.model.grammar import capitalised
from marshal_core.model.names import unaccented
from marshal_core.model.nest import DATA, DATA_FLOW, WORKFLOW, Graph
from marshal_core.model.precedents import Cluster, Survey, Twin
from marshal_core.retrieval.columns import stems

TWIN_SHARE = 0.8
FEWEST_CLUSTERED = 6
MOST_CLUSTERS = 40
OTHERS = "Others"
# So that a step which thousands of procedures have costs no more than one which a hundred have.
_MOST_HOLDERS = 100
_CANDIDATES = 8
_WORD = re.compile(r"\w+(?:[.'’-]\w+)*")


class _Digest(NamedTuple):
    graph: Graph
    title: str
    steps: frozenset[tuple[int, int]]  # each kind of step, numbered again for each time that it comes
    traits: Sequence[str]
    words: str


class Surveyor:
    """Remembers what it has read, so that a second survey reads only the graphs that are new."""

    def __init__(self) -> None:
        self._digests: dict[str, _Digest] = {}
        self._kinds: dict[Hashable, int] = {}

    def survey(self, graphs: Mapping[str, Graph]) -> Survey:
        known = self._digests
        self._digests = digests = {
            name: known[name] if name in known and known[name].graph is graph else self._digest(graph)
            for name, graph in sorted(graphs.items())
        }
        words = {name: digest.words for name, digest in digests.items()}
        lengths = {name: len(digest.steps) for name, digest in digests.items()}
        return Survey(tuple(_clusters(digests)), tuple(_twins(digests)), words, lengths)

    def _digest(self, graph: Graph) -> _Digest:
        nodes, used = {node.id: node for node in graph.nodes}, dict[str, list[str]]()
        for edge in graph.edges:
            if edge.type == DATA_FLOW:
                used.setdefault(edge.target, []).append(edge.source)
        kinds: Counter[int] = Counter()
        traits: set[str] = set()
        for node in graph.nodes:
            name = str(node.semantic.get("name", ""))
            if node.type not in (DATA, WORKFLOW):
                things = [nodes[thing].semantic for thing in used.get(node.id, ())]
                text = str(node.semantic.get("text", ""))
                said = stems(text).difference(*(stems(str(thing.get("label", ""))) for thing in things))
                kind = (name, said, *sorted(str(thing.get("name")) for thing in things))
                kinds[self._kinds.setdefault(kind, len(self._kinds))] += 1
                traits |= said
            traits.add(f"{node.type} {name}")
        title = graph.title or graph.id.replace("_", " ")
        texts = (value for node in graph.nodes for value in node.semantic.values() if isinstance(value, str))
        words = dict.fromkeys(unaccented(" ".join(texts)).casefold().replace("_", " ").split())
        steps = frozenset((kind, time) for kind, count in kinds.items() for time in range(count))
        return _Digest(graph, title, steps, sorted(traits), " ".join(words))


def _twins(digests: Mapping[str, _Digest]) -> Iterator[Twin]:
    """Each procedure with the earlier one that it is most like, so there are fewer pairs than procedures.

    Two that share enough must share one of their rarest steps, so only those are looked up.
    """
    frequency = Counter(chain.from_iterable(digest.steps for digest in digests.values()))
    holders: dict[tuple[int, int], list[str]] = {}
    for name, digest in digests.items():
        steps = digest.steps
        least = math.ceil(len(steps) * TWIN_SHARE / (2 - TWIN_SHARE) - 1e-9)
        rarest = sorted(steps, key=lambda step: (frequency[step], step))[: len(steps) - least + 1]
        near = Counter(chain.from_iterable(holders.get(step, ())[-_MOST_HOLDERS:] for step in rarest))
        shares = {
            other: 2 * len(steps & digests[other].steps) / (len(steps) + len(digests[other].steps))
            for other, _ in near.most_common(_CANDIDATES)
        }
        original = min(shares, key=lambda other: (-shares[other], other), default="")
        if shares.get(original, 0) >= TWIN_SHARE:
            yield Twin(name, original, shares[original])
        if shares.get(original) != 1:
            for step in rarest:
                holders.setdefault(step, []).append(name)


def _clusters(digests: Mapping[str, _Digest]) -> list[Cluster]:
    """By k-means on the rarity-weighted words of titles and steps, which count alike. The largest first."""
    distinct = len({(stems(digest.title), *digest.traits) for digest in digests.values()})
    if distinct < FEWEST_CLUSTERED:
        return []
    # scikit-learn is slow to import.
    from scipy.sparse import hstack
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer
    from threadpoolctl import threadpool_limits

    titles = [["", *sorted(stems(digest.title))] for digest in digests.values()]
    sides = (titles, [digest.traits for digest in digests.values()])
    vectors = hstack(
        [TfidfVectorizer(analyzer=list, max_features=8000).fit_transform(s) for s in sides], "csr"
    )
    count = min(round(math.sqrt(distinct)), MOST_CLUSTERS)
    with threadpool_limits(1):
        # Several starts matter where the library is small, which is where they are cheap.
        starts = min(max(5000 // len(digests), 1), 10)
        labels = KMeans(count, n_init=starts, max_iter=30, random_state=0).fit_predict(vectors)
    names, groups, strays = list(digests), [], list[str]()
    for rows in (np.flatnonzero(labels == label) for label in np.unique(labels)):
        # k-means files everything somewhere, even what is like nothing else.
        part = vectors[rows]
        fellowship = part @ np.ravel(part.sum(axis=0)) - np.ravel(part.power(2).sum(axis=1))
        belongs = fellowship > 0.5 * np.median(fellowship) + 1e-9
        groups.append([names[row] for row in rows[belongs]])
        strays += [names[row] for row in rows[~belongs]]
    phrases = {name: _phrases(digest.title) for name, digest in digests.items()}
    everywhere = Counter(chain.from_iterable(phrases.values()))
    named = {OTHERS: strays}
    for members in filter(None, groups):
        named.setdefault(_name([phrases[name] for name in members], everywhere), []).extend(members)
    if len(named) == 1:
        return []
    found = (Cluster(name, tuple(sorted(members))) for name, members in named.items() if members)
    return sorted(found, key=lambda cluster: (cluster.name == OTHERS, -len(cluster.members), cluster.name))


def _phrases(title: str) -> dict[str, str]:
    """Runs of up to three words that begin and end with a word of substance, each as it is written."""
    said = _WORD.findall(title)[:20]
    weighty = [bool(stems(word)) for word in said]
    runs = (
        " ".join(said[start:stop])
        for start in range(len(said))
        for stop in range(start + 1, min(start + 3, len(said)) + 1)
        if weighty[start] and weighty[stop - 1]
    )
    return {run.lower(): run for run in runs if sum(map(str.isalpha, run)) > 2}


def _name(members: Sequence[Mapping[str, str]], everywhere: Counter[str]) -> str:
    """The phrase that most of the members' titles have and few others do, then the like for those left."""
    here, left, chosen = Counter(chain.from_iterable(members)), list(members), list[str]()
    while len(left) > 0.3 * len(members) and len(chosen) < 3 and any(left):
        counts = Counter(chain.from_iterable(left))
        telling = {p: n * here[p] / everywhere[p] * (1 + 0.15 * p.count(" ")) for p, n in counts.items()}
        best = min(telling, key=lambda phrase: (-telling[phrase], phrase))
        chosen.append(next(member[best] for member in left if best in member))
        left = [member for member in left if best not in member]
    return ", ".join(map(capitalised, chosen)) or OTHERS
