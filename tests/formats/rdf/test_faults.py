from pathlib import Path

import pytest

from marshal_core.assistant.analysis import Analysis
from marshal_core.curation.checks.disjointness import unsatisfiable
from marshal_core.curation.reasoning.index import AxiomIndex
from marshal_core.curation.reasoning.reasoner import Reasoner
from marshal_core.model.changes import AddCategory, AddFact, Delete, Recategorise
from marshal_core.model.draft import perform
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind, Ref
from marshal_core.model.usage import usage_summary, uses_of
from marshal_core.workspace.exporting import export
from marshal_core.workspace.workspace import Workspace
from tests.helpers.samples import on_disk, opened
from tests.helpers.worlds import fact

FAULTS = Path(__file__).parent / "faults"
OWL = "@prefix : <http://example.org/x#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
OWL += "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"


def ontology_in(name):
    return Workspace.open([FAULTS / name]).ontology


def reported(ontology):
    return {(f.kind.value, *(ref.name for ref in f.subjects)): f for f in Analysis(ontology).findings()}


def test_intersections_give_parents_and_restrictions_are_uses():
    assert ontology_in("direct-intersection.ttl").categories["HandPump"] == ("Pump",)
    ontology, impeller = ontology_in("restriction-use.ttl"), Ref(Kind.CATEGORY, "Impeller")
    assert usage_summary(ontology, impeller, uses_of(ontology, impeller)) == "It is used by 1 axiom."
    with pytest.raises(ChangeError, match="Every Pump has part some Impeller"):
        perform(ontology, [Delete(*impeller)])


def test_disjointness_comes_with_its_chain_and_a_deprecated_class_is_never_suggested():
    found = reported(ontology_in("disjoint.ttl"))
    assert {
        ("inconsistent", "DosingUnit"),
        ("inconsistent", "a"),
        ("deprecated", "OldPump", "b"),
    } <= found.keys()
    chain = "Every DosingUnit is a Pump.", "Every DosingUnit is a Valve.", "No Pump is a Valve."
    assert found["inconsistent", "DosingUnit"].evidence[0].remarks == chain
    fixes = reported(ontology_in("deprecated.ttl"))["uncategorised", "fresh"].resolutions
    assert fixes[0].changes == (Recategorise("fresh", (), ("Pump",)),)
    assert not any("OldPump" in fix.label for fix in fixes)


def test_a_thesaurus_is_a_tree_with_faults_of_its_own():
    found = reported(ontology_in("skos-faults.ttl"))
    assert {("inconsistent", "saws", "tools"), ("label", "drills"), ("label", "c9", "drills")} <= found.keys()


@pytest.mark.parametrize(
    ("axioms", "empty"),
    [
        (":A rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :B ] . :p rdfs:range :C .", {"A"}),
        (":A rdfs:subClassOf :B, [ owl:onProperty :p ; owl:minCardinality 1 ] . :p rdfs:domain :C .", {"A"}),
        (":A rdfs:subClassOf [ owl:onProperty :p ; owl:allValuesFrom :B ] . :p rdfs:range :C .", set()),
        (":A rdfs:subClassOf :B, [ owl:unionOf (:C :D) ] .", set()),
        (":A rdfs:subClassOf :B, [ owl:unionOf (:C :D) ] . :D rdfs:subClassOf :C .", {"A"}),
        (":A rdfs:subClassOf :B, [ owl:complementOf :B ] . :D rdfs:subClassOf :A .", {"A", "D"}),
        (
            ":p a owl:FunctionalProperty . :A rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :B ],"
            "[ owl:onProperty :p ; owl:someValuesFrom :C ] .",
            {"A"},
        ),
    ],
)
def test_categories_that_can_have_no_members(axioms, empty):
    declared = "".join(f":{name} a owl:Class . " for name in "ABCD") + ":p a owl:ObjectProperty . "
    ontology = opened({"x.ttl": f"{OWL}{declared}:B owl:disjointWith :C . {axioms}"}).ontology
    assert unsatisfiable(Reasoner(AxiomIndex(ontology))).keys() == empty


def test_a_thesaurus_that_was_edited_in_release_0_1_keeps_its_edits():
    ontology = Workspace.open([Path(__file__).parent / "release_0_1"]).ontology
    assert ontology.categories == {"tools": (), "saws": (), "borers": ("tools",), "fretsaws": ("saws",)}
    assert ontology.notes[Ref(Kind.CATEGORY, "saws")].definition == "They cut."
    assert (ontology.instances, ontology.facts) == ({}, {})


def test_both_domains_apply_and_an_exponent_is_a_legal_number_in_pddl(tmp_path):
    workspace = Workspace.open([FAULTS / "edits.ttl"])
    workspace.history.do("edit", [AddFact(fact("feeds p2 p1"))])
    assert ("inconsistent", "p2", "feeds") in reported(workspace.ontology)
    export(workspace, tmp_path / "out.pddl")
    assert "(= (flow p1) 1500" in (tmp_path / "out.pddl").read_text("utf-8")


def test_a_label_in_another_language_gives_way_to_a_name_that_can_be_read():
    said = ':Cheese a owl:Class ; rdfs:label "Queijo"@pt . :C_001 a owl:Class ; rdfs:label "Molho"@pt .'
    notes = opened({"x.ttl": OWL + said}).ontology.notes
    assert [(note.label, note.synonyms) for _, note in sorted(notes.items())] == [
        ("Molho", ()),
        ("", ("Queijo",)),
    ]


def test_another_syntax_keeps_its_edits_beside_it_and_exports_as_it_was(tmp_path):
    text = (FAULTS / "functional.owl").read_text("utf-8")
    workspace = Workspace.open([on_disk(tmp_path / "in", {"x.owl": text})])
    workspace.history.do("edit", [AddCategory("GearPump", ("Pump",))])
    assert [path.name for path in workspace.save()] == ["x.owl.marshal"]
    export(workspace, tmp_path / "out.owl")
    assert "SubClassOf(:GearPump :Pump)" in (tmp_path / "out.owl").read_text("utf-8")


def test_imports_are_followed_through_a_catalog_and_never_fetched(tmp_path):
    catalog = """<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
        <uri name="http://example.org/upper" uri="../cache/u.ttl"/></catalog>"""
    header = "<http://example.org/x> a owl:Ontology ; owl:imports <http://example.org/upper>, <urn:far> ."
    on_disk(
        tmp_path / "cache", {"u.ttl": f"{OWL}<http://example.org/upper> a owl:Ontology . :U a owl:Class ."}
    )
    own = {"x.ttl": f"{OWL}{header} :A rdfs:subClassOf :U .", "catalog-v001.xml": catalog}
    workspace = Workspace.open([on_disk(tmp_path / "own", own)])
    assert [*workspace.protections()] == [tmp_path / "cache/u.ttl"]
    assert [warning.split(". ")[0] for warning in workspace.warnings] == ["Imports are not fetched: urn:far"]
    export(workspace, tmp_path / "out.nt")
    assert "owl#Class" not in (tmp_path / "out.nt").read_text("utf-8")
