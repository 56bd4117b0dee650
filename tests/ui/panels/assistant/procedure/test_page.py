import multiprocessing

from msgspec import structs

from marshal_app.ui.session.selection import Caret
from marshal_core.assistant.messages import AskTerm, TermAdvice
from marshal_core.model.assessment import Repair, RepairKind
from marshal_core.model.changes import AddInstance, AddSynonym, Delete, RemoveFact
from marshal_core.model.findings import Resolution
from marshal_core.model.formulas import Atom, Compound
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure, Step, arguments_of, sole_link
from tests.helpers.bay import BROKEN, SOUND, act, buttons, procedure, put, sees, write_and_open
from tests.helpers.user import answering, click, control, fill, front, press, settle, wait_until, words, write
from tests.helpers.worlds import fact

FAULT = "Step 3 needs main pump to be off, but step 2 turned it on."
UNBOLTED = Compound("not", (Atom("bolted", ("main_pump",)),))
MENDED = procedure("take big_wrench", "start main_pump", "stop main_pump", "unbolt main_pump big_wrench")
REPAIR = Repair(RepairKind.INSERT, "Stop it first", MENDED, ((2,),))


def searching(repairer, count=1):
    wait_until(lambda: repairer.latest and len(repairer.latest.requests) == count)
    return repairer.latest


def test_a_fault_leads_to_its_step_and_to_its_culprit(session):
    write_and_open(session, BROKEN)
    click(FAULT)
    assert session.subject == Caret("job", (2,))
    click("Go to step 2")
    assert session.subject == Caret("job", (1,))
    press("F8")
    assert session.subject == Caret("job", (2,))


def test_a_waiver_needs_a_reason_stays_in_sight_and_can_be_taken_back(window, session):
    write_and_open(session, BROKEN)

    def waive():
        press("Return")
        assert "Give a reason" in words(front())
        write("It is <b>dry</b>")
        press("Return")

    with answering(waive):
        click("Waive…")
    (waiver,) = session.ontology.procedures["job"].steps[2].waivers
    assert waiver.reason == "It is <b>dry</b>"
    assert session.checks.assessment("job").valid
    assert FAULT in words(window.bench.panel)
    assert f"“It is <b>dry</b>” — {waiver.stamp.who}" in words(window.bench.panel)
    click("Take the waiver back")
    assert session.ontology.procedures["job"] == BROKEN


def test_a_waiver_whose_fault_has_gone_is_still_shown(window, session):
    write_and_open(session, BROKEN)
    with answering(lambda: (write("Dry"), press("Return"))):
        click("Waive…")
    first, _, last = session.ontology.procedures["job"].steps
    put(session, job=procedure(first, last))
    session.reveal(Caret("job", (0,)))
    click("Step 2 (not in use): “Dry”")
    assert "Step 2 has a waiver that is not in use." in words(window.bench.panel)


def test_unchecked_steps_share_a_line_that_walks_through_them(session):
    write_and_open(session, procedure("take big_wrench", Step(text="Relax"), Step(text="Breathe")), (0,))
    line = next(name for name in buttons() if name.startswith("Steps 2 and 3: It is free text"))
    for place in ((1,), (2,), (1,)):
        click(line)
        assert session.subject == Caret("job", place)


def test_many_faults_are_folded_except_those_at_the_caret(window, session):
    write_and_open(session, procedure(*(f"take tool_{number}" for number in range(1, 9))), (6,))
    assert [name[:6] for name in buttons() if " uses " in name] == ["Step 1", "Step 2", "Step 7"]
    click("Show more faults (5)")
    assert sum(" uses " in name for name in buttons()) == 8


def test_the_world_leads_with_what_the_step_needs_and_can_be_searched(window, session):
    write_and_open(session, SOUND, (1,))
    panel = window.bench.panel
    sees("No longer: main pump is bolted", panel)
    facts = words(panel).partition("The world before step 2\n")[2].splitlines()
    assert set(facts[:2]) == {"big wrench is held", "big wrench fits main pump"}
    fill("Search the facts", "fan is bolt")
    assert words(panel).partition("The world before step 2\n")[2].splitlines() == ["cabin fan is bolted"]
    session.do("Unbolt", [RemoveFact(fact("bolted cabin_fan"))])
    sees("Nothing like that is so here.", panel)


