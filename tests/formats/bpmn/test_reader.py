import random
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings, strategies as st

from marshal_core.formats.bpmn.elements import MODEL
from marshal_core.formats.bpmn.flowchart import END, Branching, FlowNode, structured
from marshal_core.formats.bpmn.reader import read_bpmn
from marshal_core.formats.bpmn.writer import write_bpmn
from marshal_core.model.errors import FileError
from marshal_core.model.procedures import Procedure, Step, StepKind, outline
from tests.helpers.worlds import world


def read(tmp_path, body, flows=""):
    arrows = (flow.split(">") for flow in flows.split())
    body += "".join(
        f'<sequenceFlow sourceRef="{a}" targetRef="{b}" name="{"".join(n)}"/>' for a, b, *n in arrows
    )
    (path := tmp_path / "job.bpmn").write_text(
        f'<definitions xmlns="{MODEL}"><process id="p">{body}</process></definitions>', "utf-8"
    )
    return read_bpmn(path)


def lines(procedure):
    return [f"{'  ' * (len(place) - 1)}{step.kind}: {step.text}" for place, step in outline(procedure.steps)]


def test_gateways_become_branches_and_loops(tmp_path):
    tasks = "".join(f'<task id="{name}" name="{name}"/>' for name in ("fill", "seal", "vent", "log"))
    questions = {"g": "Full?", "h": "Tight?", "m": ""}
    gateways = "".join(f'<exclusiveGateway id="{key}" name="{name}"/>' for key, name in questions.items())
    found = read(
        tmp_path, tasks + gateways, "fill>g g>fill>no g>h>yes h>seal>yes h>vent>no seal>m vent>m m>log"
    )
    assert lines(found.procedures["job"]) == [
        "repeat: Repeat until Full: yes",
        "  text: fill",
        "if: If Tight: yes",
        "  text: seal",
        "else: Otherwise (no)",
        "  text: vent",
        "text: log",
    ]


def test_a_beginners_diagram_opens_and_what_is_left_out_is_told(tmp_path):
    found = read(tmp_path, '<task id="a"/><task name="stray"/><textAnnotation id="n"/>', "a>nowhere a>a")
    assert {"(unnamed step)", "stray"} <= {step.text for _, step in outline(found.procedures["job"].steps)}
    assert found.left_out == [
        "Left out: annotations that are attached to no step (1).",
        "Left out: arrows that are not connected at both ends (1).",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<a>\n<b></a>", ":2:6: This is not XML"),
        ("<html/>", "not a BPMN"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "entities"),
    ],
)
def test_other_files_are_refused(tmp_path, text, cause):
    (path := tmp_path / "job.bpmn").write_text(text, "utf-8")
    with pytest.raises(FileError, match=cause):
        read_bpmn(path)


def successors(steps, after, found):
    """What can come first in the steps, noting on the way what can follow each task."""
    otherwise = None
    for step in reversed(steps):
        if step.kind is StepKind.ELSE:
            otherwise = successors(step.children, after, found)
        elif step.kind is StepKind.IF:
            after, otherwise = successors(step.children, after, found) | (otherwise or after), None
        elif step.kind is StepKind.REPEAT:
            after = successors(step.children, after | successors(step.children, after, {}), found)
        elif step.text.startswith("Go to"):
            after = {step.text[7:-1]}
        elif step == END:
            after = {"end"}
        elif step.text == "Separately":
            successors(step.children, after := {"end"}, found)
        else:
            found[step.text], after = after, {step.text}
    return after


@settings(max_examples=400)
@given(st.integers())
def test_any_chart_of_choices_keeps_each_task_once_and_the_ways_between_them(seed):
    rng = random.Random(seed)
    names = [f"t{n}" for n in range(rng.randrange(2, 12))]
    boxes = {}
    for place, name in enumerate(names):
        targets = rng.sample(names if rng.random() < 0.2 else names[place + 1 :] or names, 1)
        targets = (
            {*targets, *names[place + 1 : place + rng.randrange(1, 3)]} if rng.random() < 0.85 else set()
        )
        boxes[name] = FlowNode(
            name, [Step(text=name)], Branching.ONE, place == 0, [(t, "") for t in sorted(targets)]
        )
    steps = structured(boxes)
    assert sorted(step.text for _, step in outline(steps) if step.text in boxes) == sorted(names)
    successors(steps, {"end"}, found := {})
    assert found == {name: {target for target, _ in box.exits} or {"end"} for name, box in boxes.items()}


def test_an_export_comes_back_with_its_structure_and_draws_every_node(tmp_path):
    steps = (
        Step(StepKind.CAUTION, "Hot <b>&</b> wet"),
        Step(text="Open", actor="ev1", tools=("wrench",), children=(Step(text="Unlatch"), Step(text="Lift"))),
        Step(StepKind.IF, "If dirty", children=(Step(text="Wipe"),)),
        Step(StepKind.ELSE, children=(Step(StepKind.WAIT, "Wait to dry", seconds=90),)),
        Step(StepKind.PARALLEL, children=(Step(text="Hold", actor="ev1"), Step(text="Bolt", actor="ev2"))),
        Step(StepKind.REPEAT, "Torque", times=3, children=(Step(text="Turn"),)),
    )
    (path := tmp_path / "job.bpmn").write_bytes(write_bpmn(world(), Procedure("Swap", "Why", steps=steps)))
    back = read_bpmn(path).procedures["job"]
    assert (back.title, back.purpose, back.steps[:2], back.steps[4:]) == ("Swap", "Why", steps[:2], steps[4:])
    assert [(s.kind, s.children) for s in back.steps[2:4]] == [(s.kind, s.children) for s in steps[2:4]]
    elements = list(fromstring(path.read_bytes()).iter())
    drawn = {element.get("bpmnElement") for element in elements}
    assert drawn >= {
        e.get("id") for e in elements if e.tag.endswith(("task", "Gateway", "Event", "Flow", "}lane"))
    }


def test_a_caution_before_an_otherwise_leaves_it_a_branch_and_a_short_wait_keeps_its_time(tmp_path):
    caution, wait = Step(StepKind.CAUTION, "Hot"), Step(StepKind.WAIT, "Wait a little", seconds=0.5)
    steps = (
        Step(StepKind.IF, "If dirty", children=(Step(text="Wipe"),)),
        caution,
        Step(StepKind.ELSE, children=(wait,)),
    )
    (path := tmp_path / "job.bpmn").write_bytes(write_bpmn(world(), Procedure(steps=steps)))
    assert [(step.kind, step.children) for step in read_bpmn(path).procedures["job"].steps] == [
        (StepKind.IF, steps[0].children),
        (StepKind.ELSE, (caution, wait)),
    ]


def test_a_step_that_inherits_its_actor_is_in_that_actors_lane():
    steps = (Step(text="Open", actor="ev1", children=(Step(text="Unlatch"), Step(text="Lift", actor="ev2"))),)
    (part,) = fromstring(write_bpmn(world(), Procedure(steps=steps))).iterfind(".//{*}subProcess")
    names = {task.get("id"): task.get("name") for task in part.iterfind("{*}task")}
    lanes = {
        names[node.text]: lane.get("name").lower().replace(" ", "")
        for lane in part.iterfind("{*}laneSet/{*}lane")
        for node in lane
        if node.text in names
    }
    assert lanes == {"Unlatch": "ev1", "Lift": "ev2"}
