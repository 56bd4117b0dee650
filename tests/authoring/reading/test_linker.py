import random
import subprocess
import sys

import pytest
from msgspec import structs

from marshal_core.authoring.reading.linker import Linker
from marshal_core.model.changes import AddInstance, AddSynonym, Delete, SetAction, SetNote
from marshal_core.model.edits import inverse
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Action
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import (
    REMARKS,
    Basis,
    Choice,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    outline,
    sole_link,
)
from marshal_core.model.records import Note
from marshal_core.model.renaming import Rename
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.text.parsing import LONGEST_STEP
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.step_author import Author, meanings, spelled

OWN_WORDS = {
    "Flight engineer 1 heads over to node 3.": "move flight_engineer_1 node_3",
    "Open node 3 breaker 5 and tag it out.": "power_off node_3_breaker_5",
    "Grab multimeter 1 from the main toolbox.": "fetch flight_engineer_1 multimeter_1",
    "Get ratchet 1 out of the main toolbox.": "fetch ratchet_1",
    "Pick up the spare cabin fan from the air spares bag.": "fetch spare_cabin_fan",
    "Go to the galley.": "move flight_engineer_1 galley",
    "Put on safety goggles.": "don_goggles",
    "Take the cover off the galley air rack.": "open_cover galley_air_rack",
    "Using the multimeter, confirm there is no voltage at the fan.": "verify_dead node_3_breaker_5",
    "Unplug the fan's power connector.": "demate_power galley_cabin_fan",
    "Back out the four mounting bolts with the ratchet.": "unbolt galley_cabin_fan ratchet_1",
    "Slide the old fan out of the rack.": "remove galley_cabin_fan",
    "Bag the old fan for return.": "stow galley_cabin_fan return_bag",
    "Fit the new fan in the rack.": "install_spare spare_cabin_fan",
    "Tighten the mounting bolts to 8 N·m.": "bolt spare_cabin_fan",
    "Reconnect the power cable.": "mate_power spare_cabin_fan",
    "Put the rack cover back on.": "close_cover galley_air_rack",
    "Close node 3 breaker 5.": "power_on node_3_breaker_5",
    "Switch the fan on and listen for rubbing.": "check_out spare_cabin_fan",
    "Return the tools to the toolbox.": "stow multimeter_1 ratchet_1",
}
STOW = "stow sally wrench_1 toolbag lab"


@pytest.mark.parametrize("by_meaning", [False, True])
@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("Sally stows the wrench in the tool bag", STOW),
        ("stow wrench_1 in toolbag.", STOW),
        ("STOW WRENCH 1 IN THE TOOLBAG", STOW),
        ("Wrench no. 1 is stowed in the toolbag by Sally", STOW),
        ("Wrench 1 shall be stowed", STOW),
        ("Sally, carefully stow the wrench", STOW),
        ("Then stow it", STOW),
        ("Turn pump 1 off", "turn_off sally pump_1"),
        ("Turn off pump #02", "turn_off sally pump_2"),
        ("Turn off pump two", "turn_off sally pump_2"),
        ("Open V7", "open_valve sally V7"),
        ("Open the valve", "open_valve sally V7"),
        ("FE2 moves to the lab", "move flight_engineer_2 galley lab"),
        ("move sally lab galley", "move sally lab galley"),
        ("Inspect the pump", "inspect sally pump_1 lab"),
        ("Use wrench 1 to bolt pump 1", "bolt sally pump_1 wrench_1"),
        ("Turn off pump 1 and pump 2", "turn_off sally pump_1; turn_off sally pump_2"),
        ("Turn pumps 1 and 2 off", "turn_off sally pump_1; turn_off sally pump_2"),
        ("Turn off pump 1, then open the valve", "turn_off sally pump_1; open_valve sally V7"),
        ("Turn pump 1 off and on again", "turn_off sally pump_1; turn_on sally pump_1"),
        ("Bolt and inspect pump 1", "bolt sally pump_1 wrench_1; inspect sally pump_1 lab"),
        ("Turn off pump 1 and inspect it", "turn_off sally pump_1; inspect sally pump_1 lab"),
    ],
)
def test_exact_words_give_their_actions_and_a_full_tick(text, link, by_meaning):
    author = Author("Sally fetches wrench 1", by_meaning=by_meaning)
    assert (author.link(text), author.status(text)) == (link, "valid")


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("Carefully stwo the wrnch", STOW),
        ("Put the wrench away", STOW),
        ("Put the tool back in the bag", STOW),
        ("Stow the tool to free your hands", STOW),
        ("Stow wrench 1. Do not drop it.", STOW),
        ("Switch off pump 2", "turn_off sally pump_2"),
        ("Turn the pump in the galley off", "turn_off sally pump_2"),
        ("Go to the galley", "move sally lab galley"),
        ("Go to the galley to fetch wrench 2", "move sally lab galley"),
        ("FE2 heads over to the lab", "move flight_engineer_2 galley lab"),
        ("Have a look at the stbd heat exch.", "inspect sally starboard_heat_exchanger lab"),
        ("Bolt pump 1 down", "bolt sally pump_1 wrench_1"),
        ("Pump 1 shall be shut down", "turn_off sally pump_1"),
        ("Head over to the galley", "move sally lab galley"),
        ("Head for the galley", "move sally lab galley"),
        ("Put the wrench away, keeping it dry", STOW),
        ("Pump 1 (230 V) is shut down", "turn_off sally pump_1"),
        ("Shut down both pumps", "turn_off sally pump_1; turn_off sally pump_2"),
        ("Put the wrench away and walk to the galley", f"{STOW}; move sally lab galley"),
    ],
)
def test_other_words_link_by_meaning_and_are_only_assumed(text, link):
    author = Author("Sally fetches wrench 1", by_meaning=True)
    assert (author.link(text), author.status(text)) == (link, "assumed")
    assert Author("Sally fetches wrench 1").status(text) in ("unchecked", "assumed")


