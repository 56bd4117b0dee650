import pytest

from marshal_core.formats.procedures.text import dumps, loads
from marshal_core.model.procedures import Basis, sole_link
from tests.helpers.workshop import DOMAIN, PROBLEM, SERVICE, do, procedure, step


@pytest.fixture
def site(tmp_path):
    (tmp_path / "domain.pddl").write_text(DOMAIN.replace("MORE", ""), "utf-8")
    (tmp_path / "problem.pddl").write_text(PROBLEM, "utf-8")
    return tmp_path


@pytest.fixture
def validate(marshal, site):
    def validate(text, *options):
        (site / "plan.txt").write_bytes(text.encode())
        return marshal("validate", site, "--procedure", site / "plan.txt", *options)

    return validate


def plan(lines):
    return "".join(f"({line})\n" for line in lines)


@pytest.mark.parametrize(
    "text",
    [
        plan(SERVICE) + "; cost = 9",
        "\ufeff" + plan(SERVICE).upper().replace("\n", "\r\n\r\n"),
        "".join(f"{i % 4 + 1}. ({line})\n" for i, line in enumerate(SERVICE)),
        "".join(f"{i}.5 : ({line}) [ 1.000 ]\n" for i, line in reversed(list(enumerate(SERVICE)))),
        "step " + "".join(f"{i}: ({line}) [1]\n" for i, line in enumerate(SERVICE)),
    ],
)
def test_a_plan_is_read_however_it_is_laid_out(validate, text):
    done = validate(text, "--json")
    assert (done.status, done.json["valid"], done.json["step"]) == (0, True, None)


@pytest.mark.parametrize(
    ("lines", "number", "unmet"),
    [(SERVICE[1:], 1, ["(worker_at ann store)"]), ([], None, ["(serviced pump_a)"])],
)
def test_an_invalid_plan_gives_its_first_failing_step(validate, lines, number, unmet):
    done = validate(plan(lines), "--json")
    assert (done.status, done.json["valid"], done.json["step"], done.json["unmet"]) == (
        1,
        False,
        number,
        unmet,
    )


def test_what_is_no_plan_is_refused_with_its_place(validate, marshal, site):
    done = validate("(refill)\nstop pump_a\n")
    assert done.status == 2
    assert "plan.txt:2:1: Expected an action in parentheses" in done.err
    assert "no file or procedure called “gone”" in marshal("validate", site, "--procedure", "gone").err
    assert "has no procedures" in marshal("validate", site).err


@pytest.mark.parametrize(
    ("section", "valid"),
    [
        ("(:constraints (always (on pump_a)))", None),
        ("(:constraints (preference steady (always (on pump_a))))", True),
        ("(:init (at 5 (locked bay)))", None),
        ("(:init (at 5 (on fan_1)))", True),
    ],
)
def test_only_constraints_and_timed_literals_that_matter_leave_it_unchecked(validate, site, section, valid):
    (site / "problem.pddl").write_text(PROBLEM.replace("(:goal", f"{section} (:goal"), "utf-8")
    done = validate(plan(SERVICE), "--json")
    assert (done.status, done.json["valid"]) == (0, valid)


def test_a_workspaces_procedures_are_checked_and_repaired(marshal, site):
    (folder := site / "procedures").mkdir()
    (folder / "good.procedure").write_text(
        dumps(procedure("stop pump_a", step("text", "Listen."), title="Hush")), "utf-8"
    )
    (folder / "bad.procedure").write_text(
        dumps(procedure("refill", step("text", "Shut", "cover fan_1", basis=Basis.CONFIRMED))), "utf-8"
    )
    assert marshal("validate", site, "--repair").out.splitlines() == [
        "bad: invalid. 2 of 2 steps checked; 1 fault",
        "  Step 2.1 needs fan 1 to be open, but no earlier step sees to that.",
        "  → Insert “Uncover fan 1” before step 2.1",
        "good: 1 of 2 steps checked, 1 not checked; no faults in those",
        "  Not checked (2): It is free text, which is not linked to an action.",
    ]
    assert marshal("validate", site, "--procedure", "hush").status == 0
    answer = marshal("validate", site, "--procedure", folder / "bad.procedure", "--repair", "--json").json
    assert (answer["step"], answer["number"]) == (2, "2.1")
    assert sole_link(loads(answer["repairs"][0]["procedure"]).step((1, 0))).target == "uncover"


def test_nothing_is_valid_while_a_reading_is_assumed(marshal, site):
    (folder := site / "procedures").mkdir()
    job = procedure(do("stop pump_a", text="Kill the pump", basis=Basis.ASSUMED), "uncover pump_a")
    (folder / "job.procedure").write_text(dumps(job), "utf-8")
    done = marshal("validate", site, "--procedure", "job", "--json")
    assert (done.status, done.json["valid"], done.json["unchecked"]) == (0, None, [])
    assert [row["number"] for row in done.json["assumed"]] == ["1", "2"]
    assert marshal("validate", site).out.splitlines() == [
        "job: 0 of 2 steps checked, 2 assumed",
        "  Assumed (1): It was linked by meaning, and nobody has confirmed that.",
        "  Assumed (2): It depends on step 1, which has a reading that is not confirmed.",
    ]


def test_a_procedure_that_cannot_be_read_does_not_pass(marshal, site):
    (folder := site / "procedures").mkdir()
    (folder / "good.procedure").write_text(dumps(procedure("stop pump_a")), "utf-8")
    (folder / "later.procedure").write_text("Marshal procedure 99\n")
    done = marshal("validate", site, "--json")
    assert (done.status, done.json["valid"], done.json["unreadable"]) == (1, False, ["later"])
    assert "later: cannot be read" in marshal("validate", site).out
    assert "newer" in marshal("validate", site, "--procedure", "later", "--json").json["error"]


def test_a_title_that_two_procedures_have_names_neither(marshal, site):
    (folder := site / "procedures").mkdir()
    for name, action in (("a", "stop pump_a"), ("b", "cover fan_1")):
        (folder / f"{name}.procedure").write_text(dumps(procedure(action, title="Hush")), "utf-8")
    done = marshal("validate", site, "--procedure", "hush")
    assert (done.status, "any of a, b" in done.err) == (2, True)
