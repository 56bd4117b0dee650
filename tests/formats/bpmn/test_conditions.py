"""Conditions, loops and ends, as BPMN defines them."""

from xml.etree.ElementTree import fromstring

import pytest

from marshal_core.authoring.reading.linker import Linker
from marshal_core.formats.bpmn.elements import MODEL
from marshal_core.formats.bpmn.reader import read_bpmn
from marshal_core.formats.bpmn.writer import write_bpmn
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Step, StepKind, outline
from tests.helpers.documents import sketch


def flows(written):
    """From "a>b a>c?leaks". The ends that are capitalised are tasks."""
    xml, tasks = "", {}
    for flow in written.split():
        ends, _, condition = flow.partition("?")
        a, b = ends.split(">")
        tasks |= {name: f'<task id="{name}" name="{name}"/>' for name in (a, b) if name.istitle()}
        xml += f'<sequenceFlow id="{a}{b}" sourceRef="{a}" targetRef="{b}">'
        xml += f"<conditionExpression>${{{condition}}}</conditionExpression></sequenceFlow>"
    return "".join(tasks.values()) + xml


@pytest.fixture
def read(tmp_path):
    def steps(body):
        (path := tmp_path / "job.bpmn").write_text(
            f'<definitions xmlns="{MODEL}"><process id="p">{body}</process></definitions>', "utf-8"
        )
        return Linker(Ontology()).link_all(read_bpmn(path).procedures["job"]).steps

    return steps


@pytest.mark.parametrize("tag", ["task", "exclusiveGateway", "inclusiveGateway"])
@pytest.mark.parametrize(
    ("arrows", "expected"),
    [
        ("t>Ship t>Scrap?leaks Ship>Sign Scrap>Sign", "if: If leaks|-Scrap|else: Otherwise|-Ship|Sign"),
        ("t>Ship t>Sign?leaks Ship>Sign", "if: Unless leaks|-Ship|Sign"),
        (
            "t>Ship t>Mend?bent t>Scrap?leaks Ship>Sign Mend>Sign Scrap>Sign",
            "if: If bent|-Mend|if: If leaks|-Scrap|if: Unless bent, or leaks|-Ship|Sign",
        ),
        ("t>Ship t>Scrap?leaks Scrap>Sign", "if: If leaks|-Scrap|-Sign|-End here|Ship"),
        ("t>Vent?high Vent>Sign", "if: If high|-Vent|-Sign"),
    ],
)
def test_a_conditional_arrow_is_taken_only_then_and_the_default_only_otherwise(read, tag, arrows, expected):
    lines = sketch(read(f'<{tag} id="t" default="tShip"/>{flows(arrows)}'))
    assert "|".join(line for line in lines if line != "(unnamed step)") == expected


def test_an_arrow_without_a_condition_is_always_taken_beside_one_that_has(read):
    assert sketch(read(flows("Test>Sign Test>Scrap?leaks"))) == [
        "Test",
        "parallel: ",
        "-Sign",
        "-if: If leaks",
        "--Scrap",
    ]


def test_conditions_that_may_both_hold_do_not_end_one_another(read):
    steps = read('<inclusiveGateway id="g"/>' + flows("g>Mend?bent g>Dry?wet Dry>Sign"))
    assert sketch(steps) == ["if: If bent", "-Mend", "if: If wet", "-Dry", "-Sign"]


def test_a_loop_that_leaves_by_default_goes_on_while_its_condition_holds(read):
    steps = read(
        '<startEvent id="s"/><exclusiveGateway id="g" default="gPour"/>'
        + flows("s>Stir Stir>g g>Stir?lumpy g>Pour")
    )
    assert sketch(steps) == ["repeat: Repeat while lumpy", "-Stir", "Pour"]