@pytest.mark.parametrize(
    ("text", "link"),
    [
        # It cannot be done from here, but where the pump is stays plain.
        ("Inspect pump 2", "inspect sally pump_2 galley"),
        ("Using the PD, bolt pump 2", "bolt sally pump_2 power_driver_1"),
        ("Grab wrench 2", "fetch sally wrench_2 galley_bag galley"),
        ("Put the power driver away", "stow sally power_driver_1 toolbag lab"),
    ],
)
def test_a_step_that_cannot_be_done_is_linked_all_the_same_so_that_its_fault_shows(text, link):
    author = Author("Sally fetches wrench 1", by_meaning=True)
    assert (author.link(text), author.status(text)) == (link, "invalid")


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("Stow the wrench in the drawer", "stow sally wrench_1 _ lab"),
        ("Bolt pump 1 with pliers", "bolt sally pump_1 _"),
        ("Bob: stow the wrench in the toolbag", "stow _ wrench_1 toolbag lab"),
    ],
)
def test_an_argument_that_the_words_leave_in_doubt_stays_blank(text, link):
    author = Author("Sally opens V7", "Fetch wrench 1")
    assert (author.link(text), author.status(text)) == (link, "unchecked")


def test_the_next_best_readings_are_offered():
    reading = Author("Sally opens V7").read("Turn off the pump")
    assert spelled(reading.step) == "turn_off sally _"
    assert [*map(spelled, reading.alternatives)] == ["turn_off sally pump_1", "turn_off sally pump_2"]


def test_a_later_step_settles_an_earlier_one():
    author, lines = Author(), ("FE2 fetches a wrench", "Bolt pump 2 with wrench 3")
    linked = author.linker.link_all(Procedure(steps=tuple(Step(text=line) for line in lines)), author.world)
    assert (spelled(linked.steps[0]), linked.steps[0].basis) == (
        "fetch flight_engineer_2 wrench_3 galley_bag galley",
        Basis.ASSUMED,
    )


def test_the_words_that_were_not_understood_are_kept_with_the_links():
    author, text = Author("Sally opens V7", by_meaning=True), "Turn off pump 1 and paint it red"
    step = author.read(text).step
    assert (spelled(step), step.unread, author.status(text)) == (
        "turn_off sally pump_1",
        ("paint it red",),
        "unchecked",
    )


