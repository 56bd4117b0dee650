import difflib
import random
import re
from pathlib import Path

import pytest

from marshal_core.formats.rdf import saving
from marshal_core.formats.rdf.ownership import Protection
from marshal_core.model.changes import (
    AddCategory,
    AddFact,
    AddInstance,
    Recategorise,
    RemoveFact,
    SetEditing,
    SetNote,
    SetPredicate,
)
from marshal_core.model.deprecation import Deprecate
from marshal_core.model.edits import Table
from marshal_core.model.errors import MarshalError
from marshal_core.model.facts import Parameter, Predicate
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure
from marshal_core.model.records import Editing, Note
from marshal_core.model.renaming import Merge, Rename
from marshal_core.workspace.exporting import export
from marshal_core.workspace.workspace import Workspace
from tests.helpers.editing import edit_at_random, substance
from tests.helpers.generated_rdf import rdf_xml, turtle
from tests.helpers.samples import PLANT, on_disk, opened, reopened
from tests.helpers.worlds import fact

HEAD = """@prefix : <http://example.org/plant#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix qudt: <http://qudt.org/schema/qudt/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
EDITS = (
    HEAD
    + """
:Motor a owl:Class ; rdfs:label "Motor"@en-GB, "Motor"@de, "Motor"@es, "Moteur"@fr .
:Pump a owl:Class .  # wet ones
:pressure a owl:ObjectProperty ; rdfs:range qudt:QuantityValue .

