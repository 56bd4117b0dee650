from threading import Event

import pytest

from marshal_app.ui.shell.settings import WindowSettings
from marshal_core.formats.tables.importing import plan_import
from marshal_core.model.changes import AddInstance
from marshal_core.model.names import Kind, Ref
from marshal_core.model.renaming import Rename
from marshal_core.workspace.exporting import export
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.user import (
    PROBLEM,
    answering,
    click,
    click_row,
    command,
    control,
    drop,
    fill,
    front,
    lines,
    misfiled,
    press,
    settle,
    wait_until,
    words,
    write,
)
from tests.helpers.worlds import fact


def palette(title):
    return lambda: (write(title), press("Return"))


def in_folder(folder):
    return lambda: (fill("Folder", str(folder)), press("Return"))


@pytest.mark.parametrize(
    ("answer", "closed", "saved"), [("Cancel", False, False), ("Discard", True, False), ("Save", True, True)]
)
def test_closing_with_unsaved_work_asks(window, session, plant, answer, closed, saved):
    session.do("Add", [AddInstance("spare", ("pump",))])
    assert window.isWindowModified()
    with answering(answer):
        press("Ctrl+W")
    assert (window.bench is None) == closed
    assert ("spare" in Workspace.open([plant]).ontology.instances) == saved


def test_a_file_changed_outside_is_overwritten_only_on_request(window, session, plant):
    session.do("Add", [AddInstance("spare", ("pump",))])
    (plant / "problem.pddl").write_text(PROBLEM + "; theirs\n", "utf-8")
    with answering("Cancel"):
        assert not window.files.save()
    assert "theirs" in (plant / "problem.pddl").read_text("utf-8")
    assert "Changed outside" in words(window.banner)
    with answering("Overwrite"):
        press("Ctrl+S")
    assert "spare" in (plant / "problem.pddl").read_text("utf-8")
    assert not window.isWindowModified()


def test_a_broken_file_says_where_and_leaves_the_open_workspace(window, session, tmp_path):
    (broken := tmp_path / "broken.pddl").write_text("(define (domain d)\n  (:types a)))")

    def read():
        assert "broken.pddl:2:" in words(front())
        click("Close")

    with answering(read):
        window.files.open([broken])
    assert window.files.session is session


def test_recent_workspaces_are_remembered(window, session, plant):
    press("Ctrl+W")
    assert WindowSettings.load().recent == [[str(plant)]]
    click_row(control("Recent workspaces"), (plant,))
    assert "pump_1" in window.files.session.ontology.instances


def test_the_example_is_saved_as_a_copy(window, scripted, tmp_path):
    before = {path: path.read_bytes() for path in example_folder().iterdir() if path.is_file()}
    click("Open the example")
    window.activateWindow()
    settle()
    window.files.session.do("Add", [AddInstance("my_own")])
    with answering(in_folder(tmp_path / "mine")):
        press("Ctrl+S")
    assert "my_own" in Workspace.open([tmp_path / "mine"]).ontology.instances
    assert {path: path.read_bytes() for path in example_folder().iterdir() if path.is_file()} == before


def test_an_ontology_is_built_from_nothing_by_keyboard(window, scripted, tmp_path):
    with answering(in_folder(tmp_path / "new")):
        press("Ctrl+N")
    with answering(lambda: (write("Check valve"), press("Return"))):
        press("Ctrl+Shift+N")

    def declare():
        write("rated at")
        fill("Category of argument 1", "check valve")
        click("Remove argument 2")
        control("Value").setFocus()
        press("Down")
        click("Create")

    with answering(palette("new predicate"), declare):
        press("Ctrl+K")
    press("Ctrl+I")
    write("CV 1")
    fill("Predicate", "rated at")
    press("Return")
    write("12")
    press("Return", "Ctrl+Return", "Ctrl+S")
    saved = Workspace.open([tmp_path / "new"]).ontology
    assert saved.instances == {"CV_1": ("Check_valve",)}
    assert list(saved.facts) == [fact("rated_at CV_1 12")]
    assert saved.notes[Ref(Kind.CATEGORY, "Check_valve")].label == "Check valve"