def test_a_real_repair_is_previewed_applied_and_undone_in_one_step(planner, window, session):
    write_and_open(session, procedure("unbolt main_pump big_wrench"))
    sees("1. Take the big wrench", window.bench.panel, 60)
    click(next(name for name in buttons() if name.startswith("Apply")))
    assert [step.links for step in session.ontology.procedures["job"].steps] == [s.links for s in SOUND.steps]
    press("Ctrl+Z")
    assert session.ontology.procedures["job"] == procedure("unbolt main_pump big_wrench")
    assert "repairer" in [child.name for child in multiprocessing.active_children()]
    window.leave()
    assert "repairer" not in [child.name for child in multiprocessing.active_children()]


def test_the_goal_is_planned_for_only_when_asked(planner, window, session):
    write_and_open(session, procedure("take big_wrench", goal=UNBOLTED))
    click("Complete to the goal")
    sees("2. Unbolt the main pump with the big wrench", window.bench.panel, 60)
    click(next(name for name in buttons() if name.startswith("Apply")))
    assert [step.links for step in session.ontology.procedures["job"].steps] == [s.links for s in SOUND.steps]


def test_a_search_can_be_cancelled_and_begun_again(repairer, window, session):
    write_and_open(session, BROKEN)
    scripted = searching(repairer)
    settle()
    cancel = control("Cancel")
    scripted.reply(REPAIR)  # in the queue as the click comes
    click(cancel)
    assert scripted.cancelled == 1
    assert "Apply: Stop it first" not in buttons()
    click("Find repairs")
    searching(repairer, 2).end("No repair was found.")
    sees("No repair was found.", window.bench.panel)


def test_a_repair_never_overwrites_words_typed_since(repairer, session):
    write_and_open(session, BROKEN, (0,))
    searching(repairer).reply(REPAIR)
    settle()
    press("End")
    write(" now")
    click("Apply: Stop it first")
    steps = session.ontology.procedures["job"].steps
    assert len(steps) == 3
    assert steps[0].text.endswith(" now")
    assert "Apply: Stop it first" not in buttons()


def test_repairs_lapse_when_the_ontology_changes(repairer, session):
    write_and_open(session, BROKEN)
    searching(repairer).reply(REPAIR)
    settle()
    assert "Apply: Stop it first" in buttons()
    assert "3. Stop the main pump\n4. Unbolt the main pump with the big wrench\nLeaves no fault" in words(
        front()
    )
    session.do("Add", [AddInstance("old_fan", ("fan",))])
    settle()
    assert "Apply: Stop it first" not in buttons()
    searching(repairer, 2)


def test_a_synonym_relinks_every_step_in_one_undo_step(session):
    texts = ("Take the spanner", "Unbolt the main pump with the spanner")
    written = session.checks.linker.link_all(Procedure(steps=tuple(Step(text=text) for text in texts)))
    write_and_open(session, written, (0,))
    assistant = session.assistant
    wait_until(lambda: any(isinstance(request, AskTerm) for request in assistant.requests))
    question = assistant.requests[-1]
    assert (question.word.text, question.origin.procedure) == ("spanner", "job")
    same = Resolution("Same as big wrench?", (AddSynonym(Ref(Kind.INSTANCE, "big_wrench"), "spanner"),))
    assistant.say(TermAdvice(question.word, (same,)))
    click("Same as big wrench?")
    steps = session.ontology.procedures["job"].steps
    assert [(s.text, sole_link(s).target, arguments_of(s)) for s in steps] == [
        (text, sole_link(s).target, arguments_of(s)) for text, s in zip(texts, SOUND.steps, strict=True)
    ]
    press("Ctrl+Z")
    assert session.ontology.procedures["job"] == written
    assert session.ontology.notes == {}
    sees("“spanner” is new to Marshal")


