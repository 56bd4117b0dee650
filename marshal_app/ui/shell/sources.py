"""The controls for a workspace's source files: which problem is open, which files are edited, and labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import Part, choice, column, row, scrolling, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.text import Label, Paragraph, no_mnemonic
from marshal_app.ui.widgets.theme import XS, M
from marshal_core.formats.side_files import side_paths
from marshal_core.model.changes import SetEditing
from marshal_core.model.records import Editing
from marshal_core.workspace import Workspace, languages


class ProblemSwitch(QWidget):
    """The choice among a domain's problems. It hides while there is only one."""

    def __init__(self, open_paths: Callable[[Sequence[Path]], None]) -> None:
        super().__init__()
        self._open, self.box = open_paths, choice("Problem")
        self._workspace: Workspace | None = None
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.box.setToolTip("Each problem is a world of its own. They share the domain.")
        self.setLayout(row(Label("Problem", "muted"), self.box, margin=(M, 0)))
        self.box.activated.connect(self._switch)

    def follow(self, workspace: Workspace | None) -> None:
        self._workspace, problems = workspace, workspace.problems if workspace else []
        stems = Counter(path.stem for path in problems)
        self.box.clear()
        self.box.addItems([p.stem if stems[p.stem] == 1 else f"{p.parent.name}/{p.stem}" for p in problems])
        opened = [at for at, path in enumerate(problems) if workspace and path in workspace.paths]
        self.box.setCurrentIndex(opened[0] if opened else -1)
        self.setVisible(len(problems) > max(len(opened), 1))

    def _switch(self, at: int) -> None:
        if (workspace := self._workspace) and workspace.problems[at] not in workspace.paths:
            self._open([*(p for p in workspace.paths if p not in workspace.problems), workspace.problems[at]])
        self.follow(self._workspace)


def edit_sources(parent: QWidget, session: Session, save: Callable[[], object]) -> None:
    """Open the form that says which RDF files a save may change, and folds their side files in."""
    workspace, form = session.workspace, Form(parent, "Which files are edited", "Apply", 560)
    protected, boxes, parts = workspace.protections(), dict[Path, QCheckBox](), list[Part]()
    for path in sorted(workspace.sources.files):
        boxes[path] = box = QCheckBox(no_mnemonic(path.name))
        box.setAccessibleName(path.name)
        box.setChecked((why := protected.get(path)) is None)
        box.setEnabled(why is None or why.can_be_lifted)
        parts.append(row(box, (Label(f"It {why}." if why else "", "muted"), 1)))
    fold = QCheckBox("Fold what the side files hold into the ticked files, and save")
    fold.setAccessibleName(fold.text())
    has_sides = any(side_paths(path)[0].exists() for path in boxes)

    def commit() -> None:
        changed = (path for path, box in boxes.items() if box.isChecked() == (path in protected))
        choices = {p.name: Editing.EDITED if p in protected else Editing.PROTECTED for p in changed}
        session.do("Choose the files to edit", [SetEditing(*each) for each in choices.items()])

    text = "A save edits the ticked files in place. Changes to the others go into side files beside them."
    files = scrolling(*parts, gap=XS, margin=0) if parts[10:] else column(*parts, gap=XS)
    if (
        form.ask(Paragraph(text, "muted"), files, *([fold] if has_sides else []), commit=commit)
        and fold.isChecked()
    ):
        workspace.fold()
        save()


def choose_language(parent: QWidget, workspace: Workspace) -> str | None:
    """The language that the user picks from those of the labels, if it is another than now."""
    tags = [*dict.fromkeys([workspace.language, *languages(workspace)])]
    locales = (QLocale(tag) for tag in tags)
    titles = ("" if each == QLocale.c() else QLocale.languageToString(each.language()) for each in locales)
    box = choice("Language", (title or tag for title, tag in zip(titles, tags, strict=True)))
    text = "Labels and definitions are shown and edited in this language. Those in others stay as they are."
    form = Form(parent, "Language of labels", "Choose")
    agreed = form.ask(Paragraph(text, "muted"), section("Language", box), commit=lambda: None)
    return tags[at] if agreed and (at := box.currentIndex()) else None
