from msgspec import structs

from marshal_core.model.changes import SetAction, SetNote
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Action, Atom, Compound, Quantified, conjuncts
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Link, Step, StepKind, Waiver, with_arguments
from marshal_core.model.records import Note, Stamp
from marshal_core.workspace.workspace import Workspace
from tests.helpers.bay import SOUND, act, buttons, from_menu, procedure, put, sees, write_and_open
from tests.helpers.user import answering, click, control, fill, front, press, settle, wait_until, words, write


def state(field, text):
    front().activateWindow()  # Without a screen, a completer's popup takes that away.
    settle()
    click(control(field))
    write(text)
    press("Return")


def editing(session, name, script):
    session.reveal(Ref(Kind.ACTION, name))
    with answering(script):
        click("Edit…")


def saved(plant):
    press("Ctrl+S")
    return Workspace.open([plant]).ontology


def test_an_action_is_made_from_the_keyboard_and_saved(session, plant):
    def make():
        write("Bolt down")
        press("Tab", "Space")
        write("pump")
        press("Return", "Return")
        state("Needs", "pump is off")
        state("Results", "pump is bolted")
        click("Create")

    with answering(make):
        from_menu("New action…")
    action = Action(
        (Parameter("?pump", ("pump",)),),
        Compound("not", (Atom("on", ("?pump",)),)),
        Atom("bolted", ("?pump",)),
    )
    assert session.ontology.actions["Bolt_down"] == action
    assert session.subject == Ref(Kind.ACTION, "Bolt_down")
    assert saved(plant).actions["Bolt_down"] == action


def test_saving_an_untouched_form_changes_nothing(session):
    for name in session.ontology.actions:
        editing(session, name, "Save the action")
    assert session.history.done == []


def test_a_new_need_says_what_it_breaks(session):
    put(session, job=SOUND, idle=procedure("start main_pump"))

    def change():
        sees("Breaks no procedure.")
        state("Needs", "unit is not bolted")
        sees("Breaks 1 procedure.")
        click("Save the action")

    editing(session, "unbolt", change)
    assert session.checks.assessment("job").valid is False
    press("Ctrl+Z")
    assert session.checks.assessment("job").valid


def test_steps_and_waivers_follow_the_parameters(session):
    stamp = Stamp("lead", "2026-01-01")
    step = act(
        "unbolt main_pump big_wrench", waivers=(Waiver(Atom("held", ("?tool",)), "It is tied on", stamp),)
    )
    put(session, job=procedure(step, approval=stamp))

    def change():
        fill("Name of thing 2", "spanner")
        press("Return")
        assert "‹spanner› is held" in words(front())
        click("Remove thing 1")
        assert "First remove what is said about ‹unit›" in words(front())
        for name in [name for name in buttons() if name.startswith("Remove: ") and "‹unit›" in name]:
            click(name)
        click("Remove thing 1")
        click("Add a thing")
        write("fan")
        press("Return")
        sees("Leaves steps unchecked in 1 procedure.")
        click("Save the action")

    editing(session, "unbolt", change)
    waiver = Waiver(Atom("held", ("?spanner",)), "It is tied on", stamp)
    carried = structs.replace(with_arguments(step, ("big_wrench", "")), waivers=(waiver,))
    assert session.ontology.procedures["job"] == procedure(carried, revision=2)
    assert len(session.history.done) == 2


def test_what_cannot_be_typed_is_shown_in_words_and_kept(session, plant):
    old = session.ontology.actions["sweep"]

    def change():
        assert "‹tool› fits ‹pump›, for some ‹pump›" in words(front())
        fill("Name of thing 1", "pump")  # which the condition already uses for something else
        state("Needs", "pump 2 is held")
        click("Save the action")

    editing(session, "sweep", change)
    new = saved(plant).actions["sweep"]
    assert new.effect == old.effect
    exists, held = conjuncts(new.precondition)
    assert (exists.body, held) == (Atom("fits", ("?pump_2", "?pump")), Atom("held", ("?pump_2",)))


