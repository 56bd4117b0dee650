"""Importing documents, against LibreOffice: python -m tests.benchmarks.documents [FOLDER]

It needs soffice and pdftotext, and has three parts, which --only chooses from.

shown:  LibreOffice prints generated Word documents, and those of the folder, with their changes accepted.
        What it shows is compared with what Marshal keeps or lists, from the Word file and from the PDF.
styled: The roles in procedures of several house styles are scored, from Word and from PDF.
long:   Documents of 50 and of 500 pages are timed.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import Counter
from pathlib import Path

import docx
import pypdfium2

from marshal_core.formats.documents.markers import split_marker
from marshal_core.formats.documents.original import Role
from marshal_core.formats.documents.reader import import_document
from marshal_core.model.procedures import StepKind, full_text, outline
from tests.benchmarks.styled_documents import SOURCES, passages, write_styled
from tests.helpers.traced_documents import WORD, Generated, kept_text, listed_text

GENERATED = 40
SECTIONS_A_PAGE = 1.3


def convert(files, kind, folder):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, *files]
    subprocess.run(command, check=True, capture_output=True)
    return [folder / f"{file.stem}.{kind}" for file in files]


def printed(files, folder):
    """Each file as a PDF, with what LibreOffice takes for tracked deletions taken out."""
    for flat in (flats := convert(files, "fodt", folder)):
        text = flat.read_text("utf-8")
        for name in re.findall(r'text:id="(\w+)">\s*<text:deletion>', text):
            deleted = rf'<text:change-start text:change-id="{name}"/>.*?"{name}"/>'
            text = re.sub(deleted, lambda found: re.sub(r">[^<]+", ">", found[0]), text)
        changes = r"<text:tracked-changes.*?</text:tracked-changes>|<text:change(?:-start|-end)? [^>]*/>"
        flat.write_text(re.sub(changes, "", text, flags=re.DOTALL), "utf-8")
    return convert(flats, "pdf", folder)


def shown(pdf):
    return subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True)


def bare_words(text):
    return set(re.findall(r"q\d+z", text))


def compare_generated(folder):
    files = [folder / f"generated-{seed}.docx" for seed in range(GENERATED)]
    for seed, file in enumerate(files):
        file.write_bytes(Generated(1000 + seed, 30).data)
    n = Counter()
    for file, pdf in zip(files, printed(files, folder), strict=True):
        text, word, page = shown(pdf), import_document(file), import_document(pdf)
        seen = bare_words(text)
        n["words shown"] += len(seen)
        for name, document in (("Word", word), ("PDF", page)):
            n[f"{name}: neither kept nor listed"] += len(
                seen - bare_words(kept_text(document) + listed_text(document))
            )
            n[f"{name}: kept and not shown"] += len(bare_words(kept_text(document)) - seen)
        # Without the Symbol font, LibreOffice prints µ as a private sign, which Marshal marks as unknown.
        kept = [set(WORD.findall(re.sub("[μ\uf06d]", "µ", kept_text(each)))) for each in (word, page)]
        furniture = bare_words(
            " ".join(line for each in (word, page) for line in each.left_out if "headers" in line)
        )
        n["exponents, symbols or strokes read otherwise from the PDF"] += len(
            bare_words(" ".join(kept[0] ^ kept[1])) - furniture
        )
        for each in word.original:
            beside = each.role is Role.STEP and re.search(r"\w", each.marker) and WORD.search(each.text)
            opening = beside and re.escape(each.text[: beside.start()] + bare_words(beside[0]).pop())
            if opening and (label := re.search(rf"(?m)^[\f ]*(\S+) +{opening}", text)):
                n["list numbers"] += 1
                # Word shows "legal" numbering all in digits. LibreOffice 7.4 keeps the numerals.
                legal = label[1].count(".") == 2 and label[1].split(".")[1:] == each.marker.split(".")[1:]
                n[f"list numbers that differ{' in legal numbering' * legal}"] += label[1] != each.marker
    for name, count in n.items():
        print(f"{name}: {count:,}")


def characters(text):
    return Counter(c for c in unicodedata.normalize("NFKC", text).casefold() if c.isalnum())


def compare_real(corpus, folder):
    """Letters and digits. A page's number, a repeated header and a signal word count as missing."""
    files = [Path(shutil.copy(file, folder)) for file in sorted(corpus.glob("*.docx"))]
    pairs = [
        *zip(files, printed(files, folder), strict=True),
        *((pdf, pdf) for pdf in sorted(corpus.glob("*.pdf"))),
    ]
    for file, pdf in pairs:
        document, seen = import_document(file), characters(shown(pdf))
        markers = " ".join(each.marker for each in document.original)
        missing = seen - characters(kept_text(document) + listed_text(document) + markers)
        print(f"{file.name}: {missing.total()} of {seen.total():,} characters missing")