def test_an_author_can_overrule_the_advice(session):
    write_and_open(session, procedure(Step(text="Take the crowbar"), Step(text="Take the spanner")), (0,))
    assistant = session.assistant
    wait_until(lambda: any(isinstance(request, AskTerm) for request in assistant.requests))
    new = Resolution("New instance, probably a wrench", (AddInstance("crowbar", ("wrench",)),))
    assistant.say(TermAdvice(assistant.requests[-1].word, (new,)))
    with answering(lambda: (write("tool"), press("Return"))):
        click("New, under…")
    assert session.ontology.instances["crowbar"] == ("tool",)
    session.reveal(Caret("job", (1,)))
    sees("“spanner” is new to Marshal")
    with answering(lambda: (write("small"), press("Return"))):
        click("Same as…")
    steps = session.ontology.procedures["job"].steps
    assert [arguments_of(step) for step in steps] == [("crowbar",), ("small_wrench",)]


def test_the_kind_of_repair_that_was_chosen_comes_first_the_next_time(repairer, window, session):
    def offer(search):
        searching(repairer, search).reply(structs.replace(REPAIR, kind=RepairKind.SWAP, label="Swap it"))
        repairer.latest.reply(REPAIR)
        settle()
        return [name for name in buttons() if name.startswith("Apply")]

    write_and_open(session, BROKEN)
    assert offer(1) == ["Apply: Swap it", "Apply: Stop it first"]
    click("Apply: Stop it first")
    write_and_open(session, BROKEN)
    offer(2)
    sees("You chose this kind for 1 similar procedure.", window.bench.panel)


def test_a_synonym_that_is_only_a_guess_is_not_offered(session):
    write_and_open(session, procedure(Step(text="Take the spanner")), (0,))
    assistant = session.assistant
    wait_until(lambda: any(isinstance(request, AskTerm) for request in assistant.requests))
    options = tuple(
        Resolution(f"Same as {name}?", (AddSynonym(Ref(Kind.INSTANCE, name), "spanner"),), chance)
        for name, chance in (("big_wrench", 0.4), ("cabin_fan", 0.02))
    )
    assistant.say(TermAdvice(assistant.requests[-1].word, options))
    settle()
    assert [name for name in buttons() if name.endswith("?")] == ["Same as big_wrench?"]


def test_learning_a_word_keeps_the_steps_under_a_heading_whose_words_are_new(session):
    heading = Step(text="Take the spanner", children=(act("take big_wrench"),))
    write_and_open(session, procedure(heading, Step(text="Take the spanner")), (1,))
    sees("“spanner” is new to Marshal")
    with answering(lambda: (write("small"), press("Return"))):
        click("Same as…")
    first, second = session.ontology.procedures["job"].steps
    assert (first.children, arguments_of(second)) == (heading.children, ("small_wrench",))


def test_the_words_of_a_heading_are_not_asked_about(session):
    write_and_open(session, procedure(Step(text="Preparation", children=(Step(text="Relax"),))), (0, 0))
    sees("“Relax” is new to Marshal")
    press("Up")
    sees("The world before step 1\n")
    assert "is new to Marshal" not in words(front())


def test_a_synonym_is_not_offered_where_there_is_nothing_to_choose(session):
    session.do("Clear", [Delete(Kind.ACTION, name) for name in session.ontology.actions])
    write_and_open(session, procedure(Step(text="Polish the main pump")), (0,))
    sees("“Polish” is new to Marshal")
    assert "Same as…" not in buttons()


def test_a_step_that_is_written_twice_is_previewed_and_removed(planner, window, session):
    write_and_open(session, procedure("start main_pump", "start main_pump"))
    apply = "Apply: Remove step 2, which does the same as step 1"
    wait_until(lambda: apply in buttons(), 60)
    assert "2. Start" in words(window.bench.panel)
    click(apply)
    assert session.ontology.procedures["job"].steps == procedure("start main_pump").steps
