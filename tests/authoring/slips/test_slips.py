import random

import pytest
from msgspec.structs import replace

from marshal_core.authoring.slips.finder import SlipFinder, library_findings
from marshal_core.authoring.slips.relatives import align
from marshal_core.authoring.slips.words import words_of
from marshal_core.authoring.templates import as_template
from marshal_core.curation.review import acceptable, shown, verdict_changes
from marshal_core.model.advice import Settings
from marshal_core.model.changes import Delete, SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.errors import ChangeError
from marshal_core.model.findings import FindingKind
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    Link,
    Procedure,
    Quantity,
    Step,
    StepKind,
    outline,
    replaced,
    spliced,
)
from marshal_core.model.records import Decision, Stamp, Verdict
from marshal_core.model.renaming import Rename
from marshal_core.model.tables import table_of
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.plain_guides import TEARDOWN, copied_guides, library, procedure, retold_guides

COPIED, RETOLD = copied_guides(), retold_guides()
STAMP = Stamp("Ann", "2026-01-05T10:00:00+00:00")


@pytest.fixture(autouse=True)
def _shared_tags(_own_cache, tmp_path_factory, monkeypatch, encoder):
    monkeypatch.setenv("MARSHAL_CACHE", str(tmp_path_factory.getbasetemp() / "slips"))


def found(ontology):
    return shown(ontology, library_findings(ontology), Settings())


def texts(ontology, name):
    return [step.text for _, step in outline(ontology.procedures[name].steps)]


def without(steps, words):
    return [text for text in steps if words not in text.lower()]


def reworded(steps, old, new):
    return [text.replace(old, new) for text in steps]


def moved(steps, at, to):
    rest = steps[:at] + steps[at + 1 :]
    return [*rest[:to], steps[at], *rest[to:]]


SPEAKER, MIXER = COPIED["speaker"], RETOLD["mixer_0"]


@pytest.mark.parametrize(
    ("steps", "kind", "item", "sentence"),
    [
        (
            without(SPEAKER, "foil"),
            "missing",
            7,
            "“Peel the foil off the shield plate” may be missing before step 6.",
        ),
        (SPEAKER[1:], "missing", 1, "3 other procedures have such a step there."),
        (without(SPEAKER, "pierce"), "warning", 6, "The warning “Never pierce the battery, since it may"),
        (
            reworded(SPEAKER, " Do not overheat the screen.", ""),
            "warning",
            8,
            "Step 7 lacks “Do not overheat",
        ),
        (moved(SPEAKER, 1, 4), "order", 5, "may come too late. 3 other procedures have it before “Slide"),
        (moved(SPEAKER, 8, 2), "order", 3, "may come too early. 3 other procedures have it after “Warm"),
        (
            reworded(SPEAKER, "2 min", "20 min"),
            "value",
            8,
            "Step 7 has 20 minutes, where 3 other procedures use 2",
        ),
        (
            reworded(SPEAKER, "3.5 mm", "0.35 mm"),
            "value",
            2,
            "has 0.35 mm, where 3 other procedures use 3.5 mm.",
        ),
        (reworded(SPEAKER, "60 °C", "200 °C"), "value", 8, "has 200 °C, where 3 other procedures use 60 °C."),
        (
            reworded(SPEAKER, "2 minutes", "2 hours"),
            "value",
            8,
            "2 hours, where 3 other procedures use 2 minutes.",
        ),
    ],
)
def test_a_slip_in_a_copy_is_found_and_its_fix_restores_the_guide(steps, kind, item, sentence):
    ontology = library(COPIED | {"speaker": steps})
    (finding,) = found(ontology)
    assert (finding.subject.name, finding.slip.kind, finding.slip.item) == ("speaker", kind, item)
    assert sentence in finding.message
    assert [each.procedure for each in finding.quotations] == ["speaker", "antenna", "camera", "microphone"]
    perform(ontology, finding.resolutions[0].changes)
    original = library(COPIED).procedures["speaker"]
    assert [(s.kind, s.text) for s in ontology.procedures["speaker"].steps] == [
        (s.kind, s.text) for s in original.steps
    ]
    assert found(ontology) == []


