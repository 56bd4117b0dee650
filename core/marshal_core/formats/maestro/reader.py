"""A Maestro procedure with the tasks that it includes, or one task, as a procedure."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import structs
from yaml import MappingNode, Node

from marshal_core.formats import limits
from marshal_core.formats.files import read_bytes
from marshal_core.formats.maestro.nodes import comments, items, pairs, read_yaml, words_of
from marshal_core.formats.procedures.imported import Imported
from marshal_core.formats.procedures.pictures import kept_name, within
from marshal_core.model.errors import FileError
from marshal_core.model.passages import has_steps, quoted
from marshal_core.model.procedures import Procedure, Step, StepKind, outline, with_spans
from marshal_core.model.spans import Span, Style

_NOTICES = {
    "warning": StepKind.WARNING,
    "caution": StepKind.CAUTION,
    "note": StepKind.NOTE,
    "comment": StepKind.NOTE,
}
_SIGNS = {
    **dict.fromkeys(("CHECK", "CHECKMARK", "VERIFY"), "✓"),
    "CHECKBOX": "☐",
    "CHECKEDBOX": "☑",
    "LEFT": "←",
    "UP": "↑",
    "RIGHT": "→",
    "DOWN": "↓",
}
_TEMPLATE = re.compile(r"\{\{ *(\w+) *(?:[:|]([^{}]*))?\}\}")
_EMPHASIS = re.compile(r"(?<![\w*'])(\*\*|'''|\*|'')(?=[^\s*'])(.{1,500}?)(?<=[^\s*])\1(?![\w*])")
_SECONDS = {"hours": 3600, "minutes": 60, "seconds": 1}
_NUMBER = re.compile(r"\d{1,6}(?:\.\d+)?")

Fields = dict[str, list[Node]]


def read_maestro(path: Path) -> Imported:
    """The file's one procedure. Each included task is a section of it."""
    reader = _Reader(path)
    return Imported({path.stem: reader.procedure()}, list(dict.fromkeys(reader.left_out)), reader.pictures)


def included_tasks(path: Path) -> list[Path]:
    """The files that a Maestro procedure includes. Any other file has none."""
    found = []
    with suppress(FileError):
        for entry in _fields(read_yaml(path))["tasks"]:
            found += [_find(path, words_of(name), "tasks") for name in _fields(entry)["file"]]
    return found


