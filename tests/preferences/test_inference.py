import math
import random
from itertools import combinations

import pytest

from marshal_core.preferences.inference import Belief, CaseBase, PairChoice, choice_probability
from tests.helpers.guided_search import guided_search


def apart(a, b):
    return abs(a - b) / 20


def test_the_choice_model():
    assert choice_probability(2, 0.25, 0.75) == pytest.approx(1 / (1 + math.exp(-1)))
    assert choice_probability(9, 0.3, 0.3) == 0.5


def test_inference_recovers_the_ideal_solution_and_the_precision():
    rng, comparisons = random.Random(0), []
    for y, z in list(combinations(range(21), 2)) * 4:
        first = rng.random() < choice_probability(6, apart(y, 13), apart(z, 13))
        comparisons.append(PairChoice(y, z) if first else PairChoice(z, y))
    assert Belief(range(21), apart, comparisons).ideal() == (13, 6)


def test_experience_of_a_near_problem_shortens_the_search():
    def solve(ideal, questions, experience=()):
        def around(y):
            return [z for z in (y - 1, y + 1) if 0 <= z <= 20]

        return guided_search(
            range(21), apart, around, lambda y, z: apart(y, ideal) < apart(z, ideal), questions, experience
        )

    found, comparisons = solve(15, 30)
    base = CaseBase(apart)
    base.store(15, comparisons)
    assert (found, solve(16, 3)[0], solve(16, 3, base.retrieve(16))[0]) == (15, 3, 16)


def test_a_full_case_base_forgets_a_problem_that_another_stands_in_for():
    base = CaseBase(apart, capacity=3)
    assert [base.store(problem, []) for problem in (0, 10, 11, 20)] == [[], [], [], [10]]
