"""Every subcommand, as a whole process, on a small and a large workspace, and the very first run.

python -m tests.benchmarks.commands CORPUS
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.benchmarks.library import large_library


def seconds(words, **environment):
    start = time.perf_counter()
    command = [sys.executable, "-m", "marshal_app", *map(str, words)]
    done = subprocess.run(command, capture_output=True, env=os.environ | environment, check=False)
    assert done.returncode < 2, done.stderr
    return time.perf_counter() - start


def commands(folder, scratch):
    ontology = Workspace.open([folder]).ontology
    (sheet := scratch / "new.csv").write_text("name\n" + "".join(f"part {n}\n" for n in range(100)), "utf-8")
    name = min(ontology.instances)
    for verb in ("info", "check", "classify", "propose"):
        yield verb, (verb, folder)
    yield "diff", ("diff", folder, folder)
    yield "export", ("export", folder, "--to", scratch / "all.ttl")
    yield "import, 100 rows", ("import", sheet, folder, "--dry-run")
    yield "rename", ("rename", "instance", name, "renamed", folder)
    if ontology.procedures:
        yield "validate", ("validate", folder)
        yield "similar", ("similar", folder, "--to", min(ontology.procedures))
        yield (
            "export, a PDF",
            ("export", folder, "--procedure", min(ontology.procedures), "--to", scratch / "a.pdf"),
        )


def main(corpus, library):
    rows = {}
    for column, source in enumerate((example_folder(), corpus / "large/brick-mortar/source", library), 1):
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(source, Path(scratch, "workspace"), copy_function=shutil.copyfile)
            folder.chmod(0o755)
            for title, words in commands(folder, Path(scratch)):
                cells = rows.setdefault(title, [""] * 4)
                if source == example_folder() and title in ("check", "classify", "propose", "similar"):
                    cells[0] = f"{seconds(words, NUMBA_CACHE_DIR=f'{scratch}/{title}'):.1f}"
                cells[column] = f"{seconds(words):.2f}"
    print("| seconds | example, with kernels to compile | example | brick-mortar | large library |")
    print("|---|---|---|---|---|")
    print(f"| --help (target 0.2) | | {min(seconds(['--help']) for _ in range(3)):.2f} | | |")
    for title, cells in rows.items():
        print(f"| {title} |", " | ".join(cells), "|")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as made:
        main(Path(sys.argv[1]), large_library(Path(made, "library")))
