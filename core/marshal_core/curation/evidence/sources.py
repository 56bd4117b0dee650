"""The sources of evidence. Each can be left out, to measure what it adds."""

from __future__ import annotations

from enum import StrEnum


class Source(StrEnum):
    ROLES = "roles"
    NEIGHBOUR_CATEGORIES = "neighbours' categories"
    NEIGHBOUR_IDENTITIES = "neighbours' identities"
    TWO_HOP = "two-hop roles"
    NAMES = "instance names"
    CATEGORY_NAMES = "category names"
    SIGNATURES = "predicate signatures"
    ACTIONS = "actions, rules and goals"
    NEAREST = "nearest instances"
    STRUCTURE = "structure-mapping"
    GENERALISATIONS = "generalisations"
    HIERARCHY = "kin in the hierarchy"
    NETWORK = "the trained network"
