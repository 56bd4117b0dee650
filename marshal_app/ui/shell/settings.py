"""The settings dialog."""

from __future__ import annotations

from PySide6.QtWidgets import QCheckBox, QWidget

from marshal_app.ui.shell.preferences import Preferences
from marshal_app.ui.widgets.controls import choice, field, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.text import Paragraph
from marshal_core.workspace.stamps import login

THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}


def edit_settings(parent: QWidget, preferences: Preferences, given_name: str) -> None:
    name = field("Your name", given_name or login(), preferences.name)
    theme = choice("Theme", THEMES.values())
    theme.setCurrentText(THEMES.get(preferences.theme, ""))
    reopen = QCheckBox("Open the last workspace at start")
    reopen.setChecked(preferences.reopen)
    reopen.setAccessibleName(reopen.text())

    def commit() -> None:
        preferences.name, preferences.reopen = " ".join(name.text().split()), reopen.isChecked()
        preferences.theme = list(THEMES)[theme.currentIndex()]
        preferences.store()

    use = Paragraph("It is saved with your decisions, waivers, approvals and runs.", "muted")
    Form(parent, "Settings", "Save").ask(
        section("Your name", name, use), section("Theme", theme), reopen, commit=commit
    )
