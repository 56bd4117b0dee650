import csv
import zipfile
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
from python_calamine import CalamineWorkbook

from marshal_core.model.errors import FileError
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.names import Kind, Ref
from marshal_core.workspace.export_requests import Exportable
from marshal_core.workspace.exporting import export_findings, suffixes_of

AWKWARD = [
    "=1+1",
    "+cmd",
    "-2",
    "@SUM(A1)",
    " =A1",
    "{=A1}",
    "https://example.org",
    '"><script>x</script>&amp;',
    "007",
]


def write_report(path, findings, title):
    export_findings(SimpleNamespace(name=title, paths=[]), findings, path)


def finding(text):
    evidence = Evidence(text, (text,), (text,), (text,), (text,))
    resolutions = (Resolution(text, ()),) * 2
    return Finding(FindingKind.DUPLICATE, (Ref(Kind.INSTANCE, text),), 0.875, text, (evidence,), resolutions)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, attrs))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("text", AWKWARD)
def test_no_name_becomes_markup(tmp_path, text):
    write_report(plain := tmp_path / "plain.html", [finding("zzz")], "zzz")
    write_report(awkward := tmp_path / "awkward.html", [finding(text)], text)
    assert Page(awkward).tags == Page(plain).tags
    assert Page(awkward).text == Page(plain).text.replace("zzz", text)
    assert Page(plain).text.count("zzz") == 11


def test_the_page_needs_nothing_else(tmp_path):
    write_report(path := tmp_path / "a.html", [finding("p1")], "station")
    links = [value for _, attrs in Page(path).tags for name, value in attrs if name in ("href", "src")]
    assert links == ["#duplicate"]


def test_csv_marks_what_would_be_a_formula_as_text(tmp_path):
    write_report(path := tmp_path / "a.csv", [finding(text) for text in ["pompe_é", *AWKWARD]], "station")
    with path.open(encoding="utf-8-sig", newline="") as file:
        first, *rows = csv.DictReader(file)
    assert (first["Kind"], first["Subject"], first["Confidence"]) == ("Duplicate", "pompe_é", "0.875")
    assert [row["Subject"] for row in rows] == [f"'{text}" for text in AWKWARD[:5]] + AWKWARD[5:]
    assert not [cell for row in rows for cell in row.values() if cell.lstrip()[0] in "=+-@"]


def test_excel_holds_every_name_as_plain_text(tmp_path):
    write_report(path := tmp_path / "a.XLSX", list(map(finding, AWKWARD)), "station")
    with CalamineWorkbook.from_path(path) as book:
        _, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [(row[1], row[3]) for row in rows] == [(text, 0.875) for text in AWKWARD]
    with zipfile.ZipFile(path) as archive:
        sheet = archive.read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet
    assert b"hyperlink" not in sheet


@pytest.mark.parametrize("suffix", suffixes_of(Exportable.FINDINGS))
@pytest.mark.parametrize("findings", [[], [finding("caf\udce9\x01")]])
def test_empty_reports_and_stray_bytes(tmp_path, suffix, findings):
    write_report(path := tmp_path / f"a{suffix}", findings, "station")
    assert path.stat().st_size


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"\.html, \.xlsx, \.csv"):
        write_report(tmp_path / "domain.pddl", [], "station")
    assert not list(tmp_path.iterdir())
