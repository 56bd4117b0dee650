from marshal_app.ui.session.import_job import ImportJob
from tests.helpers.user import wait_until


def test_a_folder_is_read_in_a_process_whose_death_costs_one_file(window, session, tmp_path):
    (folder := tmp_path / "documents").mkdir()
    for name in "abc":
        (folder / f"{name}.txt").write_text("1. Seal valve 7\n")
    job = ImportJob(window, session, [folder])
    job._hear([*sorted(folder.iterdir())])
    job._worker.process.kill()
    wait_until(lambda: not job.running, 60)
    assert session.ontology.procedures == {}
    assert [*job.commit().refused] == [folder / "a.txt"]
    assert [*session.ontology.procedures] == ["b", "c"]
    assert session.ontology.procedures["b"].steps[0].links[0].arguments == ("valve_7",)
    session.undo()
    assert session.ontology.procedures == {}
