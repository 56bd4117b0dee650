"""Choosing the few rules that would catch the most mistakes."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from itertools import chain, islice, starmap
from typing import NamedTuple

from marshal_core.authoring.rules.acceptance import learnable
from marshal_core.authoring.rules.conditions import own_requirements
from marshal_core.authoring.rules.orders import order_requirements
from marshal_core.authoring.rules.plausibility import Plausibility
from marshal_core.authoring.rules.proposal import LEAST_SUPPORT, MOST_EXCEPTIONS, ProposedRule
from marshal_core.authoring.rules.sentences import predicate_words, statement
from marshal_core.authoring.rules.traces import Replay, Traces
from marshal_core.model.formulas import is_plain
from marshal_core.model.ontology import Ontology

MOST_PLAIN_RULES = 30
_LEAST_PLAUSIBLE = 2.5
_MOST_THINGS = 2  # that a condition is about


class _Candidate(NamedTuple):
    """A rule, with the mistakes that it guards against: 2n leaves out event n, and 2n + 1 moves it."""

    score: float
    replay: Replay
    mistakes: set[int]


def learn(ontology: Ontology) -> list[ProposedRule]:
    """The rules that the linked steps suggest, best first, whatever has been decided about them.

    Plain actions were read from prose, so their rules may have exceptions. Other actions' rules have none.
    """
    actions = learnable(ontology)
    plain = {name for name in actions if is_plain(ontology.actions[name])}
    return [*_of_plain_actions(Traces(ontology, plain)), *_of_others(Traces(ontology, actions - plain))]


def _of_plain_actions(traces: Traces) -> Iterator[ProposedRule]:
    plausibility = Plausibility(traces)
    requirements = chain(order_requirements(traces), own_requirements(traces, 1, MOST_EXCEPTIONS))
    candidates = [
        _Candidate(score, each, {2 * cause for _, cause in each.support})
        for each in map(traces.replay, requirements)
        if len(each.support) >= LEAST_SUPPORT
        if len(each.exceptions) <= MOST_EXCEPTIONS * (len(each.support) + len(each.exceptions))
        if (score := plausibility.score(each)) >= _LEAST_PLAUSIBLE
    ]
    return islice(_covering(traces, [candidates]), MOST_PLAIN_RULES)


def _of_others(traces: Traces) -> Iterator[ProposedRule]:
    """The surest come first: that a breaker needs what it ends, then other needs of what takes turns."""
    ending, taking_turns, lasting = tiers = [list[_Candidate]() for _ in range(3)]
    for count in range(_MOST_THINGS + 1):
        for requirement in own_requirements(traces, count, 0):
            replay, breakers = traces.replay(requirement), requirement.condition.breakers
            mistakes = {2 * at for at in replay.omissions} | {2 * at + 1 for at in replay.swaps}
            tier = ending if requirement.needer in breakers else taking_turns if breakers else lasting
            tier.append(_Candidate(len(mistakes), replay, mistakes))
    return _covering(traces, tiers)


def _covering(traces: Traces, tiers: Sequence[Sequence[_Candidate]]) -> Iterator[ProposedRule]:
    """The rules, best first. A score shrinks by the share of its mistakes that are guarded against."""
    guarded = set[int]()
    for candidates in tiers:
        queue = sorted((-each.score, at) for at, each in enumerate(candidates))
        while queue:
            score, replay, mistakes = candidates[at := heapq.heappop(queue)[1]]
            fresh = mistakes - guarded
            if len({traces.events[mistake // 2].procedure for mistake in fresh}) < LEAST_SUPPORT:
                continue
            entry = -score * len(fresh) / len(mistakes), at
            if queue and entry > queue[0]:
                heapq.heappush(queue, entry)
            else:
                guarded |= fresh
                yield _proposed(traces, replay)


def _proposed(traces: Traces, replay: Replay) -> ProposedRule:
    ontology, requirement = traces.ontology, replay.requirement
    return ProposedRule(
        requirement,
        tuple(starmap(traces.sighting, replay.support)),
        tuple(starmap(traces.sighting, replay.exceptions)),
        statement(ontology, requirement),
        predicate_words(ontology, requirement.condition),
    )
