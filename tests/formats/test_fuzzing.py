import pytest

from tests.helpers.fuzzing import mutant, opens, targets


@pytest.mark.parametrize("name", list(targets()))
def test_a_damaged_file_is_refused_by_name_or_else_stands_up_to_use(name):
    assert opens(name, targets()[name][0])
    for seed in range(20):
        opens(name, mutant(name, seed))  # raises at any other outcome


@pytest.mark.parametrize("prefix", ["skos,", "_skos", "skos."])
def test_a_prefix_that_turtle_forbids_does_not_spoil_an_export(prefix):
    assert opens("site.owx", targets()["site.owx"][0].replace(b'name="skos"', f'name="{prefix}"'.encode()))
