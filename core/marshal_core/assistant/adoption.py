"""When the ontology's network joins the evidence, when it leaves, and when a model is trained unasked."""

from __future__ import annotations

from typing import NamedTuple

from marshal_core.model.advice import Method
from marshal_core.model.training import ModelState, ModelStatus, Subject

_ADOPTED = "The trained network helps here, so it is now part of the evidence."
_DROPPED = "The trained network is no longer used. Insights says why, under Trained models."
_WAITING = "The network is being trained. Until then, Marshal goes by the other evidence."


class Adoption(NamedTuple):
    """The method to use from now on, a subject to train, and what to tell the user."""

    method: Method
    train: Subject | None = None
    notice: str = ""
    warning: str = ""


class AdoptionPolicy:
    """The latest status of each subject's models, and what follows from each event for the method in use."""

    def __init__(self) -> None:
        self.statuses: dict[Subject, ModelStatus] = {}
        self._rebuilt: set[Subject] = set()

    @property
    def depends_on_edits(self) -> bool:
        """Whether editing could change a status, by outdating a model or by supplying enough data."""
        return any(s.state.trained or s.state is ModelState.TOO_LITTLE for s in self.statuses.values())

    def status_arrived(self, status: ModelStatus, method: Method) -> Adoption:
        """What follows from a new status. Only a change of verdict overrides the user's choice of method."""
        helped = self._state is ModelState.HELPS
        self.statuses[status.subject] = status
        helps = self._state is ModelState.HELPS
        train = None
        if status.state is ModelState.DAMAGED and status.subject not in self._rebuilt:
            self._rebuilt.add(train := status.subject)
        if helps and not helped and method is Method.EVIDENCE:
            return Adoption(Method.COMBINED, train, _ADOPTED)
        if helped and not helps and method is Method.COMBINED:
            return Adoption(Method.EVIDENCE, train, _DROPPED)
        return Adoption(method, train)

    def method_chosen(self, method: Method) -> Adoption:
        """What follows from the user's choice. If it needs a network and there is none, one is trained."""
        if not method.trained or self._state.trained:
            return Adoption(method)
        if self._state is ModelState.TOO_LITTLE:
            return Adoption(Method.EVIDENCE, warning=" ".join(self.statuses[Subject.ONTOLOGY].lines))
        return Adoption(method, Subject.ONTOLOGY, _WAITING)

    def training_unfinished(self, subject: Subject, method: Method) -> Adoption:
        """What follows when training stops or fails. A method that waits for its first network is dropped."""
        waiting = subject is Subject.ONTOLOGY and method.trained and not self._state.trained
        return Adoption(Method.EVIDENCE if waiting else method)

    @property
    def _state(self) -> ModelState:
        status = self.statuses.get(Subject.ONTOLOGY)
        return status.state if status else ModelState.UNTRAINED
