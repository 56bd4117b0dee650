"""A small worksite with tethers and valves, and runs on it written briefly."""

from msgspec import structs

from marshal_core.authoring.runs.marking import RunState
from marshal_core.model.procedures import Link, Procedure, Step, StepKind, sole_link
from marshal_core.model.records import Stamp
from marshal_core.model.runs import Ending, LogEntry, Result, Run
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace

STAMP = Stamp("crew", "2026-05-04T10:00:00+00:00")
DOMAIN = """(define (domain worksite)
  (:requirements :strips :typing :negative-preconditions)
  (:types wrench driver - tool
          pump fan - unit
          crew tool unit camera)
  (:predicates (inside ?c - crew) (tethered ?c - crew) (holding ?c - crew ?t) (powered ?u - unit)
               (drained ?u - unit) (opened ?u - unit) (serviced ?u - unit) (cold ?u - unit))
  (:action egress :parameters (?c - crew) :precondition (inside ?c) :effect (not (inside ?c)))
  (:action tether :parameters (?c - crew) :precondition (not (tethered ?c)) :effect (tethered ?c))
  (:action fetch :parameters (?c - crew ?t) :precondition (not (holding ?c ?t)) :effect (holding ?c ?t))
  (:action power_off :parameters (?u - unit) :precondition (powered ?u) :effect (not (powered ?u)))
  ; Keep this comment.
  (:action open
    :parameters (?c - crew ?u - unit ?t - wrench)
    :precondition (and (tethered ?c) (holding ?c ?t) (not (powered ?u)))
    :effect (opened ?u))
  (:action drain :parameters (?u - unit) :precondition (opened ?u) :effect (not (opened ?u)))
  (:action service :parameters (?u - unit) :precondition (drained ?u) :effect (serviced ?u)))
"""
PROBLEM = """(define (problem today) (:domain worksite)
  (:objects ann bob cy - crew
            wrench_1 wrench_2 - wrench
            driver_1 driver_2 - driver
            pump_1 pump_2 pump_3 - pump
            fan_1 fan_2 fan_3 - fan
            camera_1 - camera)
  (:init (inside ann) (inside bob) (inside cy) (cold pump_1) (cold fan_1) (cold fan_2)
         (powered pump_1) (powered pump_2) (powered pump_3) (powered fan_1) (powered fan_2) (powered fan_3))
  (:goal (and)))
"""
CREW, UNITS = ("ann", "bob", "cy"), ("pump_1", "fan_1", "pump_2", "fan_2", "pump_3", "fan_3")

PUMP_TEST = """Marshal procedure 2
title: Test a pump
ask for: Serial number
revision: 1

-
    do: fetch(ann, wrench_1)

- Power off pump 1
    do: power_off(pump_1)

- wait: Wait 10 min
    takes: 10 min

- record: Read the gauge
    value: Pressure
        unit: kPa
        low: 10
        high: 20
    second person: yes

- record: Record the tag
"""


def worksite(folder):
    folder.mkdir(exist_ok=True)
    (folder / "domain.pddl").write_text(DOMAIN, "utf-8")
    (folder / "problem.pddl").write_text(PROBLEM, "utf-8")
    return Workspace.open([folder])


def job(n, without=(), tool="", outside=False, then=""):
    """The nth way to open a unit, as "action argument...; ...", with some actions left out."""
    crew, unit, tool = CREW[n % 3], UNITS[n % 6], tool or f"wrench_{n % 2 + 1}"
    steps = [f"fetch {crew} {tool}", f"power_off {unit}", f"tether {crew}", f"open {crew} {unit} {tool}"]
    steps[2:2] = [f"egress {crew}"] * outside
    steps += [f"{action} {unit}" for action in then.split()]
    return "; ".join(step for step in steps if step.split()[0] not in without)


def act(text, **more):
    target, *arguments = text.split()
    return Step(StepKind.ACTION, links=(Link(target, tuple(arguments)),), **more)


def procedure(text, **more):
    return Procedure(steps=tuple(act(step) for step in text.split(";")), **more)


def carried_out(ontology, text, fails=""):
    """Every step is done, warned of or not, until one with the action that `fails`."""
    world, run = World(ontology), Run(procedure(text), STAMP)
    while (board := RunState(world, run)).due:
        if sole_link(run.script.step(place := board.due[0])).target == fails:
            return structs.replace(board.marked(LogEntry(place, Result.FAILED)), ending=Ending.STOPPED)
        run = board.marked(LogEntry(place, board.results(LogEntry(place, Result.DONE))[0]))
    return structs.replace(run, ending=Ending.FINISHED)


def as_plan(text):
    return "".join(f"({step.strip()})\n" for step in text.split(";"))