@pytest.mark.parametrize(
    "text",
    [
        "Do not open the valve",
        "Don't open the valve",
        "Never turn pump 1 off",
        "The valve must not be opened",
        "Avoid opening the valve",
        "Open the valve?",
        "Open the valve if it is stuck",
        "Prepare to open the valve",
        "Turn off no pump",
        "Turn off neither pump",
        "Partially open the valve",
        "Turn off pump 3",
        "Turn off pump 12",
        "Turn off the aft pump",
        "Turn off the pumps",
        "Turn pump 1",
        "Unbolt pump 1",
        "Stop the wrench",
        "Inspect the label on pump 1",
        "Inspect the pump 1 seals",
        "Move pump 1 to the galley",
        "Open the door",
        "Tools: wrench 1, power driver 1",
        "Open the valve. " * (LONGEST_STEP // 15),
    ],
    ids=lambda text: text[:40],
)
def test_what_is_not_plainly_one_action_stays_free_text(text):
    assert Author("Sally fetches wrench 1").read(text).step == Step(text=text)


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("Rinse pump 1 with 5 ml of water", "rinse pump_1 _ water"),
        ("Rinse pump 1 into the lab with 5 ml water", "rinse pump_1 lab water"),
        ("Rinse the toolbag containing wrench 1", ""),
        ("Rinse pump 1 for Sally", ""),
    ],
)
def test_where_any_thing_would_do_the_preposition_gives_the_role(text, link):
    author, roles = Author(), tuple(map(Parameter, ("?what", "?to", "?with")))
    author.do(AddInstance("water"), SetAction("rinse", Action(roles)))
    assert author.link(text) == link


def test_the_spans_say_which_words_name_what():
    text = "Sally turns the spare pump off"
    spans = [(text[start:end], ref.name) for start, end, ref in Author().read(text).spans]
    assert spans == [
        ("Sally", "sally"),
        ("turns", "turn_off"),
        ("spare pump", "spare_pump"),
        ("off", "turn_off"),
    ]


def test_the_pump_is_the_one_spoken_of_and_the_new_pump_is_the_spare():
    author = Author("Sally turns pump 2 off")
    assert author.link("Inspect the pump") == "inspect sally pump_2 galley"
    assert author.link("Turn on the new pump") == "turn_on sally spare_pump"


def test_an_actor_is_sure_only_where_there_is_no_choice():
    def read(text, *earlier):
        step = Author(*earlier).read(text).step
        return step.links[0].arguments[0], step.basis

    assert read("Fetch wrench 2") == ("flight_engineer_2", Basis.WORDS)
    assert read("Turn off pump 1")[1] is Basis.ASSUMED
    assert read("Turn off pump 1", "Sally opens V7", "FE2 inspects pump 2") == (
        "flight_engineer_2",
        Basis.ASSUMED,
    )


def test_whoever_a_step_names_is_at_work_from_then_on_even_if_it_is_not_understood():
    author = Author("Sally opens V7", "Flight engineer 2 admires the view")
    assert author.link("Turn off pump 1") == "turn_off flight_engineer_2 pump_1"


def test_a_step_takes_its_parents_actor_and_keeps_one_set_by_hand_but_not_one_from_old_words():
    linker, child = Author().linker, Step(text="x")

    def actors(step, place):
        read = linker.link("Open the valve", Procedure(steps=(step,)), place).step
        return read.actor, arguments_of(read)[0]

    assert actors(Step(actor="sally", children=(child,)), (0, 0)) == ("", "sally")
    assert actors(Step(text="Open it", actor="sally"), (0,)) == ("sally", "sally")
    assert actors(Step(text="Sally: open it", actor="sally"), (0,))[0] == ""


def test_a_parameter_is_named_like_an_instance_and_only_what_all_its_choices_share_is_filled_in():
    author = Author("Sally opens V7", parameters=(Choice("?pump", options=("pump_1", "pump_2")),))
    assert author.link("Turn the pump off") == author.link("Turn off ?pump") == "turn_off sally ?pump"
    assert author.link("Inspect the pump") == "inspect sally ?pump _"


def test_the_linker_follows_edits_and_their_undoing():
    author = Author("Sally fetches wrench 1")
    edits = author.do(
        AddSynonym(Ref(Kind.CATEGORY, "wrench"), "spanner"),
        AddSynonym(Ref(Kind.ACTION, "stow"), "tuck away"),
        SetNote(Ref(Kind.INSTANCE, "toolbag"), Note("Sac à outils")),
        AddInstance("pump_3", ("pump",)),
        Rename(Kind.INSTANCE, "pump_2", "booster"),
        Delete(Kind.INSTANCE, "V7"),
    )
    texts = [
        "Tuck the spanner away in the sac a outils",
        "Fetch spanner 2",
        "Turn on pump 3",
        "Turn off pump 2",
    ]
    texts += ["Turn off the booster", "Open V7"]
    links = [
        STOW,
        "fetch sally wrench_2 galley_bag galley",
        "turn_on sally pump_3",
        "",
        "turn_off sally booster",
        "",
    ]
    assert [*map(author.link, texts)] == links
    author.ontology.apply(undone := inverse(edits))
    author.linker.follow(undone)
    author.world.follow(undone)
    assert [*map(author.link, texts)] == [*map(Author("Sally fetches wrench 1").link, texts)]


