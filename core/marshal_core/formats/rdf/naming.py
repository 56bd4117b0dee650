"""Short names for IRIs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from urllib.parse import unquote

from marshal_core.model.formulas import is_variable
from marshal_core.model.names import name_fault

OWN = "urn:marshal:"  # begins the IRIs that Marshal makes where the sources have none


def split(iri: str) -> tuple[str, str]:
    """The namespace and the local name."""
    trimmed = iri.rstrip("#/")
    cut = trimmed.find("#") + 1 or trimmed.rfind("/") + 1 or trimmed.rfind(":") + 1
    return trimmed[:cut], trimmed[cut:] or iri


def qualifier(namespace: str) -> str:
    """The last word of a namespace: "http://example.org/plant/north#" gives "north"."""
    return re.split("[/:#]", namespace.rstrip("#/:"))[-1]


def short_names(iris: Collection[str]) -> dict[str, str]:
    """The local name where no other IRI has it, or else "north:pump_1", or else the whole IRI."""
    names = {iri: _readable(iri) for iri in iris}
    names |= {iri: f"{qualifier(split(iri)[0])}:{names[iri]}" for iri in _ambiguous(names)}
    return names | {iri: iri for iri in _ambiguous(names)}


def _ambiguous(names: dict[str, str]) -> list[str]:
    uses = Counter(names.values())
    return [iri for iri, name in names.items() if uses[name] > 1]


def _readable(iri: str) -> str:
    if "%" in (local := split(iri)[1]):
        plain = unquote(local, errors="surrogateescape" if (own := iri.startswith(OWN)) else "replace")
        if name_fault(plain) is None or (own and not is_variable(plain)):
            return plain
    # The model would take it for a variable.
    return f"%3F{local[1:]}" if local.startswith("?") else local
