"""How near an estimate of similarities comes to the true ones (Hoffmann and Bergmann, 6.1)."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike


def mae(true: ArrayLike, estimated: ArrayLike) -> float:
    """The mean absolute error."""
    return float(np.abs(np.asarray(true) - np.asarray(estimated)).mean())


def correctness(true: ArrayLike, estimated: ArrayLike) -> float:
    """Concordant less discordant pairs, over the pairs that the truth orders. From -1 to 1.

    A pair that only the estimate ties counts for neither, so a constant answer scores 0.
    """
    truth, guess = (np.sign(np.subtract.outer(values, values)) for values in (true, estimated))
    return float((truth * guess).sum() / max(np.count_nonzero(truth), 1))
