"""The importer's process, which reads files and links their steps."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from msgspec import Struct

from marshal_core.assistant.tasks import Service, TaskState, run_each
from marshal_core.model.ontology import Ontology


class AskImport(Struct, frozen=True):
    """A task for the importer. Its results are the list of files, and then an ImportedFile for each in turn.

    `own` are the workspace's paths, which are not taken from a folder.
    """

    paths: list[Path]
    own: list[Path]
    ontology: Ontology
    any_text: bool = False


def _import(task: TaskState) -> None:
    from marshal_core.authoring.reading.linker import Linker
    from marshal_core.text.encoder import Encoder
    from marshal_core.text.meaning import Meanings
    from marshal_core.workspace.importing import documents_in, read_files

    request = task.request
    task.send(files := documents_in(request.paths, request.own))
    encoder = Encoder.installed()
    linker = Linker(request.ontology, Meanings(encoder) if encoder else None)
    for found in read_files(files, request.ontology, linker.link_all, request.any_text):
        task.send(found)


IMPORTER = Service("importer", "The import", 1, partial(run_each, _import), disposable=True)
