"""A small station to import into, and what a test asks of it afterwards."""

import xlsxwriter

from marshal_core.formats.tables.importing import plan_import
from marshal_core.formats.tables.mapping import data_sheets, guess_mapping
from marshal_core.formats.tables.reading import read_sheets
from marshal_core.model.facts import NUMBER, Fact, Parameter, Predicate
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from tests.helpers.worlds import world


def station():
    return world(
        ["pump unit", "check_valve unit", "coolant_pump pump", "bus"],
        ["pump_1 pump", "bus_a bus"],
        ["powered_by pump_1 bus_a", "flow pump_1 40.0", "failed pump_1"],
        predicates={"flow": Predicate((Parameter("?p"),), (NUMBER,))},
        notes={Ref(Kind.INSTANCE, "bus_a"): Note(label="Bus principal n°1")},
    )


def planned(path, ontology, options=None, **how):
    sheets = data_sheets(read_sheets(path, **how))
    return plan_import(ontology, [(s, guess_mapping(ontology, s, sheets)) for s in sheets], options)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return path


def new_facts(ontology):
    return ontology.facts.keys() - station().facts.keys()


def values_of(ontology, predicate):
    return [
        f.args[-1].text for f in sorted(new_facts(ontology), key=Fact.sort_key) if f.predicate == predicate
    ]
