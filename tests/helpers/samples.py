"""Small source files that between them use every construct that Marshal reads."""

from pathlib import Path

from marshal_core.formats.files import encode
from marshal_core.workspace.workspace import Workspace

TYPED = {
    "domain.pddl": """; A workshop.
(define (domain shop)
  (:requirements :adl :fluents :durative-actions :derived-predicates :preferences)
  (:types Tool powered place - object ; the roots
          saw drill - tool
          drill - powered)
  (:constants bench - place)
  (:predicates
    (at ?t - (either tool powered) ?p - place)
    (clean ?t - TOOL) ; wiped since its last use
    (sharp ?t - tool)
    (ready))
  (:functions (wear ?t - tool) (total-cost) - number
              (home ?t - tool) - place)
  (:derived (ready) (forall (?t - saw) (clean ?t)))
  (:action wipe
    :parameters (?T - tool)
    :precondition (and (at ?t bench) ; within reach
                       (not (clean ?t))
                       (preference neat (ready)))
    :effect (and (clean ?t) (increase (total-cost) 1)))
  (:durative-action run
    :parameters (?d - drill)
    :duration (= ?duration (wear ?d))
    :condition (over all (ready))
    :effect (and (at end (not (clean ?d))) (increase (wear ?d) (* #t 2))))
)
""",
    "problem.pddl": """(define (problem job)
  (:domain shop)
  (:objects
    BigSaw s2 - saw ; both old
    d1 - drill
    d1 - powered
    shelf - place
    scrap)
  (:init
    (AT bigsaw bench) ; since Monday
    (at s2 bench)
    (clean s2) (sharp s2)
    (not (clean d1))
    (= (wear d1) 2.5)
    (= (home d1) shelf)
    (= (total-cost) 0)
    (at 9.5 (not (clean s2))))
  (:goal (and (clean d1) (preference bigsaw (clean bigsaw))))
  (:metric minimize (+ (total-cost) (is-violated bigsaw))))
""",
}

UNTYPED = {
    "domain.pddl": """(define (domain shop)
  (:predicates (tool ?t) (room ?r) (clean ?t) (in ?t ?r))
  (:action wipe :parameters (?t) :precondition (tool ?t) :effect (clean ?t)))
""",
    "problem.pddl": """(define (problem job) (:domain shop)
  (:objects saw hall rag)
  (:init (tool saw) (room hall) (in saw hall) (clean rag))
  (:goal (clean saw)))
""",
}

DIALECT = {
    "top.pddl": """\ufeff(in-package :ap)\r
(define (domain top)\r
\t(:comment "no ) or ; counts here") ; caf\udce9\r
\t(:types robot site - thing)\r
\t(:constants ? - thing)\r
\t(:functions (site-of ?r - robot) - site))\r
""",
    "lab.pddl": """(define (domain lab) (:extends TOP)
  (:types r&d - thing)
  (:predicates (near ?a ?b - (or robot site)))
  #|(:axiom :vars (?a) :implies (near ?a ?a))|#
  (:axiom :vars (?a ?b - thing) :context (near ?a ?b) :implies (near ?b ?a)))""",
    "now.pddl": """(define (situation now) (:domain elsewhere)
  (:objects arm[1] - (and robot r&d)
            b2 - robot
            bay - site)
  (:init (site-of arm[1] bay)))
""",
}

HIERARCHICAL = {
    "domain.hddl": """(define (domain post)
  (:types van town)
  (:constants depot - town)
  (:predicates (drive ?v - van) (in ?v - van ?t - town))
  (:task deliver :parameters (?v - van))
  (:method depot :parameters (?v - van) :task (deliver ?v)
    :precondition (drive ?v)
    :subtasks (and (depot (drive ?v depot)) (t2 (drive ?v depot)))
    :ordering (< depot t2))
  (:action drive :parameters (?v - van ?t - town) :effect (in ?v ?t)))
""",
    "problem.hddl": """(define (problem round) (:domain post)
  (:objects v1 v2 - van)
  (:htn :subtasks (deliver v1))
  (:init (drive v1)))
""",
}