def test_a_pasted_procedure_is_linked_step_by_step_and_checks_out():
    author = Author(by_meaning=True)
    lines = [
        "Sally gets the wrench",
        "Admire the view",
        "Go to the galley",
        "Bolt pump 2",
        "Put the wrench away",
    ]
    pasted = Procedure(steps=tuple(Step(text=line, seconds=5) for line in lines))
    linked = author.linker.link_all(pasted, author.world)
    assert [sole_link(step).target for step in linked.steps] == ["fetch", "", "move", "bolt", "stow"]
    assert arguments_of(linked.steps[-1]) == ("sally", "wrench_1", "galley_bag", "galley")
    assert [(step.text, step.seconds) for step in linked.steps] == [(line, 5) for line in lines]
    assert assess(author.world, linked).faults == ()


def test_no_step_of_the_example_is_linked_otherwise_than_its_author_meant():
    ontology = Workspace.open([example_folder()]).ontology
    linker, world, whole = Linker(ontology), World(ontology), []
    for procedure in ontology.procedures.values():
        for place, step in outline(procedure.steps):
            if step.kind is StepKind.ACTION:
                read = linker.link(step.text, procedure, place, world).step
                is_outright = read.links and read.basis is not Basis.ASSUMED and all(arguments_of(read))
                assert read.links == step.links or not is_outright, step.text
                whole.append(bool(is_outright))
    assert sum(whole) > 0.9 * len(whole) > 100


def test_a_verb_that_also_names_a_thing_is_read_and_another_trades_steps_are_not():
    linker = Linker(Workspace.open([example_folder()]).ontology, meanings())
    meant = {
        "Flight engineer 1 heads over to node 3": ["move"],
        "Switch off node 3 breaker 5": ["power_off"],
        "Head into the galley": ["move"],
        "Mix gently!": [],
        "Mount your slide for observation under the microscope.": [],
    }
    steps = linker.link_all(Procedure(steps=tuple(Step(text=text) for text in meant))).steps
    assert {step.text: [link.target for link in step.links] for step in steps} == meant
    assert not any(step.unread for step in steps)


def test_a_sketch_in_its_authors_own_words_is_understood():
    ontology = Workspace.open([example_folder()]).ontology
    sketch = Procedure("Swap the galley cabin fan", steps=tuple(Step(text=text) for text in OWN_WORDS))
    linked = Linker(ontology, meanings()).link_all(sketch, World(ontology))
    for step, meant in zip(linked.steps, OWN_WORDS.values(), strict=True):
        verb, *things = meant.split()
        assert (step.links[0].target, set(things) - {*arguments_of(step)}) == (verb, set()), step.text


@pytest.mark.parametrize("by_meaning", [False, True])
def test_any_text_is_read_and_completed_without_harm(by_meaning):
    author, chance = (
        Author("Sally fetches wrench 1", parameters=(Choice("?pump", ("pump",)),), by_meaning=by_meaning),
        random.Random(0),
    )
    words = (
        "Sally FE2: stow turn off on open bolt move the a it them and or not if until that to from with "
        "is pump 1 2 ?pump wrench wrenches toolbag valve lab new all verify record wait repeat while call "
        "no some both use after then shall be stowed same 2nd ; "
        "1/2 ½ in by of note: else pressure below between 3,5 ± 1e99 psi min times "
        "( ) [ ] , . : - 's n't É İ ﬁ 字 ² ٣ \n zorp"
    )
    for _ in range(400 if by_meaning else 1000):
        text = " ".join(chance.choices(words.split(" "), k=chance.randrange(9)))
        step, spans, unknown, _ = author.read(text)
        assert step.text == text
        assert all(0 <= start < end <= len(text) for start, end, _ in spans), text
        assert all(text[word.start : word.end] == word.text for word in unknown), text
        assert not (step.kind in REMARKS and unknown)
        for target, arguments in map(structs.astuple, step.links if step.kind is StepKind.ACTION else ()):
            assert len(arguments) == len(author.ontology.actions[target].parameters), text
        cursor = chance.randint(0, len(text))
        offers = author.linker.complete(text, cursor, author.procedure, author.end, author.world)
        assert all(offer.start <= cursor for offer in offers), text


def test_linking_loads_no_heavy_library():
    code = "import sys, marshal_core.authoring.reading.linker\n"
    code += "print({'numba', 'scipy', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
