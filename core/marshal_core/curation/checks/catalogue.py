"""The list of checks, the cheapest first. A new check is a function and one line here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from marshal_core.curation.checks.actions import unsatisfiable_actions
from marshal_core.curation.checks.cycles import cycles
from marshal_core.curation.checks.deprecated import deprecated_uses
from marshal_core.curation.checks.disjointness import broken_disjointness, unmet_domains
from marshal_core.curation.checks.duplicates import (
    duplicate_categories,
    duplicate_instances,
    duplicate_predicates,
)
from marshal_core.curation.checks.labels import label_faults
from marshal_core.curation.checks.malformed import malformed_facts
from marshal_core.curation.checks.missing_facts import missing_facts
from marshal_core.curation.checks.new_terms import new_terms
from marshal_core.curation.checks.signatures import signature_breaches
from marshal_core.curation.checks.splits import split_categories
from marshal_core.curation.checks.undeclared import undeclared_names
from marshal_core.curation.checks.variants import variant_siblings
from marshal_core.curation.checks.wide_signatures import wide_signatures
from marshal_core.model.findings import Finding
from marshal_core.model.ontology import Ontology


class Check(NamedTuple):
    """A function that yields findings, with what the status bar says while it runs."""

    find: Callable[[Ontology], Iterator[Finding]]
    activity: str
    compiled: bool = False  # whether it runs a kernel, which the first run on a machine has yet to compile


CHECKS = (
    Check(cycles, "Looking for cycles"),
    Check(broken_disjointness, "Checking the axioms"),
    Check(unmet_domains, "Checking domains and ranges"),
    Check(deprecated_uses, "Looking for deprecated terms"),
    Check(label_faults, "Checking labels"),
    Check(new_terms, "Looking for new terms"),
    Check(malformed_facts, "Looking for malformed facts"),
    Check(undeclared_names, "Looking for undeclared names"),
    Check(signature_breaches, "Checking facts against signatures"),
    Check(wide_signatures, "Checking signatures against their use"),
    Check(unsatisfiable_actions, "Checking that actions can run"),
    Check(duplicate_predicates, "Looking for duplicate predicates"),
    Check(duplicate_categories, "Looking for duplicate categories"),
    Check(variant_siblings, "Comparing categories' names"),
    Check(split_categories, "Looking for categories that are two"),
    Check(duplicate_instances, "Looking for duplicate instances"),
    Check(missing_facts, "Looking for missing facts", compiled=True),
)
