"""Which of the PDDL files in a folder belong together, told from their first lines."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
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
    """The error for a folder with several problems, where it matters which one is meant."""

    def __init__(self, folder: Path, problems: Sequence[Path]) -> None:
        super().__init__(
            folder,
            f"This folder holds {len(problems)} problems ({first_few([path.name for path in problems])}). "
            f"Each describes a world of its own. Name one of those files, such as {problems[0].name}, "
            "instead of the folder: its domain and the folder's procedures come with it.",
        )


def _header(path: Path) -> FileHeader:
    head = read_start(path, _HEAD_BYTES)
    code = " ".join(found[0] for found in LEXEME.finditer(head.lower()) if found.lastgroup is None)
    titles = _TITLE.findall(code)
    domains = frozenset(name for kind, name in titles if kind == "domain")
    needs = frozenset(name for names in _LINK.findall(code) for name in names.split())
    return FileHeader(path, domains, any(kind != "domain" for kind, _ in titles), needs - domains)


def in_folder(paths: Sequence[Path], below: Sequence[Path] = ()) -> tuple[list[Path], list[Path]]:
    """The ontology that a folder's files open as, and all of the folder's problems.

    The ontology is the first problem with its domains, or else related domains alone. Of the files `below`,
    in subfolders, only the problems of the folder's own domains count.
    """
    outlines, lower = [*map(_header, paths)], [*map(_header, below)]
    domains = [o for o in outlines if o.domains and not o.is_problem]
    problems = sorted((o for o in outlines if o.is_problem), key=_order)
    problems += sorted((o for o in lower if _uses(o, set(paths), [*outlines, *lower])), key=_order)
    chosen = _with_needs(problems[:1], domains)
    if not any(o.domains for o in chosen):
        if len(_family(domains[:1], domains)) < len(domains):
            raise _several("unrelated domains", domains, "Open the files that belong together.")
        chosen += domains
    # What cannot be made out is read too, so that its fault is reported.
    unclear = (o for o in outlines if not o.domains and not o.is_problem)
    return [o.path for o in (*_family(chosen, domains), *unclear)], [o.path for o in problems]


def with_domains(paths: Sequence[Path], beside: Iterable[Path], above: Iterable[Path] = ()) -> list[Path]:
    """The files with the domains that they need, from beside them or else from the folders above."""
    given, others, higher = ([*map(_header, each)] for each in (paths, beside, above))
    domains = [o for o in others if o.domains and not o.is_problem]
    chosen = _with_needs(given, [*domains, *(o for o in higher if o.domains and not o.is_problem)])
    if not any(o.domains for o in chosen) and len(_family(domains[:1], domains)) == len(domains):
        chosen += domains  # The named domain is missing, and there is only one that can be meant.
    return [o.path for o in chosen]


def problems_using(opened: Collection[Path], around: Iterable[Path]) -> list[Path]:
    """The problems among some files that are open, or have their domain in an open file, in order."""
    files = [*map(_header, {*opened, *around})]
    problems = (o for o in files if (o.is_problem and o.path in opened) or _uses(o, opened, files))
    return [o.path for o in sorted(problems, key=_order)]


def _uses(problem: FileHeader, paths: Collection[Path], files: Sequence[FileHeader]) -> bool:
    """Whether it is a problem, and the domain nearest to it is in one of the paths."""
    if not problem.is_problem or problem.domains:
        return False
    reachable = [o for o in files if o.domains and (o.path in paths or o.path.parent in problem.path.parents)]
    with suppress(FileError):
        return any(o.path in paths for o in _with_needs([problem], reachable)[1:])
    return False


def _order(file: FileHeader) -> list[object]:
    """Shallow files first, and problem 2 before problem 10."""
    parts = re.split(r"(\d+)", str(file.path), flags=re.ASCII)
    return [len(file.path.parts), *(int(part) if at % 2 else part for at, part in enumerate(parts))]


def _with_needs(chosen: Sequence[FileHeader], domains: Sequence[FileHeader]) -> list[FileHeader]:
    found = list(chosen)
    for user in found:
        for name in sorted(user.needs):
            candidates = [o for o in domains if name in o.domains]
            if candidates and not any(name in o.domains for o in found):
                found.append(_nearest(user, candidates))
    return found


def _nearest(user: FileHeader, candidates: Sequence[FileHeader]) -> FileHeader:
    """Of files that define the same domain, p07.pddl goes with the one beside it, and p07-domain.pddl."""
    above = [*reversed(user.path.parents)]
    scores = [
        (
            o.path.parent in above and len(o.path.parts),
            SequenceMatcher(None, user.path.stem, o.path.stem).ratio(),
        )
        for o in candidates
    ]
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
