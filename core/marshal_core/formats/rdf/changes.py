"""The triples by which an ontology differs from its RDF sources."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pyoxigraph as ox
from msgspec import structs

from marshal_core.formats.rdf.graph import (
    BROADER,
    DOMAIN,
    NARROWER,
    RANGE,
    REPLACED_BY,
    SUBCLASS,
    TYPE,
    from_rdf,
)
from marshal_core.formats.rdf.kinds import DEFINED_BY, VOCABULARY
from marshal_core.formats.rdf.naming import KINDS, Naming
from marshal_core.formats.rdf.revision import Revision
from marshal_core.formats.rdf.sources import RdfSources
from marshal_core.formats.rdf.triples import OWL, RDFS, SKOS, Triple, Value, is_blank
from marshal_core.formats.rdf.write_concepts import ConceptWriter
from marshal_core.formats.rdf.write_notes import NoteWriter
from marshal_core.formats.rdf.write_values import in_range, write_values
from marshal_core.formats.statements import Statement, applied, mentions, renamings, statements_between
from marshal_core.model.edits import Table
from marshal_core.model.facts import BOOLEAN, LINK, Fact, Literal, Predicate
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note

_INDIVIDUAL = f"{OWL}NamedIndividual"
_OF_TWO = (
    SUBCLASS,
    f"{RDFS}subPropertyOf",
    f"{OWL}disjointWith",
    f"{OWL}propertyDisjointWith",
    f"{OWL}differentFrom",
    f"{OWL}equivalentClass",
    f"{SKOS}related",
    BROADER,
    NARROWER,
    *REPLACED_BY,
)
_ALL_DIFFER = (f"{OWL}members", f"{OWL}distinctMembers")
_PARTITION = f"{OWL}disjointUnionOf"


class TripleChanges:
    """The `revision` that makes RDF sources hold an ontology.

    `unheld` are the statements that RDF cannot make, that would change a `protected` file, that `stays` picks
    out, or that speak of a term which is itself unheld. `namespace` serves where the sources have none.
    """

    def __init__(
        self,
        sources: RdfSources,
        wanted: Ontology,
        namespace: str,
        protected: Collection[Path] = (),
        stays: Callable[[Statement], bool] = lambda _: False,
    ) -> None:
        self.sources, self.wanted, self._stays = sources, wanted, stays
        self.naming = Naming(
            sources, wanted, namespace, protected, lambda ref, new: stays(Statement(Table.RENAMED, ref, new))
        )
        self.revision = Revision(sources, self.naming.moves, protected)
        self.unheld: list[Statement] = []
        self.deleted: set[str] = set()
        self.as_written: dict[Fact, Fact] = {}  # where a property's range spells a value differently
        self._absent: set[Ref] = set()
        self._notes, self._iri = NoteWriter(self.revision), self.naming.iri
        self._concepts = ConceptWriter(self.revision)
        renames = renamings(self.naming.renames)
        self.before = applied(sources.ontology, renames) if renames else sources.ontology
        statements = statements_between(self.before, wanted, {})
        self._values: dict[str, list[str | Literal]] = defaultdict(list)
        facts: dict[object, list[Statement]] = defaultdict(list)
        for statement in statements:
            if statement.table is Table.FACTS:
                facts[statement.key.predicate, statement.key.args[:1]].append(statement)
                if statement.value:
                    self._values[statement.key.predicate] += statement.key.args[-1:]
        self._joined = set(self._join_definitions())
        # Terms are declared before anything is said of them.
        for statement in sorted(statements, key=lambda s: not self._declares(s)):
            if statement.table is not Table.FACTS:
                self._attempt([statement])
        for group in facts.values():
            self._attempt(group)
        self._mend_merges()
        self._mend_lists()
        self.revision.follow_with_annotations()
        self._declare_what_is_left()

    def merged(self) -> list[Triple]:
        """The triples for one file, without those of the imports. A schema's individuals are marked."""
        sources, moved = self.sources, self.revision.moved
        own = [path for path in sources.parsed if path not in sources.imported]
        imported = {triple for path in sources.imported for triple in sources.parsed[path]}
        imported.difference_update(*(sources.parsed[path] for path in own if imported))
        triples = (triple for triple in self.revision.triples() if triple not in imported or triple in moved)
        marked = (iri for iri in sources.vocabulary if any(iri in sources.subjects[path] for path in own))
        return [*triples, *((iri, DEFINED_BY, VOCABULARY) for iri in marked)]

    def remarks(self) -> list[str]:
        """Sentences on what the changes leave amiss, or take with them."""
        revision, remarks = self.revision, []
        # Taking a term out of an axiom would change the axiom's meaning.
        if dangling := sorted(iri for iri in self.deleted if revision.referrers(iri)):
            remarks.append(f"Deleted, but still mentioned in other axioms: {', '.join(dangling)}.")
        if count := revision.unannotated:
            remarks.append(f"Left out with the statements that they were about: annotations ({count}).")
        if merged := set(self._merged):
            lists = (revision.graph.items(o) for _, p, o in self.sources.triples if p == _PARTITION)
            if twice := sorted({i for items in lists for i, n in Counter(items).items() if n > 1} & merged):
                remarks.append(
                    f"Merged, but another axiom still says that the two differ: {', '.join(twice)}."
                )
        return remarks

    def _declares(self, statement: Statement) -> bool:
        is_term = statement.table in (Table.CATEGORIES, Table.INSTANCES, Table.PREDICATES)
        subject = statement.subject
        return (
            is_term and statement.under is None and subject is not None and not self.before.declares(subject)
        )

    def _attempt(self, statements: Sequence[Statement]) -> None:
        """Make one statement, or all that are about one subject's values for one predicate."""
        stay = [s for s in statements if self._stays(s) or (self._absent and self._absent & mentions([s]))]
        if rest := [s for s in statements if s not in stay]:
            try:
                with self.revision.all_or_none():
                    self._make(rest)
            except ValueError:
                stay += rest
        self.unheld += stay
        self._absent.update(s.subject for s in stay if s.subject and self._declares(s))

    def _make(self, statements: Sequence[Statement]) -> None:
        """Raises ValueError if RDF cannot say them."""
        table, key, value, under = statements[0]
        if table in (Table.CATEGORIES, Table.INSTANCES):
            ref = Ref(Kind.CATEGORY if table is Table.CATEGORIES else Kind.INSTANCE, key)
            if under is not None:
                self._file(ref, under, bool(value))
            elif value:
                self._declare(ref)
            else:
                self._delete(self.naming.classes(key) if ref.kind is Kind.CATEGORY else {self._iri(*ref)})
        elif table is Table.PREDICATES:
            self._sign(key, value)
        elif table is Table.FACTS:
            self._state(statements)
        elif table is Table.DEPRECATED and key.kind in KINDS:
            if self.wanted.declares(key):
                self._notes.deprecate(
                    self._iri(*key), value and [self._iri(key.kind, name) for name in value]
                )
        elif table is not Table.NOTES or key.kind not in KINDS:
            raise ValueError(table)
        elif self.wanted.declares(key):
            old, new = self.before.notes.get(key, Note()), value or Note()
            if key in self._joined:
                old = structs.replace(old, definition=new.definition)
            self._notes.write(self._iri(*key), old, new)

    def _declare(self, ref: Ref) -> None:
        """As its kin are declared. An instance with a category needs no more, unless they have more."""
        iri = self._iri(*ref)
        kin = self.naming.places[iri].kin if iri in self.naming.places else []
        types = Counter(each for other in kin for each in self.sources.graph.named(other, TYPE))
        if ref.kind is Kind.CATEGORY and 2 * len(self.sources.concepts.intersection(kin)) > len(kin):
            self._concepts.declare(iri, kin)
            self._concepts.mark_top(iri, not self.wanted.categories[ref.name])
        elif ref.kind is Kind.CATEGORY:
            self.revision.add((iri, TYPE, max(f"{OWL}Class", f"{RDFS}Class", key=types.__getitem__)))
        elif ref.kind is Kind.PREDICATE:
            self.revision.add((iri, TYPE, self._property_type(ref.name)))
        elif not (kin and self.wanted.instances[ref.name]) or 2 * types[_INDIVIDUAL] > len(kin):
            self.revision.add((iri, TYPE, _INDIVIDUAL))

    def _property_type(self, name: str) -> str:
        signature = self.wanted.predicates[name]
        values = self._values.get(name, ())
        has_data = any(isinstance(value, Literal) and value.type != LINK for value in values)
        is_data = signature.numeric or len(signature.places) == 1 or (has_data and not signature.places[-1])
        return f"{OWL}DatatypeProperty" if is_data else f"{OWL}ObjectProperty"

    def _declare_what_is_left(self) -> None:
        """A name that was only there through triples that go must now be declared."""
        revision, origins = self.revision, {new: old for old, new in self.naming.moves.items()}
        typed = {s for s, p, _ in revision.added if p in (TYPE, SUBCLASS)}
        for iri in dict.fromkeys(
            node for triple in revision.removed for node in triple if isinstance(node, str)
        ):
            if iri in typed or revision.values(iri, TYPE) or revision.values(iri, SUBCLASS):
                continue
            for kind in KINDS:
                if name := self.sources.name_of(kind, origins.get(iri, iri)):
                    ref = Ref(kind, self.naming.renames.get(Ref(kind, name), name))
                    if self.wanted.declares(ref) and self._iri(*ref) == iri and not self._is_used(ref):
                        with suppress(ValueError), revision.all_or_none():
                            self._declare(ref)

    def _is_used(self, ref: Ref) -> bool:
        """Whether facts or members make it a term, as they do of another team's that these files only use."""
        if ref.kind is Kind.CATEGORY:
            rows = (self.wanted.instances, self.wanted.categories)
            return any(ref.name in above for table in rows for above in table.values())
        return ref.kind is Kind.PREDICATE and any(fact.predicate == ref.name for fact in self.wanted.facts)

    def _file(self, ref: Ref, category: str, present: bool) -> None:
        link, iri = SUBCLASS if ref.kind is Kind.CATEGORY else TYPE, self._iri(*ref)
        parent = self._iri(Kind.CATEGORY, category)
        if link == SUBCLASS and self._concepts.concepts.issuperset((iri, parent)):
            (self._concepts.link if present else self._concepts.unlink)(iri, parent)
            self._concepts.mark_top(iri, not self.wanted.categories[ref.name])
            return
        if present:
            self.revision.add((iri, link, parent))
            return
        subjects = sorted(self.naming.classes(ref.name)) if ref.kind is Kind.CATEGORY else [iri]
        above = self.naming.classes(category)
        found = [(s, link, c) for s in subjects for c in self.revision.graph.named(s, link) if c in above]
        self.revision.remove(found)
        if not found and ref.kind is Kind.CATEGORY:
            raise ValueError("It follows from a class expression.")

    def _delete(self, iris: Iterable[str]) -> None:
        with self.revision.all_or_none():
            for iri in sorted(iris):
                self.revision.remove(self.revision.graph.triples(iri))
                self.revision.remove(t for t in self.revision.referrers(iri) if not is_blank(t[0]))
        self.deleted.update(iris)

    def _sign(self, name: str, signature: Predicate | None) -> None:
        revision, iri, old = self.revision, self._iri(Kind.PREDICATE, name), self.before.predicates.get(name)
        if signature is None:
            self._delete([iri])
            return
        if len(signature.places) not in (1, 2):
            raise ValueError("A property relates two things.")
        if old is None:
            self._declare(Ref(Kind.PREDICATE, name))
        for place, link in enumerate((DOMAIN, RANGE)[: len(signature.places)]):
            allowed = sorted(set(signature.places[place]))
            if allowed != sorted(set(old.places[place]) if old and old.places[place:] else ()):
                classes = [self._iri(Kind.CATEGORY, name) for name in allowed]
                values = [self._union(iri, classes)] if classes[1:] else classes
                revision.remove(
                    (iri, link, each) for each in revision.values(iri, link) if each not in values
                )
                revision.add(*((iri, link, each) for each in values))

    def _union(self, about: str, classes: list[str]) -> str:
        union = self.revision.blank_node(about, classes)
        self.revision.add(
            (union, TYPE, f"{OWL}Class"), (union, f"{OWL}unionOf", self.revision.new_list(classes))
        )
        return union

    def _state(self, statements: Sequence[Statement]) -> None:
        gone, new = list[str | Literal](), list[Value]()
        for _, fact, present, _ in statements:
            # A fact with one argument says that something is true of it.
            name, argument = fact.args if len(fact.args) != 1 else (*fact.args, Literal("true", BOOLEAN))
            if not isinstance(name, str):
                raise ValueError("A literal cannot be a subject.")
            subject, link = self._iri(Kind.INSTANCE, name), self._iri(Kind.PREDICATE, fact.predicate)
            if isinstance(argument, str):
                (new if present else gone).append(self._iri(Kind.INSTANCE, argument))
            elif present:
                new.append(value := in_range(self.revision, link, argument))
                if isinstance(value, ox.Literal) and len(fact.args) == 2:
                    self.as_written[fact] = Fact(fact.predicate, (name, from_rdf(value)))
            else:
                gone.append(argument)
        write_values(self.revision, subject, link, gone, new)

    @cached_property
    def _merged(self) -> dict[str, list[str]]:
        """Each IRI that several have become, with those. The first is the one that is kept."""
        moves, parts = self.naming.moves, dict[str, list[str]]()
        for old, new in moves.items():
            is_there = new in self.sources.graph.about and new not in moves
            parts.setdefault(new, [new] if is_there else []).append(old)
        return {new: olds for new, olds in parts.items() if len(olds) > 1}

    def _join_definitions(self) -> Iterator[Ref]:
        """Give one definition to each merged term that would have several, and yield those terms."""
        notes, parts = self.sources.ontology.notes, defaultdict[Ref, set[str]](set)
        for ref, new in self.naming.renames.items():
            if self.sources.iris[ref] in self.naming.moves:
                into = Ref(ref.kind, new)
                together = (ref,) if into in self.naming.renames else (ref, into)
                parts[into].update(notes[each].definition for each in together if each in notes)
        for ref, texts in parts.items():
            if len(texts - {""}) > 1 and self.wanted.declares(ref):
                with suppress(ValueError):
                    with self.revision.all_or_none():
                        wanted = self.wanted.notes.get(ref, Note()).definition
                        self._notes.join_definitions(self._iri(*ref), texts, wanted)
                    yield ref

    def _mend_merges(self) -> None:
        """What two have become has one label, and is neither apart from itself nor under itself."""
        revision = self.revision
        for new, olds in sorted(self._merged.items()):
            kept, *others = olds
            for old in others:
                self._notes.merge(old, new, kept)
            with suppress(ValueError), revision.all_or_none():
                revision.remove((new, link, new) for link in _OF_TWO if new in revision.values(new, link))

    def _mend_lists(self) -> None:
        """A list of terms that all differ loses the deleted, and names what two have become once."""
        revision = self.revision
        if not (self.deleted or self._merged):
            return
        for node, link, head in [triple for triple in self.sources.triples if triple[1] in _ALL_DIFFER]:
            members = [*revision.graph.cells(head)]
            left = [member for member in dict.fromkeys(members) if member not in self.deleted]
            if left != members and not any(map(is_blank, members)):
                with suppress(ValueError), revision.all_or_none():
                    if left[1:]:
                        revision.replace((node, link, head), revision.new_list(left))
                    else:
                        revision.remove(revision.graph.triples(node))
