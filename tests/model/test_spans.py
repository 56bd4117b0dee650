"""Formatted words, and the references among them."""

import random

import pytest
from msgspec import structs

from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Material, Procedure, Step, StepKind, spliced, with_spans
from marshal_core.model.references import followed, reference_to
from marshal_core.model.spans import Span, Style, Target, TargetKind, joined, plain, refitted, restyled
from marshal_core.model.substitution import Substitution
from tests.helpers import generated_documents as generated


@pytest.mark.parametrize(
    ("base", "script", "style", "text"),
    [
        ("10", "6", Style.SUPER, "10⁶"),
        ("10", "-3", Style.SUPER, "10⁻³"),
        ("2", "n", Style.SUPER, "2ⁿ"),
        ("2", "nd", Style.SUPER, "2nd"),
        ("OD", "600", Style.SUB, "OD₆₀₀"),
        ("T", "m", Style.SUB, "Tm"),
    ],
)
def test_raised_and_lowered_numbers_stay_so_in_plain_text(base, script, style, text):
    assert with_spans(Step(), [Span(base), Span(script, style)]).text == text


def test_a_style_is_put_on_and_taken_off():
    raised = restyled((Span("106 cells"),), 2, 3, Style.SUPER)
    assert plain(raised) == "10⁶ cells"
    assert plain(restyled(raised, 2, 3, Style.SUB)) == "10₆ cells"
    assert restyled(raised, 0, 9, Style.SUPER, on=False) == (Span("106 cells"),)


def test_formatting_stays_with_its_words_when_the_text_is_edited():
    spans = (Span("Do "), Span("not", Style.BOLD), Span(" open the lid"))
    assert refitted(spans, "Now, do not lift the lid") == (Span("Now, do "), spans[1], Span(" lift the lid"))


def test_refitting_never_changes_the_text():
    for seed in range(500):
        rng = random.Random(seed)
        spans = joined(generated.spans(rng))
        old = plain(spans)
        start, stop = sorted(rng.choices(range(len(old) + 1), k=2))
        text = old[:start] + rng.choice(["", "7", generated.words(rng)]) + old[stop:]
        assert plain(joined(refitted(spans, text))) == text, seed


def referring(target):
    procedure, words = reference_to(Procedure(steps=(Step(text="Drain"), target)), (1,))
    return spliced(procedure, (2,), 0, [with_spans(Step(), (Span("See "), *words))])


def test_a_reference_follows_its_step_and_not_a_pasted_copy():
    before = referring(Step(text="Rinse"))
    assert before.steps[-1].text == "See step 2"
    after = followed(spliced(before, (0,), 0, [before.steps[1]]), before)
    assert after.steps[-1].text == "See step 3"
    assert not after.steps[0].anchor


def test_figures_are_numbered_in_their_captions():
    before = referring(Step(StepKind.FIGURE, "The pump"))
    after = followed(spliced(before, (0,), 0, [before.steps[1]]), before)
    assert [step.text for step in after.steps] == [
        "Figure 1. The pump",
        "Drain",
        "Figure 2. The pump",
        "See Figure 2",
    ]


@pytest.mark.parametrize("text", ["See step 7", "See step 22", "See step 12", "See step 2.1"])
def test_a_number_that_is_typed_over_stays_as_typed(text):
    before = referring(Step(text="Rinse"))
    typed = spliced(before, (2,), 1, [structs.replace(before.steps[2], text=text)])
    assert followed(typed).steps[2] == Step(text=text)


def test_renames_reach_materials_and_references_to_procedures():
    def steps(stain, other):
        material = Step(StepKind.MATERIAL, "Dye", material=Material(Ref(Kind.CATEGORY, stain)))
        return material, with_spans(Step(), [Span("Cleaning", target=Target(TargetKind.PROCEDURE, other))])

    rename = Substitution({Ref(Kind.CATEGORY, "stain"): "dye", Ref(Kind.PROCEDURE, "wash"): "clean"})
    assert rename(Procedure(steps=steps("stain", "wash"))).steps == steps("dye", "clean")
