import subprocess

from msgspec import structs

from marshal_core.assistant.analysis import Analysis
from marshal_core.curation.review import implied_preferences
from marshal_core.model.changes import Recategorise, SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.findings import FindingKind
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Procedure
from marshal_core.model.records import Matter, Preference, Stamp
from marshal_core.model.renaming import Rename
from marshal_core.preferences import memory
from marshal_core.preferences.memory import Prefer, RankedSolution, chosen, reordered
from marshal_core.workspace.workspace import Workspace
from tests.helpers.plant import plant
from tests.helpers.user import DOMAIN, PROBLEM
from tests.helpers.worlds import world

NOW = Stamp("curator", "2027-01-02")


def prefer(instance, better, worse):
    return Prefer(Matter.CATEGORY, Ref(Kind.INSTANCE, instance), ((better, worse),), NOW)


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
            ref.name: structs.replace(f, subjects=(ref,))
            for f in Analysis(ontology).findings()
            if f.kind is FindingKind.MISCATEGORISED
            for ref in f.subjects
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

    (tmp_path / "domain.pddl").write_text(DOMAIN, "utf-8")
    (tmp_path / "problem.pddl").write_text(PROBLEM, "utf-8")
    assert git("init", "-b", "start") == git("add", ".") == git("commit", "-m", "start") == 0
    decide("ours", prefer("valve_7", "pump", "gate_valve"), Rename(Kind.CATEGORY, "gate_valve", "gate"))
    decide("theirs", prefer("pump_2", "pump", "loop"))
    assert git("merge", "ours") == 0
    assert set(Workspace.open([tmp_path]).ontology.preferences) == {
        Preference(Matter.CATEGORY, Ref(Kind.INSTANCE, "valve_7"), "pump", "gate"),
        Preference(Matter.CATEGORY, Ref(Kind.INSTANCE, "pump_2"), "pump", "loop"),
    }
