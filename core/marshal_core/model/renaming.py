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
from marshal_core.model.mentions import may_link, mentioned
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.preferences import SOLUTION_KINDS, Preference
from marshal_core.model.procedures import Choice, Place, Procedure, Quantity, Step, StepKind, Waiver, outline
from marshal_core.model.records import Note, Topic
from marshal_core.model.respelling import Respelling
from marshal_core.model.runs import Run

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
        if self.kind in (Kind.ACTION, Kind.PROCEDURE) and ontology.declares(Ref(self.kind, self.name)):
            self._require_like_steps(ontology)
        edits = len(draft.edits)
        substitute(draft, {Ref(self.kind, self.name): self.into})
        if all(edit.table is Table.RENAMED for edit in draft.edits[edits:]):
            draft.require(self.kind, self.name)

    def _require_like_steps(self, ontology: Ontology) -> None:
        rows = ontology.table(DECLARED_IN[self.kind])
        if len(rows[self.name].parameters) != len(rows[self.into].parameters):
            for name in sorted(ontology.procedures_mentioning(self.name)):
                if Ref(self.kind, self.name) in names_in(ontology.procedures[name]):
                    raise ChangeError(
                        f"“{self.name}” and “{self.into}” do not take the same arguments, "
                        f"so the steps of “{name}” could not follow."
                    )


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
            case Preference(matter, problem):
                named = SOLUTION_KINDS.get(matter)
                better, worse = (self.name(named, side) if named else side for side in value[2:])
                return Preference(matter, self(problem), better, worse)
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
            case Step() | Procedure() | Choice() | Quantity() | Waiver():
                return structs.replace(value, **self._links(value))
        fields = (name for name in value.__struct_fields__ if name != "operator")
        return structs.replace(value, **{name: self(getattr(value, name)) for name in fields})

    def _links(self, part: Step | Procedure | Choice | Quantity | Waiver) -> dict[str, Any]:
        """The fields that hold names, rewritten. The others hold an author's words."""
        match part:
            case Step():
                kind = Kind.PROCEDURE if part.kind is StepKind.CALL else Kind.ACTION
                return {
                    "target": part.target and self.name(kind, part.target),
                    "arguments": tuple(name and self(name) for name in part.arguments),
                    "actor": part.actor and self(part.actor),
                    "tools": tuple(dict.fromkeys(self(part.tools))),
                } | self._fields(part, "condition", "quantity", "waivers", "children")
            case Choice(_, categories, options):
                return {
                    "categories": self.categories(categories),
                    "options": (*dict.fromkeys(self(options)),),
                }
            case Procedure():
                return self._fields(part, "parameters", "start", "goal", "steps")
        return self._fields(part, "fluent" if isinstance(part, Quantity) else "need")

    def _fields(self, part: Struct, *names: str) -> dict[str, Any]:
        return {name: self(value) for name in names if (value := getattr(part, name))}


def names_in(value: Struct | Fact) -> set[Ref]:
    """Every name in a fact, signature, formula, action, rule, procedure or step. Actors and tools count."""
    survey = Substitution({})
    survey(value)
    return survey.met


def substitute(draft: Draft, names: Mapping[Ref, str]) -> None:
    """Rename all at once, unchecked. Where two names become one, they merge."""
    ontology, rewrite = draft.ontology, Substitution(names)
    standing = {t: decision for t in ontology.decisions if (decision := standing_decision(ontology, t))}
    kinds = {ref.kind for ref in names}

    revision = _Revision(ontology, names)
    for name in sorted({user for ref in names for user in ontology.procedures_mentioning(ref.name)}):
        draft.put(Table.PROCEDURES, name, revision(ontology.procedures[name]))
    for name, run in sorted(ontology.runs.items()):
        draft.put(Table.RUNS, name, revision.of_run(run))

    if Kind.PREDICATE in kinds:
        facts = [fact for fact in ontology.facts if Ref(Kind.PREDICATE, fact.predicate) in names]
    else:
        facts = []
    facts += [fact for kind, name in names if kind is Kind.INSTANCE for fact in ontology.facts_about(name)]
    _rekey(draft, Table.FACTS, {fact: rewrite(fact) for fact in facts})
    for table in (Table.RULES, Table.GOALS, Table.PREFERENCES):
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
    for ref, note in list(ontology.notes.items()) if Kind.PROCEDURE in kinds else ():
        if note.origin:
            origin = structs.replace(
                note.origin, procedure=rewrite.name(Kind.PROCEDURE, note.origin.procedure)
            )
            draft.put(Table.NOTES, ref, structs.replace(note, origin=origin))
    moved = [topic for topic in ontology.decisions if rewrite(topic) != topic]
    lapsed = {topic: ontology.decisions[topic] for topic in moved if topic not in standing}
    for topic in moved:
        draft.put(Table.DECISIONS, topic, None)
    for topic, decision in lapsed.items():
        draft.put(Table.DECISIONS, canonical(rewrite(topic)), decision)
    for topic, decision in standing.items():
        Decide(rewrite(topic), decision).apply(draft)

    note_renames(draft, names)


