"""Names that are used but that nothing declares."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse

from marshal_core.analogy.explain import few
from marshal_core.curation.checks.phrases import quoted, removal
from marshal_core.curation.usage import AtomUse, atom_uses, facts_by_predicate, grouped, lowest_common
from marshal_core.model.changes import AddCategory, AddInstance, SetPredicate
from marshal_core.model.draft import Change
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.facts import NUMBER, Fact, Literal, Parameter, Predicate
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import Message, names_of, say
from marshal_core.model.names import Kind, Ref, free_name, legal_name, name_fault
from marshal_core.model.ontology import Ontology
from marshal_core.model.renaming import Merge
from marshal_core.model.usage import definitions
from marshal_core.text.lookalikes import meant

# More undeclared names of a kind than this, with no known name near them, are one fault: a missing file.
_SEPARATE = 3
# Nor are more than this typos, so no time is spent on what each may have meant.
_MOST_TYPOS = 100


@dataclass
class _Occurrences:
    """The facts and the definitions that use a name."""

    facts: list[Fact] = field(default_factory=list)
    users: set[str] = field(default_factory=set)


def undeclared_names(ontology: Ontology) -> Iterator[Finding]:
    """Findings for the names that are used but never declared."""
    mentions = _occurrences(ontology)
    for kind in Kind:
        names = {ref.name: mentions[ref] for ref in sorted(mentions) if ref.kind is kind}
        if names:
            yield from _Undeclared(ontology, kind, names).findings()


def _occurrences(ontology: Ontology) -> dict[Ref, _Occurrences]:
    found: dict[Ref, _Occurrences] = {}

    def at(kind: Kind, name: str) -> _Occurrences:
        return found.setdefault(Ref(kind, name), _Occurrences())

    for fact in ontology.facts:
        if fact.predicate not in ontology.predicates:
            at(Kind.PREDICATE, fact.predicate).facts.append(fact)
        for arg in fact.args:
            if arg not in ontology.instances and isinstance(arg, str):
                at(Kind.INSTANCE, arg).facts.append(fact)
    for kind, table in ((Kind.CATEGORY, ontology.categories), (Kind.INSTANCE, ontology.instances)):
        for name, above in table.items():
            for category in above:
                if category not in ontology.categories:
                    at(Kind.CATEGORY, category).users.add(Message(Ref(kind, name)))
    for user, refs in definitions(ontology):
        for ref in filterfalse(ontology.declares, refs):
            at(*ref).users.add(user)
    return found


class _Undeclared:
    """The undeclared names of one kind."""

    def __init__(self, ontology: Ontology, kind: Kind, names: dict[str, _Occurrences]) -> None:
        self.ontology, self.kind, self.names = ontology, kind, names
        self.known = list(ontology.table(DECLARED_IN[kind]))
        self.taken = {name.lower(): name for name in self.known}
        self._facts = facts_by_predicate(ontology) if kind is Kind.INSTANCE else {}
        self._homes: dict[tuple[str, int], str | None] = {}

    def findings(self) -> Iterator[Finding]:
        guesses = {name: self._guesses(name) for name in self.names} if len(self.names) <= _MOST_TYPOS else {}
        strangers = [name for name in self.names if not guesses.get(name)]
        for name, guess in guesses.items():
            if guess or len(strangers) <= _SEPARATE:
                yield self._one(name, guess)
        if len(strangers) > _SEPARATE:
            yield self._many(strangers)

    def _one(self, name: str, guesses: list[str]) -> Finding:
        mentions, ref = self.names[name], Ref(self.kind, name)
        resolutions = [
            Resolution(say("Replace it with {}", Ref(self.kind, g)), (Merge(self.kind, name, g),))
            for g in guesses
        ]
        if name.lower() not in self.taken or not guesses:
            home = self._home(name)
            label = say("Declare {}", ref) + (say(" under {:category}", home) if home else "")
            resolutions.append(Resolution(label, self._declarations([name])))
        if not mentions.users:
            resolutions.append(removal(mentions.facts))
        question = say(" Did you mean {}?", Ref(self.kind, guesses[0])) if guesses else ""
        return Finding(
            FindingKind.INCONSISTENT,
            (ref,),
            0.97 if guesses else 0.9,
            say("The {} {} is used but never declared.{}", self.kind, ref, question),
            (
                Evidence(
                    "Where it is used", remarks=(*quoted(set(mentions.facts)), *few(sorted(mentions.users)))
                ),
            ),
            tuple(resolutions),
        )

    def _many(self, names: list[str]) -> Finding:
        return Finding(
            FindingKind.INCONSISTENT,
            tuple(Ref(self.kind, name) for name in names[: _SEPARATE + 1]),
            0.9,
            say(
                "{:,} {} names are used but never declared: {}.",
                len(names),
                self.kind,
                names_of(self.kind, names),
            ),
            (
                Evidence(
                    "Is a file missing?", remarks=few([say("{}, in {}", n, self._example(n)) for n in names])
                ),
            ),
            (Resolution(say("Declare all {:,}", len(names)), self._declarations(names)),),
        )

    def _example(self, name: str) -> str:
        mentions = self.names[name]
        return min(mentions.users) if mentions.users else say("“{}”", min(mentions.facts, key=str))

    def _guesses(self, name: str) -> list[str]:
        guesses = meant(name, self.known)
        if self.kind is Kind.PREDICATE:
            arity = len(self._signature(name).places)
            declared = self.ontology.predicates
            return [g for g in guesses if arity in (len(declared[g].places), len(declared[g].parameters))]
        return guesses

    def _declarations(self, names: list[str]) -> tuple[Change, ...]:
        changes: list[Change] = []
        taken = set(self.taken)
        for name in names:
            new = free_name(legal_name(name), taken) if name_fault(name) or name.lower() in taken else name
            taken.add(new.lower())
            if self.kind is Kind.PREDICATE:
                changes.append(SetPredicate(new, self._signature(name)))
            elif self.kind is Kind.CATEGORY:
                changes.append(AddCategory(new))
            else:
                changes.append(AddInstance(new, (home,) if (home := self._home(name)) else ()))
            if new != name:
                changes.append(Merge(self.kind, name, new))
        return tuple(changes)

    def _home(self, name: str) -> str | None:
        """The category that the other instances in an instance's places have in common."""
        if self.kind is not Kind.INSTANCE:
            return None
        places = {(fact.predicate, fact.args.index(name)) for fact in self.names[name].facts}
        for predicate, place in places - self._homes.keys():
            others = (fact.args[place] for fact in self._facts[predicate] if place < len(fact.args))
            filed = (self.ontology.instances.get(other) for other in others if isinstance(other, str))
            self._homes[predicate, place] = lowest_common(self.ontology, filter(None, filed))
        homes = filter(None, map(self._homes.get, places))
        return min(homes, key=lambda home: (-len(self.ontology.supers(home)), home), default=None)

    def _signature(self, name: str) -> Predicate:
        facts = self.names[name].facts
        arities = Counter([len(f.args) for f in facts] or [len(use.atom.terms) for use in self._uses[name]])
        arity = min(arities, key=lambda arity: (-arities[arity], arity))
        values = [fact.args[-1] if fact.args else "" for fact in facts]
        numeric = bool(values) and all(isinstance(v, Literal) and v.type == NUMBER for v in values)
        numeric = numeric and len({fact.args[:-1] for fact in facts}) == len(facts)
        parameters = tuple(Parameter(f"?argument{place + 1}") for place in range(arity - numeric))
        return Predicate(parameters, (NUMBER,) if numeric else None)

    @cached_property
    def _uses(self) -> dict[str, list[AtomUse]]:
        return grouped(atom_uses(self.ontology), lambda use: use.atom.predicate)
