import math
import random
from dataclasses import replace

import pytest
from msgspec import structs

from marshal_core.authoring.drift.findings import drift_findings
from marshal_core.authoring.drift.symptoms import at_least
from marshal_core.formats.pddl.printing import print_term
from marshal_core.model.changes import AddFact, RemoveFact, SetAction
from marshal_core.model.draft import perform
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import TRUE, Atom, Compound
from marshal_core.model.procedures import Link, Procedure, Step, StepKind, Waiver, replaced
from marshal_core.model.records import Stamp
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.worksite import UNITS, carried_out, job, procedure, worksite
from tests.helpers.worlds import fact

TETHERED = Atom("tethered", ("?c",))


@pytest.fixture
def workspace(tmp_path):
    return worksite(tmp_path)


@pytest.fixture
def site(workspace):
    return workspace.ontology


def learn(ontology, *texts, fails=lambda text: ""):
    ontology.runs = {f"run_{n}": carried_out(ontology, text, fails(text)) for n, text in enumerate(texts)}
    return list(drift_findings(ontology))


def said(findings):
    drifts = (finding.drift for finding in findings)
    return [(d.kind, d.action, print_term(d.condition), d.context and print_term(d.context)) for d in drifts]


def untethered_inside():
    return [*(job(n, ["tether"]) for n in range(4)), *(job(n, outside=True) for n in range(4))]


def waiving(text, who):
    steps = procedure(text)
    last = (len(steps.steps) - 1,)
    waiver = Waiver(TETHERED, "Nobody can drift away in here.", Stamp(who, "2026-01-01"))
    return replaced(steps, last, structs.replace(steps.step(last), waivers=(waiver,)))


def test_a_need_that_is_broken_anywhere_is_dropped(site):
    findings = learn(site, *(job(n, ["tether"], outside=n % 4 < 2) for n in range(8)), job(0), job(1))
    assert said(findings) == [("dropped_precondition", "open", "(tethered ?c)", None)]
    against, kept = findings[0].evidence
    assert against.title == "Done against the model: 8 runs"
    assert against.remarks[0] == "Run run_0, step 4: Open pump 1 with wrench 1 (by ann)"
    assert kept.title == "Done as the model asks: 2 runs"


def test_an_earlier_step_is_not_credited_with_what_a_skipped_one_does(site):
    findings = learn(site, *(job(n, ["power_off"]) for n in range(10)))
    assert said(findings) == [("dropped_precondition", "open", "(not (powered ?u))", None)]


def test_a_need_that_is_kept_outside_is_waived_inside_and_one_question_settles_it(site):
    (finding,) = learn(site, *untethered_inside())
    assert said([finding]) == [("waived_in_context", "open", "(tethered ?c)", "(inside ?c)")]
    assert finding.question.text == "When ‹c› is not inside, does “Open” still need ‹c› to be tethered?"
    assert finding.resolutions[finding.question.yes].label == "Waive it only when ‹c› is inside"
    assert finding.resolutions[finding.question.no].label == "Never require that ‹c› is tethered"


def test_a_failure_outside_leaves_no_question_of_dropping_it(site):
    texts = [*untethered_inside(), job(5, ["tether"], outside=True)]
    (finding,) = learn(site, *texts, fails=lambda text: "open" * (text == texts[-1]))
    assert finding.drift.context == Atom("inside", ("?c",))
    assert not any(resolution.label.startswith("Never") for resolution in finding.resolutions)


def test_accepting_relaxes_only_that_context_and_survives_a_save(workspace, site):
    site.procedures = {
        "in": procedure(job(0, ["tether"])),
        "out": procedure(job(0, ["tether"], outside=True)),
    }
    (finding,) = learn(site, *untethered_inside())
    assert assess(World(site), site.procedures["in"]).valid is False
    assert finding.resolutions[0].consequence == "1 procedure changes. No longer faulty: “in”."
    workspace.history.do("Accept", finding.resolutions[0].changes)
    workspace.save()
    again = Workspace.open([workspace.folder]).ontology
    assert [assess(World(again), again.procedures[name]).valid for name in ("in", "out")] == [True, False]
    assert len(again.runs) == 8
    assert list(drift_findings(again)) == []
    assert "; Keep this comment." in (workspace.folder / "domain.pddl").read_text("utf-8")


def test_a_context_of_category_is_written_as_typed_pddl(workspace, site):
    texts = [job(n, ["power_off"] * UNITS[n % 6].startswith("fan"), "wrench_1") for n in range(12)]
    (finding,) = learn(site, *texts)
    assert print_term(finding.drift.context) == "(fan ?u)"
    workspace.history.do("Accept", finding.resolutions[0].changes)
    workspace.save()
    assert "(exists (?u_as_fan - fan) (= ?u_as_fan ?u))" in (workspace.folder / "domain.pddl").read_text(
        "utf-8"
    )
    world = World(Workspace.open([workspace.folder]).ontology)
    assert [assess(world, procedure(job(n, ["power_off"]))).valid for n in (0, 1)] == [False, True]


def test_a_parameter_widens_to_the_nearest_category_that_fits(site):
    (finding,) = learn(site, *(job(n, tool=f"driver_{n % 2 + 1}") for n in range(4)), job(0))
    assert said([finding]) == [("wider_parameter", "open", "(tool ?t)", None)]
    perform(site, finding.resolutions[0].changes)
    assert site.actions["open"].parameters[2].categories == ("tool",)
    assert list(drift_findings(site)) == []


def test_one_stray_argument_does_not_widen_it_further(site):
    findings = learn(site, *(job(n, tool="driver_1") for n in range(8)), job(0, tool="camera_1"))
    assert said(findings) == [("wider_parameter", "open", "(tool ?t)", None)]


