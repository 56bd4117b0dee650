"""Requirements between plain actions on different things: the battery before the board."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from marshal_core.authoring.reading.plain_actions import AT_HAND
from marshal_core.authoring.rules.proposal import LEAST_SUPPORT, MOST_EXCEPTIONS, Condition, Requirement, Use
from marshal_core.authoring.rules.traces import Traces
from marshal_core.authoring.slips.deeds import undoing
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Link
from marshal_core.text import english
from marshal_core.text.terms import verb_key
from marshal_core.text.wording import display

# A verb with no object so often is a deed in itself, as centrifuging is, whatever it is done to.
_OBJECTLESS = 0.4
_MOST_EARLIER = 200  # deeds of a procedure, before each of its others


def order_requirements(traces: Traces) -> Iterator[Requirement]:
    """Those in which nearly every trace that does one deed has done the other before."""
    ontology = traces.ontology
    verbs = {name: verb_key(display(ontology, Ref(Kind.ACTION, name))) for name in sorted(traces.actions)}
    objectless = {
        name
        for name in verbs.keys() - english.LIGHT_VERBS
        if len(traces.doings[Link(name, (AT_HAND,))]) >= _OBJECTLESS * len(traces.doings[name])
    }

    @cache
    def condition(action: str, is_objectless: bool) -> Condition:
        verb, terms = verbs[action], (AT_HAND,) if is_objectless else (0,)
        undoers = (name for name, other in verbs.items() if other in undoing(verb) or verb in undoing(other))
        return Condition((Use(action, terms),), tuple(Use(name, terms) for name in undoers))

    # A deed is an action with its thing, or with "" for any thing.
    orders = []
    for span in traces.spans:
        links = (traces.events[at].link for at in span)
        deeds = (
            (link.target, thing) for link in links for thing in (link.arguments[0], "") if thing != AT_HAND
        )
        orders.append(list(dict.fromkeys(deeds)))
    counts = Counter(deed for order in orders for deed in order)
    earlier: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for order in orders:
        before: list[tuple[str, str]] = []
        for deed in (deed for deed in order if counts[deed] >= LEAST_SUPPORT):
            # The first ones of a long procedure make it safe, and the latest lead up to this one.
            earlier[deed].update({*before[: _MOST_EARLIER // 2], *before[-_MOST_EARLIER // 2 :]})
            if deed[1] or deed[0] in objectless:
                before.append(deed)
    for (action, thing), makers in sorted(earlier.items()):
        least = max(LEAST_SUPPORT, (1 - MOST_EXCEPTIONS) * counts[action, thing])
        for maker, subject in sorted(deed for deed, count in makers.items() if count >= least):
            if maker != action or (thing and subject):
                yield Requirement(condition(maker, not subject), Use(action, (subject or AT_HAND,)), thing)
