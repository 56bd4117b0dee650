import pytest

from marshal_core.assistant.analysis import Analysis
from marshal_core.authoring.reading.linker import Linker
from marshal_core.curation.review import shown
from marshal_core.formats.procedures.text import dumps
from marshal_core.model.advice import Settings
from marshal_core.model.approval import State, standing
from marshal_core.model.changes import Recategorise
from marshal_core.model.facts import Fact
from marshal_core.model.findings import FindingKind
from marshal_core.model.formulas import Atom, conjuncts
from marshal_core.model.procedures import Procedure, Step, StepKind, numbers, outline, sole_link
from marshal_core.repair.repairer import repairs
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder

# The faults that the example has on purpose.
MISFILED = {"glovebox_blower": "rack_fan", "dispenser_pump": "water_pump", "valve_7": "check_valve"}
SUBTLY_MISFILED = {"cargo_bay_alarm_head": "smoke_sensor"}
UNFILED = {
    "cargo_item_114": "torque_wrench",
    "cargo_item_115": "dust_mask",
    "cargo_item_121": "power_driver",
    "splash_goggles": "goggles",
}
SENSORS = {"flow_sensor", "gas_sensor", "pressure_sensor", "smoke_sensor", "temperature_sensor"}
PROTECTIVE_GEAR = {"dust_mask", "gloves", "goggles"}
ON_NO_PANEL = "physics_breaker_3"
DUPLICATES = {"hab_loop_flow_sensr", "hab_loop_flow_sensor"}
# Each with the action that fails.
FAULTY_DRAFTS = {
    "replace_brine_pump": "demate_power",  # a step is missing: the breaker is never shown to be dead
    "replace_aft_avionics_fan": "remove",  # two steps are swapped: the fan is still plugged in
    "replace_warm_loop_relief_valve": "unbolt",  # an argument is wrong: that ratchet is too small
}

