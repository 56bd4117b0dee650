"""Files that are made to exhaust memory or the stack, and paths that lead out of the workspace."""

import io
import json
import re
import struct
import subprocess
import sys

import pytest
import xlsxwriter

from marshal_core.formats.bpmn.reader import MODEL
from marshal_core.formats.documents.reader import import_document, steps_from_text
from marshal_core.formats.tables.reading import read_sheets
from marshal_core.model.changes import AddCategory
from marshal_core.model.errors import FileError
from marshal_core.model.procedures import outline
from marshal_core.workspace.adopting import adopt
from marshal_core.workspace.workspace import Workspace
from tests.helpers.damage import unzipped, zipped
from tests.helpers.fuzzing import PLANT, word_document, workbook
from tests.helpers.pictures import png
from tests.helpers.samples import on_disk

SHEET, BODY = "xl/worksheets/sheet1.xml", "word/document.xml"
OLE = bytes.fromhex("d0cf11e0a1b11ae1")
READER = """
import json, resource, sys
from pathlib import Path
from marshal_core.formats.cases import read_measures
from marshal_core.formats.tables.reading import read_sheets
from marshal_core.model.errors import FileError
from marshal_core.workspace.adopting import collect
from marshal_core.workspace.journal import read_journal
from marshal_core.workspace.discovery import ONTOLOGY_SUFFIXES
from marshal_core.workspace.workspace import Workspace

plant = Workspace.open([Path(sys.argv[1])])
readers = dict.fromkeys(ONTOLOGY_SUFFIXES, lambda path: Workspace.open([path]))
readers |= dict.fromkeys((".xlsx", ".xls", ".xlsb", ".ods", ".csv"), read_sheets)
readers |= {".toml": read_measures, ".journal": read_journal}
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
for path in map(Path, sys.argv[2:]):
    try:
        readers.get(path.suffix, lambda path: collect(plant, [path]))(path)
    except FileError as error:
        print(json.dumps([error.path.name, error.cause]), flush=True)
"""


def edited(archive, part, old, new):
    parts = unzipped(archive)
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new, 1)})


def stating(archive, size):
    """With each part said to unpack to a size."""
    data = bytearray(archive)
    for entry in re.finditer(b"PK\x01\x02", archive):
        struct.pack_into("<I", data, entry.start() + 24, size)
    return bytes(data)


def filled_at(*addresses):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for address in addresses:
            sheet.write(address, "name")
    return file.getvalue()