@pytest.mark.parametrize(
    ("steps", "kind", "sentence", "mended"),
    [
        (without(MIXER, "battery"), "missing", "disconnect the battery” may be missing before step 1", 0),
        (without(MIXER, "close the supply"), "missing", "lose the supply valve” may be missing", None),
        (moved(MIXER, 0, 8), "order", "“Disconnect the battery slowly and evenly”, may come too late", 0),
        (
            without(MIXER, "close the side"),
            "unclosed",
            "“Next, open the side panel”, and no later step undoes",
            12,
        ),
        (
            without(MIXER, "open the supply"),
            "unclosed",
            "“Close the supply valve with gloved hands”, and no",
            15,
        ),
    ],
)
def test_a_breach_of_habit_is_found_where_no_guide_is_a_copy(steps, kind, sentence, mended):
    ontology = library(RETOLD | {"mixer_0": steps})
    (finding,) = found(ontology)
    assert (finding.subject.name, finding.slip.kind) == ("mixer_0", kind)
    assert sentence in finding.message
    perform(ontology, finding.resolutions[0].changes)
    assert mended is None or texts(ontology, "mixer_0")[mended] != [*steps, ""][mended]
    assert found(ontology) == []


def test_what_is_used_before_it_is_made_needs_no_precedent():
    steps = ["Add 5 ml of lysis buffer to the tube.", "Vortex the tube.", "Prepare the lysis buffer."]
    (finding,) = found(ontology := library({"lysis": steps}))
    assert finding.slip.sentence == "Step 1 uses the lysis buffer before step 3 makes it."
    perform(ontology, finding.resolutions[0].changes)
    assert texts(ontology, "lysis") == moved(steps, 2, 0)
    assert found(library({"lysis": [*steps[:2], "Prepare fresh lysis buffer for the next round."]})) == []


def test_a_value_is_held_against_like_steps_of_unrelated_procedures():
    things = "plate tube flask dish slide vial gel blot culture lysate sample mixture".split()  # noqa: SIM905
    protocols = {f"{t}_{n}": [f"Incubate the {t} at 37 °C."] for t in things for n in range(2)}
    (finding,) = found(library(protocols | {"odd": ["Shake the beads and incubate at 370 °C overnight."]}))
    assert finding.slip.sentence == "Step 1 has 370 °C, where 24 other procedures use 37 °C."


@pytest.mark.parametrize(
    "guides",
    [
        COPIED,
        RETOLD,
        {},
        {"empty": [], "blank": ["", " "], "signs": ["???", "0 ml", "1e999 ml", "9" * 400 + " ml", "\ud83d"]},
        COPIED | {"speaker": [SPEAKER[0], f"{SPEAKER[1]} {SPEAKER[2]}", *SPEAKER[3:]]},
        COPIED | {"speaker": [text.upper() if "Warning" not in text else text for text in SPEAKER]},
        COPIED | {"speaker": reworded(reworded(SPEAKER, "2 minutes", "2 min"), "3.5 mm", "3,5mm")},
        COPIED | {"speaker": [*SPEAKER[:3], "", *SPEAKER[3:]], "opening": list(TEARDOWN[:5])},
        RETOLD | {"mixer_0": ["Unplug the battery lead.", *MIXER[1:]]},
    ],
    ids=[
        "copies",
        "retold",
        "none",
        "junk",
        "joined",
        "capitals",
        "spelling",
        "blank and shorter",
        "synonym",
    ],
)
def test_what_is_only_worded_otherwise_is_no_finding(guides):
    assert found(library(guides)) == []


def test_the_example_has_no_slips():
    assert found(Workspace.open([example_folder()]).ontology) == []


def test_a_step_may_be_left_to_a_called_procedure():
    ontology = library(RETOLD | {"safe": MIXER[:1], "mixer_0": MIXER[1:]})
    mixer = ontology.procedures["mixer_0"]
    ontology.procedures["mixer_0"] = replace(
        mixer, steps=(Step(StepKind.CALL, links=(Link("safe"),)), *mixer.steps)
    )
    assert found(ontology) == []


def test_a_nested_step_goes_back_at_its_depth():
    nested = {name: [steps[0], *(f" {t}" for t in steps[1:5]), *steps[5:]] for name, steps in COPIED.items()}
    for broken in without(nested["speaker"], "disconnect"), moved(nested["speaker"], 1, 3):
        (finding,) = found(ontology := library(nested | {"speaker": broken}))
        perform(ontology, finding.resolutions[0].changes)
        assert ontology.procedures == library(nested).procedures


