import pytest

from tests.helpers.fuzzing import mutant, opens, targets


@pytest.mark.parametrize("name", list(targets()))
def test_a_damaged_file_is_refused_by_name_or_else_stands_up_to_use(name):
    assert opens(name, targets()[name][0])
    for seed in range(20):
        opens(name, mutant(name, seed))  # raises at any other outcome
