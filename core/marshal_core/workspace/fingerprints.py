"""Digests of what a result about one procedure rests on, by which a cache tells whether it still holds."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping

from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import StepKind, outline, targets_of
from marshal_core.model.references import references
from marshal_core.model.spans import TargetKind
from marshal_core.workspace.workspace import Workspace

_TITLES = "/titles"  # stands for all titles and parameters. No procedure can have this name.


class Fingerprints:
    """The digests of a workspace that has not been edited since it was opened.

    `ontology` is that of its sources and side files, which every result rests on.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._ontology = workspace.ontology
        self.ontology = hashlib.sha256(b"\0".join(workspace.render().values())).hexdigest()
        headers = workspace.ontology.procedures.headers()
        titles = ascii([(name, headers[name].title, headers[name].parameters) for name in sorted(headers)])
        self._digests = workspace.library.digests | {_TITLES: hashlib.sha256(titles.encode()).hexdigest()}

    def of(self, name: str, needed: Iterable[str] | None = None) -> dict[str, str]:
        """The digests of what a procedure needs. Pass what `needed_by` gave, if it is at hand."""
        return {each: self._digests.get(each, "") for each in needed or needed_by(self._ontology, name)}

    def hold(self, digests: Mapping[str, str] | None) -> bool:
        """Whether there are such digests, and they are as they were."""
        return digests is not None and all(self._digests.get(n, "") == was for n, was in digests.items())


def needed_by(ontology: Ontology, name: str) -> set[str]:
    """A procedure, and those that it calls or refers to, at any depth.

    The words of a call may mean any procedure, so a caller needs all the titles too.
    """
    needed, todo = {name}, [name]
    while todo:
        if procedure := ontology.procedures.get(todo.pop()):
            calls = [step for _, step in outline(procedure.steps) if step.kind is StepKind.CALL]
            found = {to.name for _, _, to in references(procedure) if to.kind is TargetKind.PROCEDURE}
            found.update(*map(targets_of, calls), [_TITLES] if calls else [])
            todo += found - needed
            needed |= found
    return needed
