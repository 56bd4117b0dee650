"""Every check, with what to tell the user while it runs. The cheapest come first."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from marshal_core.curation.checks.actions import unsatisfiable_actions
from marshal_core.curation.checks.cycles import cycles
from marshal_core.curation.checks.duplicates import (
    duplicate_categories,
    duplicate_instances,
    duplicate_predicates,
)
from marshal_core.curation.checks.malformed import malformed_facts
from marshal_core.curation.checks.missing_facts import missing_facts
from marshal_core.curation.checks.new_terms import new_terms
from marshal_core.curation.checks.signatures import signature_breaches, wide_signatures
from marshal_core.curation.checks.splits import split_categories
from marshal_core.curation.checks.undeclared import undeclared_names
from marshal_core.model.findings import Finding
from marshal_core.model.ontology import Ontology

Check = Callable[[Ontology], Iterator[Finding]]

CHECKS: tuple[tuple[str, Check], ...] = (
    ("Looking for cycles", cycles),
    ("Looking for new terms", new_terms),
    ("Looking for malformed facts", malformed_facts),
    ("Looking for undeclared names", undeclared_names),
    ("Checking facts against signatures", signature_breaches),
    ("Checking signatures against their use", wide_signatures),
    ("Checking that actions can run", unsatisfiable_actions),
    ("Looking for duplicate predicates", duplicate_predicates),
    ("Looking for duplicate categories", duplicate_categories),
    ("Looking for categories that are two", split_categories),
    ("Looking for duplicate instances", duplicate_instances),
    ("Looking for missing facts", missing_facts),
)

# Those that run a kernel, which the first run on a machine has yet to compile.
COMPILED: tuple[Check, ...] = (missing_facts,)
