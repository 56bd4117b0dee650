import random
import subprocess
import sys

import pytest

from marshal_core.authoring.reading.linking import Linker
from marshal_core.model.changes import AddInstance, AddSynonym, Delete, SetAction, SetNote, SetProcedure
from marshal_core.model.edits import inverse
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Action
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import (
    REMARKS,
    Choice,
    Link,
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
from tests.authoring.reading.workshop import Author

STOW = "stow sally wrench_1 toolbag lab"


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("Sally stows the wrench in the tool bag", STOW),
        ("stow wrench_1 in toolbag.", STOW),
        ("STOW WRENCH 1 IN THE TOOLBAG", STOW),
        ("Wrench no. 1 is stowed in the toolbag by Sally", STOW),
        ("Carefully stwo the wrnch", STOW),
        ("Then stow it", STOW),
        ("Put the wrench away", STOW),
        ("Stow the tool to free your hands", STOW),
        ("Turn pump 1 off", "turn_off sally pump_1"),
        ("Switch off pump #02", "turn_off sally pump_2"),
        ("Pump two is turned on", "turn_on sally pump_2"),
        ("Turn the pump in the galley off", "turn_off sally pump_2"),
        ("Open V7", "open_valve sally V7"),
        ("Open the valve", "open_valve sally V7"),
        ("Go to the galley", "move sally lab galley"),
        ("FE2 went to the lab", "move flight_engineer_2 galley lab"),
        ("FE2: move from the galley", "move flight_engineer_2 galley _"),
        ("Inspect the stbd heat exch.", "inspect sally starboard_heat_exchanger lab"),
        ("Using the PD, bolt pump 2", "bolt sally pump_2 power_driver_1"),
        ("Bolt pump 2 with a 5 mm power driver", "bolt sally pump_2 power_driver_1"),
        ("Stow the wrench in the opened toolbag", STOW),
        ("Bolt pump 1 down", "bolt sally pump_1 wrench_1"),
        ("Inspect the pump", "inspect sally pump_1 lab"),
        # It cannot be done from here, but where the pump is stays plain.
        ("Inspect pump 2", "inspect sally pump_2 galley"),
        ("Turn off the pump", "turn_off sally _"),
        ("FE2 fetches a wrench", "fetch flight_engineer_2 _ galley_bag galley"),
        ("Stow the wrench in the drawer", "stow sally wrench_1 _ lab"),
        ("Bob: stow the wrench in the toolbag", "stow _ wrench_1 toolbag lab"),
    ],
)
def test_a_sentence_gives_its_action_and_arguments(text, link):
    assert Author("Sally fetches wrench 1").link(text) == link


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
        "Turn off pump 1 and pump 2",
        "Turn off pump 1 and open the valve",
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
        ("Rinse with 5 ml water in the lab", "rinse _ lab water"),
        ("Rinse the toolbag containing wrench 1", "rinse toolbag _ _"),
        ("Rinse pump 1 for Sally", "rinse pump_1 _ _"),
        ("Rinse pump 1 and pump 2", ""),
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


def test_an_actor_is_filled_in_only_where_there_is_no_choice():
    assert Author().link("Fetch wrench 2") == "fetch flight_engineer_2 wrench_2 galley_bag galley"
    assert Author().link("Turn off pump 1") == "turn_off _ pump_1"
    assert Author("Sally opens V7", "FE2 inspects pump 2").link("Turn off pump 1") == "turn_off _ pump_1"


def test_a_step_takes_its_parents_actor_and_keeps_one_set_by_hand_but_not_one_from_old_words():
    linker, child = Author().linker, Step(text="x")

    def actors(step, place):
        read = linker.link("Open the valve", Procedure(steps=(step,)), place).step
        return read.actor, arguments_of(read)[0]

    assert actors(Step(actor="sally", children=(child,)), (0, 0)) == ("", "sally")
    assert actors(Step(text="Open it", actor="sally"), (0,)) == ("sally", "sally")
    assert actors(Step(text="Sally: open it", actor="sally"), (0,)) == ("", "")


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
    author = Author()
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


def test_linked_steps_teach_which_words_are_actions():
    author = Author()
    order, remark = "With care bolt pump 2", "Bolt heads on pump 2 are painted"
    assert (author.link(order), author.linker.action_words(remark)[0]) == ("", (0, 4))
    steps = [Step(StepKind.ACTION, f"With care bolt unit {n}", (Link("bolt"),)) for n in range(20)]
    steps += [Step(StepKind.NOTE, f"Bolt heads on unit {n} are painted") for n in range(20)]
    author.do(SetProcedure("lessons", Procedure(steps=tuple(steps))))
    while author.linker.prepare():
        pass
    assert author.linker.action_words(order) == [(10, 14)]
    assert author.linker.action_words(remark) == []


def test_no_step_of_the_example_is_linked_otherwise_than_its_author_meant():
    ontology = Workspace.open([example_folder()]).ontology
    linker, world, whole = Linker(ontology), World(ontology), []
    while linker.prepare():
        pass
    for procedure in ontology.procedures.values():
        for place, step in outline(procedure.steps):
            if step.kind is StepKind.ACTION and step.text:
                read = linker.link(step.text, procedure, place, world).step
                assert sole_link(read).target in ("", sole_link(step).target), step.text
                assert all(
                    a in ("", b) for a, b in zip(arguments_of(read), arguments_of(step), strict=False)
                ), step.text
                whole.append(arguments_of(read) == arguments_of(step))
    assert sum(whole) > 0.9 * len(whole) > 100


def test_any_text_is_read_and_completed_without_harm():
    author, chance = (
        Author("Sally fetches wrench 1", parameters=(Choice("?pump", ("pump",)),)),
        random.Random(0),
    )
    words = (
        "Sally FE2: stow turn off on open bolt move the a it them and or not if until that to from with "
        "is pump 1 2 ?pump wrench wrenches toolbag valve lab new all verify record wait repeat while call "
        "no some 1/2 ½ in by of note: else pressure below between 3,5 ± 1e99 psi min times "
        "( ) [ ] , . : - 's n't É İ ﬁ 字 ² ٣ \n zorp"
    )
    for _ in range(1000):
        text = " ".join(chance.choices(words.split(" "), k=chance.randrange(9)))
        step, spans, unknown = author.read(text)
        assert step.text == text
        assert all(0 <= start < end <= len(text) for start, end, _ in spans), text
        assert all(text[word.start : word.end] == word.text for word in unknown), text
        assert not (step.kind in REMARKS and unknown)
        if step.kind is StepKind.ACTION:
            assert len(arguments_of(step)) == len(
                author.ontology.actions[sole_link(step).target].parameters
            ), text
        cursor = chance.randint(0, len(text))
        offers = author.linker.complete(text, cursor, author.procedure, author.end, author.world)
        assert all(offer.start <= cursor for offer in offers), text


def test_linking_loads_no_heavy_library():
    code = "import sys, marshal_core.authoring.reading.linking\n"
    code += "print({'numba', 'scipy', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
