import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.ontology.forms import NamesToMove
from marshal_core.assistant.messages import AskCategory, AskInstance
from marshal_core.model.advice import GeneralFact, Portrait, Scored, Suggestion
from marshal_core.model.changes import AddCategory, AddInstance, SetPredicate
from marshal_core.model.facts import Parameter, Predicate
from marshal_core.model.findings import FindingKind
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from marshal_core.workspace.workspace import Workspace
from tests.helpers.user import (
    DOMAIN,
    answering,
    click,
    click_row,
    command,
    control,
    fill,
    front,
    lines,
    misfiled,
    press,
    settle,
    spot,
    wait_until,
    words,
    write,
)
from tests.helpers.worlds import fact

PUMPS = ("device", "pump")


@pytest.fixture
def screen(screens):
    return screens["Ontology"]


def test_the_tree_counts_flags_and_lists(screen, session):
    session.assistant.find(misfiled("valve_7", "pump", "valve"))
    tree = screen.tree.list
    device = tree.table.cell(tree.model().index(tree.rows.index(("device",)), 0))
    assert (device.aside, device.flags) == ("6", 1)
    click_row(tree, PUMPS)
    assert lines(screen.table.list) == ["pump_1", "pump_2", "pump_10", "valve_7"]
    fill("Search instances", "PUMP 1")
    assert lines(screen.table.list) == ["pump_1", "pump_10"]
    fill("Search categories", "gate")
    assert lines(tree) == ["device", "valve", "gate_valve"]


def test_the_tree_folds_by_key_and_by_click(screen):
    tree = screen.tree.list
    click_row(tree, PUMPS)
    press("Left", "Left")
    assert tree.selected() == [("device",)]
    assert PUMPS not in tree.rows
    click(tree.viewport(), QPoint(18, spot(tree, ("device",)).y()))
    assert PUMPS in tree.rows


def test_selection_scrolling_and_folding_survive_edits_and_results(screen, session):
    session.do("Add", [AddInstance(f"spare_{n}", ("pump",)) for n in range(300)])
    click_row(screen.tree.list, PUMPS)
    table = screen.table.list
    click_row(table, "spare_200")
    click_row(table, "spare_202", Qt.KeyboardModifier.ControlModifier)
    top, folding = table.rows[table.rowAt(0)], list(screen.tree.list.rows)
    session.do("Add", [AddInstance(f"a_{n}", ("pump",)) for n in range(20)])
    session.assistant.find(misfiled("valve_7", "pump", "valve"))
    assert table.selected() == ["spare_200", "spare_202"]
    assert table.rows[table.rowAt(0)] == top
    assert screen.tree.list.rows == folding


def test_unused_categories_of_a_big_schema_are_hidden_but_found(window, plant, scripted):
    domain = plant / "domain.pddl"
    domain.write_text(
        DOMAIN.replace("device loop", "device loop " + " ".join(f"c{n}" for n in range(90))), "utf-8"
    )
    window.files.open([plant])
    settle()
    tree = control("Categories")
    assert "c7" not in lines(tree)
    assert "pump" in lines(tree)
    command("c7")
    assert tree.selected() == [("c7",)]


def test_a_rename_keeps_the_spelling_and_the_selection_both_ways(screen, session):
    click_row(screen.tree.list, PUMPS)

    def retype():
        write("loop")
        press("Return")
        assert "already exists" in words(front())
        fill("Name", "Pompe à eau")
        press("Return")

    with answering(retype):
        press("F2")
    assert session.ontology.instances["pump_1"] == ("Pompe_a_eau",)
    assert screen.tree.list.selected() == [("device", "Pompe_a_eau")]
    assert "Pompe à eau" in lines(screen.tree.list)
    press("Ctrl+Z")
    assert session.selection == (Ref(Kind.CATEGORY, "pump"),)
    assert session.ontology.notes == {}


def test_a_new_category_goes_under_the_selected_one(screen, session):
    click_row(screen.tree.list, PUMPS)
    with answering(lambda: (write("Gear pump"), press("Return"))):
        press("Ctrl+Shift+N")
    assert screen.tree.list.selected() == [(*PUMPS, "Gear_pump")]


def test_several_instances_move_by_key(screen, session):
    click_row(screen.table.list, "pump_1")
    press("Shift+Down")
    with answering(lambda: (write("check"), press("Return"))):
        press("Ctrl+M")
    assert set(session.ontology.members("check_valve")) == {"check_1", "pump_1", "pump_2"}


def test_a_drop_moves_from_where_it_was_listed_and_refuses_a_cycle(screen, session, window):
    session.do("Add", [AddInstance("both", ("gate_valve", "loop"))])
    screen.tree.list.dropped.emit(NamesToMove(Kind.INSTANCE, ("both",), "valve"), PUMPS, False)
    settle()
    assert session.ontology.instances["both"] == ("loop", "pump")
    screen.tree.list.dropped.emit(NamesToMove(Kind.CATEGORY, ("device",), None), PUMPS, False)
    settle()
    assert "would come under itself" in words(window.banner)


