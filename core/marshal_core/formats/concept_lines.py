"""The migration of side files from release 0.1.0, in which a thesaurus's concepts were instances."""

from __future__ import annotations

from collections.abc import Mapping

from marshal_core.formats.sources import Sources
from marshal_core.formats.statements import Statement
from marshal_core.model.edits import Table
from marshal_core.model.names import Kind, Ref

_SKOS = "http://www.w3.org/2004/02/skos/core#"


def as_categories(
    sources: Sources, statements: list[Statement], iris: Mapping[Ref, str]
) -> tuple[list[Statement], dict[Ref, str]]:
    """A side file's statements and IRIs, with the concepts as categories and their links as parents."""
    meanings = {ref: iri.removeprefix(_SKOS) for ref, iri in iris.items()}

    def declares_a_concept(statement: Statement) -> bool:
        above = Ref(Kind.CATEGORY, statement.under or "")
        return statement.table is Table.INSTANCES and meanings.get(above) == "Concept"

    old = (ref for ref in iris if ref.kind is Kind.INSTANCE and not sources.name_of(ref.kind, iris[ref]))
    concepts = {ref.name for ref in old if sources.name_of(Kind.CATEGORY, iris[ref])}
    concepts |= {statement.key for statement in statements if declares_a_concept(statement)}
    concepts |= {s.value for s in statements if s.table is Table.RENAMED and s.key.name in concepts}

    def moved(ref: Ref) -> Ref:
        return Ref(Kind.CATEGORY, ref.name) if ref.kind is Kind.INSTANCE and ref.name in concepts else ref

    def migrated(statement: Statement) -> Statement:
        table, key, value, under = statement
        if table is Table.INSTANCES and key in concepts:
            return Statement(Table.CATEGORIES, key, value, under)
        if table is Table.FACTS and len(key.args) == 2 and concepts.issuperset(key.args):
            link = meanings.get(Ref(Kind.PREDICATE, key.predicate))
            if link in ("broader", "narrower"):
                child, parent = key.args if link == "broader" else reversed(key.args)
                return Statement(Table.CATEGORIES, child, value, parent)
        return statement._replace(key=moved(key)) if isinstance(key, Ref) else statement

    kept = [migrated(statement) for statement in statements if not declares_a_concept(statement)]
    return kept, {moved(ref): iri for ref, iri in iris.items()}
