from hypothesis import given, strategies as st
from msgspec import structs

from marshal_core.authoring.reuse.differences import Area, Difference, DifferenceKind
from marshal_core.authoring.reuse.versions import compare
from marshal_core.model.changes import AddInstance, Delete
from marshal_core.model.decisions import Decide
from marshal_core.model.draft import perform
from marshal_core.model.facts import Parameter, Predicate
from marshal_core.model.formulas import Action, Atom, Compound
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure, Step
from marshal_core.model.records import Decision, Note, Stamp, Topic, Verdict
from marshal_core.model.renaming import Merge, Rename
from marshal_core.model.runs import Ending, LogEntry, Result, Run
from tests.helpers.worlds import world

FIX = Action(
    (Parameter("?p", ("pump",)),), Atom("failed", ("?p",)), Compound("not", (Atom("failed", ("?p",)),))
)


def station():
    return world(
        ["pump unit", "valve unit", "bus"],
        ["p1 pump", "p2 pump", "v1 valve", "bus_a bus"],
        ["powered_by p1 bus_a", "powered_by p2 bus_a", "feeds p1 v1", "flow p1 40", "failed p2"],
        actions={"fix": FIX},
    )


def changed(*changes, recorded=True):
    perform(ontology := station(), changes)
    if not recorded:
        ontology.renamed.clear()
    return ontology


def told(old, new):
    return [difference.sentence for difference in compare(old, new)]


def test_order_is_no_difference():
    assert told(world(instances=["a x y", "b x"]), world(instances=["b x", "a y x"])) == []


def test_categories_instances_and_facts():
    new = world(
        ["pump unit", "valve", "bus", "fan unit"],
        ["p1 pump", "p2 fan", "v1 valve", "bus_a bus", "x9"],
        ["powered_by p1 bus_a", "powered_by p2 bus_a", "feeds p2 v1", "flow p1 45", "failed p2"],
        actions={"fix": FIX},
    )
    assert told(station(), new) == [
        "The category valve moved from unit to the top.",
        "The category fan was added under unit.",
        "The instance p2 moved from pump to fan.",
        "The instance x9 was added.",
        "Changed: p1 flow 45 (was 40).",
        "Now: p2 feeds v1.",
        "No longer: p1 feeds v1.",
    ]


def test_signatures_actions_goals_notes_and_decisions():
    new, p1 = station(), Ref(Kind.INSTANCE, "p1")
    new.predicates["failed"] = Predicate((Parameter("?renamed", ("unit",)),))
    new.predicates["feeds"] = Predicate((Parameter("?only"), Parameter("?renamed")))
    powered = Atom("powered_by", ("?p", "bus_a"))
    new.actions["fix"] = Action(FIX.parameters, Compound("and", (powered,)), Compound("and", (FIX.effect,)))
    new.goals[Compound("not", (Atom("failed", ("p2",)),))] = True
    new.notes[p1] = Note(definition="The prime pump")
    perform(
        new, [Decide(Topic("duplicate", (p1,)), Decision(Verdict.DISMISSED, "curator", "2026-01-01", "Two"))]
    )
    assert told(station(), new) == [
        "The predicate failed now takes unit; it took anything.",
        "The action fix now requires ?p powered_by bus_a, and no longer requires ?p failed.",
        "A new goal: not [p2 failed].",
        "The instance p1 now has the definition “The prime pump”.",
        "The “duplicate” finding on p1 was dismissed by curator: “Two”.",
    ]


def test_a_recorded_rename_is_one_difference_in_either_direction():
    new = changed(Rename(Kind.CATEGORY, "pump", "x"), Rename(Kind.CATEGORY, "x", "mover"))
    sentence = "The category pump was renamed mover."
    assert compare(station(), new) == [
        Difference(
            Area.CATEGORIES,
            DifferenceKind.RENAMED,
            Ref(Kind.CATEGORY, "mover"),
            sentence,
            ("pump",),
            ("mover",),
        )
    ]
    assert told(new, station()) == ["The category mover was renamed pump."]


def test_merges_swaps_and_reused_names():
    assert told(station(), changed(Merge(Kind.INSTANCE, "p2", "p1"))) == [
        "The instance p2 was merged into p1."
    ]
    swap = [Rename(Kind.INSTANCE, *pair) for pair in (("p1", "t"), ("p2", "p1"), ("t", "p2"))]
    assert told(station(), changed(*swap)) == [
        "The instance p1 was renamed p2.",
        "The instance p2 was renamed p1.",
    ]
    reused = changed(Rename(Kind.INSTANCE, "p1", "p3"), AddInstance("p1"))
    assert told(station(), reused) == ["The instance p1 was renamed p3.", "The instance p1 was added."]


def test_what_was_renamed_and_then_deleted_was_removed():
    new = changed(Rename(Kind.INSTANCE, "v1", "v2"), Delete(Kind.INSTANCE, "v2"))
    assert told(station(), new) == ["The instance v1 was removed from valve.", "No longer: p1 feeds v1."]


NAMES = [(Kind.INSTANCE, n) for n in ("p1", "p2", "v1", "bus_a")] + [
    (Kind.CATEGORY, "pump"),
    (Kind.ACTION, "fix"),
]
NAMES += [(Kind.PREDICATE, "feeds"), (Kind.PREDICATE, "failed")]


@given(st.sets(st.sampled_from(NAMES), max_size=3))
def test_renames_are_inferred_from_identical_descriptions(chosen):
    new = changed(*(Rename(kind, name, f"new_{name}") for kind, name in chosen), recorded=False)
    found = {(d.verb, d.inferred, d.before, d.after) for d in compare(station(), new)}
    assert found == {(DifferenceKind.RENAMED, True, (name,), (f"new_{name}",)) for _, name in chosen}


def test_no_rename_is_inferred_between_lookalikes_or_from_a_category_alone():
    twins = [
        world(instances=[f"{a} pump", f"{b} pump"], facts=[f"on {a}", f"on {b}"]) for a, b in ("ab", "cd")
    ]
    assert DifferenceKind.RENAMED not in {d.verb for d in compare(*twins)}
    assert [d.verb for d in compare(world(instances=["a pump"]), world(instances=["b pump"]))] == [
        "added",
        "removed",
    ]
    assert [d.verb for d in compare(world(instances=["PumpA pump"]), world(instances=["pump_a pump"]))] == [
        "renamed"
    ]


def test_runs_that_came_went_or_went_on():
    begun = Run(Procedure(steps=(Step(text="Look"), Step(text="Go"))), Stamp("ana", "2026-01-01"))
    ended = structs.replace(begun, entries=(LogEntry((0,), Result.DONE),), ending=Ending.STOPPED)
    old = world(runs={"a": begun, "b": begun, "c": begun, "e": ended})
    new = world(runs={"a": begun, "b": ended, "d": begun, "e": structs.replace(ended, remark="Late")})
    assert told(old, new) == [
        "The run b is now stopped, with 1 mark; it was under way, with 0 marks.",
        "The run e was edited.",
        "The run d was added.",
        "The run c was removed.",
    ]
