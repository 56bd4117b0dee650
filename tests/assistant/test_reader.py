"""The reader's process, with the real encoder."""

import subprocess
import sys

import pytest

from marshal_core.assistant.messages import AskReadings, AskRereading
from marshal_core.assistant.resident import ResidentWorker
from marshal_core.assistant.services import READER
from marshal_core.assistant.tasks import TaskEnd
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.procedures import Basis, Link, Procedure, Step, StepKind
from marshal_core.workspace.workspace import Workspace
from tests.helpers.workers import Mailbox

DOMAIN = """(define (domain shop) (:requirements :strips :typing) (:types pump valve)
  (:predicates (stopped ?p - pump) (closed ?v - valve))
  (:action stop :parameters (?pump - pump) :effect (stopped ?pump))
  (:action close :parameters (?valve - valve) :effect (closed ?valve)))"""
PROBLEM = """(define (problem today) (:domain shop)
  (:objects feed_pump - pump inlet_valve - valve) (:init) (:goal (and)))"""
SHUT, CLOSE = "Shut the inlet valve", (Link("close", ("inlet_valve",)),)


@pytest.fixture
def reader(tmp_path):
    (tmp_path / "domain.pddl").write_text(DOMAIN, "utf-8")
    (tmp_path / "problem.pddl").write_text(PROBLEM, "utf-8")
    ontology, replies = Workspace.open([tmp_path]).ontology, Mailbox()
    client = ResidentWorker(READER, replies.post, replies.put)
    client.load(ontology)

    def ask(question, *steps):
        client.apply(perform(ontology, [SetProcedure("job", Procedure(steps=steps))]))
        client.start(question, replies.put, replies.put)
        readings = {}
        while not isinstance(reply := replies.get(), TaskEnd):
            readings |= reply
        return readings | reply.result if readings else reply.result

    yield ask
    client.close()


def test_steps_are_read_by_meaning_as_the_latest_edit_left_them(encoder, reader):
    reader(AskReadings("job", ((0,),)), Step(text="Stop the feed pump"))
    reply = reader(AskReadings("job", ((0,),)), Step(text=SHUT))
    assert reply[0,].step.links == CLOSE
    (change,) = reader(AskRereading("job"), Step(text=SHUT)).steps
    assert change.after.links == CLOSE


def test_without_the_encoder_exact_wording_links_and_what_was_assumed_stays(no_encoder, reader):
    assumed = Step(StepKind.ACTION, "Seal off the intake", CLOSE, basis=Basis.ASSUMED)
    reply = reader(AskReadings("job", ((0,), (1,))), assumed, Step(text="Close the inlet valve"))
    assert {place: reading.step.links for place, reading in reply.items()} == {(1,): CLOSE}


def test_the_reader_loads_no_numba():
    code = "import sys, marshal_core.assistant.reader; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
