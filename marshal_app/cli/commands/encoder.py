"""marshal encoder [status | download | install FOLDER | export FOLDER]"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from marshal_app.cli import terminal
from marshal_app.cli.reading import HOW_TO_GET, MISSING
from marshal_app.cli.terminal import ExitStatus, Outcome
from marshal_core.model.errors import MarshalError
from marshal_core.text.encoder import FILES, NAME, REVISION, installed_folder, own_folder
from marshal_core.workspace import MEGABYTES, download, export_to, install_from

_ELSEWHERE = (
    "With no network here, run “marshal encoder download” and “marshal encoder export FOLDER” on a "
    "connected machine, and then “marshal encoder install FOLDER” on this one."
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        default="status",
        choices=["status", "download", "install", "export"],
        help=f"say whether it is installed (the default); download it from Hugging Face ({MEGABYTES} MB); "
        "install it from FOLDER; or export it to FOLDER, for a machine with no network",
    )
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help="for install and export")


def run(args: Namespace) -> Outcome:
    if (args.folder is None) == (args.action in ("install", "export")):
        raise MarshalError(
            f"“marshal encoder {args.action}” {'takes no' if args.folder else 'needs a'} FOLDER."
        )
    if args.action == "download" and installed_folder() is None:
        _download()
    elif args.action == "install":
        install_from(args.folder)
    folder = installed_folder()
    data = {"name": NAME, "revision": REVISION, "installed": bool(folder), "folder": folder and str(folder)}
    if args.action == "export":
        exported = str(export_to(args.folder))
        advice = "On the other machine, run “marshal encoder install” with that folder."
        return Outcome(data | {"exported": exported}, [f"Copied the encoder to {exported}", advice])
    if folder:
        return Outcome(data, [f"The encoder, {NAME}, is installed in {folder}"])
    left = any((own_folder() / file.name).exists() for file in FILES)
    damage = [f"Its files in {own_folder()} are damaged or incomplete."] if left else []
    return Outcome(data, [MISSING, *damage, HOW_TO_GET], ExitStatus.FOUND)


def _download() -> None:
    terminal.note(f"Downloading the encoder, {NAME} ({MEGABYTES} MB)…")
    try:
        download()
    except MarshalError as error:
        raise MarshalError(f"{error}\n{_ELSEWHERE}") from error
