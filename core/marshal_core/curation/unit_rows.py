"""Rows scaled to unit length, so that their dot products are cosines. A row of zeros stays so."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array, diags_array

from marshal_core.curation.evidence.arrays import Floats, floats

_SHORTEST = 1e-9


def unit_rows(vectors: Floats) -> Floats:
    return floats(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), _SHORTEST))


def sparse_unit_rows(rows: csr_array) -> csr_array:
    return csr_array(diags_array(1 / np.maximum(np.sqrt(rows.power(2).sum(axis=1)), _SHORTEST)) @ rows)
