from msgspec import structs

from marshal_core.assistant.messages import AskPrecedents
from marshal_core.assistant.precedents import PrecedentFinder
from marshal_core.authoring.reuse.borrowing import after
from marshal_core.authoring.reuse.forecast import Forecaster
from marshal_core.model.formulas import Atom
from marshal_core.model.procedures import Link, Step, StepKind, arguments_of, sole_link
from marshal_core.text.tagging.tagger import Tagger
from tests.helpers.loops import CLOSE, DRAIN, DRAIN_A, TRIP, VERIFY, library, loops, outline
from tests.helpers.workshop import do

TRIP_B, CLOSE_B, DRAIN_B = map(
    do, ("trip breaker_2 pump_b", "close south_valve", "drain pump_b breaker_2 galley")
)


def ask(draft, caret=None, folder=None, **procedures):
    finder = PrecedentFinder(loops(**procedures or library()).ontology)
    finder.forecaster = Forecaster(finder.index.graphs())
    return finder.precedents(AskPrecedents("mine", folder, True, caret, draft))


def test_two_steps_find_their_like_and_a_next_step_for_this_pump():
    answer = ask(outline(TRIP_B, CLOSE_B))
    assert {n.name for n in answer.neighbours} == library().keys() - {"lunch"}
    assert answer.proven
    verify, drain = (step.borrowed.step for step in answer.next_steps[:2])
    assert verify == VERIFY
    assert (drain.text, arguments_of(drain)) == ("Drain pump B", arguments_of(DRAIN_B))
    assert answer.next_steps[1].status == "valid"


def test_a_suggested_step_brings_its_caution_and_the_steps_that_make_it_work():
    (first, *_) = ask(outline(CLOSE_B, VERIFY), drain_a=DRAIN_A).next_steps
    assert [step.text for step in (*first.borrowed.remarks, first.borrowed.step)] == [
        "Pump B may be hot.",
        "Drain pump B",
    ]
    assert [(step.text, step.basis) for step in first.borrowed.preparation] == [
        ("Trip breaker 2", "confirmed")
    ]
    assert first.status == "valid"


def test_a_step_that_nothing_can_make_work_is_not_suggested():
    done = outline(TRIP_B, CLOSE_B, VERIFY)
    assert "drain" in [sole_link(step.borrowed.step).target for step in ask(done, drain_a=DRAIN_A).next_steps]
    impossible = outline(TRIP, CLOSE, VERIFY, do("drain pump_a breaker_9 galley", text="Drain pump A"))
    assert ask(done, drain_a=impossible).next_steps == ()


def test_suggestions_are_for_the_caret_and_never_what_is_there():
    answer = ask(outline(TRIP_B, VERIFY, DRAIN_B), caret=(0,))
    assert answer.next_steps[0].borrowed.step.text == "Close the south valve"
    assert not {"drain", "trip"} & {sole_link(step.borrowed.step).target for step in answer.next_steps}


def test_four_of_five_verify_the_pressure_first():
    (omission,) = ask(outline(TRIP_B, CLOSE_B, DRAIN_B), caret=(2,)).omitted
    assert (omission.count, omission.among, omission.before, omission.borrowed.step) == (4, 5, (2,), VERIFY)
    assert ask(outline(TRIP_B, CLOSE_B, VERIFY, DRAIN_B)).omitted == ()


def test_an_omitted_step_comes_with_what_it_needs_or_not_at_all():
    def omitted(drain):
        usual = {name: outline(CLOSE, drain, VERIFY, name) for name in ("Sweep up", "Sign the log")}
        return ask(outline(CLOSE, VERIFY), **usual).omitted

    (omission,) = omitted(DRAIN)
    assert [step.text for step in omission.borrowed.preparation] == ["Trip breaker 1"]
    assert omitted(do("drain pump_a breaker_9 lab", text="Drain pump A")) == ()


