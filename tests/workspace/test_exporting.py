import random

import pyoxigraph as ox
import pytest

from marshal_core.model.changes import AddFact, AddInstance, Delete, MoveCategory, RemoveFact, SetNote
from marshal_core.model.errors import FileError
from marshal_core.model.facts import NUMBER, Fact, Literal
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from marshal_core.model.renaming import Merge, Rename
from marshal_core.workspace import exporting
from marshal_core.workspace.exporting import export
from marshal_core.workspace.workspace import Workspace
from tests.helpers import own_files
from tests.helpers.editing import content, edit_at_random
from tests.helpers.samples import DIALECT, PLANT, PREFIXES, TYPED, UNTYPED, on_disk, opened
from tests.helpers.worlds import fact


def store(*documents, syntax=ox.RdfFormat.TURTLE):
    loaded = ox.Store()
    for document in documents:
        loaded.load(document, syntax)
    return loaded


def canonical(quads):
    dataset = ox.Dataset(quads)
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)


@pytest.mark.parametrize("suffix", ["ttl", "nt", "rdf", "jsonld"])
def test_every_triple_is_kept_in_a_stable_order(tmp_path, suffix):
    first, second = tmp_path / f"a.{suffix}", tmp_path / f"b.{suffix}"
    assert export(opened(PLANT), first) == []
    export(opened(dict(reversed(PLANT.items()))), second)
    assert first.read_bytes() == second.read_bytes()
    exported = store(first.read_bytes(), syntax=ox.RdfFormat.from_extension(suffix))
    mark = PREFIXES + "s:wet rdfs:isDefinedBy <urn:marshal:vocabulary> ."
    assert canonical(exported) == canonical(store(*PLANT.values(), mark))


@pytest.mark.parametrize("suffix", ["ttl", "nt", "rdf", "jsonld"])
def test_a_schemas_vocabulary_stays_so_in_one_file_with_the_data(tmp_path, suffix):
    workspace = opened(PLANT)
    workspace.history.do("add", [AddInstance("dry", ("Tag",))])
    export(workspace, first := tmp_path / f"a.{suffix}")
    export(Workspace.open([first]), second := tmp_path / f"b.{suffix}")
    for path in (first, second):
        assert content(Workspace.open([path]).ontology) == content(workspace.ontology)


def test_the_update_turns_the_sources_into_the_export_which_holds_the_ontology(tmp_path):
    sample = {"all.ttl": PLANT["schema.ttl"].replace("s:wet a s:Tag .", "") + PLANT["north.ttl"]}
    for seed in range(130):
        workspace = opened(sample)
        edit_at_random(workspace, random.Random(seed), 20, annotate=True)
        losses = export(workspace, whole := tmp_path / "whole.ttl")
        export(workspace, update := tmp_path / "changes.ru")
        updated = store(*sample.values())
        updated.update(update.read_text("utf-8"))
        assert canonical(updated) == canonical(store(whole.read_bytes())), seed
        ontology, wanted = opened({"whole.ttl": whole.read_text("utf-8")}).ontology, workspace.ontology
        assert ontology.instances.keys() == wanted.instances.keys(), seed
        assert len(ontology.categories) == len(wanted.categories), seed
        if not any("facts" in loss for loss in losses):
            assert ontology.facts == wanted.facts, seed


def test_an_update_holds_only_the_changes(tmp_path):
    workspace = opened(PLANT)
    changes = [
        RemoveFact(fact("feeds ahu hall")),
        SetNote(Ref(Kind.INSTANCE, "hall"), Note('"} ; DROP ALL')),
    ]
    workspace.history.do("edit", changes)
    export(workspace, target := tmp_path / "changes.ru")
    assert target.read_text("utf-8").splitlines()[1:] == [
        "DELETE DATA {",
        "  <http://example.org/north#ahu> <http://example.org/schema#feeds> "
        "<http://example.org/north#hall> .",
        "}",
        ";",
        "INSERT DATA {",
        '  <http://example.org/north#hall> <http://www.w3.org/2000/01/rdf-schema#label> "\\"} ; DROP ALL" .',
        "}",
    ]


