"""Names and parameters as they are typed in fields: "spare: pump", or "pump a or pump b"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from marshal_core.model.changes import nearest_shared
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Parameter
from marshal_core.model.messages import listed
from marshal_core.model.names import Kind, Ref, free_name, legal_name, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Choice, Procedure
from marshal_core.text.name_index import NameIndex, matches
from marshal_core.text.wording import categories_text, display, term_text

_MOST_OFFERED = 50
_BETWEEN = re.compile(r"\s+or\s+|\s*,\s*", re.IGNORECASE)
_LAST = re.compile(r"(.*(?:\sor\s+|[,:]\s*))?(.*)", re.IGNORECASE | re.DOTALL)


def variables(procedure: Procedure) -> list[Parameter]:
    return [Parameter(choice.name, choice.categories) for choice in procedure.parameters]


def choice_text(ontology: Ontology, choice: Choice) -> str:
    """A parameter in words: "spare is any pump"."""
    options = listed([term_text(ontology, option) for option in choice.options], "or")
    anything = f"any {categories_text(ontology, choice.categories)}"
    return f"{term_text(ontology, choice.name)} is {options or anything}"


def read_choice(name_index: NameIndex, text: str, taken: Sequence[str]) -> Choice:
    """The parameter that a text describes. Without a name of its own, it is called after its category."""
    name, _, rest = text.rpartition(":")
    parts = _BETWEEN.split(re.sub(r"^\s*any\s+", "", rest, flags=re.IGNORECASE).strip())
    categories = tuple(filter(None, map(name_index[Kind.CATEGORY].resolve, parts)))
    options: tuple[str, ...] = ()
    if len(categories) < len(parts):
        options = tuple(dict.fromkeys(_instance(name_index, part) for part in parts))
        own = tuple({category for option in options for category in name_index.ontology.instances[option]})
        categories = nearest_shared(name_index.ontology, own) if own[1:] else own
    if name.strip():
        return Choice(f"?{legal_name(name.strip(' ‹›?').lower())}", categories, options)
    stem = f"?{categories[0] if categories else 'thing'}"
    return Choice(free_name(stem, {name.lower() for name in taken}), categories, options)


def endings(name_index: NameIndex, text: str, kinds: Sequence[Kind], own: Sequence[str] = ()) -> list[str]:
    """A typed list, with its last name finished in each way. `own` are the procedure's parameters."""
    before, last = found.groups("") if (found := _LAST.fullmatch(text)) else ("", text)
    refs = [Ref(Kind.INSTANCE, name) for name in own if last.strip(" ‹").lower() in name.lower()]
    refs += [Ref(kind, name) for kind in kinds for name in name_index[kind].best(last, 20)]
    return [before + spelled(name_index, *ref) for ref in refs]


def spelled(name_index: NameIndex, kind: Kind, name: str) -> str:
    """A name as a field shows it, so that it can be read back: a label that others share will not do."""
    title = display(name_index.ontology, ref := Ref(kind, name))
    return name if ref in name_index.ontology.notes and name_index[kind].resolve(title) != name else title


def offered(name_index: NameIndex, kind: Kind, names: Iterable[str], text: str, present: str) -> list[str]:
    """The first of the names that fit the text. All fit while it is still that of the `present` one."""
    query = "" if present and text == spelled(name_index, kind, present) else text
    fitting = (
        name
        for name in dict.fromkeys(names)
        if matches(query, f"{display(name_index.ontology, Ref(kind, name))} {name}")
    )
    return [spelled(name_index, kind, name) for name in islice(fitting, _MOST_OFFERED)]


def _instance(name_index: NameIndex, text: str) -> str:
    if (name := name_index[Kind.INSTANCE].resolve(text)) is None:
        raise ChangeError(
            f"“{text}” is not an instance. Name a category, or instances with “or” between them."
        )
    return name


def term_named(name_index: NameIndex, procedure: Procedure, text: str) -> str | None:
    """The parameter or the instance that some words name."""
    own = (choice.name for choice in procedure.parameters if words(choice.name) == words(text))
    return next(own, None) or name_index[Kind.INSTANCE].resolve(text)
