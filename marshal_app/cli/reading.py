"""What the subcommands that read steps share."""

from __future__ import annotations

from marshal_core.workspace.encoder_setup import MEGABYTES

MISSING = "The encoder is not installed, so steps are linked only where their wording is exact."
HOW_TO_GET = (
    f"“marshal encoder download” fetches it ({MEGABYTES} MB), "
    "and “marshal encoder install FOLDER” takes it from a folder."
)
