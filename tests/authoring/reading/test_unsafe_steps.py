"""Procedures that release 0.1.0 called valid. Breaker 1 is live, and feeds pump 1."""

import pytest

from marshal_core.authoring.reading.linker import Linker
from marshal_core.formats.documents.reader import steps_from_text
from marshal_core.model.procedures import Procedure, StepKind
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace
from tests.helpers.step_author import meanings

DOMAIN = """(define (domain plant) (:requirements :strips :typing :negative-preconditions :numeric-fluents)
  (:types valve pump tank breaker tap)
  (:predicates (open ?v - valve) (energised ?b - breaker) (feeds ?b - breaker ?p - pump) (removed ?p))
  (:functions (pressure ?t - tank))
  (:action open_valve :parameters (?v - valve) :precondition (not (open ?v)) :effect (open ?v))
  (:action close_valve :parameters (?v - valve) :precondition (open ?v) :effect (not (open ?v)))
  (:action power_off :parameters (?b - breaker) :precondition (energised ?b) :effect (not (energised ?b)))
  (:action power_on :parameters (?b - breaker) :precondition (not (energised ?b)) :effect (energised ?b))
  (:action remove :parameters (?p - pump ?b - breaker)
    :precondition (and (feeds ?b ?p) (not (energised ?b))) :effect (removed ?p))
  (:action detach :parameters (?t - tap) :effect (removed ?t))
  (:action vent :parameters (?t - tank) :effect (assign (pressure ?t) 0))
  (:action unbolt_lid :parameters (?t - tank) :precondition (< (pressure ?t) 1) :effect (and)))"""
PROBLEM = """(define (problem shift) (:domain plant)
  (:objects valve_1 valve_2 - valve pump_1 pump_2 - pump tank_1 - tank
            breaker_1 breaker_2 - breaker tap_1 - tap)
  (:init (energised breaker_1) (energised breaker_2) (feeds breaker_1 pump_1) (feeds breaker_2 pump_2)
         (= (pressure tank_1) 5) (open valve_2))
  (:goal (and)))"""


@pytest.fixture(params=["exactly", "by meaning"])
def last(request, tmp_path):
    """Reads a list, and gives its last step and that step's status."""
    (tmp_path / "domain.pddl").write_text(DOMAIN, "utf-8")
    (tmp_path / "problem.pddl").write_text(PROBLEM, "utf-8")
    ontology = Workspace.open([tmp_path]).ontology
    linker, world = Linker(ontology, meanings() if request.param == "by meaning" else None), World(ontology)

    def read(text):
        procedure = linker.link_all(Procedure(steps=steps_from_text(text)), world)
        return procedure.steps[-1], assess(world, procedure).statuses[(len(procedure.steps) - 1,)]

    return read


def test_the_safe_way_is_valid(last):
    assert last("1. Power off breaker 1\n2. Remove pump 1")[1] == "valid"


@pytest.mark.parametrize(
    "first",
    [
        "Power off breaker 1 and back on",
        "Power off breaker 1, then on again",
        "Power off breaker 1 - DELETED",
        "Power off breaker 1 (cancelled)",
        "Power off breaker 1, superseded",
        "[N/A] Power off breaker 1",
        "Power off breaker 1 - no longer required",
        "Power off breaker 1. Skip this step on Tuesdays.",
        "Power off breaker 1 for 5 seconds",
        "Power off breaker 1 after the pump is out",
        "Power off the breaker next to breaker 1",
        "Power off the breaker to the left of breaker 1",
        "Power off any breaker other than breaker 1",
        "Power off every breaker except breaker 1",
        "Ask whether to power off breaker 1",
        "In an emergency\n   a. Power off breaker 1",
        "Never do any of the following:\n   a. Power off breaker 1",
        "Do one of the following:\n   a. Power off breaker 1\n   b. Power off breaker 2",
        "Power off breaker 1\n1. Turn breaker 1 back on",
        "Power off breaker 1\n1. Flick it the other way",
    ],
)
def test_a_pump_that_may_be_live_is_not_even_assumed_safe_to_remove(last, first):
    assert last(f"1. {first}\n2. Remove pump 1")[1] in ("invalid", "unchecked")


def test_a_tank_that_is_vented_to_some_pressure_is_not_known_to_be_empty(last):
    assert last("1. Vent tank 1 to 3 bar\n2. Unbolt the lid of tank 1")[1] in ("invalid", "unchecked")


@pytest.mark.parametrize(
    ("text", "status"), [("valve 1 is fully open", "invalid"), ("valve 2 is still open", "valid")]
)
def test_a_verification_opens_nothing(last, text, status):
    step, found = last(f"1. Verify {text}")
    assert (step.kind, found) == (StepKind.VERIFY, status)


def test_tape_is_no_tap(last):
    assert last("1. Detach the tape")[0].links == ()
