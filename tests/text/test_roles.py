"""An action with its arguments as a plain command."""

import pytest

from marshal_core.authoring.reading.linker import Linker
from marshal_core.model.procedures import Procedure, Step
from marshal_core.text.wording import action_tail, action_text, step_text
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.workshop import do, plant

STATION = Workspace.open([example_folder()]).ontology


@pytest.mark.parametrize(
    ("line", "text", "tail"),
    [
        (
            "move commander node_1 cargo_module node_1_nadir_hatch",
            "Move to the cargo module",
            "by commander, from node 1, node 1 nadir hatch",
        ),
        (
            "move commander node_1 cargo_module node_1_aft_hatch",
            "Move to the cargo module with the node 1 aft hatch",
            "by commander, from node 1",
        ),
        (
            "fetch commander ratchet_1 main_toolbox node_1",
            "Fetch ratchet 1 from the main toolbox",
            "by commander, at node 1",
        ),
        (
            "stow commander ratchet_1 return_bag node_1",
            "Stow ratchet 1 in the return bag",
            "by commander, at node 1",
        ),
        (
            "unbolt commander service_cabin_fan ratchet_1 hex_6mm service_air_rack",
            "Unbolt the service cabin fan with ratchet 1",
            "by commander, hex 6mm, at the service air rack",
        ),
        ("hand_over commander ev1 ratchet_1 node_1", "Hand over ratchet 1 to ev1", "by commander, at node 1"),
        (
            "leave_position commander service_air_rack",
            "Leave position at the service air rack",
            "by commander",
        ),
        (
            "depressurise ev2 crew_lock crew_lock_hatch equipment_lock",
            "Depressurise the crew lock",
            "by ev2, crew lock hatch, equipment lock",
        ),
        ("don_goggles ?who goggles_1", "Don goggles 1", "by ‹who›"),
    ],
)
def test_a_command_names_what_a_reader_cannot_infer(line, text, tail):
    (link,) = do(line).links
    assert (action_text(STATION, link), action_tail(STATION, link)) == (text, tail)


def test_a_step_without_words_names_a_doer_who_is_not_its_actor():
    ontology = plant().ontology
    assert step_text(ontology, do("take ann key store", actor="ann")) == "Take the key"
    assert step_text(ontology, do("take ann key store")) == "Take the key (by ann)"
    assert step_text(ontology, do("halt pump_a key")) == "Halt pump a with the key"


HAULAGE = """
(define (domain haulage) (:types parcel truck place mechanic wheel gauge)
  (:predicates (at ?x ?p) (in ?x ?t) (gauged ?w) (holds ?m ?g))
  (:action load-truck :parameters (?x - parcel ?t - truck ?p - place)
    :precondition (and (at ?x ?p) (at ?t ?p)) :effect (and (in ?x ?t) (not (at ?x ?p))))
  (:action unload-truck :parameters (?x - parcel ?t - truck ?p - place)
    :precondition (and (in ?x ?t) (at ?t ?p)) :effect (and (at ?x ?p) (not (in ?x ?t))))
  (:action drive :parameters (?t - truck ?a - place ?b - place)
    :precondition (at ?t ?a) :effect (and (at ?t ?b) (not (at ?t ?a))))
  (:action checkPressure :parameters (?w - wheel ?g - gauge ?by - mechanic)
    :precondition (holds ?by ?g) :effect (gauged ?w)))
"""
YARD = """
(define (problem yard) (:domain haulage)
  (:objects parcel1 parcel2 - parcel truck1 - truck dock1 dock2 - place ann - mechanic
            wheel1 - wheel gauge1 - gauge)
  (:init (at parcel1 dock1) (at parcel2 dock1) (at truck1 dock1) (holds ann gauge1)) (:goal (and)))
"""
HAUL = {
    "load-truck parcel1 truck1 dock1": "Load parcel1 in truck1 from dock1",
    "load-truck parcel2 truck1 dock1": "Load parcel2 in truck1 from dock1",
    "drive truck1 dock1 dock2": "Drive truck1 from dock1 to dock2",
    "unload-truck parcel2 truck1 dock2": "Unload parcel2 from truck1 at dock2",
    "checkPressure wheel1 gauge1 ann": "Check pressure of wheel1 with gauge1 (by ann)",
}


def test_what_marshal_words_it_reads_back(tmp_path):
    (tmp_path / "domain.pddl").write_text(HAULAGE, "utf-8")
    (tmp_path / "problem.pddl").write_text(YARD, "utf-8")
    ontology, plan = Workspace.open([tmp_path]).ontology, [do(line) for line in HAUL]
    assert [step_text(ontology, step) for step in plan] == list(HAUL.values())
    read = Linker(ontology).link_all(Procedure(steps=tuple(Step(text=text) for text in HAUL.values())))
    assert [step.links for step in read.steps] == [step.links for step in plan]
