"""Small worlds for testing the paper's methods."""

import random

import pytest

from marshal_core.model.advice import Method
from tests.helpers.worlds import world

every_method = pytest.mark.parametrize("method", [m for m in Method if not (m.weighs_evidence or m.trained)])
ROLES = {
    "water_pump": "powered moves wet",
    "air_pump": "powered moves dry",
    "hand_wrench": "stowed turns light",
    "torque_wrench": "stowed turns heavy",
}


def workshop(instances=(), facts=(), seed=0):
    instances = [*instances, *(f"{kind}{n} {kind}" for kind in ROLES for n in range(5))]
    facts = [
        *facts,
        *(f"{p} {kind}{n} x" for kind, roles in ROLES.items() for p in roles.split() for n in range(5)),
    ]
    random.Random(seed).shuffle(instances)
    random.Random(seed).shuffle(facts)
    return world(instances=instances, facts=facts)


def random_world():
    rng, names = random.Random(0), [f"n{i}" for i in range(60)]
    facts = [f"{rng.choice('pqrs')} {rng.choice(names[5:])} {rng.choice(names[5:])}" for _ in range(150)]
    return world(instances=[f"{name} c{rng.randrange(12)}" for name in names], facts=facts)
