import numpy as np
import pytest

from marshal_core.text.tagging import cache
from marshal_core.text.tagging.tagger import Tagger
from marshal_core.text.tagging.tags import Role

STEPS = ["Rinse the pellet with ethanol and dry it", "Heat the oven to 200 °C", "", "The cover is heavy"]


def said(tags):
    return [(v.words, [p.words for p in v.having(Role.THING, Role.PLACE, Role.TOOL)]) for v in tags.verbs]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rinse the pellet with ethanol and dry it", [("Rinse", ["pellet", "ethanol"]), ("dry", ["it"])]),
        ("Using a spudger, lift the logic board", [("lift", ["logic board", "spudger"])]),
        ("The cover shall be removed", [("removed", ["cover"])]),
        ("The cover is heavy", []),
    ],
)
def test_without_the_encoder_rules_read_the_step(text, expected):
    tags = Tagger(None).tag([text])[text]
    assert (said(tags), tags.vector) == (expected, None)


def test_the_vector_is_the_encoders(encoder):
    for text, tags in Tagger(encoder).tag(STEPS).items():
        assert np.array_equal(tags.vector, encoder.vector(text))


def test_a_text_is_read_once_and_comes_first_after_that(encoder, monkeypatch):
    first = Tagger(encoder).tag(STEPS[1:])
    read, original = [], Tagger._read
    monkeypatch.setattr(Tagger, "_read", lambda self, text: read.append(text) or original(self, text))
    batches = list(Tagger(encoder).stream(STEPS * 2))
    assert (batches[0], list(batches[1]), read) == (first, STEPS[:1], STEPS[:1])


def test_what_rules_read_is_not_taken_for_what_the_encoder_read(encoder):
    Tagger(None).tag(STEPS)
    assert all(tags.vector is not None for tags in Tagger(encoder).tag(STEPS).values())


@pytest.mark.parametrize("harm", ["deleted", "garbled", "blocked"])
def test_the_cache_never_changes_a_result(encoder, harm):
    tagger, path = Tagger(encoder), cache.TagCache("").path
    first = tagger.tag(STEPS)
    path.unlink()
    if harm == "garbled":
        path.write_bytes(b"not a database" * 500)
    elif harm == "blocked":
        path.mkdir()
    assert tagger.tag(STEPS) == tagger.tag(STEPS) == first
    assert len(cache.TagCache("head").get(STEPS)) == (0 if harm == "blocked" else len(STEPS))


def test_the_oldest_texts_leave_a_full_cache(monkeypatch):
    monkeypatch.setattr("marshal_core.text.text_cache.MOST_TEXTS", 2)
    Tagger(None).tag(STEPS)
    assert set(cache.TagCache("rules").get(STEPS)) == set(STEPS[2:])


def test_half_a_surrogate_pair_is_read(encoder):
    text = "Close the \ud83d valve"
    assert Tagger(encoder).tag([text])[text].verbs[0].lemma == "close"
