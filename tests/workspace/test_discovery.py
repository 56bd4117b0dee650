import shutil

import pytest

from marshal_core.model.errors import FileError
from marshal_core.workspace.discovery import workspace_of, workspace_of_procedure
from marshal_resources import example_folder


@pytest.fixture
def station(tmp_path):
    return shutil.copytree(example_folder(), tmp_path / "station")


def test_any_file_of_a_workspace_leads_to_all_of_it(station):
    assert workspace_of(station / "domain.pddl") == workspace_of(station / "problem.pddl") == station
    assert workspace_of_procedure(station / "procedures/survey_truss.procedure") == station


def test_one_problem_of_several_and_a_file_of_another_language_open_alone(station):
    (station / "other.ttl").touch()
    assert workspace_of(station / "other.ttl") == station / "other.ttl"
    second = shutil.copy(station / "problem.pddl", station / "second.pddl")
    assert workspace_of(second) == second


def test_rdf_files_belong_together_except_among_downloads(tmp_path, monkeypatch):
    for name in ("schema.ttl", "building.ttl"):
        (tmp_path / name).touch()
    assert workspace_of(tmp_path / "building.ttl") == tmp_path
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: tmp_path)
    assert workspace_of(tmp_path / "building.ttl") == tmp_path / "building.ttl"


def test_a_loose_procedure_is_told_where_to_go(tmp_path):
    (loose := tmp_path / "loose.procedure").touch()
    with pytest.raises(FileError, match="together with its ontology"):
        workspace_of_procedure(loose)
