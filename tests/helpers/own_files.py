"""An ontology in the style of Protégé and OBO: codes for names, two languages, and annotated axioms."""

PREFIXES = """@prefix : <http://example.org/eq/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix obo: <http://purl.obolibrary.org/obo/> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
"""
CODED = f"""{PREFIXES}
:EQ_001 a owl:Class ; rdfs:label "equipment"@en .
:EQ_002 a owl:Class ; rdfs:subClassOf :EQ_001 ; rdfs:label "pump"@en, "Pumpe"@de ; owl:disjointWith :EQ_003 ;
  obo:IAO_0000115 "Moves fluid."@en ; rdfs:comment "Ask the editor." ; oio:hasExactSynonym "mover" .
:EQ_003 a owl:Class ; rdfs:label "blower"@en .
:EQ_004 a owl:Class ; rdfs:label "lifter"@en ; owl:equivalentClass :EQ_002 .
[] a owl:Axiom ; owl:annotatedSource :EQ_002 ; owl:annotatedProperty obo:IAO_0000115 ;
  owl:annotatedTarget "Moves fluid."@en ; oio:hasDbXref "BOOK:1" .
[] a owl:Axiom ; owl:annotatedSource :EQ_002 ; owl:annotatedProperty rdfs:subClassOf ;
  owl:annotatedTarget :EQ_001 ; oio:hasDbXref "BOOK:2" .
:EQ_090 a owl:ObjectProperty ; rdfs:label "located in"@en .
:EQ_091 a owl:DatatypeProperty ; rdfs:label "power"@en ; rdfs:range xsd:double .
:EQ_092 a owl:DatatypeProperty ; rdfs:label "installed"@en ; rdfs:range xsd:dateTime .
:EQ_010 a owl:NamedIndividual ; rdfs:label "Plant room 2"@en .
:EQ_021 a :EQ_002 ; rdfs:label "Pump P-1"@en ; :EQ_092 "2020-03-01T00:00:00"^^xsd:dateTime .
:EQ_022 a :EQ_002 ; rdfs:label "Pump P-2"@en .
:EQ_023 a :EQ_003 ; rdfs:label "Spare" . :EQ_024 a :EQ_003 ; rdfs:label "Spare" .
[] a owl:AllDifferent ; owl:distinctMembers (:EQ_021 :EQ_022) .
"""
