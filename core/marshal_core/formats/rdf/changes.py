"""The triples by which an ontology differs from its RDF sources, and the SPARQL update that makes them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from urllib.parse import quote

import pyoxigraph as ox

from marshal_core.formats.rdf.graph import (
    DEFINITIONS,
    DOMAIN,
    LABELS,
    RANGE,
    SUBCLASS,
    SYNONYMS,
    TYPE,
    TripleIndex,
    from_rdf,
    qualifier,
    split,
    to_rdf,
)
from marshal_core.formats.rdf.kinds import DEFINED_BY, VOCABULARY
from marshal_core.formats.rdf.sources import RdfSources
from marshal_core.formats.rdf.triples import OWL, RDF, RDFS, XSD, Triple, Value, in_order, is_blank, term
from marshal_core.formats.statements import Statement, applied, renamings, statements_between
from marshal_core.model.edits import Table
from marshal_core.model.facts import BOOLEAN, NUMBER, Fact, Literal, Predicate
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Note

_DECLARED_AS = {
    Kind.CATEGORY: f"{OWL}Class",
    Kind.INSTANCE: f"{OWL}NamedIndividual",
    Kind.PREDICATE: f"{RDF}Property",
}
_OF_TWO = (
    SUBCLASS,
    f"{RDFS}subPropertyOf",
    f"{OWL}disjointWith",
    f"{OWL}propertyDisjointWith",
    f"{OWL}differentFrom",
)
_SOURCE, _PROPERTY, _TARGET = (f"{OWL}annotated{part}" for part in ("Source", "Property", "Target"))
_ALL_DIFFER = (f"{OWL}members", f"{OWL}distinctMembers", f"{OWL}disjointUnionOf")


class TripleChanges:
    """The changes to RDF sources that make them hold an ontology.

    First IRIs are replaced as in `moves`, then `removed` goes and `added` comes.

    Each removal is a triple followed by all that is said of the blank nodes that only it leads to. `unheld`
    are the statements that RDF cannot make. New names go into `namespace` if the sources have none.
    """

    def __init__(self, sources: RdfSources, wanted: Ontology, namespace: str) -> None:
        self.sources, self.wanted = sources, wanted
        self.removed: dict[Triple, list[Triple]] = {}
        self.added: list[Triple] = []
        self.deleted: set[str] = set()
        self.unheld: list[Statement] = []
        self.unannotated = 0  # annotations that went with the triples that they were about
        self._reworded: dict[Triple, ox.Literal] = {}
        renames = {ref: new for ref, new in wanted.renamed.items() if ref in sources.iris and new != ref.name}
        self._iris = {ref: iri for ref, iri in sources.iris.items() if ref not in renames}
        self._taken = {node for triple in sources.triples for node in triple if isinstance(node, str)}
        self._taken -= {sources.iris[ref] for ref in renames}
        self._namespaces = {kind: _commonest(sources.names[kind]) or f"{namespace}/{kind}#" for kind in Kind}
        self.prefixes = {str(k): self._namespaces[k] for k in _DECLARED_AS if not sources.files}
        self.moves: dict[str, str] = {}
        for ref, new in sorted(renames.items()):
            old = sources.iris[ref]
            self.moves[old] = self._iri(ref.kind, new, split(old)[0])
        # One IRI can be both a class and an individual, and moves as both.
        self._iris |= {
            ref: self.moves[iri]
            for ref, iri in sources.iris.items()
            if iri in self.moves and ref not in renames
        }
        self._triples = [self._moved(triple) for triple in sources.triples] if self.moves else sources.triples
        self._graph = TripleIndex(dict.fromkeys(self._triples))
        self._referrers: dict[Value, list[Triple]] = {}
        for triple in dict.fromkeys(self._triples):
            if isinstance(triple[2], str):
                self._referrers.setdefault(triple[2], []).append(triple)
        # Equivalent classes are one category, which any of their IRIs may stand for.
        self._aliases: dict[str, set[str]] = {}
        for iri, name in sources.names[Kind.CATEGORY].items():
            now = renames.get(Ref(Kind.CATEGORY, name), name)
            self._aliases.setdefault(now, set()).add(self.moves.get(iri, iri))
        self._held = applied(sources.ontology, renamings(renames))
        self._blank_nodes = 0
        for statement in sorted(statements_between(self._held, wanted, {}), key=repr):
            try:
                self._make(statement)
            except ValueError:
                self.unheld.append(statement)
        self._mend_merges()
        self._follow_with_annotations()
        self._declare_what_is_left()

    def triples(self) -> list[Triple]:
        gone = {triple for tree in self.removed.values() for triple in tree}
        return [triple for triple in self._triples if triple not in gone] + self.added

    def merged(self) -> list[Triple]:
        """The triples for one file, in which nothing else would tell a schema's individuals from the data."""
        return self.triples() + [(iri, DEFINED_BY, VOCABULARY) for iri in self.sources.vocabulary]

    def dangling(self) -> list[str]:
        """Deleted IRIs that an axiom still mentions, since taking them out of it would change its meaning."""
        return sorted({o for _, _, o in self.triples() if isinstance(o, str) and o in self.deleted})

    def _iri(self, kind: Kind, name: str, namespace: str = "") -> str:
        if (ref := Ref(kind, name)) not in self._iris:
            namespace = namespace or self._namespaces[kind]
            iri = base = namespace + _escaped(name.removeprefix(f"{qualifier(namespace)}:"))
            for number in range(2, len(self._taken) + 2):
                if iri not in self._taken:
                    break
                iri = f"{base}_{number}"
            self._taken.add(iri)
            self._iris[ref] = iri
        return self._iris[ref]

    def _moved(self, triple: Triple) -> Triple:
        (s, p, o), moves = triple, self.moves
        return moves.get(s, s), moves.get(p, p), moves.get(o, o) if isinstance(o, str) else o

    def _classes(self, name: str) -> set[str]:
        return self._aliases.get(name) or {self._iri(Kind.CATEGORY, name)}

    def _make(self, statement: Statement) -> None:
        """Raises ValueError if RDF cannot say it."""
        table, key, value, under = statement
        if table in (Table.CATEGORIES, Table.INSTANCES):
            kind = Kind.CATEGORY if table is Table.CATEGORIES else Kind.INSTANCE
            if under is not None:
                self._file(Ref(kind, key), under, bool(value))
            elif value:
                self.added.append((self._iri(kind, key), TYPE, _DECLARED_AS[kind]))
            else:
                self._delete(self._classes(key) if kind is Kind.CATEGORY else {self._iri(kind, key)})
        elif table is Table.PREDICATES:
            self._sign(key, value)
        elif table is Table.FACTS:
            self._state(key, bool(value))
        elif table is Table.NOTES and key.kind in _DECLARED_AS:
            self._annotate(key, value or Note())
        else:
            raise ValueError(table)

    def _declare_what_is_left(self) -> None:
        """A name that was only there through triples that go must now be declared."""
        touched = {node for tree in self.removed.values() for triple in tree for node in triple}
        typed = {s for s, p, _ in self.triples() if p == TYPE} if touched else set()
        for ref, iri in self._iris.items():
            if iri in touched and iri not in typed and self.wanted.declares(ref):
                self.added.append((iri, TYPE, _DECLARED_AS[ref.kind]))

    def _file(self, ref: Ref, category: str, present: bool) -> None:
        link, iri = SUBCLASS if ref.kind is Kind.CATEGORY else TYPE, self._iri(*ref)
        if present:
            self.added.append((iri, link, self._iri(Kind.CATEGORY, category)))
            return
        subjects = sorted(self._classes(ref.name)) if ref.kind is Kind.CATEGORY else [iri]
        found = [
            (s, link, c) for s in subjects for c in self._graph.named(s, link) if c in self._classes(category)
        ]
        self._remove(found)
        if not found and ref.kind is Kind.CATEGORY:
            raise ValueError("It follows from a class expression.")

    def _delete(self, iris: Iterable[str]) -> None:
        for iri in sorted(iris):
            self.deleted.add(iri)
            self._remove(self._graph.triples(iri))
            self._remove(triple for triple in self._referrers.get(iri, ()) if not is_blank(triple[0]))

    def _sign(self, name: str, signature: Predicate | None) -> None:
        iri, old = self._iri(Kind.PREDICATE, name), self._held.predicates.get(name)
        if signature is None:
            self._delete([iri])
            return
        if len(signature.places) not in (1, 2):
            raise ValueError("A property relates two things.")
        if old is None:
            self.added.append((iri, TYPE, _DECLARED_AS[Kind.PREDICATE]))
        before = old.places if old else ((), ())
        for link, was, now in zip((DOMAIN, RANGE), before, signature.places, strict=False):
            if set(was) != set(now):
                self._remove((iri, link, value) for value in self._graph.values(iri, link))
                if now:
                    self.added.append((iri, link, self._union([self._iri(Kind.CATEGORY, c) for c in now])))

    def _union(self, classes: list[str]) -> str:
        if len(classes) == 1:
            return classes[0]
        union, *cells = (f"_:new{self._blank_nodes + n:06}" for n in range(len(classes) + 1))
        self._blank_nodes += len(classes) + 1
        self.added += [(union, TYPE, f"{OWL}Class"), (union, f"{OWL}unionOf", cells[0])]
        for cell, iri, rest in zip(cells, classes, [*cells[1:], f"{RDF}nil"], strict=True):
            self.added += [(cell, f"{RDF}first", iri), (cell, f"{RDF}rest", rest)]
        return union

    def _state(self, fact: Fact, present: bool) -> None:
        # A fact with one argument says that something is true of it.
        name, argument = fact.args if len(fact.args) != 1 else (*fact.args, Literal("true", BOOLEAN))
        if not isinstance(name, str):
            raise ValueError("A literal cannot be a subject.")
        subject, link = self._iri(Kind.INSTANCE, name), self._iri(Kind.PREDICATE, fact.predicate)
        wanted = self._iri(Kind.INSTANCE, argument) if isinstance(argument, str) else argument
        if present:
            self.added.append(
                (subject, link, wanted if isinstance(wanted, str) else self._in_range(link, wanted))
            )
            return
        for value in self._graph.values(subject, link):
            if (plain := self._graph.unwrapped(value)) is not None and wanted in (plain, from_rdf(plain)):
                self._remove([(subject, link, value)])

    def _in_range(self, link: str, literal: Literal) -> Value:
        """In OWL, 3 is no xsd:double and a day no xsd:dateTime: either would be an inconsistency."""
        for datatype in self._graph.named(link, RANGE):
            if literal.type == NUMBER and datatype in (f"{XSD}double", f"{XSD}float"):
                return to_rdf(Literal(literal.text, datatype))
            if (literal.type, datatype, len(literal.text)) == (f"{XSD}date", f"{XSD}dateTime", 10):
                return to_rdf(Literal(f"{literal.text}T00:00:00", datatype))
        return to_rdf(literal)

    def _annotate(self, ref: Ref, note: Note) -> None:
        if not self.wanted.declares(ref):
            return
        iri, old = self._iri(*ref), self._held.notes.get(ref, Note())
        for links, was, now in (
            (LABELS, old.label, note.label),
            (DEFINITIONS, old.definition, note.definition),
        ):
            found = self._unsay(iri, links, {was}) if was != now else []
            # The new text takes the old one's place, with its property and its language.
            if now in ("", was):
                continue
            for link, value in found:
                self._reworded[iri, link, value] = text = ox.Literal(now, language=value.language)
                self.added.append((iri, link, text))
            if not found:
                self.added.append((iri, self._usual(links), ox.Literal(now)))
        had, has = {*old.synonyms} - ({old.label} & {note.label}), {*note.synonyms}
        self._unsay(iri, (*SYNONYMS, *LABELS), had - has)
        self.added += [(iri, self._usual(SYNONYMS), ox.Literal(text)) for text in sorted(has - had - {""})]

    def _unsay(self, iri: str, links: Iterable[str], texts: set[str]) -> list[tuple[str, ox.Literal]]:
        """Remove the texts, and return each with its property."""
        said = [(link, value) for link in links for value in self._graph.values(iri, link)]
        found = [(link, v) for link, v in said if isinstance(v, ox.Literal) and v.value in texts]
        self._remove((iri, link, value) for link, value in found)
        return found

    def _usual(self, links: tuple[str, ...]) -> str:
        """The one that the sources use most. A comment need not be a definition, so it is never chosen."""
        return max(links, key=lambda link: link != f"{RDFS}comment" and self._uses[link])

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(link for _, link, _ in self._triples)

    def _mend_merges(self) -> None:
        """What two have become has one label, and is neither apart from itself nor under itself."""
        before, targets = self.sources.graph, Counter(self.moves.values())
        for old, new in self.moves.items():
            own = {value for link in LABELS for value in before.values(new, link) if new not in self.moves}
            for link in LABELS:
                for label in before.values(old, link):
                    if own and label not in own and (new, link, label) not in self.removed:
                        self._remove([(new, link, label)])
                        self.added.append((new, self._usual(SYNONYMS), label))
            if targets[new] > 1 or new in before.about:
                self._remove((new, link, new) for link in _OF_TWO if new in self._graph.values(new, link))

    def contradicted(self) -> list[str]:
        """Merged IRIs that now stand twice in a list of things that all differ."""
        lists = (self._graph.items(head) for _, link, head in self._triples if link in _ALL_DIFFER)
        twice = {iri for items in lists for iri, count in Counter(items).items() if count > 1}
        return sorted(twice.intersection(self.moves.values()))

    def _follow_with_annotations(self) -> None:
        """OWL's tools read an annotated axiom as stating its triple, which would bring a removed one back."""
        for root in [triple for triple in self._triples if triple[1] == _SOURCE and is_blank(triple[0])]:
            node, _, subject = root
            links, values = self._graph.named(node, _PROPERTY), self._graph.values(node, _TARGET)
            if isinstance(subject, str) and links and values:
                if (about := (subject, links[0], values[0])) not in self.removed:
                    continue
                self.removed[root] = tree = [
                    t for said in self._graph.triples(node) for t in self._tree(said)
                ]
                if (text := self._reworded.get(about)) is None:
                    self.unannotated += 1
                else:
                    self.added += [(s, p, text if (s, p) == (node, _TARGET) else o) for s, p, o in tree]

    def _remove(self, triples: Iterable[Triple]) -> None:
        for triple in triples:
            self.removed[triple] = [*self._tree(triple)]

    def _tree(self, root: Triple) -> Iterator[Triple]:
        todo = [root]
        while todo:
            yield (triple := todo.pop())
            if isinstance(node := triple[2], str) and is_blank(node) and len(self._referrers[node]) == 1:
                todo += self._graph.triples(node)


