import random

import pytest
from msgspec import structs

from marshal_core.authoring.reading.overrides import retyped
from marshal_core.model.changes import AddSynonym
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Basis, Link, Quantity, Step, StepKind, sole_link
from tests.helpers.step_author import Author


def test_a_step_that_is_read_again_keeps_its_substeps_and_what_was_set_by_hand():
    author, text = Author(), "Sally polishes pump 1 with wrench 2"
    before = author.read(text).step
    step = structs.replace(before, tools=("a rag",), children=(Step(text="Look"),))
    author.do(AddSynonym(Ref(Kind.ACTION, "inspect"), "polish"))
    again = retyped(step, before, author.read(text).step)
    assert (sole_link(again).target, again.children, again.tools) == ("inspect", step.children, ("a rag",))


def test_new_words_overrule_what_was_set_by_hand_only_where_they_differ():
    before, now = (Author().read(f"Inspect pump 1 for {n} min").step for n in (1, 2))
    again = retyped(structs.replace(before, seconds=5, tools=("a rag",)), before, now)
    assert (again.seconds, again.tools) == (120, ("a rag",))


def reworded(step, text):
    author = Author()
    return retyped(step, author.read(step.text).step, author.read(text).step)


ASIDES = (" at the gauge", " (4 bolts)", " with a 10 mm socket", ", then wait 5 s", " (abort if above 9 bar)")
OTHERS = ("Look it over", "Add 5 mL of oil", "Close PEC 7A", "Verify that V7 is open", "Note: it is hot", "")


@pytest.mark.parametrize("seed", range(40))
def test_rewording_never_drops_or_replaces_a_value(seed):
    draw = random.Random(seed)
    text = draw.choice(("Bolt pump 1", "Record the loop pressure", "Verify the gap is", "Prime it"))
    if draw.random() < 0.5:
        step = structs.replace(Author().read(text).step, quantity=Quantity("By hand", "kPa", 180, 165, 195))
    else:
        said = draw.choice(("at most 5 bar", "25 ± 2 Nm"))
        step = Author().read(f"{text} {said}" if text.endswith("is") else f"{text} to {said}").step
    held = structs.replace(step.quantity, label="")
    assert held.high
    for _ in range(4):
        words = step.text.split()
        cut = draw.randrange(len(words) + 1)
        edits = (
            step.text + draw.choice(ASIDES),
            f"Carefully {step.text}",
            " ".join(words[:cut]) if cut < 3 else step.text.upper().replace("BAR", "bar").replace("NM", "Nm"),
            draw.choice(OTHERS),
        )
        step = reworded(step, draw.choice(edits))
        assert structs.replace(step.quantity, label="") == held


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("Bolt pump 1 to 30 Nm", ("Nm", 30, None, None)),
        ("Bolt pump 1 to 25 ± 2 Nm", ("Nm", 25, 23, 27)),
        ("Bolt pump 1 to 25 ft-lb", ("ft-lb", 25, None, None)),
        ("Bolt pump 1 to at most 25 Nm", ("Nm", None, None, 25)),
        ("Snug it to 5 Nm; finally bolt pump 1 to 25 Nm", ("Nm", 25, None, None)),
    ],
)
def test_editing_the_value_itself_changes_it(text, held):
    step = reworded(Author().read("Bolt pump 1 to 25 Nm").step, text)
    assert structs.replace(step.quantity, label="") == Quantity("", *held)


def test_a_value_set_by_hand_stays_against_new_words():
    step = structs.replace(Author().read("Bolt pump 1").step, quantity=Quantity("Torque", "N·m", 9, 8, 10))
    assert reworded(step, "Bolt pump 1 to 30 Nm").quantity == step.quantity


@pytest.mark.parametrize(
    ("text", "basis"),
    [
        ("give pump 1 a  once-over, at 2.5 mW.", Basis.CONFIRMED),
        ("Give pump 1 a good once over at 2.5 mW", Basis.ASSUMED),
        ("Give pump 1 a once over at 25 mW", Basis.ASSUMED),
        ("Give pump 1 a once over at -2.5 mW", Basis.ASSUMED),
        ("Give pump 1 a once over at 2.5 MW", Basis.ASSUMED),
    ],
)
def test_links_set_by_hand_outlast_small_edits_but_are_then_only_assumed(text, basis):
    links = (Link("inspect", ("sally", "pump_1", "lab")),)
    step = Step(StepKind.ACTION, "Give pump 1 a once over at 2.5 mW", links, basis=Basis.CONFIRMED)
    again = reworded(step, text)
    assert (again.text, again.links, again.basis) == (text, links, basis)
