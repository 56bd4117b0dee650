"""Spelling: English, the ontology's words and the workspace's own."""

import pytest

from marshal_core.authoring.proofing import SetWord, SpellingChecker
from marshal_core.model.changes import AddInstance, SetNote
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from marshal_core.workspace.history import Phase
from marshal_core.workspace.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace.create(tmp_path / "lab")


@pytest.fixture
def checker(workspace):
    workspace.history.do("Add", [AddInstance("spudger_2")])
    checker = SpellingChecker(workspace.ontology)
    workspace.history.listen(Phase.CACHES, checker.follow)
    while checker.prepare():
        pass
    return checker


def wrong(checker, text):
    return [text[start:end] for start, end in checker.misspelt(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Analyse the colour, then analyze the color.",
        "Don’t lose the operator's spudgers.",
        "Resuspend it by pipetting in an Eppendorf tube, and retighten the cap.",
        "Use the pre-PCR bench and the cryo-box.",
        "Add 5 µL of dNTPs, NaCl and EDTA to pUC19 at 14,000xg.",
        "See https://exampel.org/qwrt, mail qwrt@exampel.org, or open qwrtz.csv and feed_pmup.",
    ],
)
def test_what_is_right_or_is_no_word_passes(checker, text):
    assert wrong(checker, text) == []


def test_slips_are_found_even_where_they_look_like_names_or_derived_words(checker):
    text = "Chekc the presure, if a leak occured, on teh spudgr zzqxv"
    assert wrong(checker, text) == ["Chekc", "presure", "occured", "teh", "spudgr", "zzqxv"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Chekc", "Check"), ("spudgr", "spudger"), ("unlok", "unlock"), ("thevalve", "the valve")],
)
def test_the_first_suggestion_is_what_was_meant(checker, typed, meant):
    assert checker.suggestions(typed)[0] == meant


def test_it_follows_edits_and_their_undoing(checker, workspace):
    label = SetNote(Ref(Kind.INSTANCE, "spudger_2"), Note(synonyms=("qwarp stick",)))
    workspace.history.do("Teach", [label, SetWord("Agarose")])
    assert wrong(checker, "qwarp agarose") == []
    workspace.history.undo()
    assert wrong(checker, "qwarp agarose") == ["qwarp", "agarose"]


def test_the_workspaces_words_are_saved(workspace):
    workspace.history.do("Teach", [SetWord("agarose")])
    (written,) = workspace.save()
    assert written.read_text("utf-8").splitlines()[1:] == ["add word agarose"]
    assert Workspace.open([workspace.folder]).ontology.words == {"agarose": True}
