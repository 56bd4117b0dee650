"""The review queue, as decisions are made and undone."""

import pytest

from marshal_core.curation.review import acceptance_changes, verdict_changes
from marshal_core.curation.review_queue import ReviewQueue, ReviewStatus
from marshal_core.model.advice import Settings
from marshal_core.model.draft import perform
from marshal_core.model.edits import inverse
from marshal_core.model.records import Verdict
from marshal_core.workspace.stamps import decision, stamp
from tests.helpers.user import misfiled
from tests.helpers.worlds import world

SURE, UNSURE = misfiled("a", "pump", "fan"), misfiled("b", "pump", "fan", confidence=0.3)


@pytest.fixture
def queue():
    queue = ReviewQueue(world(["fan"], ["a pump", "b pump"]))
    queue.replace([SURE, UNSURE], settled=True)
    return queue


def listed(queue, status, sensitivity=0.5):
    queue.sort(Settings(sensitivity=sensitivity))
    return queue.topics[status]


def test_the_sensitivity_decides_what_is_open(queue):
    assert listed(queue, ReviewStatus.OPEN) == [SURE.topic]
    assert listed(queue, ReviewStatus.OPEN, 0.9) == [SURE.topic, UNSURE.topic]


def test_a_deferral_counts_before_the_findings_are_made_again(queue):
    queue.follow(perform(queue.ontology, verdict_changes([SURE], decision(Verdict.DEFERRED, ""), stamp())))
    assert (listed(queue, ReviewStatus.OPEN), listed(queue, ReviewStatus.DEFERRED)) == ([], [SURE.topic])


def test_undo_brings_an_accepted_finding_back_to_its_place(queue):
    changes = acceptance_changes([(SURE, SURE.resolutions[0])], decision(Verdict.ACCEPTED, ""), stamp())
    queue.remember([SURE])
    queue.follow(edits := perform(queue.ontology, changes))
    queue.replace([UNSURE], settled=True)
    queue.ontology.apply(inverse(edits))
    queue.follow(inverse(edits))
    assert listed(queue, ReviewStatus.OPEN, 0.9) == [SURE.topic, UNSURE.topic]
