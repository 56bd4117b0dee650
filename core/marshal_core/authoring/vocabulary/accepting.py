"""The changes that make a proposal's terms the ontology's, and link the library to them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from marshal_core.authoring.reading.plain_actions import AT_HAND, PlainLinker, is_linkable
from marshal_core.authoring.reading.rereading import Rereading, RereadStep
from marshal_core.authoring.vocabulary.mining import ITEM, linkable_steps, taken_by_plain_actions
from marshal_core.authoring.vocabulary.proposal import Fate, Proposal, Term, dropping, key_of
from marshal_core.model.approval import begins_draft
from marshal_core.model.changes import AddCategory, AddInstance, AddSynonym, SetAction, SetNote
from marshal_core.model.decisions import Decide
from marshal_core.model.draft import Change, perform
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import THING, Action
from marshal_core.model.messages import counted
from marshal_core.model.names import Kind, Ref, free_name, name_fault, plain_name
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import REMARKS, Procedure, Step, StepKind, numbers, outline
from marshal_core.model.records import Decision, Note
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.tagging.tags import Tags
from marshal_core.text.terms import MEASURE
from marshal_core.text.wording import is_heading

if TYPE_CHECKING:
    from marshal_core.text.tagging.tagger import Tagger

LABEL = "Accept the vocabulary"
# Planners want one name to mean one thing, and there is a centrifuge as well as centrifuging.
# A category goes into the plural, since a word that several shared would make them look akin.
_IF_TAKEN = {Kind.ACTION: "{}_item", Kind.INSTANCE: "the_{}", Kind.CATEGORY: "{}"}
_SIZE = re.compile(rf"(?:{MEASURE.pattern}|\W?\d\S*)(?= )")
_AT_HAND = Note(definition="What a step acts on where it names nothing, as “Vortex briefly” does.")


class Coverage(NamedTuple):
    """How many of a library's instructions have a link to an action, of how many."""

    linked: int
    instructions: int

    def __str__(self) -> str:
        verb = "is" if self.linked == 1 else "are"
        return f"{self.linked:,} of {counted(self.instructions, 'instruction')} {verb} linked"


class Acceptance(NamedTuple):
    """The `changes` for one `History.do`, and the `approved` procedures of which they begin a draft."""

    changes: tuple[Change, ...]
    coverage: Coverage
    approved: tuple[str, ...]


def acceptance(ontology: Ontology, proposal: Proposal, tagger: Tagger, dismissal: Decision) -> Acceptance:
    """What accepting a proposal does. No words or values change. A dropped term gets the `dismissal`."""
    changes = [*_TermWriter(ontology, proposal).changes(), *_decisions(ontology, proposal, dismissal)]
    after = ontology.overlay()
    perform(after, changes)
    linker, tags = PlainLinker(Lexicon(after)), tagger.tag(linkable_steps(after))
    found = (_linking(linker, tags, name, after.procedures[name]) for name in sorted(after.procedures))
    linkings = [linking for linking in found if linking.steps]
    perform(after, linkings)
    approved = tuple(linking.name for linking in linkings if linking.becomes_draft)
    return Acceptance((*changes, *linkings), coverage(after.procedures.values()), approved)


def coverage(procedures: Iterable[Procedure]) -> Coverage:
    """How many instructions are linked. An instruction is any step but a remark or a heading."""
    steps = (step for procedure in procedures for _, step in outline(procedure.steps))
    kinds = [step.kind for step in steps if step.kind not in REMARKS and not is_heading(step)]
    return Coverage(kinds.count(StepKind.ACTION), len(kinds))


def _linking(linker: PlainLinker, tags: Mapping[str, Tags], name: str, procedure: Procedure) -> Rereading:
    def linked(step: Step) -> Step:
        read = linker.read(step, tags[step.text]).step
        return read if read.links else step

    numbered = numbers(procedure.steps)
    steps = (
        RereadStep(place, numbered[place], step, after)
        for place, step in outline(procedure.steps)
        if is_linkable(linker.ontology, step) and (after := linked(step)) != step
    )
    return Rereading(name, procedure, tuple(steps), begins_draft(linker.ontology, name))


