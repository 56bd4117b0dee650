"""A workspace with nothing in it."""

from marshal_core.workspace.workspace import Workspace


def bare_workspace(folder):
    folder.mkdir()
    (folder / "domain.pddl").write_text("(define (domain lab))")
    return Workspace.open([folder])