def note_renames(draft: Draft, names: Mapping[Ref, str]) -> None:
    renamed = draft.ontology.renamed
    trail = {source: names.get(Ref(source.kind, now), now) for source, now in renamed.items()}
    for source, now in (dict(names) | trail).items():
        draft.put(Table.RENAMED, source, now)


class _Revision:
    """Rewrites a procedure's links and words. That is no edit of its meaning, so an approval stands."""

    def __init__(self, ontology: Ontology, names: Mapping[Ref, str]) -> None:
        self._actions, self._names = ontology.actions, names
        self._spellings = {ref.name for ref in names}
        self._respell = Respelling(ontology, names)

    def __call__(self, procedure: Procedure) -> Procedure:
        rewrite = Substitution(self._names)
        head = rewrite(structs.replace(procedure, steps=()))
        linked = {place: self._linked(step) for place, step in outline(procedure.steps)}
        # A name of several words means the same all through the procedure; "remove" or "commander" may not.
        known = rewrite.met.union(*linked.values()) & self._names.keys()
        distinct = {r for r in known if r.kind in (Kind.INSTANCE, Kind.PROCEDURE) and len(words(r.name)) > 1}

        def revised(step: Step, place: Place) -> Step:
            children = tuple(revised(child, (*place, at)) for at, child in enumerate(step.children))
            about = distinct | linked[place]
            if linked[place]:
                step = rewrite(structs.replace(step, children=(), waivers=self._carried(step)))
            if step.quantity:
                quantity = structs.replace(step.quantity, label=self._respell(step.quantity.label, about))
                step = structs.replace(step, quantity=quantity)
            return structs.replace(step, text=self._respell(step.text, about), children=children)

        return structs.replace(
            head,
            title=self._respell(head.title, distinct),
            purpose=self._respell(head.purpose, distinct),
            steps=tuple(revised(step, (at,)) for at, step in enumerate(procedure.steps)),
        )

    def of_run(self, run: Run) -> Run:
        rewrite = Substitution(self._names)
        entries = (
            structs.replace(e, arguments=rewrite(e.arguments), unmet=rewrite(e.unmet))
            if e.arguments or e.unmet
            else e
            for e in run.entries
        )
        return structs.replace(
            run,
            script=run.script if self._spellings.isdisjoint(mentioned(run.script)) else self(run.script),
            procedure=rewrite.name(Kind.PROCEDURE, run.procedure),
            choices=rewrite(run.choices),
            entries=tuple(entries),
        )

    def _linked(self, step: Step) -> set[Ref]:
        if not may_link(step, self._spellings):
            return set()
        return {ref for ref in names_in(structs.replace(step, children=())) if ref in self._names}

    def _carried(self, step: Step) -> tuple[Waiver, ...]:
        """A waiver is in its action's own variables, and an action that takes over may have others."""
        gone = Ref(Kind.ACTION, step.target)
        into = Ref(Kind.ACTION, self._names.get(gone, ""))
        merged = gone.name in self._actions and into.name in self._actions and into not in self._names
        if step.kind is StepKind.CALL or not merged:
            return step.waivers
        old, new = ((p.name for p in self._actions[ref.name].parameters) for ref in (gone, into))
        return _Variables(dict(zip(old, new, strict=False)))(step.waivers)


class _Variables(Substitution):
    def __init__(self, variables: Mapping[str, str]) -> None:
        super().__init__({})
        self._variables = variables

    def _rewrite(self, value: Any) -> Any:
        return self._variables.get(value, value) if isinstance(value, str) else super()._rewrite(value)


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
            both = _merged(synonyms, gone.synonyms)
            return Note(label or gone.label, "\n\n".join(texts), both, kept.origin, kept.draft)
        case Predicate(parameters, result) if len(parameters) == len(gone.parameters):
            # The facts of both must fit the one signature that is left.
            pairs = zip(parameters, gone.parameters, strict=True)
            wider = (
                Parameter(a.name, b.categories and a.categories and _merged(a.categories, b.categories))
                for a, b in pairs
            )
            return Predicate(tuple(wider), result)
    return kept