@pytest.mark.parametrize(
    ("kind", "attributes", "parts", "expected", "times"),
    [
        (
            "standard",
            'testBefore="true"',
            {"loopCondition": "lumpy"},
            "if: If lumpy|-repeat: Repeat while lumpy|--Stir",
            None,
        ),
        (
            "standard",
            'loopMaximum="10"',
            {"loopCondition": "lumpy"},
            "repeat: Repeat while lumpy, at most 10 times|-Stir",
            None,
        ),
        ("standard", 'loopMaximum="10"', {}, "repeat: Repeat as needed, at most 10 times|-Stir", None),
        ("multiInstance", "", {"loopCardinality": "3"}, "repeat: Repeat 3 times|-Stir", 3),
        (
            "multiInstance",
            "",
            {"loopCardinality": "3", "completionCondition": "smooth"},
            "repeat: Repeat until smooth, at most 3 times|-Stir",
            None,
        ),
    ],
)
def test_a_loop_keeps_its_condition_and_a_cap_is_no_count(read, kind, attributes, parts, expected, times):
    inner, tag = (
        "".join(f"<{tag}>{text}</{tag}>" for tag, text in parts.items()),
        f"{kind}LoopCharacteristics",
    )
    steps = read(f'<task name="Stir"><{tag} {attributes}>{inner}</{tag}></task>')
    assert "|".join(sketch(steps)) == expected
    assert [step.times for _, step in outline(steps) if step.kind is StepKind.REPEAT] == [times]


@pytest.mark.parametrize("order", [1, -1])
def test_a_subprocess_that_ends_well_goes_on_and_one_that_fails_is_caught(read, order):
    ways = " ".join(["g>bad?bubbles", "g>early?skipped", "g>Rinse?soapy", "Rinse>Dry"][::order])
    ends = '<endEvent id="early"/><endEvent id="bad"><errorEventDefinition/></endEvent>'
    lines = sketch(
        read(
            f'<subProcess id="u" name="Trial"><exclusiveGateway id="g"/>{ends}{flows(ways)}</subProcess>'
            '<boundaryEvent id="k" name="Failed" attachedToRef="u"><errorEventDefinition/></boundaryEvent>'
            + flows("u>Pressurise k>Tag")
        )
    )
    assert lines[lines.index("-if: If bubbles") + 1] == "--Break off “Trial”: Failed"
    assert lines[lines.index("-if: If skipped") + 1] == "--Skip the rest of “Trial”"
    assert lines[6:] == ["-Rinse", "-Dry", "if: If, meanwhile: Failed", "-Tag", "-End here", "Pressurise"]


def test_an_event_that_does_not_interrupt_keeps_its_time_and_ends_nothing(read):
    timer = "<timerEventDefinition><timeDuration>PT2H</timeDuration></timerEventDefinition>"
    event = '<boundaryEvent id="k" name="Late" attachedToRef="Cure" cancelActivity="false">'
    event += f"{timer}</boundaryEvent>"
    assert sketch(read(event + flows("Cure>Sand k>Phone"))) == [
        "Cure",
        "if: If, meanwhile: Late (2 h) (the work goes on)",
        "-Phone",
        "Sand",
    ]


@pytest.mark.parametrize(
    ("written", "seconds"),
    [("PT0,5H", 1800), ("PT0.5H", 1800), ("P1DT1M", 86460), ("P2W", 1209600), ("P1M", None)],
)
def test_durations(read, written, seconds):
    timer = f"<timerEventDefinition><timeDuration>{written}</timeDuration></timerEventDefinition>"
    (step,) = read(f"<intermediateCatchEvent>{timer}</intermediateCatchEvent>")
    assert (step.seconds, written in step.text) == (seconds, seconds is None)


def test_each_node_of_an_export_names_its_arrows_first():
    choice = Step(StepKind.IF, "If wet", children=(Step(text="Dry", tools=("rag",)),))
    root = fromstring(write_bpmn(Ontology(), Procedure(steps=(Step(text="Part", children=(choice,)),))))
    arrows = list(root.iter(f"{{{MODEL}}}sequenceFlow"))
    assert len(arrows) == 7
    for node in (element for element in root.iter() if element.get("id")):
        expected = [
            (f"{{{MODEL}}}{tag}", arrow.get("id"))
            for tag, end in (("incoming", "targetRef"), ("outgoing", "sourceRef"))
            for arrow in arrows
            if arrow.get(end) == node.get("id")
        ]
        assert [(child.tag, child.text) for child in node[: len(expected)]] == expected
