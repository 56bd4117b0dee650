"""Suggestions and anomalies, with their reasons, from the classifier's judgements."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

from marshal_core.curation.evidence.classifier import Classifier, Judgement
from marshal_core.curation.evidence.doubts import FAINTEST_FLAG, Doubt, doubts, single_doubt
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.meanings import Meanings
from marshal_core.curation.evidence.traits import EvidenceSource
from marshal_core.model.advice import Anomaly, Scored, Suggestion
from marshal_core.model.facts import Fact
from marshal_core.model.findings import GUESS
from marshal_core.model.messages import Message, counted, first_of, say
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology

SUGGESTED = 5
AKIN = 0.5  # the least cosine at which two labels are said to be close in meaning


class EvidenceCurator:
    """The default source of suggestions and anomalies. Evidence can be left out, to measure it."""

    def __init__(
        self,
        instances: InstanceTraits,
        without: Collection[EvidenceSource] = (),
        checkpoint: Callable[[float], None] = lambda _: None,
        meanings: Meanings | None = None,
    ) -> None:
        self._instances, self._meanings = instances, meanings
        usable = instances.names and instances.lattice.names
        self._classifier = Classifier(instances, without, checkpoint, meanings) if usable else None

    def classify(self, names: Iterable[str]) -> list[Suggestion]:
        """Categories for instances of the instances, ignoring their own."""
        instances, classifier = self._instances, self._classifier
        if classifier is None:
            return [Suggestion(name, ()) for name in names]
        return [
            self._suggestion(instances.ontology, n, classifier.judgement, instances.rows[n]) for n in names
        ]

    def anomalies(self) -> list[Anomaly]:
        """The doubtful instances. Those that seem to have been misfiled together are one anomaly."""
        names = self._instances.names
        found = doubts(self._classifier) if self._classifier else []
        return [self._anomaly([names[row] for row in doubt.rows], doubt) for doubt in found]

    def reconsider(
        self,
        ontology: Ontology,
        name: str,
        facts: Collection[Fact] | None = None,
        edited: Collection[str] = (),
    ) -> tuple[Suggestion, Anomaly | None]:
        """A suggestion and any anomaly for one instance of a later state of the ontology, or a new one.

        What is known of the `edited` instances is out of date, so it is left out.
        """
        if self._classifier is None:
            return Suggestion(name, ()), None
        judgement, anomaly = self._classifier.judge(ontology, name, facts, edited), None
        if judgement.misfiled[0] >= FAINTEST_FLAG:
            anomaly = self._anomaly([name], single_doubt(judgement, 0, self._instances.lattice.sizes))
        return self._suggestion(ontology, name, judgement, 0), anomaly

    def _anomaly(self, names: Sequence[str], doubt: Doubt) -> Anomaly:
        categories = self._instances.lattice.names
        rival = Scored(categories[doubt.rival], round(doubt.chance, 3))
        return Anomaly(tuple(sorted(names)), categories[doubt.home], round(doubt.confidence, 3), rival)

    def _suggestion(self, ontology: Ontology, name: str, judgement: Judgement, row: int) -> Suggestion:
        instances = self._instances
        novelty = self._novelty(ontology, name, judgement, row)
        scaled = judgement.probabilities[row] * (1 - novelty)
        chances = zip(judgement.categories[row].tolist(), scaled.tolist(), strict=True)
        ranked = [Scored(instances.lattice.names[category], round(chance, 3)) for category, chance in chances]
        ranked = [option for option in ranked if option.name in ontology.categories]
        near = zip(judgement.similar[row].tolist(), judgement.similarities[row].tolist(), strict=True)
        similar = [Scored(instances.names[other], round(score, 3)) for other, score in near if other >= 0]
        similar = sorted((s for s in similar if s.name in ontology.instances), key=lambda s: -s.score)
        if not ranked:
            return Suggestion(name, (), None, tuple(similar))
        safer = safer_category(ontology, ranked)
        meanings = self._meanings
        akin = bool(meanings and meanings.likeness(ontology, name, ranked[0].name) >= AKIN)
        reason = _reason(ontology, name, ranked, safer, similar, akin)
        if (times := int(judgement.chosen[row, 0])) and not safer:
            reason = Message(
                f"You chose this for {counted(times, 'similar item')}.", " " if reason else "", reason
            )
        if novelty >= GUESS:
            reason = "It is less like any category than that category's own members are."
        first, others = tuple(ranked[:SUGGESTED]), tuple(ranked[SUGGESTED:])
        return Suggestion(name, first, safer, tuple(similar), reason, others, round(novelty, 3))

    def _novelty(self, ontology: Ontology, name: str, judgement: Judgement, row: int) -> float:
        """A filed instance is not new, nor is one that seems to be the first of an empty category."""
        is_empty = not self._instances.lattice.sizes[judgement.categories[row, 0]]
        if (
            self._classifier is None
            or ontology.instances.get(name)
            or (is_empty and judgement.probabilities[row, 0] >= GUESS)
        ):
            return 0
        return min(float(self._classifier.novelty.chance(judgement.fit[row, :3]).min()), 0.97)


def safer_category(ontology: Ontology, ranked: Sequence[Scored]) -> Scored | None:
    """The nearest supercategory that is nearly sure, where the leading category under it is not."""
    best, *rest = ranked
    if best.score >= 0.65 or not rest:
        return None
    shared = ontology.supers(best.name) & ontology.supers(rest[0].name)
    for above in sorted(shared, key=lambda above: (-len(ontology.supers(above)), above)):
        chance = sum(option.score for option in ranked if above in ontology.supers(option.name))
        near = len(ontology.supers(best.name) - ontology.supers(above)) <= 2
        if chance >= 0.75 and near and above in ontology.categories and above != best.name:
            return Scored(above, round(min(chance, 1), 3))
    return None


def _reason(
    ontology: Ontology,
    name: str,
    ranked: Sequence[Scored],
    safer: Scored | None,
    similar: Sequence[Scored],
    akin: bool,
) -> str:
    best = ranked[0].name
    if safer:
        rivals = [Ref(Kind.CATEGORY, o.name) for o in ranked[:3] if safer.name in ontology.supers(o.name)]
        return say(
            "The evidence cannot tell {} apart, but each is a kind of {:category}.",
            first_of(rivals),
            safer.name,
        )
    members = sum(best in ontology.instances[other.name] for other in similar) if len(similar) > 1 else 0
    shared = " ".join(word for word in dict.fromkeys(words(best)) if len(word) > 2 and word in words(name))
    if members:
        verb = "is" if members == 1 else "are"
        also = ", and its name is close to that in meaning" if akin else ""
        also = f", and its name shares “{shared}” with it" if shared else also
        return say(
            "{} of the {} most similar instances {} in {:category}{}.",
            members,
            len(similar),
            verb,
            best,
            also,
        )
    if shared:
        return say("Its name shares “{}” with {:category}.", shared, best)
    if akin:
        return say("Its name is close in meaning to {:category}.", best)
    return "Nothing in particular points to one category." if ranked[0].score < 0.5 else ""
