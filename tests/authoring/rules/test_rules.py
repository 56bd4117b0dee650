import random

import pytest

from marshal_core.authoring.drift.findings import drift_findings
from marshal_core.authoring.rules.acceptance import accepting, declining, learnable, reopening, verdict_on
from marshal_core.authoring.rules.learning import learn
from marshal_core.authoring.runs.marking import RunState
from marshal_core.authoring.runs.sealing import signed
from marshal_core.model.assessment import Status
from marshal_core.model.changes import SetNote
from marshal_core.model.draft import perform
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Action, Atom
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link, Step, StepKind
from marshal_core.model.records import Decision, Note, Stamp, Verdict
from marshal_core.model.renaming import Rename
from marshal_core.model.runs import LogEntry, Result, Run
from marshal_core.repair.repairer import repairs
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from tests.helpers.guides import PARTS, guide, guides, step

YES, NO = (
    Decision(verdict, "ann", "2026-01-01T00:00:00Z") for verdict in (Verdict.ACCEPTED, Verdict.DISMISSED)
)


def faults(ontology, procedure):
    return [fault.message for fault in assess(World(ontology), procedure).faults]


def requiring_the_first(ontology):
    perform(ontology, accepting(ontology, learn(ontology)[:1], YES))
    return ontology


def test_the_safety_rule_comes_first_with_its_exception_and_is_not_applied():
    ontology = guides(rash=guide("wipe fan", "lift board", "disconnect battery"))
    before, rule = ontology.copy(), learn(ontology)[0]
    assert rule.summary == "In 7 of 8 procedures, the battery is disconnected before the board is lifted."
    assert rule.exceptions == (("rash", (1,), None),)
    assert set(rule.support) == {(part, (2,), (1,)) for part in PARTS}
    assert ontology == before


def test_too_few_procedures_or_too_many_exceptions_make_no_rule():
    few, mixed = guides(), guides(a=guide("lift board"), b=guide("lift board"))
    few.procedures = {name: few.procedures[name] for name in PARTS[:3]}
    assert learn(few) == []
    assert not any("board is lifted" in rule.words[1] for rule in learn(mixed))


def test_an_accepted_rule_finds_a_deleted_step_and_the_repair_puts_it_back():
    ontology = guides()
    # Lifting other things needs nothing.
    ontology.procedures |= {name: guide("lift lens") for name in "abc"}
    cut = guide("wipe fan", "lift board")
    assert faults(ontology, cut) == []
    requiring_the_first(ontology)
    assert faults(ontology, cut) == [
        "Step 2 needs battery to be disconnected, but no earlier step sees to that."
    ]
    assert [r.label for r in repairs(World(ontology), cut)] == [
        "Insert “Disconnect the battery” before step 2"
    ]
    assert not any(faults(ontology, each) for each in ontology.procedures.values())


def test_free_text_that_names_the_thing_may_spoil_a_need_but_never_meets_it():
    ontology, aside = requiring_the_first(guides()), Step(text="Do this when the battery runs flat.")
    assert len(faults(ontology, guide(aside, "lift board"))) == 1
    later = assess(World(ontology), guide("disconnect battery", aside, "lift board"))
    assert (later.faults, later.statuses[2,]) == ((), Status.UNCHECKED)


def test_runs_that_succeed_without_an_accepted_need_show_as_drift():
    ontology = requiring_the_first(guides())
    world, run = World(ontology), Run(guide("lift board"), Stamp("ann", "2026-01-01T00:00:00Z"))
    board = RunState(world, run)
    done = board.marked(LogEntry((0,), board.results(LogEntry((0,), Result.DONE))[0]))
    ontology.runs = {f"run_{n}": signed(ontology, done, run.began) for n in range(8)}
    assert [finding.drift.action for finding in drift_findings(ontology)] == ["lift"]


def test_undoing_the_deed_brings_the_need_back():
    undone = guide("disconnect battery", "reconnect battery", "lift board")
    ontology = guides(undone=undone)
    assert learn(ontology)[0].exceptions == (("undone", (2,), (1,)),)
    assert len(faults(requiring_the_first(ontology), undone)) == 1


