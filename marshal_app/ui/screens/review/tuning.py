"""The controls for how much Marshal flags, and by which method."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import choice, row
from marshal_app.ui.widgets.text import Label
from marshal_core.model.advice import Method, Settings

_STEPS = 20
METHODS = {
    Method.EVIDENCE: "All evidence",
    Method.PREDICATE: "Predicates only",
    Method.ARGUMENT: "Predicates and arguments",
    Method.STRUCTURE: "Structure-mapping",
    Method.PORTFOLIO: "Those three together",
    Method.GNN: "Trained network",
    Method.COMBINED: "All evidence and network",
}


class Tuning(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.sensitivity = QSlider(Qt.Orientation.Horizontal)
        self.sensitivity.setRange(1, _STEPS - 1)
        self.sensitivity.setPageStep(2)
        self.sensitivity.setValue(round(session.settings.sensitivity * _STEPS))
        self.sensitivity.setFixedWidth(110)
        self.sensitivity.setAccessibleName("Sensitivity")
        self.sensitivity.setToolTip("To the right, Marshal misses less and raises more false alarms.")
        self.threshold = Label(role="muted")
        self.threshold.setFixedWidth(self.fontMetrics().horizontalAdvance("88% sure or more") + 4)
        self.method = choice("Method", METHODS.values())
        self.method.setCurrentText(METHODS[session.settings.method])
        self.method.setToolTip(
            "What instances are compared by. Marshal starts with what finds the most here."
        )
        self.setLayout(
            row(Label("Sensitivity"), self.sensitivity, self.threshold, Label("Method"), self.method)
        )
        self.sensitivity.valueChanged.connect(self._changed)
        self.method.activated.connect(self._chosen)
        session.found.connect(self._show_method)
        self._describe()

    def _show_method(self) -> None:
        """Marshal changes it too, as a trained network starts or ceases to help."""
        self.method.setCurrentText(METHODS[self.session.settings.method])

    def _chosen(self) -> None:
        self._changed()
        self.session.training.method_chosen()

    def _changed(self) -> None:
        self.session.configure(
            Settings(list(METHODS)[self.method.currentIndex()], self.sensitivity.value() / _STEPS)
        )
        self._describe()

    def _describe(self) -> None:
        self.threshold.setText(f"{1 - self.session.settings.sensitivity:.0%} sure or more")
