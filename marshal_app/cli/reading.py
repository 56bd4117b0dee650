"""What the subcommands that read steps share."""

from __future__ import annotations

from marshal_app.cli import terminal
from marshal_core.model.procedures import Step
from marshal_core.text.encoder import Encoder
from marshal_core.text.meaning import Meanings
from marshal_core.workspace import MEGABYTES

MISSING = "The encoder is not installed, so only exact wording and confirmed phrases are linked."
HOW_TO_GET = (
    f"“marshal encoder download” fetches it ({MEGABYTES} MB), "
    "and “marshal encoder install FOLDER” takes it from a folder."
)


def meanings() -> Meanings | None:
    """None, with a warning, where the encoder is not installed."""
    if encoder := Encoder.installed():
        return Meanings(encoder)
    terminal.warn([f"{MISSING} {HOW_TO_GET}"])
    return None


def links(step: Step) -> list[list[str | None]]:
    """For JSON: each action and then its arguments, with null for one that is not known."""
    return [[link.target, *(name or None for name in link.arguments)] for link in step.links if link.target]
