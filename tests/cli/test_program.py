"""What holds for every subcommand."""

import os
from pathlib import Path

import pytest

from marshal_app.cli.commands import info
from marshal_app.cli.main import COMMANDS
from tests.helpers.program import imported, program


def test_help_and_info_import_nothing_heavy(plant):
    heavy = {"PySide6", "numpy", "numba", "scipy", "sklearn", "networkx", "pyoxigraph", "xlsxwriter"}
    assert imported("--help") & {*heavy, "msgspec", "argparse"} == {"argparse"}
    assert imported("info", plant) & {*heavy, "msgspec"} == {"msgspec"}


@pytest.mark.parametrize("command", [*COMMANDS, "open"])
def test_every_command_has_help(marshal, command):
    assert f"  {command} " in marshal("--help").out
    done = marshal(command, "--help")
    assert (done.status, done.out.split()[:3]) == (0, ["usage:", "marshal", command])


@pytest.mark.parametrize(("words", "paths"), [((), []), (("open", "a", "b"), [Path("a"), Path("b")])])
def test_the_window_is_handed_the_paths(marshal, words, paths):
    assert marshal(*words, window=lambda given: 7 if given == paths else 0).status == 7


def test_a_broken_file_is_status_2_with_its_place(marshal, plant):
    (plant / "problem.pddl").write_text("(define (problem site)\n  (:objects a))\n)")
    done = marshal("info", plant, "--json")
    assert done.status == 2
    assert "problem.pddl:3:1: " in done.err
    assert done.json["error"] in done.err


def test_a_fault_of_marshals_own_is_status_2_without_a_traceback(marshal, plant, monkeypatch):
    monkeypatch.setattr(info, "run", lambda args: 1 / 0)
    monkeypatch.delenv("MARSHAL_DEBUG", raising=False)
    done = marshal("info", plant)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert "ZeroDivisionError" in done.err


@pytest.mark.parametrize(
    "option", ["--sensitivity=2", "--sensitivity=nan", "--fail-on=wrong", "--report=a.doc"]
)
def test_bad_options_are_status_2(marshal, plant, option):
    done = marshal("check", plant, option)
    assert (done.status, done.out) == (2, "")
    assert option.partition("=")[2] in done.err


def test_escape_codes_in_names_are_shown_not_obeyed(marshal, plant):
    done = marshal("rename", "instance", "\x1b[2J[bold]\u202e", "x", plant)
    assert r"“\x1b[2J[bold]\u202e”" in done.err


def test_a_locale_that_cannot_encode_the_output(plant):
    done = program("rename", "instance", "泵é", "x", plant, PYTHONIOENCODING="latin-1", PYTHONUTF8="1")
    assert done.returncode == 2
    assert b'called "\\u6cf5\xe9"' in done.stderr


def test_a_closed_pipe_keeps_the_status_and_says_nothing(plant, example):
    reader, writer = os.pipe()
    os.close(reader)
    done = program("diff", plant, example, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")
