import pytest

from marshal_app.ui.panels.ontology.forms import consequences
from marshal_core.model.changes import AddCategory
from marshal_core.model.names import Kind, Ref
from marshal_core.model.renaming import Merge
from marshal_core.workspace.workspace import Workspace
from tests.helpers.samples import on_disk
from tests.helpers.user import (
    DOMAIN,
    PROBLEM,
    answering,
    click,
    control,
    fill,
    lines,
    press,
    settle,
    words,
    write,
)

EQUIPMENT = """@prefix : <http://example.org/eq/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:EQ_001 a owl:Class ; rdfs:label "machine"@en, "Maschine"@de .
:EQ_002 a owl:Class ; rdfs:label "pump"@en, "Pumpe"@de ; :source "Handbook, page 7" ;
    owl:disjointWith :EQ_003 ;
    rdfs:subClassOf :EQ_001, [ a owl:Restriction ; owl:onProperty :hasPart ; owl:someValuesFrom :EQ_007 ] .
:EQ_003 a owl:Class ; rdfs:label "fan"@en ; rdfs:subClassOf :EQ_001 .
:EQ_007 a owl:Class ; rdfs:label "impeller"@en .
:hasPart a owl:ObjectProperty .
"""


@pytest.fixture
def plant(tmp_path):
    return on_disk(tmp_path / "equipment", {"eq.ttl": EQUIPMENT})


def test_a_hierarchy_opens_in_view_and_a_category_shows_all_that_is_said_of_it(window, session):
    assert {"machine", "pump", "fan", "impeller"} <= set(lines(control("Categories")))
    session.reveal(Ref(Kind.CATEGORY, "EQ_002"))
    settle()
    said = "Every pump has part some impeller.", "No pump is a fan.", "Source: Handbook, page 7", "/eq/EQ_002"
    assert [text for text in said if text not in words(window)] == []


def test_a_new_term_continues_the_series_and_replaces_a_deprecated_one_in_the_file(window, session, plant):
    with answering(lambda: (fill("Name", "blower"), click("Create"))):
        press("Ctrl+Shift+N")
    session.reveal(Ref(Kind.CATEGORY, "EQ_003"))
    with answering(
        lambda: (write("Deprecate"), press("Return")),
        lambda: (fill("In favour of", "blower"), click("Deprecate")),
    ):
        press("Ctrl+K")
    assert "Deprecated, in favour of blower." in words(window)
    press("Ctrl+S")
    assert [path.name for path in plant.iterdir()] == ["eq.ttl"]
    assert Workspace.open([plant]).ontology.deprecated == {Ref(Kind.CATEGORY, "EQ_003"): ("EQ_008",)}


def test_labels_follow_the_chosen_language(window, session):
    with answering(lambda: (write("Language"), press("Return")), lambda: (press("Down"), click("Choose"))):
        press("Ctrl+K")
    assert {"Maschine", "Pumpe", "fan"} <= set(lines(control("Categories")))


def test_a_file_that_is_unticked_is_left_alone(window, session, plant):
    with answering(lambda: (write("Which files"), press("Return")), lambda: (press("Space"), click("Apply"))):
        press("Ctrl+K")
    session.do("Add", [AddCategory("valve")])
    press("Ctrl+S")
    assert (plant / "eq.ttl").read_text("utf-8") == EQUIPMENT
    assert "valve" in (plant / "eq.ttl.marshal").read_text("utf-8")


def test_a_folder_of_several_problems_has_a_switch(window, scripted, tmp_path):
    files = {"domain.pddl": DOMAIN, "a.pddl": PROBLEM, "b.pddl": PROBLEM.replace("loop_b", "loop_z")}
    window.files.open([on_disk(tmp_path / "sites", files)])
    settle()
    control("Problem").setFocus()
    press("Down")
    assert "loop_z" in window.files.session.ontology.instances
    assert control("Problem").currentText() == "b"


def test_a_merge_says_that_a_disjointness_goes(session):
    _, cells = consequences(session.ontology, [Merge(Kind.CATEGORY, "EQ_003", "EQ_002")])
    assert [cell.aside for cell in cells if cell.text == "No pump is a fan."] == ["axiom removed"]


def test_a_new_label_leaves_an_identifier_that_was_not_made_from_the_old_one(window, tmp_path):
    text = EQUIPMENT + ':FeedPump a owl:Class ; rdfs:label "feed pump"@en .\n'
    window.files.open([folder := on_disk(tmp_path / "camels", {"eq.ttl": text})])
    window.files.session.reveal(Ref(Kind.CATEGORY, "FeedPump"))
    with answering(lambda: (fill("Name", "Boiler feed pump"), click("Rename"))):
        press("F2")
    press("Ctrl+S")
    assert (folder / "eq.ttl").read_text("utf-8") == text.replace("feed pump", "Boiler feed pump")
