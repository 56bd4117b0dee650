"""Two cooling loops and a few procedures for them, to compare, borrow from and suggest by."""

from marshal_core.model.procedures import Procedure, Step, StepKind
from tests.helpers.workshop import do, world_from

DOMAIN = """(define (domain loops) (:requirements :strips :typing :negative-preconditions)
  (:types part tool room loop - object pump valve breaker - part wrench goggles - tool)
  (:predicates (drives ?p - pump ?l - loop) (shuts ?v - valve ?l - loop) (feeds ?b - breaker ?p - pump)
    (stands_in ?p - part ?r - room) (kept_in ?t - tool ?r - room) (held ?t - tool)
    (dead ?b - breaker) (closed ?v - valve) (drained ?p - pump))
  (:action fetch :parameters (?t - tool ?r - room) :precondition (kept_in ?t ?r) :effect (held ?t))
  (:action trip :parameters (?b - breaker ?p - pump)
    :precondition (and (feeds ?b ?p) (not (dead ?b))) :effect (dead ?b))
  (:action close :parameters (?v - valve) :precondition (not (closed ?v)) :effect (closed ?v))
  (:action drain :parameters (?p - pump ?b - breaker ?r - room)
    :precondition (and (feeds ?b ?p) (dead ?b) (stands_in ?p ?r)) :effect (drained ?p))
  (:action open :parameters (?v - valve) :precondition (closed ?v) :effect (not (closed ?v))))
"""
PROBLEM = """(define (problem site) (:domain loops)
  (:objects pump_a pump_b pump_c - pump north_valve south_valve - valve
    breaker_1 breaker_2 breaker_3 - breaker
    cold_loop warm_loop - loop lab galley - room wrench_1 wrench_2 - wrench goggles_1 goggles_2 - goggles)
  (:init (drives pump_a cold_loop) (drives pump_b warm_loop) (drives pump_c cold_loop)
    (shuts north_valve cold_loop) (shuts south_valve warm_loop)
    (feeds breaker_1 pump_a) (feeds breaker_2 pump_b) (feeds breaker_3 pump_c)
    (stands_in pump_a lab) (stands_in pump_b galley) (stands_in pump_c lab)
    (kept_in wrench_1 lab) (kept_in goggles_1 lab) (kept_in wrench_2 galley) (kept_in goggles_2 galley))
  (:goal (and)))
"""
FETCH = do("fetch wrench_1 lab", text="Fetch wrench 1 from the lab")
TRIP = do("trip breaker_1 pump_a", text="Trip breaker 1")
CLOSE = do("close north_valve", text="Close the north valve")
VERIFY = Step(StepKind.VERIFY, "Verify the pressure")
HOT = Step(StepKind.CAUTION, "Pump A may be hot.")
DRAIN = do("drain pump_a breaker_1 lab", text="Drain pump A")
OPEN = do("open north_valve", text="Open the north valve")
DRAIN_A = Procedure("Drain pump A", steps=(FETCH, TRIP, CLOSE, VERIFY, HOT, DRAIN, OPEN))


def library():
    """Four of the five verify the pressure before they drain the pump."""
    endings = ("Sign the log", "Sweep up", "Tell the next shift")
    found = {"drain_a": DRAIN_A, "hasty": Procedure("Drain in haste", steps=(TRIP, CLOSE, DRAIN))}
    for name, ending in zip(("daily", "weekly", "yearly"), endings, strict=True):
        found[name] = Procedure(f"Drain {name}", steps=(TRIP, CLOSE, VERIFY, DRAIN, Step(text=ending)))
    return found | {"lunch": outline("Boil the water", "Add rice", title="Cook lunch")}


def loops(**procedures):
    world = world_from(DOMAIN, PROBLEM)
    world.ontology.procedures.update(procedures)
    return world


def outline(*items, **fields):
    """A string is a step in free text."""
    return Procedure(
        steps=tuple(Step(text=item) if isinstance(item, str) else item for item in items), **fields
    )
