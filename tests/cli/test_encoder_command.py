import shutil

import pytest

from marshal_core.text.encoder import FILES, NAME, NETWORK, REVISION, VOCABULARY, Encoder
from tests.helpers.program import program


def copied(encoder, folder, place=lambda file: file.name):
    for file in FILES:
        (target := folder / place(file)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(encoder.folder / file.name, target)
    return folder


def test_the_status_says_what_is_missing_and_how_to_get_it(marshal, encoder, no_encoder):
    done = marshal("encoder")
    assert (done.status, "marshal encoder download" in done.out, "damaged" in done.out) == (1, True, False)
    copied(encoder, no_encoder)
    done = marshal("encoder", "status", "--json")
    assert (done.status, done.json["installed"], done.json["folder"]) == (0, True, str(no_encoder))
    (no_encoder / NETWORK.name).write_bytes(b"cut short")
    assert "damaged" in marshal("encoder").out


def test_it_is_downloaded_once_and_with_no_token(hub, no_encoder):
    assert [program("encoder", "download", HF_TOKEN="hf_own").returncode for _ in range(2)] == [0, 0]
    assert Encoder.installed().folder == no_encoder
    assert [request["Authorization"] for request in hub.requests] == [None, None]


@pytest.mark.parametrize(
    ("served", "cause"),
    [(None, b"404 Not Found"), (b"<html>Sign in", b"sign-in page"), (b" " * 10**6, b"not the encoder's")],
    ids=["absent", "another page", "too long"],
)
def test_a_failed_download_leaves_nothing(hub, no_encoder, served, cause):
    hub.files = {NETWORK: hub.files[NETWORK]} | ({VOCABULARY: served} if served else {})
    done = program("encoder", "download")
    assert (done.returncode, cause in done.stderr, no_encoder.exists()) == (2, True, False)


def test_with_no_network_the_way_by_folder_is_told(hub):
    hub.shutdown()
    hub.server_close()
    done = program("encoder", "download")
    assert (done.returncode, b"could not be downloaded" in done.stderr) == (2, True)
    assert b"marshal encoder install FOLDER" in done.stderr


@pytest.mark.parametrize(
    "place",
    [
        lambda file: file.path,
        lambda file: f"{NAME}/{file.name}",
        lambda file: f"snapshots/{REVISION}/{file.path}",
    ],
    ids=["a clone", "the folder above", "the hub's cache"],
)
def test_a_folder_is_taken_in_the_hubs_layouts(marshal, encoder, no_encoder, tmp_path, place):
    assert marshal("encoder", "install", copied(encoder, tmp_path, place)).status == 0
    assert Encoder.installed().folder == no_encoder


def test_an_export_installs_on_another_machine(marshal, tmp_path, request):
    assert marshal("encoder", "export", tmp_path / "stick").status == 0
    own = request.getfixturevalue("no_encoder")
    assert "not installed" in marshal("encoder", "export", tmp_path / "other").err
    assert marshal("encoder", "install", tmp_path / "stick").status == 0
    assert Encoder.installed().folder == own


def test_an_export_replaces_no_other_file(marshal, tmp_path):
    (tmp_path / VOCABULARY.name).write_text("another model's")
    assert marshal("encoder", "export", tmp_path).status == 2
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["another model's"]


def test_a_wrong_folder_is_named_and_installs_nothing(marshal, encoder, no_encoder, tmp_path):
    assert "no such folder" in marshal("encoder", "install", tmp_path / "typo").err
    assert f"has no {NETWORK.name}" in marshal("encoder", "install", tmp_path).err
    (copied(encoder, tmp_path) / VOCABULARY.name).write_bytes(b" " * VOCABULARY.size)
    done = marshal("encoder", "install", tmp_path)
    assert (done.status, f"{VOCABULARY.name}: This file is damaged" in done.err) == (2, True)
    assert not no_encoder.exists()


@pytest.mark.parametrize("words", [["install"], ["download", "somewhere"]])
def test_only_install_and_export_take_a_folder(marshal, words):
    done = marshal("encoder", *words)
    assert (done.status, "FOLDER" in done.err) == (2, True)
