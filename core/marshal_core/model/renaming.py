"""Renaming and merging: every use of a name follows it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from msgspec import Struct, structs

from marshal_core.model.decisions import Decide, canonical, standing_decision
from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import DECLARED_IN, Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Fact, Literal, Parameter, Predicate
from marshal_core.model.formulas import Atom, Member, is_variable
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note, Topic

T = TypeVar("T")


class Rename(Change, frozen=True):
    kind: Kind
    old: str
    new: str

    def apply(self, draft: Draft) -> None:
        ontology = draft.ontology
        # Real files use predicates that they never declare.
        if self.kind is not Kind.PREDICATE or all(fact.predicate != self.old for fact in ontology.facts):
            draft.require(self.kind, self.old)
        draft.claim(self.kind, self.new, replacing=self.old)
        substitute(draft, {Ref(self.kind, self.old): self.new})


class Merge(Change, frozen=True):
    """`name` goes, and `into` takes over its uses. `name` may be undeclared, such as a misspelling."""

    kind: Kind
    name: str
    into: str

    def apply(self, draft: Draft) -> None:
        ontology = draft.ontology
        draft.require(self.kind, self.into)
        if self.name == self.into:
            raise ChangeError(f"“{self.name}” cannot be merged into itself.")
        if self.kind is Kind.CATEGORY:
            pair = {self.name, self.into}
            for low, high in ((self.name, self.into), (self.into, self.name)):
                between = (ontology.supers(low) & ontology.subs(high)) - pair
                if between and low not in ontology.supers(high):
                    raise ChangeError(f"“{min(between)}” lies between them, and would come under itself.")
        if self.kind is Kind.PREDICATE and self.name in ontology.predicates:
            gone, kept = ontology.predicates[self.name], ontology.predicates[self.into]
            if len(gone.places) != len(kept.places) or (gone.result is None) != (kept.result is None):
                raise ChangeError(f"“{self.name}” and “{self.into}” do not take the same arguments.")
        edits = len(draft.edits)
        substitute(draft, {Ref(self.kind, self.name): self.into})
        if all(edit.table is Table.RENAMED for edit in draft.edits[edits:]):
            draft.require(self.kind, self.name)


class Substitution:
    """Rewrites any value of the model under a simultaneous renaming, and notes the names that it meets."""

    def __init__(self, names: Mapping[Ref, str]) -> None:
        self.names = names
        self.met: set[Ref] = set()

    def __call__(self, value: T) -> T:
        rewritten: T = self._rewrite(value)
        return rewritten

    def name(self, kind: Kind, name: str) -> str:
        self.met.add(ref := Ref(kind, name))
        return self.names.get(ref, name)

    def categories(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.name(Kind.CATEGORY, name) for name in names))

    def _rewrite(self, value: Any) -> Any:
        match value:
            case str():
                return value if is_variable(value) else self.name(Kind.INSTANCE, value)
            case None | Literal():
                return value
            case Ref(kind, name):
                return Ref(kind, self.name(kind, name))
            case Topic(kind, subjects):
                return Topic(kind, self(subjects))
            case Fact(predicate, args):
                return Fact(self.name(Kind.PREDICATE, predicate), self(args))
            case Atom(predicate, terms):
                return Atom(self.name(Kind.PREDICATE, predicate), self(terms))
            case Member(category, term):
                return Member(self.name(Kind.CATEGORY, category), self(term))
            case Parameter(name, categories):
                return Parameter(name, self.categories(categories))
            case Predicate(parameters, result):
                keep = result is None or value.numeric
                return Predicate(self(parameters), result if keep else self.categories(result or ()))
            case tuple():
                return tuple(map(self, value))
        fields = (name for name in value.__struct_fields__ if name != "operator")
        return structs.replace(value, **{name: self(getattr(value, name)) for name in fields})


def names_in(value: Struct | Fact) -> set[Ref]:
    """Every category, instance and predicate that a fact, signature, formula, action or rule mentions."""
    survey = Substitution({})
    survey(value)
    return survey.met


def substitute(draft: Draft, names: Mapping[Ref, str]) -> None:
    """Rename all at once, unchecked. Where two names become one, they merge."""
    ontology, rewrite = draft.ontology, Substitution(names)
    standing = {t: decision for t in ontology.decisions if (decision := standing_decision(ontology, t))}
    kinds = {ref.kind for ref in names}

    if Kind.PREDICATE in kinds:
        facts = [fact for fact in ontology.facts if Ref(Kind.PREDICATE, fact.predicate) in names]
    else:
        facts = []
    facts += [fact for kind, name in names if kind is Kind.INSTANCE for fact in ontology.facts_about(name)]
    _rekey(draft, Table.FACTS, {fact: rewrite(fact) for fact in facts})
    for table in (Table.RULES, Table.GOALS):
        _rekey(draft, table, {key: rewrite(key) for key in ontology.table(table)})
    for table in (Table.PREDICATES, Table.ACTIONS):
        for name, value in list(ontology.table(table).items()):
            draft.put(table, name, rewrite(value))
    for kind in sorted(kinds):
        _rekey(draft, DECLARED_IN[kind], {ref.name: new for ref, new in names.items() if ref.kind is kind})
    if Kind.CATEGORY in kinds:
        old = [name for kind, name in names if kind is Kind.CATEGORY]
        for instance in sorted({member for name in old for member in ontology.members(name)}):
            draft.put(Table.INSTANCES, instance, rewrite.categories(ontology.instances[instance]))
        merged = set(names.values())
        for name, parents in list(ontology.categories.items()):
            above = rewrite.categories(parents)
            draft.put(Table.CATEGORIES, name, tuple(p for p in above if p != name or name not in merged))

    _rekey(draft, Table.NOTES, {ref: rewrite(ref) for ref in names})
    moved = [topic for topic in ontology.decisions if rewrite(topic) != topic]
    lapsed = {topic: ontology.decisions[topic] for topic in moved if topic not in standing}
    for topic in moved:
        draft.put(Table.DECISIONS, topic, None)
    for topic, decision in lapsed.items():
        draft.put(Table.DECISIONS, canonical(rewrite(topic)), decision)
    for topic, decision in standing.items():
        Decide(rewrite(topic), decision).apply(draft)

    trail = {source: names.get(Ref(source.kind, now), now) for source, now in ontology.renamed.items()}
    for source, now in (dict(names) | trail).items():
        draft.put(Table.RENAMED, source, now)


def _rekey(draft: Draft, table: Table, keys: Mapping[Any, Any]) -> None:
    rows = draft.ontology.table(table)
    moving = {old: rows[old] for old, new in keys.items() if old != new and old in rows}
    for old in moving:
        draft.put(table, old, None)
    for old, value in moving.items():
        draft.put(table, keys[old], _merged(rows[keys[old]], value) if keys[old] in rows else value)


def _merged(kept: Any, gone: Any) -> Any:
    match kept:
        case tuple():
            return tuple(dict.fromkeys(kept + gone))
        case Note(label, definition, synonyms):
            texts = dict.fromkeys(text for text in (definition, gone.definition) if text)
            return Note(label or gone.label, "\n\n".join(texts), _merged(synonyms, gone.synonyms))
        case Predicate(parameters, result) if len(parameters) == len(gone.parameters):
            # The facts of both must fit the one signature that is left.
            pairs = zip(parameters, gone.parameters, strict=True)
            wider = (
                Parameter(a.name, b.categories and a.categories and _merged(a.categories, b.categories))
                for a, b in pairs
            )
            return Predicate(tuple(wider), result)
    return kept
