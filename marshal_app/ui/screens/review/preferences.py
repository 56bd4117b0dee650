"""The preferences that Marshal has learned, to see and to forget."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import boxed, button
from marshal_app.ui.widgets.dialogs import Dialog
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Paragraph
from marshal_core.model.messages import counted
from marshal_core.model.records import Preference
from marshal_core.preferences.memory import Forget


def show_preferences(parent: QWidget, session: Session) -> None:
    dialog, known = Dialog(parent, "What Marshal has learned", 860), session.ontology.preferences
    rows: Rows[Preference] = Rows(
        "Learned preferences",
        Column("For", lambda preference: session.names.title(preference.problem)),
        Column("Chosen", lambda preference: preference.better),
        Column("Over", lambda preference: preference.worse),
        Column("By", lambda preference: f"{known[preference].who}, {known[preference].when[:10]}"),
        many=True,
    )
    rows.empty_text = "Nothing yet. Marshal learns when you dismiss a flag, or choose other than it suggests."

    def show() -> None:
        rows.show_rows(
            sorted(known, key=lambda preference: (known[preference].order, preference), reverse=True)
        )
        some.setEnabled(bool(rows.selected()))
        everything.setEnabled(bool(known))

    def forget(preferences: list[Preference]) -> None:
        rows.show_rows([])
        session.do(f"Forget {counted(len(preferences), 'preference')}", [Forget(tuple(preferences))])
        show()

    some = button("Forget selected", lambda: forget(rows.selected()))
    everything = button("Forget all", lambda: forget(list(known)))
    rows.chosen.connect(show)
    about = Paragraph("These choices reorder what Marshal suggests for similar items.", "muted")
    dialog.arrange(
        about, (boxed(rows), 1), buttons=[some, everything, button("Close", dialog.reject, "primary")]
    )
    dialog.resize(860, 480)
    show()
    dialog.run()
