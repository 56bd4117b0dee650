import random
from pathlib import Path

import pytest

from marshal_core.formats.pddl.formulas import read_formula
from marshal_core.formats.pddl.printing import print_term
from marshal_core.formats.pddl.reader import TimedLiteral
from marshal_core.formats.pddl.syntax import LEXEME
from marshal_core.model.errors import FileError
from marshal_core.model.facts import NUMBER, Literal, Parameter, Predicate
from marshal_core.model.formulas import TRUE, Action, Atom, Compound, Member, Quantified, Rule
from tests.helpers.samples import DIALECT, HIERARCHICAL, TYPED, UNTYPED, opened
from tests.helpers.worlds import fact


def test_names_take_the_spelling_of_their_declaration_and_every_declaration_counts():
    ontology = opened(TYPED).ontology
    assert ontology.categories == {
        "Tool": (), "powered": (), "place": (), "saw": ("Tool",), "drill": ("Tool", "powered"),
    }  # fmt: skip
    assert ontology.instances["d1"] == ("drill", "powered")
    assert ontology.instances["scrap"] == ()
    assert fact("at BigSaw bench") in ontology.facts


def test_signatures_functions_and_counts():
    workspace = opened(TYPED)
    predicates = workspace.ontology.predicates
    assert predicates["at"].places == (("Tool", "powered"), ("place",))
    assert predicates["wear"] == Predicate((Parameter("?t", ("Tool",)),), (NUMBER,))
    assert predicates["home"].result == ("place",)
    assert {
        fact("wear d1 2.5"),
        fact("home d1 shelf"),
        fact("total-cost 0"),
    } <= workspace.ontology.facts.keys()
    assert workspace.timed_literals == [TimedLiteral(9.5, fact("clean s2"), False)]
    counts = workspace.counts()
    assert [counts[key] for key in ("facts", "numeric_values", "timed_literals", "actions")] == [5, 2, 1, 2]


def test_actions_rules_and_goals_are_held_whole_but_for_preferences():
    ontology = opened(TYPED).ontology
    tool = (Parameter("?T", ("Tool",)),)
    assert ontology.actions["wipe"] == Action(
        tool,
        Compound("and", (Atom("at", ("?T", "bench")), Compound("not", (Atom("clean", ("?T",)),)))),
        Compound(
            "and", (Atom("clean", ("?T",)), Compound("increase", (Atom("total-cost"), Literal("1", NUMBER))))
        ),
    )
    run = ontology.actions["run"]
    assert print_term(run.duration) == "(= ?duration (wear ?d))"
    assert print_term(run.precondition) == "(over all (ready))"
    assert print_term(run.effect) == "(and (at end (not (clean ?d))) (increase (wear ?d) (* #t 2)))"
    everything = Quantified("forall", (Parameter("?t", ("saw",)),), Atom("clean", ("?t",)))
    assert list(ontology.rules) == [Rule((), Atom("ready"), everything)]
    assert list(ontology.goals) == [Atom("clean", ("d1",))]


def test_static_unary_predicates_are_the_categories_of_a_domain_without_types():
    workspace = opened(UNTYPED)
    ontology = workspace.ontology
    assert ontology.categories == {"tool": (), "room": ()}
    assert ontology.instances == {"saw": ("tool",), "hall": ("room",), "rag": ()}
    assert set(ontology.facts) == {fact("in saw hall"), fact("clean rag")}
    assert ontology.actions["wipe"].precondition == Member("tool", "?t")
    assert workspace.counts()["facts"] == 4


def test_the_ap_dialect_in_any_file_order():
    workspace = opened(DIALECT)
    ontology = workspace.ontology
    assert ontology.instances == {
        "?": ("thing",),
        "arm[1]": ("robot", "r&d"),
        "bay": ("site",),
        "b2": ("robot",),
    }
    assert set(ontology.facts) == {fact("site-of arm[1] bay")}
    assert [rule.head for rule in ontology.rules] == [Atom("near", ("?b", "?a"))]
    assert workspace.warnings == ["now.pddl names the domain “elsewhere”, which no file defines."]
    assert opened(dict(reversed(DIALECT.items()))).ontology == ontology


def test_a_formula_can_be_read_against_an_ontology_and_printed():
    ontology = opened(TYPED).ontology
    formula = read_formula("(IMPLY (AT bigsaw?p) (exists (?x -tool) (> (WEAR ?X) -1.5)))", ontology)
    assert print_term(formula) == "(imply (at BigSaw ?p) (exists (?x - Tool) (> (wear ?x) -1.5)))"
    assert read_formula("()", ontology) == TRUE


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("", 1, 1, "Expected “(define"),
        ("(define (domain d)\n  (:types a\n  (:predicates (p)))", 2, 3, "never closed"),
        ("(define (domain d)\r\n  (:types a))\r\n  (:predicates (p)))", 2, 13, "ends here"),
        ("\ufeff(define (domain d)))", 1, 20, "closes nothing"),
        ("(define (domain d) #| (:types a))", 1, 20, "never closed"),
        ("(define (domain d) (:types a -))", 1, 30, "Expected a type"),
        ("(define (domain d) (:types a – b))", 1, 30, "a plain “-”"),
        ("(define (domain d) (:predicates (p x)))", 1, 36, "Expected a variable"),
        ("(define (domain d) (:action a :effect (not (p) (q))))", 1, 39, "takes 1"),
        ("(define (problem d) (:init p))", 1, 28, "Expected a fact"),
        ("(\0d\0e\0f\0", 1, 2, "UTF-16"),
        ("(" * 5000, 1, 101, "limit of 100"),
    ],
)
def test_a_fault_is_located_and_named(text, line, column, cause):
    with pytest.raises(FileError) as caught:
        opened({"d.pddl": text})
    assert (caught.value.path, caught.value.line, caught.value.column) == (Path("d.pddl"), line, column)
    assert cause in caught.value.cause


@pytest.mark.parametrize("sample", [TYPED, UNTYPED, DIALECT, HIERARCHICAL])
def test_damaged_files_give_an_ontology_or_a_located_fault(sample):
    chance, faults = random.Random(0), []
    for _ in range(250):
        name = chance.choice(sorted(sample))
        tokens = [found[0] for found in LEXEME.finditer(sample[name])]
        for _ in range(chance.randint(1, 3)):
            index = chance.randrange(len(tokens))
            tokens[index] = chance.choice(
                ["", "-", "()", "(x)", "7", '""', f"({tokens[index]})", *tokens[::9]]
            )
        try:
            opened(sample | {name: "\n".join(tokens)})
        except FileError as error:
            faults.append(error)
    assert 0 < len(faults) < 250
    assert all(error.line and error.column for error in faults)
