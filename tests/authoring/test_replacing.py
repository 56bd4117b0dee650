"""Finding and replacing: what is found, what it becomes, and what the preview must point out."""

import pytest

from marshal_core.authoring.check_cache import CheckCache
from marshal_core.authoring.replacing import Search, changes_of, replacements
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.errors import ChangeError
from marshal_core.model.procedures import (
    Basis,
    Link,
    Material,
    Procedure,
    Step,
    StepKind,
    full_text,
    with_spans,
)
from marshal_core.model.spans import Span, Style, Target, TargetKind
from marshal_core.model.tables import table_of
from tests.helpers.workshop import do, plant

NUMBER, LINK = "a number, a unit or a limit", "what it is linked to"


def prose(text):
    return Step(StepKind.PROSE, text)


def preview(steps, old, new, **options):
    checks = CheckCache(plant())
    checks.follow(perform(checks.ontology, [SetProcedure("job", Procedure("Job", steps=tuple(steps)))]))
    return checks.ontology, [*filter(None, replacements(checks, ["job"], Search(old, **options), new))]


@pytest.mark.parametrize(
    ("step", "old", "new", "text", "hazards"),
    [
        (prose("Wipe it, wipe it"), "wipe", "clean", "Clean it, clean it", ()),
        (prose("a (b) \\1"), "(b)", "\\g<x>", "a \\g<x> \\1", ()),
        (prose("Add 5\u00a0mL"), "5 ml", "5 µL", "Add 5 µL", (NUMBER,)),
        (prose("Add 5 mL"), "ml", "uL", "Add 5 uL", (NUMBER,)),
        (prose("Keep it below 40 °C"), "below", "above", "Keep it above 40 °C", (NUMBER,)),
        (prose("Wait two minutes"), "minutes", "hours", "Wait two hours", (NUMBER,)),
        (prose("Rinse it twice"), "twice", "once", "Rinse it once", (NUMBER,)),
        (prose("Do not touch"), "not ", "", "Do touch", ("a “not”",)),
        (Step(StepKind.WARNING, "It is hot"), "hot", "warm", "It is warm", ("a warning",)),
        (Step(StepKind.CODE, "run it"), "run", "stop", "stop it", ("code",)),
        (Step(StepKind.TABLE, table=table_of([["a", "9 kg"]])), "kg", "g", "a | 9 g", (NUMBER,)),
        (Step(StepKind.MATERIAL, "Rag", material=Material(part="X-A")), "x-", "Y-", "Rag, Y-A", (NUMBER,)),
        (do("stop pump_a", text="Stop pump A"), "pump A", "pump B", "Stop pump B", (LINK,)),
    ],
)
def test_whatever_changes_besides_the_wording_is_named(step, old, new, text, hazards):
    _, (found,) = preview([step], old, new)
    assert (full_text(found.after), found.hazards) == (text, hazards)


def test_a_changed_step_is_read_again_and_is_no_longer_confirmed():
    steps = [do("stop pump_a", text="Stop pump A"), Step(StepKind.HEADING, "Pump A", basis=Basis.CONFIRMED)]
    ontology, found = preview(steps, "pump a", "pump B")
    perform(ontology, changes_of(found))
    action, heading = ontology.procedures["job"].steps
    assert (action.links, heading.basis) == ((Link("stop", ("pump_b",)),), Basis.WORDS)
    with pytest.raises(ChangeError, match="has changed since"):
        perform(ontology, changes_of(found))


def test_formatting_stays_and_the_number_in_a_reference_is_not_found():
    reference = Span("1", target=Target(TargetKind.ANCHOR, "x"))
    step = with_spans(prose(""), [Span("Add 1", Style.BOLD), Span(" as in step "), reference])
    _, (found,) = preview([Step(text="Mix", anchor="x"), step], "1", "12")
    assert found.after.spans == (Span("Add 12", Style.BOLD), Span(" as in step "), reference)


def test_a_whole_word_is_no_part_of_a_number():
    assert Search("5", whole_words=True).within("2.5 5.1 15 5, 5.") == [(11, 12), (14, 15)]
