"""Side files, which hold beside each source whatever that source does not.

Each source has its own, named after it, and a statement goes beside the source of its subject. So they are
found however the sources are opened, and reach no ontology that lacks that source. A side file is a version
and then one statement a line, sorted; docs/reference/ontology-files.md describes it.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from marshal_core.formats import limits
from marshal_core.formats.concept_lines import as_categories
from marshal_core.formats.files import CONFLICT_MARKS, decode, encode, read_if_there
from marshal_core.formats.sources import Sources
from marshal_core.formats.statements import Statement, applied, mentions, statements_between
from marshal_core.model.edits import DECLARED_IN, ROW_TYPES, TABLES, AnyTable, Table
from marshal_core.model.errors import FileError
from marshal_core.model.facts import Fact, Literal
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Preference, Topic
from marshal_core.model.substitution import Substitution

SUFFIX = ".marshal"
_DECISIONS_SUFFIX = f".decisions{SUFFIX}"

VERSION = 2
_DECIDED = (Table.DECISIONS, Table.PREFERENCES, Table.WORDS, Table.FILES)
_MERGE_RULE = f"*{SUFFIX} merge=union"
_NOUNS: dict[AnyTable, str] = {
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
_NOUNS |= {table: table.removesuffix("s") for table in TABLES.values() if table not in _NOUNS}
_TABLES = {noun: table for table, noun in _NOUNS.items()}
_ORDER = {table: rank for rank, table in enumerate(_NOUNS)}
_VALUED = {table for table, (_, value) in ROW_TYPES.items() if value is not bool}
_VALUED -= {Table.CATEGORIES, Table.INSTANCES}
_BARE = re.compile(r'[^\s"\[{]\S*')
_WORD_START = re.compile(r"\S")
_JSON = json.JSONDecoder()

# A literal is its text, then its type unless it is plain text, then its language if it has one.
_LITERAL_FIELDS = (tuple[str], tuple[str], tuple[str, str], tuple[str, str, str])


def side_paths(source: Path) -> list[Path]:
    """Where a source's changes go, and where its review decisions do."""
    return [source.with_name(source.name + ending) for ending in (SUFFIX, _DECISIONS_SUFFIX)]


def source_of(side: Path) -> Path:
    """The source that a side file lies beside."""
    return side.with_name(side.name.removesuffix(_DECISIONS_SUFFIX).removesuffix(SUFFIX))


def merge_rules(written: Mapping[Path, bytes | None]) -> dict[Path, bytes]:
    """Beside side files in a git repository, the rule by which two people's merge. Other rules stay."""
    folders = {path.parent for path, data in written.items() if data and path.suffix == SUFFIX}
    tracked = (f for f in folders if any((above / ".git").exists() for above in (f, *f.parents)))
    rules = {path: decode(read_if_there(path) or b"") for path in (f / ".gitattributes" for f in tracked)}
    return {
        path: encode(text + ("\n" if text and not text.endswith("\n") else "") + f"{_MERGE_RULE}\n")
        for path, text in rules.items()
        if f"*{SUFFIX}" not in text.split() and not path.is_symlink()
    }


