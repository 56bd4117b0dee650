"""Which names of one version became which of the next."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping

from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.facts import Literal
from marshal_core.model.names import Kind, Ref, words
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import outline
from marshal_core.model.substitution import Substitution

# Each round tells apart the neighbours of the names that the last one matched.
ROUNDS = 8

# Something that an ontology says, with its names lifted out.
Statement = tuple[tuple[Hashable, ...], tuple[Ref, ...]]


def recorded_renames(old: Ontology, new: Ontology) -> dict[Ref, str]:
    """The renames that the two versions' trails from the sources' spellings show."""
    was, now = _names(old), _names(new)
    steps = {}
    for source in sorted(old.renamed.keys() | new.renamed.keys()):
        ref, target = (Ref(source.kind, version.renamed.get(source, source.name)) for version in (old, new))
        if ref != target and ref in was and target in now:
            steps[ref] = target
    # Where both names are in both versions, the trail is older than either, unless the two were swapped.
    return {ref: to.name for ref, to in steps.items() if ref not in now or to not in was or to in steps}


def inferred_renames(old: Ontology, new: Ontology) -> dict[Ref, str]:
    """Pairs of a name that went and one that came, of which exactly the same is said, and of no other."""
    was, now = _names(old), _names(new)
    gone, come = was - now, now - was
    if not gone or not come:
        return {}
    before, after = _mentions(old, gone), _mentions(new, come)
    matched: dict[Ref, Ref] = {}
    for _ in range(ROUNDS):
        left, right = _by_description(before, gone, matched), _by_description(after, come, {})
        pairs = [
            pair for key in left.keys() & right.keys() for pair in _paired(left[key], right[key], key[1])
        ]
        if not pairs:
            break
        matched.update(pairs)
        gone, come = gone - matched.keys(), come - set(matched.values())
    return {ref: target.name for ref, target in matched.items()}


def _paired(gone: list[Ref], come: list[Ref], telling: bool) -> Iterator[tuple[Ref, Ref]]:
    """Among lookalikes, and where little is said, only a respelling counts: "PumpA" to "pump_a"."""
    if telling and len(gone) == len(come) == 1:
        yield gone[0], come[0]
        return
    spellings: dict[tuple[str, ...], tuple[list[Ref], list[Ref]]] = defaultdict(lambda: ([], []))
    for side, refs in enumerate((gone, come)):
        for ref in refs:
            spellings[words(ref.name)][side].append(ref)
    yield from ((a[0], b[0]) for a, b in spellings.values() if len(a) == len(b) == 1)


def _by_description(
    mentions: Mapping[Ref, list[Statement]], unmatched: set[Ref], matched: Mapping[Ref, Ref]
) -> dict[tuple[Kind, bool, Hashable], list[Ref]]:
    """Unmatched names, grouped by their kind, whether their description is telling, and the description."""
    groups: dict[tuple[Kind, bool, Hashable], list[Ref]] = defaultdict(list)
    for me in unmatched:
        said = mentions.get(me, [])
        description = Counter(
            (shape, tuple(ref == me if ref in unmatched else matched.get(ref, ref) for ref in refs))
            for shape, refs in said
        )
        # Being filed or declared alike, or alike only among other unknowns, is no sign of being the same.
        telling = any(
            (shape[0] not in ("under", "signature") or refs[0] != me)
            and (len(refs) == 1 or any(ref not in unmatched for ref in refs))
            for shape, refs in said
        )
        groups[me.kind, telling, frozenset(description.items())].append(me)
    return dict(groups)


def _mentions(ontology: Ontology, names: set[Ref]) -> dict[Ref, list[Statement]]:
    mentions = defaultdict(list)
    for statement in _statements(ontology, names):
        for ref in names.intersection(statement[1]):
            mentions[ref].append(statement)
    return mentions


def _statements(ontology: Ontology, names: set[Ref]) -> Iterator[Statement]:
    for kind in (Kind.CATEGORY, Kind.INSTANCE):
        for name, above in ontology.table(DECLARED_IN[kind]).items():
            yield from ((("under",), (Ref(kind, name), Ref(Kind.CATEGORY, parent))) for parent in above)
    for fact in ontology.facts:
        shape = ("fact", *(arg if isinstance(arg, Literal) else None for arg in fact.args))
        yield shape, (Ref(Kind.PREDICATE, fact.predicate), *(Ref(Kind.INSTANCE, name) for name in fact.names))
    for ref, note in ontology.notes.items():
        if note.definition:
            yield ("definition", note.definition), (ref,)
    for name, signature in ontology.predicates.items():
        yield _lifted("signature", signature, Ref(Kind.PREDICATE, name))
    for name, action in ontology.actions.items():
        yield _lifted("action", action, Ref(Kind.ACTION, name))
    for formula in (*ontology.rules, *ontology.goals):
        yield _lifted("formula", formula)
    for name, procedure in ontology.procedures.items():
        # Its links are left out, since what they name may have been renamed too.
        if Ref(Kind.PROCEDURE, name) in names and procedure.steps:
            steps = tuple((place, step.kind, step.text) for place, step in outline(procedure.steps))
            yield ("procedure", steps), (Ref(Kind.PROCEDURE, name),)


class _Numbering(Substitution):
    """A substitution that replaces each name by the order in which it was first met."""

    def __init__(self) -> None:
        super().__init__({})
        self.order: dict[Ref, int] = {}

    def name(self, kind: Kind, name: str) -> str:
        return str(self.order.setdefault(Ref(kind, name), len(self.order)))


def _lifted(what: str, value: Hashable, *owner: Ref) -> Statement:
    numbering = _Numbering()
    return (what, numbering(value)), (*owner, *numbering.order)


def _names(ontology: Ontology) -> set[Ref]:
    declared = {Ref(kind, name) for kind, table in DECLARED_IN.items() for name in ontology.table(table)}
    return declared | {Ref(Kind.PREDICATE, name) for name in {fact.predicate for fact in ontology.facts}}
