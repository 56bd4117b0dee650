"""Renaming and merging: every use of a name follows it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any

from msgspec import structs

from marshal_core.model.decisions import Decide, canonical, standing_decision
from marshal_core.model.draft import Change, Draft
from marshal_core.model.edits import DECLARED_IN, K, Table, V
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import Parameter, Predicate
from marshal_core.model.formulas import conjuncts
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    Place,
    Procedure,
    Step,
    StepKind,
    Waiver,
    outline,
    spans_of,
    targets_of,
    with_spans,
)
from marshal_core.model.records import Note
from marshal_core.model.relinking import follow_names
from marshal_core.model.spans import plain, refitted
from marshal_core.model.substitution import (
    Substitution,
    TermSubstitution,
    identifiers,
    may_link,
    names_in,
)
from marshal_core.model.succession import carry_approvals, hand_over, is_taken, retire, revising
from marshal_core.model.tables import map_cells
from marshal_core.model.threads import follow_renames


class Rename(Change, frozen=True):
    """Give something another name, wherever it is used. Approvals stand."""

    kind: Kind
    old: str
    new: str

    def apply(self, draft: Draft) -> None:
        ontology = draft.ontology
        # Real files use predicates that they never declare.
        if self.kind is not Kind.PREDICATE or all(fact.predicate != self.old for fact in ontology.facts):
            draft.require(self.kind, self.old)
        draft.claim(self.kind, self.new, replacing=self.old)
        names, why = {Ref(self.kind, self.old): self.new}, f"The {self.kind} {self.old} is now {self.new}."
        rewrite = _ProcedureRenamer(ontology, names)
        if self.kind is Kind.PROCEDURE and self.old.lower() != self.new.lower():
            hand_over(draft, self.new)  # A namesake's file may have been deleted outside.
        # Where the new name is in use though nothing declares it, two things become one.
        both = [
            name
            for name in ontology.procedures_mentioning(self.old)
            if is_taken(ontology.procedures[name], names)
        ]
        with revising(draft, both, rewrite):
            carry_approvals(draft, self.old, rewrite, names, why, {})
            if self.kind is Kind.PROCEDURE:
                hand_over(draft, self.old, self.new)
            substitute(draft, names)


class Merge(Change, frozen=True):
    """Make two names one.

    `name` goes, and `into` takes over its uses. `name` may be undeclared, such as a misspelling. An approved
    procedure that uses it gets a draft.
    """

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
        edits, names = len(draft.edits), {Ref(self.kind, self.name): self.into}
        with revising(draft, ontology.procedures_mentioning(self.name), _ProcedureRenamer(ontology, names)):
            if self.kind is Kind.PROCEDURE:
                retire(draft, self.name)
            substitute(draft, names)
        if all(edit.table is Table.RENAMED for edit in draft.edits[edits:]):
            draft.require(self.kind, self.name)

    @classmethod
    def apply_all(cls, changes: Iterable[Merge], draft: Draft) -> None:
        """Instances merge all at once, unless one that goes is also one that stays."""
        ontology, merges = draft.ontology, list(changes)
        names = {Ref(merge.kind, merge.name): merge.into for merge in merges}
        involved = {*(ref.name for ref in names), *names.values()}
        is_plain = all(m.kind is Kind.INSTANCE for m in merges) and involved <= ontology.instances.keys()
        if not is_plain or len(involved) < len(merges) + len(set(names.values())):
            for merge in merges:
                merge.apply(draft)
            return
        users = sorted({user for ref in names for user in ontology.procedures_mentioning(ref.name)})
        with revising(draft, users, _ProcedureRenamer(ontology, names)):
            substitute(draft, names)

    def _require_like_steps(self, ontology: Ontology) -> None:
        rows = ontology.table(DECLARED_IN[self.kind])
        if len(rows[self.name].parameters) != len(rows[self.into].parameters):
            for name in sorted(ontology.procedures_mentioning(self.name)):
                if Ref(self.kind, self.name) in names_in(ontology.procedures[name]):
                    raise ChangeError(
                        f"“{self.name}” and “{self.into}” do not take the same arguments, "
                        f"so the steps of “{name}” could not follow."
                    )


def substitute(draft: Draft, names: Mapping[Ref, str]) -> None:
    """Rename all at once, unchecked. Where two names become one, they merge."""
    ontology, rewrite = draft.ontology, Substitution(names)
    standing = {t: decision for t in ontology.decisions if (decision := standing_decision(ontology, t))}
    kinds = {ref.kind for ref in names}
    survivors = [new for new in map(rewrite, names) if new not in names and ontology.declares(new)]

    revision = _ProcedureRenamer(ontology, names)
    for name in sorted({user for ref in names for user in ontology.procedures_mentioning(ref.name)}):
        draft.put(Table.PROCEDURES, name, revision(ontology.procedures[name]))
    follow_names(draft, names, revision)

    facts = [fact for kind, name in names if kind is Kind.INSTANCE for fact in ontology.facts_about(name)]
    if Kind.PREDICATE in kinds:
        facts[:0] = [fact for fact in ontology.facts if Ref(Kind.PREDICATE, fact.predicate) in names]
    _rekey(draft, Table.FACTS, {fact: rewrite(fact) for fact in facts})
    _rekey(draft, Table.RULES, {rule: rewrite(rule) for rule in ontology.rules})
    _rekey(draft, Table.GOALS, {goal: rewrite(goal) for goal in ontology.goals})
    _rekey(draft, Table.PREFERENCES, {each: rewrite(each) for each in ontology.preferences})
    for name, signature in list(ontology.predicates.items()):
        draft.put(Table.PREDICATES, name, rewrite(signature))
    for name, action in list(ontology.actions.items()):
        draft.put(Table.ACTIONS, name, rewrite(action))
    _follow_in_deprecations(draft, rewrite)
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

    _follow_in_axioms(draft, rewrite)
    # What stays in a merge is called as it was, even if only what goes has a label.
    for ref in {rewrite(gone) for gone in names if gone in ontology.notes}.intersection(survivors):
        draft.put(Table.NOTES, ref, ontology.notes.get(ref, Note()))
    _rekey(draft, Table.NOTES, {ref: rewrite(ref) for ref in names})
    for ref, note in list(ontology.notes.items()):
        if note.origin and Kind.PROCEDURE in kinds:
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

    follow_renames(draft, names)
    note_renames(draft, names)


def _follow_in_axioms(draft: Draft, rewrite: Substitution) -> None:
    axioms = [*dict.fromkeys(a for ref in rewrite.names for a in draft.ontology.axioms_mentioning(ref))]
    for axiom in axioms:
        draft.put(Table.AXIOMS, axiom, None)
    for moved in filter(None, (rewrite(axiom).tidied() for axiom in axioms)):
        draft.put(Table.AXIOMS, moved, True)


def _follow_in_deprecations(draft: Draft, rewrite: Substitution) -> None:
    """A deprecated term that is merged into another does not deprecate it. Call it before the names move."""
    ontology, moved = draft.ontology, {}
    for ref, replacements in list(ontology.deprecated.items()):
        now = rewrite(ref)
        if now != ref:
            draft.put(Table.DEPRECATED, ref, None)
        if now == ref or now in rewrite.names or not ontology.declares(now):
            moved[now] = tuple(sorted({rewrite.name(ref.kind, name) for name in replacements} - {now.name}))
    for ref, replacements in moved.items():
        draft.put(Table.DEPRECATED, ref, replacements)


def note_renames(draft: Draft, names: Mapping[Ref, str]) -> None:
    """Extend the trail of renames, by which a save follows them."""
    renamed = draft.ontology.renamed
    trail = {source: names.get(Ref(source.kind, now), now) for source, now in renamed.items()}
    for source, now in (dict(names) | trail).items():
        draft.put(Table.RENAMED, source, now)


class _ProcedureRenamer:
    """A rewriting of a procedure's links and words."""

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
            unread = tuple(self._respell(passage, about) for passage in step.unread)
            text = step.text if step.kind is StepKind.CODE else self._respell(step.text, about)
            step = structs.replace(step, text=text, unread=unread, children=children)
            if step.table:
                cells = map_cells(step.table, lambda own: refitted(own, self._respell(plain(own), distinct)))
                step = structs.replace(step, table=cells)
            return with_spans(step, spans_of(step)) if step.spans else step

        return structs.replace(
            head,
            title=self._respell(head.title, distinct),
            purpose=self._respell(head.purpose, distinct),
            steps=tuple(revised(step, (at,)) for at, step in enumerate(procedure.steps)),
        )

    def _linked(self, step: Step) -> set[Ref]:
        if not may_link(step, self._spellings):
            return set()
        return {ref for ref in names_in(structs.replace(step, children=())) if ref in self._names}

    def _carried(self, step: Step) -> tuple[Waiver, ...]:
        """A waiver is in its action's own variables, and an action that takes over may have others."""
        variables: dict[str, str] = {}
        if step.kind is StepKind.ACTION:
            for target in targets_of(step):
                gone = Ref(Kind.ACTION, target)
                into = Ref(Kind.ACTION, self._names.get(gone, ""))
                if gone.name in self._actions and into.name in self._actions and into not in self._names:
                    old, new = ((p.name for p in self._actions[ref.name].parameters) for ref in (gone, into))
                    variables.update(zip(old, new, strict=False))
        others = [self._actions.get(t) for t in targets_of(step) if Ref(Kind.ACTION, t) not in self._names]
        kept = {need for action in others if action for need in conjuncts(action.precondition)}
        return tuple(w if w.need in kept else TermSubstitution(variables)(w) for w in step.waivers)


