import pickle
import shutil

import numpy as np
import pytest

from marshal_core.text.encoder import MOST_TOKENS, VOCABULARY, WIDTH, Encoder


def test_other_words_for_the_same_work_are_nearer_than_other_work(encoder):
    step, same, other = map(encoder.vector, ["Cut the power", "Switch off the electricity", "Cut the cake"])
    assert step @ step == pytest.approx(1)
    assert step @ same > step @ other


def test_each_token_has_a_vector_and_its_place_in_the_text(encoder):
    tokens = encoder.tokens("Open valve")
    assert (tokens.shape, tokens.dtype) == ((4, WIDTH), np.float32)
    assert encoder.spans("Open valve") == [(0, 0), (0, 4), (5, 10), (0, 0)]


@pytest.mark.parametrize(
    ("text", "count"),
    [("", 2), ("valve \ud83d", 4), ("valve " * 5000, MOST_TOKENS)],
    ids=["empty", "damaged", "long"],
)
def test_any_text_can_be_encoded(encoder, text, count):
    assert len(encoder.tokens(text)) == count


def test_a_word_is_a_whole_entry_of_the_vocabulary(encoder):
    assert [encoder.is_word(word) for word in ("Valve", "vavle", "##ing", "")] == [True, False, False, False]


def test_a_process_has_one_encoder(encoder):
    assert pickle.loads(pickle.dumps(encoder)) is Encoder.installed()


def test_missing_or_damaged_files_are_no_encoder(encoder, no_encoder):
    assert Encoder.installed() is None
    shutil.copytree(encoder.folder, no_encoder)
    assert Encoder.installed().folder == no_encoder
    (no_encoder / VOCABULARY.name).write_bytes(b" " * VOCABULARY.size)
    assert Encoder.installed() is None
