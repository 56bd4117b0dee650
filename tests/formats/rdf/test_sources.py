import json
import socket
from pathlib import Path

import pytest

from marshal_core.formats.rdf.sources import RdfSources
from marshal_core.model.errors import FileError
from marshal_core.model.facts import BOOLEAN, LINK, Fact, Literal
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from tests.helpers.samples import PLANT, opened
from tests.helpers.worlds import fact

XML = """<?xml version="1.0"?>
{}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://example.org/s#">
  <s:Pump rdf:about="{}p1"/>
</rdf:RDF>"""


def test_names_are_local_unless_ambiguous_and_a_schemas_individuals_are_vocabulary():
    workspace = opened(PLANT)
    assert workspace.ontology.instances == {
        "north:p1": ("Pump",), "south:p1": ("Pump",), "ahu": ("AHU",), "hall": ("Room",), "lobby": ("Room",),
        "spare": (), "annex": (),
    }  # fmt: skip
    assert [warning.split(":")[0] for warning in workspace.warnings] == ["schema.ttl is read as a schema"]


def test_one_file_with_schema_and_data_keeps_all_its_individuals():
    instances = opened({"all.ttl": PLANT["schema.ttl"] + PLANT["south.ttl"]}).ontology.instances
    assert set(instances) == {"wet", "p1", "lobby"}


def test_a_populated_ontology_is_no_schema_for_a_file_beside_it():
    world = PLANT["north.ttl"] + "s:Pump a owl:Class . s:Room a owl:Class . s:AHU a owl:Class ."
    assert "ahu" in opened({"north.ttl": world, "south.ttl": PLANT["south.ttl"]}).ontology.instances


def test_values_wrappers_and_links():
    about = opened(PLANT).ontology.facts_about
    assert set(about("north:p1")) == {
        *map(fact, ["feeds north:p1 ahu", "feeds north:p1 annex", "rated north:p1 40", "area north:p1 2.5"]),
        Fact("tag", ("north:p1", Literal("http://example.org/schema#wet", LINK))),
    }
    assert Fact("on", ("ahu", Literal("true", BOOLEAN))) in about("ahu")


def test_hierarchy_signatures_and_notes():
    ontology = opened(PLANT).ontology
    assert ontology.categories["AHU"] == ontology.categories["Pump"] == ("Device",)
    assert "Air_Handler" not in ontology.categories
    assert ontology.predicates["feeds"].places == (("Device",), ("Device", "Room"))
    assert ontology.notes == {
        Ref(Kind.CATEGORY, "Device"): Note("Device", "It does work.", ("Appareil",)),
        Ref(Kind.CATEGORY, "AHU"): Note(synonyms=("Air_Handler",)),
        Ref(Kind.CATEGORY, "Room"): Note(definition="Has a door."),
        Ref(Kind.INSTANCE, "north:p1"): Note("Main pump"),
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.TTL", "\ufeff<#p1> a <#Pump> .\r\n"),
        ("a.owl", "<#p1> a <#Pump> ."),
        ("a.nt", "<urn:x:p1> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <urn:x:Pump> ."),
        ("a.rdf", XML.format('<!DOCTYPE rdf:RDF [<!ENTITY s "http://example.org/s#">]>', "&s;")),
        ("a.jsonld", '{"@context": {"@vocab": "urn:x:"}, "@id": "urn:x:p1", "@type": "Pump"}'),
    ],
)
def test_each_syntax(name, text):
    assert opened({name: text}).ontology.instances == {"p1": ("Pump",)}


def test_an_empty_file_opens_with_a_warning():
    assert opened({"a.ttl": ""}).warnings == ["a.ttl is empty."]


def test_xml_is_read_in_the_encoding_that_it_names():
    text = XML.format("", "#caf\udce9").replace("?>", ' encoding="ISO-8859-1"?>')
    assert list(opened({"a.owl": text}).ontology.instances) == ["cafép1"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig"])
def test_xml_in_utf_16_and_with_single_quoted_entities(encoding):
    text = XML.format("<!DOCTYPE rdf:RDF [<!ENTITY s 'http://example.org/é#'>]>", "&s;")
    data = text.replace("?>", ' encoding="UTF-16"?>').encode(encoding)
    sources = RdfSources({Path("a.owl"): data})
    assert sources.iris[Ref(Kind.INSTANCE, "p1")] == "http://example.org/é#p1"


def test_a_resource_that_is_only_labelled_and_mentioned_is_an_instance():
    text = PLANT["south.ttl"] + ':p1 s:feeds :yard . :yard rdfs:label "Yard" . :memo rdfs:label "Memo" .'
    assert set(opened({"a.ttl": text}).ontology.instances) == {"p1", "lobby", "yard"}


BOMB = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.ttl", "<#a> a <#B> .\nx:a a <#B> .", 2, "prefix x:"),
        ("a.rdf", XML.format("", "").replace("</rdf:RDF>", "</rdf>"), 5, "mismatched tag"),
        ("a.rdf", XML.format('<!DOCTYPE r [<!ENTITY x SYSTEM "other.xml">]>', "&x;"), 2, "External"),
        ("a.rdf", XML.format(f"<!DOCTYPE r [{BOMB}]>", "&e12;"), 2, "expands"),
        ("a.ttl", "<a> <p> " + "<<( <a> <p> " * 200, 1, "limit of 100"),
        ("a.jsonld", "[" * 5000, 1, "limit of 100"),
        ("a.jsonld", '{\n"@id": }', 2, "Unexpected"),
    ],
)
def test_a_fault_is_located_and_named(name, text, line, cause):
    with pytest.raises(FileError, match=cause) as caught:
        opened({name: text})
    assert caught.value.line == line


def test_a_remote_context_is_refused_and_never_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        context = f"http://127.0.0.1:{server.getsockname()[1]}/context.jsonld"
        with pytest.raises(FileError, match="never uses the network"):
            opened({"a.jsonld": json.dumps({"@context": context, "@id": "urn:x:a"})})
        with pytest.raises(BlockingIOError):
            server.accept()
