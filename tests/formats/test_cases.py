import json

import pytest

from marshal_core.formats.cases import read_cases
from marshal_core.model.errors import FileError
from tests.helpers.fuzzing import CASE


def read(tmp_path, text):
    (path := tmp_path / "cases.jsonl").write_text(text, "utf-8")
    return read_cases(path)


def test_types_are_known_however_they_are_spelled(tmp_path):
    clean = json.dumps(CASE)
    typed = (
        clean.replace('"task"', '"Task "')
        .replace("control-flow", "controlFlow")
        .replace("part-of", "PART_OF")
    )
    assert read(tmp_path, typed) == read(tmp_path, clean)
    assert read(tmp_path, clean.replace('"data"', '"Gauge"'))[0].nodes[-1].type == "Gauge"


def test_pythons_not_a_number_is_named_as_the_cause(tmp_path):
    with pytest.raises(FileError, match="no NaN") as refusal:
        read(tmp_path, "\n" + json.dumps(CASE).replace("1.5", "NaN"))
    assert refusal.value.line == 2
