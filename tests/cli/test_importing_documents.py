import pytest

from marshal_core.workspace.workspace import Workspace
from tests.helpers.pictures import png
from tests.helpers.program import imported

POWER_OFF = "Power off Node 2 breaker 1 at the Node 2 panel"


@pytest.fixture
def documents(tmp_path):
    (folder := tmp_path / "documents").mkdir()
    (folder / "drain.txt").write_text("Drain\n\n1. Stop the pump\n2. Drain it\n")
    return folder


def reading(marshal, workspace, text, name="job.txt"):
    (document := workspace.parent / name).write_text(text, "utf-8")
    (procedure,) = marshal("import", document, workspace, "--json").json["procedures"]
    return procedure["reading"]


def test_a_folder_goes_into_a_new_workspace_in_spite_of_bad_files(marshal, documents, tmp_path):
    (documents / "old").mkdir()
    (documents / "old/Drain.md").write_text("1. Look\n   ![](../a.png)\n2. Listen ![](b.png)\n")
    (documents / "old/b.png").write_bytes(png())
    for name in ("broken.docx", "~$lock.docx", ".hidden.txt", "scan.xyz"):
        (documents / name).write_bytes(b"\0\1")
    (documents / "stock.txt").write_text("name\tcategory\nv2\tvalve\nv3\tvalve\n")
    done = marshal("import", documents, new := tmp_path / "site/new", "--json")
    assert {row["procedure"]: row["source"] for row in done.json["procedures"]} == {
        "drain": str(documents / "drain.txt"),
        "Drain_2": str(documents / "old/Drain.md"),
    }
    refused = [str(documents / name) for name in ("broken.docx", "scan.xyz", "stock.txt")]
    assert (done.status, [row["source"] for row in done.json["refused"]]) == (1, refused)
    assert all(name in done.err for name in refused)
    workspace = Workspace.open([new])
    assert workspace.pictures.path(workspace.ontology.procedures["Drain_2"].steps[-1].pictures[0]).exists()


def test_no_workspace_is_left_by_a_dry_run_a_failure_or_a_mistyped_file(marshal, documents, tmp_path):
    assert marshal("import", documents, tmp_path / "new", "--dry-run").status == 0
    assert marshal("import", documents, tmp_path / "plant.ttl").status == 2
    assert "no such file" in marshal("import", tmp_path / "typo", tmp_path / "new").err
    (documents / "drain.txt").rename(documents / "drain.docx")
    done = marshal("import", documents, tmp_path / "new")
    assert (done.status, "drain.docx" in done.err) == (2, True)
    assert list(tmp_path.iterdir()) == [documents]


def test_an_empty_file_is_not_called_a_spreadsheet(marshal, documents, tmp_path):
    (documents / "blank.txt").touch()
    (refused,) = marshal("import", documents, tmp_path / "new", "--json").json["refused"]
    assert refused["error"].endswith("There are no steps in this document.")


def test_only_an_empty_folder_becomes_a_workspace(marshal, documents, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    assert marshal("import", documents, empty).status == 0
    assert "holds no ontology" in marshal("import", empty / "procedures", documents).err


def test_a_workspace_inside_the_folder_is_not_imported_into_itself(marshal, documents):
    for _ in range(2):
        done = marshal("import", documents, documents / "workspace", "--json")
        assert (done.status, len(done.json["procedures"])) == (0, 1)


@pytest.mark.parametrize(
    "items",
    [
        ["Open it, then wait"],
        ["Note: it is hot", "Spin", "Wash", "Repeat it"],
        ["Spin", "CAUTION", "Wash", "Warning:"],
        ["If it leaks, close the valve and stop the pump", "Otherwise go on", "Tools:", "2 spanners"],
    ],
)
def test_each_item_of_a_plain_list_is_one_entry(marshal, tmp_path, items):
    text = "Fan, aft\n\n" + "".join(f"{n}. {item}\n" for n, item in enumerate(items, 1))
    entries = reading(marshal, tmp_path / "new", text)
    assert [entry["text"] for entry in entries] == [item.removeprefix("Note: ") for item in items]


def test_an_entry_has_its_kind_status_links_and_verbs(marshal, example):
    text = f"# Job\n## Safing\nWARNING: It is live\n1. {POWER_OFF}\n## Rest\n1. Hum a tune\n"
    entries = reading(marshal, example, text, "job.md")
    assert [entry["kind"] for entry in entries] == ["heading", "warning", "action", "heading", "text"]
    _, warning, action, _, free = entries
    assert (warning["status"], warning["number"], warning["links"]) == ("unchecked", None, [])
    assert (free["status"], free["number"], free["links"]) == ("unchecked", "2", [])
    ((name, _, *things),) = action["links"]
    assert (name, things[:2]) == ("power_off", ["node_2_breaker_1", "node_2_panel"])
    assert action["actions"][0]["words"].startswith("Power")


def test_the_text_shows_each_status_and_reading(marshal, example, tmp_path):
    fetch = "- Fetch ratchet 4\n    do: fetch(flight_engineer_3, ratchet_4, hab_toolbox, node_3)\n"
    (document := tmp_path / "job.procedure").write_text(
        f"Marshal procedure 1\n{fetch * 2}- Hum a tune\n", "utf-8"
    )
    lines = [" ".join(line.split()) for line in marshal("import", document, example).out.splitlines()]
    assert lines[0] == "job: 3 steps, 1 valid, 1 unchecked, 1 invalid"
    assert lines[1:6:2] == ["valid 1 Fetch ratchet 4", "invalid 2 Fetch ratchet 4", "unchecked 3 Hum a tune"]
    assert (lines[2][:7], "hab toolbox" in lines[2]) == ("→ Fetch", True)


def test_without_the_encoder_exact_wording_links_and_nothing_is_downloaded(marshal, example, hub):
    (document := example.parent / "job.txt").write_text(f"1. {POWER_OFF}\n", "utf-8")
    done = marshal("import", document, example, "--json")
    assert done.json["procedures"][0]["reading"][0]["links"][0][0] == "power_off"
    assert (done.status, "marshal encoder download" in done.err, hub.requests) == (0, True, [])


def test_an_import_loads_nothing_that_it_does_not_need(documents, tmp_path):
    loaded = imported("import", documents, tmp_path / "new", "--json")
    assert (tmp_path / "new/procedures/drain.procedure").exists()
    assert not loaded & {"PySide6", "numba", "scipy", "sklearn", "torch", "pint", "huggingface_hub"}


def test_several_files_are_imported_at_once(marshal, documents, tmp_path):
    (other := documents / "fill.md").write_text("1. Fill it\n")
    done = marshal("import", documents / "drain.txt", other, tmp_path / "new", "--json")
    assert [row["procedure"] for row in done.json["procedures"]] == ["drain", "fill"]


@pytest.mark.parametrize("name", ["job.toml", "job.pptx", "job"])
def test_a_format_that_is_not_read_is_refused_by_name(marshal, tmp_path, name):
    (path := tmp_path / name).write_text("name,category\nv2,valve\n")
    done = marshal("import", path, tmp_path / "new")
    assert (done.status, f"import {path.suffix or 'files without'}" in done.err) == (2, True)
    assert not (tmp_path / "new").exists()
    assert marshal("import", path, tmp_path / "new", "--as", "spreadsheet").status == 0
