import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from marshal_app.ui.screens.learn.documents import DocumentsStage
from marshal_core.assistant.services import _mine
from marshal_core.assistant.tasks import TaskEnd
from marshal_core.model.changes import SetProcedure
from marshal_core.model.procedures import Procedure, Step
from marshal_core.text.tagging.tagger import Tagger
from tests.helpers.marked import MarkedTagger, links
from tests.helpers.user import answering, click, drop, fill, press, settle, wait_until, words, write
from tests.helpers.workers import ScriptedWorker

STEPS = ("[Wipe] the {lid}.", "[Wipe] the {tray}.", "[Mop] the {floor}.", "[Mop] the {lids}.")


class Miner(ScriptedWorker):
    """It does the real work in the test's process, and holds its end back until `finish`."""

    cancelled = False

    def answer(self, number, request):
        self.request, self.send = request, lambda proposal: self.reply(proposal, number)
        self.result = _mine(self)

    def finish(self):
        self.reply(TaskEnd(self.result))
        settle()


@pytest.fixture
def stage(window, tmp_path, scripted, monkeypatch):
    tagger = MarkedTagger()
    monkeypatch.setattr(Tagger, "installed", lambda: tagger)
    monkeypatch.setattr("marshal_app.ui.screens.learn.miner.Worker", Miner)
    window.files._create(tmp_path / "work")
    window.files.session.do("Import", [SetProcedure(name, tagger.procedure(*STEPS)) for name in "ab"])
    window.activateWindow()
    press("Ctrl+7")
    click("Find the vocabulary")
    return window.bench.current.stage


def shown(stage):
    return [stage.list.model().index(at, 1).data() for at in range(len(stage.list.rows))]


def choose(stage, label, modifier=Qt.KeyboardModifier.NoModifier):
    index = stage.list.model().index(shown(stage).index(label), 1)
    click(stage.list.viewport(), stage.list.visualRect(index).center(), modifier)


def test_terms_stream_in_and_what_is_done_to_them_meanwhile_holds(stage):
    assert (shown(stage), "Read 1 of 4 steps" in words(stage)) == (["wipe"], True)
    with answering(lambda: (fill("Name", "wipe clean"), press("Return"))):
        click("Rename…")
    stage.miner._worker.finish()
    assert shown(stage) == ["mop", "wipe clean"]
    click("Take back")
    assert shown(stage) == ["mop", "wipe"]


def test_merging_dropping_and_accepting_are_one_undo_step(stage):
    session, miner = stage.session, stage.miner._worker
    miner.finish()
    before = session.ontology.copy()
    choose(stage, "mop")
    with answering(lambda: (write("wi"), press("Return"))):
        click("Merge…")
    assert shown(stage) == ["wipe  ·  mop"]
    stage.bar.setCurrentIndex(1)
    tick = stage.list.visualRect(stage.list.model().index(shown(stage).index("floor"), 0))
    click(stage.list.viewport(), tick.center())
    assert "You dropped it" in words(stage)
    click("Accept 3 terms")
    miner.finish()
    steps = session.ontology.procedures["a"].steps
    assert [links(steps[at]) for at in (0, 2, 3)] == [["wipe lid"], [], ["wipe lid"]]
    session.undo()
    assert session.ontology == before


def test_an_edit_made_while_the_library_is_being_linked_is_not_lost(stage, window):
    session, miner = stage.session, stage.miner._worker
    miner.finish()
    click("Accept 5 terms")
    linking, number = miner.result, miner.number
    session.do("Edit", [SetProcedure("a", edited := Procedure(steps=(Step(text="Mine"),)))])
    miner.reply(TaskEnd(linking), number)
    settle()
    assert (session.ontology.procedures["a"], session.ontology.actions) == (edited, {})
    assert "was not accepted" in words(window.banner)


def test_from_the_welcome_page_to_a_linked_library(window, tmp_path, choose_file, scripted, encoder):
    (documents := tmp_path / "guides").mkdir()
    for name in ("fan", "board"):
        (documents / f"{name}.md").write_text(
            f"# {name}\n\n1. Disconnect the battery.\n2. Lift the {name} out.\n", "utf-8"
        )
    (documents / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    before = {path: path.read_bytes() for path in documents.iterdir()}
    choose_file("getExistingDirectory", str(documents))

    def place():
        fill("Folder", str(documents))
        click("Start")
        assert "holds your documents" in words(window.findChildren(QDialog)[0])
        fill("Folder", str(tmp_path / "work"))
        click("Start")

    with answering(place):
        click("Start from my documents…")
    learn, session = window.bench.current, window.files.session
    wait_until(lambda: session.ontology.procedures, 60)
    assert learn.stage.list.rows[0] == documents / "old.doc"
    click("Find the vocabulary")
    miner = learn.stage.miner
    wait_until(lambda: not miner.is_mining, 60)
    click("Accept 5 terms")
    wait_until(lambda: session.ontology.actions, 60)
    assert links(session.ontology.procedures["fan"].steps[0]) == ["disconnect battery"]
    assert window.files.save()
    assert {path: path.read_bytes() for path in documents.iterdir()} == before


def test_a_dropped_folder_of_documents_begins_a_workspace(window, tmp_path, scripted, monkeypatch):
    (documents := tmp_path / "guides").mkdir()
    added = []
    monkeypatch.setattr(DocumentsStage, "add", lambda _, paths: added.extend(paths))
    with answering(lambda: (fill("Folder", str(tmp_path / "work")), click("Start"))):
        drop(window, documents)
    assert (window.bench.current.title, added) == ("Learn", [documents])
