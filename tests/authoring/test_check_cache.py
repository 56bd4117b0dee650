import pytest

from marshal_core.authoring.check_cache import CheckCache
from marshal_core.model.changes import RemoveFact, SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.facts import Fact
from marshal_core.model.procedures import Link, Step, StepKind
from tests.helpers.workshop import plant, procedure

CYCLES = ["start pump_a", "stop pump_a"] * 30


def call(name):
    return Step(StepKind.CALL, links=(Link(name),))


def edit(checks, *changes):
    checks.follow(perform(checks.ontology, changes))


@pytest.fixture
def checks():
    checks = CheckCache(plant())
    written = {
        "inner": procedure("stop pump_a"),
        "middle": procedure(call("inner")),
        "outer": procedure(call("middle"), *CYCLES),
        "other": procedure("stop pump_a", *CYCLES),
    }
    edit(checks, *(SetProcedure(*named) for named in written.items()))
    assert all(checks.assessment(name).valid for name in written)
    return checks


def test_an_edit_renews_the_assessments_of_its_callers_and_no_others(checks):
    other = checks.assessment("other")
    edit(checks, SetProcedure("inner", procedure()))
    assert [fault.place for fault in checks.assessment("outer").faults] == [(1,)]
    assert checks.assessment("other") is other


def test_a_changed_fact_is_seen_before_any_checkpoint(checks):
    edit(checks, RemoveFact(Fact("on", ("pump_a",))))
    assert [fault.place for fault in checks.assessment("other").faults] == [(0,)]


def test_checking_and_linking_share_one_lexicon(checks):
    assert checks.linker.lexicon is checks.world.lexicon
