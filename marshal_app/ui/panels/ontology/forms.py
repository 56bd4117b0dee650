"""The forms that create, rename, move, merge and delete names, and say what that would affect."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from marshal_app.ui.panels.impact import ImpactPreview
from marshal_app.ui.panels.looks import SYMBOLS, filing
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.completion import CompletingField, SearchList
from marshal_app.ui.widgets.controls import boxed, delayed, field, frame, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.rows import listing, relist
from marshal_app.ui.widgets.text import Paragraph
from marshal_app.ui.widgets.theme import Tone
from marshal_core.authoring.fields import existing_name, rename_changes
from marshal_core.model.axiom_wording import axiom_sentence
from marshal_core.model.axioms import Axiom, Claim
from marshal_core.model.changes import Delete, MoveCategory, Recategorise
from marshal_core.model.deprecation import Deprecate, handover
from marshal_core.model.draft import Change, perform
from marshal_core.model.edits import DECLARED_IN, AnyTable, Edit, Table, combined
from marshal_core.model.errors import ChangeError
from marshal_core.model.labels import TermLabels, is_spelling
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref, legal_name
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import Merge
from marshal_core.model.substitution import Substitution

_NOUNS: dict[AnyTable, str] = {
    Table.CATEGORIES: "category",
    Table.INSTANCES: "instance",
    Table.PREDICATES: "predicate",
    Table.FACTS: "fact",
    Table.ACTIONS: "action",
    Table.RULES: "rule",
    Table.GOALS: "goal",
    Table.PROCEDURES: "procedure",
    Table.RUNS: "run",
    Table.NOTES: "definition",
    Table.AXIOMS: "axiom",
}
_LOOKS = {
    "removed": ("minus", Tone.BAD),
    "carried over": ("arrow-right", Tone.GOOD),
    "changed": ("pencil-simple", Tone.WARN),
}


def described(kind: Kind, names: Sequence[str]) -> str:
    """The one name in quotes, or else how many there are."""
    return f"“{names[0]}”" if len(names) == 1 else counted(len(names), kind)


def name_field(text: str = "", spell: Callable[[str], str] = legal_name) -> tuple[QLineEdit, QWidget]:
    """A field for a new name, in a box that shows how the files will spell it: perhaps as a code."""
    line, spelling = field("Name", text=text), Paragraph(" ", "muted")

    def respell(typed: str) -> None:
        typed = " ".join(typed.split())
        spelled = spell(typed)
        spelling.setText(f"In the files: {spelled}" if typed and spelled != typed else " ")

    line.textChanged.connect(respell)
    line.selectAll()
    return line, frame(section("Name", line, spelling))


def category_field(session: Session, name: str, hint: str, text: str = "") -> CompletingField:
    """A field that completes the name of a category."""
    categories = session.names[Kind.CATEGORY]
    line = CompletingField(name, categories.offers, hint)
    line.setText(categories.typed(text))
    return line


def rename(parent: QWidget, session: Session, ref: Ref) -> None:
    """Open the form that renames something, or changes only its label."""
    title = session.names.title(ref)
    form, (line, box) = Form(parent, f"Rename the {ref.kind}", "Rename"), name_field(title)
    # Others refer to a term by its identifier, which is there to outlast any label.
    keeping = QCheckBox("Keep its identifier, and change only the label")
    for spelling in box.findChildren(Paragraph):
        keeping.toggled.connect(spelling.setHidden)
    keeping.setChecked(coded := not is_spelling(title, ref.name))

    def commit() -> None:
        if line.text() != title or (coded and not keeping.isChecked()):
            changes = rename_changes(session.ontology, ref, line.text(), keep_name=keeping.isChecked())
            session.do(f"Rename “{ref.name}”", changes)

    note = Paragraph(f"Every use of “{ref.name}” will follow.", "muted")
    form.ask(note, box, *([keeping] if coded or ref in session.workspace.sources.iris else []), commit=commit)


def refile(
    session: Session, moving: NamesToMove, target: str | None, *, keep: bool = False
) -> tuple[str, list[Change]]:
    """A move's label and changes. Something with several categories leaves only those it was listed under."""
    ontology, changes = session.ontology, list[Change]()
    step = Recategorise if moving.kind is Kind.INSTANCE else MoveCategory
    for name in moving.names:
        leaving: tuple[str, ...] = () if keep else ontology.table(DECLARED_IN[moving.kind])[name]
        if moving.source in leaving:
            leaving = (moving.source,)
        elif moving.source:
            leaving = tuple(category for category in leaving if moving.source in ontology.supers(category))
        changes.append(step(name, leaving, (target,) if target else ()))
    what = described(moving.kind, moving.names)
    if target is None:
        return f"Take {what} out of its category", changes
    return f"Also file {what} under “{target}”" if keep else f"Move {what} to “{target}”", changes


