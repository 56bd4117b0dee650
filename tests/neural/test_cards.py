import subprocess
import sys

import pytest

from marshal_core.neural.cards import (
    TooLittleData,
    trainable_instances,
)
from tests.helpers.plant import plant
from tests.helpers.worlds import world


def test_cards_load_without_torch():
    check = "import sys, marshal_core.neural.cards; sys.exit(bool({'torch', 'numba'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_too_little_data_is_said():
    with pytest.raises(TooLittleData, match="this ontology has 14"):
        trainable_instances(plant(2)[0])
    with pytest.raises(TooLittleData, match="two categories"):
        trainable_instances(world(instances=[f"x{n} thing" for n in range(40)]))