def test_a_fix_shows_its_numbers_changes_the_stored_value_and_begins_a_new_revision():
    waits = {name: [*steps[:4], "Wait 5 minutes.", *steps[4:]] for name, steps in COPIED.items()}
    ontology = library(waits)
    slipped = Step(StepKind.WAIT, "Wait 50 minutes.", seconds=3000)
    ontology.procedures["speaker"] = replace(
        replaced(ontology.procedures["speaker"], (4,), slipped), approval=STAMP
    )
    (fix,) = found(ontology)[0].resolutions
    assert fix.label == "Change 50 to 5 in step 5"
    assert fix.consequence == "It will read: “Wait 5 minutes.” “Speaker” begins a new revision, as a draft."
    perform(ontology, fix.changes)
    assert (ontology.procedures["speaker"].steps[4].seconds, ontology.procedures["speaker"].approval) == (
        300,
        None,
    )


def test_a_borrowed_step_shows_a_value_that_its_words_leave_out():
    ontology = library(COPIED | {"speaker": without(SPEAKER, "foil")})
    limited = Step(text=TEARDOWN[6], quantity=Quantity("Force", "N", high=4))
    ontology.procedures["antenna"] = replaced(ontology.procedures["antenna"], (6,), limited)
    assert "4 N" in found(ontology)[0].resolutions[0].consequence


def test_a_fix_is_refused_in_bulk_and_once_its_procedure_has_changed():
    ontology = library(
        COPIED | {"speaker": without(SPEAKER, "foil"), "camera": moved(COPIED["camera"], 1, 3)}
    )
    choices = [(finding, finding.resolutions[0]) for finding in found(ontology)]
    assert len(choices) == 2
    assert acceptable(ontology, choices)[0] == []
    assert acceptable(ontology, choices[:1])[0] == choices[:1]
    name = choices[0][0].subject.name
    perform(ontology, [SetProcedure(name, procedure("Other", ["Wash your hands.", *texts(ontology, name)]))])
    with pytest.raises(ChangeError, match="has changed since"):
        perform(ontology, choices[0][1].changes)


def test_a_dismissal_outlasts_other_edits_a_rename_and_a_save(tmp_path):
    steps = reworded(without(SPEAKER, "foil"), "3.5 mm", "35 mm")
    workspace = Workspace.unwritten(tmp_path / "guides")
    guides = library(copied_guides(5) | {"speaker": steps}).procedures
    workspace.history.do("Import", [SetProcedure(*each) for each in guides.items()])
    (missing,) = (each for each in found(workspace.ontology) if each.slip.kind == "missing")
    changes = verdict_changes([missing], Decision(Verdict.DISMISSED, "Ann", STAMP.when), STAMP)
    edited = SetProcedure("speaker", procedure("Speaker", [*steps, "Wash your hands."]))
    workspace.history.do("Edit", [*changes, edited, Rename(Kind.PROCEDURE, "speaker", "loudspeaker")])
    workspace.save()
    (left,) = found(Workspace.open([tmp_path / "guides"]).ontology)
    assert (left.subject.name, left.slip.kind) == ("loudspeaker", "value")


DRIFTED = COPIED | {"speaker": reworded(SPEAKER, "60 °C", "80 °C")}


def test_drifted_copies_are_one_finding_that_brings_them_into_line_either_way():
    (finding,) = found(library(DRIFTED))
    assert (finding.kind, len(finding.subjects), len(finding.quotations)) == (FindingKind.COPIES, 4, 2)
    for fix, heat in zip(finding.resolutions[:2], ("60 °C", "80 °C"), strict=True):
        assert "60 °C" in fix.consequence
        assert "80 °C" in fix.consequence
        perform(ontology := library(DRIFTED), fix.changes)
        assert (
            ontology.procedures
            == library({n: reworded(s, "60 °C", heat) for n, s in COPIED.items()}).procedures
        )


def test_drifted_copies_become_one_called_procedure():
    fix = found(ontology := library(DRIFTED))[0].resolutions[-1]
    assert "In “Speaker”: “Warm the adhesive for 2 minutes at 80 °C." in fix.consequence
    perform(ontology, fix.changes)
    (shared,) = ontology.procedures.keys() - COPIED.keys()
    assert ontology.procedures[shared].steps == procedure("", TEARDOWN).steps
    for name, steps in COPIED.items():
        assert ontology.procedures[name].steps[0] == Step(StepKind.CALL, links=(Link(shared),))
        assert texts(ontology, name)[1:] == steps[len(TEARDOWN) :]
    assert found(ontology) == []


