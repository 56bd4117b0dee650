"""The main job from end to end, with the real analyser in its own process."""

import shutil

from marshal_core.curation.review_queue import ReviewStatus
from marshal_core.model.findings import FindingKind
from marshal_core.model.records import Verdict
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.user import click, click_row, control, front, press, settle, wait_until


def test_accept_two_undo_one_and_save_only_that(window, tmp_path, choose_file):
    folder = shutil.copytree(example_folder(), tmp_path / "station")
    before = Workspace.open([folder]).ontology
    choose_file("getExistingDirectory", str(folder))
    click("Open a folder…")
    window.activateWindow()
    session = window.files.session
    wait_until(lambda: session.settled, 240)
    kinds = {topic.kind for topic in session.queue.topics[ReviewStatus.OPEN]}
    assert {FindingKind.MISCATEGORISED, FindingKind.UNCATEGORISED} <= kinds

    click("Review")
    queue = control("Findings")
    first, second = [topic for topic in queue.rows if topic.kind == FindingKind.MISCATEGORISED][:2]
    (move,) = session.queue.findings[first].resolutions[0].changes
    click_row(queue, first)
    wait_until(
        lambda: any(
            w.accessibleName() == "Likely categories" and w.rows for w in front().findChildren(type(queue))
        )
    )
    assert control("Likely categories").rows[0] == move.add[0]
    press("A")
    click_row(queue, second)
    press("A")
    assert {first, second}.isdisjoint(queue.rows)
    press("Ctrl+Z")
    assert queue.selected() == [second]
    press("Ctrl+S")
    settle()

    after = Workspace.open([folder]).ontology
    assert after.instances == before.instances | {move.instance: move.add}
    assert (after.facts, after.categories) == (before.facts, before.categories)
    assert {topic: d.verdict for topic, d in after.decisions.items()} == {first: Verdict.ACCEPTED}
    for path in example_folder().glob("*.pddl"):
        old, new = (set(file.read_text("utf-8").splitlines()) for file in (path, folder / path.name))
        assert len(old ^ new) <= 4
    analyser = session.assistant.process
    assert window.close()
    assert not analyser.is_alive()


def test_the_assistant_leaves_the_procedure_when_the_ontology_is_shown(session):
    click("Procedures")
    click("Write a procedure")
    assert session.selection
    click("Ontology")
    assert session.selection == ()