def _decisions(ontology: Ontology, proposal: Proposal, dismissal: Decision) -> Iterator[Change]:
    for term in proposal.terms:
        for topic in (dropping(term.kind, variant.key) for variant in term.variants):
            if (is_dropped := term.fate is Fate.DROPPED) != (topic in ontology.decisions):
                yield Decide(topic, dismissal if is_dropped else None)


class _TermWriter:
    """The kept terms as changes, each under a name that nothing else has."""

    def __init__(self, ontology: Ontology, proposal: Proposal) -> None:
        self._ontology, self._kept = ontology, proposal.kept
        self._allowed = taken_by_plain_actions(ontology)
        names = chain(ontology.categories, ontology.instances, ontology.actions, ontology.predicates)
        self._root = self._allowed[0] if self._allowed else ITEM
        self._taken = {self._root, AT_HAND, *map(str.lower, names)}
        known = PlainLinker(Lexicon(ontology)).categories
        fitting = {
            k: name for k, name in known.items() if not self._allowed or self._root in ontology.supers(name)
        }
        self._categories = {**fitting, ITEM: self._root}  # by key

    def changes(self) -> Iterator[Change]:
        if not self._kept:
            return
        if self._root not in self._ontology.categories:
            yield AddCategory(self._root)
        # Beside modelled actions, what a step leaves unsaid may be one of their things.
        if not self._allowed and AT_HAND not in self._ontology.instances:
            yield from (AddInstance(AT_HAND, (ITEM,)), SetNote(Ref(Kind.INSTANCE, AT_HAND), _AT_HAND))
        ranks = {Kind.ACTION: 0, Kind.CATEGORY: 1, Kind.INSTANCE: 2}
        named = [
            (term, term.existing or self._name(term))
            for term in sorted(self._kept, key=lambda t: ranks[t.kind])
        ]
        for term, name in sorted(named, key=lambda each: (ranks[each[0].kind], len(each[0].above))):
            yield from self._definition(term, Ref(term.kind, name))

    def _definition(self, term: Term, ref: Ref) -> Iterator[Change]:
        spellings = [v.spellings[0] for v in term.variants if v.key != key_of(term.kind, term.label)]
        if term.existing:
            yield from (AddSynonym(ref, spelling) for spelling in spellings)
            return
        parent = next((self._categories[key] for key in term.above if key in self._categories), self._root)
        if term.kind is Kind.ACTION:
            yield SetAction(ref.name, Action((Parameter(THING, self._allowed),)))
        elif term.kind is Kind.INSTANCE:
            yield AddInstance(ref.name, (parent,))
        else:
            yield AddCategory(ref.name, (parent,))
            self._categories.update({variant.key: ref.name for variant in term.variants})
        label = "" if ref.name.replace("_", " ") == term.label else term.label
        yield SetNote(ref, Note(label, synonyms=tuple(spellings)))

    def _name(self, term: Term) -> str:
        """A size goes last, since a name must begin with a letter: tube_1_5_ml."""
        size = _SIZE.match(term.label)
        words = (f"{term.label[size.end() :]} {size[0]}" if size else term.label).lower().strip()
        name = re.sub(r"[^a-z0-9]+", "_", plain_name(words.replace("%", " pc").replace("μ", "u"))).strip("_")
        if name in self._taken or name_fault(name) or not name[:1].isalpha():
            other = re.sub("(s|sh|ch|x)s$", r"\1es", name + "s") if term.kind is Kind.CATEGORY else name
            name = free_name(plain_name(_IF_TAKEN[term.kind].format(other)), self._taken)
        self._taken.add(name)
        return name
