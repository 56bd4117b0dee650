"""The corpus's neutral ontology form, as Marshal's model."""

import json
import re

from marshal_core.model.facts import NUMBER, TEXT, Fact, Literal, Parameter, Predicate
from marshal_core.model.ontology import Ontology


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


_TABLES = ("categories", "instances", "facts")


def _read(folder):
    return json.loads((folder / "ontology.json").read_text(encoding="utf-8"))


def _term(text, instances):
    if text in instances:
        return text
    text = text.removeprefix("=")
    return Literal(text, NUMBER if re.fullmatch(r"-?\d+(\.\d+)?", text) else TEXT)
