import numpy as np

from marshal_core.neural import store

HEADER_2 = b"""{"w": {"dtype": "U8", "shape": [2], "data_offsets": [0, 2]}, "__metadata__": {"version": "2",
"record": "[7]", "checksum": "d592a89abb524abf7e953e7b5f6318a9958d7b7514dfcd4056d18133f31a7b13"}}"""


def test_a_damaged_or_older_file_is_no_model(tmp_path, monkeypatch):
    store.save(path := tmp_path / "file", {"weights": np.arange(4.0)}, [7])
    whole = path.read_bytes()
    assert store.load(path, list[int])[1] == [7]
    for damaged in (b"", whole[:-3], whole[:-1] + b"x", whole.replace(b"[7]", b"[8]"), b"\x80\x04pickle"):
        path.write_bytes(damaged)
        assert store.load(path, list[int]) is None
    path.write_bytes(whole)
    monkeypatch.setattr(store, "VERSION", store.VERSION + 1)
    assert store.load(path, list[int]) is None


def test_a_model_of_an_older_version_counts_as_not_trained(tmp_path):
    (path := tmp_path / "file").write_bytes(len(HEADER_2).to_bytes(8, "little") + HEADER_2 + b"\x05\x06")
    assert store.load(path, list[int]) is None
