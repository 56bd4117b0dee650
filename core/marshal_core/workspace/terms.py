"""What the sources say of a term beyond the ontology, and the names that new terms get."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from marshal_core.model.changes import SetNote
from marshal_core.model.codes import Series, next_code, series_of, usual_series
from marshal_core.model.draft import Change
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Literal
from marshal_core.model.names import Kind, Ref, legal_name, words
from marshal_core.model.records import Note
from marshal_core.model.typed_names import name_from_text
from marshal_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from marshal_core.formats.rdf.sources import RdfSources


_FEWEST_ALIKE = 3  # names, to be a habit


class Provenance(NamedTuple):
    """A term's IRI, the file that describes it, and its annotations, each after its property's name."""

    iri: str
    path: Path
    annotations: list[tuple[str, Literal]]


def provenance(workspace: Workspace, ref: Ref) -> Provenance | None:
    """What the RDF sources said of a term when they were opened, or None if they did not have it."""
    sources, ontology = workspace.sources, workspace.ontology
    earlier = [old for old, new in ontology.renamed.items() if Ref(old.kind, new) == ref]
    found = ([ref] if ontology.renamed.get(ref, ref.name) == ref.name else []) + earlier
    if (first := next((each for each in found if each in sources.iris), None)) is None:
        return None
    iri = sources.iris[first]
    annotations = [] if ref.kind is Kind.INSTANCE else cast("RdfSources", sources).annotations(iri)
    # The note has these, as they now are.
    note = sources.ontology.notes.get(first, Note())
    noted = {note.label, note.definition, *note.synonyms}
    annotations = [(link, value) for link, value in annotations if value.text not in noted]
    is_moved = first != ref and sources.home(first) not in workspace.protections()
    return Provenance("" if is_moved else iri, sources.home(first), annotations)


def languages(workspace: Workspace) -> list[str]:
    """Those that the sources' labels are in, the commonest first."""
    return cast("RdfSources", workspace.sources).languages() if workspace.sources.iris else []


class _Habits(NamedTuple):
    """How most of the team's own terms of a kind are named."""

    series: Series | None
    camel_case: Callable[[str], str] | None  # what it makes of the first letter
    is_labelled: bool


class Namer:
    """Gives new terms their names: the typed words as the sources would spell them, or their next code."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._habits = cache(self._read_habits)
        self._given: dict[Ref, str] = {}  # so that a form's new terms differ, however often it is tried

    def __call__(self, kind: Kind, text: str) -> tuple[str, list[Change]]:
        """The name for what was typed, and the change that keeps the words as its label."""
        name, typed = name_from_text(kind, text)[0], Ref(kind, " ".join(text.split()))
        series, ontology = self.series(kind), self._workspace.ontology
        if series is None or series_of(name) == series:
            name = name if series else self.spelling(kind, text)
            is_labelled = name != typed.name or (self._habits(kind).is_labelled and not series)
            return name, [SetNote(Ref(kind, name), Note(label=typed.name))] if is_labelled else []
        for ref, note in ontology.notes.items():
            if ref.kind is kind and note.label == typed.name and ref not in ontology.deprecated:
                raise ChangeError(f"The {kind} “{typed.name}” already exists, as {ref.name}.")
        if typed not in self._given or ontology.declares(Ref(kind, self._given[typed])):
            declared = (name for table in DECLARED_IN.values() for name in ontology.table(table))
            opened = (ref.name for ref in self._workspace.sources.iris)
            self._given[typed] = next_code(series, (*declared, *opened, *self._given.values()))
        return self._given[typed], [SetNote(Ref(kind, self._given[typed]), Note(label=typed.name))]

    def series(self, kind: Kind) -> Series | None:
        return self._habits(kind).series

    def spelling(self, kind: Kind, text: str) -> str:
        """How the files would spell what was typed, or that it gets a code."""
        series, camel_case, _ = self._habits(kind)
        name = legal_name(" ".join(text.split()))
        if series:
            return f"the next {series.prefix} code"
        if camel_case and "_" not in text:
            joined = "".join(word[:1].upper() + word[1:] for word in name.split("_"))
            return camel_case(joined[:1]) + joined[1:]
        return name

    def _read_habits(self, kind: Kind) -> _Habits:
        """Those of the team's own terms, as against those which it imports or only mentions."""
        workspace, sources = self._workspace, self._workspace.sources
        others = {path for path, why in workspace.protections().items() if why.can_be_lifted}
        own = [ref for ref in sources.iris if ref.kind is kind and sources.home(ref) not in others]
        long = [ref.name for ref in own if sum(map(str.isalpha, words(ref.name))) > 1]
        camels = [name for name in long if name.isalnum()]
        first = str.upper if 2 * sum(name[0].isupper() for name in camels) > len(camels) else str.lower
        labelled = sum(bool(sources.ontology.notes.get(ref, Note()).label) for ref in own)
        return _Habits(
            usual_series(sources.ontology, own),
            first if len(camels) >= _FEWEST_ALIKE and 2 * len(camels) > len(long) else None,
            2 * labelled > len(own),
        )
