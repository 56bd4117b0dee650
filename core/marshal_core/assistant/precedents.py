"""The similar procedures, next steps and customs for a procedure that is being written."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from marshal_core.assistant.messages import AskPrecedents
from marshal_core.authoring.reuse.borrowing import after
from marshal_core.authoring.reuse.comparison import Comparison
from marshal_core.authoring.reuse.forecast import Forecast, Forecaster
from marshal_core.authoring.reuse.suggestions import candidate_steps, next_steps, omitted_steps
from marshal_core.formats.cases import measures_in
from marshal_core.model.edits import Edit
from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import TASK, Match, Measures
from marshal_core.model.ontology import Ontology
from marshal_core.model.precedents import LibraryAdvice, Neighbour
from marshal_core.model.procedures import Place, Procedure
from marshal_core.retrieval.arrays import MOST_NODES
from marshal_core.retrieval.index import ProcedureIndex
from marshal_core.retrieval.measures import stems, vectors
from marshal_core.retrieval.nesting import beginning, graph_of, place_of, wording
from marshal_core.simulation.world import World
from marshal_core.text.tagging.tagger import Tagger

NEIGHBOURS = 5
FORECASTS = 4
# The cosine from which two steps say much the same.
SAME_MEANING = 0.6


class PrecedentFinder:
    """What the library has to say about a procedure, as answers to `AskPrecedents`.

    The ontology is read in place, so pass every later edit to `follow`.
    """

    def __init__(self, ontology: Ontology, tagger: Tagger | None = None) -> None:
        self.index, self.world = ProcedureIndex(ontology, tagger), World(ontology)
        self.forecaster: Forecaster | None = None
        self._latest: _DraftMatches | None = None

    def follow(self, edits: Sequence[Edit]) -> None:
        self.index.follow(edits)
        self.world.follow(edits)
        self._latest = None

    def compare_by(self, tagger: Tagger | None) -> None:
        if tagger is not self.index.tagger:
            self.index.compare_by(tagger)
            self._latest = None

    def precedents(self, question: AskPrecedents) -> LibraryAdvice:
        name, caveat = question.procedure, ""
        if (procedure := question.draft or self.world.ontology.procedures.get(name)) is None:
            return LibraryAdvice(name)
        try:
            measures = measures_in(question.folder) if question.folder else Measures()
        except MarshalError as error:
            measures, caveat = Measures(), f"{error} The default similarity is used instead."
        # Most questions only move the caret, which changes no neighbour.
        if not self._latest or self._latest.subject != (name, procedure, measures):
            try:
                self._latest = _DraftMatches(self.index, self.world, name, procedure, measures)
            except MarshalError:
                too_long = (
                    f"This procedure is too long to match: the limit is {MOST_NODES:,} steps and objects."
                )
                return LibraryAdvice(name, caveat=too_long)
        latest = self._latest
        if not question.writing:
            return LibraryAdvice(name, latest.neighbours, latest.proven, caveat=caveat)
        place = after(procedure, question.caret)
        found = candidate_steps(latest.neighbours, latest.compared, place)
        forecasts = latest.forecasts(self.forecaster, place) if self.forecaster else []
        steps = next_steps(self.world, procedure, place, found, forecasts, latest.compared)
        comparisons = {n.name: latest.compared(n.name) for n in latest.neighbours}
        kept = omitted_steps(self.world, procedure, comparisons, question.caret)
        return LibraryAdvice(name, latest.neighbours, latest.proven, tuple(steps), tuple(kept), caveat)


class _DraftMatches:
    """One state of one procedure, and its comparisons with others as they come to be needed."""

    def __init__(
        self, index: ProcedureIndex, world: World, name: str, procedure: Procedure, measures: Measures
    ) -> None:
        self._phrasebook = world.phrasebook(procedure)
        self.subject = name, procedure, measures
        self._index, self._ontology, self._procedure = index, index.ontology, procedure
        self._graph = graph_of(self._ontology, name, procedure)
        found = index.retrieve(self._graph, NEIGHBOURS, measures)
        self.proven = found.proven
        self._matches = {match.case: match for match in found.matches}
        self._comparisons: dict[str, Comparison] = {}

    @cached_property
    def neighbours(self) -> tuple[Neighbour, ...]:
        """The matches that share a step, its meaning or most of the title: any two are a little alike."""
        found = [
            Neighbour(name, m.similarity, m.proven, self.compared(name).shared_steps, _steps_mapped(m))
            for name, m in self._matches.items()
        ]
        title, procedures = stems(self._procedure.title), self._ontology.procedures
        return tuple(
            n
            for n in found
            if n.shared
            or 2 * len(title & stems(procedures[n.name].title)) > len(title)
            or self._shares_a_meaning(self._matches[n.name])
        )

    def _shares_a_meaning(self, match: Match) -> bool:
        tagger, case = self._index.tagger, self._index.graphs()[match.case]
        ours, theirs = ({n.id: wording(n) for n in g.nodes if n.type == TASK} for g in (self._graph, case))
        pairs = [(ours[a], theirs[b]) for a, b in match.mapping.items() if a in ours]
        if not (pairs and tagger and tagger.encoder):
            return False
        one, other = (vectors(tagger, texts) for texts in zip(*pairs, strict=True))
        return bool((one * other).sum(axis=1).max() >= SAME_MEANING)

    def compared(self, name: str) -> Comparison:
        if name not in self._comparisons:
            mapping = _steps_mapped(self._matches[name]) if name in self._matches else ()
            theirs = self._ontology.procedures[name]
            self._comparisons[name] = Comparison(
                self._ontology, self._procedure, theirs, mapping, phrasebook=self._phrasebook
            )
        return self._comparisons[name]

    def forecasts(self, forecaster: Forecaster, place: Place) -> list[Forecast]:
        written = {n.id for n in self._graph.nodes if n.type == TASK and (place_of(n.id) or ()) < place}
        found = forecaster.forecast(beginning(self._graph, written), FORECASTS)
        return [forecast for forecast in found if forecast.case in self._ontology.procedures]


def _steps_mapped(match: Match) -> tuple[tuple[Place, Place], ...]:
    places = ((place_of(ours), place_of(theirs)) for ours, theirs in match.mapping.items())
    return tuple((ours, theirs) for ours, theirs in places if ours and theirs)