def test_copies_that_name_their_own_subjects_are_meant_to_differ():
    assert (
        found(library({name: reworded(steps, "foil", f"{name} foil") for name, steps in COPIED.items()}))
        == []
    )


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_the_finder_agrees_with_a_new_one_and_every_fix_applies(seed):
    rng, guides, finder = random.Random(seed), copied_guides(5) | retold_guides(7), SlipFinder()
    ontology, pool = library(guides), [text for steps in guides.values() for text in steps]
    for _ in range(12):
        name = rng.choice(sorted(guides))
        steps, at = guides[name], rng.randrange(len(guides[name]))
        guides[name] = rng.choice(
            [
                steps[:at] + steps[at + 1 :],
                moved(steps, at, rng.randrange(len(steps))),
                reworded(steps, "2 min", "20 min"),
                [*steps[:at], rng.choice(pool), *steps[at:]],
            ]
        )
        gone = name in ontology.procedures and rng.random() < 0.1
        perform(
            ontology,
            [Delete(Kind.PROCEDURE, name) if gone else SetProcedure(name, procedure(name, guides[name]))],
        )
        finder.read(finder.index.update(ontology))
        slips = [finding for each in finder.index.texts for finding in finder.slips(each)]
    fresh = library_findings(ontology)
    assert fresh
    assert slips + finder.copies(slips) == fresh
    assert len({finding.topic for finding in fresh}) == len(fresh)
    assert all(perform(ontology.copy(), fix.changes) for finding in fresh for fix in finding.resolutions)


@pytest.mark.parametrize("seed", range(20))
def test_the_alignment_of_distinct_steps_is_a_longest_common_subsequence(seed):
    rng = random.Random(seed)
    ours, theirs = (rng.sample(TEARDOWN, 7) for _ in range(2))
    pairs, others = align([*map(words_of, ours)], [*map(words_of, theirs)])
    subsets = ([t for at, t in enumerate(ours) if mask >> at & 1] for mask in range(2**7))
    assert len(pairs) == max(len(s) for s in subsets if s == [t for t in theirs if t in s])
    assert {ours[pair.ours] for pair in pairs + others} == set(ours) & set(theirs)


def vessels(change):
    steps = (
        *("Confirm that {} is empty.", "Close the glycol valve.", "Vent the gas from {} slowly."),
        *("Connect the hose to the spray ball.", "Rinse {} with warm water.", "Circulate caustic at 75 °C."),
        *("Drain the caustic to the sump.", "Pressurise the line to 2 bar.", "Open the glycol valve."),
    )
    procedures = {}
    for number in range(1, 7):
        own = [text.format(f"tank FV{number}") for text in steps]
        procedures[f"fv{number}"] = Procedure(
            f"Clean tank FV{number}", steps=tuple(Step(text=t) for t in (change(own) if number == 2 else own))
        )
    return Ontology(procedures=procedures)


@pytest.mark.parametrize(
    "slip",
    [
        lambda steps: without(steps, "vent"),
        lambda steps: reworded(steps, "°C", "°F"),
        lambda steps: reworded(steps, "2 bar", "2 psi"),
    ],
)
def test_a_fix_gives_back_the_step_with_its_own_tank_and_unit(slip):
    (finding,) = found(ontology := vessels(slip))
    perform(ontology, finding.resolutions[0].changes)
    assert "FV1" not in finding.message
    assert texts(ontology, "fv2") == texts(vessels(list), "fv2")


def storing(ours, theirs):
    step = "Store the glue at {} until it is needed."
    return {n: [*s[:4], step.format(ours if n == "speaker" else theirs), *s[4:]] for n, s in COPIED.items()}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("4 °C", "-20 °C"),
        ("20 °C", "-20 °C"),
        ("-200 °C", "20 °C"),
        ("−8 °C", "−80 °C"),
        ("8 °C", "– 80 °C"),
        ("\u20118 °C", "-80 °C"),
        ("20 ± 0.1 °C", "20 ± 1 °C"),
        ("2-80 °C", "2-8 °C"),
    ],
)
def test_a_value_is_quoted_and_mended_with_its_sign(ours, theirs):
    (finding,) = found(ontology := library(storing(ours, theirs)))
    written, usual = finding.slip.claim.removeprefix("Step 5 has ").split(", where 3 other procedures use ")
    assert (ours[-len(written) :], f"{theirs}."[-len(usual) :]) == (written, usual)
    assert ("-20" in usual) == ("-20" in theirs)
    perform(ontology, finding.resolutions[0].changes)
    assert texts(ontology, "speaker") == texts(library(storing(theirs, theirs)), "speaker")


@pytest.mark.parametrize(("ours", "theirs"), [("10 000 Pa", "100 Pa"), ("1/2 bar", "1 or 20 bar")])
def test_a_part_of_a_number_is_never_mended_as_if_it_were_the_whole(ours, theirs):
    assert [each for each in library_findings(library(storing(ours, theirs))) if each.slip] == []
    assert words_of(f"Hold it at {ours}.").amounts == ()


