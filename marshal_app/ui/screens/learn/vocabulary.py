"""The second stage: the mined terms, to keep, drop, rename or merge, and then to accept all at once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QTabBar
from rapidfuzz import fuzz

from marshal_app.ui.screens.learn.miner import MinerClient
from marshal_app.ui.screens.learn.stage import Stage, footer
from marshal_app.ui.screens.learn.term_details import several_details, term_details
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.cells import Cell
from marshal_app.ui.widgets.completion import SearchList
from marshal_app.ui.widgets.controls import (
    Slot,
    button,
    column,
    field,
    frame,
    progress_bar,
    retitle,
    row,
    scrolling,
    search_field,
    split,
)
from marshal_app.ui.widgets.dialogs import Form
from marshal_app.ui.widgets.rows import Column, Rows
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, L, M, S, Tone
from marshal_core.authoring.vocabulary import PLURALS, Fate, Term, TermKey, Variant, coverage
from marshal_core.model.errors import MarshalError
from marshal_core.model.formulas import is_plain
from marshal_core.model.messages import counted, first_few
from marshal_core.text.encoder import installed_folder
from marshal_core.text.name_index import folded

_NO_ENCODER = "Without the encoder, these terms are much rougher. The File menu can install it."


class VocabularyStage(Stage):
    """The proposed terms by kind, beside the selected one's spellings and examples."""

    title = "Vocabulary"
    advice = (
        "These are the words that your documents use, the most used first. The ticked ones are a good start, "
        "so you can accept them as they are.\n\n"
        "Untick what is no real term (Space). Select two that mean the same, and merge them.\n\n"
        "Accepting links your steps to the terms. It changes none of their words, and Undo takes it all back."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.edited, session.encoder_installed)
        self.miner = MinerClient(session, self)
        self._kinds = list(PLURALS)
        self.bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.bar.setAccessibleName("Kinds of term")
        for _ in self._kinds:
            self.bar.addTab("")
        self.query = search_field("Search the terms")
        self.list: Rows[TermKey] = Rows(
            "Proposed terms", Column("", self._tick, 36), Column("", self._cell), many=True
        )
        self.list.keys = {Qt.Key.Key_Space: self._toggle, Qt.Key.Key_F2: self._rename}
        self.list.keys[Qt.Key.Key_Delete] = partial(self._decide, Fate.DROPPED)
        self._details, self._shown = Slot(), tuple[object, ...]()
        self._keep = button("Drop", self._toggle)
        self._renames = button("Rename…", self._rename)
        self._merge = button("Merge…", self._choose_merge)
        self._back = button("Take back", self.miner.take_back, "link")
        self._tools = frame(
            row(self._keep, self._renames, self._merge, None, self._back, margin=(L, S)), "header"
        )
        self._rough = Paragraph(_NO_ENCODER, "warn")
        self._status, self._progress = Label(role="muted"), progress_bar("Progress of the mining", 120)
        self._stop = button("Stop", self.miner.stop, "link")
        self._again = button("Read on", self.miner.mine, "link")
        self._accept = button("Accept", self._proceed, "primary")
        top = column(self.bar, self.query, self._rough, margin=(M, XS))
        sides = split(
            (frame(column(top, self.list, gap=XS)), 420),
            (frame(column(self._tools, scrolling(self._details), gap=0)), 460),
        )
        bar = footer(self._progress, self._status, self._stop, self._again, None, self._accept)
        self.setLayout(column((sides, 1), bar, gap=0))
        self.list.follow_search(self.query)
        self.list.chosen.connect(self._show_selection)
        self.list.clicked.connect(self._clicked)
        self.list.opened.connect(self._opened)
        for signal in (self.bar.currentChanged, self.query.textChanged, self.miner.changed):
            signal.connect(self._show)
        self.miner.accepted.connect(self.finished)

    def refresh(self) -> None:
        self._rough.setVisible(installed_folder() is None)
        self.miner.mine()

    def is_done(self) -> bool:
        return any(map(is_plain, self.session.ontology.actions.values()))

    def enter(self) -> None:
        self.list.setFocus()

    def search(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def _show(self) -> None:
        proposal, kind = self.miner.proposal, self._kinds[self.bar.currentIndex()]
        for at, (each, plural) in enumerate(PLURALS.items()):
            self.bar.setTabText(at, f"{plural.capitalize()} {sum(t.kind is each for t in proposal.kept):,}")
        terms = _matching([term for term in proposal.terms if term.kind is kind], self.query.text())
        self.list.empty_text = self._empty_text()
        self.list.show_rows([term.key for term in terms])
        self.list.select(self.list.selected() or self.list.rows[:1])
        self._show_footer()
        self._show_selection()

    def _empty_text(self) -> str:
        if self.miner.is_mining:
            return "Reading your steps…"
        if not self.session.ontology.procedures:
            return "Add some documents first."
        return self.miner.trouble or (
            "Nothing matches." if self.query.text().strip() else "There are no new ones."
        )

    def _show_footer(self) -> None:
        miner, proposal = self.miner, self.miner.proposal
        is_busy, is_partial = miner.is_mining or miner.is_accepting, proposal.read < proposal.total
        read = f"Read {proposal.read:,} of {counted(proposal.total, 'step')}"
        if miner.is_accepting:
            self._status.setText("Linking the library…")
        elif is_partial or miner.is_mining:
            self._status.setText(read if is_partial else "Reading…")
        else:
            covered = coverage(self.session.ontology.procedures.values())
            found = f"Found in {counted(covered.instructions, 'instruction')}"
            self._status.setText(f"So far, {covered}" if covered.linked else found)
        self._progress.setVisible(is_busy)
        self._progress.setMaximum(proposal.total if is_partial and miner.is_mining else 0)
        self._progress.setValue(proposal.read)
        self._stop.setVisible(miner.is_mining)
        self._again.setVisible(not is_busy and (miner.is_stopped or bool(miner.trouble)))
        kept = len(proposal.kept)
        retitle(self._accept, f"Accept {counted(kept, 'term')}" if kept or is_busy else "Continue")
        self._accept.setEnabled(not is_busy)
        self._back.setVisible(bool(miner.amendments))
        self._tools.setEnabled(not miner.is_accepting)
        self.list.setEnabled(not miner.is_accepting)

    def _show_selection(self) -> None:
        terms, proposal = self._selected(), self.miner.proposal
        retitle(self._keep, "Drop" if any(term.fate is Fate.KEPT for term in terms) or not terms else "Keep")
        self._keep.setEnabled(bool(terms))
        self._renames.setEnabled(len(terms) == 1)
        self._merge.setEnabled(bool(terms))
        if (shown := (*terms, len(self.miner.amendments))) == self._shown:
            return
        self._shown = shown
        if len(terms) == 1:
            self._details.fill(
                term_details(self.session, proposal, terms[0], partial(self._separate, terms[0].key))
            )
        else:
            self._details.fill(several_details(terms) if terms else column())

    def _selected(self) -> list[Term]:
        return self.miner.proposal.having(self.list.selected())

    def _tick(self, key: TermKey) -> Cell:
        is_kept = any(term.fate is Fate.KEPT for term in self.miner.proposal.having([key]))
        return Cell("", "check-square-fill", symbol_tone=Tone.ACCENT) if is_kept else Cell("", "square")

    def _cell(self, key: TermKey) -> Cell:
        return next(map(_term_cell, self.miner.proposal.having([key])), Cell(""))

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == 0:
            self._toggle()

    def _opened(self) -> None:
        if self.list.currentIndex().column():
            self._rename()

    def _toggle(self) -> None:
        self._decide(Fate.DROPPED if any(term.fate is Fate.KEPT for term in self._selected()) else Fate.KEPT)

    def _decide(self, fate: Fate) -> None:
        if keys := self.list.selected():
            self.miner.amend(lambda proposal: proposal.with_fate(proposal.having(keys), fate))

    def _separate(self, key: TermKey, variant: Variant) -> None:
        self.miner.amend(lambda proposal: proposal.separated(proposal.at(key), variant.key))

    def _rename(self) -> None:
        if len(terms := self._selected()) != 1:
            return
        name, key = field("Name", text=terms[0].label), terms[0].key
        name.selectAll()

        def commit() -> None:
            label = name.text()
            self.miner.amend(lambda proposal: proposal.renamed(proposal.at(key), label))

        about = Paragraph("Its spellings stay, so the same steps link to it.", "muted")
        Form(self, f"Rename “{terms[0].label}”", "Rename").ask(about, name, commit=commit)

    def _choose_merge(self) -> None:
        """Several are merged into one of themselves, and one into any other, the most like it first."""
        if not (terms := self._selected()):
            return
        keys, first = [term.key for term in terms], terms[0]
        others = [term for term in self.miner.proposal.terms if term.kind is first.kind and term != first]
        others.sort(key=lambda term: -fuzz.token_sort_ratio(term.label.lower(), first.label.lower()))
        finder = SearchList(
            "Search the terms", partial(_matching, terms if terms[1:] else others), _term_cell
        )
        form = Form(self, f"Merge {first_few([f'“{term.label}”' for term in terms], 3)} into…", "Merge")
        finder.list.opened.connect(form.accept)

        def commit() -> None:
            if (into := finder.list.current()) is None:
                raise MarshalError("Choose one from the list.")
            self.miner.amend(lambda proposal: proposal.merged(proposal.having(keys), proposal.at(into.key)))
            self.list.select([into.key])
            self._show_selection()

        form.resize(520, 440)
        form.ask((finder, 1), commit=commit)

    def _proceed(self) -> None:
        if self.miner.proposal.kept or self.miner.amendments:
            self.miner.accept()
        else:
            self.finished.emit()


def _matching(terms: Sequence[Term], query: str) -> Sequence[Term]:
    for word in folded(query).split():
        terms = [term for term in terms if word in folded("\n".join((term.label, *term.spellings)))]
    return terms


def _term_cell(term: Term) -> Cell:
    others = [variant.spellings[0] for variant in term.variants if variant.spellings[0] != term.label]
    merged = f"  ·  {', '.join(others[:4])}" if others and (term.variants[1:] or term.existing) else ""
    return Cell(
        term.label + merged, tone=Tone.TEXT if term.fate is Fate.KEPT else Tone.MUTED, aside=f"{term.uses:,}"
    )
