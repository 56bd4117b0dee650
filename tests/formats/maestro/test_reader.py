import re

import pytest
from hypothesis import assume, given, settings, strategies as st
from yaml import safe_dump

from marshal_core.formats.maestro.reader import read_maestro
from marshal_core.model.errors import FileError
from marshal_core.model.procedures import StepKind, outline, spans_of
from marshal_core.model.spans import Span, Style
from marshal_core.workspace.adopting import collect
from marshal_core.workspace.workspace import Workspace
from tests.helpers.pictures import png

MAIN = """procedure_name: Fan swap
actors:
  - role: EV1
    name: Ada
tasks:
  - file: out.yml
    roles: {lead: EV1, mate: EV2}
    color: red
"""
TASK = """title: Go out
duration: 01:05
steps:
  # Both at once.
  - simo:
      lead:
        - step: Clip the '''RED''' hook to bolt #3
          title: Tethers
          warning: Stay \uf0b3 2 ft away
          checkboxes: ['{{CHECK}} Gate shut', No]
        - step: Call {{role:mate}}
          duration: {minutes: 2}
          images: [hook.png, ../../private.png]
      mate: Hold the hatch
      mate: 1.10
  - lead + mate:
      - caution: [Sharp, Hot]
      - step: Undo the bolt
        pgt.set: B7, CCW2
"""


def lines(procedure):
    return [
        "-" * (len(place) - 1) + "|".join(str(part) for part in (s.kind, s.actor, s.text, s.seconds) if part)
        for place, s in outline(procedure.steps)
    ]


@pytest.fixture
def project(tmp_path):
    files = {"procedures/eva.yml": MAIN.encode(), "tasks/out.yml": TASK.encode(), "images/hook.png": png()}
    for name, data in {**files, "../private.png": png(5)}.items():
        (path := tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return tmp_path / "project"


def test_a_procedure_with_its_task(project):
    procedures, left_out, pictures = read_maestro(project / "procedures/eva.yml")
    assert procedures["eva"].title == "Fan swap"
    assert lines(procedures["eva"]) == [
        "prose|EV1: Ada",
        "heading|Go out|3900.0",
        "-parallel",
        "--heading|EV1|Tethers",
        "---warning|Stay ≥ 2 ft away",
        "---text|Clip the RED hook to bolt.",
        "----text|✓ Gate shut",
        "----text|No",
        "---text|Call EV2|120.0",
        "--text|EV2|Hold the hatch",
        "--text|EV2|1.10",
        "-caution|EV1 + EV2|Sharp",
        "-caution|EV1 + EV2|Hot",
        "-text|EV1 + EV2|Undo the bolt",
        "--text|pgt.set: B7, CCW2",
    ]
    assert spans_of(procedures["eva"].step((1, 0, 0, 1)))[1] == Span("RED", Style.BOLD)
    assert [pictures[name] for name in procedures["eva"].step((1, 0, 0, 2)).pictures] == [png()]
    assert left_out == [
        "Left out: “color: red” in line 8 of eva.yml.",
        "Left out: the comment “3” in line 7 of out.yml.",
        "Left out: lines of comments in out.yml (1).",
        "Left out: a picture. ../../private.png is neither beside eva.yml nor in the project's images.",
    ]


def test_a_folders_tasks_come_once_and_a_procedure_without_one_is_refused(project, tmp_path):
    workspace = Workspace.unwritten(tmp_path / "new")
    found = collect(workspace, [project])
    assert ([new.name for new in found.procedures], found.refused) == (["eva"], {})
    workspace.history.do(found.label, found.changes)
    workspace.save()
    assert Workspace.open([tmp_path / "new"]).ontology.procedures == {"eva": found.procedures[0].procedure}
    (project / "tasks/out.yml").unlink()
    with pytest.raises(FileError, match=r"out\.yml is neither"):
        collect(workspace, [project / "procedures/eva.yml"])


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("jobs:\n  test:\n    steps: [run]", "only as a Maestro procedure"),
        ("", "only as a Maestro procedure"),
        ("steps:\n\t- a", "not tabs"),
        ("title: [", ":2:1: This is not YAML"),
        ("procedure_name: a\ntasks: [{file: job.yml}]", "only as a Maestro procedure"),
        ("procedure_name: a\ntasks: [{url: b}]", "names no file"),
        ("title: a\nsteps: &s [*s]", "levels"),
        ("[" * 500, "levels"),
        (BOMB, "values"),
    ],
    ids=lambda text: text[:20],
)
def test_other_yaml_is_refused(tmp_path, text, cause):
    (path := tmp_path / "job.yml").write_text(text, "utf-8")
    with pytest.raises(FileError, match=cause):
        read_maestro(path)


KEYS = st.sampled_from(
    ["simo", "EV1", "step", "title", "warning", "substeps", "checkboxes", "duration", "odd"]
)
SHAPES = st.recursive(st.just("?"), lambda s: st.lists(s, max_size=3) | st.dictionaries(KEYS, s, max_size=3))


@settings(max_examples=150)
@given(st.lists(SHAPES, min_size=1, max_size=3))
def test_every_value_of_any_shape_is_kept_or_told(tmp_path_factory, rows):
    first, *rest = safe_dump({"title": "Job", "steps": ["Go", *rows]}).split("'?'")
    (path := tmp_path_factory.getbasetemp() / "any.yml").write_text(
        first + "".join(f"w{n}x{part}" for n, part in enumerate(rest)), "utf-8"
    )
    procedures, left_out, _ = read_maestro(path)
    steps = [step for _, step in outline(procedures["any"].steps)]
    assume("…" not in "".join(left_out))  # A long passage is told by its opening.
    found = re.findall(r"w(\d+)x", " ".join([*(step.text for step in steps), *left_out]))
    assert {*map(int, found)} == {*range(len(rest))}
    assert all(step.text or step.kind is StepKind.PARALLEL for step in steps)
