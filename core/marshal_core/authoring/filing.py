"""The folders that procedures are filed in. A folder is a tag, and a "/" in it puts one inside another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from marshal_core.model.procedures import Procedure, ProcedureHeader
from marshal_core.text.name_index import reading_order


def folders_of(tags: Iterable[str]) -> set[str]:
    """The folders that some tags name, with those that they lie in."""
    return {folder for tag in tags for folder in accumulate(tag.split("/"), "{}/{}".format)}


def folder_sizes(procedures: Iterable[Procedure | ProcedureHeader]) -> dict[str, int]:
    """How many procedures each folder holds, at any depth. A folder comes just before those in it."""
    sizes: Counter[str] = Counter()
    for tags, count in Counter(procedure.tags for procedure in procedures).items():
        sizes.update(dict.fromkeys(folders_of(tags), count))
    return dict(sorted(sizes.items(), key=lambda item: [(reading_order(n), n) for n in item[0].split("/")]))


def tags_from(text: str, known: Iterable[str]) -> tuple[str, ...]:
    """The tags in a list with commas. One that differs from a known folder only in case is that folder."""
    spellings, tags = {folder.casefold(): folder for folder in known}, []
    for typed in text.replace(";", ",").split(","):
        tag = ""
        for name in filter(None, (" ".join(name.split()) for name in typed.replace("\\", "/").split("/"))):
            tag = f"{tag}/{name}" if tag else name
            tag = spellings.setdefault(tag.casefold(), tag)
        tags.append(tag)
    return tuple(dict.fromkeys(filter(None, tags)))
