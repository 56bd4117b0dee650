"""From what people type to names, values and changes."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec import structs

from marshal_app.ui.session.catalogue import Catalogue
from marshal_core.model.changes import SetNote
from marshal_core.model.draft import Change
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import BOOLEAN, NUMBER, TEXT, Literal
from marshal_core.model.names import Kind, Ref, legal_name
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note
from marshal_core.model.renaming import Rename

EITHER = " or "
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_QUOTED = re.compile('["“](.*)["”]', re.DOTALL)


class UnknownInstance(ChangeError):
    def __init__(self, text: str, allowed: Sequence[str]) -> None:
        super().__init__(f"There is no instance called “{text}”.")
        self.text, self.allowed = text, allowed


def christened(kind: Kind, text: str) -> tuple[str, list[Change]]:
    """The legal name for what was typed, and the change that keeps the typed spelling as its label."""
    if not (text := " ".join(text.split())):
        raise ChangeError("Type a name.")
    name = legal_name(text)
    return name, [] if name == text else [SetNote(Ref(kind, name), Note(label=text))]


def renaming(ontology: Ontology, ref: Ref, text: str, *, keep_name: bool = False) -> list[Change]:
    """What has a label keeps one, since other programs show it and its translations hang on it."""
    name = ref.name if keep_name and text.strip() else christened(ref.kind, text)[0]
    note, text = ontology.notes.get(ref, Note()), " ".join(text.split())
    note = structs.replace(note, label=text if note.label or text != name else "")
    return [SetNote(ref, note), *([] if name == ref.name else [Rename(ref.kind, ref.name, name)])]


def categories_typed(catalogue: Catalogue, categories: Sequence[str]) -> str:
    """As a field holds them. A label that has "or" in it would be read back as two."""
    texts = ((name, catalogue.names[Kind.CATEGORY].typed(name)) for name in categories)
    return EITHER.join(name if EITHER in text else text for name, text in texts)


def category_offers(catalogue: Catalogue, text: str) -> list[str]:
    """Completions for the last of the categories in a field."""
    earlier, either, last = text.rpartition(EITHER)
    best = catalogue.names[Kind.CATEGORY].best(last)
    return [earlier + either + categories_typed(catalogue, [name]) for name in best]


def existing(catalogue: Catalogue, kind: Kind, text: str) -> str:
    if (name := catalogue.names[kind].resolve(text)) is None:
        raise ChangeError(
            f"There is no {kind} called “{text.strip()}”." if text.strip() else f"Choose a {kind}."
        )
    return name


def argument(catalogue: Catalogue, text: str, allowed: Sequence[str], like: Literal | None) -> str | Literal:
    """What was typed for one place of a fact. `like` is a value of the sort that the place holds."""
    if not (text := text.strip()):
        raise ChangeError("Fill in every part of the fact.")
    quoted = _QUOTED.fullmatch(text)
    if like and like.type == NUMBER and not _NUMBER.fullmatch(text):
        raise ChangeError(f"“{text}” is not a number. Use a point for decimals, and no units or separators.")
    if like and like.type == BOOLEAN and (text := text.lower()) not in ("true", "false"):
        raise ChangeError(f"Type true or false, not “{text}”.")
    if like:
        return structs.replace(like, text=quoted[1] if quoted else text)
    if not allowed and quoted:
        return Literal(quoted[1], TEXT)
    if not allowed and _NUMBER.fullmatch(text) and text not in catalogue.ontology.instances:
        return Literal(text, NUMBER)
    if (name := catalogue.names[Kind.INSTANCE].resolve(text)) is None:
        raise UnknownInstance(text, allowed)
    return name
