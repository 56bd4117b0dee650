"""What the files say of a category or a predicate beyond its note: axioms, children, annotations and IRI."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from marshal_app.ui.panels.usage import show_usage
from marshal_app.ui.session.session import Session
from marshal_app.ui.widgets.controls import Part, button, row, section
from marshal_app.ui.widgets.sentences import icon_line, link_row
from marshal_app.ui.widgets.text import Paragraph, shortened
from marshal_app.ui.widgets.theme import Tone
from marshal_core.model.axiom_wording import sentences_about
from marshal_core.model.deprecation import Reinstate
from marshal_core.model.messages import counted, first_few, listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.usage import axioms_using, is_in_force
from marshal_core.workspace import provenance

_MOST = 40  # lines of a section


def term_sections(parent: QWidget, session: Session, ref: Ref) -> list[Part]:
    """The sections of a term's page that have something to say."""
    ontology = session.ontology
    axioms = [axiom for axiom in axioms_using(ontology, ref) if is_in_force(ontology, axiom)]
    own = [axiom for axiom in axioms if ref in axiom.owners]
    meaning = _lines([*map(session.names.spoken, sentences_about(ontology, ref, own))])
    if others := len(axioms) - len(own):
        uses = partial(show_usage, parent, session, ref)
        meaning.append(link_row(button(f"Used by {counted(others, 'axiom')} of other terms…", uses, "link")))
    sections = {"What the axioms say": meaning, "Kinds of it": _children(session, ref)}
    if source := provenance(session.workspace, ref):
        said = [f"{link[:1].upper()}{link[1:]}: {value.text}" for link, value in source.annotations]
        why = session.workspace.protections().get(source.path)
        place = f"In {source.path.name}" + (f", which {why}. Changes go into its side file." if why else ".")
        iri = Paragraph(source.iri)
        iri.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        sections |= {
            "Annotations": _lines(said),
            "IRI": [iri, Paragraph(place, "muted")] if source.iri else [],
        }
    return [section(title, *parts) for title, parts in sections.items() if parts]


def deprecation_line(session: Session, ref: Ref) -> list[Part]:
    """A line that says that the term is deprecated, or none."""
    if (replacements := session.ontology.deprecated.get(ref)) is None:
        return []
    titles = listed([session.names.title(Ref(ref.kind, name)) for name in replacements])
    text = f"Deprecated, in favour of {titles}." if titles else "Deprecated."
    restore = partial(session.attempt, f"Put “{ref.name}” back into use", [Reinstate(ref)])
    return [row((icon_line("archive", Tone.WARN, text), 1), button("Put back into use", restore, "link"))]


def _lines(texts: Sequence[str]) -> list[Part]:
    more = [Paragraph(f"and {len(texts) - _MOST:,} more", "muted")] if texts[_MOST:] else []
    return [*(Paragraph(shortened(text, 600)) for text in texts[:_MOST]), *more]


def _children(session: Session, ref: Ref) -> list[Part]:
    names = session.names[Kind.CATEGORY]
    children = (
        sorted(session.ontology.children(ref.name), key=names.order) if ref.kind is Kind.CATEGORY else []
    )
    return [Paragraph(f"{first_few([names.title(child) for child in children], _MOST)}.")] if children else []