def test_what_later_steps_rely_on_is_a_missing_effect(site):
    (finding,) = learn(site, *(job(n, then="drain service") for n in range(5)))
    assert said([finding]) == [("missing_effect", "drain", "(drained ?u)", None)]
    assert finding.question.text == "Right after “Drain”, is it always so that ‹u› is drained?"
    perform(site, finding.resolutions[0].changes)
    assert list(drift_findings(site)) == []


def test_failures_show_a_missing_precondition(site):
    site.procedures = {"warm": procedure(job(2)), "cold": procedure(job(0))}
    warm = ("pump_2", "pump_3", "fan_3")
    findings = learn(site, *map(job, range(12)), fails=lambda text: "open" * any(u in text for u in warm))
    assert said(findings) == [("missing_precondition", "open", "(cold ?u)", None)]
    assert findings[0].resolutions[0].consequence == "1 procedure changes. Gets a new fault: “warm”."


def test_failures_that_an_unmet_need_accounts_for_propose_nothing(site):
    assert learn(site, *(job(n, ["tether"]) for n in range(6)), job(0), fails=lambda text: "open") == []


@pytest.mark.parametrize("others", [0, 1, 20])
def test_one_run_proposes_nothing_however_often_it_slips(site, others):
    careless = "; ".join(job(n, ["tether", "fetch"]) for n in range(6))
    assert learn(site, careless, *map(job, range(others))) == []


def test_two_slips_among_many_runs_propose_nothing(site):
    assert learn(site, job(0, ["tether"]), job(1, ["tether"]), *map(job, range(38))) == []


def test_random_slips_seldom_propose_anything(site):
    def sloppy(rng):
        return "; ".join(step for step in job(rng.randrange(6)).split("; ") if rng.random() > 0.05)

    rngs = map(random.Random, range(60))
    assert sum(bool(learn(site, *(sloppy(rng) for _ in range(10)))) for rng in rngs) <= 3


def test_two_authors_waivers_count_but_not_one_nor_its_copies_and_callers(site):
    call = Procedure(steps=(Step(StepKind.CALL, links=(Link("a"),)),))
    first = waiving(job(0, ["tether"]), "ann")
    site.procedures = {"a": first, "copy": first, "caller": call}
    assert list(drift_findings(site)) == []
    site.procedures["b"] = waiving(job(1, ["tether"]), "bob")
    (finding,) = drift_findings(site)
    assert finding.drift.condition == TETHERED
    assert finding.evidence[0].title == "Waived by authors: 2 procedures"
    assert "Nobody can drift away in here." in finding.evidence[0].remarks[0]


def test_procedures_that_keep_the_need_give_waivers_their_context(site):
    site.procedures = {f"in_{n}": waiving(job(n, ["tether"]), f"author {n}") for n in range(3)}
    site.procedures |= {f"out_{n}": procedure(job(n, outside=True)) for n in range(4)}
    assert said(drift_findings(site)) == [("waived_in_context", "open", "(tethered ?c)", "(inside ?c)")]


def test_editing_facts_or_rules_does_not_turn_old_runs_into_breaches(site):
    assert learn(site, *(job(0) for _ in range(8))) == []
    stricter = Compound("and", (site.actions["open"].precondition, Atom("drained", ("?u",))))
    perform(site, [RemoveFact(fact("powered pump_1")), AddFact(fact("tethered ann"))])
    perform(site, [SetAction("open", structs.replace(site.actions["open"], precondition=stricter))])
    assert list(drift_findings(site)) == []


def test_a_correction_does_not_overwrite_a_later_edit(site):
    (finding,) = learn(site, *untethered_inside())
    perform(site, [SetAction("open", structs.replace(site.actions["open"], effect=TRUE))])
    with pytest.raises(ChangeError, match="has changed since"):
        perform(site, finding.resolutions[0].changes)


def test_two_drifts_are_both_found_in_any_order_of_rows(site):
    findings = learn(
        site, *untethered_inside(), *(job(n, then="drain service", outside=True) for n in range(5))
    )
    assert sorted(kind for kind, *_ in said(findings)) == ["missing_effect", "waived_in_context"]
    tables = ("runs", "facts", "instances", "actions", "predicates", "categories")
    backwards = replace(site, **{name: dict(reversed([*getattr(site, name).items()])) for name in tables})
    assert list(drift_findings(backwards)) == findings


def test_the_example_shows_one_drift():
    findings = drift_findings(Workspace.open([example_folder()]).ontology)
    assert said(findings) == [("waived_in_context", "calibrate", "(cover_open ?mount)", "(gas_sensor ?unit)")]


def test_the_tail_is_the_sum_over_every_outcome():
    for count in range(8):
        exact = sum(
            0.3 ** (k := bits.bit_count()) * 0.7 ** (6 - k) for bits in range(64) if bits.bit_count() >= count
        )
        assert math.isclose(at_least(count, 6, 0.3), exact)


@pytest.mark.parametrize(("skipped", "dropped"), [("power_off", ["(not (powered ?u))"]), ("tether", [])])
def test_an_action_with_variables_of_its_own_is_corrected_only_apart_from_them(site, skipped, dropped):
    action, someone = site.actions["open"], Parameter("?z", ("crew",))
    needs = (Atom("tethered", ("?z",)) if need == TETHERED else need for need in action.precondition.parts)
    site.actions["open"] = structs.replace(
        action, variables=(someone,), precondition=Compound("and", (*needs,))
    )
    findings = learn(site, *(job(n, [skipped]) for n in range(10)))
    assert [condition for kind, _, condition, _ in said(findings) if kind != "missing_effect"] == dropped
    assert all(c.after != c.before for f in findings for each in f.resolutions for c in each.changes)
