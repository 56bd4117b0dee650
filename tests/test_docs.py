import doctest
import re
import shutil
from pathlib import Path

import pytest
import xlsxwriter

from marshal_resources import example_folder

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])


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


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_every_example_works(page, users_files):
    if any(example.startswith(">>>") for example in examples(page)):
        failed, tried = doctest.testfile(str(page), module_relative=False)
        assert (failed, tried > 0) == (0, True)
    for example in examples(page):
        if not example.startswith(">>>"):
            exec(compile(example, page.name, "exec"), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_manual_lists_every_page():
    listed = set(re.findall(r"\]\(([\w/-]+\.md)", (ROOT / "docs/README.md").read_text(encoding="utf-8")))
    assert {ROOT / "docs" / name for name in listed} == {page for page in PAGES if page.name != "README.md"}
