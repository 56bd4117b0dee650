"""A small workshop to write steps about."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import structs

from marshal_core.authoring.reading.linker import Linker
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.procedures import Basis, Procedure, spliced
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.text.encoder import Encoder
from marshal_core.text.meaning import Meanings
from marshal_core.workspace.workspace import Workspace

DOMAIN = """(define (domain workshop) (:requirements :adl :fluents)
  (:types crew room bag tool unit - object  wrench power_driver - tool  pump heat_exchanger valve - unit)
  (:predicates (at ?c - crew ?r - room) (located_in ?x - object ?r - room) (holding ?c - crew ?t - tool)
               (stowed_in ?t - tool ?b - bag) (on ?p - pump) (bolted ?u - unit) (open ?v - valve)
               (inspected ?u - unit))
  (:functions (pressure ?p - pump))
  (:action move :parameters (?c - crew ?a - room ?b - room)
    :precondition (at ?c ?a) :effect (and (not (at ?c ?a)) (at ?c ?b)))
  (:action fetch :parameters (?c - crew ?t - tool ?b - bag ?r - room)
    :precondition (and (at ?c ?r) (located_in ?b ?r) (stowed_in ?t ?b))
    :effect (and (holding ?c ?t) (not (stowed_in ?t ?b))))
  (:action stow :parameters (?c - crew ?t - tool ?b - bag ?r - room)
    :precondition (and (at ?c ?r) (located_in ?b ?r) (holding ?c ?t))
    :effect (and (not (holding ?c ?t)) (stowed_in ?t ?b)))
  (:action turn_off :parameters (?c - crew ?p - pump) :precondition (on ?p) :effect (not (on ?p)))
  (:action turn_on :parameters (?c - crew ?p - pump) :precondition (not (on ?p)) :effect (on ?p))
  (:action open_valve :parameters (?c - crew ?v - valve) :precondition (not (open ?v)) :effect (open ?v))
  (:action bolt :parameters (?c - crew ?u - unit ?t - tool)
    :precondition (and (holding ?c ?t) (not (bolted ?u))) :effect (bolted ?u))
  (:action inspect :parameters (?c - crew ?u - unit ?r - room)
    :precondition (and (at ?c ?r) (located_in ?u ?r)) :effect (inspected ?u)))"""
PROBLEM = """(define (problem shift) (:domain workshop)
  (:objects sally flight_engineer_2 - crew  lab galley - room  toolbag galley_bag - bag
            wrench_1 wrench_2 wrench_3 - wrench  power_driver_1 - power_driver
            pump_1 pump_2 spare_pump - pump  starboard_heat_exchanger - heat_exchanger  V7 - valve)
  (:init (at sally lab) (at flight_engineer_2 galley) (located_in toolbag lab) (located_in galley_bag galley)
         (stowed_in wrench_1 toolbag) (stowed_in power_driver_1 toolbag) (stowed_in wrench_2 galley_bag)
         (stowed_in wrench_3 galley_bag) (on pump_1) (on pump_2) (= (pressure pump_1) 4)
         (located_in pump_1 lab) (located_in pump_2 galley) (located_in starboard_heat_exchanger lab))
  (:goal (and)))"""


@cache
def meanings():
    return Meanings(Encoder.installed())


def spelled(step):
    return "; ".join(
        " ".join([link.target, *(name or "_" for name in link.arguments)]) for link in step.links
    )


@cache
def _workshop():
    with TemporaryDirectory() as folder:
        for name, text in (("domain", DOMAIN), ("problem", PROBLEM)):
            (Path(folder) / f"{name}.pddl").write_text(text, "utf-8")
        return Workspace.open([Path(folder)]).ontology


class Author:
    """Types one step after another. Without `by_meaning`, the encoder is not installed."""

    def __init__(self, *lines, parameters=(), by_meaning=False):
        self.ontology = _workshop().copy()
        self.linker, self.world = (
            Linker(self.ontology, meanings() if by_meaning else None),
            World(self.ontology),
        )
        self.procedure = Procedure(parameters=parameters)
        for line in lines:
            self.type(line)

    @property
    def end(self):
        return (len(self.procedure.steps),)

    def read(self, text):
        return self.linker.link(text, self.procedure, self.end, self.world)

    def type(self, text):
        reading = self.read(text)
        self.procedure = spliced(self.procedure, self.end, 0, [reading.step])
        return reading

    def link(self, text):
        return spelled(self.read(text).step)

    def status(self, text):
        """Of the step, were it typed next."""
        procedure = spliced(self.procedure, self.end, 0, [self.read(text).step])
        return assess(self.world, procedure).statuses.get(self.end)

    def confirm(self, text):
        """Type a step, confirm its reading and keep the procedure in the library."""
        step = structs.replace(self.read(text).step, basis=Basis.CONFIRMED)
        self.procedure = spliced(self.procedure, self.end, 0, [step])
        self.do(SetProcedure("confirmed", self.procedure))

    def do(self, *changes):
        edits = perform(self.ontology, changes)
        self.linker.follow(edits)
        self.world.follow(edits)
        return edits