@pytest.mark.parametrize(
    ("first", "is_exception"),
    [
        (Step(StepKind.IF, "If it is wet", children=(step("disconnect battery"),)), True),
        (Step(StepKind.HEADING, "Disconnect the battery", children=(step("disconnect battery"),)), False),
        (Step(StepKind.CALL, links=(Link("make_safe"),)), False),
        (Step(StepKind.CALL, links=(Link("other"),)), True),
    ],
)
def test_a_branch_may_be_skipped_and_a_call_is_done_in_place(first, is_exception):
    rule = learn(guides(other=guide(first, "lift board"), make_safe=guide("disconnect battery")))[0]
    assert [each.procedure for each in rule.exceptions] == ["other"] * is_exception


def test_a_declined_rule_stays_declined_through_a_rename_until_it_is_reopened():
    ontology = guides()
    perform(ontology, declining(learn(ontology)[:1], NO))
    perform(ontology, [Rename(Kind.INSTANCE, "battery", "main_battery")])
    rule = learn(ontology)[0]
    assert verdict_on(ontology, rule) is Verdict.DISMISSED
    perform(ontology, reopening(ontology, rule))
    assert verdict_on(ontology, rule) is None


def test_accepting_keeps_the_list_and_can_be_taken_back_and_repeated():
    ontology, cut = guides(), guide("lift board")
    rules = learn(ontology)
    assert learn(requiring_the_first(ontology)) == rules
    assert verdict_on(ontology, rules[0]) is Verdict.ACCEPTED
    perform(ontology, reopening(ontology, rules[0]))
    assert (verdict_on(ontology, rules[0]), faults(ontology, cut)) == (None, [])
    assert list(requiring_the_first(ontology).predicates) == ["disconnected"]


def test_modelled_and_draft_actions_are_left_to_their_authors():
    ontology = guides()
    ontology.actions["weld"] = Action((Parameter("?seam"),), effect=Atom("welded", ("?seam",)))
    perform(ontology, [SetNote(Ref(Kind.ACTION, "wipe"), Note(draft=True))])
    assert ontology.actions.keys() - learnable(ontology) == {"weld", "wipe"}


ROOMS, BOXES = ("hall", "lab", "store"), ("box1", "box2")


def moves(at):
    """A porter who carries one box at a time: each possible action, with where everything is after it."""
    room, is_free = at["porter"], "porter" not in at.values()
    found = {("go", (room, to)): {"porter": to} for to in ROOMS}
    found |= {("take", (box, room)): {box: "porter"} for box in BOXES if is_free and at[box] == room}
    found |= {("leave", (box, room)): {box: room} for box in BOXES if at[box] == "porter"}
    return {link: at | change for link, change in found.items()}


def test_needs_learned_from_walks_judge_new_walks_as_the_true_world_does():
    rng, start = random.Random(0), {"porter": "hall", "box1": "hall", "box2": "lab"}

    def walk():
        at, links = start, []
        for _ in range(20):
            link, at = rng.choice(list(moves(at).items()))
            links.append(link)
        return links

    def is_valid(links, at=start):
        return all(at := moves(at).get(link) for link in links)

    def procedure(links):
        return guide(*(Step(StepKind.ACTION, links=(Link(*link),)) for link in links))

    pair = Action((Parameter("?a"), Parameter("?b")))
    ontology = Ontology(
        instances=dict.fromkeys(ROOMS + BOXES, ()), actions=dict.fromkeys(("go", "take", "leave"), pair)
    )
    ontology.procedures = {f"walk{n}": procedure(walk()) for n in range(30)}
    perform(ontology, accepting(ontology, learn(ontology), YES))
    trials = [walk() for _ in range(60)]
    for links in trials[20:]:
        del links[rng.randrange(len(links))]
    verdicts = [is_valid(links) for links in trials]
    assert [not faults(ontology, procedure(links)) for links in trials] == verdicts
    assert verdicts.count(False) > 15
