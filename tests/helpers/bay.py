"""A small workspace in which procedures can go wrong, and a repairer whose lines the test writes."""

from PySide6.QtWidgets import QAbstractButton

from marshal_app.ui.session.selection import Caret
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.procedures import Link, Procedure, Step, StepKind
from marshal_core.workspace.workspace import Workspace
from tests.helpers.user import front, settle, wait_until, words
from tests.helpers.workers import ScriptedWorker

DOMAIN = """(define (domain bay)
  (:requirements :adl :typing :durative-actions :derived-predicates)
  (:types pump fan - unit wrench - tool unit tool)
  (:predicates (on ?u - unit) (bolted ?u - unit) (held ?t - tool) (fits ?t - tool ?u - unit) (quiet))
  (:derived (quiet) (forall (?u - unit) (not (on ?u))))
  (:action start :parameters (?unit - unit) :precondition (not (on ?unit)) :effect (on ?unit))
  (:action stop :parameters (?unit - unit) :precondition (on ?unit) :effect (not (on ?unit)))
  (:action take :parameters (?tool - tool) :precondition (not (held ?tool)) :effect (held ?tool))
  (:action unbolt
    :parameters (?unit - unit ?tool - wrench)
    :precondition (and (not (on ?unit)) (held ?tool) (fits ?tool ?unit))
    :effect (not (bolted ?unit)))
  (:action sweep
    :parameters (?tool - tool)
    :precondition (exists (?pump - pump) (fits ?tool ?pump))
    :effect (forall (?fan - fan) (when (on ?fan) (not (on ?fan)))))
  (:action listen :parameters (?tool - tool) :precondition (quiet) :effect (not (held ?tool)))
  (:durative-action drain
    :parameters (?unit - pump)
    :duration (= ?duration 5)
    :condition (at start (bolted ?unit))
    :effect (at end (not (on ?unit)))))
"""
PROBLEM = """(define (problem today) (:domain bay)
  (:objects main_pump spare_pump - pump cabin_fan - fan big_wrench small_wrench - wrench)
  (:init (bolted main_pump) (bolted cabin_fan) (fits big_wrench main_pump) (fits small_wrench cabin_fan))
  (:goal (not (bolted main_pump))))
"""


def act(call, **fields):
    target, *arguments = call.split()
    return Step(StepKind.ACTION, links=(Link(target, tuple(arguments)),), **fields)


def procedure(*steps, **fields):
    return Procedure(steps=tuple(act(step) if isinstance(step, str) else step for step in steps), **fields)


SOUND = procedure("take big_wrench", "unbolt main_pump big_wrench")
BROKEN = procedure("take big_wrench", "start main_pump", "unbolt main_pump big_wrench")
CALLER = procedure(Step(StepKind.CALL, links=(Link("job"),)))
FAN_JOB = procedure("take small_wrench", "unbolt cabin_fan small_wrench")


def put(session, **procedures):
    session.do("Write", [SetProcedure(name, written) for name, written in procedures.items()])
    settle()


def write_and_open(session, written, place=None):
    put(session, job=written)
    session.reveal(Caret("job", place))
    settle()


def sees(text, widget=None, seconds=5):
    wait_until(lambda: text in words(widget or front()), seconds)


def buttons():
    return [b.accessibleName() for b in front().findChildren(QAbstractButton) if b.isVisible()]


def from_menu(title):
    window = front()
    (action,) = (action for action, command in window.menus.commands.items() if command.title == title)
    assert action.isEnabled()
    action.trigger()
    window.activateWindow()  # On a slow machine, a dialog that says to wait has come and gone.
    settle()


class ScriptedRepairer(ScriptedWorker):
    latest = None
    cancelled = 0

    def answer(self, number, request):
        ScriptedRepairer.latest = self

    def cancel(self, topic=None):
        self.cancelled += self.is_running(topic)
        super().cancel(topic)


def write_bay(folder):
    folder.mkdir(exist_ok=True)
    (folder / "domain.pddl").write_bytes(DOMAIN.encode())
    (folder / "problem.pddl").write_bytes(PROBLEM.encode())
    return folder


def bay_ontology(folder, **procedures):
    ontology = Workspace.open([write_bay(folder)]).ontology
    perform(ontology, [SetProcedure(*named) for named in procedures.items()])
    return ontology