def test_merging_and_deleting_show_what_they_affect_first(screen, session):
    before = session.ontology.copy()
    click_row(screen.table.list, "pump_1")

    def look_and_cancel():
        assert "1 instance removed, 2 facts removed." in words(front())
        assert "pump_1 feeds loop_a" in lines(control("What this affects"))
        press("Esc")

    def merge():
        write("pump_2")
        wait_until(lambda: "1 instance removed, 2 facts carried over." in words(front()))
        assert session.ontology == before
        press("Return")

    with answering(look_and_cancel):
        press("Del")
    with answering(merge):
        press("Ctrl+Shift+M")
    assert fact("feeds pump_2 loop_a") in session.ontology.facts
    assert screen.table.list.selected() == ["pump_2"]
    with answering(lambda: press("Return")):
        press("Del")
    assert "pump_2" not in session.ontology.instances
    press("Ctrl+Z", "Ctrl+Z")
    assert session.ontology == before


def test_facts_are_added_with_completion_changed_and_removed(screen, session):
    facts = session.ontology.facts
    click_row(screen.table.list, "pump_10")
    press("Ctrl+E")
    write("fee")
    press("Tab")
    write("b")
    press("Down", "Return")
    assert fact("feeds pump_10 loop_b") in facts
    press("Ctrl+Z")
    assert fact("feeds pump_10 loop_b") not in facts
    press("Ctrl+Shift+Z")
    write("flow")
    press("Return")
    write("1,5")
    press("Return")
    assert "not a number" in words(screen.details)
    fill("Argument 2", "1.5")
    press("Return")
    click_row(control("Facts"), fact("flow pump_10 1.5"))
    press("F2")
    write("7")
    press("Return")
    click_row(control("Facts"), fact("feeds pump_10 loop_b"))
    press("Del")
    assert list(session.ontology.facts_about("pump_10")) == [fact("flow pump_10 7")]


def test_an_unknown_name_in_a_fact_is_created_only_on_request(screen, session):
    click_row(screen.table.list, "pump_10")
    press("Ctrl+E")
    write("feeds")
    press("Tab")
    write("Loop C")
    with answering("Cancel"):
        press("Return")
    assert session.history.done == []
    with answering("Create the instance"):
        click("Add")
    assert fact("feeds pump_10 Loop_C") in session.ontology.facts


def test_a_new_instance_gets_advice_while_it_is_typed(screen, session):
    press("Ctrl+I")
    write("Booster 3")
    fill("Predicate", "feeds")
    press("Return")
    write("loop_a")
    press("Return")
    assert session.assistant.requests[-1] == AskInstance("Booster_3", (fact("feeds Booster_3 loop_a"),))
    session.assistant.say(Suggestion("Booster_3", (Scored("pump", 0.8), Scored("valve", 0.1))))
    click("File under pump")
    assert session.history.done == []
    click("Create")
    assert session.ontology.instances["Booster_3"] == ("pump",)
    assert list(session.ontology.facts_about("Booster_3")) == [fact("feeds Booster_3 loop_a")]
    assert screen.table.list.selected() == ["Booster_3"]


def test_the_assistant_offers_the_safer_supercategory_and_ignores_late_answers(screen, session):
    click_row(screen.table.list, "valve_7")
    likely = (Scored("gate_valve", 0.45), Scored("check_valve", 0.45))
    session.assistant.say(Suggestion("valve_7", likely, Scored("valve", 0.9), (Scored("gate_1", 0.7),)))
    session.assistant.say(Suggestion("pump_1", (Scored("pump", 1.0),)))
    assert lines(control("Likely categories")) == ["gate_valve", "check_valve"]
    assert lines(control("Most similar instances")) == ["gate_1"]
    click("File under valve")
    assert session.ontology.instances["valve_7"] == ("valve",)


def test_a_category_is_drawn_as_its_generalisation(screen, session):
    click_row(screen.tree.list, PUMPS)
    assert session.assistant.requests[-1] == AskCategory("pump")
    members = ("pump_1", "valve_7")
    facts = (GeneralFact("leaking", (0,), 0.25), GeneralFact("feeds", (0, 1), 0.5))
    session.assistant.say(Portrait("pump", 4, members, (members, ("loop_a", None)), facts))
    (figure,) = (w for w in front().findChildren(QWidget) if hasattr(w, "boxes") and w.isVisible())
    assert [box.fillers for box in figure.boxes] == [members, ("loop_a", None), ()]
    assert figure.accessibleDescription() == "it feeds A: 50%; leaking: 25%"
    with answering("Close"):
        click("Enlarge")


def test_a_definition_is_kept_without_leaving_the_field(screen, session, plant):
    click_row(screen.tree.list, PUMPS)
    fill("Definition", "Moves a fluid.")
    press("Ctrl+S")
    assert Workspace.open([plant]).ontology.notes == {
        Ref(Kind.CATEGORY, "pump"): Note(definition="Moves a fluid.")
    }


