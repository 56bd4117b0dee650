"""What the Vocabulary stage shows of the selected terms."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLayout, QSizePolicy, QWidget

from marshal_app.ui.session.selection import Caret
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import Part, button, column, row, section
from marshal_app.ui.widgets.sentences import WideButton
from marshal_app.ui.widgets.text import Label, Paragraph
from marshal_app.ui.widgets.theme import XS, L
from marshal_core.authoring.vocabulary import KIND_WORDS, Example, Fate, Proposal, Term, Variant
from marshal_core.model.messages import counted, first_few
from marshal_core.model.names import Kind

_MOST_EXAMPLES, _MOST_LISTED = 4, 12
_AROUND = 70  # characters of a long step, on each side of the term
_FATES = {
    Fate.KEPT: "",
    Fate.RARE: " It is left out, since it is used so little.",
    Fate.DROPPED: " You dropped it.",
}


def term_details(
    session: Session, proposal: Proposal, term: Term, separate: Callable[[Variant], None]
) -> QLayout:
    """A term's place, spellings and example steps."""
    parts: list[Part] = [
        column(Paragraph(term.label, "heading"), Paragraph(_about(proposal, term), "muted"), gap=0)
    ]
    if term.kind is Kind.CATEGORY:
        members = [each.label for each in proposal.kept if proposal.category_of(each) == term]
        parts.append(section("Holds", Paragraph(first_few(members, _MOST_LISTED) or "Nothing")))
    if term.other_spellings or term.variants[1:]:
        may_part = bool(term.variants[1:] or term.existing)
        lines = (
            _spelling(variant, separate if may_part else None) for variant in term.variants[:_MOST_LISTED]
        )
        parts.append(section("Spellings", *lines))
    # One from each variant first, so that a merge can be judged.
    ranked = sorted((rank, at) for at, v in enumerate(term.variants) for rank in range(len(v.examples)))
    examples = [term.variants[at].examples[rank] for rank, at in ranked[:_MOST_EXAMPLES]]
    parts.append(section("In your documents", *(_example(session, example) for example in examples)))
    return column(*parts, gap=L)


def several_details(terms: Sequence[Term]) -> QLayout:
    listed = Paragraph(first_few([term.label for term in terms], _MOST_LISTED), "muted")
    return column(Paragraph(counted(len(terms), "term"), "heading"), listed, gap=0)


def _about(proposal: Proposal, term: Term) -> str:
    used = f"used in {counted(term.uses, 'step')}.{_FATES[term.fate]}"
    if term.existing:
        return f"New spellings of an action that you have, {used}"
    above = proposal.category_of(term)
    under = f" under {above.label}" if above else ""
    return f"{'An' if term.kind is Kind.ACTION else 'A'} {KIND_WORDS[term.kind]}{under}, {used}"


def _spelling(variant: Variant, separate: Callable[[Variant], None] | None) -> QLayout:
    spellings = {spelling.lower(): spelling for spelling in reversed(variant.spellings)}
    words = Paragraph(first_few([each for each in variant.spellings if each in spellings.values()], 4))
    parts: list[Part] = [(words, 1), Label(f"{variant.uses:,}", "aside")]
    if separate:
        parts.append(part := button("Separate", partial(separate, variant), "link"))
        part.setAccessibleName(f"Separate {variant.spellings[0]}")
    return row(*parts)


def _example(session: Session, example: Example) -> QWidget:
    name, place, text, start, end = example.procedure, example.place, example.text, example.start, example.end
    before, after = text[:start], text[end:]
    before = f"…{before[-_AROUND:].partition(' ')[2]}" if len(before) > _AROUND else before
    after = f"{after[:_AROUND].rpartition(' ')[0]}…" if len(after) > _AROUND else after
    words = QLabel(f"{html.escape(before)}<b>{html.escape(text[start:end])}</b>{html.escape(after)}")
    words.setTextFormat(Qt.TextFormat.RichText)
    words.setWordWrap(True)
    words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    source = Label(session.titles(name), "aside")
    return WideButton(text, column(words, source, gap=XS // 2), partial(session.reveal, Caret(name, place)))
