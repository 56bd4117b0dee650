"""An ontology's instances as semantic graphs, and the folds that keep each from seeing its own category."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import islice, zip_longest

from marshal_core.analogy.sage import lot
from marshal_core.model.facts import Fact, Literal
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.nest import Description, Edge, Graph, Node
from marshal_core.model.ontology import Ontology
from marshal_core.neural.cards import instance_digest

SUBJECT, PARTNER, VALUE = "instance", "partner", "value"
MOST_PARTNERS = 8
LONGEST_VALUE = 80

Link = tuple[str, str | Literal]  # the two places that a fact joins, and what is at the far one
FOLDS = 3


class Neighbourhoods:
    """Each instance with those that it shares facts with, as a graph whose first node it is.

    Its own category is nowhere in its graph. `taxonomy` grows with the graphs: beside the categories, it has
    each set of roles under its single roles.
    """

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.taxonomy: dict[str, Collection[str]] = dict(ontology.categories)
        self._uses = Counter(word for name in ontology.instances for word in set(self._words(name)))
        self._partners: dict[str, Description] = {}

    def graphs(
        self, name: str, views: Collection[Callable[[str], bool]], facts: Collection[Fact] | None = None
    ) -> Iterator[Graph]:
        """One graph for each view, which says of a partner whether its category may be seen."""
        facts = self.ontology.facts_about(name) if facts is None else facts
        subject = Node("0", SUBJECT, {"name": self._wording(name), "roles": self._roles(name, facts)})
        links = _links(name, facts)
        edges = tuple(Edge(str(number), "0", role) for number, (role, _) in enumerate(links, 1))
        for shows in views:
            others = (self._node(str(number), other, shows) for number, (_, other) in enumerate(links, 1))
            yield Graph(name, (subject, *others), edges)

    def _node(self, number: str, other: str | Literal, shows: Callable[[str], bool]) -> Node:
        if isinstance(other, Literal):
            return Node(number, VALUE, {"value": other.text[:LONGEST_VALUE]})
        if other not in self._partners:
            facts = self.ontology.facts_about(other)
            # Who it is can only matter if others share it.
            name = other if len(facts) > 2 else self._wording(other)
            self._partners[other] = {"name": name, "roles": self._roles(other, facts)}
        described = self._partners[other]
        if (own := self.ontology.instances.get(other)) and shows(other):
            described = described | {"category": min(own)}
        return Node(number, PARTNER, described)

    def _words(self, name: str) -> tuple[str, ...]:
        note = self.ontology.notes.get(Ref(Kind.INSTANCE, name))
        return words(f"{name} {note.label}" if note else name)

    def _wording(self, name: str) -> str:
        """A name without the words that no other has: by those, a network could only learn it by heart."""
        own = name in self.ontology.instances
        return " ".join(w for w in self._words(name) if self._uses[w] > own and not w.isdigit())

    def _roles(self, name: str, facts: Collection[Fact]) -> str:
        played = Counter(f"{f.predicate}/{n}" for f in facts for n, arg in enumerate(f.args) if arg == name)
        counted = sorted(f"{role}×{times.bit_length()}" for role, times in played.items())
        term = f"plays {' '.join(counted)}"
        self.taxonomy[term] = [*played, *counted]
        return term


def _links(name: str, facts: Collection[Fact]) -> list[Link]:
    """A partner from each role in turn, so that a hub's rare roles are not crowded out."""
    by_role: dict[str, set[str | Literal]] = {}
    for predicate, args in facts:
        for far, other in enumerate(args):
            if other != name and name in args:
                by_role.setdefault(f"{predicate} {args.index(name)} {far}", set()).add(other)
    queues = (
        [(role, other) for other in sorted(by_role[role], key=lambda other: lot(repr(other)))]
        for role in sorted(by_role)
    )
    return list(islice((link for turn in zip_longest(*queues) for link in turn if link), MOST_PARTNERS))


class Folds:
    """The split of instances for cross-fitting, so that each is judged by a network blind to its category.

    The network of a fold never sees the categories in it, neither as answers nor in partners' graphs. `known`
    has the digest of each instance as it was trained on.
    """

    def __init__(self, ontology: Ontology, known: Mapping[str, str]) -> None:
        self._ontology, self._known = ontology, known
        # A renamed instance keeps its fold. It is recognised by its facts.
        gone = {digest: name for name, digest in sorted(known.items()) if name not in ontology.instances}
        fresh = [name for name in ontology.instances if name not in known] if gone else []
        self._former = {name: gone[d] for name in fresh if (d := instance_digest(ontology, name)) in gone}

    def of(self, name: str) -> int:
        return lot(self._former.get(name, name))[0] % FOLDS

    def judges(self, name: str) -> list[int]:
        """The folds whose networks may judge an instance: all, where there is no category to give away."""
        filed = self._ontology.instances.get(name) or name in self._known or name in self._former
        return [self.of(name)] if filed else list(range(FOLDS))

    @property
    def views(self) -> list[Callable[[str], bool]]:
        return [partial(self._shows, fold) for fold in range(FOLDS)]

    def _shows(self, fold: int, name: str) -> bool:
        return self.of(name) != fold
