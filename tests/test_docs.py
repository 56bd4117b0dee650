import doctest
import re
import shutil
from pathlib import Path

import pytest
import xlsxwriter

from marshal_resources import example_folder

ROOT = Path(__file__).parents[1]
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "training/README.md", *MANUAL]
SOURCES = ("core", "marshal_app", "packaging", "resources", "training", "tests/benchmarks")


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def examples(page):
    return re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    """The working folder, with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(example_folder(), "station")
    Path("plant").mkdir()
    Path("plant/domain.pddl").write_text(
        "(define (domain d) (:types pump) (:predicates (running ?p - pump)))"
    )
    Path("plant/problem.pddl").write_text("(define (problem p) (:domain d) (:objects pump_1 - pump))")
    Path("swap.md").write_text("# Swap the pump\n\n1. Stop the pump.\n2. Drain it.\n")
    with xlsxwriter.Workbook("parts.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["name", "category"])
        sheet.write_row(1, 0, ["spare_fan", "rack_fan"])


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=page_name)
def test_every_example_works(page, users_files):
    if any(example.startswith(">>>") for example in examples(page)):
        failed, tried = doctest.testfile(str(page), module_relative=False)
        assert (failed, tried > 0) == (0, True)
    for example in examples(page):
        if not example.startswith(">>>"):
            exec(compile(example, page.name, "exec"), {})


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert page not in MANUAL or target.resolve().is_relative_to(ROOT / "docs"), "not in the wheel"
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_page_that_the_source_names_exists():
    files = [ROOT / "Makefile", *ROOT.glob(".github/workflows/*")]
    files += [file for folder in SOURCES for file in (ROOT / folder).rglob("*.py")]
    named = [
        (file, path, anchor)
        for file in files
        for path, anchor in re.findall(r"(\w[\w/-]*\.md)\b#?([\w-]*)", file.read_text(encoding="utf-8"))
    ]
    assert named
    for file, path, anchor in named:
        found = [folder / path for folder in (file.parent, ROOT) if (folder / path).exists()]
        assert found, f"{file}: {path}"
        assert not anchor or anchor in anchors(found[0]), f"{file}: {path}#{anchor}"


def test_the_manual_lists_every_page_and_shows_every_picture():
    index = ROOT / "docs/README.md"
    listed = re.findall(r"\]\(([\w/-]+\.md)", index.read_text(encoding="utf-8"))
    assert {index, *(index.parent / name for name in listed)} == set(MANUAL)
    text = "".join(page.read_text(encoding="utf-8") for page in MANUAL)
    assert set(re.findall(r"images/([\w.-]+)", text)) == {path.name for path in ROOT.glob("docs/images/*")}


def test_what_the_architecture_quotes_is_in_the_code():
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    excerpts = re.findall(r"(?ms)^```py\n# (\S+)\n(.*?)^```", text)
    assert len(excerpts) == text.count("```py") > 0
    for path, excerpt in excerpts:
        source = {line.strip() for line in (ROOT / path).read_text(encoding="utf-8").splitlines()}
        assert {line.strip() for line in excerpt.splitlines()} - {"..."} <= source, path
    for path in re.findall(r"`((?:marshal_app|tests)/[\w/.]+)`", text):
        assert (ROOT / path).exists(), path
