"""The import that every test of tables goes through."""

import pytest

from marshal_core.model.draft import perform
from tests.formats.tables.station import planned, station


@pytest.fixture
def load(tmp_path):
    """Imports text, bytes or a path into the station, and checks that doing it again changes nothing."""

    def load(content, options=None, **how):
        path, ontology = content, station()
        if isinstance(content, str | bytes):
            path = tmp_path / "parts.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        plan = planned(path, ontology, options, **how)
        assert ontology == station()
        perform(ontology, plan.changes)
        assert planned(path, ontology, options, **how).changes == []
        return ontology, [str(problem) for problem in plan.problems]

    return load
