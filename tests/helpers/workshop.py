"""A small plant with every kind of condition and effect, and brief ways to write procedures for it."""

from pathlib import Path

from marshal_core.formats.pddl.formulas import read_formula
from marshal_core.formats.pddl.sources import PddlSources
from marshal_core.model.formulas import TRUE
from marshal_core.model.procedures import Link, Procedure, Step, StepKind
from marshal_core.simulation.world import World

DOMAIN = """(define (domain plant)
  (:requirements :adl :fluents)
  (:types worker room machine tool - object pump fan - machine)
  (:predicates (worker_at ?w - worker ?r - room) (leads_to ?a - room ?b - room)
    (stands_in ?m - machine ?r - room)
    (kept_in ?t - tool ?r - room) (holding ?w - worker ?t - tool) (fits ?t - tool ?m - machine)
    (on ?m - machine) (open ?m - machine) (serviced ?m - machine) (oiled ?m - machine) (worn ?m - machine)
    (locked ?r - room))
  (:functions (oil))
  (:action walk :parameters (?w - worker ?from - room ?to - room)
    :precondition (and (worker_at ?w ?from) (or (leads_to ?from ?to) (leads_to ?to ?from)) (not (locked ?to)))
    :effect (and (not (worker_at ?w ?from)) (worker_at ?w ?to)))
  (:action take :parameters (?w - worker ?t - tool ?r - room)
    :precondition (and (worker_at ?w ?r) (kept_in ?t ?r))
    :effect (and (not (kept_in ?t ?r)) (holding ?w ?t)))
  (:action start :parameters (?m - machine) :precondition (and (not (on ?m)) (not (open ?m))) :effect (on ?m))
  (:action stop :parameters (?m - machine) :precondition (on ?m) :effect (not (on ?m)))
  (:action uncover :parameters (?m - machine)
    :precondition (and (not (on ?m)) (not (open ?m))) :effect (open ?m))
  (:action cover :parameters (?m - machine) :precondition (open ?m) :effect (not (open ?m)))
  (:action service :parameters (?w - worker ?m - machine ?t - tool ?r - room)
    :precondition (and (worker_at ?w ?r) (stands_in ?m ?r) (open ?m) (holding ?w ?t) (fits ?t ?m))
    :effect (and (serviced ?m) (when (oiled ?m) (not (worn ?m)))))
  (:action grease :parameters (?m - machine) :precondition (>= (oil) 2)
    :effect (and (oiled ?m) (decrease (oil) 2)))
  (:action refill :parameters () :precondition (< (oil) 9) :effect (increase (oil) 3))
  (:action cut_power :parameters (?r - room)
    :precondition (exists (?m - machine) (and (stands_in ?m ?r) (on ?m)))
    :effect (forall (?m - machine) (when (stands_in ?m ?r) (not (on ?m)))))
  (:action lock :parameters (?r - room)
    :precondition (and (forall (?m - machine) (imply (stands_in ?m ?r) (not (open ?m))))
                       (not (exists (?w - worker) (worker_at ?w ?r))))
    :effect (locked ?r))
  MORE)
"""
PROBLEM = """(define (problem site) (:domain plant)
  (:objects ann bob - worker store hall bay - room pump_a pump_b - pump fan_1 - fan wrench key - tool)
  (:init (worker_at ann hall) (worker_at bob hall) (leads_to store hall) (leads_to hall bay)
    (stands_in pump_a bay) (stands_in pump_b bay) (stands_in fan_1 hall)
    (kept_in wrench store) (kept_in key store)
    (fits wrench pump_a) (fits wrench pump_b) (fits key fan_1) (on pump_a) (worn pump_a) (= (oil) 5))
  (:goal (and (serviced pump_a) (on pump_a))))
"""
SERVICE = [
    "walk ann hall store",
    "take ann wrench store",
    "walk ann store hall",
    "walk ann hall bay",
    "stop pump_a",
    "uncover pump_a",
    "service ann pump_a wrench bay",
    "cover pump_a",
    "start pump_a",
]
GOAL = "(and (serviced pump_a) (on pump_a))"


def world_from(domain, problem):
    files = {Path("domain.pddl"): domain.encode(), Path("problem.pddl"): problem.encode()}
    return World(PddlSources(files).ontology)


def plant(more=""):
    return world_from(DOMAIN.replace("MORE", more), PROBLEM)


_NAMES = plant().ontology


def formula(text):
    return read_formula(text, _NAMES)


def do(line, **fields):
    """From "stop pump_a". An underscore is an argument that is not filled in."""
    action, *args = line.split()
    return Step(StepKind.ACTION, links=(Link(action, tuple(a.strip("_") for a in args)),), **fields)


def steps(*items):
    return tuple(do(item) if isinstance(item, str) else item for item in items)


def step(kind, condition, *children, **fields):
    """A condition in parentheses is linked, and any other is free text."""
    linked = {"condition": formula(condition)} if condition.startswith("(") else {"text": condition}
    return Step(StepKind(kind), children=steps(*children), **linked, **fields)


def procedure(*items, start=None, goal=None, **fields):
    start, goal = (formula(text) if text else TRUE for text in (start, goal))
    return Procedure(steps=steps(*items), start=start, goal=goal, **fields)