def old_workbook(*places):
    """An .xls with a number at each row and column. Its stream's sectors lie in reverse order."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def begin(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def entry(name, kind, child, start, size):
        text = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBxiii36xiQ", text, len(text), kind, -1, -1, child, start, size)

    book = begin(5) + record(0x85, struct.pack("<IHBBc", 37, 0, 1, 0, b"S")) + record(0x0A)
    cells = (record(0x203, struct.pack("<HHHd", *place, 0, 7)) for place in places)
    stream = book + begin(0x10) + b"".join(cells) + record(0x0A)
    head = struct.pack("<8s16x5H10x2i4x4iI", OLE, 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 4096, -2, 0, -2, 0)
    chains = struct.pack("<10i", -3, -2, -2, *range(2, 9))
    folder = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 9, 4096)
    rest = (folder, *(stream[at : at + 512] for at in reversed(range(0, 4096, 512))))
    tables = (head + bytes(4), chains)
    return b"".join([*(t.ljust(512, b"\xff") for t in tables), *(s.ljust(512, b"\0") for s in rest)])


def binary_workbook(*places):
    """An .xlsb with a number at each row and column."""

    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    cells = (record(0, struct.pack("<I13x", r)) + record(5, struct.pack("<IId", c, 0, 7)) for r, c in places)
    sheet = record(0x94, bytes(16)) + record(0x91) + b"".join(cells) + record(0x92) + record(0x82)
    listed = record(0x9C, struct.pack("<3I2sI2s", 0, 1, 1, b"r", 1, b"S")) + record(0x90) + record(0x84)
    link = b'<Relationships><Relationship Id="r" Target="worksheets/sheet1.bin"/></Relationships>'
    return zipped(
        {"xl/workbook.bin": listed, "xl/_rels/workbook.bin.rels": link, "xl/worksheets/sheet1.bin": sheet}
    )


@pytest.mark.parametrize("write", [old_workbook, binary_workbook])
def test_a_binary_workbook_is_measured_from_its_first_filled_row(tmp_path, write):
    (path := tmp_path / "a.xls").write_bytes(write(*((60_000 + n, 200) for n in range(100))))
    [sheet] = read_sheets(path, header_row=0)
    assert [cell.text for cell in sheet.column(0)] == ["7"] * 100


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"\x85\0\x09\0%\0", b"\x2f\0\x09\0\x01\0", "has a password"),
        # Merged cells in a record too short for their count, at which calamine panics.
        (b"\x03\x02\x0e" + bytes(6), b"\xe5\0\x01\0\x01\x99\x09\x09\0", "damaged"),
    ],
)
def test_an_old_workbook_that_is_locked_or_damaged_says_which(tmp_path, old, new, cause):
    (path := tmp_path / "a.xls").write_bytes(old_workbook((0, 0)).replace(old, new))
    with pytest.raises(FileError, match=cause):
        read_sheets(path)


def hostile_files():
    long_string = edited(workbook(), "xl/sharedStrings.xml", b"<t>", b"<t>" + b"a" * 10**6)
    uses = b'<row><c t="s"><v>0</v></c></row>' * 5000
    cell = (
        b'<table:table-cell table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
    )
    row = b'<table:table-row table:number-rows-repeated="1000000">' + cell + b"</table:table-row>"
    chain = {f"t{n}": f"t{n + 1}:a" for n in range(20_000)}
    subjects = "".join(f"s:a{n} a s:B ." for n in range(2000))
    return {
        "far.xlsx": (filled_at("A1", "CV1000000"), "2,000,000 cells"),
        "right.xlsx": (filled_at("XFD1", "XFD100000"), "2,000,000 cells"),
        "far.xls": (old_workbook(*((n, 0) for n in range(100)), (65_535, 1000)), "2,000,000 cells"),
        "far.xlsb": (binary_workbook((0, 0), (1_000_000, 60)), "2,000,000 cells"),
        "cut.xlsb": (
            edited(binary_workbook((0, 0)), "xl/worksheets/sheet1.bin", b"\x82\x01\0", b""),
            "damaged",
        ),
        "bomb.xlsx": (stating(workbook(), 1 << 30), "256 MB when unpacked"),
        "strings.xlsx": (edited(long_string, SHEET, b"</sheetData>", uses + b"</sheetData>"), "256 MB"),
        "repeats.ods": (zipped({"mimetype": b"", "content.xml": row}), "2,000,000 cells"),
        "ragged.csv": ("name" + ",h" * 20_000 + "\na" * 20_000, "2,000,000 cells"),
        "bomb.docx": (stating(word_document(), 1 << 30), "256 MB when unpacked"),
        "false.docx": (stating(word_document(), 10), "not a Word document"),
        "other.docx": (edited(word_document(), BODY, b"wordprocessingml/2006/main", b"x"), "not a Word"),
        "tags.docx": (
            edited(word_document(), BODY, b"<w:body>", b"<w:body>" + b"<w:p/>" * 10**6),
            "XML tags",
        ),
        "table.md": ("|a|b|\n|-|-|\n" * 20_000, "100,000 table cells"),
        "tags.bpmn": (f'<definitions xmlns="{MODEL}">{"<a/>" * 10**6}</definitions>', "XML tags"),
        "values.jsonl": ("{}," * 2_100_000, "JSON values"),
        "long.plan": ("(refill)\n" * 20_001, "20,000 steps"),
        "long.procedure": ("Marshal procedure 1\n" + "- a\n" * 500_000, "500,000 lines"),
        "choices.procedure": ("Marshal procedure 1\n" + "parameter: ?a\n" * 2000, "limit of 100"),
        "words.pddl": ("(define (domain d) (:types " + "a " * 3_000_000, "3,000,000 words"),
        "chain.ttl": (
            "".join(
                f"<c{n}> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <c{n + 1}> ." for n in range(100)
            ),
            "100 levels of categories",
        ),
        "prefix.ttl": (f"@prefix s: <http://e/{'a' * 10**6}#> . {subjects}", "128 MB with its abbreviations"),
        "terms.jsonld": (json.dumps({"@context": chain, "t0": 1}), "limit of 100"),
        "deep.rdf": ("<a>" * 50_000, "limit of 1,000"),
        "deep.toml": (f"version = 1\n[{'a.' * 2000}b]\nweight = 1", "limit of 40"),
        "deep.journal": ("[" * 100_000 + "\n", "cannot be read"),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory.")
def test_what_is_past_a_limit_is_refused_within_a_gigabyte(tmp_path):
    files, paths = hostile_files(), []
    for name, (data, _) in files.items():
        (tmp_path / name).mkdir()
        paths.append(tmp_path / name / name)
        paths[-1].write_bytes(data.encode() if isinstance(data, str) else data)
    command = [sys.executable, "-c", READER, on_disk(tmp_path / "plant", PLANT), *paths]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    causes = dict(map(json.loads, done.stdout.splitlines()))
    assert {
        name: causes.get(name) for name, (_, said) in files.items() if said not in causes.get(name, "")
    } == {}


def test_what_could_not_be_opened_again_is_not_saved(tmp_path):
    workspace = Workspace.open([on_disk(tmp_path, PLANT)])
    workspace.history.do("Chain", [AddCategory(f"c{n}", (f"c{n - 1}",) if n else ()) for n in range(101)])
    with pytest.raises(FileError, match="100 levels"):
        workspace.save()
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == PLANT


def test_a_word_documents_entities_are_not_followed(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hush")
    doctype = f'<!DOCTYPE d [<!ENTITY x SYSTEM "{secret.as_uri()}">]><w:document'.encode()
    data = edited(edited(word_document(), BODY, b"<w:document", doctype), BODY, b"Wait<", b"Wait&x;<")
    (path := tmp_path / "job.docx").write_bytes(data)
    read = repr(import_document(path))
    assert "Wait" in read
    assert "hush" not in read


@pytest.mark.parametrize("route", ["../outside.png", "%2E%2E/outside.png", "{}/outside.png", "link.png"])
def test_an_import_takes_no_picture_from_outside_the_documents_folder(tmp_path, route):
    workspace = Workspace.open([on_disk(tmp_path / "plant", PLANT)])
    (tmp_path / "outside.png").write_bytes(png())
    route = route.format(tmp_path)
    files = {
        "a.md": f"1. Look ![]({route})",
        "a.procedure": f"Marshal procedure 1\n- Look\n  picture: {route}",
    }
    (on_disk(folder := tmp_path / "in", files) / "link.png").symlink_to(tmp_path / "outside.png")
    for name in files:
        assert adopt(workspace, folder / name).steps[0].text == "Look"
    assert workspace.pictures.waiting() == {}


def test_terminal_colours_are_no_part_of_a_step():
    steps = steps_from_text("\x1b[1;32m1.\x1b[0m Stop the \x1b[31mpump\x1b[m\x1b[K\n2. Wait\x07")
    assert [step.text for _, step in outline(steps)] == ["Stop the pump", "Wait"]
