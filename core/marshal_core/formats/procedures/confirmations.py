"""A step's basis as a file states it. A confirmation is bound to what was confirmed."""

from __future__ import annotations

import hashlib
import json
import unicodedata

from marshal_core.formats.procedures.notation import NotationError, write_term
from marshal_core.formats.procedures.values import write_number
from marshal_core.model.formulas import Formula
from marshal_core.model.procedures import Basis, Quantity, Step


def write_basis(step: Step) -> str:
    return f"{step.basis} {digest(step)}" if step.basis is Basis.CONFIRMED else step.basis


def read_basis(text: str) -> tuple[Basis, str]:
    """The basis, and the digest that follows it."""
    word, *rest = text.lower().split() or [""]
    if word not in list(Basis):
        raise NotationError(f"Expected “assumed” or “confirmed”, not “{text[:40]}”.", 0)
    return Basis(word), " ".join(rest)


def digest(step: Step) -> str:
    """Of the words and how they are read. Stored confirmations lapse if this is ever computed otherwise."""
    value = step.quantity or Quantity()
    parts = [
        step.kind,
        _words(step.text),
        [[name.lower() for name in (link.target, *link.arguments)] for link in step.links],
        _formula(step.condition),
        step.times,
        _words(value.unit),
        [None if n is None else write_number(n + 0.0) for n in (value.nominal, value.low, value.high)],
        _formula(value.fluent),
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:8]


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()


def _formula(formula: Formula | None) -> str:
    return "" if formula is None else write_term(formula).lower()
