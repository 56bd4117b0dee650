"""Opening the action form from the Ontology screen and from a step."""

from __future__ import annotations

from msgspec import structs
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.actions.form import ActionForm
from marshal_app.ui.panels.checking.section import step_at
from marshal_app.ui.session.caret import Caret
from marshal_app.ui.session.session import Session
from marshal_core.model.changes import SetProcedure
from marshal_core.model.draft import Change
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import Action
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.procedures import Link, Procedure, Step, StepKind, arguments_of, replaced, targets_of
from marshal_core.model.records import Origin
from marshal_core.workspace.stamps import stamp


def new_action(parent: QWidget, session: Session) -> None:
    if name := ActionForm(parent, session).show_form():
        session.reveal(Ref(Kind.ACTION, name))


def edit_action(parent: QWidget, session: Session, name: str) -> None:
    session.settling.emit()
    if name in session.ontology.actions:
        ActionForm(parent, session, name).show_form()


def step_at_caret(session: Session) -> Step | None:
    """The step that the author is at, if it could be an action."""
    if isinstance(caret := session.subject, Caret) and caret.procedure in session.ontology.procedures:
        step = step_at(session.ontology.procedures[caret.procedure], caret.place)
        return step if step and step.kind in (StepKind.TEXT, StepKind.ACTION) else None
    return None


def action_at_caret(session: Session) -> str:
    step = step_at_caret(session)
    return next((name for name in (targets_of(step) if step else ()) if name in session.ontology.actions), "")


def new_action_from_step(parent: QWidget, session: Session) -> None:
    """The form starts with the step's verb and the things that it names, and the step takes the action."""
    session.settling.emit()
    caret, step, desk = session.subject, step_at_caret(session), session.desk
    if not (isinstance(caret, Caret) and step and (place := caret.place)):
        return
    procedure = session.ontology.procedures[caret.procedure]
    reading = desk.linker.link(step.text, procedure, place, desk.world)
    said = (span.ref.name for span in reading.spans if span.ref.kind is Kind.INSTANCE)
    things = {
        name: _categories(session, procedure, name) for name in (step.actor, *said, *arguments_of(step))
    }
    named = [name for name, categories in things.items() if categories is not None]
    form = ActionForm(parent, session, start=Action(tuple(Parameter("", things[n] or ()) for n in named)))
    arguments = dict(zip(form.roles.roles, named, strict=True))
    verbs = (word.text.lower() for word in reading.unknown if word.kind is Kind.ACTION)
    form.name.setText(next(verbs, " ".join(words(step.text)[:1])))
    form.name.selectAll()
    form.origin = Origin(stamp(), caret.procedure)

    def link(action: str) -> list[Change]:
        given = tuple(arguments.get(role, "") for role in form.roles.roles)
        linked = structs.replace(step, kind=StepKind.ACTION, links=(Link(action, given),), waivers=())
        return [SetProcedure(caret.procedure, replaced(procedure, place, linked))]

    form.afterwards = link
    form.show_form()


def _categories(session: Session, procedure: Procedure, name: str) -> tuple[str, ...] | None:
    """None for an actor who is only words."""
    choice = next((choice for choice in procedure.parameters if choice.name == name), None)
    if choice and (choice.categories or not choice.options):
        return choice.categories
    filed = session.ontology.instances.get(choice.options[0] if choice else name)
    return filed and filed[:1]