REPLACE_THE_PUMP = """
open_hatch flight_engineer_1 node_1_nadir_hatch node_1 cargo_module
move flight_engineer_1 node_1 cargo_module node_1_nadir_hatch
fetch flight_engineer_1 spare_coolant_pump fluid_spares_bag cargo_module
move flight_engineer_1 cargo_module node_1 node_1_nadir_hatch
move flight_engineer_1 node_1 node_2 node_1_forward_hatch
fetch flight_engineer_1 ratchet_2 lab_toolbox node_2
fetch flight_engineer_1 torque_wrench_2 lab_toolbox node_2
fetch flight_engineer_1 multimeter_2 lab_toolbox node_2
fetch flight_engineer_1 coolant_vent_hose lab_toolbox node_2
fetch flight_engineer_1 moisture_detector_1 lab_toolbox node_2
fetch flight_engineer_1 goggles_3 lab_locker node_2
don_goggles flight_engineer_1 goggles_3
power_off flight_engineer_1 node_2_breaker_1 node_2_panel node_2
verify_dead flight_engineer_1 node_2_breaker_1 multimeter_2 node_2_panel node_2
isolate flight_engineer_1 cold_loop cold_loop_shutoff node_2
take_position flight_engineer_1 cold_loop_rack node_2
open_cover flight_engineer_1 cold_loop_rack
vent flight_engineer_1 cold_loop coolant_vent_hose coolant_water cold_loop_rack
demate_power flight_engineer_1 cold_loop_pump_a node_2_breaker_1 cold_loop_rack
demate_fluid flight_engineer_1 cold_loop_pump_a cold_loop cold_loop_rack
unbolt flight_engineer_1 cold_loop_pump_a ratchet_2 hex_8mm cold_loop_rack
remove flight_engineer_1 cold_loop_pump_a cold_loop_rack
install_spare flight_engineer_1 spare_coolant_pump cold_loop_pump_a cold_loop_rack
bolt flight_engineer_1 spare_coolant_pump ratchet_2 hex_8mm cold_loop_rack
torque flight_engineer_1 spare_coolant_pump torque_wrench_2 hex_8mm cold_loop_rack
mate_fluid flight_engineer_1 spare_coolant_pump cold_loop cold_loop_rack
mate_power flight_engineer_1 spare_coolant_pump node_2_breaker_1 cold_loop_rack
refill flight_engineer_1 cold_loop cold_loop_shutoff node_2
leak_check flight_engineer_1 spare_coolant_pump cold_loop moisture_detector_1 coolant_water cold_loop_rack
power_on flight_engineer_1 node_2_breaker_1 node_2_panel node_2
check_out flight_engineer_1 spare_coolant_pump node_2_breaker_1 cold_loop_rack
close_cover flight_engineer_1 cold_loop_rack
leave_position flight_engineer_1 cold_loop_rack
move flight_engineer_1 node_2 node_1 node_1_forward_hatch
stow flight_engineer_1 cold_loop_pump_a return_bag node_1
"""
BRING_IN_THE_FLOODLIGHT = """
move commander node_1 node_2 node_1_forward_hatch
fetch commander multimeter_2 lab_toolbox node_2
power_off commander node_2_breaker_7 node_2_panel node_2
verify_dead commander node_2_breaker_7 multimeter_2 node_2_panel node_2
fetch ev1 spacesuit_1 suit_locker equipment_lock
fetch ev1 safety_tether_1 suit_locker equipment_lock
fetch ev1 equipment_tether_1 eva_toolbox equipment_lock
fetch ev1 power_driver_3 eva_toolbox equipment_lock
prebreathe ev1 spacesuit_1
don_suit ev1 spacesuit_1
open_hatch ev1 crew_lock_hatch equipment_lock crew_lock
enter_airlock ev1 equipment_lock crew_lock crew_lock_hatch
close_hatch ev1 crew_lock_hatch crew_lock equipment_lock
depressurise ev1 crew_lock crew_lock_hatch equipment_lock
clip_on ev1 safety_tether_1 crew_lock airlock_porch
egress ev1 crew_lock airlock_porch safety_tether_1
translate ev1 airlock_porch truss_centre
translate ev1 truss_centre truss_port_inner
take_position ev1 port_thermal_pallet truss_port_inner
open_cover ev1 port_thermal_pallet
tether_unit ev1 port_floodlight equipment_tether_1 port_thermal_pallet
demate_power ev1 port_floodlight node_2_breaker_7 port_thermal_pallet
unbolt ev1 port_floodlight power_driver_3 hex_11mm port_thermal_pallet
remove ev1 port_floodlight port_thermal_pallet
leave_position ev1 port_thermal_pallet
translate ev1 truss_port_inner truss_centre
translate ev1 truss_centre airlock_porch
ingress ev1 airlock_porch crew_lock
repressurise ev1 crew_lock
unclip ev1 safety_tether_1 crew_lock
open_hatch ev1 crew_lock_hatch crew_lock equipment_lock
leave_airlock ev1 crew_lock equipment_lock crew_lock_hatch
doff_suit ev1 spacesuit_1 equipment_lock
"""


@pytest.fixture(scope="module")
def station():
    workspace = Workspace.open([example_folder()])
    assert workspace.warnings == []
    return workspace.ontology


@pytest.fixture(scope="module")
def analysis(station):
    return Analysis(station)


def literals(formula, binding):
    for part in conjuncts(formula):
        atom = part if isinstance(part, Atom) else part.parts[0]
        yield Fact(atom.predicate, tuple(binding.get(term, term) for term in atom.terms)), atom is part


def state_after(station, steps):
    state = set(station.facts)
    for name, *args in map(str.split, steps.strip().splitlines()):
        action = station.actions[name]
        assert all(station.is_a(arg, p.categories) for p, arg in zip(action.parameters, args, strict=True))
        binding = dict(zip((p.name for p in action.parameters), args, strict=True))
        assert [f for f, wanted in literals(action.precondition, binding) if (f in state) != wanted] == [], (
            name
        )
        for fact, holds in literals(action.effect, binding):
            (state.add if holds else state.discard)(fact)
    return state


def filings(findings, kind):
    """Each subject with the category that its best resolution gives it."""
    best = {f.subject.name: f.resolutions[0].changes for f in findings if f.kind is kind}
    return {
        (name, c.add[0]) for name, changes in best.items() for c in changes if isinstance(c, Recategorise)
    }


