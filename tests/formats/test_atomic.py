import hashlib
import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import Mock

import pytest

from marshal_core.formats.atomic import recover, sweep, write_atomically
from marshal_core.model.errors import FileError

OLD, NEW = {"a": b"1", "b": b"2", "c": b"3"}, {"a": b"x", "b": None, "c": b"y", "d": b"z"}


class Crash(BaseException):
    pass


def listing(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def write_failing(folder, monkeypatch, rename, failure):
    for name, data in OLD.items():
        (folder / name).write_bytes(data)
    replace, calls = Path.replace, iter(range(99))

    def failing(path, target):
        if next(calls) == rename:
            raise failure
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    write_atomically({folder / name: data for name, data in NEW.items()})


@pytest.mark.parametrize("rename", range(4))
def test_a_failure_at_any_point_leaves_the_files_as_they_were(tmp_path, monkeypatch, rename):
    with pytest.raises(FileError, match="No space"):
        write_failing(tmp_path, monkeypatch, rename, OSError(28, "No space"))
    assert listing(tmp_path) == OLD


@pytest.mark.parametrize("rename", range(4))
def test_after_a_crash_all_files_are_old_or_all_new(tmp_path, monkeypatch, rename):
    with pytest.raises(Crash):
        write_failing(tmp_path, monkeypatch, rename, Crash())
    assert len(recover(tmp_path)) == bool(rename)
    visible = {name: data for name, data in listing(tmp_path).items() if rename or name[0] != "."}
    assert visible == ({name: data for name, data in NEW.items() if data} if rename else OLD)


def test_recovery_leaves_a_file_that_was_edited_since(tmp_path, monkeypatch):
    with pytest.raises(Crash):
        write_failing(tmp_path, monkeypatch, 2, Crash())
    (tmp_path / "c").write_bytes(b"mine")
    assert "has changed since" in recover(tmp_path)[1]
    assert (tmp_path / "c").read_bytes() == b"mine"


def test_links_and_permissions_are_kept_and_read_only_is_respected(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"1")
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically({link: b"2"}, follow_links=True)
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"2", 0o640)
    real.chmod(0o440)
    with pytest.raises(FileError, match="read-only"):
        write_atomically({tmp_path / "new": b"3", link: b"3"}, follow_links=True)
    assert listing(tmp_path) == {"real": b"2", "link": b"2"}


def test_version_1_of_the_journal_is_completed_and_a_newer_one_is_left(tmp_path):
    digest = hashlib.sha256(b"new").hexdigest()
    sample = f'{{"marshal saving": 1, "files": [["a.pddl", null, "{digest}"]]}}'
    (tmp_path / ".a.pddl.marshal-new").write_bytes(b"new")
    (journal := tmp_path / ".marshal-saving").write_text(newer := sample.replace(": 1,", ": 2,"), "utf-8")
    with pytest.raises(FileError, match="newer"):
        recover(tmp_path)
    assert (journal.read_text("utf-8"), (tmp_path / "a.pddl").exists()) == (newer, False)
    journal.write_text(sample, "utf-8")
    recover(tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.pddl": b"new"}


def test_a_link_to_what_is_removed_or_missing_is_replaced(tmp_path):
    (real := tmp_path / "real").write_bytes(b"1")
    (link := tmp_path / "link").symlink_to(real)
    (loose := tmp_path / "loose").symlink_to(tmp_path / "missing")
    write_atomically({link: b"2", real: None, loose: b"3"}, follow_links=True)
    assert listing(tmp_path) == {"link": b"2", "loose": b"3"}


def test_a_link_is_not_followed_unless_that_is_asked(tmp_path):
    (real := tmp_path / "real").write_bytes(b"1")
    (link := tmp_path / "link").symlink_to(real)
    write_atomically({link: b"2"})
    assert listing(tmp_path) == {"real": b"1", "link": b"2"}


def test_a_file_that_is_held_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr("marshal_core.formats.file_access.PAUSES", (0, 0))
    write_failing(tmp_path, monkeypatch, 1, PermissionError(13, "Access is denied"))
    assert listing(tmp_path) == {name: data for name, data in NEW.items() if data}


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has these.")
def test_windows_saves_into_a_folder_marked_read_only_and_names_a_file_that_is_open(tmp_path):
    tmp_path.chmod(0o555)
    write_atomically({tmp_path / "a": b"1"})
    with (tmp_path / "a").open("rb"), pytest.raises(FileError, match="another program has it open"):
        write_atomically({tmp_path / "a": b"2"})
    assert listing(tmp_path) == {"a": b"1"}


@pytest.mark.skipif(
    Path(__file__).anchor == Path(tempfile.gettempdir()).anchor, reason="It takes two drives."
)
def test_files_on_two_drives_are_written_together(tmp_path):
    with tempfile.TemporaryDirectory(dir=Path(__file__).parent) as other:
        write_atomically({tmp_path / "a": b"1", Path(other, "b"): b"2"})
        assert (listing(tmp_path), listing(Path(other))) == ({"a": b"1"}, {"b": b"2"})


@pytest.mark.skipif(sys.platform != "linux" or os.getuid(), reason="It takes the right to give a file away.")
def test_a_files_group_is_kept(tmp_path):
    (path := tmp_path / "a").touch()
    os.chown(path, -1, 4321)
    write_atomically({path: b"1"})
    assert path.stat().st_gid == 4321


def test_what_a_write_staged_before_it_was_cut_short_is_swept_up(tmp_path, monkeypatch):
    (inner := tmp_path / "one").mkdir()
    monkeypatch.setattr(Path, "replace", Mock(side_effect=Crash))
    with pytest.raises(Crash):
        write_atomically({inner / "a": b"1"}, tree=tmp_path)
    assert listing(inner)
    sweep([tmp_path], [tmp_path])
    assert list(tmp_path.rglob("*")) == [inner]
