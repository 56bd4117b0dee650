"""The verdict, the faults in plain sentences, and their waivers."""

from __future__ import annotations

from functools import partial

from msgspec import structs
from PySide6.QtWidgets import QLayout, QWidget

from marshal_app.ui.panels.checking.pieces import WideButton, signed
from marshal_app.ui.panels.checking.section import Section, links
from marshal_app.ui.panels.procedures.looks import STATUSES, standing
from marshal_app.ui.widgets.controls import button, column, field, frame, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.text import Paragraph, shortened
from marshal_app.ui.widgets.theme import XS, S
from marshal_core.authoring.reading.confirming import Doubt
from marshal_core.model.assessment import Fault, FaultKind, Status, headline, unwaived
from marshal_core.model.changes import SetProcedure
from marshal_core.model.errors import ChangeError
from marshal_core.model.messages import counted
from marshal_core.model.procedures import Place, Waiver, numbers, outline, replaced
from marshal_core.text.grammar import capitalised
from marshal_core.workspace.stamps import stamp


class Verdict(Section):
    """How much was checked and what was found, and how many readings wait for the author."""

    def refresh(self) -> None:
        desk, name = self.session.desk, self.caret.procedure
        assessment = desk.assessment(name)
        _, symbol, tone = standing(self.procedure, assessment)
        extent, _, found = headline(assessment).partition("; ")
        title, detail = extent, capitalised(found)
        if unwaived(assessment):
            title, detail = detail, title
        elif not self.procedure.steps:
            symbol, title, detail = (
                "pencil-simple",
                "Nothing to check yet",
                "Each step is checked as you write it.",
            )
        waiting = [place for place, doubt in desk.doubts(name).items() if doubt is Doubt.READING]

        def build() -> QLayout:
            offer = f"{counted(len(waiting), 'reading')} to confirm"
            offers = [links(button(offer, partial(self.go, waiting[0]), "link"))] if waiting else []
            return column(signed(symbol, tone, title, "strong", detail), *offers, gap=0)

        self.say((symbol, title, detail, len(waiting), waiting[:1]), build)


class Faults(Section):
    """In reading order. Those of the step at the caret are never folded away."""

    listing = "faults"

    def refresh(self) -> None:
        faults = unwaived(self.session.desk.assessment(self.caret.procedure))
        shown, more = self.folded(faults, 2, lambda fault: fault.place == self.caret.place)
        numbered = numbers(self.procedure.steps) if shown else {}
        cards = [(fault, numbered.get(fault.culprit or (), "")) for fault in shown]
        self.say(cards and (cards, len(faults)), lambda: column(*(self._card(*c) for c in cards), *more()))

    def _card(self, fault: Fault, culprit: str) -> QWidget:
        sentence = WideButton(fault.message, column(Paragraph(fault.message)), partial(self.go, fault.place))
        offers = []
        if culprit and fault.culprit != fault.place:
            offers.append(button(f"Go to step {culprit}", partial(self.go, fault.culprit), "link"))
        if fault.kind is FaultKind.NEED and fault.need:
            offers.append(button("Waive…", partial(self._waive, fault), "link"))
        return frame(column(sentence, *([links(*offers)] if offers else []), gap=0, margin=XS), "card")

    def _waive(self, fault: Fault) -> None:
        name, procedure, place, need = self.caret.procedure, self.procedure, fault.place, fault.need
        if not (place and need and self.is_current()):
            return
        step = procedure.step(place)
        form = Form(self, "Waive this fault", "Waive", 520)
        reason = field("Reason", "Why is it safe to go on?")

        def commit() -> None:
            if not (why := " ".join(reason.text().split())):
                raise ChangeError("Give a reason. Whoever reads the procedure will see it.")
            waived = structs.replace(step, waivers=(*step.waivers, Waiver(need, why, stamp())))
            self.session.do("Waive a fault", [SetProcedure(name, replaced(procedure, place, waived))])

        note = Paragraph("The waiver stays with the step, with your name and the date.", "muted")
        if form.ask(Paragraph(fault.message), section("Reason", reason, note), commit=commit):
            self.go(place)


class Waivers(Section):
    """A line each, and in full at the caret. One whose fault has gone would hide it if it came back."""

    listing = "waivers"

    def refresh(self) -> None:
        waivers = [(place, w) for place, step in outline(self.procedure.steps) for w in step.waivers]
        faults = self.session.desk.assessment(self.caret.procedure).faults
        messages = {(fault.place, fault.waiver): fault.message for fault in faults}
        numbered = numbers(self.procedure.steps) if waivers else {}
        shown, more = self.folded(waivers, 3, lambda entry: entry[0] == self.caret.place)
        cards = [(at, w, numbered[at], messages.get((at, w), ""), at == self.caret.place) for at, w in shown]
        self.say(
            cards and (cards, len(waivers)),
            lambda: section("Waived", *(self._card(*card) for card in cards), *more()),
        )

    def _card(self, place: Place, waiver: Waiver, number: str, message: str, in_full: bool) -> QWidget:
        _, symbol, tone = STATUSES[Status.WAIVED]
        if not in_full:
            text = f"Step {number}{'' if message else ' (not in use)'}: “{shortened(waiver.reason, 56)}”"
            return WideButton(text, signed(symbol, tone, text), partial(self.go, place))
        message = message or f"Step {number} has a waiver that is not in use."
        why = f"“{waiver.reason}” — {waiver.stamp.who}, {waiver.stamp.when[:10]}"
        sentence = column(signed(symbol, tone, message, detail=why), margin=(S, XS + 1))
        back = button("Take the waiver back", partial(self._take_back, place, waiver), "link")
        return frame(column(sentence, links(back), gap=0, margin=XS), "card")

    def _take_back(self, place: Place, waiver: Waiver) -> None:
        if self.is_current():
            step = self.procedure.step(place)
            bare = structs.replace(step, waivers=tuple(other for other in step.waivers if other != waiver))
            change = SetProcedure(self.caret.procedure, replaced(self.procedure, place, bare))
            self.session.attempt("Take a waiver back", [change])