class _Reader:
    """A file that is being read. A field is popped as it is used, so that what remains can be told."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._roles: Mapping[str, str] = {}  # the actor who plays each role of the task
        self.left_out: list[str] = []
        self.pictures: dict[str, bytes] = {}

    def procedure(self) -> Procedure:
        fields = self._open(self._path)
        if fields["tasks"] and fields["procedure_name"]:
            title = self._words(fields.pop("procedure_name"))
            steps = [self._who(entry) for key in ("actors", "columns") for entry in fields.pop(key, ())]
            count = 0
            for entry in fields.pop("tasks"):
                steps.append(task := self._included(entry))
                limits.STEPS.check(self._path, count := count + sum(1 for _ in outline([task])))
            self._tell_rest(fields, self._path)
            return Procedure(title, steps=tuple(steps))
        task = self._task(fields, self._path)
        # Alone, the task needs a heading only to hold its duration.
        return Procedure(task.text, steps=(task,) if task.seconds else task.children)

    def _open(self, path: Path) -> Fields:
        if root := read_yaml(path):
            self.left_out += comments(path, root)
        return _fields(root)

    def _included(self, entry: Node) -> Step:
        fields = _fields(entry)
        if not (name := self._words(fields.pop("file", ()))):
            raise FileError(self._path, f"The task {quoted(words_of(entry))} names no file.", _line(entry))
        self._roles = {role: words_of(who) for each in fields.pop("roles", ()) for role, who in pairs(each)}
        self._tell_rest(fields, self._path)
        return self._task(self._open(path := _find(self._path, name, "tasks")), path)

    def _task(self, fields: Fields, path: Path) -> Step:
        if not (fields["title"] and (rows := fields.pop("steps", ()))):
            needs = "a title and steps, or a procedure_name and tasks"
            raise FileError(path, f"YAML is read only as a Maestro procedure, which has {needs}.")
        heading = self._timed(self._step(StepKind.HEADING, self._words(fields.pop("title"))), fields)
        steps = [self._who(role) for role in fields.pop("roles", ())]
        steps += [step for row in rows for step in self._row(row)]
        self._tell_rest(fields, path)
        return structs.replace(heading, children=tuple(steps))

    def _who(self, entry: Node) -> Step:
        """An actor, a column or a role, with all that is said of it."""
        (_, who), *said = pairs(entry) or [("", entry)]
        details = (
            words_of(value) if key in ("name", "display") else f"{key}: {words_of(value)}"
            for key, value in said
        )
        return self._step(
            StepKind.PROSE, ": ".join(filter(None, (self._actor(words_of(who)), "; ".join(details))))
        )

    def _row(self, row: Node) -> Iterator[Step]:
        """One row of Maestro's table: an actor's steps, or under `simo` several actors' at the same time."""
        if not isinstance(row, MappingNode) or any(key in ("step", *_NOTICES) for key, _ in pairs(row)):
            yield from self._column([row], "")
            return
        for key, value in pairs(row):
            columns = _fields(*items(value)) if key == "simo" else {key: items(value)}
            self.left_out += [
                f"Left out: {quoted(words_of(each))}, which has no actor."
                for each in items(value)
                if key == "simo" and not pairs(each)
            ]
            work = [self._column(steps, self._actor(who)) for who, steps in columns.items()]
            steps = tuple(step for column in work for step in column)
            if sum(has_steps(Step(children=column)) for column in work) > 1:
                yield Step(StepKind.PARALLEL, children=steps)
            else:
                yield from steps

    def _column(self, nodes: Sequence[Node], actor: str) -> tuple[Step, ...]:
        """A title stands over its own step and those that follow, as far as the next title."""
        sections: list[tuple[Step | None, list[Step]]] = [(None, [])]
        for node in nodes:
            fields = _fields(node) if isinstance(node, MappingNode) else defaultdict(list, step=[node])
            if title := self._words(fields.pop("title", ())):
                sections.append((self._timed(self._step(StepKind.HEADING, title), fields), []))
            sections[-1][1].extend(self._steps(fields))
        steps = (
            step
            for heading, under in sections
            for step in ([structs.replace(heading, children=tuple(under))] if heading else under)
        )
        return tuple(structs.replace(step, actor=step.actor or actor) for step in steps)

    def _steps(self, fields: Fields) -> Iterator[Step]:
        """A step after its warnings, and over its checkboxes and substeps."""
        for key, kind in _NOTICES.items():
            yield from (self._step(kind, words_of(notice)) for notice in fields.pop(key, ()))
        text = self._words([*fields.pop("step", ()), *fields.pop("text", ())])
        # Without a full stop, a step over others would be only their heading, and no work of its own.
        stop = "." if fields["checkboxes"] and text and text[-1] not in ".:!?" else ""
        step = self._timed(self._step(StepKind.TEXT, text + stop), fields)
        actor = self._actor(self._words(fields.pop("actor", ())))
        pictures = tuple(filter(None, map(self._picture, fields.pop("images", ()))))
        under = self._column([*fields.pop("checkboxes", ()), *fields.pop("substeps", ())], "")
        # Maestro's modules, such as a tool's settings, are instructions too.
        more = [
            self._step(StepKind.TEXT, f"{key}: {self._words(said)}") for key, said in fields.items() if said
        ]
        if step.text:
            yield structs.replace(step, actor=actor, pictures=pictures, children=(*more, *under))
            return
        if pictures:
            yield Step(StepKind.FIGURE, pictures=pictures)
        work = [structs.replace(each, actor=each.actor or actor) for each in (*more, *under)]
        if step.seconds:
            yield structs.replace(step, kind=StepKind.TEXT if work else StepKind.WAIT, children=tuple(work))
        else:
            yield from work

    def _step(self, kind: StepKind, text: str) -> Step:
        parts, spans = _EMPHASIS.split(_TEMPLATE.sub(self._filled, text)), list[Span]()
        for plain, mark, marked in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
            spans += [Span(plain), Span(marked, Style.BOLD if mark in ("**", "'''") else Style.ITALIC)]
        return with_spans(Step(kind), [*spans, Span(parts[-1])])

    def _filled(self, template: re.Match[str]) -> str:
        """A template that is not known stays as it is written."""
        name, given = template[1].upper(), (template[2] or "").replace("|", " ").strip()
        if name == "ROLE":
            return self._actor(given)
        return f"{_SIGNS[name]} {given}".strip() if name in _SIGNS else template[0]

    def _actor(self, who: str) -> str:
        return " + ".join(self._roles.get(part.strip(), part.strip()) for part in who.split("+"))

    def _timed(self, step: Step, fields: Fields) -> Step:
        """A duration that is not understood stays among the fields."""
        for key in ("duration", "minutes"):
            if len(fields[key]) == 1 and (seconds := _seconds(key, fields[key][0])) is not None:
                del fields[key]
                return structs.replace(step, seconds=seconds or None)
        return step

    def _picture(self, node: Node) -> str:
        fields = _fields(node)
        name = self._words(fields.pop("path", ())) or words_of(node)
        self._tell_rest(
            {key: said for key, said in fields.items() if key not in ("width", "height")}, self._path
        )
        try:
            data = read_bytes(file := _find(self._path, name, "images"))
            self.pictures[kept := kept_name(file, data)] = data
        except FileError as error:
            self.left_out.append(f"Left out: a picture. {error.cause if error.path == self._path else error}")
            return ""
        return kept

    def _tell_rest(self, fields: Fields, path: Path) -> None:
        self.left_out += [
            f"Left out: {quoted(f'{key}: {self._words(said)}')} in line {_line(said[0])} of {path.name}."
            for key, said in fields.items()
            if said
        ]

    @staticmethod
    def _words(nodes: Sequence[Node]) -> str:
        return " ".join(map(words_of, nodes))


