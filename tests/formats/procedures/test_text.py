import difflib
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st
from msgspec import structs

from marshal_core.formats.procedures.text import dumps, loads
from marshal_core.model.errors import FileError
from marshal_core.model.facts import NUMBER, Literal, Parameter
from marshal_core.model.formulas import Atom, Compound, Member, Quantified
from marshal_core.model.procedures import (
    Basis,
    Choice,
    Link,
    Procedure,
    Quantity,
    Step,
    StepKind,
    Waiver,
    replaced,
    spliced,
)
from marshal_core.model.records import Stamp

# Files in this format must open for ever: add to the sample, but never change what it holds.
SAMPLE = Path(__file__).with_name("format_1.procedure").read_text(encoding="utf-8")
SECOND = Path(__file__).with_name("format_2.procedure").read_text(encoding="utf-8")
PRESSURE = Atom("pressure", ("loop",))
HELD = Procedure(
    "Replace a pump",
    "Swap a failed pump for its spare.\nThe loop stays full.",
    (Choice("?pump", ("coolant_pump", "water_pump"), ("pump_a", "pump (old)")),),
    Compound(
        "and",
        (
            Compound("not", (Atom("running", ("?pump",)),)),
            Quantified(
                "forall",
                (Parameter("?v", ("valve", "hatch")),),
                Compound("imply", (Atom("open", ("?v",)), Member("vent", "?v"))),
            ),
        ),
    ),
    Compound(
        "or",
        (
            Compound(">=", (Compound("+", (PRESSURE, Literal("2", NUMBER))), Literal("40", NUMBER))),
            Compound("=", (Atom("label", ("loop",)), Literal("dry"))),
        ),
    ),
    (
        Step(StepKind.WARNING, "The housing is hot."),
        Step(
            StepKind.ACTION,
            "Remove the pump",
            (Link("remove", ("engineer", "?pump", "")),),
            actor="engineer",
            tools=("ratchet_1", "a clean rag"),
            seconds=300,
            pictures=("pictures/pump.png",),
            waivers=(
                Waiver(
                    Atom("vented", ("?line",)),
                    "The couplings seal themselves.",
                    Stamp("Thermal officer", "2026-11-02"),
                ),
            ),
        ),
        Step(
            StepKind.REPEAT,
            "Bleed the loop",
            condition=Compound("not", (Atom("air_in", ("loop",)),)),
            times=3,
            children=(
                Step(
                    StepKind.RECORD,
                    "Read the gauge",
                    quantity=Quantity("Loop pressure", "kPa", 180, 172.5, 190, PRESSURE),
                ),
                Step(text="Note: this is no note"),
            ),
        ),
        Step(StepKind.CALL, links=(Link("leak_check", ("?pump",)),)),
        Step(text="  spaces kept "),
    ),
    3,
    Stamp("Flight director", "2026-11-03"),
)


def test_the_first_format_opens_whole_and_is_written_as_the_second():
    assert loads(SAMPLE) == HELD
    assert dumps(HELD) == SAMPLE.replace("procedure 1", "procedure 2")


def test_the_second_format_opens_whole_and_is_written_the_same():
    both, partly, free, check = loads(SECOND).steps
    assert both.links == (Link("unbolt", ("ann", "fan_1")), Link("remove", ("ann", "fan_1")))
    assert (partly.basis, partly.unread) == (Basis.ASSUMED, ("wipe it down", "log the time"))
    assert {both.basis, free.basis, check.basis} == {Basis.CONFIRMED}
    assert dumps(loads(SECOND)) == SECOND


@pytest.mark.parametrize(
    ("old", "new", "lapsed"),
    [
        ("lift the fan out", "leave the fan in", [0]),
        ("remove(ann, fan_1)", "remove(ann, fan_2)", [0]),
        ("    do: unbolt(ann, fan_1)\n", "", [0]),
        ("Admire", "Start", [2]),
        ("not on(", "on(", [3]),
        ("high: 5", "high: 50", [3]),
        ("unit: mW", "unit: MW", [3]),
        ("verify:", "wait:", [3]),
        ("confirmed ", "confirmed 0", [0, 2, 3]),
        ("\n", "\r\n", []),
        (" ", "  ", []),
        (" and lift", "\n    | and lift", []),
        ("fan_1", "FAN_1", []),
        ("do: unbolt", "DO: Unbolt", []),
        ("reading: confirmed", "Reading: CONFIRMED", []),
        ("high: 5", "high: 5,0", []),
        ("é", "e\N{COMBINING ACUTE ACCENT}", []),
        ("by: ann", "by: ann\n    takes: 3 min", []),
    ],
)
def test_a_confirmation_lapses_only_if_the_words_or_their_reading_were_edited(old, new, lapsed):
    assert old in SECOND
    steps = loads(SECOND.replace(old, new)).steps
    assert [at for at in (0, 2, 3) if steps[at].basis is not Basis.CONFIRMED] == lapsed
    assert all(steps[at].basis is Basis.ASSUMED for at in lapsed)


@pytest.mark.parametrize(
    ("step", "cause"),
    [("- call:\n  do: a()\n  do: b()", "given twice"), ("- Stop\n  reading: sure", "or “confirmed”")],
)
def test_a_second_call_or_an_unknown_reading_is_refused(step, cause):
    with pytest.raises(FileError, match=cause):
        loads(f"Marshal procedure 2\n{step}\n")


