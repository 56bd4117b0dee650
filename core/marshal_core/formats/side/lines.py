"""A side file's text: a version, then one statement a line, sorted. docs/file-formats.md describes it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from marshal_core.formats import limits
from marshal_core.formats.side.statements import Statement
from marshal_core.formats.text import CONFLICT_MARKS, decode, encode
from marshal_core.model.edits import ROW_TYPES, Table
from marshal_core.model.errors import FileError
from marshal_core.model.facts import Fact, Literal
from marshal_core.model.names import Kind, Ref
from marshal_core.model.preferences import Preference
from marshal_core.model.records import Topic

VERSION = 1
_NOUNS = {
    Table.RENAMED: "name",
    Table.CATEGORIES: "category",
    Table.INSTANCES: "instance",
    Table.PREDICATES: "predicate",
    Table.FACTS: "fact",
    Table.ACTIONS: "action",
    Table.RULES: "rule",
    Table.GOALS: "goal",
    Table.NOTES: "note",
    Table.DECISIONS: "decision",
}
# No table of the model is ever left unsaved for want of a word here.
_NOUNS |= {table: table.removesuffix("s") for table in Table if table not in _NOUNS}
_TABLES = {noun: table for table, noun in _NOUNS.items()}
_ORDER = {table: rank for rank, table in enumerate(_NOUNS)}
_VALUED = set(Table) - {Table.CATEGORIES, Table.INSTANCES, Table.FACTS, Table.RULES, Table.GOALS}
_BARE = re.compile(r'[^\s"\[{]\S*')
_WORD_START = re.compile(r"\S")
_JSON = json.JSONDecoder()


class SideFile(NamedTuple):
    statements: list[Statement]
    iris: dict[Ref, str]


def write_lines(statements: Iterable[Statement], iris: Mapping[Ref, str]) -> bytes:
    rows = sorted((_ORDER[s.table], [*map(_word, _words(s))], s.value is None, s.table) for s in statements)
    lines = [f"marshal {VERSION}"]
    for _, words, removed, table in rows:
        lines.append(
            " ".join(["remove" if removed else "set" if table in _VALUED else "add", _NOUNS[table], *words])
        )
    lines += [f"iri {kind} {_word(name)} {_word(iri)}" for (kind, name), iri in sorted(iris.items())]
    return encode("\n".join(lines) + "\n")


def read_lines(path: Path, data: bytes) -> SideFile:
    limits.STATEMENTS.check(path, data.count(b"\n"))
    side, versioned = SideFile([], {}), False
    for number, line in enumerate(decode(data).removeprefix("\ufeff").split("\n"), 1):
        if not line.strip():
            continue
        if line.startswith(CONFLICT_MARKS):
            # Decisions stand alone, so where two people's meet in a merge, both sides hold.
            if path.name.endswith(".decisions.marshal"):
                continue
            raise FileError(path, "A merge conflict has yet to be resolved here.", number, 1)
        try:
            match [*_split(line)]:
                case ["marshal", str(version)] if int(version) > VERSION:
                    raise FileError(
                        path, "A newer Marshal wrote this file. Update Marshal to open it.", number, 1
                    )
                case ["marshal", _]:
                    versioned = True
                case _ if not versioned:
                    raise ValueError(f"the file does not begin with “marshal {VERSION}”")
                case ["iri", str(kind), str(name), str(iri)]:
                    side.iris[Ref(Kind(kind), name)] = iri
                case ["add" | "set" | "remove" as verb, str(noun), *words] if noun in _TABLES:
                    side.statements.append(_statement(verb != "remove", _TABLES[noun], words))
                case _:
                    raise ValueError("it is not a statement")
        except (ValueError, TypeError, RecursionError, msgspec.ValidationError) as error:
            raise FileError(path, f"This line cannot be understood: {error}.", number, 1) from error
    return side


def _words(statement: Statement) -> list[Any]:
    table, key, value, under = statement
    match key:
        case Fact(predicate, args):
            words = [*args[:1], predicate, *args[1:]]
        case Topic(kind, subjects):
            words = [kind, *(word for subject in subjects for word in subject)]
        case Preference(matter, (kind, name), better, worse):
            words = [matter, kind, name, better, "over", worse]
        case Ref(kind, name):
            words = [kind, name]
        case _:
            words = [key] if under is None else [key, "under", under]
    return [*words, value] if table in _VALUED and value is not None else words


def _statement(present: bool, table: Table, words: list[Any]) -> Statement:
    key_type, value_type = ROW_TYPES[table]
    value, under = True if present else None, None
    if present and table in _VALUED and words:
        value = msgspec.convert(words.pop(), value_type)
    key: Any
    match table, words:
        case Table.FACTS, [str(predicate)]:
            key = Fact(predicate, ())
        case Table.FACTS, [first, str(predicate), *rest]:
            key = Fact(predicate, tuple(map(_argument, (first, *rest))))
        case Table.DECISIONS, [kind, *rest]:
            key = msgspec.convert([kind, [*zip(rest[::2], rest[1::2], strict=True)]], Topic)
        case Table.PREFERENCES, [matter, kind, name, better, "over", worse]:
            key = msgspec.convert([matter, [kind, name], better, worse], Preference)
        case Table.NOTES | Table.RENAMED, [_, _] if present or table is Table.NOTES:
            key = msgspec.convert(words, Ref)
        case Table.CATEGORIES | Table.INSTANCES, [str(name), "under", str(category)]:
            key, under = name, category
        case _, [word] if key_type not in (Fact, Ref):
            key = msgspec.convert(word, key_type)
        case _:
            raise ValueError("it has too many words, or too few")
    return Statement(table, key, value, under)


def _argument(word: Any) -> str | Literal:
    return (
        word if isinstance(word, str) else Literal(*msgspec.convert(word, _LITERAL_FIELDS[min(len(word), 3)]))
    )


# A literal is its text, then its type unless it is plain text, then its language if it has one.
_LITERAL_FIELDS = (tuple[str], tuple[str], tuple[str, str], tuple[str, str, str])


def _word(value: Any) -> str:
    if isinstance(value, str) and _BARE.fullmatch(value) and value.isprintable():
        return value
    if isinstance(value, Literal):
        value = [value.text, value.type, value.language][
            : 3 if value.language else 1 + (value != Literal(value.text))
        ]
    text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False)
    return text if text.isprintable() else json.dumps(msgspec.to_builtins(value))


def _split(line: str) -> Iterator[Any]:
    position = 0
    while start := _WORD_START.search(line, position):
        position = start.start()
        if bare := _BARE.match(line, position):
            word, position = bare[0], bare.end()
        else:
            word, position = _JSON.raw_decode(line, position)
        yield word
