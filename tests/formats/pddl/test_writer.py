import difflib
import random
from collections import Counter

import pytest
from msgspec import structs

from marshal_core.formats.files import decode
from marshal_core.formats.pddl.formulas import read_formula
from marshal_core.formats.pddl.syntax import LEXEME
from marshal_core.model.changes import (
    AddCategory,
    AddFact,
    AddInstance,
    AddSupercategory,
    Delete,
    Recategorise,
    RemoveFact,
    SetAction,
    SetPredicate,
)
from marshal_core.model.errors import MarshalError
from marshal_core.model.facts import NUMBER, Parameter, Predicate
from marshal_core.model.names import Kind
from marshal_core.model.renaming import Merge, Rename
from tests.helpers.editing import content, edit_at_random
from tests.helpers.samples import DIALECT, HIERARCHICAL, TYPED, UNTYPED, opened, reopened
from tests.helpers.worlds import fact


def diff(sample, *changes):
    """The lines that a save takes out and puts in, in all files."""
    workspace = opened(sample)
    workspace.history.do("edit", changes)
    assert content(reopened(workspace).ontology) == content(workspace.ontology)
    lines = []
    for path, data in workspace.render().items():
        compared = difflib.unified_diff(sample.get(path.name, "").split("\n"), decode(data).split("\n"), n=0)
        lines += [line for line in [*compared][2:] if not line.startswith("@@")]
    return lines


def edited_wipe(sample, **formulas):
    ontology = opened(sample).ontology
    read = {field: read_formula(text, ontology) for field, text in formulas.items()}
    return SetAction("wipe", structs.replace(ontology.actions["wipe"], **read))


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        (
            AddInstance("s3", ("saw",)),
            ["-    BigSaw s2 - saw ; both old", "+    BigSaw s2 s3 - saw ; both old"],
        ),
        (AddInstance("t1", ("Tool",)), ["+    t1 - Tool"]),
        (AddInstance("odd"), ["-    scrap)", "+    scrap odd)"]),
        (Recategorise("shelf", ("place",), ("Tool",)), ["-    shelf - place", "+    shelf - Tool"]),
        (Recategorise("d1", ("powered",)), ["-    d1 - powered"]),
        (
            Recategorise("scrap", add=("place",)),
            ["-    shelf - place", "-    scrap)", "+    shelf scrap - place)"],
        ),
        (AddFact(fact("at s2 shelf")), ["+    (at s2 shelf)"]),
        (AddFact(fact("wear d1 3")), ["-    (= (wear d1) 2.5)", "+    (= (wear d1) 3)"]),
        (RemoveFact(fact("clean s2")), ["-    (clean s2) (sharp s2)", "+    (sharp s2)"]),
        (
            RemoveFact(fact("at BigSaw bench")),
            ["-    (AT bigsaw bench) ; since Monday", "+    ; since Monday"],
        ),
        (
            AddFact(fact("clean d1")),
            [
                "-    (clean s2) (sharp s2)",
                "-    (not (clean d1))",
                "+    (clean s2)",
                "+    (clean d1) (sharp s2)",
            ],
        ),
        (
            SetPredicate("sharp", Predicate((Parameter("?t", ("saw", "drill")),))),
            ["-    (sharp ?t - tool)", "+    (sharp ?t - (either saw drill))"],
        ),
    ],
)
def test_a_change_touches_only_its_own_place(change, lines):
    assert diff(TYPED, change) == lines


def test_a_rename_follows_roles_into_what_the_model_does_not_hold():
    assert diff(TYPED, Rename(Kind.INSTANCE, "BigSaw", "s1"))[-1] == (
        "+  (:goal (and (clean d1) (preference bigsaw (clean s1))))"
    )
    changes = Rename(Kind.ACTION, "drive", "go"), Rename(Kind.INSTANCE, "depot", "hub")
    assert [line for line in diff(HIERARCHICAL, *changes) if line[0] == "+"] == [
        "+  (:constants hub - town)",
        "+    :subtasks (and (depot (go ?v hub)) (t2 (go ?v hub)))",
        "+  (:action go :parameters (?v - van ?t - town) :effect (in ?v ?t)))",
    ]


def test_a_merge_drops_the_surplus_declaration_and_the_facts_made_duplicate():
    assert diff(TYPED, Merge(Kind.INSTANCE, "BigSaw", "s2"))[:4] == [
        "-    BigSaw s2 - saw ; both old",
        "+    s2 - saw ; both old",
        "-    (AT bigsaw bench) ; since Monday",
        "+    ; since Monday",
    ]


