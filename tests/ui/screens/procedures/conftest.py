"""A small workshop, and its Procedures screen with a new procedure open."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.helpers.user import press, write

DOMAIN = """(define (domain workshop)
  (:requirements :strips :typing :negative-preconditions)
  (:types person pump valve tool)
  (:predicates (running ?p - pump) (closed ?v - valve)
    (shuts ?v - valve ?p - pump) (holds ?a - person ?t - tool))
  (:action start :parameters (?pump - pump) :precondition (not (running ?pump)) :effect (running ?pump))
  (:action stop :parameters (?pump - pump) :precondition (running ?pump) :effect (not (running ?pump)))
  (:action close :parameters (?valve - valve ?pump - pump)
    :precondition (and (shuts ?valve ?pump) (not (running ?pump))) :effect (closed ?valve))
  (:action fetch :parameters (?person - person ?tool - tool) :effect (holds ?person ?tool)))
"""
PROBLEM = """(define (problem today) (:domain workshop)
  (:objects sally tom - person
    feed_pump bilge_pump - pump inlet_valve drain_valve - valve wrench torch - tool)
  (:init (running feed_pump) (shuts inlet_valve feed_pump) (shuts drain_valve bilge_pump))
  (:goal (and)))
"""


@pytest.fixture
def plant(tmp_path):
    folder = tmp_path / "workshop"
    folder.mkdir()
    (folder / "domain.pddl").write_bytes(DOMAIN.encode())
    (folder / "problem.pddl").write_bytes(PROBLEM.encode())
    return folder


@pytest.fixture
def screen(screens):
    press("Ctrl+T")
    write("Service")
    press("Return", "Return")
    yield screens["Procedures"]
    QApplication.clipboard().clear()


@pytest.fixture
def editor(screen):
    return screen.document.editor