def letters(text):
    return re.sub(r"[\W_]", "", text.lower())


def score_styled(source, document):
    """Counts of the passages by label and by outcome. One that is split counts by any of its parts."""
    steps = [(step.kind, letters(full_text(step))) for _, step in outline(document.procedure.steps)]
    kept, n = letters(kept_text(document) + listed_text(document)), Counter()
    for label, setting, text in passages(source):
        cells = re.split(";|//", text) if setting in ("row", "table") else [text]
        words = split_marker(next((cell for cell in cells if len(cell.split()) > 3), cells[0]).strip())[1]
        if not (said := letters(re.sub(r"^(?i:warning|caution|danger|note|tip)\b", "", words))):
            continue
        own = {
            kind
            for kind, each in steps
            if said == each or (len(min(said, each, key=len)) > 20 and (said in each or each in said))
        }
        is_step = StepKind.TEXT in own
        right = {"+": is_step, "-": not is_step, "!": bool(own & {StepKind.WARNING, StepKind.CAUTION})}[label]
        n.update({label: 1, f"{label} right": right, "all": 1, "kept": said in kept})
        if not (right and said in kept):
            print(f"    {source.stem}: {label} {words[:70]}")
    return n


def compare_styled(folder):
    for source in SOURCES:
        write_styled(source, folder / f"{source.stem}.docx")
    files = [folder / f"{source.stem}.docx" for source in SOURCES]
    for name, own in (("Word", files), ("PDF", convert(files, "pdf", folder))):
        n = sum(map(score_styled, SOURCES, map(import_document, own)), Counter())
        print(
            f"{name}: found {n['+ right']} of {n['+']}, false {n['-'] - n['- right']} of {n['-']},",
            f"warnings {n['! right']} of {n['!']}, kept {n['kept']} of {n['all']}",
        )


def write_long(stem, pages):
    chooser, document, lines = random.Random(0), docx.Document(), ["# Plant manual"]
    document.add_heading("Plant manual", 0)
    for part in range(int(pages * SECTIONS_A_PAGE)):
        document.add_heading(heading := f"Loop {part}")
        about = f"Loop {part} carries warm water to the benches in room {part}. It is drained each spring."
        document.add_paragraph(about)
        document.add_paragraph(warning := f"WARNING: The pipes of loop {part} stay hot for an hour.")
        lines += ["", f"## {heading}", "", about, "", warning, ""]
        for number in range(1, 11):
            verb, amount = chooser.choice(("Add", "Drain", "Pump", "Weigh")), f"{chooser.randrange(900)} mL"
            rest = (
                f" of the rinse through valve {chooser.randrange(9999)}, and wait until its gauge is steady."
            )
            step = document.add_paragraph(f"{verb} ", "List Number")
            step.add_run(amount).bold = True
            step.add_run(rest)
            lines.append(f"{number}. {verb} **{amount}**{rest}")
        rows = [
            ("Valve", "Torque", "Seal"),
            *((f"V{n}", f"{chooser.randrange(50)} Nm", "PTFE") for n in range(4)),
        ]
        for row, texts in zip(document.add_table(5, 3, "Table Grid").rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
        lines += ["", *(" | ".join(row) for row in (rows[0], ("-",) * 3, *rows[1:]))]
    document.save(stem.with_suffix(".docx"))
    stem.with_suffix(".md").write_text("\n".join(lines), "utf-8")


def time_long(folder):
    for pages in (50, 500):
        write_long(stem := folder / f"long-{pages}", pages)
        start = time.perf_counter()
        (pdf,) = convert([stem.with_suffix(".docx")], "pdf", folder)
        print(
            f"{len(pypdfium2.PdfDocument(pdf))} pages; LibreOffice takes {time.perf_counter() - start:.1f} s"
        )
        for suffix in (".docx", ".md", ".pdf"):
            file, start = stem.with_suffix(suffix), time.process_time()
            import_document(file)
            reading, start = time.process_time() - start, time.perf_counter()
            command = [sys.executable, "-m", "marshal_app", "import", file, folder / f"{pages}{suffix[1:]}"]
            subprocess.run(command, check=True, capture_output=True)
            print(
                f"  {suffix}: read in {reading:.2f} s of CPU; the command {time.perf_counter() - start:.1f} s"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--only", choices=("shown", "styled", "long"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.only in (None, "shown"):
            compare_generated(Path(scratch))
            if arguments.folder:
                compare_real(arguments.folder, Path(scratch))
        if arguments.only in (None, "styled"):
            compare_styled(Path(scratch))
        if arguments.only in (None, "long"):
            time_long(Path(scratch))
