import pytest

from marshal_core.workspace.workspace import Workspace
from tests.helpers.guides import filling, guide, guides


@pytest.fixture
def library(tmp_path):
    workspace = Workspace.create(folder := tmp_path / "guides")
    workspace.history.do("Add", filling(guides(rash=guide("wipe fan", "lift board"))))
    workspace.save()
    return folder


def test_a_rule_is_checked_only_while_it_is_required(marshal, library):
    def needs():
        return "needs battery to be disconnected" in marshal("validate", library).out

    first = marshal("rules", library, "--json").json["rules"][0]
    assert (first["state"], first["exceptions"], needs()) == (
        "proposed",
        [{"procedure": "rash", "step": "2"}],
        False,
    )
    assert "[required]" in marshal("rules", library, "--accept", 1).out
    assert "(disconnected battery)" in (library / "domain.pddl").read_text("utf-8")
    assert needs()
    marshal("rules", library, "--decline", 1)
    assert (marshal("rules", library, "--json").json["rules"][0]["state"], needs()) == ("declined", False)


@pytest.mark.parametrize(
    ("options", "message"), [(("--accept", 1, 99), "no rule 99"), (("--accept", 1, "--decline", 1), "twice")]
)
def test_a_wrong_number_saves_nothing(marshal, library, options, message):
    before, done = (library / "domain.pddl").read_bytes(), marshal("rules", library, *options)
    assert (done.status, message in done.err, (library / "domain.pddl").read_bytes()) == (2, True, before)


def test_a_workspace_without_procedures_says_what_a_rule_needs(marshal, plant):
    assert "No rule was found" in marshal("rules", plant).out
