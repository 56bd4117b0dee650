"""A YAML file as its author wrote it: every value is words, and a key that is repeated counts each time."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from marshal_core.formats import limits
from marshal_core.formats.documents.glyphs import without_fonts
from marshal_core.formats.files import read_bytes, visible
from marshal_core.model.errors import FileError

_LEVELS = limits.Limit(40, "levels of YAML", "Nest it less deeply.")
_VALUES = limits.Limit(200_000, "YAML values, with its aliases written out")


def read_yaml(path: Path) -> Node | None:
    """The file's one document, or None if it is empty."""
    data = read_bytes(path, limits.DOCUMENT)
    try:
        _check_size(path, data)
        root: Node | None = yaml.compose(data, yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        place = (mark.line + 1, mark.column + 1) if (mark := error.problem_mark) else ()
        advice = " Indent it with spaces, not tabs." if b"\n\t" in data else ""
        raise FileError(path, f"This is not YAML: {error.problem}.{advice}", *place) from error
    except yaml.YAMLError as error:
        raise FileError(path, "This is not YAML in UTF-8. Save it so.") from error
    return root


def _check_size(path: Path, data: bytes) -> None:
    """Aliases can make a small file huge or endless, so each counts as all that it stands for."""
    values, reached = 0, 0
    above: list[tuple[str | None, int, int]] = []
    sizes: dict[str | None, tuple[int, int]] = {}  # the values and levels under each anchor
    for event in yaml.parse(data, yaml.CBaseLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            anchor, before, reached_before = above.pop()
            sizes[anchor] = values - before, reached - len(above)
            reached = max(reached, reached_before)
        elif isinstance(event, yaml.CollectionStartEvent):
            above.append((event.anchor, values, reached))
            sizes[event.anchor] = 1, _LEVELS.most  # An alias within its own anchor has no end.
            values, reached = values + 1, len(above)
        elif isinstance(event, yaml.AliasEvent):
            size, levels = sizes.get(event.anchor, (1, 0))
            values, reached = values + size, max(reached, len(above) + levels)
        elif isinstance(event, yaml.ScalarEvent):
            values += (size := 1 + len(event.value) // 100)
            sizes[event.anchor] = size, 0
        _LEVELS.check(path, reached)
        _VALUES.check(path, values)


def pairs(node: Node | None) -> list[tuple[str, Node]]:
    """A mapping's keys and values in order, with those that `<<` merges in and that it does not replace."""
    own = [(words_of(key), value) for key, value in node.value] if isinstance(node, MappingNode) else []
    found, keys = [pair for pair in own if pair[0] != "<<"], {key for key, _ in own}
    for source in (each for key, value in own if key == "<<" for each in items(value)):
        found += (merged := [pair for pair in pairs(source) if pair[0] not in keys])
        keys.update(key for key, _ in merged)
    return found


def items(node: Node) -> list[Node]:
    """A list's items. Anything else is a list of one, unless it is blank."""
    if isinstance(node, SequenceNode):
        return [leaf for item in node.value for leaf in items(item)]
    return [node] if node.value else []


def words_of(node: Node) -> str:
    """All that a value says, on one line."""
    if isinstance(node, ScalarNode):
        return " ".join(visible(without_fonts(node.value)).split())
    if isinstance(node, MappingNode):
        return ", ".join(f"{key}: {words_of(value)}".strip() for key, value in pairs(node))
    return "; ".join(map(words_of, items(node)))


def comments(path: Path, root: Node) -> Iterator[str]:
    """Sentences on the file's comments. One after a value is quoted: "bolt #3" loses its number that way."""
    data = read_bytes(path, limits.DOCUMENT)
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
    lines, whole = text.splitlines(), 0
    ends: dict[int, int] = {}  # where each line's last value ends
    for scalar in _scalars(root):
        if (start := scalar.start_mark) and (end := scalar.end_mark):
            ends |= dict.fromkeys(range(start.line, end.line), len(text))
            ends[end.line] = max(ends.get(end.line, 0), end.column)
    for number, line in enumerate(lines):
        if comment := line[(end := ends.get(number, 0)) :].partition("#")[2].strip():
            whole += not end
            if end:
                yield f"Left out: the comment “{comment}” in line {number + 1} of {path.name}."
    if whole:
        yield f"Left out: lines of comments in {path.name} ({whole})."


def _scalars(node: Node) -> Iterator[Node]:
    if isinstance(node, ScalarNode):
        yield node
    else:
        for part in node.value:
            for each in part if isinstance(part, tuple) else [part]:
                yield from _scalars(each)
