"""Approvals in a large library: python -m tests.benchmarks.revisions [COUNT]

The library is that of `library`, with every procedure approved. The baseline opens it before any is.
"""

import sys
import tempfile
from pathlib import Path

from msgspec import structs

from marshal_core.authoring.review.briefings import briefing
from marshal_core.authoring.review.redlines import redline
from marshal_core.authoring.review.waiting import waiting_for
from marshal_core.formats.revisions import FOLDER, SUFFIX, dumps
from marshal_core.model.approval import candidate, standing
from marshal_core.model.changes import SetProcedure
from marshal_core.model.names import Kind
from marshal_core.model.records import Stamp
from marshal_core.model.renaming import Rename
from marshal_core.model.revisions import Act, Record, digest_of, file_stem
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.workspace import Workspace
from tests.benchmarks.library import build, timed

NAME, STAMP = "replace_cold_loop_pump", Stamp("Ann", "2027-01-03")


def approve_all(workspace):
    """Straight to the files, since a save waits for the disk after each."""
    for name in workspace.ontology.procedures:
        if not (folder := workspace.folder / FOLDER / name).exists():
            content = candidate(workspace.ontology, name)
            record = Record(
                Act.APPROVED, STAMP, content.procedure.revision, "", digest_of(content), content, number=1
            )
            folder.mkdir()
            (folder / f"{file_stem(record)}{SUFFIX}").write_text(dumps(record), encoding="utf-8")


def main(count=10_000):
    with tempfile.TemporaryDirectory() as scratch:
        build(folder := Path(scratch, "library"), int(count))
        print(f"| {int(count):,} procedures | seconds | CPU seconds | target |\n| --- | --- | --- | --- |")
        approve_all(timed("baseline: open, with none approved", lambda: Workspace.open([folder])))
        workspace = timed("open, with all approved", lambda: Workspace.open([folder]), "the baseline")
        ontology, do = workspace.ontology, workspace.history.do
        assert timed("one standing", lambda: standing(ontology, NAME)).is_approved
        edited = structs.replace(ontology.procedures[NAME], purpose="Another.")
        timed("begin a draft", lambda: do("Edit", [SetProcedure(NAME, edited)]))
        timed("its redline", lambda: redline(ontology, NAME))
        brief = timed("its briefing", lambda: briefing(world_of(workspace), NAME))
        timed("approve and save", lambda: (do("Approve", [brief.approval(STAMP)]), workspace.save()))
        timed("what waits for me", lambda: waiting_for(ontology, "Bob"))
        timed("rename a tool", lambda: do("Rename", [Rename(Kind.INSTANCE, "ratchet_2", "long_ratchet")]))
        states = timed("every standing", lambda: [standing(ontology, name) for name in ontology.procedures])
        assert all(each.is_approved for each in states)


if __name__ == "__main__":
    main(*sys.argv[1:])
