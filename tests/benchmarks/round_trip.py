"""Exports that come back from a reviewer: python -m tests.benchmarks.round_trip DOCUMENT...

Each document is imported, and exported for Word and as Markdown. A copy of each Word file has one
word replaced in some of its paragraphs, every other one as a tracked change. LibreOffice saves both again.
"""

import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import docx

from marshal_core.formats.procedures.text import dumps
from marshal_core.formats.returns.changes import ReviewerChanges
from marshal_core.formats.returns.sent import read_returned
from marshal_core.workspace.adopting import collect
from marshal_core.workspace.publishing import publish
from tests.helpers.bare_workspace import bare_workspace
from tests.helpers.tracked_changes import replace_word

EDITS, WORD = 6, re.compile(r"\b[A-Za-z]{5,}\b")


def edit(path, target, text, rng):
    """Replace words that the procedure's `text` has once. Returns that text with them replaced."""
    file = docx.Document(path)
    once = {word for word, count in Counter(WORD.findall(text)).items() if count == 1}
    found = [
        (run, rng.choice(words))
        for paragraph in file.element.body.iter("{*}p")
        for run in paragraph.r_lst[-1:]
        if (words := [word for word in WORD.findall(run.text) if word in once])
    ]
    # Marshal's own lines are not the author's words, and may repeat one.
    shown = Counter(WORD.findall(" ".join(p.text for p in file.element.body.iter("{*}p"))))
    found = [(run, word) for run, word in found if shown[word] == 1 and word != "Marshal"]
    for at, (run, word) in enumerate(rng.sample(found, min(EDITS, len(found)))):
        replace_word(run, word, new := f"edit{at}", is_tracked=at % 2 == 0)
        text = re.sub(rf"\b{word}\b", new, text)
    file.save(target)
    return text


def main(*documents):
    with tempfile.TemporaryDirectory() as scratch:
        workspace, out = bare_workspace(Path(scratch, "workspace")), Path(scratch)
        workspace.history.do("", collect(workspace, [*map(Path, documents)]).changes)
        cases, procedures = [], workspace.ontology.procedures
        for name, procedure in procedures.items():
            text = dumps(procedure)
            for suffix in (".md", ".docx"):
                publish(workspace, name, path := out / f"{name}{suffix}")
                cases.append((f"unedited {suffix}", name, path, text))
            edited = out / f"{name}-edited.docx"
            cases.append(("edited .docx", name, edited, edit(path, edited, text, random.Random(name))))
        in_word = [case for case in cases if case[2].suffix == ".docx"]
        profile = f"-env:UserInstallation={(out / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "docx", "--outdir", out / "again"]
        subprocess.run([*command, *(case[2] for case in in_word)], check=True, capture_output=True)
        cases += [(f"{how}, saved again", n, out / "again" / p.name, text) for how, n, p, text in in_word]
        right, slowest = Counter(), 0
        for how, name, path, text in cases:
            began = time.process_time()
            found = ReviewerChanges(returned := read_returned(path), procedures[name])
            slowest = max(slowest, time.process_time() - began)
            is_right = dumps(found.applied(found.changes)) == text and not found.remarks
            if how.startswith("unedited"):
                is_right &= not found.changes and returned.procedure == procedures[name]
            right[how] += is_right
            if not is_right:
                print("wrong:", how, name, [change[:4] for change in found.changes[:8]], found.remarks[:3])
    for how, count in right.items():
        print(f"{how}: {count} of {len(procedures)} right")
    print(f"The slowest took {slowest:.2f} s of CPU to read and compare.")


if __name__ == "__main__":
    main(*sys.argv[1:])
