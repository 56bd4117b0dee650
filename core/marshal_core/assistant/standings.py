"""What the cache holds for a workspace, and which of it is worth using. Torch is loaded only for that."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from marshal_core.formats.cases import measures_in
from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Measures
from marshal_core.model.ontology import Ontology
from marshal_core.model.similarity import Embedding
from marshal_core.model.training import ModelState, ModelStatus, Subject, WorkspacePaths
from marshal_core.neural import store
from marshal_core.neural.instances import cards
from marshal_core.neural.reports import (
    CHECKPOINT,
    DEFAULTS,
    FEWEST_GRAPHS,
    Saved,
    Snapshot,
    TooLittleData,
    model_file,
    saved_model,
    trainable,
)

if TYPE_CHECKING:
    from marshal_core.retrieval.macfac import FirstStage

_TITLES = {"sgem": "Shortlisting (sGEM)", "sgmn": "Estimating for large procedures (sGMN)"}
_PLAIN_NAMES = {DEFAULTS["sgem"]: "the shortlisting network", DEFAULTS["sgmn"]: "the estimating network"}


def plainly(activity: str) -> str:
    """Without the names that only the command line has a use for."""
    return " ".join(_PLAIN_NAMES.get(word, word) for word in activity.split())


def measures_of(site: WorkspacePaths) -> Measures:
    """The retrieval service tells the user of a faulty file."""
    try:
        return measures_in(site.folder)
    except MarshalError:
        return Measures()


def cache_of(site: WorkspacePaths, subject: Subject) -> Path:
    return store.model_folder(
        site.sources, measures_of(site) if subject is Subject.PROCEDURES else Measures()
    )


def embedding(saved: cards.SavedInstances, ontology: Ontology) -> Embedding:
    from marshal_core.neural.instances.embedding import InstanceEmbedding

    return InstanceEmbedding(saved.weights, saved.card.known, ontology)


def cached_embedding(site: WorkspacePaths, ontology: Ontology) -> Embedding | None:
    try:
        saved = cards.saved_instances(cache_of(site, Subject.ONTOLOGY))
    except store.NewerFile:  # Its standing says so.
        return None
    return embedding(saved, ontology) if saved else None


def ontology_standing(site: WorkspacePaths, ontology: Ontology) -> ModelStatus:
    folder = cache_of(site, subject := Subject.ONTOLOGY)
    try:
        saved, begun = cards.saved_instances(folder), (folder / cards.CHECKPOINT).exists()
    except store.NewerFile as refusal:
        return ModelStatus(subject, ModelState.UNTRAINED, (str(refusal),))
    if saved is None:
        try:
            cards.require_enough_instances(ontology)
        except TooLittleData as lack:
            return ModelStatus(subject, ModelState.TOO_LITTLE, (str(lack),))
        damaged = model_file(folder, cards.NAME).exists()
        return ModelStatus(subject, ModelState.DAMAGED if damaged else ModelState.UNTRAINED, (), begun)
    report = saved.card.report
    method = (
        f"Alone, the network is right for {report.alone:.1%}. Measured on {report.judged:,} instances, "
        "each judged by a network that never saw its category."
    )
    return ModelStatus(subject, _state(saved.stale(ontology), report.helps), (report.verdict, method), begun)


class LibraryModels:
    """The procedure library's models, as the cache has them now."""

    def __init__(self, site: WorkspacePaths) -> None:
        self._site, self._folder = site, cache_of(site, Subject.PROCEDURES)
        try:
            found, self._refusal = {m: saved_model(self._folder, name) for m, name in DEFAULTS.items()}, ""
        except store.NewerFile as refusal:
            found, self._refusal = {}, str(refusal)
        self.saved = {method: saved for method, saved in found.items() if saved}

    def needs_graphs(self, ontology: Ontology) -> bool:
        """Making them is slow, and tells nothing about a large library that has no models."""
        return bool(self.saved) or len(ontology.procedures) < 2 * FEWEST_GRAPHS

    def standing(self, ontology: Ontology, graphs: Collection[Graph] | None) -> ModelStatus:
        subject, begun = Subject.PROCEDURES, (self._folder / CHECKPOINT).exists()
        if self._refusal:
            return ModelStatus(subject, ModelState.UNTRAINED, (self._refusal,))
        lacking = [name for method, name in DEFAULTS.items() if method not in self.saved]
        if lacking and graphs is not None:
            try:
                trainable(graphs)
            except TooLittleData as lack:
                return ModelStatus(subject, ModelState.TOO_LITTLE, (str(lack),))
        if any(model_file(self._folder, name).exists() for name in lacking):
            return ModelStatus(subject, ModelState.DAMAGED, (), begun)
        if not self.saved:
            return ModelStatus(subject, ModelState.UNTRAINED, (), begun)
        now = Snapshot.of(graphs or (), ontology.categories)
        stale = any(saved.stale(now) for saved in self.saved.values())
        reports = {method: saved.card.report for method, saved in self.saved.items()}
        lines = [f"{_TITLES[method]}. {report.verdict}" for method, report in reports.items()]
        lines.append(
            f"Measured on {max(r.queries for r in reports.values())} procedures kept out of training."
        )
        return ModelStatus(
            subject, _state(stale, any(r.helps for r in reports.values())), tuple(lines), begun
        )

    def helpful(self, standing: ModelStatus) -> dict[str, Saved]:
        return {
            m: s for m, s in self.saved.items() if s.card.report.helps and standing.state is ModelState.HELPS
        }

    def stage(self, saved: Saved, ontology: Ontology, graphs: Collection[Graph]) -> FirstStage:
        from marshal_core.neural.stage import saved_stage
        from marshal_core.retrieval.index import library_of

        return saved_stage(saved, library_of(ontology, graphs, measures_of(self._site)))


def _state(stale: bool, helps: bool) -> ModelState:
    return ModelState.STALE if stale else ModelState.HELPS if helps else ModelState.UNHELPFUL