def test_an_edited_action_keeps_its_other_parts_and_makes_constants_of_what_it_names():
    change = edited_wipe(TYPED, precondition="(and (at ?T bench) (at ?T shelf))")
    assert diff(TYPED, change) == [
        "-  (:constants bench - place)",
        "+  (:constants bench shelf - place)",
        "-                       (not (clean ?t))",
        "+                       (at ?T shelf)",
        "-    shelf - place",
    ]


def test_a_constant_merged_into_an_object_stays_a_constant():
    lines = diff(TYPED, Merge(Kind.INSTANCE, "bench", "shelf"))
    assert {"+  (:constants shelf - place)", "-    shelf - place"} <= set(lines)


def test_the_dialect_keeps_its_forms_files_and_line_ends():
    assert (
        diff(DIALECT, AddFact(fact("site-of b2 bay")))[-1]
        == "+  (:init (site-of arm[1] bay) (site-of b2 bay)))"
    )
    assert diff(DIALECT, Recategorise("arm[1]", ("robot",), ("site",)))[1:] == [
        "+  (:objects arm[1] - (and r&d site)"
    ]
    assert diff(DIALECT, AddSupercategory("gear", ("robot", "r&d"))) == [
        "-\t(:types robot site - thing)\r",
        "+\t(:types site gear - thing robot - gear)\r",
        "-  (:types r&d - thing)",
        "+  (:types r&d - gear)",
    ]


def test_new_lines_take_the_files_line_end_and_indent():
    assert diff(DIALECT, SetPredicate("site-of", Predicate((Parameter("?r"),)))) == [
        "-\t(:functions (site-of ?r - robot) - site))\r",
        "+\t(:predicates\r",
        "+\t  (site-of ?r))\r",
        "+\t(:functions))\r",
    ]


def test_a_domain_without_types_stays_so_and_its_actions_still_apply():
    changes = AddCategory("cutter", ("tool",)), Recategorise("saw", ("tool",), ("cutter",))
    assert [line for line in diff(UNTYPED, *changes) if line[0] == "+"] == [
        "+  (:predicates (tool ?t) (room ?r) (clean ?t) (in ?t ?r) (cutter ?x))",
        "+  (:init (tool saw) (cutter saw) (room hall) (in saw hall) (clean rag))",
        "+marshal 2",
        "+add category cutter under tool",
        "+marshal 2",
        "+remove instance saw under tool",
    ]
    with pytest.raises(MarshalError, match="both a category and a predicate"):
        diff(UNTYPED, AddCategory("Clean"))


def test_missing_sections_and_requirements_are_made_in_order():
    sample = {"d.pddl": "(define (domain d)\n  (:types)\n  (:action a))\n"}
    changes = AddCategory("c"), AddInstance("i", ("c",)), SetPredicate("f", Predicate((), (NUMBER,)))
    workspace = opened(sample)
    workspace.history.do("edit", changes)
    assert [*map(decode, workspace.render().values())] == [
        "(define (domain d)\n  (:requirements :numeric-fluents :typing)\n  (:types c)\n"
        "  (:constants\n    i - c)\n  (:functions\n    (f) - number)\n  (:action a))\n"
    ]


def test_what_a_task_network_uses_stays_declared_when_deleted():
    assert diff(HIERARCHICAL, Delete(Kind.INSTANCE, "v1")) == [
        "-  (:init (drive v1)))",
        "+  (:init))",
        "+marshal 2",
        "+remove instance v1",
    ]


def comments(files):
    lexemes = (found for data in files.values() for found in LEXEME.finditer(decode(data)))
    return Counter(found[0].strip() for found in lexemes if found.lastgroup == "comment")


@pytest.mark.parametrize("sample", [TYPED, UNTYPED, DIALECT, HIERARCHICAL])
def test_random_changes_are_all_saved_with_every_comment_and_can_all_be_undone(sample):
    for seed in range(60):
        workspace = opened(sample)
        before = workspace.render()
        edit_at_random(workspace, random.Random(seed), 25, annotate=seed % 2)
        assert content(reopened(workspace).ontology) == content(workspace.ontology), seed
        after = workspace.render()
        assert comments({path: after[path] for path in before}) == comments(before), seed
        if (
            sample is not UNTYPED
            and not seed % 2
            and not workspace.sources.holding(workspace.ontology).warnings
        ):
            assert after.keys() == before.keys(), seed
        while workspace.history.done:
            workspace.history.undo()
        assert workspace.render() == before, seed
