"""Small ontologies for tests, written briefly."""

from marshal_core.model.facts import NUMBER, Fact, Literal, Parameter, Predicate
from marshal_core.model.ontology import Ontology


def fact(text):
    """From "rated pump_1 40" or "label pump_1 'main": numbers and words after a quote are literals."""
    predicate, *words = text.split()
    args = (Literal(w, NUMBER) if w[0].isdigit() else Literal(w[1:]) if w[0] == "'" else w for w in words)
    return Fact(predicate, tuple(args))


def world(categories=(), instances=(), facts=(), **tables):
    """Categories and instances are "name parent parent..."; predicates are declared as the facts use them."""
    facts = dict.fromkeys(map(fact, facts), True)
    arities = {f.predicate: len(f.args) for f in facts}
    predicates = {p: Predicate(tuple(Parameter(f"?a{i}") for i in range(n))) for p, n in arities.items()}
    predicates |= tables.pop("predicates", {})
    instances = _table(instances)
    categories = _table(categories)
    implied = {name: () for above in (*categories.values(), *instances.values()) for name in above}
    return Ontology(implied | categories, instances, predicates, facts, **tables)


def _table(lines):
    return {name: tuple(rest) for name, *rest in map(str.split, lines)}
