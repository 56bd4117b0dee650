"""A labelled text, as both sources of training data give it."""

from typing import NamedTuple

from marshal_core.text.tagging.tags import Purport

Span = tuple[int, int]


class Labelled(NamedTuple):
    """A verb, and the span of each of its parts under a `Role` or PARTICLE."""

    span: Span
    purport: Purport
    parts: list[tuple[str, Span]]


class Example(NamedTuple):
    """`others` are phrases that are part of no verb. `exact` says that every particle is marked."""

    text: str
    verbs: list[Labelled]
    others: list[Span]
    exact: bool