def test_renames_keep_their_namespace_and_a_deletion_that_a_shape_mentions_is_reported(tmp_path):
    shape = "[] <http://www.w3.org/ns/shacl#path> s:area ."
    workspace = opened(PLANT | {"schema.ttl": PLANT["schema.ttl"] + shape})
    workspace.history.do(
        "edit", [Rename(Kind.INSTANCE, "south:p1", "south:p2"), Delete(Kind.PREDICATE, "area")]
    )
    losses = export(workspace, target := tmp_path / "plant.nt")
    assert losses == ["Deleted, but still mentioned in other axioms: http://example.org/schema#area."]
    assert "<http://example.org/south#p2> <http://example.org/schema#feeds>" in target.read_text("utf-8")


def test_pddl_as_rdf(tmp_path):
    workspace = opened(DIALECT)
    losses = export(workspace, target := tmp_path / "lab.ttl")
    assert losses[0] == "Left out, since RDF cannot hold them: rules (1)."
    ontology = Workspace.open([target]).ontology
    assert (ontology.categories, ontology.facts) == (workspace.ontology.categories, workspace.ontology.facts)
    assert content(ontology)["instances"] == content(workspace.ontology)["instances"]
    assert "Functions, written as properties that may have several values: 1." in losses


def test_rdf_as_pddl(tmp_path):
    losses = export(opened(PLANT), target := tmp_path / "plant.pddl")
    assert [loss.rsplit(": ", 1)[1] for loss in losses[:3]] == [
        "facts with text, addresses or several numbers as values (3).",
        "notes (labels, definitions and synonyms) (4).",
        "2, such as “north:p1” to “north_p1”.",
    ]
    ontology = Workspace.open([target]).ontology
    assert ontology.predicates["rated"].result == (NUMBER,)
    assert {fact("rated north_p1 40"), fact("feeds south_p1 lobby")} <= ontology.facts.keys()


@pytest.mark.parametrize("sample", [TYPED, UNTYPED])
def test_pddl_as_pddl_holds_the_same_ontology(tmp_path, sample):
    export(workspace := opened(sample), target := tmp_path / "shop.pddl")
    assert content(Workspace.open([target]).ontology) == content(workspace.ontology)


@pytest.mark.parametrize("name", ["out.ttl", "out.owl", "out.jsonld", "out.pddl"])
def test_an_export_beside_its_sources_does_not_become_one(tmp_path, name):
    workspace = Workspace.open([on_disk(tmp_path, PLANT)])
    export(workspace, tmp_path / name)
    assert Workspace.open([tmp_path]).paths == workspace.paths


def test_what_cannot_be_exported_is_refused_and_nothing_is_written(tmp_path):
    odd = {
        "odd.ttl": PREFIXES + "s:a <http://example.org/123> s:b .",
        "plant-domain.pddl": TYPED["domain.pddl"],
    }
    on_disk(tmp_path, odd)
    rdf, pddl = (Workspace.open([tmp_path / name]) for name in odd)
    rdf.history.do("add", [AddInstance("c")])
    for workspace, name, cause in (
        (rdf, "odd.ttl", "one of the ontology's sources"),
        (pddl, "plant.pddl", "one of the ontology's sources"),
        (rdf, "odd.docx", "ends in .ttl"),
        (rdf, "odd.rdf", "though Turtle can"),
        (pddl, "changes.ru", "has none"),
    ):
        with pytest.raises(FileError, match=cause):
            export(workspace, tmp_path / name)
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == odd


@pytest.mark.parametrize(("need", "stated"), [("", ":action-costs"), ("(< (toll) 3)", ":numeric-fluents")])
def test_costs_alone_do_not_ask_a_planner_for_numeric_fluents(tmp_path, need, stated):
    domain = f"""(define (domain road) (:predicates (there)) (:functions (total-cost) (toll))
      (:action go :precondition (and {need}) :effect (and (there) (increase (total-cost) (toll)))))"""
    export(opened({"road.pddl": domain}), tmp_path / "out.pddl")
    assert f"(:requirements :strips {stated})" in (tmp_path / "out-domain.pddl").read_text("utf-8").replace(
        " :typing", ""
    )


def test_axioms_state_their_own_requirement_and_what_few_planners_read_is_named(tmp_path):
    remarks = export(opened(DIALECT), tmp_path / "out.pddl")
    assert ":strips :typing :domain-axioms :object-fluents)" in (tmp_path / "out-domain.pddl").read_text(
        "utf-8"
    )
    features = "axioms (1), functions whose value is an instance (1) and instances in several categories (1)"
    assert f"Many planners refuse these files, since they have {features}." in remarks
    assert not any("planners refuse" in remark for remark in export(opened(UNTYPED), tmp_path / "out.pddl"))


