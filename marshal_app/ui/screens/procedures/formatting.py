"""The commands on the words at the caret, in a step or a table: styles, links, references and spelling."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from marshal_app.ui.panels.procedures.rich_text import char_format, span_of
from marshal_app.ui.panels.procedures.targets import choose_target, go_to
from marshal_app.ui.screens.procedures.outline_text import Spot
from marshal_app.ui.screens.procedures.table_editor import TableEditor
from marshal_app.ui.session.selection import Caret
from marshal_app.ui.widgets.commands import Command, dispatch
from marshal_core.authoring.lines import Line, flattened
from marshal_core.authoring.parts import Stretch, set_alike, substituted, target_at, with_words, words_in
from marshal_core.authoring.proofing import SetWord
from marshal_core.model.procedures import StepKind
from marshal_core.model.references import reference_to
from marshal_core.model.spans import (
    Span,
    Spans,
    Style,
    Target,
    TargetKind,
    plain,
    restyled,
    retargeted,
    sliced,
)

# Each style's title, keys and icon.
STYLES = {
    Style.BOLD: ("Bold", "Ctrl+B", "text-bolder"),
    Style.ITALIC: ("Italic", "Ctrl+I", "text-italic"),
    Style.UNDERLINE: ("Underline", "Ctrl+U", "text-underline"),
    Style.STRIKE: ("Strike through", "", "text-strikethrough"),
    Style.SUB: ("Subscript", "Ctrl+=", ""),
    Style.SUPER: ("Superscript", "Ctrl++", ""),
    Style.CODE: ("Code in a line", "", "code"),
}
REFER_KEYS = "Ctrl+Shift+R"
# Elsewhere in the window these keys have other meanings.
_SHARED_KEYS = ("Ctrl+I", "Ctrl+U", "Ctrl+K")

Rewrite = Callable[[Spans, int, int], Spans]


class Formatting(QObject):
    """The commands on words. They work in the open table if there is one, and else in the outline."""

    def __init__(self, tables: TableEditor) -> None:
        super().__init__(tables)
        self.tables, self.editor, self.view = tables, tables.editor, tables.outline
        self.session = self.editor.session
        self._in_text = [command for command in self.commands() if command.in_text]
        self.view.installEventFilter(self)
        tables.view.installEventFilter(self)

    def commands(self) -> list[Command]:
        def command(
            title: str, group: str, run: Callable[[], object], keys: str, symbol: str = ""
        ) -> Command:
            enabled = self._has_words if keys == "Ctrl+K" else self.view.isVisible
            return Command(title, f"Format/{group}", run, keys, symbol, enabled, in_text=keys in _SHARED_KEYS)

        return [
            *(
                command(t, "style", partial(self.toggle, style), *rest)
                for style, (t, *rest) in STYLES.items()
            ),
            command("Link the selected words…", "link", self.refer, "Ctrl+K", "link"),
            command("Insert a reference or a link…", "link", self.refer, REFER_KEYS, "arrow-square-out"),
            command("Follow the link", "link", self.follow, "F12"),
            command("Remove the link", "link", self.unlink, "", "link-break"),
        ]

    def selection(self) -> list[Stretch]:
        return (self.tables if self.tables.is_open else self.view).selection()

    def selected_words(self) -> Spans:
        stretch = self.selection()[0]
        return sliced(self._words(stretch), stretch.start, stretch.stop)

    def select(self, stretch: Stretch) -> None:
        row, part, start, stop = stretch
        if isinstance(part, tuple):
            self.tables.open(row, part, start, stop)
        else:
            self.tables.close()
            self.view.put_caret(Spot(row, stop), Spot(row, start))

    def toggle(self, style: Style) -> None:
        """Put a style on the selection or on what is typed next, or take it off if all of that has it."""
        text, stretches = self._text(), self._stylable()
        text.setFocus()
        spans = [span for each in stretches for span in sliced(self._words(each), each.start, each.stop)]
        if spans:
            on = not all(style in span.style for span in spans)
            self._rewrite(STYLES[style][0], stretches, partial(restyled, style=style, on=on))
        elif stretches and not text.textCursor().hasSelection():
            now = span_of(" ", text.currentCharFormat())
            (new,) = restyled((now,), 0, 1, style, style not in now.style)
            text.setCurrentCharFormat(char_format(new, self._face()))

    def insert(self, label: str, spans: Spans, lines: list[Line] | None = None) -> None:
        """Put words in place of the selected ones."""
        stretch = self.selection()[0]
        end = stretch.start + len(plain(spans))
        self._rewrite(
            label, [stretch], partial(substituted, new=spans), lines, stretch._replace(start=end, stop=end)
        )

    def refer(self) -> None:
        if self.view.whole_steps() or not self._stylable():
            self.session.told.emit("Put the caret among a passage's words first. Code has no links.")
            return
        now, caret = self._target(), Caret(self.editor.name, self.view.place)
        offer = choose_target(
            self.view, self.session, caret, now.name if now and now.kind is TargetKind.URL else ""
        )
        self._text().setFocus()
        if offer is None:
            return
        lines = None
        if isinstance(offer.target, Target):
            spans: Spans = (Span(offer.cell.text, target=offer.target),)
        else:
            procedure, spans = reference_to(self.view.procedure, offer.target)
            lines = flattened(procedure.steps)
        # A number is Marshal's to write, but any other target takes the author's own words.
        if len(spans) == 1 and (self._has_words() or (now and now.kind is not TargetKind.ANCHOR)):
            self._rewrite("Link words", [self._linked()], partial(retargeted, target=spans[0].target), lines)
        else:
            self.insert("Insert a reference", spans, lines)

    def follow(self) -> None:
        if target := self._target():
            go_to(self.session, self.editor.name, target)
        else:
            self.session.told.emit("There is no link at the caret.")

    def unlink(self) -> None:
        self._rewrite("Remove a link", [self._linked()], partial(retargeted, target=None))

    def offers(self) -> list[Command]:
        """What a menu at the caret offers for a misspelt word or a link there."""
        offers = [c for c in self.commands() if c.run in (self.follow, self.unlink)] if self._target() else []
        at, checker = self.selection()[0], self.session.spelling
        misspelt = checker.misspelt_spans(self._words(at)) if self._stylable() else []
        for start, stop in (word for word in misspelt if word[0] <= at.start <= at.stop <= word[1]):
            stretch, word = at._replace(start=start, stop=stop), plain(self._words(at))[start:stop]
            learn = partial(self.session.attempt, f"Accept “{word}”", [SetWord(word)])
            offers[:0] = [
                *(
                    Command(new, "spelling", partial(self._correct, stretch, new))
                    for new in checker.suggestions(word)
                ),
                Command(f"Add “{word}” to this workspace's words", "words", learn, symbol="plus"),
            ]
        return offers

    def leave_link(self) -> None:
        """Have what is typed next be no part of a link that the caret only touches."""
        text = self._text()
        cursor, now = text.textCursor(), span_of("", text.currentCharFormat())
        if now.target and not cursor.hasSelection():
            is_edge = cursor.atBlockStart() or cursor.atBlockEnd()
            cursor.movePosition(QTextCursor.MoveOperation.NextCharacter)
            if is_edge or span_of("", cursor.charFormat()).target != now.target:
                text.setCurrentCharFormat(char_format(Span("", now.style), self._face()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kinds = QEvent.Type
        if isinstance(event, QKeyEvent) and event.type() is not kinds.KeyRelease and self._text().hasFocus():
            keys = QKeySequence(event.keyCombination()).toString()
            if command := next((c for c in self._in_text if c.keys == keys and c.enabled()), None):
                event.accept()
                if event.type() is kinds.KeyPress:
                    dispatch(self.view, command.run)
                return True
        if event.type() in (kinds.KeyPress, kinds.InputMethod):
            self.leave_link()
        return False

    def _text(self) -> QTextEdit:
        return self.tables.view if self.tables.is_open else self.view

    def _face(self) -> QTextCharFormat:
        return self.tables.view.face() if self.tables.is_open else self.view.face(self.view.spot.row)

    def _words(self, stretch: Stretch) -> Spans:
        row = self.view.rows[stretch.row]
        return row.words if stretch.part == "text" else words_in(row.step, stretch.part)

    def _stylable(self) -> list[Stretch]:
        return [each for each in self.selection() if self.view.rows[each.row].step.kind is not StepKind.CODE]

    def _has_words(self) -> bool:
        is_within = self.view.isVisible() and not self.view.whole_steps()
        return is_within and self._text().textCursor().hasSelection()

    def _target(self) -> Target | None:
        at = self.selection()[0]
        return target_at(self._words(at), at.start) or target_at(self._words(at), max(at.stop - 1, 0))

    def _linked(self) -> Stretch:
        """The selected words, or else the whole of the link at the caret."""
        at, target = self.selection()[0], self._target()
        start, stop, words = at.start, at.stop, self._words(at)
        while target and at.start == at.stop and start and target_at(words, start - 1) == target:
            start -= 1
        while target and at.start == at.stop and target_at(words, stop) == target:
            stop += 1
        return at._replace(start=start, stop=stop)

    def _correct(self, stretch: Stretch, word: str) -> None:
        self.select(stretch)
        self.insert(
            "Correct the spelling", set_alike(self._words(stretch), stretch.start, stretch.stop, word)
        )
        self._text().setFocus()

    def _rewrite(
        self,
        label: str,
        stretches: Sequence[Stretch],
        change: Rewrite,
        lines: list[Line] | None = None,
        then: Stretch | None = None,
    ) -> None:
        """Change some words as one undo step. Afterwards `then` is selected, or else what was before."""
        view, lines = self.view, lines or self.editor.lines()
        for stretch in stretches:
            row, part, start, stop = stretch
            if (new := change(old := self._words(stretch), start, stop)) != old:
                step = (
                    self.editor.reworded(lines, row, plain(old), new)
                    if part == "text"
                    else with_words(lines[row].step, part, new)
                )
                lines[row] = lines[row]._replace(step=step)
        then = then or self.selection()[0]
        if isinstance(then.part, tuple):
            with view.keeping_still():
                self.editor.commit(label, lines, view.spot)
            self.tables.view.select(*then.part, then.start, then.stop)
        elif view.whole_steps():
            self.editor.commit(label, lines, view.spot, view.anchor)
        else:
            self.editor.commit(label, lines, Spot(then.row, then.stop), Spot(then.row, then.start))
