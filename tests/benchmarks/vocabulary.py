"""From a folder of documents to a mined, linked and checked library: the time, and how much is linked.

python -m tests.benchmarks.vocabulary LIBRARY.jsonl [--first N] [--terms] [--marked MARKED.jsonl]

Each line of a library is {"id", "title", "steps": [{"text"}]}. The first pass starts with an empty cache.
Each pass runs in a new process, so its times include loading. In MARKED, a step that has `actions` is an
instruction, and the share of those that are linked is reported too.
"""

import argparse
import json
import multiprocessing
import os
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from functools import partial
from pathlib import Path


@contextmanager
def timed(times, stage):
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    times[stage] = time.perf_counter() - wall, time.process_time() - cpu


def write_documents(rows, folder):
    folder.mkdir()
    for row in rows:
        steps = (f"{n}. {' '.join(step['text'].split())}\n" for n, step in enumerate(row["steps"], 1))
        (folder / f"{row['id']}.md").write_text(f"# {row['title']}\n\n{''.join(steps)}", encoding="utf-8")


def one_pass(folder, is_first, args, marked):
    """The first pass imports. A later one opens what that imported, and mines and checks it all again."""
    from marshal_core.authoring.reading.linker import import_linker
    from marshal_core.authoring.slips.finder import library_findings
    from marshal_core.authoring.vocabulary.accepting import LABEL, acceptance
    from marshal_core.authoring.vocabulary.mining import mine
    from marshal_core.model.records import Verdict
    from marshal_core.text.tagging.tagger import Tagger
    from marshal_core.workspace.adopting import collect
    from marshal_core.workspace.simulating import world_of
    from marshal_core.workspace.stamps import decision
    from marshal_core.workspace.workspace import Workspace

    times, tagger = {}, Tagger.installed()
    if is_first:
        workspace = Workspace.create(folder / "workspace")
        with timed(times, "import"):
            link = partial(import_linker(workspace.ontology, None).link_all, world=world_of(workspace))
            workspace.history.do("Import", collect(workspace, [folder / "documents"], link).changes)
        workspace.save()
    else:
        with timed(times, "open"):
            workspace = Workspace.open([folder / "workspace"])
    ontology = workspace.ontology
    with timed(times, "read and mine"):
        proposal = mine(ontology, tagger)
    with timed(times, "link"):
        changes, coverage, _ = acceptance(ontology, proposal, tagger, decision(Verdict.DISMISSED))
    with timed(times, "store (on the window's thread)"):
        workspace.history.do(LABEL, changes)
    with timed(times, "find slips"):
        slips = library_findings(ontology)
    times["in all"] = tuple(map(sum, zip(*times.values(), strict=True)))
    print("The first time" if is_first else "After that")
    for stage, (wall, cpu) in times.items():
        print(f"  {stage:32}{wall:7.2f} s, {cpu:7.2f} s of processor time")
    if not is_first:
        print(f"{coverage} ({coverage.linked / coverage.instructions:.3f}); {len(slips)} slips")
        print(dict(Counter(term.kind.value for term in proposal.kept)))
        report(ontology, marked)
        for term in proposal.kept[: 100 * args.terms]:
            print(
                f"{term.kind:9}{term.label}", *(f"/ {variant.spellings[0]}" for variant in term.variants[1:])
            )


def report(ontology, marked):
    from marshal_core.model.procedures import StepKind, outline

    steps = [step for procedure in ontology.procedures.values() for _, step in outline(procedure.steps)]
    print(
        dict(Counter(step.kind.value for step in steps)),
        f"{sum(bool(s.unread) for s in steps)} partly unread",
    )
    orders = {" ".join(step["text"].split()) for row in marked for step in row["steps"] if step["actions"]}
    if kinds := [step.kind for step in steps if step.text in orders]:
        print(f"Of {len(kinds):,} marked ones, {kinds.count(StepKind.ACTION) / len(kinds):.3f} are linked.")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("library", type=Path)
    parser.add_argument("--first", type=int, help="take only so many documents")
    parser.add_argument("--terms", action="store_true", help="list the first 100 terms")
    parser.add_argument("--marked", type=Path)
    args = parser.parse_args()
    rows, marked = (
        [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()] if path else []
        for path in (args.library, args.marked)
    )
    rows = [*rows[: args.first], *marked]
    print(f"{len(rows):,} documents of {sum(len(row['steps']) for row in rows):,} steps")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MARSHAL_CACHE"] = str(Path(scratch, "cache"))
        write_documents(rows, Path(scratch, "documents"))
        for is_first in (True, False):
            arguments = Path(scratch), is_first, args, marked
            process = multiprocessing.get_context("spawn").Process(target=one_pass, args=arguments)
            process.start()
            process.join()


if __name__ == "__main__":
    main()
