"""What people call their columns, in the form that `names.loose` gives."""

from __future__ import annotations

from marshal_core.formats.tables.names import loose


def _spellings(text: str) -> frozenset[str]:
    return frozenset(map(loose, text.split(",")))


LABEL = _spellings("name, label, display name, title, nom, libellé, nombre, nome, naam, Bezeichnung")
NAME = (LABEL - _spellings("title")) | _spellings(
    "instance, instance name, individual, entity, item, item name, subject, sujet, Subjekt, sujeto"
)
_THINGS = ("asset", "equipment")
IDENTIFIER = _spellings("id, identifier, identifiant, tag, key, code, ref, reference, object, asset") | {
    thing + word for thing in (*_THINGS, "tag") for word in ("id", "no", "number", "tag")
}
# Of several columns that could name the rows, these give way to the others.
VAGUE = _spellings("item, entity, key, code, ref, reference, object, asset")
CATEGORY = _spellings(
    "category, categories, type, types, class, classes, kind, is a, rdf:type, instance of, "
    "catégorie, classe, Kategorie, Klasse, Typ, categoría, tipo, clase, categorie, soort"
) | {thing + word for thing in _THINGS for word in ("type", "class", "category")}
DEFINITION = _spellings("definition, description, rdfs:comment, Beschreibung, descripción, descrizione")
PREDICATE = _spellings(
    "predicate, relation, relationship, property, attribute, prédicat, Prädikat, predicado"
)
OBJECT = _spellings("object, value, target, objet, valeur, Objekt, Wert, objeto, valor")
SYNONYM = _spellings("synonym, synonyms, alias, aliases, also known as, alt label, alternative term")
TERM = _spellings("term, concept, subclass, subcategory, child, preferred term, pref label, terme, Begriff")
SUPERCATEGORY = _spellings(
    "superclass, supercategory, supertype, subclass of, rdfs:subClassOf, broader, broader term, kind of, "
    "parent class, parent category, parent term, parent type, Oberbegriff"
)
# In a register, these name the asset that a row is part of.
PARENT = SUPERCATEGORY | _spellings("parent, parents, parent id, parent name, parent code")
FAMILIAR = NAME | IDENTIFIER | CATEGORY | DEFINITION | PREDICATE | TERM
VERSION_WORDS = _spellings("version, ver, revision, rev, firmware, fw, software, release, build")
DATE_WORDS = _spellings("date, datum, fecha")
