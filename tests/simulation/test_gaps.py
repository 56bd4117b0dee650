"""Steps of several actions, and what assumed readings, unread passages and free text leave open."""

import random

import pytest
from msgspec import structs

from marshal_core.model.assessment import FaultKind, Status, headline
from marshal_core.model.changes import AddInstance, SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.facts import Fact, Literal
from marshal_core.model.procedures import Basis, Choice, Link, Quantity, Step, StepKind, Waiver
from marshal_core.model.records import Stamp
from marshal_core.repair.repairer import repairs
from marshal_core.simulation.checking import assess, moment
from marshal_core.text import accounting
from marshal_core.text.accounting import Account
from tests.helpers.workshop import do, formula, plant, procedure, step
from tests.helpers.worlds import fact

LETTERS = {
    Status.VALID: "v",
    Status.ASSUMED: "a",
    Status.UNCHECKED: "u",
    Status.INVALID: "x",
    Status.WAIVED: "w",
}


def about(*mentions):
    return Account(things=tuple(frozenset(mention.split()) for mention in mentions))


# The accounts are given, so that these tests are of what simulation makes of them.
ACCOUNTS = {
    "Slowly": Account(unaccounted=("slowly",)),
    "Never": Account(unaccounted=("never",), steers=True),
    "Never.": Account(unaccounted=("never",), steers=True),
    "Start it": Account(contradiction="says “start”, but is linked to stop"),
    "Kick pump A": about("pump_a"),
    "Kick the pump": about("pump_a pump_b"),
    "Kick the chosen one": about("?pump"),
    "Kick it": about(""),
    "Stroll to the bay": about("bay"),
    "Stop A and kick the fan": about("fan_1"),
}


@pytest.fixture(autouse=True)
def accounted(monkeypatch):
    texts = []

    def account(lexicon, parameters, step):
        texts.append(step.text)
        return ACCOUNTS.get(step.text, about())

    monkeypatch.setattr(accounting, "account", account)
    return texts


def check(*items, world=None, **fields):
    return assess(world or plant(), procedure(*items, **fields))


def letters(*items, **fields):
    return "".join(LETTERS[status] for status in check(*items, **fields).statuses.values())


def several(*lines, **fields):
    return Step(StepKind.ACTION, links=tuple(do(line).links[0] for line in lines), **fields)


def guessed(line):
    return do(line, text="In other words", basis=Basis.ASSUMED)


def confirmed(each):
    return structs.replace(each, basis=Basis.CONFIRMED)


def text(words, *children, **fields):
    return step("text", words, *children, **fields)


def test_several_actions_are_done_in_order_and_a_fault_names_its_own():
    assert letters(several("stop pump_a", "uncover pump_a"), "cover pump_a") == "vv"
    (fault,) = check(several("start fan_1", "uncover pump_a")).faults
    assert fault.message == "Step 1, to uncover, needs pump a to be off, but no earlier step sees to that."
    faults = check(several("stop pump_b", "stop fan_1")).faults
    assert [(f.link, f.message.partition(" needs")[0]) for f in faults] == [
        (0, "Step 1, to stop pump b,"),
        (1, "Step 1, to stop fan 1,"),
    ]


def test_what_relies_on_an_assumed_step_is_assumed_and_the_rest_stands():
    job = guessed("stop pump_a"), "start fan_1", "uncover pump_a", "cover pump_a"
    assessment = check(*job, goal="(not (on pump_a))")
    assert (letters(*job), assessment.valid, assessment.unchecked) == ("avaa", None, {})
    said = "It depends on step 1, which has a reading that is not confirmed."
    assert [assessment.assumed[place] for place in ((2,), (3,), None)] == [said] * 3
    assert check(confirmed(job[0]), *job[1:]).valid is True


def test_words_that_are_not_accounted_for_are_quoted_until_they_are_confirmed():
    slowly = do("stop pump_a", text="Slowly")
    assert check(slowly).assumed == {(0,): "Its reading does not account for “slowly”."}
    assert check(confirmed(slowly)).valid is True
    assert check(do("stop pump_a", text="Stop pump A")).valid is True


def test_the_faults_of_an_assumed_step_and_those_that_it_causes_show_at_once():
    assert letters(guessed("uncover pump_a")) == "x"
    assert letters(guessed("start pump_b"), "uncover pump_b") == "ax"


def test_an_assumed_step_may_have_done_something_else_to_its_object():
    assert letters("stop pump_a", guessed("grease pump_a"), "uncover pump_a") == "vaa"


