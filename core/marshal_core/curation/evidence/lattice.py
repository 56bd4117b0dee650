"""The categories as numbers: who is filed where, how near they lie, and how people confuse them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from numba import njit

from marshal_core.curation.evidence.arrays import Floats, Ints, Rows, floats, incidence, ints, ragged
from marshal_core.model.ontology import Ontology

# Half of all mistakes go to a close relative, as this power of proximity has it, and the rest anywhere.
CLOSENESS = 8
# A category that holds a single instance was most likely made for it.
LONE_MEMBER = 0.05


class Lattice:
    def __init__(self, ontology: Ontology, instances: Sequence[str]) -> None:
        self.names = sorted(ontology.categories)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        width = len(self.names)
        self.supers = incidence([self.number(ontology.supers(name)) for name in self.names], width)
        self.parents = incidence([self.number(ontology.categories[name]) for name in self.names], width)
        self.labels = incidence([self.filed(ontology, name) for name in instances], width)
        self.sizes = floats(self.labels.sum(axis=0))
        self.leaves = self.parents.sum(axis=0) == 0
        self._supers = ragged(self.supers)
        used = ints(np.flatnonzero(self.sizes))
        self._totals = floats([self._confusion(np.int32(c), used).sum(axis=1) for c in range(width)])

    def number(self, categories: Iterable[str]) -> list[int]:
        return [self.numbers[name] for name in categories if name in self.numbers]

    def filed(self, ontology: Ontology, instance: str) -> list[int]:
        """The instance's categories, less those that its others imply."""
        own = ontology.instances.get(instance, ())
        if len(own) > 1:
            above = ontology.supers
            own = tuple(c for c in own if not any(above(c) < above(other) for other in own))
        return self.number(own)

    def proximity(self, a: Ints | np.int32, b: Ints) -> Floats:
        """The paper's delta, over arrays that broadcast."""
        return floats(self._compare(a, b)[0])

    def mistakes(self, truth: Ints, label: Ints) -> Floats:
        """The chance that a mistake about an instance of `truth` files it under `label`."""
        totals = np.maximum(np.moveaxis(self._totals[truth], -1, 0), 1e-30)
        chance = (self._confusion(truth, label) / totals).mean(axis=0)
        return floats(np.minimum(chance, 1) * np.where(self.sizes[label] > 1, 1, LONE_MEMBER))

    def _confusion(self, truth: Ints | np.int32, label: Ints) -> Floats:
        proximity, apart = self._compare(truth, label)
        return floats([apart, apart * (proximity + 0.02) ** CLOSENESS])

    def _compare(self, a: Ints | np.int32, b: Ints) -> Floats:
        left, right = np.broadcast_arrays(a, b)
        return _compare(self._supers, ints(left.flatten()), ints(right.flatten())).reshape(2, *left.shape)


@njit(cache=True, nogil=True)
def _compare(supers: Rows, left: Ints, right: Ints) -> Floats:
    """Each pair's proximity, and whether neither lies above the other: to be vague is no mistake."""
    result = np.zeros((2, len(left)), np.float32)
    for pair in range(len(left)):
        a, a_end = supers.starts[left[pair]], supers.starts[left[pair] + 1]
        b, b_end = supers.starts[right[pair]], supers.starts[right[pair] + 1]
        sizes, shared = (a_end - a, b_end - b), 0
        while a < a_end and b < b_end:
            step = supers.items[a] - supers.items[b]
            shared += step == 0
            a += step <= 0
            b += step >= 0
        result[0, pair] = shared / (sizes[0] + sizes[1] - shared)
        result[1, pair] = shared < min(sizes)
    return result