def _rekey(draft: Draft, table: Table[K, V], keys: Mapping[K, K]) -> None:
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
            # The label that goes still leads here, in a search or an import.
            former = (gone.label,) if gone.label not in ("", label) else ()
            both = _merged(synonyms, gone.synonyms + former)
            return Note(label, "\n\n".join(texts), both, kept.origin, kept.draft)
        case Predicate(parameters, result) if len(parameters) == len(gone.parameters):
            # The facts of both must fit the one signature that is left.
            pairs = zip(parameters, gone.parameters, strict=True)
            wider = (
                Parameter(a.name, b.categories and a.categories and _merged(a.categories, b.categories))
                for a, b in pairs
            )
            return Predicate(tuple(wider), result)
    return kept


class Respelling:
    """A rename carried into an author's words, where they spell the whole name and no longer one."""

    def __init__(self, ontology: Ontology, names: Mapping[Ref, str]) -> None:
        self._ontology, self._names = ontology, names
        self._longer: dict[str, list[str]] = {}

    def __call__(self, text: str, linked: Collection[Ref]) -> str:
        """`linked` is what the text is known to be about. An identifier needs no link."""
        if not linked and "_" not in text:
            return text
        written = [self._identified(word) for word in identifiers(text)]
        refs = sorted({ref for ref in (*linked, *written) if ref in self._names and ref is not None})
        spans = [
            (found.start(), found.end(), self._in_the_same_style(found[0], ref))
            for ref in refs
            for found in _spelling(ref.name).finditer(text)
            if (ref in linked or found[0] == ref.name) and not self._is_part(found, ref.name)
        ]
        limit = len(text)
        for start, end, new in sorted(spans, reverse=True):
            if end <= limit:
                text, limit = text[:start] + new + text[end:], start
        return text

    def _identified(self, word: str) -> Ref | None:
        """What an identifier names, unless things of several kinds share it."""
        refs = [ref for kind in Kind if self._ontology.declares(ref := Ref(kind, word))]
        return refs[0] if len(refs) == 1 else None

    def _is_part(self, found: re.Match[str], name: str) -> bool:
        """Whether "cold loop" is here the start of "cold loop pump", say."""
        if name not in self._longer:
            key, own = max(words(name), key=len, default=name), f" {' '.join(words(name))} "
            known = (*self._ontology.instances, *self._ontology.categories)
            alike = {other: f" {' '.join(words(other))} " for other in known if key in other.lower()}
            self._longer[name] = [other for other, said in alike.items() if own in said and own != said]
        lowered = found.string.lower()
        return any(
            wider.start() <= found.start() and found.end() <= wider.end()
            for other in self._longer[name]
            if all(word in lowered for word in words(other))
            for wider in _spelling(other).finditer(found.string)
        )

    def _in_the_same_style(self, old: str, ref: Ref) -> str:
        new = self._names[ref]
        if "_" in old or (old == ref.name and not old.isalpha()):
            return new
        note = self._ontology.notes.get(ref)
        if note and words(note.label) == words(old) and not self._ontology.declares(Ref(ref.kind, new)):
            return old  # it is the label, which a rename keeps
        first, *rest = new.replace("_", " ").split() or [new]
        if old.isupper() and old != ref.name and sum(map(str.isalpha, old)) > 3:
            return " ".join((first, *rest)).upper()
        if old[0].isupper() and not ref.name[0].isupper():
            first = first[0].upper() + first[1:]
        return " ".join((first, *(word.upper() if len(word) == 1 else word for word in rest)))


@lru_cache(maxsize=4096)
def _spelling(name: str) -> re.Pattern[str]:
    # Words may run together, but numbers may not: "panel 12" is not "panel_1_2".
    spoken = r"(?:[ _-]|(?!(?<=\d)\d))".join(map(re.escape, words(name))) or re.escape(name)
    return re.compile(rf"(?<![\w?-])(?:{re.escape(name)}|{spoken})(?![\w-]|\.\d)", re.IGNORECASE)
