import os
from pathlib import Path

import numpy as np
import pytest

from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note
from marshal_core.text.name_vectors import NameVectors

NAMES = ["Automobile", "car", "carp", "CheckValve_07", "check-valve 12", "1234"]


def test_meaning_with_the_encoder_and_spelling_without(encoder):
    automobile, car, carp, *_ = NameVectors(encoder).of(NAMES)
    assert car @ automobile > car @ carp
    automobile, car, carp, *_ = NameVectors(None).of(NAMES)
    assert car @ automobile < car @ carp


def test_names_that_differ_only_in_digits_share_one_encoding(encoder):
    vectors = NameVectors(encoder)
    assert vectors.unread(NAMES) == 4
    rows = vectors.of(NAMES)
    assert np.array_equal(rows[3], rows[4])
    assert np.linalg.norm(rows, axis=1) == pytest.approx([1, 1, 1, 1, 1, 0], abs=1e-3)


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b"damaged" * 99)])
def test_the_cache_spares_the_encoder_and_never_changes_a_result(encoder, harm):
    first = NameVectors(encoder).of(NAMES)
    assert NameVectors(encoder).unread(NAMES) == 0
    assert np.array_equal(NameVectors(encoder).of(NAMES), first)
    harm(Path(os.environ["MARSHAL_CACHE"], "vectors.sqlite"))
    assert NameVectors(encoder).unread(NAMES) == 4
    assert np.array_equal(NameVectors(encoder).of(NAMES[::-1]), first[::-1])


def test_a_label_speaks_for_its_code():
    code, vectors = Ref(Kind.CATEGORY, "EQ_0001"), NameVectors(None)
    ontology = Ontology(notes={code: Note("Check valve")})
    assert np.array_equal(vectors.labels(ontology, [code]), vectors.of(["check_valve"]))
    assert vectors.of([]).shape == (0, 384)