def test_statements_about_a_whole_category_are_typed_checked_and_saved(session, plant):
    def make():
        write("Secure")
        state("Needs", "no tool is held")
        state("Results", "all pumps are off")
        click("Add a thing")
        write("pump")
        press("Return", "Return")
        click("Create")

    with answering(make):
        from_menu("New action…")
    action = saved(plant).actions["Secure"]
    assert action.parameters == (Parameter("?pump_2", ("pump",)),)
    off = Compound("not", (Atom("on", ("?pump",)),))
    assert action.effect == Quantified("forall", (Parameter("?pump", ("pump",)),), off)
    assert "(forall (?tool - tool) (not (held ?tool)))" in (plant / "domain.pddl").read_text("utf-8")


def test_a_need_added_to_a_timed_action_applies_at_its_start(session, plant):
    old = session.ontology.actions["drain"]
    editing(
        session,
        "drain",
        lambda: (sees("It takes time"), state("Needs", "unit is on"), click("Save the action")),
    )
    new = saved(plant).actions["drain"]
    assert list(conjuncts(new.precondition)) == [
        old.precondition,
        Compound("at start", (Atom("on", ("?unit",)),)),
    ]
    assert (new.duration, new.effect) == (old.duration, old.effect)


def test_the_form_stays_open_until_it_makes_sense(session):
    def refused(text):
        click("Save the action")
        assert text in words(front())

    def change():
        fill("Category of thing 1", "gadget")
        refused("There is no category called “gadget”.")
        fill("Category of thing 1", "tool")
        fill("Needs", "the moon is cheese")
        refused("A statement is not understood.")
        fill("Needs", "")
        state("Results", "quiet")
        refused("follows from other facts by a rule")
        click("Cancel")

    editing(session, "take", change)
    assert session.history.done == []


def test_a_draft_is_finished_from_its_step(session):
    draft = SetAction("prime", Action((Parameter("?pump", ("pump",)),)))
    session.do("Draft", [draft, SetNote(Ref(Kind.ACTION, "prime"), Note(draft=True))])
    write_and_open(session, procedure("prime main_pump", "stop main_pump"), (0,))
    assert session.checks.assessment("job").valid is None
    wait_until(lambda: "Finish the action “prime”…" in buttons())
    with answering(lambda: (state("Results", "pump is on"), click("Save the action"))):
        click("Finish the action “prime”…")
    assert session.checks.assessment("job").valid
    assert session.ontology.notes == {}
    sees("Now main pump is on")


def test_a_free_text_step_becomes_a_new_action(session):
    step = Step(text="Polish the main pump with the big wrench")
    write_and_open(session, procedure(step), (0,))
    with answering(lambda: (state("Needs", "wrench is held"), click("Create"))):
        from_menu("New action from this step…")
    parameters = (Parameter("?pump", ("pump",)), Parameter("?wrench", ("wrench",)))
    assert session.ontology.actions["polish"] == Action(parameters, Atom("held", ("?wrench",)))
    assert session.ontology.notes[Ref(Kind.ACTION, "polish")].origin.procedure == "job"
    linked = Step(StepKind.ACTION, step.text, (Link("polish", ("main_pump", "big_wrench")),))
    assert session.ontology.procedures["job"] == procedure(linked)
    press("Ctrl+Z")
    assert "polish" not in session.ontology.actions
    assert session.ontology.procedures["job"] == procedure(step)


def test_a_statement_in_new_words_becomes_a_predicate_with_one_click(session, plant):
    def make():
        write("Prime")
        press("Tab", "Space")
        write("pump")
        press("Return", "Return")
        state("Needs", "the pump is not full of water")
        click("Add “full of water” as a new kind of statement")
        state("Results", "pump is full of water")
        click("Create")

    with answering(make):
        from_menu("New action…")
    ontology, full = saved(plant), Atom("full_of_water", ("?pump",))
    assert ontology.predicates["full_of_water"].places == (("pump",),)
    assert ontology.actions["Prime"] == Action(
        (Parameter("?pump", ("pump",)),), Compound("not", (full,)), full
    )
