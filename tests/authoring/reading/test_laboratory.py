"""A laboratory's steps in a workspace that knows no words yet."""

import pytest

from marshal_core.authoring.reading.linker import Linker
from marshal_core.authoring.runs.progress import RunProgress
from marshal_core.formats.checklists.layout import checklist
from marshal_core.formats.documents.reader import steps_from_text
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Quantity, Step, StepKind, outline
from marshal_core.model.runs import LogEntry, Result
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World


def pasted(text):
    return Linker(Ontology()).link_all(Procedure(steps=steps_from_text(text)))


def holding(procedure):
    perform(ontology := Ontology(), [SetProcedure("job", procedure)])
    return ontology


@pytest.mark.parametrize(
    ("text", "value", "seconds"),
    [
        ("Spin at 12,000 x g for 1 min", Quantity("", "x g", 12000), 60),
        ("Spin at 500×g for 5 min", Quantity("", "×g", 500), 300),
        ("Store at –80 °C", Quantity("", "°C", -80), None),
        ("Verify the bath is 36-38 ℃", Quantity("bath", "℃", low=36, high=38), None),
        ("Verify the count is at least 2 x 10⁶ cells/mL", Quantity("count", "cells/mL", low=2e6), None),
        ("Verify the count is 10^5 to 10^6", Quantity("count", low=1e5, high=1e6), None),
        ("Verify the freezer is colder than -70 °C", Quantity("freezer", "°C", high=-70), None),
        ("Verify the bath is no warmer than 40 °C", Quantity("bath", "°C", high=40), None),
        ("Measure the absorbance at 600 nm", Quantity("absorbance"), None),
        ("Record the OD at 600 nm (0.4-0.6)", Quantity("OD", low=0.4, high=0.6), None),
        ("Dilute to 1:1,000", None, None),
        ("Wash as in steps 3-4", None, None),
        ("Wash 3 x 5 min", None, None),
        ("Heat for 45 s, then chill for 2 min", None, None),
        ("Tether to Node 2 HR 0344", None, None),
        ("Wait 30 s to 1 min", None, 60),
    ],
)
def test_values_and_durations(text, value, seconds):
    (step,) = pasted(text).steps
    assert (step.quantity, step.seconds) == (value, seconds)


def test_people_are_actors_and_stages_and_reagents_are_not():
    procedure = pasted("""- Tom receives the box.
- At the same time:
  - Sally logs the samples.
  - Tom puts the box away.
  - Wash cells twice.
- Sally calls back.
- Ethanol removes the salt.
- Lysis: add the buffer.
- Buffer A: 5 mL
- Ann: mix it.""")
    actors = [step.actor for _, step in outline(procedure.steps)]
    assert actors == ["Tom", "", "Sally", "Tom", "", "Sally", "", "", "", "Ann"]


def test_the_verb_is_offered_as_an_action_however_many_notes_there_are():
    notes = (Step(StepKind.NOTE, f"Add no more than {count} drops") for count in range(20))
    linker = Linker(holding(Procedure(steps=tuple(notes))))
    while linker.prepare():
        pass
    for text, verb in (("Add the water", "Add"), ("Sally receives the box", "receives")):
        assert [word.text for word in linker.link(text, Procedure(), (0,)).unknown] == [verb]


def test_a_step_with_remarks_or_details_under_it_is_still_work_to_do():
    procedure = pasted("""1. Thaw the mix
   NOTE: On ice
2. Invert the tube.
   - Do not vortex
3. If it is cloudy, spin it again
   NOTE: Briefly
4. Clean up
   - Wipe the bench""")
    work = [(0,), (1,), (1, 0), (2,), (3, 0)]
    progress, ontology = RunProgress(procedure), holding(procedure)
    for place in work:
        assert progress.due() == [place]
        progress.enter(LogEntry(place, Result.DONE))
    assert sorted(assess(World(ontology), procedure).statuses) == sorted(
        [*work, (3,)]
    )  # until it is confirmed
    entries = [entry for (entry,) in checklist(ontology, "job").rows]
    assert [entry.text for entry in entries if entry.heads] == ["Clean up"]
    assert [entry.number for entry in entries if entry.stays_with_next] == ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("text", "fields", "added"),
    [
        ("Spin at 12,000 x g for 90 minutes", {"quantity": Quantity("", "x g", 12000)}, ""),
        ("Add 50-100 mg", {"quantity": Quantity("", "mg", low=50, high=100)}, ""),
        ("Store at –80°C", {"quantity": Quantity("", "°C", -80)}, ""),
        ("Store at –80°C", {"quantity": Quantity("", "°C", 80)}, "80 °C"),
        ("Adjust it", {"quantity": Quantity("pH", nominal=7.4)}, "pH 7.4"),
        ("Wait 5-10 minutes", {"seconds": 600}, ""),
        ("Wait 1 h 30 min", {"seconds": 5400}, ""),
        ("Wait 1 h 30 min", {"seconds": 1800}, "30\xa0min"),
        ("Wait 15 min", {"seconds": 300}, "5\xa0min"),
    ],
)
def test_a_checklist_adds_only_the_amounts_that_the_words_leave_out(text, fields, added):
    ((entry,),) = checklist(holding(Procedure(steps=(Step(text=text, **fields),))), "job").rows
    assert entry.time + entry.blank == added