def move(parent: QWidget, session: Session, moving: NamesToMove, *, keep: bool = False) -> None:
    """Open the form that moves names to a category or, with `keep`, files them there too."""
    verb = "File" if keep else "Move"
    what = session.names.spoken(described(moving.kind, moving.names))
    form = Form(parent, f"{verb} {what} {'under' if keep else 'to'}…", verb)
    finder = picker(form, session, Kind.CATEGORY, moving.names if moving.kind is Kind.CATEGORY else ())
    keeping = QCheckBox("Keep the present categories too")
    keeping.setChecked(keep)

    def refiling() -> tuple[str, list[Change]]:
        return refile(session, moving, picked(finder), keep=keeping.isChecked())

    impact = ImpactPreview(session, lambda: refiling()[1], finder.list.chosen, keeping.toggled)
    form.resize(520, 560)
    form.ask((finder, 1), keeping, impact, commit=lambda: session.do(*refiling()))


def merge(parent: QWidget, session: Session, kind: Kind, names: Sequence[str]) -> None:
    """Open the form that merges names into another."""
    form = Form(parent, session.names.spoken(f"Merge {described(kind, names)} into…"), "Merge", 620)
    finder = picker(form, session, kind, names if len(names) == 1 else (), names if len(names) > 1 else ())

    def changes() -> list[Change]:
        return [Merge(kind, name, picked(finder)) for name in names if name != picked(finder)]

    summary, lines = Paragraph(), listing("What this affects", [])

    def preview() -> None:
        try:
            text, cells = consequences(session.ontology, changes())
        except ChangeError as error:
            text, cells = str(error), []
        summary.setText(text)
        relist(lines, cells)

    pause = delayed(form, 120, preview)
    finder.list.chosen.connect(pause.start)
    form.finished.connect(pause.stop)
    preview()
    form.resize(620, 600)
    form.ask(
        (finder, 1),
        (section("What this affects", summary, (boxed(lines), 1)), 1),
        ImpactPreview(session, changes, finder.list.chosen),
        commit=lambda: session.do(f"Merge {described(kind, names)} into “{picked(finder)}”", changes()),
    )


def deprecate(parent: QWidget, session: Session, ref: Ref) -> None:
    """Open the form that deprecates a term, in favour of another or of none."""
    form = Form(parent, f"Deprecate “{session.names.title(ref)}”", "Deprecate")
    successor = CompletingField("In favour of", session.names[ref.kind].offers, "Nothing")
    what = "members and subcategories" if ref.kind is Kind.CATEGORY else "facts"
    moving = QCheckBox(f"Give its {what} to that one")
    moving.setChecked(True)
    moving.setEnabled(False)
    successor.textChanged.connect(lambda text: moving.setEnabled(bool(text.strip())))

    def commit() -> None:
        typed = successor.text().strip()
        name = existing_name(session.names, ref.kind, typed) if typed else None
        moves = handover(session.ontology, ref, (name,)) if name and moving.isChecked() else []
        session.do(f"Deprecate “{ref.name}”", [Deprecate(ref, name), *moves])

    note = Paragraph(
        "It stays in the files, so that references to it hold, and is no longer suggested.", "muted"
    )
    form.ask(note, section("In favour of", successor), moving, commit=commit)


def delete(parent: QWidget, session: Session, kind: Kind, names: Sequence[str]) -> None:
    """Show what deleting the names would affect, and delete them if the user agrees."""
    label = f"Delete {described(kind, names)}"
    changes = [Delete(kind, name) for name in names]
    try:
        summary, cells = consequences(session.ontology, changes)
    except ChangeError as error:
        session.warned.emit(session.names.spoken(str(error)))
        return
    form = Form(parent, f"{session.names.spoken(label)}?", "Delete", 620)
    lines = listing("What this affects", cells)
    lines.opened.connect(form.accept)
    form.resize(620, 480)
    impact = ImpactPreview(session, lambda: changes)
    form.ask(Paragraph(summary), (boxed(lines), 1), impact, commit=partial(session.do, label, changes))


