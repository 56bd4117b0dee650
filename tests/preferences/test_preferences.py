import math
import random
import subprocess
from itertools import combinations

import pytest

from marshal_core.assistant.analysis import Analysis
from marshal_core.curation.review import implied_preferences
from marshal_core.model.advice import Scored
from marshal_core.model.changes import Recategorise, SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.findings import FindingKind
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure
from marshal_core.model.records import Matter, Preference, Stamp
from marshal_core.model.renaming import Rename
from marshal_core.preferences import memory
from marshal_core.preferences.inference import Belief, CaseBase, PairChoice, choice_probability
from marshal_core.preferences.interview import Answer, Interview
from marshal_core.preferences.memory import Prefer, RankedSolution, chosen, reordered
from marshal_core.workspace.workspace import Workspace
from tests.curation.plant import plant
from tests.helpers.guided_search import guided_search
from tests.helpers.worlds import world
from tests.ui.user import DOMAIN, PROBLEM

NOW = Stamp("curator", "2027-01-02")


def apart(a, b):
    return abs(a - b) / 20


def prefer(instance, better, worse):
    return Prefer(Matter.CATEGORY, Ref(Kind.INSTANCE, instance), ((better, worse),), NOW)


def test_the_choice_model():
    assert choice_probability(2, 0.25, 0.75) == pytest.approx(1 / (1 + math.exp(-1)))
    assert choice_probability(9, 0.3, 0.3) == 0.5


def test_inference_recovers_the_ideal_solution_and_the_precision():
    rng, comparisons = random.Random(0), []
    for y, z in list(combinations(range(21), 2)) * 4:
        first = rng.random() < choice_probability(6, apart(y, 13), apart(z, 13))
        comparisons.append(PairChoice(y, z) if first else PairChoice(z, y))
    assert Belief(range(21), apart, comparisons).ideal() == (13, 6)


def test_experience_of_a_near_problem_shortens_the_search():
    def solve(ideal, questions, experience=()):
        def around(y):
            return [z for z in (y - 1, y + 1) if 0 <= z <= 20]

        return guided_search(
            range(21), apart, around, lambda y, z: apart(y, ideal) < apart(z, ideal), questions, experience
        )

    found, comparisons = solve(15, 30)
    base = CaseBase(apart)
    base.store(15, comparisons)
    assert (found, solve(16, 3)[0], solve(16, 3, base.retrieve(16))[0]) == (15, 3, 16)


def test_a_full_case_base_forgets_a_problem_that_another_stands_in_for():
    base = CaseBase(apart, capacity=3)
    assert [base.store(problem, []) for problem in (0, 10, 11, 20)] == [[], [], [], [10]]


def test_stored_preferences_are_bounded(monkeypatch):
    monkeypatch.setattr(memory, "CAPACITY", 5)
    ontology, names = plant()
    perform(
        ontology,
        [
            prefer(names[kind, n], kind, "loop")
            for kind, n in [("channel", 0), *(("pump", n) for n in range(12))]
        ],
    )
    assert sorted(preference.better for preference in ontology.preferences) == ["channel", *["pump"] * 4]


@pytest.mark.parametrize("says_neither", [True, False])
def test_an_interview_finds_a_category_that_was_not_suggested(says_neither):
    leaves = [f"c{a}{b}{c}" for a in "123" for b in "123" for c in "123"]
    ontology = world(
        [f"{name[:n]} {name[: n - 1]}" for name in leaves for n in (3, 4)], [f"x{c} {c}" for c in leaves]
    )
    interview = Interview(ontology, [Scored("c111", 0.7), Scored("c112", 0.2)])
    interview.answer(interview.question(), Answer.UNSURE)
    for _ in range(12):
        first, second = question = interview.question()
        answer = (
            Answer.FIRST
            if ontology.proximity(first, "c323") >= ontology.proximity(second, "c323")
            else Answer.SECOND
        )
        neither = says_neither and ontology.supers("c323").isdisjoint(question)
        interview.answer(question, Answer.NEITHER if neither else answer)
    assert interview.ranking()[0].name == "c323"


def test_choices_rerank_the_suggestions_for_like_instances_and_say_so():
    ontology, names = plant(named=True)
    pumps = [names["pump", n] for n in range(4)]
    perform(ontology, [Recategorise(name, ("pump",)) for name in pumps])
    assert Analysis(ontology).classify()[0].categories[0].name == "pump"
    perform(
        ontology,
        [prefer(name, "check_valve", worse) for name in pumps[1:] for worse in ("pump", "relief_valve")],
    )
    first = Analysis(ontology).classify()[0]
    assert first.categories[0].name == "check_valve"
    assert first.reason.startswith("You chose this for 3 similar items.")


def test_a_dismissed_flag_quietens_its_like_and_no_other():
    def flags():
        return {
            f.subject.name: f for f in Analysis(ontology).findings() if f.kind is FindingKind.MISCATEGORISED
        }

    ontology, names = plant(loops=40)
    one, like, other = names["pump", 1], names["pump", 2], names["relief_valve", 3]
    perform(ontology, [Recategorise(n, ontology.instances[n], ("channel",)) for n in (one, like, other)])
    before = flags()
    perform(ontology, implied_preferences(before[one], None, NOW))
    after = flags()
    assert before[like].confidence > 0.1
    assert like not in after or after[like].confidence < before[like].confidence / 2
    assert after[other].confidence > 0.5


def test_a_choice_among_repairs_reorders_them_for_a_like_procedure_only():
    titles = {"a": "Swap pump A", "b": "Swap pump B", "c": "Log readings"}
    perform(ontology := world(), [SetProcedure(name, Procedure(title)) for name, title in titles.items()])
    a, b, c = (Ref(Kind.PROCEDURE, name) for name in titles)
    perform(ontology, [chosen(Matter.REPAIR, a, "reorder", ["insert", "reorder"], NOW)])
    assert reordered(ontology, Matter.REPAIR, b, ["insert", "reorder"]) == [
        RankedSolution("reorder", 1),
        RankedSolution("insert", 0),
    ]
    assert reordered(ontology, Matter.REPAIR, c, ["insert", "reorder"])[0] == RankedSolution("insert", 0)


def test_preferences_follow_renames_and_two_peoples_merge_in_git(tmp_path):
    def git(*words):
        who = ("-c", "user.name=curator", "-c", "user.email=curator@example.org")
        return subprocess.run(
            ["git", *who, *words], cwd=tmp_path, capture_output=True, check=False
        ).returncode

    def decide(branch, *changes):
        git("checkout", "-b", branch, "start")
        (workspace := Workspace.open([tmp_path])).history.do("Choose", changes)
        workspace.save()
        assert git("add", ".") == git("commit", "-m", branch) == 0

    (tmp_path / "domain.pddl").write_text(DOMAIN)
    (tmp_path / "problem.pddl").write_text(PROBLEM)
    assert git("init", "-b", "start") == git("add", ".") == git("commit", "-m", "start") == 0
    decide("ours", prefer("valve_7", "pump", "gate_valve"), Rename(Kind.CATEGORY, "gate_valve", "gate"))
    decide("theirs", prefer("pump_2", "pump", "loop"))
    assert git("merge", "ours") == 0
    assert set(Workspace.open([tmp_path]).ontology.preferences) == {
        Preference(Matter.CATEGORY, Ref(Kind.INSTANCE, "valve_7"), "pump", "gate"),
        Preference(Matter.CATEGORY, Ref(Kind.INSTANCE, "pump_2"), "pump", "loop"),
    }
