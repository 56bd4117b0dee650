"""Kill a process that edits and saves, at a random moment, and see what the next start finds."""

import hashlib
import multiprocessing
import os
import random
import sys
import time
from contextlib import suppress

from msgspec import structs

from marshal_core.authoring.review.briefings import briefing
from marshal_core.model.changes import SetProcedure
from marshal_core.model.edits import Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.ledger import folder_of, records_in
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure, Step
from marshal_core.model.threads import StartThread, on_term
from marshal_core.workspace.journal import Journal, discard_journal, is_news, journals, read_journal, restore
from marshal_core.workspace.simulating import world_of
from marshal_core.workspace.workspace import Workspace
from tests.helpers.editing import content, edit_at_random
from tests.helpers.reviewing import by


def digest(ontology):
    rows = (
        f"{table} {key!r} {sorted(value) if isinstance(value, set) else value!r}"
        for table, rows in content(ontology).items()
        if table is not Table.RECORDS  # It has only those since opening.
        for key, value in rows.items()
    )
    records = [f"{name} {records_in(ontology, folder_of(ontology, name))}" for name in ontology.procedures]
    return hashlib.sha256("\n".join(sorted([*rows, *records])).encode(errors="replace")).hexdigest()


def work(workspace, save, rng, reports, pause=lambda: None):
    """Reports each state before the journal hears of it, and again once the step is complete."""
    history = workspace.history
    tell = history._tell
    history._tell = lambda edits: (reports.send(("begun", digest(workspace.ontology))), tell(edits))
    while True:
        reports.send(("complete", digest(workspace.ontology)))
        pause()
        if (luck := rng.random()) < 0.15:
            reports.send(("saving", None))
            save()
        elif luck < 0.4:
            rng.choice([history.undo, history.undo, history.redo])()
        elif luck < 0.5:
            old = workspace.ontology.procedures.get(name := f"job{rng.randrange(3)}", Procedure("A job"))
            steps = (*old.steps[-3:], Step(text=f"Step {rng.random()}"))
            history.do("Type", [SetProcedure(name, structs.replace(old, steps=steps))])
        elif luck < 0.6 and (names := sorted(workspace.ontology.procedures)):
            name, stamp = rng.choice(names), by(rng.choice(["Ann", "Bob"]))
            with suppress(ChangeError):
                approval = briefing(world_of(workspace), name).approval(stamp, "")
                history.do(
                    "Review", [approval, StartThread(on_term(Ref(Kind.PROCEDURE, name)), stamp, "Done.")]
                )
        else:
            edit_at_random(workspace, rng, 1, annotate=True)


def headless(folder, state, seed, reports):
    os.environ["MARSHAL_STATE"] = state
    Journal(workspace := Workspace.open([folder]))
    work(workspace, workspace.save, random.Random(seed), reports)


def kill_once(victim, folder, seed, longest):
    """Returns whether the kill came during a save. Fails if a file is damaged or a completed step is lost."""
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    if sys.platform != "win32":
        context.set_forkserver_preload([victim.__module__])
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=victim, args=(folder, os.environ["MARSHAL_STATE"], seed, theirs))
    process.start()
    theirs.close()
    reports = [ours.recv()]
    time.sleep(random.Random(seed).random() * longest)
    process.kill()
    process.join()
    with ours:
        try:
            while True:
                reports.append(ours.recv())
        except (EOFError, OSError):
            last = max(place for place, (kind, _) in enumerate(reports) if kind == "complete")

    workspace = Workspace.open([folder])
    assert list(folder.rglob(".*marshal-*")) == []
    (journal,), windows = journals(workspace)
    if is_news(workspace.ontology, left := read_journal(journal)):
        restore(workspace, left)
    discard_journal(journal)
    assert (windows, workspace.library.faults) == (0, {})
    assert digest(workspace.ontology) in [state for _, state in reports[last:]]
    workspace.save()
    assert digest(Workspace.open([folder]).ontology) == digest(workspace.ontology)
    return reports[-1][0] == "saving"
