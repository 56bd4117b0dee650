"""Starting, importing, stopping and deleting runs."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import islice
from pathlib import Path

from msgspec import structs
from PySide6.QtWidgets import QComboBox, QFileDialog, QWidget

from marshal_app.ui.panels.procedures.captions import role_title
from marshal_app.ui.panels.procedures.parameters import offered, spelled
from marshal_app.ui.panels.review.looks import STATES
from marshal_app.ui.session.selection import RunSelection
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.completion import CompletingField, SearchList
from marshal_app.ui.widgets.controls import Part, choice, field, section
from marshal_app.ui.widgets.dialogs import Form, run_with_progress
from marshal_app.ui.widgets.sentences import icon_line
from marshal_app.ui.widgets.text import Paragraph
from marshal_core.authoring.runs import Importer, begin, named_runs
from marshal_core.model.assessment import headline, unwaived
from marshal_core.model.drift import SetRun
from marshal_core.model.editions import edition
from marshal_core.model.errors import MarshalError
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import TRUE, conjuncts, ground
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind
from marshal_core.model.procedures import Step, arguments_of, fields_asked
from marshal_core.model.runs import Ending, Run
from marshal_core.simulation import MOST_BINDINGS, State, assess, choices, holds, options
from marshal_core.text.grammar import capitalised
from marshal_core.text.name_index import matches
from marshal_core.text.wording import categories_text, condition_text
from marshal_core.workspace import stamp, world_of


def choose_and_start(parent: QWidget, session: Session) -> None:
    """Ask which procedure to run, and then `start` it."""
    procedures = session.ontology.procedures
    titles = {name: session.titles(name) for name in procedures}

    def find(query: str) -> list[str]:
        return sorted(
            (name for name, title in titles.items() if matches(query, title)), key=titles.__getitem__
        )

    def commit() -> None:
        if finder.list.current() is None:
            raise MarshalError("Choose a procedure from the list.")

    form = Form(parent, "Which procedure do you want to run?", "Next")
    finder = SearchList(
        "Search for the procedure",
        find,
        lambda n: Cell(titles[n], "list-numbers", aside=session.checks.standing(n).state.capitalize()),
    )
    finder.list.opened.connect(form.accept)
    form.resize(560, 480)
    if form.ask((finder, 1), commit=commit) and (name := finder.list.current()):
        start(parent, session, name)


def start(parent: QWidget, session: Session, name: str) -> None:
    """Show what is about to be run, and ask for its parameters."""
    ontology, used = session.ontology, edition(session.ontology, name)
    world = session.checks.world.over(used.ontology)
    procedure, title = used.procedure, session.titles(name)
    usual = next(choices(world, procedure), None) or {}
    boxes = {
        p.name: _box(session, p.name, options(world, p), usual.get(p.name, "")) for p in procedure.parameters
    }
    lines = {asked: field(asked) for asked in fields_asked(used.content.procedures)}
    assumed = Paragraph()

    def chosen() -> dict[str, str]:
        return {parameter: box.currentData() or "" for parameter, box in boxes.items()}

    def show_start() -> None:
        said = []
        for part in conjuncts(ground(procedure.start, chosen())):
            denied = " (the ontology says otherwise)" if holds(State(world), part, {}) is False else ""
            said.append(f"•  {capitalised(condition_text(ontology, part))}{denied}")
        assumed.setText("\n".join(said))

    def follow(parameter: str) -> None:
        """Keep the later choices fitting: another pump has another breaker."""
        names, now = list(boxes), chosen()
        earlier = names[: names.index(parameter) + 1]
        ways = islice(filter(None, choices(world, procedure)), MOST_BINDINGS)
        fitting = [way for way in ways if all(way.get(name) == now[name] for name in earlier)]
        if fitting and now not in fitting:
            for name, instance in fitting[0].items():
                boxes[name].setCurrentIndex(boxes[name].findData(instance))
        show_start()

    def commit() -> None:
        fields = {asked: line.text() for asked, line in lines.items()}
        if empty := next((line for line in lines.values() if not line.text().strip()), None):
            empty.setFocus()
        run = begin(session.checks.world, name, chosen(), stamp(), fields)
        _add(session, f"Start a run of “{title}”", [(name, run)])

    for parameter, box in boxes.items():
        box.activated.connect(lambda _, parameter=parameter: follow(parameter))
    show_start()
    status = f"Revision {procedure.revision} · {used.statement}"
    parts: list[Part] = [icon_line(*STATES[used.state], status, "strong", " ".join(used.remarks))]
    parts += [Paragraph(procedure.purpose, "muted")] if procedure.purpose else []
    assessment = assess(world, procedure)
    parts.append(Paragraph(f"{headline(assessment)}.", "error" if unwaived(assessment) else "muted"))
    parts += [section(asked, line) for asked, line in lines.items()]
    parts += [section(box.accessibleName(), box) for box in boxes.values()]
    parts += [section("Make sure before you start", assumed)] if procedure.start != TRUE else []
    form = Form(parent, f"Run “{title}”", "Start the run", 520)
    taken = set(ontology.runs)
    if form.ask(*parts, commit=commit):
        _reveal_new(session, taken)


def import_plans(parent: QWidget, session: Session) -> None:
    """Ask for plan files, and add each as a run."""
    paths = [Path(path) for path in QFileDialog.getOpenFileNames(parent, "Import plans as runs", "", "")[0]]
    if not paths:
        return
    importer = Importer(world_of(session.workspace), stamp())
    runs, faults = run_with_progress(parent, "Reading the plans", lambda: importer.read_all(paths))
    if runs:
        taken = set(session.ontology.runs)
        _add(session, f"Import {counted(len(runs), 'run')}", ((path.stem, run) for path, run in runs.items()))
        _reveal_new(session, taken)
    if faults:
        causes = (f"{fault.path.name}: {fault.cause}" for fault in faults)
        session.warned.emit("\n".join([f"{counted(len(faults), 'file')} could not be imported.", *causes]))


def stop(parent: QWidget, session: Session, name: str) -> None:
    """Ask why, and stop a run."""
    reason = field("Why it was stopped", "Why (optional)")

    def commit() -> None:
        run = structs.replace(
            session.ontology.runs[name], ending=Ending.STOPPED, remark=reason.text().strip()
        )
        session.do("Stop the run", [SetRun(name, run)])

    note = Paragraph("What was done stays on record, and you can resume the run later, or sign it as it is.")
    Form(parent, "Stop this run?", "Stop the run").ask(note, reason, commit=commit)


def other_arguments(parent: QWidget, session: Session, step: Step) -> tuple[str, ...] | None:
    """What a step was really done with. Anything may be named, since it may be the model that is wrong."""
    name_index, used = session.names, list[str]()
    lines = [
        _instance_field(session, parameter, name)
        for link in step.links
        for parameter, name in zip(
            session.ontology.actions[link.target].parameters, link.arguments, strict=True
        )
    ]

    def commit() -> None:
        used.clear()
        for line, written in zip(lines, arguments_of(step), strict=True):
            name = name_index[Kind.INSTANCE].resolve(text := line.text().strip())
            if name is None and text != (written and spelled(name_index, Kind.INSTANCE, written)):
                raise MarshalError(f"There is no instance called “{text}”.")
            used.append(name or written)

    form = Form(parent, "What is it really done with?", "Use these")
    for line in lines:
        line.entered.connect(form.accept)
    parts = (section(line.accessibleName(), line) for line in lines)
    return tuple(used) if form.ask(*parts, commit=commit) else None


def _instance_field(session: Session, parameter: Parameter, written: str) -> CompletingField:
    """Those of the parameter's categories are offered first."""
    name_index, fitting = session.names, session.checks.world.instances(parameter.categories)

    def offers(text: str) -> list[str]:
        others = name_index[Kind.INSTANCE].best(text)
        return offered(name_index, Kind.INSTANCE, [*fitting, *others], text, written)

    hint = f"Any {categories_text(session.ontology, parameter.categories)}"
    line = CompletingField(capitalised(role_title(parameter.name)), offers, hint)
    line.setText(written and spelled(name_index, Kind.INSTANCE, written))
    line.selectAll()
    return line


def _box(session: Session, parameter: str, names: Collection[str], chosen: str) -> QComboBox:
    box = choice(capitalised(role_title(parameter)))
    box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for name in names:
        box.addItem(session.checks.named(name), name)
    box.setCurrentIndex(max(box.findData(chosen), 0))
    return box


def _add(session: Session, label: str, runs: Iterable[tuple[str, Run]]) -> None:
    session.do(label, named_runs(runs, (*session.ontology.runs, *session.workspace.run_files.faults)))


def _reveal_new(session: Session, taken: set[str]) -> None:
    session.reveal(RunSelection(min(session.ontology.runs.keys() - taken)))
