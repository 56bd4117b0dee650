"""`marshal similar PATH... --to ID`, which finds the procedures most like one, or those for a `--task`."""

from __future__ import annotations

import math
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches

from marshal_app.cli import inputs, terminal
from marshal_app.cli.library import LoadedLibrary, add_library, open_library, warn_too_large
from marshal_app.cli.models import trained
from marshal_app.cli.reading import HOW_TO_GET
from marshal_app.cli.terminal import Heading, Outcome
from marshal_core.assistant import ProcedureModels
from marshal_core.model.errors import MarshalError
from marshal_core.model.nest import Graph, Match, Measures, Retrieval
from marshal_core.model.procedures import called
from marshal_core.neural import DEFAULTS
from marshal_core.retrieval import (
    MAX_PMS,
    SECONDS,
    FeatureStage,
    FirstStage,
    Library,
    TaskSearch,
    mac_fac,
    shortlist,
)
from marshal_core.text.tagging import Tagger


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    add_library(parser)
    asked = parser.add_mutually_exclusive_group(required=True)
    asked.add_argument(
        "--to",
        action="append",
        metavar="ID",
        help="a procedure's name or title; may be repeated",
    )
    asked.add_argument(
        "--task", action="append", metavar="WORDS", help="a task in your own words; may be repeated"
    )
    parser.add_argument("-k", type=_count, default=10, help="how many to find (default: %(default)s)")
    parser.add_argument(
        "--method",
        choices=("exact", "features", "sgem", "sgmn"),
        default="exact",
        help="exact searches the whole library (the default); features and sgem match only what they "
        "shortlist; sgmn estimates, without matching",
    )
    parser.add_argument(
        "--seconds", type=_seconds, default=SECONDS, help="the time for each query (default: %(default)s)"
    )
    parser.add_argument(
        "--max-pms",
        type=_count,
        default=MAX_PMS,
        help="partial mappings that A* keeps (default: %(default)s)",
    )


def run(args: Namespace) -> Outcome:
    """The nearest cases to each query."""
    loaded, measures = open_library(args)
    tagger = None if measures.words else Tagger.installed()
    if tagger and not tagger.encoder:
        terminal.warn([f"The encoder is not installed, so only words are compared. {HOW_TO_GET}"])
    if args.task:
        return _for_tasks(loaded, tagger, args)
    names = [_named(loaded.titles, given) for given in args.to]
    library = loaded.indexed(measures, tagger)
    warn_too_large(loaded.titles.keys() - library.indexed())
    queries = [library.cases.get(name) or next(c for c in loaded.cases if c.id == name) for name in names]
    retrieve = _retriever(library, loaded, args)
    # Loading the compiled kernels and the network is no part of a query's time.
    if args.method == "exact":
        Library(queries[:1], measures=Measures(words=True)).compare(queries[0], names[:1], effort=1)
    else:
        retrieve(queries[0])
    results = []
    for query in queries:
        start = time.perf_counter()
        results.append((query, retrieve(query), time.perf_counter() - start))
    estimated = args.method == "sgmn"
    rows = [
        {
            "query": query.id,
            "seconds": round(seconds, 6),
            "proven": found.proven,
            "cases": [_match_data(match) | {"estimated": estimated} for match in found.matches],
        }
        for query, found, seconds in results
    ]
    lines = (line for query, found, _ in results for line in _lines(loaded.titles, query, found, estimated))
    return Outcome({"results": rows}, lines)


def _for_tasks(loaded: LoadedLibrary, tagger: Tagger | None, args: Namespace) -> Outcome:
    index, titles = TaskSearch(loaded.cases, tagger), loaded.titles
    rows, lines = [], list[str]()
    for task in args.task:
        found = index.search(task, args.k)
        cases = [{"id": match.name, "score": match.score, "step": match.step} for match in found]
        rows.append({"task": task, "cases": cases})
        lines.append(Heading(f"For “{task}”" if found else f"No procedure was found for “{task}”."))
        for match in found:
            lines.append(f"  {match.name}  {titles[match.name]}".rstrip())
            lines += [f"      “{match.step}”"] if match.step else []
    return Outcome({"results": rows}, lines)


def _match_data(match: Match) -> dict[str, object]:
    return {
        "id": match.case,
        "similarity": match.similarity,
        "mapping": match.mapping,
        "proven": match.proven,
    }


def _retriever(library: Library, loaded: LoadedLibrary, args: Namespace) -> Callable[[Graph], Retrieval]:
    if args.method == "exact":
        return lambda query: library.retrieve(query, args.k, seconds=args.seconds, max_pms=args.max_pms)
    if args.method == "features":
        stage: FirstStage = FeatureStage(library.cases.values())
    else:
        names = [DEFAULTS[args.method]]
        models = ProcedureModels(loaded.files, loaded.cases, library.taxonomy, library.measures, names)
        stage = models.stage(trained(models))
    if args.method == "sgmn":
        return lambda query: _estimates(stage, query, args.k)
    return lambda query: mac_fac(library, stage, query, args.k, seconds=args.seconds, max_pms=args.max_pms)


def _estimates(stage: FirstStage, query: Graph, k: int) -> Retrieval:
    found = (Match(case, round(score, 6), {}, math.inf) for case, score in shortlist(stage, query, k))
    return Retrieval(tuple(found), proven=False)


def _named(titles: Mapping[str, str], given: str) -> str:
    if (found := called(given, titles)) is None:
        near = "".join(f" Did you mean “{name}”?" for name in get_close_matches(given, titles, 1))
        raise MarshalError(f"There is no procedure called “{given}”.{near}")
    return found


def _lines(titles: Mapping[str, str], query: Graph, found: Retrieval, estimated: bool) -> Iterator[str]:
    doubt, mark = (" (estimates)", "~") if estimated else (" (not proven to be the nearest)", "+")
    yield Heading(f"Like {query.id}" + ("" if found.proven else doubt))
    for match in found.matches:
        title = titles[match.case]
        yield f"  {match.similarity:4.0%}{' ' if match.proven else mark} {match.case}  {title}".rstrip()


def _seconds(text: str) -> float:
    return inputs.number(text, math.inf, "a number of seconds")


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 100_000):
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to 100,000")
    return int(text)