class SideFiles:
    """The side files as they were opened, and the ontology that they and the sources hold together."""

    def __init__(self, sources: Sources, files: Mapping[Path, bytes]) -> None:
        self.files = dict(files)
        self.warnings: list[str] = []
        self._statements: list[tuple[Path, Statement]] = []
        # Of names whose own source is not open, or has lost them.
        self._foreign_iris: dict[Ref, str] = {}
        for path in sorted(files):
            statements, iris = as_categories(sources, *read_lines(path, files[path]))
            now = {ref: name for ref, iri in iris.items() if (name := sources.name_of(ref.kind, iri))}
            self._foreign_iris |= {ref: iri for ref, iri in iris.items() if ref not in now}
            self._statements += [(source_of(path), s) for s in _respelled(statements, now)]
        self._statements = _after_renames(self._statements)
        self.slots = {statement.slot for _, statement in self._statements}
        self._overruled = self._settle_conflicts()
        self.ontology = applied(sources.ontology, (statement for _, statement in self._statements))
        limits.check_hierarchy(min(sources.files), self.ontology)
        self._dormant = [(path, s) for path, s in self._statements if _is_dormant(s, self.ontology)]
        if self._dormant:
            path, statement = self._dormant[0]
            self.warnings.append(
                f"{side_paths(path)[0].name} files “{statement.key}”, which the sources no longer have. "
                f"Such lines ({len(self._dormant)}) are kept, and ignored."
            )

    def _settle_conflicts(self) -> list[tuple[Path, Statement]]:
        """Where a merge left two values for one thing, keep one in force, warn, and return the others."""
        rivals: dict[object, list[tuple[Path, Statement]]] = defaultdict(list)
        for pair in dict.fromkeys(self._statements):
            if pair[1].table in _VALUED and pair[1].table not in _DECIDED:
                rivals[pair[0], pair[1].slot].append(pair)
        overruled = []
        for lines in (lines for lines in rivals.values() if lines[1:]):
            *others, (path, first) = sorted(lines, key=lambda pair: _line(pair[1]))
            overruled += others
            self.warnings.append(
                f"{side_paths(path)[0].name} has a conflict from a merge: “{_line(first)}” is in force, "
                f"and “{_line(others[0][1])}” is not. Edit that, or delete one of the lines."
            )
        if dropped := set(overruled):
            self._statements = [pair for pair in self._statements if pair not in dropped]
        return overruled

    def completing(self, sources: Sources, wanted: Ontology) -> dict[Path, bytes]:
        """The side files that make the sources hold the whole of an ontology. None is empty."""
        limits.check_hierarchy(min(sources.files), wanted)
        iris = sources.iris
        stored = self.ontology.renamed
        renames = {
            r: new for r, new in wanted.renamed.items() if (r in iris or r in stored) and new != r.name
        }
        statements = statements_between(sources.ontology, wanted, renames)
        statements += [s for _, s in self._dormant if _is_dormant(s, wanted)]
        statements += [s for _, s in self._overruled if _row(wanted, s) == _row(self.ontology, s)]
        kept = {statement.slot: path for path, statement in self._statements}
        homes = {s.subject: path for path, s in self._statements if s.value is True and _declares(s)}
        homes |= {
            Ref(ref.kind, name): sources.home(ref)
            for ref, name in sorted(renames.items())
            if Ref(ref.kind, name) not in iris
        }
        groups: dict[Path, dict[Statement, None]] = defaultdict(dict)
        for statement in statements:
            # A constant's facts belong to the problem, not to every problem of its domain.
            subject = None if statement.table is Table.FACTS and not iris else statement.subject
            source = kept.get(statement.slot) or homes.get(subject) or sources.home(subject)
            changes, decisions = side_paths(source)
            groups[decisions if statement.table in _DECIDED else changes][statement] = None
        files = {}
        for path, group in groups.items():
            # A name that has been renamed away now means something else, but in its own renaming.
            stale = renames.keys() - {s.key for s in group if s.table is Table.RENAMED}
            bound = {r: iris.get(r) or self._foreign_iris.get(r) for r in mentions(group) - stale}
            files[path] = write_lines(group, {ref: iri for ref, iri in bound.items() if iri})
            # What could not be opened again is not saved.
            limits.ANY_FILE.check(path, len(files[path]))
            limits.STATEMENTS.check(path, files[path].count(b"\n"))
        return files


def _respelled(statements: list[Statement], now: Mapping[Ref, str]) -> Iterable[Statement]:
    """From the names of the session that wrote them to those of this one, which may have other files open."""
    gone = {s.key for s in statements if s.table is Table.RENAMED}
    rewrite = Substitution({ref: name for ref, name in now.items() if ref not in gone})
    for statement in statements:
        respelled = statement.respelled(rewrite)
        if statement.table is Table.RENAMED:
            respelled = respelled._replace(key=Substitution(now)(statement.key))
        yield respelled


def _after_renames(lines: list[tuple[Path, Statement]]) -> list[tuple[Path, Statement]]:
    """Lines that were written on another branch still have the names that this one has renamed."""
    renames = {s.key: s.value for _, s in lines if s.table is Table.RENAMED}
    if not renames:
        return lines
    declared = (
        s.subject for _, s in lines if s.table in DECLARED_IN.values() and s.under is None and s.value
    )
    taken_anew = {*declared, *(Ref(ref.kind, name) for ref, name in renames.items())}
    rewrite = Substitution({ref: name for ref, name in renames.items() if ref not in taken_anew})
    return [(path, s if s.table is Table.RENAMED else s.respelled(rewrite)) for path, s in lines]