def test_an_assumption_is_followed_through_every_structure():
    world = plant()
    world.ontology.procedures |= {"halt": procedure(guessed("stop pump_a")), "idle": procedure("start fan_1")}
    halt, idle = (Step(StepKind.CALL, links=(Link(name),)) for name in ("halt", "idle"))
    assert letters(halt, "uncover pump_a", idle, world=world) == "aav"
    assert letters(structs.replace(idle, text="Slowly"), "stop fan_1", world=world) == "aa"
    assert (
        letters(guessed("start fan_1"), step("if", "(on fan_1)", "stop pump_a"), "uncover pump_a")[-1] == "a"
    )
    unsure = structs.replace(step("if", "(on pump_b)", "start fan_1"), text="Slowly")
    assert letters(unsure, "uncover fan_1") == "aaa"
    assert letters(step("repeat", "", guessed("refill"), times=2), step("verify", "(= (oil) 11)")) == "vaa"
    both = step(
        "parallel", "", structs.replace(guessed("stop pump_a"), actor="ann"), do("start fan_1", actor="bob")
    )
    assert letters(both, "uncover pump_a", "stop fan_1") == "vavav"
    assert letters("uncover pump_b", guessed("cover pump_b"), "lock bay") == "vaa"


@pytest.mark.parametrize("seed", range(40))
def test_a_valid_step_stands_whichever_assumed_steps_are_left_out(seed):
    rng, world, job = random.Random(seed), plant(), []
    lines = [
        f"{verb} {it}"
        for verb in ("start", "stop", "uncover", "cover")
        for it in ("pump_a", "pump_b", "fan_1")
    ]
    while len(job) < 7:
        line = rng.choice([*lines, "cut_power bay", "lock bay"])
        if check(*job, line, world=world).valid is not False:
            job.append(guessed(line) if rng.random() < 0.3 else do(line))
        elif check(*job, "refill", world=world).valid is not False and rng.random() < 0.02:
            job.append(do("refill"))
    valid = {place for place, status in check(*job, world=world).statuses.items() if status is Status.VALID}
    for mask in range(1 << len(job)):
        if all(job[at].basis is Basis.ASSUMED for at in range(len(job)) if mask >> at & 1):
            left = [Step() if mask >> at & 1 else confirmed(each) for at, each in enumerate(job)]
            assert valid.isdisjoint(fault.place for fault in check(*left, world=world).faults)


def test_links_that_contradict_the_words_are_a_fault_even_if_confirmed():
    wrong = do("stop pump_a", text="Start it")
    for each in (wrong, confirmed(wrong)):
        (fault,) = check(each, "uncover pump_a").faults
        assert (fault.kind, fault.message) == (FaultKind.WORDS, "Step 1 says “start”, but is linked to stop.")
        assert letters(each, "uncover pump_a") == "xu"
    assert list(repairs(plant(), procedure(wrong))) == []


def test_a_step_with_an_unread_passage_is_unchecked_and_so_is_what_it_may_change():
    partly = do("stop pump_a", text="Stop A and kick the fan", unread=("kick the fan",))
    assert check(partly).unchecked == {(0,): "Part of it was not understood: “kick the fan”."}
    job = "uncover pump_a", "start fan_1", "start pump_b"
    assert letters(partly, *job) == "uuuv"
    assert letters(confirmed(partly), *job) == "vvvv"
    assert letters(several("uncover pump_b", "start pump_b", text="And so on", unread=("so on",))) == "x"


@pytest.mark.parametrize("kind", ["text", "verify", "wait", "action"])
def test_words_without_a_link_make_what_they_name_unknown(kind):
    kick = step(kind, "Kick pump A")
    assert letters("stop pump_a", kick, "start pump_b", "uncover pump_a", "cover pump_a") == "vuvuv"
    assert letters("stop pump_a", confirmed(kick), "uncover pump_a") == "vuv"
    assert check(kick, step("verify", "(stands_in pump_a bay)")).statuses[1,] is Status.VALID


def test_remarks_change_nothing():
    assert letters("stop pump_a", step("caution", "Kick pump A"), "uncover pump_a") == "vv"


def test_what_is_unknown_shows_in_the_world_at_a_step():
    assert moment(plant(), procedure(text("Kick pump A")), None).unknown == {
        fact("on pump_a"),
        fact("worn pump_a"),
        Fact("oil", (Literal("5", "number"),)),  # which work on a pump uses up
    }


def test_a_mention_means_what_was_spoken_of_or_else_any_candidate():
    after = "uncover pump_a", "uncover pump_b"
    assert letters("stop pump_a", text("Kick the pump"), *after) == "vuuv"
    assert letters("cut_power bay", text("Kick the pump"), *after) == "vuuu"
    assert letters("stop pump_a", "start fan_1", text("Kick it"), "uncover pump_a", "stop fan_1") == "vvuvu"
    chosen = (Choice("?pump", options=("pump_b",)),)
    assert letters(text("Kick the chosen one"), "stop pump_a", "start pump_b", parameters=chosen) == "uvu"


def test_what_a_called_procedure_did_counts_as_spoken_of():
    world = plant()
    world.ontology.procedures["halt"] = procedure("stop pump_a")
    job = "start pump_b", Step(StepKind.CALL, links=(Link("halt"),)), text("Kick the pump"), "uncover pump_a"
    assert letters(*job, world=world) == "vvuu"