def picker(
    form: Form, session: Session, kind: Kind, without: Sequence[str] = (), first: Sequence[str] = ()
) -> SearchList[str]:
    """A list to choose a name from, which confirms the form on Enter."""
    names, left_out = session.names[kind], set(without)

    def find(query: str) -> list[str]:
        found = names.best(query, 2000, lambda name: name not in left_out)
        return found if query.strip() else list(dict.fromkeys([*first, *found]))

    def cell(name: str) -> Cell:
        size = f"{session.names.sizes[name]:,}" if kind is Kind.CATEGORY else ""
        return Cell(
            names.title(name), SYMBOLS[kind], aside=filing(session, name) if kind is Kind.INSTANCE else size
        )

    finder = SearchList(f"Search for the {kind}", find, cell)
    finder.list.opened.connect(form.accept)
    return finder


def picked(finder: SearchList[str]) -> str:
    """The name that is chosen in a `picker`. Raises ChangeError if there is none."""
    if (name := finder.list.current()) is None:
        raise ChangeError("Choose one from the list.")
    return name


class NamesToMove(NamedTuple):
    """Instances or categories to move. `source` is the category that they were listed under, if any."""

    kind: Kind
    names: tuple[str, ...]
    source: str | None


def consequences(ontology: Ontology, changes: Sequence[Change]) -> tuple[str, list[Cell]]:
    """A summary, and a line for each thing affected. Raises ChangeError if the changes do not fit."""
    net = combined(perform(ontology.overlay(), changes))
    merged = Substitution({Ref(c.kind, c.name): c.into for c in changes if isinstance(c, Merge)})
    order = list(_NOUNS)
    real = [edit for edit in net if edit.table in _NOUNS and edit.before != edit.after]
    real = [edit for edit in real if not Table.AXIOMS.owns(edit) or _is_shown(edit)]
    real.sort(key=lambda edit: (order.index(edit.table), edit.after is not None))
    effects = [(edit, verb) for edit in real if (verb := _verb(edit, merged))]
    tally = Counter((_NOUNS[edit.table], verb) for edit, verb in effects)
    summary = ", ".join(f"{counted(count, noun)} {verb}" for (noun, verb), count in tally.items())
    labels = TermLabels(ontology.notes)
    return f"{summary}.", [_consequence_cell(ontology, edit, verb, labels) for edit, verb in effects]


def _is_shown(edit: Edit[Axiom, bool]) -> bool:
    """An axiom is listed as it stood."""
    return edit.after is None and edit.key.operator is not Claim.LABELS


def _verb(edit: Edit, merged: Substitution) -> str | None:
    # One that tells the two apart, as their disjointness does, cannot say so any more.
    if Table.AXIOMS.owns(edit) and len(refs := set(edit.key.refs)) > len(set(map(merged, refs))):
        return "changed" if merged(edit.key).tidied() else "removed"
    if merged.names and edit.table in (Table.FACTS, Table.RULES, Table.GOALS, Table.NOTES, Table.AXIOMS):
        # Each goes under the old name and comes back under the new one, so nothing is lost.
        return "carried over" if edit.after is None else None
    return "removed" if edit.after is None else "changed"


def _consequence_cell(ontology: Ontology, edit: Edit, verb: str, labels: TermLabels) -> Cell:
    text = edit.key.name if Table.NOTES.owns(edit) else str(edit.key)
    if edit.table in (Table.RULES, Table.GOALS):
        text = "One that mentions it"
    elif Table.AXIOMS.owns(edit):
        text = axiom_sentence(ontology, edit.key)
    elif (Table.CATEGORIES.owns(edit) or Table.INSTANCES.owns(edit)) and verb == "changed":
        text += f" goes under {', '.join(edit.after or ()) or 'no category'}"
    symbol, tone = _LOOKS[verb]
    return Cell(labels.spoken(text), symbol, symbol_tone=tone, aside=f"{_NOUNS[edit.table]} {verb}")
