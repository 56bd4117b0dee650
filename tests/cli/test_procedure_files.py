import os
import subprocess
import sys

import pytest

from marshal_core.model.procedures import arguments_of, sole_link
from marshal_core.workspace.workspace import Workspace
from tests.helpers.pictures import png

STEPS = "1. Power off Node 2 breaker 1 at the Node 2 panel\n2. Hum a tune\n"


def procedures(folder):
    return Workspace.open([folder]).ontology.procedures


def test_import_links_a_document_and_keeps_its_pictures(marshal, example, tmp_path):
    (tmp_path / "panel.png").write_bytes(png())
    (document := tmp_path / "Safe it.md").write_text(f"# Safing\n\n{STEPS}   ![](panel.png)\n", "utf-8")
    before = marshal("info", example, "--json").json["procedures"]
    assert marshal("import", document, example, "--dry-run", "--json").json["saved"] == []
    done = marshal("import", document, example, "--json").json
    (row,) = done["procedures"]
    assert (row["procedure"], row["steps"], row["free_text"]) == ("Safe_it", 2, ["2"])
    workspace = Workspace.open([example])
    first, second = workspace.ontology.procedures["Safe_it"].steps
    assert (sole_link(first).target, arguments_of(first)[1:3]) == (
        "power_off",
        ("node_2_breaker_1", "node_2_panel"),
    )
    assert workspace.pictures.path(second.pictures[0]).read_bytes() == png()
    assert marshal("import", document, example, "--json").json["procedures"][0]["procedure"] == "Safe_it_2"
    assert "already" in marshal("import", document, example, "--name", "Safe_it").err
    assert marshal("info", example, "--json").json["procedures"] == before + 2


@pytest.mark.parametrize(
    ("name", "text", "key"),
    [
        ("a.txt", "1.\tStop it, then wait\n2.\tDrain it, then wait\n", "procedures"),
        ("a.txt", "Stop it\nDrain it, slowly\nDry it\n", "procedures"),
        ("a.txt", "name\tcategory\nv2\tvalve\nv3\tvalve\n", "sheets"),
        ("a.txt", "name\nv2\nv3\n", "sheets"),
        ("a.txt", "; cost 1\n(stop v1)\n", "procedures"),
        ("sas_plan", "(stop v1)\n", "procedures"),
        ("a.procedure", "Marshal procedure 1\n- Stop\n", "procedures"),
    ],
)
def test_import_tells_procedures_from_spreadsheets(marshal, plant, tmp_path, name, text, key):
    (tmp_path / name).write_text(text, "utf-8")
    assert key in marshal("import", tmp_path / name, plant, "--json").json


def test_an_exported_plan_imports_as_the_same_actions(marshal, example, tmp_path):
    plan = tmp_path / "job.plan"
    assert marshal("export", example, "--procedure", "make the cold loop SAFE", "--to", plan).status == 0
    assert marshal("import", plan, example).status == 0
    actions = [sole_link(step).target for step in procedures(example)["job"].steps]
    assert actions[-4:] == ["isolate", "take_position", "open_cover", "vent"]


def test_export_says_what_it_needs(marshal, example, tmp_path):
    assert "--procedure" in marshal("export", example, "--to", tmp_path / "a.docx").err
    assert "no procedure" in marshal("export", example, "--procedure", "x", "--to", tmp_path / "a.html").err
    assert ".pdf" in marshal("export", example, "--procedure", "survey_truss", "--to", tmp_path / "a.ttl").err


def test_a_pdf_is_printed_without_a_screen(example, tmp_path):
    bare = {name: value for name, value in os.environ.items() if "QT_" not in name and "DISPLAY" not in name}
    words = ["export", example, "--procedure", "survey_truss", "--to", tmp_path / "a.pdf"]
    subprocess.run([sys.executable, "-m", "marshal_app", *words], env=bare, check=True, capture_output=True)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_a_rename_reaches_the_files_and_is_one_difference_from_git(marshal, example):
    git = ["git", "-C", example, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for words in (["init"], ["add", "."], ["commit", "-m", "a"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    assert marshal("rename", "instance", "cold_loop", "chilled_loop", example).status == 0
    path = example / "procedures/safe_cold_loop.procedure"
    assert "- Isolate the chilled loop at its shutoff valve" in path.read_text("utf-8")
    assert "Take position at the cold loop rack" in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace("takes: 10 min", "takes: 12 min"), "utf-8")
    assert [row["sentence"] for row in marshal("diff", example, "--json").json["differences"]] == [
        "The instance cold_loop seems to have been renamed chilled_loop.",
        "In safe_cold_loop, the duration of step 3.5 changed to “12 min” from “10 min”.",
    ]
