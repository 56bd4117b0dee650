"""The ontology's trained network, for the subcommands that are asked to use it."""

from __future__ import annotations

from marshal_app.cli import models, terminal
from marshal_core.assistant import standings
from marshal_core.model.errors import MarshalError
from marshal_core.model.similarity import Embedding
from marshal_core.neural.instances.cards import SavedInstances, require_enough_instances, saved_instances
from marshal_core.neural.store import model_folder
from marshal_core.workspace.workspace import Workspace


def train(workspace: Workspace, seed: int = 0) -> SavedInstances:
    require_enough_instances(workspace.ontology)
    from marshal_core.assistant import instance_model

    folder = model_folder(workspace.paths)
    models.follow(instance_model.train(workspace.ontology, folder, seed))
    if not (saved := saved_instances(folder)):
        raise MarshalError(f"The trained model cannot be read back from {folder}.")
    return saved


def embedding(workspace: Workspace) -> Embedding:
    """Trained first if the cache has no model that is whole."""
    if not (saved := saved_instances(model_folder(workspace.paths))):
        require_enough_instances(workspace.ontology)
        terminal.warn(["The cache has no usable network for this ontology, so it is trained now."])
        saved = train(workspace)
    elif saved.stale(workspace.ontology):
        terminal.warn(
            ["The ontology has changed much since its network was trained. “marshal train” renews it."]
        )
    return standings.embedding(saved, workspace.ontology)
