from pathlib import Path

import pytest

from marshal_core.formats.side_files import read_lines, write_lines
from marshal_core.model.changes import AddFact, AddInstance, Recategorise, SetEditing, SetNote
from marshal_core.model.decisions import Decide, standing_decision
from marshal_core.model.errors import FileError
from marshal_core.model.facts import NUMBER, Fact, Literal, Parameter
from marshal_core.model.formulas import Action, Atom, Member
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Decision, Editing, Note, Topic, Verdict
from marshal_core.model.renaming import Rename
from marshal_core.workspace.workspace import Workspace
from tests.helpers.samples import PLANT, SIDE_FILE_1, TYPED, on_disk, opened
from tests.helpers.worlds import fact


def test_version_1_opens_whole_and_keeps_its_statements():
    lines = write_lines(*read_lines(Path("side"), SIDE_FILE_1)).splitlines()
    assert [line for line in lines[1:] if line[:1] not in b"#"] == SIDE_FILE_1.splitlines()[1:]
    ontology = opened(PLANT, {Path("south.ttl.marshal"): SIDE_FILE_1}).ontology
    assert ontology.instances["main"] == ("Booster",)
    assert ontology.categories["Booster"] == ("Pump",)
    assert ontology.predicates["on"].result == (NUMBER,)
    says = Fact("says", ("main", Literal('ça "va"', language="fr")))
    assert set(ontology.facts_about("main")) == {fact("rated main 40"), says}
    assert ontology.actions["start"] == Action((Parameter("?x"),), Member("Pump", "?x"), Atom("on", ("?x",)))
    assert ontology.notes[Ref(Kind.CATEGORY, "Pump")] == Note("Pump", "", ("a b",))
    assert [decision.who for decision in ontology.decisions.values()] == ["ana"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("marshal 3\nanything", 1, "newer Marshal"),
        ("marshal 1\n<<<<<<< HEAD\n", 2, "merge conflict"),
        ("add category A", 1, "does not begin"),
        ("marshal 1\r\n\r\nadd fact a b 7 {}", 3, "cannot be understood"),
        ('marshal 1\nset note category A {"label": 7}', 2, "Expected `str`"),
        ("marshal 1\nset note thing A {}", 2, "cannot be understood"),
        ("marshal 1\nadd instance", 2, "too few"),
    ],
)
def test_a_file_that_cannot_be_read_whole_is_refused(text, line, cause):
    with pytest.raises(FileError, match=cause) as caught:
        opened(TYPED, {Path("problem.pddl.marshal"): text.encode()})
    assert caught.value.line == line


def test_notes_and_decisions_go_into_files_of_their_own_that_leave_when_empty(tmp_path):
    workspace = Workspace.open([on_disk(tmp_path, TYPED)])
    topic = Topic("miscategorised", (Ref(Kind.INSTANCE, "d1"),))
    changes = [
        SetNote(Ref(Kind.CATEGORY, "saw"), Note("Saw")),
        Decide(topic, Decision(Verdict.DISMISSED, "ana", "2031-02-03")),
    ]
    workspace.history.do("edit", changes)
    assert [path.name for path in workspace.save()] == [
        "domain.pddl.marshal",
        "problem.pddl.decisions.marshal",
    ]
    assert standing_decision(Workspace.open([tmp_path / "problem.pddl"]).ontology, topic).who == "ana"
    workspace.history.undo()
    workspace.save()
    assert {path.name for path in tmp_path.iterdir()} == set(TYPED)


def test_changes_follow_their_source_whatever_else_is_open(tmp_path):
    workspace = Workspace.open([on_disk(tmp_path, PLANT)])
    changes = [
        *(SetEditing(name, Editing.PROTECTED) for name in PLANT),
        Recategorise("south:p1", ("Pump",), ("AHU",)),
        Rename(Kind.INSTANCE, "north:p1", "main"),
        AddFact(fact("feeds main hall")),
    ]
    workspace.history.do("edit", changes)
    workspace.save()
    south = Workspace.open([tmp_path / "south.ttl", tmp_path / "schema.ttl"])
    assert south.ontology.instances == {"p1": ("Air_Handler",), "lobby": ("Room",)}
    assert fact("feeds main hall") in Workspace.open([tmp_path / "north.ttl"]).ontology.facts
    south.history.do("edit", [AddInstance("porch", ("Room",)), AddFact(fact("feeds p1 porch"))])
    south.save()
    together = Workspace.open([tmp_path]).ontology
    assert together.instances["south:p1"] == ("AHU",)
    assert fact("feeds south:p1 porch") in together.facts


def test_the_source_may_change_underneath_and_come_back(tmp_path):
    workspace = Workspace.open([on_disk(tmp_path, {"south.ttl": PLANT["south.ttl"]})])
    workspace.history.do(
        "edit", [SetEditing("south.ttl", Editing.PROTECTED), Recategorise("p1", ("Pump",), ("Room",))]
    )
    workspace.save()
    on_disk(tmp_path, {"south.ttl": PLANT["south.ttl"].replace(":p1 ", ":p2 ")})
    workspace = Workspace.open([tmp_path])
    assert workspace.ontology.instances == {"p2": ("Pump",), "lobby": ("Room",)}
    assert "no longer have" in workspace.warnings[0]
    workspace.history.do("edit", [AddInstance("porch")])
    workspace.save()
    on_disk(tmp_path, {"south.ttl": PLANT["south.ttl"].replace("a s:Pump", "a s:Pump, s:Spare")})
    assert set(Workspace.open([tmp_path]).ontology.instances["p1"]) == {"Room", "Spare"}
