from marshal_core.model.changes import Delete, SetProcedure
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Basis, Link, Procedure, Step, StepKind
from tests.helpers.step_author import Author


def taught(text, target, *arguments, basis=Basis.CONFIRMED):
    """An author without the encoder, whose library has one step."""
    author = Author("Sally opens V7")
    step = Step(StepKind.ACTION, text, (Link(target, arguments),), basis=basis)
    author.do(SetProcedure("earlier", Procedure(steps=(step,))))
    return author


def test_a_confirmed_phrase_links_outright_for_other_things_too():
    author = Author("Sally opens V7", by_meaning=True)
    assert author.status("Shut down pump 1") == "assumed"
    author.confirm("Shut down pump 1")
    assert (author.link("Shut down pump 2"), author.status("Shut down pump 2")) == (
        "turn_off sally pump_2",
        "valid",
    )


def test_a_correction_is_remembered_with_no_encoder_until_its_step_is_gone():
    author = taught("Give pump 2 the works", "turn_off", "sally", "pump_2")
    assert author.link("Give pump 1 the works") == "turn_off sally pump_1"
    author.do(Delete(Kind.PROCEDURE, "earlier"))
    assert author.link("Give pump 1 the works") == ""


def test_a_reading_that_nobody_confirmed_teaches_nothing():
    assert taught("Kill pump 2", "turn_off", "sally", "pump_2", basis=Basis.ASSUMED).link("Kill pump 1") == ""


def test_a_phrase_vouches_for_its_own_words_and_no_others():
    author = taught("Kill pump 2", "turn_off", "sally", "pump_2")
    texts = ("Kill pump 1 later", "Do not kill pump 1", "Kill the valve", "Kill pump 1 ❌", "Kill pump 1?")
    assert [text for text in texts if author.status(text) == "valid"] == []


def test_a_noun_that_was_confirmed_stands_only_for_things_of_that_kind():
    author = taught("Put the spanner away", "stow", "sally", "wrench_2", "toolbag", "lab")
    author.type("Fetch power driver 1")
    assert author.link("Put the spanner away") != "stow sally power_driver_1 toolbag lab"
    author.type("Fetch wrench 1")
    assert author.link("Put the spanner away") == "stow sally wrench_1 toolbag lab"
