from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Procedure
from tests.helpers.user import click, lines


def test_procedures_with_one_title_are_told_apart_wherever_they_are_listed(session, screens):
    session.do("Add", [SetProcedure(name, Procedure(title="Drain")) for name in ("east", "west")])
    click("Procedures")
    assert lines(screens["Procedures"].sidebar.list) == ["Drain (east)", "Drain (west)"]
    session.do("Number", [SetProcedure("west", Procedure(title="Drain", number="P-2"))])
    click("Library")
    assert lines(screens["Library"].list) == ["Drain", "P-2 Drain"]
    session.do("Retitle", [SetProcedure("east", Procedure(title="Fill"))])
    assert lines(screens["Library"].list) == ["Drain", "Fill"]
