"""Words about a whole category, such as "all the bolts", "no tool" or "any pump"."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Formula, Quantified, denial
from marshal_core.model.names import Kind, Ref, legal_name, run_together
from marshal_core.model.ontology import Ontology
from marshal_core.text.nouns import spellings
from marshal_core.text.tokens import Token, name_stems

# Each word with its operator, and whether it denies what follows.
_QUANTIFIERS = {
    **dict.fromkeys(("all", "every", "each"), ("forall", False)),
    **dict.fromkeys(("no", "none"), ("forall", True)),
    **dict.fromkeys(("some", "any"), ("exists", False)),
}


class Quantifier(NamedTuple):
    operator: str
    denies: bool
    variable: str
    category: Ref

    def naming(self, ontology: Ontology, allowed: tuple[str, ...]) -> list[tuple[float, str]]:
        fits = not allowed or not ontology.supers(self.category.name).isdisjoint(allowed)
        return [(0, self.variable)] if fits else []


def quantifier(ontology: Ontology, tokens: Sequence[Token], taken: Container[str]) -> Quantifier | None:
    """If that is all that the tokens are. Its variable is none of those that are taken."""
    first, *noun = tokens
    if first.word not in _QUANTIFIERS:
        return None
    while noun and noun[0].word in ("of", "the"):
        del noun[0]
    if len(categories := categories_called(ontology, noun)) != 1:
        return None
    variable = f"?{legal_name(categories[0])}"
    while variable.lower() in taken or variable in taken:
        variable = f"?other_{variable[1:]}"
    return Quantifier(*_QUANTIFIERS[first.word], variable, Ref(Kind.CATEGORY, categories[0]))


def categories_called(ontology: Ontology, noun: Sequence[Token]) -> list[str]:
    """Those with just this name or, if there is none, the widest whose names end in it."""
    said = tuple(token.stem for token in noun)
    whole, exact, ending = run_together(said), [], []
    if said:
        for category in ontology.categories:
            own = [name_stems(spelling) for spelling in spellings(ontology, Ref(Kind.CATEGORY, category))]
            if whole in map(run_together, own):
                exact.append(category)
            elif any(stems[-len(said) :] == said for stems in own):
                ending.append(category)
    return exact or [name for name in ending if len(ontology.supers(name).intersection(ending)) == 1]


def scoped(formula: Formula, denied: bool, scopes: Mapping[int, Quantifier | None]) -> Formula:
    """Under the quantifiers and, for None, the denials at these places. Each governs those after it."""
    formula = denial(formula) if denied else formula
    for _, scope in sorted(scopes.items(), reverse=True):
        if scope is None:
            formula = _denied_within(formula)
        else:
            variable = Parameter(scope.variable, (scope.category.name,))
            formula = Quantified(
                scope.operator, (variable,), _denied_within(formula) if scope.denies else formula
            )
    return formula


def _denied_within(formula: Formula) -> Formula:
    """ "Not any" as "every ... not", which can also be an effect."""
    if not isinstance(formula, Quantified):
        return denial(formula)
    other = "exists" if formula.operator == "forall" else "forall"
    return Quantified(other, formula.variables, _denied_within(formula.body))