def _fields(*mappings: Node | None) -> Fields:
    """Each key with its items. Those of a key that is written twice follow one another."""
    fields: Fields = defaultdict(list)
    for mapping in mappings:
        for key, value in pairs(mapping):
            fields[key] += items(value)
    return fields


def _seconds(key: str, node: Node) -> float | None:
    """From hours:minutes, or from so many hours, minutes and seconds."""
    if parts := pairs(node):
        amounts = [(unit, words_of(amount)) for unit, amount in parts]
    elif key == "minutes":
        amounts = [(key, words_of(node))]
    else:
        clock = words_of(node).split(":")
        amounts = list(zip(_SECONDS, clock, strict=False)) if 1 < len(clock) < 4 else [("", "")]
    if all(unit in _SECONDS and _NUMBER.fullmatch(amount) for unit, amount in amounts):
        return sum(_SECONDS[unit] * float(amount) for unit, amount in amounts)
    return None


def _find(path: Path, name: str, subfolder: str) -> Path:
    """A file beside this one, or in a Maestro project's folder for its kind, but never outside those."""
    folder = path.resolve().parent
    root = folder.parent if folder.name in ("procedures", "tasks") else folder
    for place in (folder, root / subfolder):
        with suppress(FileError):
            if (file := within(root, place, name)).is_file():
                return file
    raise FileError(path, f"{name} is neither beside {path.name} nor in the project's {subfolder}.")


def _line(node: Node) -> int | None:
    return node.start_mark.line + 1 if node.start_mark else None