def test_it_is_large_and_every_fact_fits_its_signature(station):
    assert len(station.instances) >= 300
    assert len(station.categories) >= 60
    assert len(station.actions) >= 20
    for predicate, args in station.facts:
        places = zip(args, station.predicates[predicate].places, strict=True)
        assert all(arg in station.instances and station.is_a(arg, allowed) for arg, allowed in places)


def test_the_goal_can_be_reached(station):
    goal = dict(literal for formula in station.goals for literal in literals(formula, {}))
    state = state_after(station, REPLACE_THE_PUMP)
    assert {fact: fact in state for fact in goal} == goal
    assert {fact: fact in station.facts for fact in goal} != goal


def test_a_spacewalk_can_be_made(station):
    assert Fact("holding", ("ev1", "port_floodlight")) in state_after(station, BRING_IN_THE_FLOODLIGHT)


def test_marshal_finds_the_planted_faults_and_little_else(station, analysis):
    findings = shown(station, analysis.findings(), Settings())
    assert filings(findings, FindingKind.MISCATEGORISED) >= MISFILED.items()
    assert filings(findings, FindingKind.UNCATEGORISED) == UNFILED.items()
    subjects = [(f.kind, {subject.name for subject in f.subjects}) for f in findings]
    assert (FindingKind.DUPLICATE, DUPLICATES) in subjects
    assert (FindingKind.SUPERCATEGORY, SENSORS) in subjects
    assert any(kind is FindingKind.INCOMPLETE and ON_NO_PANEL in names for kind, names in subjects)
    assert len(findings) <= 15


def test_the_subtler_faults_show_at_a_higher_sensitivity(analysis):
    assert filings(analysis.findings(), FindingKind.MISCATEGORISED) >= SUBTLY_MISFILED.items()
    assert PROTECTIVE_GEAR in [set(proposal.members) for proposal in analysis.proposals()[:5]]


def test_its_procedures_use_everything_that_a_procedure_can_hold(station):
    procedures = station.procedures.values()
    steps = [step for procedure in procedures for _, step in outline(procedure.steps)]
    assert len(procedures) >= 25
    assert all(8 <= sum(map(bool, numbers(procedure.steps).values())) <= 35 for procedure in procedures)
    assert {step.kind for step in steps} == set(StepKind) - {StepKind.FIGURE}
    assert all(
        any(getattr(step, field) for step in steps) for field in {*Step.__struct_fields__} - {"unread"}
    )
    assert {standing(station, name).state for name in station.procedures} == {State.APPROVED, State.DRAFT}
    for name, procedure in station.procedures.items():
        path = example_folder() / "procedures" / f"{name}.procedure"
        assert path.read_text(encoding="utf-8") == dumps(procedure)


def test_only_the_planted_procedures_fail(station):
    world, failing = World(station), {}
    for name, procedure in station.procedures.items():
        assessment = assess(world, procedure)
        if assessment.valid is False:
            failing[name] = sole_link(procedure.step(assessment.faults[0].place)).target
            assert standing(station, name).state is State.DRAFT
        else:
            # A reading is known only when the work is done, and free text never.
            unchecked = {procedure.step(place).kind for place in assessment.unchecked}
            assert unchecked <= {StepKind.RECORD, StepKind.TEXT}, name
        assert not assessment.assumed, name
    assert failing == FAULTY_DRAFTS


@pytest.mark.parametrize("name", FAULTY_DRAFTS)
def test_each_planted_fault_has_a_repair(station, name):
    world = World(station)
    assert any(assess(world, repair.procedure).valid for repair in repairs(world, station.procedures[name]))


@pytest.mark.parametrize(
    ("words", "then"),
    [
        ("Fiddle with the cold loop shutoff", "Verify that the cold loop is isolated"),
        ("Drift off from the cold loop rack", "Move to node 1"),
    ],
)
def test_free_text_leaves_unknown_what_an_action_on_its_thing_could_change(station, words, then):
    first = ("Commander: move to node 2", "Isolate the cold loop", "Take position at the cold loop rack")
    world, steps = World(station), tuple(Step(text=text) for text in (*first, words, then))
    statuses = assess(world, Linker(station).link_all(Procedure(steps=steps), world)).statuses
    assert [*statuses.values()] == ["valid"] * 3 + ["unchecked"] * 2
