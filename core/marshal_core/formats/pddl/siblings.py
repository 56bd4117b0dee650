"""Which of the PDDL files in a folder belong together, told from their first lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from marshal_core.formats.files import read_start
from marshal_core.formats.pddl.syntax import LEXEME
from marshal_core.model.errors import FileError
from marshal_core.model.messages import first_few

_HEAD_BYTES = 1 << 16
_TITLE = re.compile(r"\( define \( (domain|problem|situation) (\S+)")
_LINK = re.compile(r"\( :(?:domain|extends) ([^()]*)")


class FileHeader(NamedTuple):
    """The domains that a file defines and needs.

    Names are in lower case. A file that cannot be made out has none.
    """

    path: Path
    domains: frozenset[str]
    is_problem: bool
    needs: frozenset[str]


class SeveralProblems(FileError):
    """A folder holds more than one problem, so the user must choose."""

    def __init__(self, problems: Sequence[Path]) -> None:
        super().__init__(
            problems[0].parent,
            f"This folder holds {len(problems)} problems ({first_few([path.name for path in problems])}). "
            f"Each describes a world of its own. Open one of those files, such as {problems[0].name}, "
            "instead of the folder: its domain and the folder's procedures come with it.",
        )
        self.problems = problems


def _header(path: Path) -> FileHeader:
    head = read_start(path, _HEAD_BYTES)
    code = " ".join(found[0] for found in LEXEME.finditer(head.lower()) if found.lastgroup is None)
    titles = _TITLE.findall(code)
    domains = frozenset(name for kind, name in titles if kind == "domain")
    needs = frozenset(name for names in _LINK.findall(code) for name in names.split())
    return FileHeader(path, domains, any(kind != "domain" for kind, _ in titles), needs - domains)


def in_folder(paths: Sequence[Path]) -> list[Path]:
    """The one ontology among a folder's files: a problem and its domains, or related domains alone."""
    outlines = [*map(_header, paths)]
    problems = [o for o in outlines if o.is_problem]
    if len(problems) > 1:
        raise SeveralProblems([o.path for o in problems])
    domains = [o for o in outlines if o.domains and not o.is_problem]
    chosen = _with_needs(problems, domains)
    if not any(o.domains for o in chosen):
        if len(_family(domains[:1], domains)) < len(domains):
            raise _several("unrelated domains", domains, "Open the files that belong together.")
        chosen += domains
    # What cannot be made out is read too, so that its fault is reported.
    return [
        o.path
        for o in (*_family(chosen, domains), *(o for o in outlines if not o.domains and not o.is_problem))
    ]


def with_domains(paths: Sequence[Path], beside: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The files with the domains that they need from beside them, and the other problems that use those."""
    given, others = [*map(_header, paths)], [*map(_header, beside)]
    domains = [o for o in others if o.domains and not o.is_problem]
    chosen = _with_needs(given, domains)
    if not any(o.domains for o in chosen) and len(_family(domains[:1], domains)) == len(domains):
        chosen += domains  # The named domain is missing, and there is only one that can be meant.
    names = {name for o in chosen for name in o.domains}
    return [o.path for o in chosen], [o.path for o in others if o.is_problem and o.needs & names]


def _with_needs(chosen: Sequence[FileHeader], domains: Sequence[FileHeader]) -> list[FileHeader]:
    found = list(chosen)
    for user in found:
        for name in sorted(user.needs):
            candidates = [o for o in domains if name in o.domains]
            if candidates and not any(name in o.domains for o in found):
                found.append(_nearest(user, candidates))
    return found


def _nearest(user: FileHeader, candidates: Sequence[FileHeader]) -> FileHeader:
    """Of files that define the same domain, p07.pddl goes with p07-domain.pddl."""
    scores = [SequenceMatcher(None, user.path.stem, o.path.stem).ratio() for o in candidates]
    if scores.count(max(scores)) > 1:
        raise _several(
            "files for one domain", candidates, f"Open {user.path.name} together with one of them."
        )
    return candidates[scores.index(max(scores))]


def _family(chosen: Sequence[FileHeader], domains: Sequence[FileHeader]) -> list[FileHeader]:
    """With every domain that extends one of them or is extended by one, but no second copy of any."""
    found = list(chosen)
    for member in found:
        for other in domains:
            linked = other.needs & member.domains or member.needs & other.domains
            if linked and not any(other.domains & o.domains for o in found):
                found.append(other)
    return found


def _several(what: str, outlines: Sequence[FileHeader], advice: str) -> FileError:
    names = first_few([o.path.name for o in outlines])
    return FileError(outlines[0].path.parent, f"This folder holds {len(outlines)} {what} ({names}). {advice}")