def test_an_export_replaces_an_earlier_one_but_no_domain_that_was_not_named(tmp_path):
    (theirs := tmp_path / "shop-domain.pddl").write_text("; mine")
    with pytest.raises(FileError, match="replace this file too"):
        export(opened(TYPED), tmp_path / "shop.pddl")
    assert theirs.read_text("utf-8") == "; mine"
    assert export(opened(TYPED), tmp_path / "out.pddl") == export(opened(TYPED), tmp_path / "out.pddl")


PUMP = Ref(Kind.CATEGORY, "EQ_002")


def exported_after(tmp_path, *changes):
    """What the export warns of, and a test of whether it holds a pattern. The update must give the same."""
    workspace = opened({"eq.ttl": own_files.CODED})
    workspace.history.do("edit", changes)
    losses = export(workspace, whole := tmp_path / "whole.ttl")
    export(workspace, update := tmp_path / "changes.ru")
    updated = store(own_files.CODED)
    updated.update(update.read_text("utf-8"))
    assert canonical(updated) == canonical(store(whole.read_bytes()))
    prefixes = own_files.PREFIXES.replace("@prefix", "PREFIX").replace("> .", ">")
    return losses, lambda pattern: bool(updated.query(f"{prefixes} ASK {{ {pattern} }}"))


def test_a_new_text_keeps_the_property_language_and_annotations_of_the_old(tmp_path):
    note = opened({"eq.ttl": own_files.CODED}).ontology.notes[PUMP]
    assert note == Note("pump", "Moves fluid.", ("EQ_004", "Pumpe", "lifter", "mover"))
    losses, holds = exported_after(tmp_path, SetNote(PUMP, Note("jet", "Lifts.", (*note.synonyms, "P"))))
    assert losses == []
    assert holds(':EQ_002 rdfs:label "jet"@en, "Pumpe"@de ; obo:IAO_0000115 "Lifts."@en')
    assert holds(':EQ_002 rdfs:comment "Ask the editor." ; oio:hasExactSynonym "P"')
    assert holds('[] owl:annotatedTarget "Lifts."@en ; oio:hasDbXref "BOOK:1"')
    assert not holds('?s ?p "Moves fluid."@en')


def test_no_annotation_brings_back_a_parent(tmp_path):
    losses, holds = exported_after(tmp_path, MoveCategory("EQ_002", ("EQ_001",), ()))
    assert losses == ["Left out with the statements that they were about: annotations (1)."]
    assert not holds("[] owl:annotatedTarget :EQ_001")


def test_a_merge_leaves_one_label_and_no_contradiction_untold(tmp_path):
    merges = Merge(Kind.CATEGORY, "EQ_003", "EQ_002"), Merge(Kind.INSTANCE, "EQ_021", "EQ_022")
    losses, holds = exported_after(tmp_path, *merges)
    assert losses == []
    assert holds(':EQ_002 rdfs:label "pump"@en ; oio:hasExactSynonym "blower"@en')
    assert not holds('?s rdfs:label "blower"@en')
    assert not holds("?s owl:disjointWith ?s")


def test_a_new_value_has_the_datatype_of_its_range(tmp_path):
    day = Fact("EQ_092", ("EQ_022", Literal("2021-02-01", "http://www.w3.org/2001/XMLSchema#date")))
    _, holds = exported_after(tmp_path, AddFact(fact("EQ_091 EQ_022 3")), AddFact(day))
    assert holds(":EQ_022 :EQ_091 ?power FILTER (datatype(?power) = xsd:double && ?power = 3)")
    assert holds(':EQ_022 :EQ_092 "2021-02-01T00:00:00"^^xsd:dateTime')


def test_an_export_from_pddl_tells_of_the_parameters_names(tmp_path):
    assert any("parameters" in loss for loss in export(opened(TYPED), tmp_path / "a.ttl"))


def test_a_new_format_is_one_line_in_the_table(tmp_path, monkeypatch):
    def as_names(request):
        return exporting.Export({request.target: " ".join(request.workspace.ontology.categories).encode()})

    names = exporting.ExportFormat(exporting.Exportable.ONTOLOGY, "Names", (".names",), as_names)
    monkeypatch.setattr(exporting, "EXPORT_FORMATS", (*exporting.EXPORT_FORMATS, names))
    export(Workspace({tmp_path / "d.pddl": b"(define (domain d) (:types pump))"}, {}), tmp_path / "a.names")
    assert (tmp_path / "a.names").read_text("utf-8") == "pump"
