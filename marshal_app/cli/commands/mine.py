"""marshal mine PATH... [--accept] [--drop TERM] [--keep TERM] [--rename TERM NAME] [--merge TERM INTO]"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from marshal_app.cli import inputs, reading, terminal
from marshal_app.cli.terminal import Heading, Outcome
from marshal_core.authoring.vocabulary import (
    KIND_WORDS,
    LABEL,
    PLURALS,
    Fate,
    Proposal,
    Term,
    acceptance,
    mine,
)
from marshal_core.model.messages import counted, first_few
from marshal_core.model.names import Kind
from marshal_core.model.records import Verdict
from marshal_core.text.tagging import Tagger
from marshal_core.workspace import decision

_SHOWN = 20  # terms of each kind
_KINDS = {word: kind for kind, word in KIND_WORDS.items()}
_NO_ENCODER = "The encoder is not installed, so steps are read by rules, which find fewer and worse terms."


def configure(parser: ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.epilog = "A TERM is any of its spellings. Where two kinds share one, write thing:centrifuge."
    parser.add_argument("--accept", action="store_true", help="add the terms, link the steps, and save")
    parser.add_argument("--all", action="store_true", help="list every term, and not just the most used")
    for option, names, what in (
        ("--drop", ("TERM",), "leave a term out, now and the next time"),
        ("--keep", ("TERM",), "take a term that would be left out"),
        ("--merge", ("TERM", "INTO"), "make one term a spelling of another"),
        ("--rename", ("TERM", "NAME"), "give a term another name"),
    ):
        parser.add_argument(option, nargs=len(names), metavar=names, action="append", default=[], help=what)


def run(args: Namespace) -> Outcome:
    workspace, tagger = inputs.open_workspace(args.paths), Tagger.installed()
    if tagger.encoder is None:
        terminal.warn([f"{_NO_ENCODER} {reading.HOW_TO_GET}"])
    proposal = _edited(mine(workspace.ontology, tagger), args)
    changes, coverage, approved = acceptance(
        workspace.ontology, proposal, tagger, decision(Verdict.DISMISSED)
    )
    if args.accept:
        workspace.history.do(LABEL, changes)
    saved = inputs.save(workspace) if args.accept else []
    lines = [*_lines(proposal, args.all), f"With {counted(len(proposal.kept), 'new term')}, {coverage}."]
    if approved:
        lines.append(f"Approved, and so linked in a new draft: {first_few(approved, 5)}.")
    lines += inputs.saved_lines(saved) if args.accept else ["Nothing was saved. Add --accept to take them."]
    terms = [_row(term) for term in proposal.terms]
    return Outcome({"terms": terms, **coverage._asdict(), "approved": approved, "saved": saved}, lines)


def _edited(proposal: Proposal, args: Namespace) -> Proposal:
    for given, fate in ((args.keep, Fate.KEPT), (args.drop, Fate.DROPPED)):
        proposal = proposal.with_fate([_term(proposal, words) for (words,) in given], fate)
    for words, into in args.merge:
        kept = _term(proposal, into)
        proposal = proposal.merged([_term(proposal, words, kept.kind)], kept)
    for words, label in args.rename:
        proposal = proposal.renamed(_term(proposal, words), label)
    return proposal


def _term(proposal: Proposal, words: str, kind: Kind | None = None) -> Term:
    prefix, _, rest = words.partition(":")
    return proposal.term(rest, _KINDS[prefix]) if prefix in _KINDS else proposal.term(words, kind)


def _row(term: Term) -> dict[str, object]:
    examples = [{"procedure": example.procedure, "text": example.text} for example in term.examples]
    return {
        "kind": KIND_WORDS[term.kind],
        "label": term.label,
        "uses": term.uses,
        "fate": term.fate,
        "spellings": term.spellings,
        "examples": examples,
    }


def _lines(proposal: Proposal, every: bool) -> Iterator[str]:
    for kind, plural in PLURALS.items():
        if terms := [term for term in (proposal.terms if every else proposal.kept) if term.kind is kind]:
            yield Heading(f"{plural.capitalize()}: {len(terms):,}")
        for term in terms if every else terms[:_SHOWN]:
            fate = "" if term.fate is Fate.KEPT else f" [{term.fate}]"
            also = f" (also {first_few(term.other_spellings, 4)})" if term.other_spellings else ""
            yield f"{term.uses:7,}  {term.label}{also}{fate}"
        if not every and terms[_SHOWN:]:
            yield f"         and {len(terms) - _SHOWN:,} more"
