"""A domain and a problem written from nothing, in the PDDL that planners read."""

from __future__ import annotations

import re
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

from msgspec import structs

from marshal_core.formats.files import encode
from marshal_core.formats.pddl.printing import is_derivation
from marshal_core.formats.pddl.sources import PddlSources
from marshal_core.model.draft import Draft
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.facts import NUMBER, NUMERAL, Fact, Literal, Predicate
from marshal_core.model.messages import listed
from marshal_core.model.names import Kind, Ref, name_fault, unaccented
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import substitute

_DOMAIN = "(define (domain {name})\n  (:requirements :strips{typing})\n{types})\n"
_PROBLEM = """(define (problem {name}-world)
  (:domain {name})
  (:objects
  )
  (:init
  )
  (:goal (and))
)
"""


def empty_files(domain: Path, problem: Path, name: str, typed: bool = True) -> dict[Path, bytes]:
    """A domain and a problem with nothing in them."""
    name = standard_name(name)
    text = _DOMAIN.format(
        name=name, typing=" :typing" if typed else "", types="  (:types\n  )\n" if typed else ""
    )
    return {domain: encode(text), problem: encode(_PROBLEM.format(name=name))}


def domain_beside(problem: Path) -> Path:
    """Where an exported problem has its domain."""
    return problem.with_stem(f"{problem.stem}-domain")


def standard_name(text: str) -> str:
    """The nearest name that planners accept: a letter, then letters, digits, "-" and "_"."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", unaccented(text))
    return name if name[:1].isalpha() and name_fault(name) is None else f"n_{name}"


def written_out(ontology: Ontology, empty: dict[Path, bytes]) -> tuple[PddlSources, Ontology, dict[Ref, str]]:
    """The files, the ontology that they are meant to hold, and the names that had to change for it."""
    standard, names = ontology.copy(), _standard_names(ontology)
    if names:
        substitute(Draft(standard), names)
    standard.renamed.clear()
    standard.facts = {Fact(f.predicate, tuple(map(_standard_number, f.args))): True for f in standard.facts}
    standard = standard.copy()  # with fresh indexes
    _make_functions(standard)
    return PddlSources(empty).holding(standard), standard, names


def uncommon(files: PddlSources) -> list[str]:
    """A sentence on what they hold that Fast Downward, like most planners, does not read."""
    ontology = files.ontology
    filed = ontology.instances.values() if files.reading.typed else ()
    counts = {
        "axioms": sum(not is_derivation(rule) for rule in ontology.rules),
        "functions whose value is an instance": sum(
            p.result is not None and not p.numeric for p in ontology.predicates.values()
        ),
        "instances in several categories": sum(len(categories) > 1 for categories in filed),
    }
    features = listed([f"{what} ({count})" for what, count in counts.items() if count])
    return [f"Many planners refuse these files, since they have {features}."] if features else []


def _standard_names(ontology: Ontology) -> dict[Ref, str]:
    undeclared = {
        Kind.INSTANCE: {name for fact in ontology.facts for name in fact.names},
        Kind.PREDICATE: {fact.predicate for fact in ontology.facts},
    }
    changes = {}
    for kind, table in DECLARED_IN.items():
        spelled = {name: standard_name(name) for name in {*ontology.table(table), *undeclared.get(kind, ())}}
        taken: set[str] = set()
        numbers: dict[str, int] = defaultdict(lambda: 1)
        for name in sorted(spelled, key=lambda name: (spelled[name] != name, name)):
            new = spelled[name]
            while new.lower() in taken:
                numbers[spelled[name]] += 1
                new = f"{spelled[name]}_{numbers[spelled[name]]}"
            taken.add(new.lower())
            if new != name:
                changes[Ref(kind, name)] = new
    return changes


def _standard_number(value: str | Literal) -> str | Literal:
    """PDDL has no exponent, plus sign or bare point: 1.5E3 is 1500."""
    if isinstance(value, Literal) and value.type == NUMBER and (found := NUMERAL.fullmatch(value.text)):
        is_sane = len(found[2] or "") <= len("e-308")
        return structs.replace(value, text=f"{Decimal(value.text):f}") if is_sane else value
    return value


def _make_functions(ontology: Ontology) -> None:
    """A predicate that only ever gives its subjects one number each is a numeric function."""
    uses: dict[str, list[Fact]] = defaultdict(list)
    for fact in ontology.facts:
        uses[fact.predicate].append(fact)
    for name, facts in uses.items():
        signature = ontology.predicates.get(name)
        numeric = all(f.args and isinstance(v := f.args[-1], Literal) and v.type == NUMBER for f in facts)
        if (
            signature
            and signature.result is None
            and numeric
            and len({f.args[:-1] for f in facts}) == len(facts)
        ):
            ontology.predicates[name] = Predicate(signature.parameters[:-1], (NUMBER,))
