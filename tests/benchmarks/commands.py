"""Every subcommand, on small and large inputs: python -m tests.benchmarks.commands CORPUS [INPUT...]

Each is timed as a whole process, and then as a call in a process that has its modules loaded, as in a program
that uses the API. Both include opening the workspace. Each has its own copy, and an empty cache at first.
"""

import contextlib
import gc
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from functools import partial
from importlib import import_module
from pathlib import Path

from marshal_core.model.procedures import StepKind, numbers, outline
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.benchmarks.library import large_library
from tests.benchmarks.vocabulary import write_documents


def seconds(words, **environment):
    start = time.perf_counter()
    command = [sys.executable, "-m", "marshal_app", *map(str, words)]
    done = subprocess.run(command, capture_output=True, env=os.environ | environment, check=False)
    assert done.returncode < 2, (words, done.stderr)
    return time.perf_counter() - start


def seconds_as_a_call(words):
    from marshal_app.cli.main import execute

    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said := io.StringIO()):
        status = execute([*map(str, words)], None, partial(import_module, "marshal_app.printing"))
    assert status < 2, (words, said.getvalue())
    return time.perf_counter() - start


def learning(folder):
    yield "import the documents", ("import", folder.with_name("documents"), folder)
    yield "mine", ("mine", folder)
    yield "mine --accept", ("mine", folder, "--accept")
    yield "rules", ("rules", folder)
    yield "reread", ("reread", folder, "--dry-run")
    yield "check", ("check", folder)
    yield "validate", ("validate", folder)
    yield "similar --task", ("similar", folder, "--task", "put in a new battery")
    yield "similar", ("similar", folder, "--to", min(folder.glob("procedures/*.procedure")).stem)
    yield from reviewing(folder)


def reviewing(folder):
    procedures = Workspace.open([folder]).ontology.procedures
    name = next(n for n in sorted(procedures, reverse=True) if not procedures[n].parameters)
    steps = procedures[name].steps
    step = next(numbers(steps)[at] for at, s in outline(steps) if s.kind in (StepKind.ACTION, StepKind.TEXT))
    one = folder, "--procedure", name
    yield "validate one", ("validate", *one)
    for suffix in ("docx", "pdf", "bpmn"):
        yield f"export .{suffix}", ("export", *one, "--to", folder.with_name(f"out.{suffix}"))
    yield "import a returned .docx", ("import", folder.with_name("out.docx"), folder)
    (document := folder.with_name("tidy.txt")).write_text(
        "Tidy\n\n1. Open the cover.\n2. Wipe the fan.\n", "utf-8"
    )
    yield "import one document", ("import", document, folder)
    yield "comment", ("comment", *one, "--step", step, "--text", "Is this still so?")
    new = folder, "--procedure", "tidy"
    yield "review submit", ("review", "submit", *new)
    yield "review waiting", ("review", "waiting", folder)
    yield "review show", ("review", "show", *new)
    yield "review policy", ("review", "policy", folder, "--approvers", "0")
    yield "review approve", ("review", "approve", *new, "--anyway", "--reason", "First issue")
    yield "history", ("history", *new)
    before = {*folder.glob("runs/*")}
    yield "run --start", ("run", folder, "--start", "tidy")
    (run,) = (path.stem for path in {*folder.glob("runs/*.run")} - before)
    for number in (1, 2):
        yield (
            f"run --mark, step {number}",
            ("run", folder, "--run", run, "--mark", "skipped", "--reason", "Clean"),
        )
    yield "run --sign", ("run", folder, "--run", run, "--sign", "--reason", "Nothing to do")
    yield "runs", ("runs", folder)
    yield "runs --to .pdf", ("runs", folder, "--run", run, "--to", folder.with_name("record.pdf"))


def curating(folder):
    ontology = Workspace.open([folder]).ontology
    for verb in ("info", "check", "classify", "propose"):
        yield verb, (verb, folder)
    (terms := folder.with_name("terms.txt")).write_text("heat pump\nspicy topping\nquantum dot\n", "utf-8")
    yield "classify --terms", ("classify", folder, "--terms", terms)
    (sheet := folder.with_name("new.csv")).write_text(
        "name\n" + "".join(f"part {n}\n" for n in range(100)), "utf-8"
    )
    yield "import 100 rows", ("import", sheet, folder, "--dry-run")
    old = shutil.copytree(folder, folder.with_name("old"))
    own = {name for names in ontology.instances.values() for name in names} or ontology.categories
    yield "rename", ("rename", "category", max(own), "renamed", folder)
    yield "diff", ("diff", old, folder)
    yield "export .ttl", ("export", folder, "--to", folder.with_name("all.ttl"))


def inputs(corpus):
    """For each, what lays it out in a folder, and the commands that are run on it."""

    def documents(library, count, folder):
        rows = map(json.loads, (corpus / f"steps/{library}/library.jsonl").read_text("utf-8").splitlines())
        write_documents(list(rows)[:count], folder.with_name("documents"))

    def copy(source, folder):
        shutil.copytree(source, folder, copy_function=shutil.copyfile).chmod(0o755)

    return {
        "30-guides": (partial(documents, "appliances", 30), learning),
        "300-guides": (partial(documents, "media-players", 300), learning),
        "example": (partial(copy, example_folder()), reviewing),
        "10000": (large_library, reviewing),
        "pizza": (partial(copy, corpus / "owl/pizza"), curating),
        "physh": (partial(copy, corpus / "owl/physh"), curating),
        "brick-mortar": (partial(copy, corpus / "large/brick-mortar/source"), curating),
    }


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("inputs", nargs="*")
    parser.add_argument("--processes-only", action="store_true")
    args = parser.parse_args()
    gc.set_threshold(100_000)
    print("| input | command | as a process, s | as a call, s |\n| --- | --- | --- | --- |")
    for name, (lay_out, commands) in inputs(args.corpus).items():
        if args.inputs and name not in args.inputs:
            continue
        rows = {}
        for timer in (seconds,) if args.processes_only else (seconds, seconds_as_a_call):
            with tempfile.TemporaryDirectory() as scratch:
                os.environ["MARSHAL_CACHE"] = str(Path(scratch, "cache"))
                lay_out(folder := Path(scratch, "workspace"))
                for title, words in commands(folder):
                    rows.setdefault(title, []).append(f"{timer(words):.2f}")
        for title, cells in rows.items():
            print(f"| {name} | {title} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
