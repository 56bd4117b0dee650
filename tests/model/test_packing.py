import pickle
import random

import pytest

from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.ontology import Ontology
from marshal_core.model.packing import Packed, PackedRows, packed
from marshal_core.model.procedures import Link, Procedure, ProcedureHeader, Step, StepKind


def procedure(number, thing="pump"):
    return Procedure(f"Job {number}", steps=(Step(StepKind.ACTION, "Open it", (Link("open", (thing,)),)),))


def rows_of(plain):
    return PackedRows(ProcedureHeader, {name: packed(each, ProcedureHeader) for name, each in plain.items()})


def test_headers_copies_and_comparisons_unpack_nothing(monkeypatch):
    rows = rows_of({"a": procedure(1), "b": procedure(2)})
    monkeypatch.setattr(Packed, "value", property(lambda _: pytest.fail("It was unpacked.")))
    copy = pickle.loads(pickle.dumps(rows))
    assert [header.title for header in copy.headers().values()] == ["Job 1", "Job 2"]
    assert rows.copy() == rows
    assert list((rows | {"c": procedure(3)}).unlike(rows)) == [("c", procedure(3))]


def test_copies_get_the_same_object():
    rows = rows_of({"a": procedure(1)})
    assert rows.copy()["a"] is rows["a"]


@pytest.mark.parametrize("seed", range(5))
def test_it_behaves_as_a_dict_does(seed):
    chance, plain = random.Random(seed), {f"p{n}": procedure(n) for n in range(6)}
    rows = rows_of(plain)
    for _ in range(30):
        name, before, was = f"p{chance.randrange(9)}", rows.copy(), dict(plain)
        if chance.random() < 0.3:
            assert rows.pop(name, None) == plain.pop(name, None)
        else:
            rows[name] = plain[name] = procedure(chance.randrange(3))
        assert list(rows.items()) == list(plain.items())
        assert rows == plain == dict(rows) == {**rows} == {} | rows
        assert (rows == before) == (plain == was)
        assert dict(rows.unlike(before)) == {n: each for n, each in plain.items() if was.get(n) != each}


def test_an_index_that_is_made_in_idle_time_follows_the_edits_meanwhile():
    ontology = Ontology(procedures=rows_of({f"p{n}": procedure(n) for n in range(100)}))
    assert ontology.prepare()
    perform(ontology, [SetProcedure(name, procedure(0, "fan")) for name in ("p0", "p99", "new")])
    assert set(ontology.procedures_mentioning("fan")) == {"p0", "p99", "new"}
    assert set(ontology.procedures_mentioning("pump")) == {f"p{n}" for n in range(1, 99)}
    assert not ontology.prepare()