def test_a_template_takes_no_part():
    ontology = library(COPIED | {"speaker": without(SPEAKER, "foil")})
    ontology.procedures["speaker"] = as_template(ontology.procedures["speaker"])
    assert library_findings(ontology) == []


@pytest.mark.parametrize(
    ("first", "last", "is_left_open"),
    [
        ("Apply your lock to the breaker.", "Remove the lock.", False),
        ("Apply lock and tag.", "Remove the lock and tag.", False),
        ("Lock out the breaker.", "Remove the lock.", False),
        ("Hang a danger tag on the switch.", "Remove the tag.", False),
        ("Install the blanking plate.", "Remove the blanking plate.", False),
        ("Connect the test hose.", "Disconnect the test hose.", False),
        ("Connect the test hose.", "Disconnect the supply hose.", True),
        ("Refit the cowl.", "Remove the cowl.", True),
        ("Inspect the cowl.", "Remove the cowl.", True),
    ],
)
def test_to_take_away_what_the_procedure_brought_leaves_nothing_open(first, last, is_left_open):
    ending = ("Remove the guard.", "Refit the guard.", "Reconnect the battery.")
    guides = {name: [*steps, *ending] for name, steps in RETOLD.items()}
    findings = found(library(guides | {"mixer_0": [first, *guides["mixer_0"], last]}))
    assert [each.slip.kind for each in findings] == ["unclosed"] * is_left_open


@pytest.mark.parametrize(("first", "second"), [(0, 2), (1, 3), (1, 4), (2, 6), (5, 8), (6, 8)])
def test_two_steps_that_have_changed_places_are_one_finding(first, second):
    steps = list(SPEAKER)
    steps[first], steps[second] = steps[second], steps[first]
    (finding,) = found(ontology := library(COPIED | {"speaker": steps}))
    assert finding.slip.claim.endswith("may have changed places.")
    assert finding.slip.claim.count("“") == 2
    perform(ontology, finding.resolutions[0].changes)
    assert ontology.procedures == library(COPIED).procedures


def drifted_with(change):
    ontology = library(DRIFTED)
    ontology.procedures["speaker"] = change(ontology.procedures["speaker"])
    return ontology


def having(row, **fields):
    return lambda guide: replaced(guide, (row,), replace(guide.steps[row], **fields))


TORQUES = Step(StepKind.TABLE, table=table_of([["Screw", "Torque"], ["M3", "1.2 Nm"]]))
FIGURE = Step(StepKind.FIGURE, pictures=("clips.png",))


@pytest.mark.parametrize(
    ("change", "is_there", "words"),
    [
        (lambda guide: spliced(guide, (3,), 0, [TORQUES]), lambda step: step == TORQUES, None),
        (lambda guide: spliced(guide, (8,), 0, [FIGURE]), lambda step: step == FIGURE, None),
        (having(7, pictures=("heat.png",)), lambda step: step.pictures, None),
        (having(7, anchor="abc123"), lambda step: step.anchor, None),
        (having(4, witnessed=True), lambda step: step.witnessed, "second person"),
        (having(7, witnessed=True), lambda step: step.witnessed, "second person"),
        (having(2, actor="Inspector"), lambda step: step.actor, "Inspector"),
        (having(5, kind=StepKind.CAUTION), lambda step: step.kind is StepKind.CAUTION, "Caution"),
        (having(1, quantity=Quantity("", "Nm", high=0.4)), lambda step: step.quantity, "0.4 Nm"),
    ],
)
def test_reuniting_copies_loses_nothing_unseen(change, is_there, words):
    (finding,) = found(drifted_with(change))
    assert finding.resolutions
    for fix in finding.resolutions:
        perform(ontology := drifted_with(change), fix.changes)
        is_kept = any(is_there(step) for step in ontology.procedures["speaker"].steps)
        assert is_kept or (words and words in fix.consequence), fix.label


@pytest.mark.parametrize(
    ("ours", "claims"),
    [("4-20 hours", []), ("20-30 hours", ["Step 1 has 20 hours, where 24 other procedures use 2 hours."])],
)
def test_one_end_of_a_range_is_quoted_alone_and_never_passes_the_other(ours, claims):
    protocols = {f"plate_{n}": [f"Incubate plate {chr(97 + n) * 3} for 2 hours."] for n in range(24)}
    findings = found(library(protocols | {"odd": [f"Shake the beads and incubate for {ours}."]}))
    assert [each.slip.claim for each in findings] == claims
