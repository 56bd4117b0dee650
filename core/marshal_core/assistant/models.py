"""A workspace's trained models: their status, their training and their use. Only the last two load torch."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from marshal_core.formats.cases import measures_in
from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Measures, Taxonomy
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Embedding
from marshal_core.model.training import ModelState, ModelStatus, Subject, WorkspacePaths
from marshal_core.neural import cards, store
from marshal_core.neural.cards import DEFAULTS, DataDigest, ModelReport, SavedModel
from marshal_core.retrieval.arrays import fits
from marshal_core.text.tagging.tagger import Tagger

if TYPE_CHECKING:
    from marshal_core.neural.trainer import TrainingRun
    from marshal_core.retrieval.macfac import FirstStage

_TITLES = {
    DEFAULTS["sgem"]: "Shortlisting (sGEM)",
    DEFAULTS["sgmn"]: "Estimating for large procedures (sGMN)",
}


class Models(ABC):
    """Some named models of one subject, in their folder of the cache, beside the data as it is now."""

    def __init__(self, subject: Subject, folder: Path, names: Sequence[str]) -> None:
        self.subject, self.folder, self.names = subject, folder, names

    @cached_property
    def saved(self) -> dict[str, SavedModel]:
        """The models that the cache had whole when first asked. Raises NewerFile."""
        return {name: found for name in self.names if (found := cards.saved_model(self.folder, name))}

    @property
    def stale(self) -> bool:
        """Whether the data has changed much since one of the saved models was trained."""
        now = self._digest()
        return any(saved.card.stale(now) for saved in self.saved.values())

    def status(self) -> ModelStatus:
        """Whether the models are there and worth using, with the lines that say why."""
        try:
            lacking = [name for name in self.names if name not in self.saved]
            if lacking:
                self.require_enough_data()
        except store.NewerFile as refusal:
            return ModelStatus(self.subject, ModelState.UNTRAINED, (str(refusal),))
        except cards.TooLittleData as lack:
            return ModelStatus(self.subject, ModelState.TOO_LITTLE, (str(lack),))
        begun = cards.checkpoint_file(self.folder, self.subject).exists()
        if any(cards.model_file(self.folder, name).exists() for name in lacking):
            return ModelStatus(self.subject, ModelState.DAMAGED, (), begun)
        if not (reports := [saved.card.report for saved in self.saved.values()]):
            return ModelStatus(self.subject, ModelState.UNTRAINED, (), begun)
        verdict = ModelState.HELPS if any(report.helps for report in reports) else ModelState.UNHELPFUL
        return ModelStatus(
            self.subject, ModelState.STALE if self.stale else verdict, self._lines(reports), begun
        )

    @abstractmethod
    def require_enough_data(self) -> None:
        """Raise TooLittleData if there is nothing to train on."""

    @abstractmethod
    def training(self, seed: int = 0) -> TrainingRun:
        """The run that trains all of the models."""

    @abstractmethod
    def _digest(self) -> DataDigest: ...

    @abstractmethod
    def _lines(self, reports: Sequence[ModelReport]) -> tuple[str, ...]: ...


class OntologyModels(Models):
    """The one model of the ontology that these source files hold."""

    def __init__(self, sources: Iterable[Path], ontology: Ontology) -> None:
        super().__init__(Subject.ONTOLOGY, store.model_folder(sources), [cards.ONTOLOGY_MODEL])
        self._ontology = ontology

    def require_enough_data(self) -> None:
        cards.trainable_instances(self._ontology)

    def training(self, seed: int = 0) -> TrainingRun:
        from marshal_core.assistant.ontology_model import OntologyTraining

        return OntologyTraining(self._ontology, self.folder, seed)

    def embedding(self, saved: SavedModel) -> Embedding:
        """A saved model over the ontology as it is now."""
        from marshal_core.neural.instances import InstanceEmbedding

        return InstanceEmbedding(saved.weights, saved.card.data.instances, self._ontology)

    def _digest(self) -> DataDigest:
        return DataDigest.of_ontology(self._ontology)

    def _lines(self, reports: Sequence[ModelReport]) -> tuple[str, ...]:
        figures = reports[0].figures
        return reports[0].verdict, (
            f"Alone, the network is right for {figures['alone']:.1%}. Measured on {figures['judged']:,} "
            "instances, each judged by a network that never saw its category."
        )


class ProcedureModels(Models):
    """The models of the library that these source files hold. Each choice of measures has its own.

    `graphs` is None for a library that is taken to be large enough, where only the status is wanted.
    """

    def __init__(
        self,
        sources: Iterable[Path],
        graphs: Collection[Graph] | None,
        taxonomy: Taxonomy,
        measures: Measures = Measures(),
        names: Sequence[str] = tuple(DEFAULTS.values()),
        pretrain: bool = False,
    ) -> None:
        super().__init__(Subject.PROCEDURES, store.model_folder(sources, measures), names)
        self._tagger = None if measures.words else Tagger.installed()
        self._graphs, self._taxonomy, self._measures, self._pretrain = graphs, taxonomy, measures, pretrain

    def require_enough_data(self) -> None:
        if self._graphs is not None:
            cards.trainable_graphs(self._graphs)

    def training(self, seed: int = 0) -> TrainingRun:
        from marshal_core.neural.procedures import ProcedureTraining
        from marshal_core.retrieval.library import Library

        library = Library(self._matchable(), self._taxonomy, self._measures, self._tagger)
        return ProcedureTraining(library, self.folder, self.names, seed, self._pretrain)

    def stage(self, saved: SavedModel) -> FirstStage:
        """A saved model over the library as it is now."""
        from marshal_core.neural.procedures import saved_stage

        return saved_stage(saved, self._matchable(), self._taxonomy, self._measures, self._tagger)

    def _matchable(self) -> list[Graph]:
        return list(filter(fits, self._graphs or ()))

    def _digest(self) -> DataDigest:
        return DataDigest.of_library(self._matchable(), self._taxonomy, self._tagger)

    def _lines(self, reports: Sequence[ModelReport]) -> tuple[str, ...]:
        queries = max(report.figures["queries"] for report in reports)
        verdicts = (f"{_TITLES.get(report.name, report.name)}. {report.verdict}" for report in reports)
        return *verdicts, f"Measured on {queries} procedures kept out of training."


def library_models(
    paths: WorkspacePaths, ontology: Ontology, graphs: Collection[Graph] | None
) -> ProcedureModels:
    """The default models of a workspace's procedures."""
    measures = Measures()
    with suppress(MarshalError):  # Retrieval tells the user of a faulty file.
        measures = measures_in(paths.folder)
    return ProcedureModels(paths.sources, graphs, dict(ontology.categories), measures)


def needs_graphs(paths: WorkspacePaths, ontology: Ontology) -> bool:
    """Whether the library's status depends on its graphs, which are slow to make."""
    folder = library_models(paths, ontology, None).folder
    trained = any(cards.model_file(folder, name).exists() for name in DEFAULTS.values())
    return trained or len(ontology.procedures) < 2 * cards.FEWEST_EXAMPLES


def cached_embedding(paths: WorkspacePaths, ontology: Ontology) -> Embedding | None:
    """The ontology's network, if the cache has one that can be read. Its status says why not."""
    models = OntologyModels(paths.sources, ontology)
    with suppress(store.NewerFile):
        if saved := models.saved.get(cards.ONTOLOGY_MODEL):
            return models.embedding(saved)
    return None
