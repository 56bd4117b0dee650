"""Every name that the manual of release 0.1 shows is still defined where it was."""

from importlib import import_module

import pytest

RELEASED = {
    "marshal_app.printing": "write_pdf",
    "marshal_core.assistant.analysis": "Analysis",
    "marshal_core.formats.cases": "read_cases",
    "marshal_core.formats.pddl.formulas": "read_formula",
    "marshal_core.formats.pddl.printing": "print_term",
    "marshal_core.formats.procedures.text": "dumps loads",
    "marshal_core.formats.tables.importing": "plan_import",
    "marshal_core.formats.tables.mapping": "data_sheets guess_mapping",
    "marshal_core.formats.tables.reading": "read_sheets",
    "marshal_core.model.changes": "AddCategory AddFact AddInstance AddSupercategory Delete MoveCategory "
    "Recategorise RemoveFact SetAction SetNote SetPredicate SetProcedure",
    "marshal_core.model.errors": "MarshalError",
    "marshal_core.model.names": "Kind Ref",
    "marshal_core.model.renaming": "Merge Rename",
    "marshal_core.model.usage": "uses",
    "marshal_core.retrieval.library": "Library",
    "marshal_core.retrieval.nesting": "graph_of",
    "marshal_core.simulation.checking": "assess",
    "marshal_core.workspace.adopting": "adopt",
    "marshal_core.workspace.exporting": "export",
    "marshal_core.workspace.publishing": "publish",
    "marshal_core.workspace.simulating": "world_of",
    "marshal_core.workspace.workspace": "Workspace",
    "marshal_resources": "example_folder",
}


@pytest.mark.parametrize("module", RELEASED)
def test_a_released_name_is_where_it_was(module):
    for name in RELEASED[module].split():
        assert getattr(import_module(module), name).__module__ == module
