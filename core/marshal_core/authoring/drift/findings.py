"""Diagnoses as findings, each with its runs as evidence and its corrections, the simplest first."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from marshal_core.authoring.drift.attempts import Attempt
from marshal_core.authoring.drift.circumstances import predicates_in
from marshal_core.authoring.drift.correcting import corrected
from marshal_core.authoring.drift.explanations import Explanation
from marshal_core.authoring.drift.learning import Diagnosis, diagnose
from marshal_core.authoring.drift.rechecking import Rechecker
from marshal_core.authoring.drift.witnesses import Witness
from marshal_core.authoring.drift.wording import Words, sources
from marshal_core.model.drift import CorrectAction, Drift, DriftKind
from marshal_core.model.findings import Evidence, Finding, FindingKind, Question, Resolution
from marshal_core.model.formulas import is_variable, walk
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Topic
from marshal_core.model.substitution import names_in
from marshal_core.simulation.world import World

MOST_OFFERED, MOST_OF_A_KIND = 4, 2
MOST_LISTED = 50
# In nats: how much less simple than the best an explanation may be, and still be offered.
MARGIN = 5.0
# The share of the best one's surprises that a rival must explain.
FIT = 0.8
# About how many needs are looked at, each of which slips could have made look like drift.
SUSPECTS = 25


def drift_findings(ontology: Ontology) -> Iterator[Finding]:
    """From the ontology's runs, and its procedures' waivers."""
    world = World(ontology)
    words, rechecker, topics = Words(ontology), Rechecker(world), set[Topic]()
    for diagnosis in diagnose(world, ontology.runs):
        finding = _finding(ontology, diagnosis, words, rechecker)
        if finding.topic not in topics:
            topics.add(finding.topic)
            yield finding


def _finding(ontology: Ontology, diagnosis: Diagnosis, words: Words, rechecker: Rechecker) -> Finding:
    offered, need = _offered(diagnosis.explanations), diagnosis.symptom.need
    best, resolutions = offered[0], []
    for explanation in offered:
        name = explanation.drift.action
        after = corrected(before := ontology.actions[name], explanation.drift, explanation.replaces)
        label, change = words.label(explanation.drift, need), CorrectAction(name, before, after)
        resolutions.append(Resolution(label, (change,), consequence=rechecker.consequence(name, after)))
    shown = {attempt for attempt, _ in best.explained}
    return Finding(
        FindingKind.DRIFT,
        _subjects(best),
        min(1 - SUSPECTS * diagnosis.chance, 0.99),
        words.message(best.drift, shown, need),
        tuple(_evidence(diagnosis, shown, words)),
        tuple(resolutions),
        _question([explanation.drift for explanation in offered], words),
        best.drift,
    )


def _offered(ranked: Sequence[Explanation]) -> list[Explanation]:
    """The best, and its rivals that fit as well and are more than a rewording of one above."""
    best, *others = ranked
    offered = [best]
    for rival in others:
        fits = len(rival.explained & best.explained) >= FIT * min(len(best.explained), len(rival.explained))
        # That a need is simply gone is always worth ruling out, unless a failure has.
        plausible = rival.cost <= best.cost + MARGIN or rival.drift.kind is DriftKind.DROPPED
        novel = not any(_rewords(rival.drift, above.drift) for above in offered)
        novel = novel and sum(above.drift.kind is rival.drift.kind for above in offered) < MOST_OF_A_KIND
        if fits and plausible and novel and len(rival.against) <= len(best.against):
            offered.append(rival)
    return offered[:MOST_OFFERED]


def _rewords(one: Drift, other: Drift) -> bool:
    if (one.kind, one.action) != (other.kind, other.action) or one.kind is DriftKind.WIDER:
        return False
    ours, theirs = (predicates_in(drift.context or drift.condition) for drift in (one, other))
    return bool(ours & theirs) or ours == theirs


def _question(drifts: Sequence[Drift], words: Words) -> Question | None:
    """Between the best and its nearest rival; of another kind if there is one, since that matters more."""
    rivals = sorted(range(1, len(drifts)), key=lambda at: drifts[at].kind is drifts[0].kind)
    for at in rivals:
        if asked := words.question(drifts[0], drifts[at]):
            return Question(asked[0], *((0, at) if asked[1] == drifts[0] else (at, 0)))
    return None


def _subjects(explanation: Explanation) -> tuple[Ref, ...]:
    """The action, and what tells the condition from its others: the names and the variables in it."""
    about = explanation.replaces or explanation.drift.condition
    variables = {
        Ref(Kind.INSTANCE, term) for term in walk(about) if isinstance(term, str) and is_variable(term)
    }
    return Ref(Kind.ACTION, explanation.drift.action), *sorted(names_in(about) | variables)


def _evidence(diagnosis: Diagnosis, shown: Collection[Attempt], words: Words) -> Iterator[Evidence]:
    symptom, best = diagnosis.symptom, diagnosis.explanations[0]
    groups = {
        "Failed": [attempt for attempt in shown if attempt.failed],
        "Done against the model": [a for a in shown if not a.failed and a.witness.is_run],
        "Waived by authors": [attempt for attempt in shown if not attempt.witness.is_run],
        "Speaks against it": best.against,
        "Done as the model asks" if symptom.need else "Succeeded": symptom.usual - best.against,
    }
    for title, attempts in groups.items():
        firsts: dict[Witness, Attempt] = {}
        for attempt in sorted(attempts, key=_order):
            firsts.setdefault(attempt.witness, attempt)
        if firsts:
            lines = tuple(map(words.line, list(firsts.values())[:MOST_LISTED]))
            yield Evidence(f"{title}: {sources(attempts)}", remarks=lines)


def _order(attempt: Attempt) -> tuple[object, ...]:
    witness, entry = attempt.witness, attempt.entry
    elsewhere = attempt.account.witness != witness
    return not witness.is_run, witness.name, elsewhere, entry.place if entry else (), attempt.account.witness
