"""How well the categories hold together, and how often Marshal is right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from statistics import fmean

from marshal_core.analogy.sage import sample
from marshal_core.model.advice import Coherence, Insights, Suggestion
from marshal_core.model.ontology import Ontology

FEWEST_JUDGED = 10
MOST_JUDGED = 3000
MEMBERS_JUDGED = 30


def insights(ontology: Ontology, classify: Callable[[Iterable[str]], list[Suggestion]]) -> Insights:
    """Each category's coherence, and the accuracy of `classify`, on samples of the filed instances."""
    judged = sample((name for name, categories in ontology.instances.items() if categories), MOST_JUDGED)
    members = {c: sample(ontology.members(c), MEMBERS_JUDGED) for c in sorted(ontology.categories)}
    members = {category: names for category, names in members.items() if len(names) > 1}
    answers = {s.instance: s for s in classify(sorted(set(judged).union(*members.values())))}

    def accuracy(top: int) -> float | None:
        hits = [any(c.name in ontology.instances[n] for c in answers[n].categories[:top]) for n in judged]
        return fmean(hits) if len(hits) >= FEWEST_JUDGED else None

    coherence = (_coherence(ontology, category, names, answers) for category, names in members.items())
    ranked = sorted(coherence, key=lambda row: (row.coherence, row.category))
    return Insights(tuple(ranked), len(judged), accuracy(1), accuracy(3))


def _coherence(
    ontology: Ontology, category: str, names: list[str], answers: Mapping[str, Suggestion]
) -> Coherence:
    chances: Counter[str] = Counter()
    for name in names:
        chances.update({option.name: option.score / len(names) for option in answers[name].categories})
    own = chances.pop(category, 0)
    rivals = [name for name, chance in chances.most_common(1) if chance >= 0.1]
    return Coherence(category, len(ontology.members(category)), round(own, 3), next(iter(rivals), None))