def test_words_that_name_a_place_may_have_moved_their_actor():
    after = "walk ann hall store", "walk bob hall store"
    assert letters(text("Stroll to the bay", actor="ann"), *after) == "uuv"
    assert letters(text("Stroll to the bay"), *after) == "uuu"


def test_free_text_reaches_the_next_round_and_the_other_actor():
    assert letters(step("repeat", "", step("verify", "(on pump_a)"), text("Kick pump A"), times=2)) == "vuu"
    relying, kick = step("verify", "(on pump_a)", actor="ann"), text("Kick pump A", actor="bob")
    assert letters(step("parallel", "", relying, kick)) == "vuu"
    assert letters(step("parallel", "", kick, do("stop pump_a", actor="ann")), "uncover pump_a")[-1] == "u"


@pytest.mark.parametrize("words", ["Never", "Never."])
def test_steps_under_words_that_may_govern_them_are_unchecked(words):
    never = text(words, text("Plain", "stop pump_a"))
    assert letters(never, "uncover pump_a", "start fan_1") == "uuuv"
    assert check(never).unchecked[0, 0, 0] == "The words of step 1 may say whether it is done."
    assert letters(confirmed(never), "uncover pump_a")[-2:] == "vv"


def test_steps_under_words_that_are_not_accounted_for_are_assumed():
    slowly = text("Slowly", "stop pump_a")
    assert letters(slowly, "uncover pump_a", "start fan_1") == "aaav"
    assert check(confirmed(slowly), "uncover pump_a").valid is True


def test_a_value_of_its_own_leaves_the_actions_numbers_unknown():
    some = do("grease fan_1", quantity=Quantity("oil", "l", 1))
    assert letters(some, step("verify", "(= (oil) 3)"), step("verify", "(oiled fan_1)")) == "vuv"


def test_a_keystroke_accounts_for_one_step_and_a_plan_for_none(accounted):
    world = plant()
    check("stop pump_a", world=world)
    assert "lexicon" not in vars(world)
    for typed in ("K", "Ki"):
        job = procedure(text("Plain", do("stop pump_a", text="Stop"), text(typed)))
        accounted.clear()
        world.follow(edits := perform(world.ontology, [SetProcedure("job", job)]))
        assess(world, job)
    assert (accounted, len(edits)) == (["Ki"], 1)
    world.follow(perform(world.ontology, [AddInstance("pump_c", ("pump",))]))
    assess(world, job)
    assert accounted == ["Ki", "Plain", "Stop", "Ki"]


def test_a_repair_mends_any_action_of_an_assumed_step_and_keeps_its_basis():
    both = several("start fan_1", "uncover pump_a", text="Slowly", basis=Basis.ASSUMED)
    found = list(repairs(plant(), procedure(both)))
    inserted, kept = found[0].procedure.steps
    assert (inserted.links, kept) == (do("stop pump_a").links, both)
    swapped = structs.replace(both, links=several("start fan_1", "uncover pump_b").links)
    assert (swapped,) in [repair.procedure.steps for repair in found]


def test_words_that_stay_over_a_swapped_argument_are_no_longer_confirmed():
    found = repairs(plant(), procedure(confirmed(do("stop pump_b", text="Slowly"))))
    assert (do("stop pump_a", text="Slowly", basis=Basis.ASSUMED),) in [
        each.procedure.steps for each in found
    ]


def test_a_swap_reaches_each_action_that_has_the_thing():
    job = procedure(
        several("start pump_b", "stop pump_b", "uncover pump_b"), several("cover fan_1", "start fan_1")
    )
    assert several("cover pump_b", "start pump_b") in [r.procedure.steps[-1] for r in repairs(plant(), job)]


WAIVER = Waiver(formula("(on ?m)"), "It may idle.", Stamp("ann", "2030-01-01"))


@pytest.mark.parametrize(
    ("items", "goal", "said"),
    [
        ((), None, "No steps to check"),
        (("stop pump_a",), None, "1 of 1 step checked; no faults"),
        ((text("Look"), guessed("refill")), None, "0 of 2 steps checked, 1 assumed, 1 not checked"),
        (("refill", text("Look")), None, "1 of 2 steps checked, 1 not checked; no faults in those"),
        (("stop fan_1", guessed("refill")), None, "1 of 2 steps checked, 1 assumed; 1 fault"),
        ((do("stop fan_1", waivers=(WAIVER,)),), None, "1 of 1 step checked; no faults but 1 waived"),
        ((guessed("start fan_1"),), "(on fan_1)", "0 of 1 step checked, 1 assumed; the goal is assumed"),
        (
            ("refill", text("Kick pump A")),
            "(on pump_a)",
            "1 of 2 steps checked, 1 not checked; no faults in those; not checked as a whole",
        ),
    ],
)
def test_the_headline_says_how_much_was_checked(items, goal, said):
    assert headline(check(*items, goal=goal)) == said