:p1 a :Pump ;
    :pressure [ a qudt:QuantityValue ; qudt:numericValue 5.0 ; qudt:unit <http://qudt.org/vocab/unit/BAR> ] ;
    :rating _:shared, [ rdf:value 9 ] ;
    :feeds :p2 {| :source "survey" |} .
:p2 a :Pump ; :rating _:shared .
_:shared rdf:value 5 .
"""
)
MOTOR = Ref(Kind.CATEGORY, "Motor")


def changed_lines(text, *changes, language="en"):
    workspace = Workspace({Path("plant.ttl"): text.encode()}, {}, language=language)
    workspace.history.do("edit", changes)
    (saved,) = workspace.render().values()
    lines = difflib.ndiff(text.splitlines(), saved.decode().splitlines())
    return [line for line in lines if line[0] in "+-" and line[1:].strip()]


@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ([Recategorise("p1", ("Pump",), ("Motor",))], ":p1 a :Pump", ":p1 a :Motor"),
        ([SetNote(MOTOR, Note("Engine", "", ("Moteur",)))], '"Motor"@en-GB', '"Engine"@en-GB'),
        ([RemoveFact(fact("pressure p1 5.0")), AddFact(fact("pressure p1 6.5"))], "5.0", "6.5"),
        ([RemoveFact(fact("rating p1 5"))], "_:shared, [", "["),
        ([Rename(Kind.PREDICATE, "feeds", "supplies")], ":feeds", ":supplies"),
        ([Rename(Kind.INSTANCE, "p2", "spare")], ":p2", ":spare"),
    ],
)
def test_an_edit_changes_its_own_words_and_no_others(changes, old, new):
    workspace = opened({"plant.ttl": EDITS})
    workspace.history.do("edit", changes)
    assert workspace.render() == {Path("plant.ttl"): EDITS.replace(old, new).encode()}


def test_a_label_is_edited_in_the_chosen_language():
    (_, line) = changed_lines(EDITS, SetNote(MOTOR, Note("Machine", "", ("Motor",))), language="fr")
    assert line.endswith('"Motor"@en-GB, "Motor"@de, "Motor"@es, "Machine"@fr .')


def test_a_new_predicate_is_an_object_or_a_datatype_property():
    both = Predicate((Parameter("?a"), Parameter("?b")))
    facts = AddFact(fact("near p1 p2")), AddFact(fact("mass p1 12"))
    text = "\n".join(changed_lines(EDITS, SetPredicate("near", both), SetPredicate("mass", both), *facts))
    assert ":near a owl:ObjectProperty" in text
    assert ":mass a owl:DatatypeProperty" in text


def test_a_deprecation_and_a_concept_are_written_as_such():
    text = "\n".join(changed_lines(EDITS, Deprecate(MOTOR, "Pump")))
    assert re.search(r"owl:deprecated true[^.]*(purl.org/dc/terms/|dcterms:)isReplacedBy>? :Pump", text)
    thesaurus = HEAD + ":tools a skos:Concept .\n:drills a skos:Concept ; skos:broader :tools .\n"
    (line,) = changed_lines(thesaurus, AddCategory("saws", ("tools",)))
    assert line == "+ :saws a skos:Concept ; skos:broader :tools ."


@pytest.mark.parametrize(("name", "write"), [("plant.ttl", turtle), ("plant.owl", rdf_xml)])
@pytest.mark.parametrize("seed", range(40))
def test_random_edits_are_saved_in_place_and_undone_to_the_byte(name, write, seed):
    chance = random.Random(seed)
    workspace = opened({name: (text := write(chance))})
    for _ in range(2):
        before = workspace.render()
        edit_at_random(workspace, chance, 12, annotate=True)
        files, again = workspace.render(), reopened(workspace)
        assert substance(again.ontology) == substance(workspace.ontology)
        remarks = r"(?:heading|remark) \d+"
        assert re.findall(remarks, files[Path(name)].decode()) == re.findall(remarks, text)
        source = opened({name: files[Path(name)].decode()}).ontology
        for table in (Table.CATEGORIES, Table.INSTANCES):
            assert substance(source)[table] == substance(workspace.ontology)[table]
        while workspace.history.done:
            workspace.history.undo()
        assert workspace.render() == before
        workspace = again


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("protected", [(), ("schema.ttl",), tuple(PLANT)])
def test_random_edits_to_several_files_are_all_saved_and_spare_the_protected(seed, protected):
    workspace, chance = opened(PLANT), random.Random(seed)
    workspace.history.do("protect", [SetEditing(name, Editing.PROTECTED) for name in protected])
    for _ in range(2):
        edit_at_random(workspace, chance, 12, annotate=True)
        workspace.ontology.procedures["relies_on_names"] = Procedure()
        assert all(workspace.render()[Path(name)] == PLANT[name].encode() for name in protected)
        saved, workspace = workspace, reopened(workspace)
        assert substance(workspace.ontology) == substance(saved.ontology.without_procedures())


def test_a_text_that_would_read_back_wrong_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "edit_turtle", lambda path, text, *_: text.replace(":p2 a", ":p3 a"))
    workspace = Workspace.open([on_disk(tmp_path, {"plant.ttl": EDITS})])
    workspace.history.do("edit", [Recategorise("p1", ("Pump",), ("Motor",))])
    assert [path.name for path in workspace.save()] == ["plant.ttl.marshal"]
    assert "left as it is" in workspace.warnings[-1]
    assert Workspace.open([tmp_path]).ontology.instances["p1"] == ("Motor",)


def test_an_import_is_untouched_until_the_user_says_otherwise_and_then_folded(tmp_path):
    upper = HEAD + "<http://example.org/upper> a owl:Ontology .\n:Asset a owl:Class .\n"
    own = EDITS + "<http://example.org/plant> a owl:Ontology ; owl:imports <http://example.org/upper> .\n"
    workspace = Workspace.open([on_disk(tmp_path, {"plant.ttl": own, "upper.ttl": upper}) / "plant.ttl"])
    assert workspace.protections() == {tmp_path / "upper.ttl": Protection.IMPORTED}
    workspace.history.do("edit", [SetNote(Ref(Kind.CATEGORY, "Asset"), Note("Holding"))])
    assert [path.name for path in workspace.save()] == ["upper.ttl.marshal"]
    workspace = Workspace.open([tmp_path / "plant.ttl"])
    workspace.history.do("allow", [SetEditing("upper.ttl", Editing.EDITED)])
    workspace.save()
    assert (tmp_path / "upper.ttl").read_text("utf-8") == upper
    workspace.fold()
    workspace.save()
    assert "Holding" in (tmp_path / "upper.ttl").read_text("utf-8")
    assert not (tmp_path / "upper.ttl.marshal").exists()


def test_a_new_workspace_can_be_rdf(tmp_path):
    workspace = Workspace.create(tmp_path / "fleet", "https://example.org/fleet")
    workspace.history.do("edit", [AddCategory("Van"), AddInstance("van_1", ("Van",))])
    (path,) = workspace.save()
    assert re.search(r":Van a owl:Class \.\s+:van_1 a [^.]*:Van\b", path.read_text("utf-8"))
    with pytest.raises(MarshalError, match="no address"):
        Workspace.create(tmp_path / "other", "my fleet")


@pytest.mark.parametrize("suffix", [".ttl", ".rdf", ".nt", ".jsonld", ".owx", ".ofn", ".omn"])
def test_an_export_is_the_same_each_time_and_opens_again(tmp_path, suffix):
    source = on_disk(tmp_path / "source", {"plant.ttl": turtle(random.Random(1))})
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        export(workspace := Workspace.open([source]), target := tmp_path / name / f"plant{suffix}")
    assert target.read_bytes() == (tmp_path / "one" / target.name).read_bytes()
    again = Workspace.open([target]).ontology
    assert (again.categories, again.axioms) == (workspace.ontology.categories, workspace.ontology.axioms)


HAMS = (
    HEAD
    + """
:HamTopping a owl:Class ; skos:definition "Made of ham."@en .
:ParmaHam a owl:Class ; rdfs:label "Parma ham"@en, "Parmaschinken"@de ; skos:definition "Cured."@en .
"""
)


@pytest.mark.parametrize("shortened", [None, "Made of ham.", "Any ham."])
def test_a_merged_term_keeps_its_name_and_opens_with_the_definition_that_was_shown(shortened):
    workspace, ham = opened({"hams.ttl": HAMS}), Ref(Kind.CATEGORY, "HamTopping")
    workspace.history.do("Merge", [Merge(Kind.CATEGORY, "ParmaHam", ham.name)])
    shown = Note("", shortened or "Made of ham.\n\nCured.", ("Parma ham", "Parmaschinken"))
    if shortened:
        workspace.history.do("Edit", [SetNote(ham, shown)])
    (saved,) = workspace.render().values()
    assert saved.count(b"skos:definition") == 1
    assert reopened(workspace).ontology.notes[ham] == shown
