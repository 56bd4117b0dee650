"""From what is typed in a field to names, values, predicates and changes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from marshal_core.model.changes import SetNote
from marshal_core.model.draft import Change
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import BOOLEAN, NUMBER, TEXT, Literal, Parameter, Predicate
from marshal_core.model.formulas import Atom, Compound, Formula
from marshal_core.model.names import Kind, Ref, legal_name, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note
from marshal_core.model.renaming import Rename
from marshal_core.model.typed_names import name_from_text
from marshal_core.text.name_index import NameIndex

EITHER = " or "
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_QUOTED = re.compile('["“](.*)["”]', re.DOTALL)
_DENIAL = re.compile(r"\b(?:no longer|not|never)\b|n['’]t\b", re.IGNORECASE)
_GRAMMAR = frozenset(("the", "a", "an", "is", "are", "does", "do"))
_JOINERS = frozenset(("and", "or"))


class UnknownInstance(ChangeError):
    """The error for a name that no instance has, with the categories that one could be created in."""

    def __init__(self, text: str, allowed: Sequence[str]) -> None:
        super().__init__(f"There is no instance called “{text}”.")
        self.text, self.allowed = text, allowed


def terms_in(text: str) -> list[str]:
    """The terms of a pasted list, one a line, without bullets, numbering, further cells or repeats."""
    lines = (line.strip().partition("\t")[0] for line in text.removeprefix("\ufeff").splitlines())
    terms = (" ".join(re.sub(r"^([-*•]|\d+[.)])\s+", "", line).split()) for line in lines)
    return [*{term.casefold(): term for term in terms if term}.values()]


def rename_changes(ontology: Ontology, ref: Ref, text: str, *, keep_name: bool = False) -> list[Change]:
    """The changes that give something the typed name.

    What has a label keeps one, since other programs show it and its translations hang on it.
    """
    name = ref.name if keep_name and text.strip() else name_from_text(ref.kind, text)[0]
    note, text = ontology.notes.get(ref, Note()), " ".join(text.split())
    note = structs.replace(note, label=text if note.label or text != name else "")
    return [SetNote(ref, note), *([] if name == ref.name else [Rename(ref.kind, ref.name, name)])]


def categories_as_typed(name_index: NameIndex, categories: Sequence[str]) -> str:
    """Categories as a field holds them. A label that has "or" in it would be read back as two."""
    texts = ((name, name_index[Kind.CATEGORY].typed(name)) for name in categories)
    return EITHER.join(name if EITHER in text else text for name, text in texts)


def category_offers(name_index: NameIndex, text: str) -> list[str]:
    """Completions for the last of the categories in a field."""
    earlier, either, last = text.rpartition(EITHER)
    best = name_index[Kind.CATEGORY].best(last)
    return [earlier + either + categories_as_typed(name_index, [name]) for name in best]


def existing_name(name_index: NameIndex, kind: Kind, text: str) -> str:
    """The declared name that was typed. Raises ChangeError if there is none."""
    if (name := name_index[kind].resolve(text)) is None:
        raise ChangeError(
            f"There is no {kind} called “{text.strip()}”." if text.strip() else f"Choose a {kind}."
        )
    return name


def argument_from_text(
    name_index: NameIndex, text: str, allowed: Sequence[str], like: Literal | None
) -> str | Literal:
    """The instance or value typed for one place of a fact. `like` is a value of the sort that it holds."""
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
    if not allowed and _NUMBER.fullmatch(text) and text not in name_index.ontology.instances:
        return Literal(text, NUMBER)
    if (name := name_index[Kind.INSTANCE].resolve(text)) is None:
        raise UnknownInstance(text, allowed)
    return name


class NewPredicate(NamedTuple):
    """A predicate that some words call for, and the statement that they make with it."""

    wording: str
    signature: Predicate
    statement: Formula


def predicate_from_text(text: str, things: Sequence[Parameter]) -> NewPredicate | None:
    """The predicate that a statement in new words calls for, or None.

    "valve is not open" calls for "open", said of a valve. It must be one statement about the things.
    """
    text, denials = _DENIAL.subn(" ", text)
    typed = re.findall(r"[^\W_]+", text)
    longest_first = sorted(things, key=lambda thing: -len(words(thing.name)))
    named: list[Parameter] = []
    rest: list[str] = []
    while typed:
        for thing in longest_first:
            if taken := _spelled_by(typed, thing):
                named.append(thing)
                del typed[:taken]
                break
        else:
            if (word := typed.pop(0).lower()) not in _GRAMMAR:
                if not named or word in _JOINERS or word.isdigit():
                    return None
                rest.append(word)
    if not rest or len(set(named)) < len(named):
        return None
    wording = " ".join(rest)
    atom = Atom(legal_name(wording), tuple(thing.name for thing in named))
    return NewPredicate(wording, Predicate(tuple(named)), Compound("not", (atom,)) if denials % 2 else atom)


def _spelled_by(typed: Sequence[str], thing: Parameter) -> int:
    """How many of the first words are the thing's name."""
    name = words(thing.name)
    return next((n for n in range(1, len(name) + 1) if words(" ".join(typed[:n])) == name), 0)
