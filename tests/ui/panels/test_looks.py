"""The icons of the ontology's things."""

import pytest

from marshal_app.ui.panels.looks import FINDING_SYMBOLS
from marshal_core.model.findings import FindingKind


@pytest.mark.parametrize("kind", FindingKind)
def test_every_kind_of_finding_has_a_heading_and_an_icon(kind):
    assert kind.heading
    assert FINDING_SYMBOLS[kind]
