"""Procedures gathered by what they are about, under names taken from their own titles and purposes."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from marshal_core.model.grammar import capitalised
from marshal_core.model.precedents import Cluster
from marshal_core.retrieval.columns import stems

FEWEST_CLUSTERED = 6
MOST_CLUSTERS = 40
OTHERS = "Others"
_WORD = re.compile(r"[^\W_]+(?:[.'’-][^\W_]+)*")
_CLAUSES = re.compile(r"[,;:()]|\. ")


class Topic(NamedTuple):
    title: str
    purpose: str
    traits: tuple[str, ...]  # the words of its steps, its actions and the categories of its objects


def clusters(topics: Mapping[str, Topic]) -> list[Cluster]:
    """The largest first, and last those that are like nothing much. A small or uniform library has none."""
    names, groups = list(topics), list(_groups(list(topics.values())))
    phrases = [_phrases(topic.purpose) | _phrases(topic.title) for topic in topics.values()]
    titles = [_phrases(topic.title).keys() for topic in topics.values()]
    everywhere, titled = Counter(chain.from_iterable(phrases)), set(chain.from_iterable(titles))
    named: dict[str, set[str]] = {}
    for rows in groups:
        name = _name([phrases[row] for row in rows], everywhere, titled)
        named.setdefault(name, set()).update(names[row] for row in rows)
    named.pop(OTHERS, None)
    found = sorted(named.items(), key=lambda item: (-len(item[1]), item[0]))
    found += [(OTHERS, set(names).difference(*named.values()))] if named else []
    return [Cluster(name, tuple(sorted(members))) for name, members in found if members]


def _groups(topics: Sequence[Topic]) -> Iterator[list[int]]:
    """k-means after latent semantic analysis. Title and purpose count as much as the steps."""
    said = [sorted(stems(f"{topic.title} {topic.purpose}")) for topic in topics]
    distinct = len({(*words, *topic.traits) for words, topic in zip(said, topics, strict=True)})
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
    sides = [["", *words] for words in said], [["", *topic.traits] for topic in topics]
    vectors = hstack([TfidfVectorizer(analyzer=list, min_df=2).fit_transform(side) for side in sides], "csr")
    count = min(round(1.25 * math.sqrt(distinct)), MOST_CLUSTERS)
    with threadpool_limits(1):
        axes, lengths, _ = randomized_svd(vectors, max(count, 20), random_state=0)
        points = normalize(axes * lengths).round(5)
        count = min(count, len(np.unique(points, axis=0)))
        labels = KMeans(count, n_init=5, random_state=0).fit_predict(points)
    for rows in (np.flatnonzero(labels == label) for label in np.unique(labels)):
        # k-means files everything somewhere, even what is like nothing else.
        part = vectors[rows]
        fellowship = part @ np.ravel(part.sum(axis=0)) - np.ravel(part.power(2).sum(axis=1))
        yield rows[fellowship > 0.5 * np.median(fellowship) + 1e-9].tolist()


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
    while len(left) > 0.3 * len(members) and len(chosen) < 2 and any(left):
        telling = {
            phrase: count
            * here[phrase]
            / everywhere[phrase]
            * (1 + 0.15 * phrase.count(" ") + 0.5 * (phrase in titled))
            for phrase, count in Counter(chain.from_iterable(left)).items()
        }
        best = min(telling, key=lambda phrase: (-telling[phrase], phrase))
        chosen.append(capitalised(next(member[best] for member in left if best in member)))
        left = [member for member in left if best not in member]
    return ", ".join(chosen) + "…" * (len(left) > len(members) / 2) if chosen else OTHERS
