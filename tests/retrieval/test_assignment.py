import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from marshal_core.retrieval.assignment import assign, assignment


@pytest.mark.parametrize("shape", [(1, 1), (3, 6), (6, 3), (7, 7), (4, 0)])
def test_assignment_agrees_with_scipy_and_its_prices_bound_every_pair(shape):
    for seed in range(20):
        worth = np.random.default_rng(seed).integers(0, 5, shape).astype(float)
        total = assign(worth, 0, shape[0], 0, shape[1], solution := assignment(*shape))
        assert total == worth[linear_sum_assignment(worth, maximize=True)].sum()
        assert (solution.row_prices[: shape[0], None] + solution.column_prices[: shape[1]] >= worth).all()