def _row(ontology: Ontology, statement: Statement) -> object:
    return ontology.table(statement.table).get(statement.key)


def _declares(statement: Statement) -> bool:
    return statement.table in (Table.CATEGORIES, Table.INSTANCES) and statement.under is None


def _is_dormant(statement: Statement, ontology: Ontology) -> bool:
    return statement.under is not None and statement.key not in ontology.table(statement.table)


def write_lines(statements: Iterable[Statement], iris: Mapping[Ref, str]) -> bytes:
    """The content of a side file."""
    lines = [f"marshal {VERSION}"]
    for statement in sorted(
        statements, key=lambda s: (_ORDER[s.table], [*map(_word, _words(s))], not s.value)
    ):
        line = _line(statement)
        if statement.table in _VALUED and statement.table not in _DECIDED:
            # git keeps both versions of a line that touches another's change, so this one touches none.
            lines += [f"# {_line(statement._replace(value=None)).partition(' ')[2]}", line, ""]
        else:
            lines.append(line)
    lines += [f"iri {kind} {_word(name)} {_word(iri)}" for (kind, name), iri in sorted(iris.items())]
    return encode("\n".join(lines) + "\n")


def _line(statement: Statement) -> str:
    verb = "remove" if statement.value is None else "set" if statement.table in _VALUED else "add"
    return " ".join([verb, _NOUNS[statement.table], *map(_word, _words(statement))])


def read_lines(path: Path, data: bytes) -> tuple[list[Statement], dict[Ref, str]]:
    """A side file's statements, and the IRI of each name that they use."""
    limits.STATEMENTS.check(path, data.count(b"\n"))
    statements, iris, versioned = list[Statement](), dict[Ref, str](), False
    for number, line in enumerate(decode(data).removeprefix("\ufeff").split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            continue
        if line.startswith(CONFLICT_MARKS):
            # Decisions stand alone, so where two people's meet in a merge, both sides hold.
            if path.name.endswith(_DECISIONS_SUFFIX):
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
                    iris[Ref(Kind(kind), name)] = iri
                case ["add" | "set" | "remove" as verb, str(noun), *words] if noun in _TABLES:
                    statements.append(_statement(verb != "remove", _TABLES[noun], words))
                case _:
                    raise ValueError("it is not a statement")
        except (ValueError, TypeError, RecursionError, msgspec.ValidationError) as error:
            raise FileError(path, f"This line cannot be understood: {error}.", number, 1) from error
    return statements, iris


def _words(statement: Statement) -> list[Any]:
    table, key, value, under = statement
    match key:
        case Fact(predicate, args):
            words = [*args[:1], predicate, *args[1:]]
        case Topic(kind, subjects, part):
            words = [f"{kind}:{part}" if part else kind, *(word for subject in subjects for word in subject)]
        case Preference(matter, (kind, name), better, worse):
            words = [matter, kind, name, better, "over", worse]
        case Ref(kind, name):
            words = [kind, name]
        case _:
            words = [key] if under is None else [key, "under", under]
    return [*words, value] if table in _VALUED and value is not None else words


def _statement(present: bool, table: AnyTable, words: list[Any]) -> Statement:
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
        case Table.DECISIONS, [str(finding), *rest]:
            kind, _, part = finding.partition(":")
            key = msgspec.convert([kind, [*zip(rest[::2], rest[1::2], strict=True)], part], Topic)
        case Table.PREFERENCES, [matter, kind, name, better, "over", worse]:
            key = msgspec.convert([matter, [kind, name], better, worse], Preference)
        case _, [_, _] if key_type is Ref and (present or table is not Table.RENAMED):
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


def _word(value: Any) -> str:
    if isinstance(value, str) and _BARE.fullmatch(value) and value.isprintable():
        return value
    if isinstance(value, Literal):
        count = 3 if value.language else 1 if value == Literal(value.text) else 2
        value = [value.text, value.type, value.language][:count]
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
