"""Cross-fitting: an instance is judged only by a network that has never been shown its category."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from marshal_core.analogy.sage import lot
from marshal_core.model.ontology import Ontology
from marshal_core.neural import store

FOLDS = 3


class Folds:
    """The network of a fold never sees the categories in it, neither as answers nor in partners' graphs.

    `known` is `known_instances` of the ontology as it was trained on.
    """

    def __init__(self, ontology: Ontology, known: Mapping[str, str]) -> None:
        self._ontology, self._known = ontology, known
        # A renamed instance keeps its fold. It is recognised by its facts.
        gone = {digest: name for name, digest in sorted(known.items()) if name not in ontology.instances}
        fresh = [name for name in ontology.instances if name not in known] if gone else []
        self._former = {name: gone[d] for name in fresh if (d := fingerprint(ontology, name)) in gone}

    def of(self, name: str) -> int:
        return lot(self._former.get(name, name))[0] % FOLDS

    def judges(self, name: str) -> list[int]:
        """All of them, where there is no category to give away."""
        filed = self._ontology.instances.get(name) or name in self._known or name in self._former
        return [self.of(name)] if filed else list(range(FOLDS))

    @property
    def views(self) -> list[Callable[[str], bool]]:
        return [partial(self._shows, fold) for fold in range(FOLDS)]

    def _shows(self, fold: int, name: str) -> bool:
        return self.of(name) != fold


def known_instances(ontology: Ontology) -> dict[str, str]:
    """Those that have a category, each with its fingerprint."""
    return {name: fingerprint(ontology, name) for name, own in ontology.instances.items() if own}


def fingerprint(ontology: Ontology, name: str) -> str:
    """A digest of its categories and facts, whatever it and its partners are called."""
    roles = sorted((fact.predicate, fact.args.index(name)) for fact in ontology.facts_about(name))
    return store.digest([sorted(ontology.instances[name]), roles])