def test_a_spreadsheet_is_previewed_remapped_and_imported_in_one_step(window, session, tmp_path, choose_file):
    sheet = tmp_path / "stock.csv"
    sheet.write_text("Stock list\n\nName;Type;Flow;Shelf\npump_20;pump;1,5;A\nodd one;;;B\n", "utf-8")
    choose_file("getOpenFileName", (str(sheet), ""))

    def remap():
        preview = control("What will happen")
        assert any("shelf" in line for line in lines(preview))
        control("Meaning of Shelf").setFocus()
        press("End")
        wait_until(lambda: not any("shelf" in line for line in lines(preview)))
        assert session.history.done == []
        click("Import")

    with answering(remap):
        press("Ctrl+Shift+I")
    assert list(session.ontology.facts_about("pump_20")) == [fact("flow pump_20 1.5")]
    assert session.ontology.instances["odd_one"] == ()
    assert len(session.history.done) == 1
    assert window.bench.current.title == "Review"


def test_exports_take_the_chosen_format(session, tmp_path, choose_file):
    session.assistant.find(misfiled("valve_7", "pump", "valve"))
    choose_file("getSaveFileName", (str(tmp_path / "report"), "CSV table (*.csv)"))
    command("export the findings")
    assert "valve_7 is no pump." in (tmp_path / "report.csv").read_text("utf-8-sig")
    choose_file("getSaveFileName", (str(tmp_path / "plant.ttl"), "RDF as Turtle (*.ttl)"))
    with answering(palette("export the ontology"), "Close"):  # RDF holds no actions, and Marshal says so.
        press("Ctrl+K")
    assert Workspace.open([tmp_path / "plant.ttl"]).ontology.instances == session.ontology.instances


def test_what_changed_and_the_source_show_unsaved_work(session):
    session.do("Rename", [Rename(Kind.INSTANCE, "pump_1", "main_pump")])

    def changes():
        assert lines(control("Changes")) == ["The instance pump_1 was renamed main_pump."]
        press("Esc")

    def source():
        control("File").setFocus()
        press("Down")
        assert control("The file's text").toPlainText() == PROBLEM.replace("pump_1 ", "main_pump ").replace(
            "pump_1)", "main_pump)"
        )
        press("Esc")

    with answering(changes):
        press("Ctrl+D")
    with answering(source):
        press("Ctrl+U")


def test_a_dropped_spreadsheet_is_imported(window, session, tmp_path):
    (sheet := tmp_path / "Stock.CSV").write_text("Name,Type\npump_20,pump\n")
    with answering("Import"):
        drop(window, sheet)
    assert window.files.session.ontology.instances["pump_20"] == ("pump",)


def test_a_dropped_procedure_opens_in_its_workspace(window, scripted):
    drop(window, example_folder() / "procedures/survey_truss.procedure")
    assert "survey_truss" in window.files.session.ontology.procedures


def test_typing_goes_on_while_a_long_sheet_is_checked(session, tmp_path, choose_file, monkeypatch):
    (sheet := tmp_path / "stock.csv").write_text("Name,Shelf\npump_1,A\n")
    choose_file("getOpenFileName", (str(sheet), ""))
    begun, released = Event(), Event()

    def slow_plan(*arguments):
        begun.set()
        released.wait(2)
        return plan_import(*arguments)

    def retype():
        monkeypatch.setattr("marshal_app.ui.panels.exchange.import_form.plan_import", slow_plan)
        fill("Predicate for Shelf", "kept")
        wait_until(begun.is_set)
        assert lines(control("What will happen")) == ["Checking the rows…"]
        write(" on")
        released.set()
        click("Import")

    with answering(retype):
        press("Ctrl+Shift+I")
    assert "kept_on" in session.ontology.predicates


def test_an_export_as_pddl_asks_before_it_replaces_an_earlier_domain(session, tmp_path, choose_file):
    export(session.workspace, target := tmp_path / "out.pddl")
    domain = tmp_path / "out-domain.pddl"
    domain.write_text(edited := f"{domain.read_text('utf-8')}; edited", "utf-8")
    choose_file("getSaveFileName", (str(target), ""))
    with answering(palette("export the ontology"), "Cancel"):
        press("Ctrl+K")
    assert domain.read_text("utf-8") == edited
    with answering(palette("export the ontology"), "Replace", "Close"):
        press("Ctrl+K")
    assert "; edited" not in domain.read_text("utf-8")


def test_an_export_as_pddl_does_not_offer_to_replace_another_domain(session, tmp_path, choose_file):
    (theirs := tmp_path / "out-domain.pddl").write_text("; theirs")
    choose_file("getSaveFileName", (str(tmp_path / "out.pddl"), ""))
    with answering(palette("export the ontology"), "Close"):
        press("Ctrl+K")
    assert theirs.read_text("utf-8") == "; theirs"
