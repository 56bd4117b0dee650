import pytest

from tests.benchmarks.worlds import DEVELOPMENT, HELD_OUT, Simulator, documents


@pytest.mark.parametrize("folder", DEVELOPMENT + HELD_OUT, ids=lambda folder: folder.name)
def test_every_procedure_is_valid_and_every_gap_fails_at_its_last_step(folder):
    simulator, rows = Simulator(folder), documents(folder)
    assert any("left_out" in row for row in rows)
    for row in rows:
        steps = [step for step in row["steps"] if step["links"] is not None]
        failure = simulator.first_failure(steps)
        assert failure == (len(steps) - 1 if "left_out" in row else None), row["id"]
