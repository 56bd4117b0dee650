"""Everything that Marshal has to say about one state of an ontology."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from marshal_core.authoring.drift.findings import drift_findings
from marshal_core.authoring.review.watch import ApprovalWatch
from marshal_core.curation.checks.catalogue import CHECKS, Check
from marshal_core.curation.constraints import in_use, respecting, without_deprecated
from marshal_core.curation.evidence.curator import EvidenceCurator
from marshal_core.curation.evidence.index import COMPILED
from marshal_core.curation.evidence.instances import InstanceTraits
from marshal_core.curation.evidence.meanings import Meanings, texts_of
from marshal_core.curation.evidence.neighbours import NeighbourSearch
from marshal_core.curation.findings import Reporter
from marshal_core.curation.insights import insights
from marshal_core.curation.paper.curator import PaperCurator
from marshal_core.curation.placing.advice import CategoryAdviser
from marshal_core.curation.review import by_worth, regrouped
from marshal_core.curation.supercategories import grouping as supercategories
from marshal_core.model.advice import (
    Anomaly,
    Insights,
    Method,
    NewCategory,
    Placement,
    Proposal,
    Settings,
    SimilarityMap,
    Suggestion,
)
from marshal_core.model.facts import Fact
from marshal_core.model.findings import GUESS, Finding
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Embedding
from marshal_core.text.name_vectors import NameVectors


class Analysis:
    """The findings, suggestions and proposals for one state of an ontology, worked out when asked for.

    The ontology must not change meanwhile: analyse a copy.
    `checkpoint` hears the share done of the longest stage, and may raise to stop it. A trained method
    needs an `embedding` of the ontology, and without one gives way to the evidence alone.
    """

    def __init__(
        self,
        ontology: Ontology,
        settings: Settings = Settings(),
        checkpoint: Callable[[float], None] = lambda _: None,
        embedding: Embedding | None = None,
    ) -> None:
        self._embedding = embedding if settings.method.trained else None
        self._method = Method.EVIDENCE if settings.method.trained and not embedding else settings.method
        self.ontology, self.settings, self._checkpoint = ontology, settings, checkpoint
        self.approvals, self.vectors = ApprovalWatch(), NameVectors.installed()
        self._built: EvidenceCurator | PaperCurator | None = None
        self._runs_kernels = True

    def findings(self) -> list[Finding]:
        """All findings, the faint and the decided too, the worthiest first."""
        return by_worth(
            self.ontology, (finding for stage in (*STAGES, SLIPS) for finding in stage.findings(self))
        )

    def first_look(self) -> Iterator[tuple[AnalysisStage, list[Finding]]]:
        """The findings that need no compiled kernel, by stage. The method must be one of the vectors."""
        reporter = Reporter(self.ontology, comparing=False)
        suggestions = self.classify() if self.ontology.categories else []
        yield CATEGORIES, [reporter.uncategorised(found) for found in suggestions]
        yield from ((stage, list(stage.findings(self))) for stage in _CHECKS if not stage.compiled)

    def interim(self) -> Analysis | None:
        """An analysis to show while the names are encoded or the kernels compiled. None if neither is due."""
        if not self._method.weighs_evidence:
            return None
        is_compiled = NeighbourSearch.is_compiled()
        if is_compiled and not (self._reads_names and self.vectors.unread(texts_of(self.ontology))):
            return None
        plain = Analysis(self.ontology, self.settings, self._checkpoint, self._embedding)
        plain.vectors, plain._instances, plain._runs_kernels = NameVectors(None), self._instances, is_compiled
        return plain

    def classify(self) -> list[Suggestion]:
        """Categories for every instance that has none."""
        unfiled = sorted(name for name, own in self.ontology.instances.items() if not own)
        return [without_deprecated(self.ontology, found) for found in self._curator.classify(unfiled)]

    def first_categories(self) -> list[NewCategory]:
        """New categories for the instances that have none, and fit none."""
        return self._first_categories(self.classify())

    def _first_categories(self, suggestions: Sequence[Suggestion]) -> list[NewCategory]:

        names = [
            each.instance for each in suggestions if each.novelty >= GUESS or not self.ontology.categories
        ]
        if len(names) < 2:
            return []
        from marshal_core.curation.starting.categories import first_categories  # slow to import

        return first_categories(self._instances, names, self.vectors)

    def placements(self) -> list[Placement]:
        """Parents for every category that has neither a parent nor a child."""
        return self.adviser.placements()

    def proposals(self) -> list[Proposal]:
        """The supercategories that the hierarchy lacks, the clearest first."""
        if self._method.weighs_evidence:
            return supercategories.lacking(self._instances)
        found = [p for p in self.hierarchy() if supercategories.is_lacking(self.ontology, p.members)]
        return sorted(found, key=lambda proposal: -proposal.confidence)[: supercategories.MOST_PROPOSALS]

    def hierarchy(self) -> list[Proposal]:
        """A whole hierarchy over the categories in use, children before parents."""
        if not self._method.weighs_evidence and isinstance(self._curator, PaperCurator):
            return self._curator.hierarchy()
        return supercategories.hierarchy(self._instances)

    def insights(self) -> Insights:
        """How well each category holds together, and how often the suggestions are right."""
        return insights(self.ontology, self._curator.classify)

    def similarity_map(self) -> SimilarityMap:
        """A place in the plane for each instance, near those that are like it."""
        from marshal_core.curation.similarity_map import similarity_map  # scikit-learn is slow to import

        return similarity_map(self._instances)

    def suggest(self, later: Ontology, name: str, facts: Collection[Fact] | None = None) -> Suggestion:
        """Categories for one instance of a later state of the ontology, or for one with these facts."""
        if isinstance(self._curator, EvidenceCurator):
            return without_deprecated(later, self._curator.reconsider(later, name, facts)[0])
        known = later.facts_about(name) if facts is None else facts
        return without_deprecated(later, self._curator.suggest(name, known))

    def refresh(self, later: Ontology, names: Collection[str]) -> Iterator[Finding]:
        """Quick findings on the categories of a few instances that have been edited since."""
        reporter = Reporter(later, self._runs_kernels)
        for name in names:
            if not isinstance(self._curator, EvidenceCurator) or not later.categories:
                return
            suggestion, anomaly = self._curator.reconsider(later, name, edited=names)
            if not later.instances[name]:
                yield reporter.uncategorised(suggestion)
            elif anomaly:
                yield reporter.miscategorised(anomaly, suggestion)

    @cached_property
    def _instances(self) -> InstanceTraits:
        return InstanceTraits(
            in_use(self.ontology), self._embedding if self._method.weighs_evidence else None
        )

    @cached_property
    def adviser(self) -> CategoryAdviser:
        """The judge of where categories belong, which also places new terms."""
        return CategoryAdviser(self.ontology, self.vectors, self._checkpoint)

    @property
    def _reads_names(self) -> bool:
        return bool(self.vectors.encoder and self.ontology.instances)

    def _meanings(self) -> Meanings | None:
        if not self._reads_names:
            return None
        meanings = Meanings(self._instances, self.vectors, lambda done: self._checkpoint(0.3 * done))
        return meanings if meanings.tell_anything else None

    @property
    def _curator(self) -> EvidenceCurator | PaperCurator:
        # Not a cached_property, whose lock in Python 3.11 would make one analysis wait for another.
        if self._built is None and self._method.weighs_evidence:
            without = () if self._runs_kernels else COMPILED
            self._built = EvidenceCurator(self._instances, without, self._checkpoint, self._meanings())
        elif self._built is None:
            self._built = PaperCurator(in_use(self.ontology), self._method, embedding=self._embedding)
        return self._built

    def _anomalies(self) -> list[Anomaly]:
        if isinstance(self._curator, EvidenceCurator):
            return self._curator.anomalies()
        # A paper's method can doubt an instance in several of its categories; the surest comes first.
        found = reversed(self._curator.anomalies())
        return list({name: Anomaly((name,), home, chance) for name, home, chance in found}.values())

    def _category_findings(self) -> Iterator[Finding]:
        reporter = Reporter(self.ontology, self._runs_kernels)
        anomalies = list(regrouped(self.ontology, self._anomalies()))
        suggestions = self._curator.classify([anomaly.instances[0] for anomaly in anomalies])
        yield from map(reporter.miscategorised, anomalies, suggestions)
        unfiled = self.classify()
        new = {each.name: each for each in self._first_categories(unfiled)}
        yield from (reporter.new_category(each, new) for each in new.values() if each.instances)
        taken = {name for each in new.values() if each.confidence >= GUESS for name in each.instances}
        if self.ontology.categories:
            yield from (reporter.uncategorised(each) for each in unfiled if each.instance not in taken)

    def _proposal_findings(self) -> Iterator[Finding]:
        return map(Reporter(self.ontology).supercategory, self.proposals())


@dataclass(frozen=True, eq=False)
class AnalysisStage:
    """A part of the analysis whose findings are renewed together. `activity` is for the status bar."""

    find: Callable[[Analysis], Iterable[Finding]]
    activity: str
    compiled: bool = False

    def findings(self, analysis: Analysis) -> Iterator[Finding]:
        """What it finds, less what the axioms and the deprecations rule out."""
        return respecting(analysis.ontology, self.find(analysis))


def _stage(check: Check) -> AnalysisStage:
    return AnalysisStage(lambda analysis: check.find(analysis.ontology), check.activity, check.compiled)


def _slips(ontology: Ontology) -> Iterator[Finding]:
    if ontology.procedures:
        from marshal_core.authoring.slips.finder import library_findings  # slow to import

        yield from library_findings(ontology)


# The analyser leaves this stage to its SlipWatcher.
SLIPS = _stage(Check(_slips, "Looking for slips"))
DRIFT = _stage(Check(drift_findings, "Comparing runs with the actions"))
APPROVALS = AnalysisStage(lambda each: each.approvals.findings(each.ontology), "Checking approved revisions")
CATEGORIES = AnalysisStage(Analysis._category_findings, "Comparing instances with categories")
SUPERCATEGORIES = AnalysisStage(Analysis._proposal_findings, "Looking for supercategories")
PLACES = AnalysisStage(lambda each: each.adviser.findings(), "Comparing categories with their parents")
_CHECKS = [_stage(check) for check in CHECKS]
# The quickest check goes first, so that something shows at once.
STAGES = (_CHECKS[0], DRIFT, CATEGORIES, SUPERCATEGORIES, *_CHECKS[1:], APPROVALS, PLACES)
