"""The sections on a check: its verdict, faults and waivers, and what is unchecked or only assumed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from msgspec import structs
from PySide6.QtWidgets import QLayout, QWidget

from marshal_app.ui.panels.assistant.procedure.section import Section
from marshal_app.ui.panels.procedures.looks import STATUSES, standing
from marshal_app.ui.widgets.controls import button, column, field, frame, section
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.sentences import WideButton, icon_line, link_row
from marshal_app.ui.widgets.text import Paragraph, shortened
from marshal_app.ui.widgets.theme import XS, S
from marshal_core.authoring.reading import Confirmable
from marshal_core.model.assessment import Assessment, Fault, FaultKind, Status, headline, unwaived
from marshal_core.model.changes import SetProcedure
from marshal_core.model.errors import ChangeError
from marshal_core.model.messages import counted, first_few
from marshal_core.model.procedures import Place, Waiver, numbers, outline, replaced
from marshal_core.text.grammar import capitalised
from marshal_core.workspace import stamp

_NAMED = 5


class VerdictSection(Section):
    """How much was checked and what was found, and how many readings wait for the author."""

    def refresh(self) -> None:
        checks, name = self.session.checks, self.caret.procedure
        assessment = checks.assessment(name)
        _, symbol, tone = standing(self.procedure, assessment)
        extent, _, found = headline(assessment).partition("; ")
        title, detail = extent, capitalised(found)
        if unwaived(assessment):
            title, detail = detail, title
        elif not self.procedure.steps:
            symbol = "pencil-simple"
            title, detail = "Nothing to check yet", "Each step is checked as you write it."
        waiting = [place for place, doubt in checks.doubts(name).items() if doubt is Confirmable.READING]

        def build() -> QLayout:
            offer = f"{counted(len(waiting), 'reading')} to confirm"
            offers = [link_row(button(offer, partial(self.go, waiting[0]), "link"))] if waiting else []
            return column(icon_line(symbol, tone, title, "strong", detail), *offers, gap=0)

        self.show_if((symbol, title, detail, len(waiting), waiting[:1]), build)


class FaultsSection(Section):
    """The faults in reading order. Those of the step at the caret are never folded away."""

    listing = "faults"

    def refresh(self) -> None:
        faults = unwaived(self.session.checks.assessment(self.caret.procedure))
        shown, more = self.folded(faults, 2, lambda fault: fault.place == self.caret.place)
        numbered = numbers(self.procedure.steps) if shown else {}
        cards = [(fault, numbered.get(fault.culprit or (), "")) for fault in shown]
        self.show_if(
            cards and (cards, len(faults)), lambda: column(*(self._card(*c) for c in cards), *more())
        )

    def _card(self, fault: Fault, culprit: str) -> QWidget:
        sentence = WideButton(fault.message, column(Paragraph(fault.message)), partial(self.go, fault.place))
        offers = []
        if culprit and fault.culprit != fault.place:
            offers.append(button(f"Go to step {culprit}", partial(self.go, fault.culprit), "link"))
        if fault.kind is FaultKind.NEED and fault.need:
            offers.append(button("Waive…", partial(self._waive, fault), "link"))
        return frame(column(sentence, *([link_row(*offers)] if offers else []), gap=0, margin=XS), "card")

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


class WaiversSection(Section):
    """The waivers, in full at the caret. Unused ones show too, since they would hide a returning fault."""

    listing = "waivers"

    def refresh(self) -> None:
        waivers = [(place, w) for place, step in outline(self.procedure.steps) for w in step.waivers]
        faults = self.session.checks.assessment(self.caret.procedure).faults
        messages = {(fault.place, fault.waiver): fault.message for fault in faults}
        numbered = numbers(self.procedure.steps) if waivers else {}
        shown, more = self.folded(waivers, 3, lambda entry: entry[0] == self.caret.place)
        cards = [(at, w, numbered[at], messages.get((at, w), ""), at == self.caret.place) for at, w in shown]
        self.show_if(
            cards and (cards, len(waivers)),
            lambda: section("Waived", *(self._card(*card) for card in cards), *more()),
        )

    def _card(self, place: Place, waiver: Waiver, number: str, message: str, in_full: bool) -> QWidget:
        _, symbol, tone = STATUSES[Status.WAIVED]
        if not in_full:
            text = f"Step {number}{'' if message else ' (not in use)'}: “{shortened(waiver.reason, 56)}”"
            return WideButton(text, icon_line(symbol, tone, text), partial(self.go, place))
        message = message or f"Step {number} has a waiver that is not in use."
        why = f"“{waiver.reason}” — {waiver.stamp.who}, {waiver.stamp.when[:10]}"
        sentence = column(icon_line(symbol, tone, message, detail=why), margin=(S, XS + 1))
        back = button("Take the waiver back", partial(self._take_back, place, waiver), "link")
        return frame(column(sentence, link_row(back), gap=0, margin=XS), "card")

    def _take_back(self, place: Place, waiver: Waiver) -> None:
        if self.is_current():
            step = self.procedure.step(place)
            bare = structs.replace(step, waivers=tuple(other for other in step.waivers if other != waiver))
            change = SetProcedure(self.caret.procedure, replaced(self.procedure, place, bare))
            self.session.attempt("Take a waiver back", [change])


class UncheckedSection(Section):
    """The unchecked steps, a line for each reason. A click goes to the next step that it holds for."""

    listing, status = "reasons", Status.UNCHECKED

    def reasons(self, assessment: Assessment) -> Mapping[Place | None, str]:
        return assessment.unchecked

    def refresh(self) -> None:
        unchecked = self.reasons(self.session.checks.assessment(self.caret.procedure))
        reasons: dict[tuple[str, bool], list[Place]] = {}
        for place in sorted(unchecked, key=lambda place: (place is None, place or ())):
            places = reasons.setdefault((unchecked[place], place is None), [])
            if place:
                places.append(place)
        groups = [(reason, places) for (reason, _), places in reasons.items()]
        shown, more = self.folded(groups, 3, lambda group: self.caret.place in group[1])
        numbered = numbers(self.procedure.steps) if shown else {}
        lines = [(_named(places, numbered), reason, places) for reason, places in shown]
        self.show_if(
            lines and (lines, len(groups)),
            lambda: section(STATUSES[self.status].title, *(self._line(*x) for x in lines), *more()),
        )

    def _line(self, title: str, reason: str, places: Sequence[Place]) -> QWidget:
        _, symbol, tone = STATUSES[self.status]
        contents = icon_line(symbol, tone, title, detail=shortened(reason, 160))
        return WideButton(f"{title}: {reason}", contents, partial(self._go_on, places))

    def _go_on(self, places: Sequence[Place]) -> None:
        later = (place for place in places if place > (self.caret.place or ()))
        self.go(next(later, places[0] if places else None))


class AssumedSection(UncheckedSection):
    """The steps whose reading is only assumed, a line for each reason."""

    status = Status.ASSUMED

    def reasons(self, assessment: Assessment) -> Mapping[Place | None, str]:
        return assessment.assumed


def _named(places: Sequence[Place], numbered: Mapping[Place, str]) -> str:
    if not places:
        return "The outcome"
    named = [numbered[place] for place in places]
    if len(named) == 1:
        return f"Step {named[0]}"
    return f"Steps {first_few(named, _NAMED)}"