def test_a_step_is_not_suggested_with_its_own_undoing():
    usual = {name: outline(TRIP, CLOSE, VERIFY, name) for name in ("Sweep up", "Sign the log")}
    assert len(ask(outline(TRIP, VERIFY), **usual).omitted) == 1
    closed = structs.replace(outline(TRIP, VERIFY), start=Atom("closed", arguments_of(CLOSE)))
    assert ask(closed, **usual).omitted == ()
    assert CLOSE.links not in [s.borrowed.step.links for s in ask(closed, caret=(0,), **usual).next_steps]


def test_an_omitted_step_that_would_make_a_later_one_fail_is_not_suggested():
    usual = {name: outline(TRIP, CLOSE, VERIFY, name) for name in ("Sweep up", "Sign the log")}
    other = do(f"open {arguments_of(CLOSE)[0]}")
    called = Step(StepKind.CALL, links=(Link("shut"),))
    assert ask(outline(TRIP, VERIFY, called), shut=outline(CLOSE, other), **usual).omitted == ()


def test_what_is_done_later_or_only_sometimes_or_to_other_things_is_no_custom():
    middles = (
        VERIFY,
        Step(StepKind.IF, "If in doubt", children=(VERIFY,)),
        Step(StepKind.VERIFY, "Verify the flow"),
    )
    procedures = {f"p{n}": outline(TRIP, middle, DRAIN, VERIFY) for n, middle in enumerate(middles)}
    assert ask(outline(TRIP_B, DRAIN_B), **procedures).omitted == ()


def test_what_shares_no_step_is_not_called_similar():
    assert ask(outline("Paint the fence", "Feed the cat")).neighbours == ()
    assert ask(outline()).neighbours == ()
    assert [n.name for n in ask(outline(title="Lunch")).neighbours] == ["lunch"]


def test_sections_do_not_hide_a_procedure():
    sections = Step(text="First", children=(TRIP, CLOSE)), Step(text="Then", children=(DRAIN,))
    (found,) = ask(outline(TRIP, CLOSE), divided=outline(*sections)).neighbours
    assert found.similarity == 1


def test_similarity_toml_is_honoured_and_a_broken_one_is_reported(tmp_path):
    procedures = {"worded": outline("Slowly lift the heavy lid"), "named": outline("Lift the tank lid")}
    finder = PrecedentFinder(loops(**procedures).ontology)

    def answer(text):
        (tmp_path / "similarity.toml").write_text(text, "utf-8")
        return finder.precedents(AskPrecedents("", folder=tmp_path, draft=outline("Lift the heavy lid")))

    assert answer("version = 1").neighbours[0].name == "named"
    assert answer("version = 1\n[task.name]\nweight = 0").neighbours[0].name == "worded"
    broken = answer("version = 1\n[task.name]\nweight = -1")
    assert broken.neighbours[0].name == "named"
    assert "similarity.toml" in broken.caveat


def test_a_procedure_past_the_limit_is_refused_and_spoils_no_other():
    huge = outline(*(f"Step {n}" for n in range(2001)))
    assert "too long" in ask(huge).caveat
    assert [n.name for n in ask(outline(TRIP), huge=huge, drain_a=DRAIN_A).neighbours] == ["drain_a"]


def test_a_step_with_only_a_note_under_it_is_no_heading():
    first, then = (
        Step(text=text, children=(Step(StepKind.NOTE, "Gently"),)) for text in ("Stir it", "Pour off")
    )
    (suggestion,) = ask(outline(first), caret=(0,), soup=outline(first, then)).next_steps
    assert suggestion.borrowed.step == then
    assert after(outline(first), (0,)) == after(outline(first), (0, 0)) == (1,)


def test_a_procedure_in_other_words_is_listed_by_its_meaning(encoder):
    wheel = outline("Jack up the car", "Fit the spare tyre", title="Wheel")
    question = AskPrecedents(
        "mine", draft=outline("Raise the car's body on a jack", "Mount the replacement tire")
    )
    ontology = loops(wheel=wheel, **library()).ontology
    found = [PrecedentFinder(ontology, t).precedents(question).neighbours for t in (None, Tagger(encoder))]
    assert [[(n.name, n.shared) for n in each] for each in found] == [[], [("wheel", 0)]]