TRICKY = [
    "",
    "_",
    "not",
    "IS",
    "every",
    "all of",
    "1",
    "-",
    "<=",
    "note:",
    "- x",
    '"',
    '"a"',
    "|",
    "\n",
    "\r",
    " ",
]
texts = st.lists(
    st.sampled_from([*TRICKY, "\xa0", "pump", "?x", ", ", "(", "\\", "#"]) | st.text(max_size=3), max_size=3
)
texts = texts.map("".join)
numbers = st.none() | st.floats(allow_nan=False, allow_infinity=False)
OPERATORS = ["and", "or", "not", "imply", "when", "=", "<", ">=", "+", "-", "*", "/", "at start", "#t"]


def few(items, most=3):
    return st.lists(items, max_size=most).map(tuple)


def around(inner):
    literals = st.builds(
        Literal, texts, st.sampled_from([NUMBER, "text", "urn:x"]), st.sampled_from(["", "en"])
    )
    terms = texts | literals | inner
    variables = few(st.builds(Parameter, texts, few(texts, 2)), 2)
    return (
        st.builds(Compound, st.sampled_from(OPERATORS), few(inner) | few(terms))
        | st.builds(Atom, texts, few(terms))
        | st.builds(Member, texts, terms)
        | st.builds(Quantified, st.sampled_from(["forall", "exists"]), variables, inner)
    )


atoms = st.builds(Atom, texts, few(texts, 2))
formulas = st.recursive(atoms, around, max_leaves=5)
stamps = st.builds(Stamp, texts, texts)


def steps_over(children):
    return any_steps(children).filter(lambda step: step.kind is not StepKind.CALL or len(step.links) < 2)


def any_steps(children):
    return st.builds(
        Step,
        st.sampled_from(StepKind),
        texts,
        few(st.builds(Link, texts, few(texts)), 2),
        st.none() | atoms,
        st.none() | st.integers(0, 99),
        st.none() | st.builds(Quantity, texts, texts, numbers, numbers, numbers, st.none() | atoms),
        texts,
        few(texts, 2),
        numbers,
        few(texts, 2),
        few(st.builds(Waiver, atoms, texts, stamps), 2),
        st.sampled_from(Basis),
        few(texts, 2),
        children,
    )


steps = few(steps_over(few(steps_over(st.just(())), 2)), 2)
choices = few(st.builds(Choice, texts, few(texts), few(texts)), 2)
procedures = st.builds(
    Procedure, texts, texts, choices, atoms, atoms, steps, st.integers(1, 99), st.none() | stamps
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(procedures)
def test_any_procedure_comes_back_whole(procedure):
    assert loads(dumps(procedure).encode().decode()) == procedure


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(formulas)
def test_any_condition_comes_back_whole(formula):
    assert loads(dumps(Procedure(goal=formula))).goal == formula


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").rstrip(),
        lambda text: text.replace("    ", "\t"),
        lambda text: text.replace("    ", "  "),
        lambda text: "\n\n" + text.replace("\n", " \t\n\n"),
        lambda text: text.replace("\n\n", "\n").replace("- ", "* "),
        lambda text: (
            text.replace("\n- repeat", "\n - REPEAT ").replace("by:", "BY :").replace("not r", "NOT r")
        ),
        lambda text: text.replace("172.5", "172,5").replace("5 min", "4 minutes 60s").replace("r, ?", "r,?"),
        lambda text: text.replace("    times: 3\n", "").replace("no note\n", "no note\n    times: 3\n"),
    ],
)
def test_what_editors_and_people_do_changes_nothing(edit):
    assert loads(edit(SAMPLE)) == HELD


@pytest.mark.parametrize(
    ("old", "new", "place", "cause"),
    [
        ("procedure 1", "procedure 3", (1, 1), "newer Marshal"),
        ("Marshal procedure 1\n", "", (1, 1), "begins with"),
        ("    by:", "    bye:", (20, 5), "Is it “by”"),
        ("?pump, _)", "?pump _)", (19, 32), "a comma or “\\)”"),
        ("not air_in(loop)", "not air_in", (31, 20), "a condition such as"),
        ("5 min", "5", (23, 12), "a duration"),
        ("172.5", "1,725", (36 + 1, 18), "1725 or 1.725"),
        ("    tool: ratchet_1", "    by: another", (21, 5), "twice"),
        ("revision: 3", "unit: m", (5, 1), "under “value:”"),
        ("- call:", "<<<<<<< HEAD", (42, 1), "merge conflict"),
        ("not air_in(loop)", "(" * 500, (31, 66), "levels of nesting"),
    ],
)
def test_a_fault_is_located(old, new, place, cause):
    with pytest.raises(FileError, match=cause) as caught:
        loads(SAMPLE.replace(old, new))
    assert (caught.value.line, caught.value.column) == place


@pytest.mark.parametrize(
    ("changed", "lines"),
    [
        (spliced(HELD, (0,), 0, [Step(text="First")]), ["+ - First"]),
        (
            replaced(HELD, (1,), structs.replace(HELD.steps[1], seconds=90)),
            ["-     takes: 5 min", "+     takes: 90 s"],
        ),
    ],
)
def test_one_change_is_one_line(changed, lines):
    diff = difflib.ndiff(dumps(HELD).splitlines(), dumps(changed).splitlines())
    assert [line for line in diff if line[0] in "+-" and line[1:].strip()] == lines


@pytest.mark.parametrize(
    "field", ["takes: 30 s-1 min", "value: T\n    low: −1,500", "value: T\n    low: 1_5"]
)
def test_a_range_or_a_doubtful_number_is_not_read_as_some_other_number(field):
    with pytest.raises(FileError, match=r"Expected a|could be"):
        loads(f"Marshal procedure 2\n- Wait\n    {field}")