PREFIXES = """@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix s: <http://example.org/schema#> .
"""

PLANT = {
    "schema.ttl": PREFIXES
    + """s: a owl:Ontology ; owl:imports <http://example.org/upper> .
s:Device a owl:Class ; rdfs:label "Appareil"@fr, "Device"@en ; skos:definition "It does work." .
s:Pump a owl:Class ; rdfs:subClassOf s:Device, s:Pump,
    [ a owl:Restriction ; owl:onProperty s:tag ; owl:hasValue s:wet ] .
s:Air_Handler rdfs:subClassOf s:Device ; owl:equivalentClass s:AHU .
s:AHU rdfs:subClassOf s:Air_Handler .
s:Room a owl:Class ; rdfs:comment "Has a door." .
s:Tag a owl:Class .
s:wet a s:Tag .
s:feeds a owl:ObjectProperty ; rdfs:domain s:Device ; rdfs:range [ owl:unionOf (s:Device s:Room) ] .
"""
    + "".join(f"s:Valve_{n} rdfs:subClassOf s:Device .\n" for n in range(8)),
    "north.ttl": PREFIXES
    + """@prefix : <http://example.org/north#> .
:p1 a s:Pump ; rdfs:label "Main pump" ; s:feeds :ahu, :annex ; s:tag s:wet ; s:rated 40 ;
    s:area [ s:value 2.5 ; s:unit s:m2 ] ; s:history [ s:from 1990 ; s:to 2000 ] .
:ahu a s:AHU ; s:feeds :hall ; s:since "2020-01-02"^^xsd:date ; s:on true .
:hall a s:Room .
:spare a owl:NamedIndividual .
""",
    "south.ttl": PREFIXES
    + """@prefix : <http://example.org/south#> .
:p1 a s:Pump ; s:feeds :lobby .
:lobby a s:Room .
""",
}

# Users have files like this one: it must go on opening as it does now.
SIDE_FILE_1 = """marshal 1
set name instance p1 main
add category Booster
add category Booster under Pump
add instance main under Booster
remove instance main under Pump
set predicate on {"parameters": [{"name": "?x", "categories": ["Pump"]}], "result": ["number"]}
remove fact main feeds lobby
add fact main rated ["40", "number"]
add fact main says ["ça \\"va\\"", "text", "fr"]
set action start {"parameters": [{"name": "?x"}], "precondition": {"is": "Member", "category": "Pump", \
"term": "?x"}, "effect": {"is": "Atom", "predicate": "on", "terms": ["?x"]}}
set note category Pump {"label": "Pump", "synonyms": ["a b"]}
set decision miscategorised instance main {"verdict": "dismissed", "who": "ana", "when": "2031-02-03"}
iri instance p1 http://example.org/south#p1
""".encode()


# As version 1 wrote it, with a last line that a crash cut short.
JOURNAL_1 = b"""{"marshal journal": 1}
{"do": "Add pump_9", "edits": [["instances", "pump_9", null, ["pump"]]]}
{"do": "Add pump_8", "edits": [["instances", "pump_8", null, []]]}
{"undo": true}
{"do": "Add a fact", "edits": [["facts", ["rated", ["pump_9", {"is": "Literal", "text": "4"}]], null, true]]}
{"do": "Add pu"""


def opened(files, sides=None):
    """Without touching the disk."""
    return Workspace({Path(name): encode(text) for name, text in files.items()}, sides or {})


def reopened(workspace):
    files = workspace.render()
    sides = {path: data for path, data in files.items() if path.suffix == ".marshal"}
    return Workspace({path: data for path, data in files.items() if path not in sides}, sides)


def on_disk(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(encode(text))
    return folder
