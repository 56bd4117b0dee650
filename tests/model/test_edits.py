import pickle
from dataclasses import fields

from marshal_core.model.edits import TABLES, Edit, Table
from marshal_core.model.ontology import Ontology


def test_the_tables_are_the_ontologys():
    assert [*TABLES, "archive"] == [field.name for field in fields(Ontology)]


def test_an_edit_keeps_its_table_between_processes():
    edits = [Edit(Table.CATEGORIES, "pump", None, ()), Edit(Table.INSTANCES, "p1", None, ("pump",))]
    assert Table.INSTANCES.edits_in(pickle.loads(pickle.dumps(edits))) == edits[1:]
