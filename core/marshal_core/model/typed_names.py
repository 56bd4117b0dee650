"""A name as a person types it, and as the files hold it."""

from marshal_core.model.changes import SetNote
from marshal_core.model.draft import Change
from marshal_core.model.errors import ChangeError
from marshal_core.model.names import Kind, Ref, legal_name
from marshal_core.model.records import Note


def name_from_text(kind: Kind, text: str) -> tuple[str, list[Change]]:
    """The legal name for what was typed, and the change that keeps the typed spelling as its label."""
    if not (text := " ".join(text.split())):
        raise ChangeError("Type a name.")
    name = legal_name(text)
    return name, [] if name == text else [SetNote(Ref(kind, name), Note(label=text))]
