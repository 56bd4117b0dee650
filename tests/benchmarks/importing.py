"""A folder of protocols into a new workspace, at two sizes: python -m tests.benchmarks.importing CORPUS

Processor seconds of each stage, beside a floor: what Python alone takes to copy the files.
The larger library is ten copies, each with other words at the end of every step, so that nothing is cached.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from marshal_core.authoring.reading.linker import import_linker
from marshal_core.workspace.adopting import adopted
from marshal_core.workspace.importing import documents_in, linked, read_files
from marshal_core.workspace.workspace import Workspace


def write_library(corpus, folder, copies):
    folder.mkdir()
    for line in (corpus / "steps/lab/library.jsonl").read_text(encoding="utf-8").splitlines():
        protocol = json.loads(line)
        for copy in range(copies):
            ending = f" Use lot {copy}." if copy else ""
            steps = "".join(f"{n}. {step['text']}{ending}\n" for n, step in enumerate(protocol["steps"], 1))
            text = f"{protocol['title']}\n\n{steps}"
            (folder / f"{protocol['id']}_{copy}.txt").write_text(text, encoding="utf-8")


def timed(work):
    start = time.process_time()
    result = work()
    print(f"{time.process_time() - start:.2f}", end="\t", flush=True)
    return result


def measure(folder, workspace):
    def copy():
        for path in sorted(folder.iterdir()):
            (folder.parent / path.name).write_text(path.read_text(encoding="utf-8"), encoding="utf-8")

    def add():
        found = adopted(workspace, files)
        workspace.history.do(found.label, found.changes)
        assert not found.refused

    ontology, link = workspace.ontology, import_linker(workspace.ontology, None).link_all
    print(len(documents_in([folder])), end="\t")
    timed(copy)
    read = timed(lambda: list(read_files(documents_in([folder]), ontology)))
    files = timed(lambda: [linked(file, ontology, link) for file in read])
    timed(add)
    timed(workspace.save)
    print()


def main(corpus, *sizes):
    print("files", "floor", "read", "link", "add", "save", sep="\t")
    for copies in map(int, sizes or (1, 10)):
        with tempfile.TemporaryDirectory() as scratch:
            write_library(Path(corpus), folder := Path(scratch, "documents"), copies)
            measure(folder, Workspace.unwritten(Path(scratch, "workspace")))


if __name__ == "__main__":
    main(*sys.argv[1:])
