from functools import partial

import pytest

from marshal_app import printing
from marshal_core.formats.procedures.text import loads
from marshal_core.formats.runs import dumps
from marshal_core.model.changes import SetProcedure
from marshal_core.workspace.workspace import Workspace
from tests.helpers.worksite import PUMP_TEST, as_plan, carried_out, job, worksite

NAMES = ["sas_plan", "b.plan", "c.txt", "d.pddl", "e.run", "deep/f.plan.2", "deep/g"]


@pytest.fixture
def site(tmp_path):
    return worksite(tmp_path / "site").folder


@pytest.fixture
def logs(tmp_path, site):
    """Seven plans, of which the first four go untethered inside, and a run file."""
    (tmp_path / "logs/deep").mkdir(parents=True)
    for n, name in enumerate(NAMES):
        plan = as_plan(job(n, ["tether"]) if n < 4 else job(n, outside=True))
        (tmp_path / "logs" / name).write_text(
            f"; by Marshal's users\n{plan.upper() if n % 2 else plan}", "utf-8"
        )
    run = carried_out(Workspace.open([site]).ontology, job(7, outside=True))
    (tmp_path / "logs/monday.txt").write_text(dumps(run), encoding="utf-8")
    return tmp_path / "logs"


def drifts(done):
    found = (finding for finding in done.json["findings"] if finding["kind"] == "drift")
    return [(finding["action"], finding["condition"], finding["context"]) for finding in found]


def test_check_learns_from_a_folder_whatever_its_files_are_called(marshal, site, logs):
    (logs / "README.md").write_text("These are May's runs.")
    (logs / ".DS_Store").write_bytes(b"\0\1")
    done = marshal("check", site, "--runs", logs, "--json", "--fail-on", "drift")
    assert (done.status, drifts(done)) == (1, [("open", "(tethered ?c)", "(inside ?c)")])
    (warning,) = done.err.splitlines()
    assert "README.md" in warning
    assert drifts(marshal("check", site, "--json")) == []
    assert not (site / "runs").exists()


def test_imported_plans_are_the_workspaces_own_runs(marshal, site, logs):
    marshal("import", logs, site, "--as", "run", "--dry-run")
    assert not (site / "runs").exists()
    done = marshal("import", logs, site, "--as", "run", "--json")
    assert sorted(run["despite"] for run in done.json["runs"]) == [0] * 4 + [1] * 4
    assert marshal("import", logs / "b.plan", site, "--as", "run").status == 0
    assert len(list((site / "runs").iterdir())) == 9
    assert drifts(marshal("check", site, "--json")) == [("open", "(tethered ?c)", "(inside ?c)")]


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ("(fly ann)", "no such action"),
        ("(tether zed)", "no such instance"),
        ("(tether ann bob)", "2 arguments; it takes 1"),
        ("", "no step"),
    ],
)
def test_a_folder_without_one_usable_run_is_an_error(marshal, site, tmp_path, plan, cause):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/a.plan").write_text(plan, "utf-8")
    done = marshal("check", site, "--runs", tmp_path / "logs")
    assert done.status == 2
    assert cause in done.err


def test_a_missing_folder_is_an_error(marshal, site, tmp_path):
    done = marshal("check", site, "--runs", tmp_path / "gone")
    assert done.status == 2
    assert "no such file or folder" in done.err


def test_a_run_is_carried_out_signed_corrected_and_handed_in(marshal, tmp_path, qapp):
    site = worksite(tmp_path / "shop")
    site.history.do("Write", [SetProcedure("test", loads(PUMP_TEST))])
    site.save()
    assert "Fill in “Serial number”" in marshal("run", site.folder, "--start", "test").err
    started = marshal("run", site.folder, "--start", "test", "--field", "serial number=A7", "--json").json
    assert (started["approved"], started["due"][0]["step"]) == (False, "step 1")
    run = partial(marshal, "run", site.folder, "--run", name := started["name"])
    run("--mark", "done")
    assert "still due" in run("--sign").err
    run("--mark", "done")
    assert "of the wait of 10 min" in run("--mark", "done").err
    run("--mark", "despite", "--reason", "It had cooled")
    run("--mark", "done", "--value", "15", "--witness", "XYZ")
    run("--mark", "done", "--value", "T-1")
    assert run("--sign", "--json").json["sealed"]
    assert "cannot be changed" in run("--resume").err
    assert (
        "“15 kPa” should be “16”"
        in run("--correct", "--step", "4", "--value", "16", "--reason", "Misread").out
    )
    assert marshal("runs", site.folder, "--values", "--json").json["values"][0][3] == 16
    assert (
        marshal("runs", site.folder, "--run", name, "--to", tmp_path / "a.pdf", printing=printing).status == 0
    )
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    file = site.folder / f"runs/{name}.run"
    file.write_bytes(file.read_bytes().replace(b"value: 15", b"value: 14"))
    listed = marshal("runs", site.folder)
    assert (listed.status, "Altered since it was sealed" in listed.out) == (1, True)


@pytest.mark.parametrize(
    "words",
    [
        "run --run first --value 22",
        "run --run first --stop --witness BC",
        "run --run first --mark done --field Serial=A17",
        "run --run first --choice pump=pump_a",
        "run --run first --reason Loose",
        "export --to all.ttl --revision 1",
        "history --procedure test --revision 1",
        "review approve --procedure test --approvers 0",
        "review approve --procedure test --to Bob",
        "comment --procedure test --step 1",
    ],
)
def test_an_option_that_would_do_nothing_is_refused(marshal, site, words):
    done = marshal(*words.split(), site)
    assert (done.status, f"{words.split()[-2]} does nothing without" in done.err) == (2, True)