def _commonest(names: Mapping[str, str]) -> str:
    uses = Counter(split(iri)[0] for iri in names)
    return min(uses, key=lambda namespace: (-uses[namespace], namespace), default="")


def _escaped(name: str) -> str:
    return "".join(c if c.isalnum() else quote(c, safe="&!$@~:+", errors="surrogateescape") for c in name)


def update_text(revision: TripleChanges) -> str:
    """The changes as a SPARQL 1.1 update."""
    return ";\n".join(_operations(revision))


def _operations(revision: TripleChanges) -> Iterator[str]:
    if revision.moves:
        pairs = "".join(f"    ({term(old)} {term(new)})\n" for old, new in sorted(revision.moves.items()))
        for pattern in ("{} ?p ?o", "?s {} ?o", "?s ?p {}"):
            old, new = pattern.format("?old"), pattern.format("?new")
            where = f"  VALUES (?old ?new) {{\n{pairs}  }}\n  {old}\n"
            yield f"DELETE {{ {old} }} INSERT {{ {new} }} WHERE {{\n{where}}}\n"
    roots = in_order(revision.removed)
    # An update cannot name a blank node, so each is found by all that is said of it.
    for root in (root for root in roots if is_blank(root[0]) or is_blank(root[2])):
        tree = revision.removed[root]
        pattern = _block(tree, _variable)
        blanks = sorted({_variable(value) for triple in tree for value in triple if is_blank(value)})
        tests = " && ".join(f"isBlank({variable})" for variable in blanks)
        yield f"DELETE {{\n{pattern}}} WHERE {{\n{pattern}  FILTER ({tests})\n}}\n"
    if plain := [root for root in roots if not (is_blank(root[0]) or is_blank(root[2]))]:
        yield f"DELETE DATA {{\n{_block(plain, _constant)}}}\n"
    if revision.added:
        yield f"INSERT DATA {{\n{_block(in_order(revision.added), _constant)}}}\n"


def _block(triples: Iterable[Triple], spell: Callable[[Value], str]) -> str:
    return "".join(f"  {' '.join(map(spell, triple))} .\n" for triple in triples)


def _constant(value: Value) -> str:
    return str(term(value))


def _variable(value: Value) -> str:
    return f"?{value[2:]}" if isinstance(value, str) and is_blank(value) else _constant(value)