def test_the_hierarchy_follows_the_selection_and_leads_to_its_categories(screen, session):
    session.do("Add", [AddCategory("hybrid", ("pump", "gate_valve"))])
    command("hybrid")
    click(screen.views, screen.views.tabRect(1).center())
    graph = screen.hierarchy.graph
    boxes = {name: box for name, (box, _) in graph.boxes.items()}
    assert set(boxes) == {"device", "valve", "pump", "gate_valve", "hybrid"}
    assert all(boxes[parent].right() < boxes[child].left() for parent, child in graph.links)
    zoom = graph.transform().m11()
    click("Zoom in")
    assert graph.transform().m11() > zoom
    click("Fit to view")
    click(graph.viewport(), graph.mapFromScene(boxes["valve"].center()))
    assert session.subject == Ref(Kind.CATEGORY, "valve")


def test_a_signature_can_widen_but_not_break_its_facts(screen, session):
    command("feeds")

    def edit():
        click("Remove argument 2")
        click("Change")
        assert "used by 2 facts" in words(front())
        click("Add an argument")
        fill("Category of argument 2", "loop or device")
        click("Change")

    with answering(edit):
        click("Edit…")
    assert session.ontology.predicates["feeds"].places == (("device",), ("loop", "device"))


def test_actions_and_the_goal_read_in_words(screen):
    command("seal")
    assert "Needs\n‹d› is leaking\nResults\nNo longer: ‹d› is leaking" in words(screen)
    click(screen.tabs, screen.tabs.tabRect(3).center())
    assert lines(control("Goal and rules")) == ["The goal is met when", "valve 7 is not leaking"]


def test_the_keys_act_only_on_what_the_tab_shows(screen, session):
    click_row(screen.table.list, "pump_1")
    click(screen.tabs, screen.tabs.tabRect(1).center())
    assert session.subject == Ref(Kind.PREDICATE, "feeds")
    click(screen.tabs, screen.tabs.tabRect(3).center())
    assert session.selection == ()
    click(screen.tabs, screen.tabs.tabRect(0).center())
    assert session.subject == Ref(Kind.INSTANCE, "pump_1")


def test_a_half_typed_fact_follows_its_predicate(screen, session):
    session.do("Declare", [SetPredicate("near", Predicate((Parameter("?a"), Parameter("?b"))))])
    session.do("Narrow", [SetPredicate("near", Predicate((Parameter("?a"),)))])
    click_row(screen.table.list, "pump_1")
    fill("Predicate", "near")
    command("undo")
    fill("Argument 2", "pump_2")
    press("Return")
    assert fact("near pump_1 pump_2") in session.ontology.facts


def test_a_new_instance_follows_a_rename_in_its_facts(screen, session):
    press("Ctrl+I")
    write("booster")
    fill("Predicate", "feeds")
    press("Return")
    write("loop_a")
    press("Return")
    command("loop_a")
    with answering(lambda: (write("cold_loop"), press("Return"))):
        press("F2")
    press("Ctrl+I", "Ctrl+Return")
    assert fact("feeds booster cold_loop") in session.ontology.facts


def test_a_new_category_and_predicate_are_made_where_they_are_first_typed(screen, session):
    press("Ctrl+I")
    write("Fan 1")
    fill("Category of the new instance", "Wall fan")
    fill("Predicate", "cools")
    with answering("Create"):
        press("Return")
    write("loop_a")
    press("Return")
    with answering("Create the category"):
        press("Ctrl+Return")
    assert session.ontology.instances["Fan_1"] == ("Wall_fan",)
    assert fact("cools Fan_1 loop_a") in session.ontology.facts


def test_with_nothing_selected_the_lower_pane_leads_on(window, screen, session):
    session.assistant.find(misfiled("valve_7", "pump", "valve"))
    assert lines(control("Open findings by kind")) == ["Wrong category"]
    click("New instance")
    click("Cancel")
    click_row(control("Open findings by kind"), FindingKind.MISCATEGORISED)
    assert lines(control("Findings")) == ["valve_7"]


def test_a_cycle_of_categories_can_be_drawn(window, scripted, tmp_path):
    above = "<http://www.w3.org/2000/01/rdf-schema#subClassOf>"
    (file := tmp_path / "a.ttl").write_text(
        f"<urn:x#hen> {above} <urn:x#egg> . <urn:x#egg> {above} <urn:x#hen> . <urn:x#h> a <urn:x#hen> .",
        "utf-8",
    )
    window.files.open([file])
    settle()
    click(views := control("View"), views.tabRect(1).center())
    assert control("Hierarchy around the selection").boxes.keys() == {"hen", "egg"}


def test_closing_asks_about_an_instance_that_is_typed_but_not_created(window, screen):
    click("New instance")
    fill("Name of the new instance", "pump_9")
    with answering("Cancel"):
        press("Ctrl+W")
    assert control("Name of the new instance").text() == "pump_9"
    with answering("Discard it"):
        press("Ctrl+W")
    assert window.bench is None
