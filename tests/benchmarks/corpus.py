"""The corpus's neutral ontology form, as Marshal's model."""

import json
import random
import re

from marshal_core.model.draft import Draft
from marshal_core.model.facts import NUMBER, TEXT, Fact, Literal, Parameter, Predicate
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import substitute


def load(folder):
    return build(**{key: value for key, value in _read(folder).items() if key in _TABLES})


def build(categories, instances, facts):
    """From categories with their parents, instances with a category or None, and facts as lists."""
    facts = [Fact(head, tuple(_term(str(term), instances) for term in terms)) for head, *terms in facts]
    arities = {fact.predicate: len(fact.args) for fact in facts}
    return Ontology(
        {name: tuple(parents) for name, parents in categories.items()},
        {name: (category,) if category else () for name, category in instances.items()},
        {name: Predicate(tuple(Parameter(f"?a{i}") for i in range(n))) for name, n in arities.items()},
        dict.fromkeys(facts, True),
    )


def opaque(ontology):
    """A copy whose categories and instances have names that say nothing."""
    names = {}
    for kind, table in ((Kind.CATEGORY, ontology.categories), (Kind.INSTANCE, ontology.instances)):
        shuffled = random.Random(0).sample(sorted(table), len(table))
        names |= {Ref(kind, name): f"{kind[0]}{number}" for number, name in enumerate(shuffled)}
    copy = ontology.copy()
    copy.notes.clear()
    substitute(Draft(copy), names)
    return copy


_TABLES = ("categories", "instances", "facts")


def _read(folder):
    return json.loads((folder / "ontology.json").read_text(encoding="utf-8"))


def _term(text, instances):
    if text in instances:
        return text
    text = text.removeprefix("=")
    return Literal(text, NUMBER if re.fullmatch(r"-?\d+(\.\d+)?", text) else TEXT)
