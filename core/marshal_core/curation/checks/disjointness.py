"""Categories that the axioms leave no room for, and instances and facts that break them."""

from __future__ import annotations

from collections.abc import Iterator

from marshal_core.curation.checks.phrases import quoted, removal
from marshal_core.curation.reasoning.index import AxiomIndex, Grounds
from marshal_core.curation.reasoning.reasoner import Reasoner, filing
from marshal_core.curation.usage import grouped
from marshal_core.model.axiom_wording import axiom_sentence
from marshal_core.model.axioms import Axiom, Claim, Expression, Operator, is_category
from marshal_core.model.changes import MoveCategory, Recategorise
from marshal_core.model.findings import Evidence, Finding, FindingKind, Resolution
from marshal_core.model.messages import Message, counted, first_of, names_of, say
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import short_digest
from marshal_core.model.usage import is_in_force

_MOST_RESOLUTIONS = 4


def unsatisfiable(reasoner: Reasoner) -> dict[str, Grounds]:
    """The categories that can have no member, each with the axioms that make it so."""
    names = sorted(reasoner.index.ontology.categories)
    return {name: grounds for name in names if (grounds := reasoner.clash(Ref(Kind.CATEGORY, name)))}


def broken_disjointness(ontology: Ontology) -> Iterator[Finding]:
    """One finding for each cause. The categories that only inherit it, or need it, are further subjects."""
    if not (index := AxiomIndex(ontology)).can_clash:
        return
    reasoner = Reasoner(index)
    empty = unsatisfiable(reasoner)
    causes: dict[str, str] = {}
    # A chain that passes through an empty category is no shorter than that category's own.
    for name in sorted(empty, key=lambda name: (len(empty[name]), len(ontology.supers(name)))):
        through = {a.operands[0] for a in empty[name]} | {
            Ref(Kind.CATEGORY, c) for c in ontology.supers(name)
        }
        known = (causes[ref.name] for ref in through if isinstance(ref, Ref) and ref.name in causes)
        causes[name] = min(known, default=name)
    for cause, (_, *others) in sorted(grouped(causes, causes.__getitem__).items()):
        yield _finding(index, Ref(Kind.CATEGORY, cause), empty[cause], sorted(others))
    described = {owner for axiom in ontology.axioms for owner in axiom.owners}
    refs = (Ref(Kind.INSTANCE, name) for name in sorted(ontology.instances))
    groups = grouped(refs, lambda ref: ref if ref in described else ontology.instances[ref.name])
    for alike in groups.values():
        if empty.keys().isdisjoint(ontology.instances[alike[0].name]) and reasoner.clash(alike[0]):
            yield from (_finding(index, ref, reasoner.clash(ref) or frozenset(), []) for ref in alike)


def _finding(index: AxiomIndex, subject: Ref, grounds: Grounds, others: list[str]) -> Finding:
    ontology, chain = index.ontology, _in_order(subject, grounds)
    sentences = tuple(axiom_sentence(ontology, axiom) for axiom in chain)
    pairs = [axiom.operands for axiom in chain if axiom.operator is Claim.DISJOINT]
    lead = "{} can have no members" if subject.kind is Kind.CATEGORY else "{} breaks the axioms"
    message = say(lead + ".", subject)
    if len(pairs) == 1 and all(map(is_category, pairs[0])):
        who = "" if all(map(_is_filing, chain[:-1])) else ", or what it is linked to,"
        who = f"it{who}" if subject.kind is Kind.INSTANCE else f"a member{who}"
        message = say(lead + ": {} would be both {} and {}, which are disjoint.", subject, who, *pairs[0])
    evidence = [Evidence("The chain that causes it", remarks=sentences)]
    if others:
        message += say(" Nor can {}.", names_of(Kind.CATEGORY, others))
        every = first_of([Ref(Kind.CATEGORY, name) for name in others], 40)
        evidence.append(Evidence("Empty for the same cause", remarks=(every,)))
    emptied = (subject.name, *others) if subject.kind is Kind.CATEGORY else ()
    if members := {member for name in emptied for member in ontology.members(name)}:
        title = f"Filed there all the same: {counted(len(members), 'instance')}"
        evidence.append(Evidence(title, remarks=(names_of(Kind.INSTANCE, members),)))
    return Finding(
        FindingKind.INCONSISTENT,
        (subject, *(Ref(Kind.CATEGORY, name) for name in others)),
        0.99,
        message,
        tuple(evidence),
        tuple(_cuts(index, subject, chain))[:_MOST_RESOLUTIONS],
        key=short_digest(chain),
    )


def _in_order(subject: Ref, grounds: Grounds) -> list[Axiom]:
    """Each axiom after the one that leads to its term, and the disjointness last."""
    left = sorted(grounds, key=repr)
    chain: list[Axiom] = []
    todo = [subject]
    while todo:
        term = todo.pop()
        if axiom := next((a for a in left if a.operator is not Claim.DISJOINT and term in a.owners), None):
            left.remove(axiom)
            chain.append(axiom)
            todo += [term, *sorted(axiom.refs - {term})]
    return chain + sorted(left, key=lambda axiom: axiom.operator is Claim.DISJOINT)


def _is_filing(axiom: Axiom) -> bool:
    return axiom.operator is Claim.UNDER and all(isinstance(each, Ref) for each in axiom.operands)


def _cuts(index: AxiomIndex, subject: Ref, chain: list[Axiom]) -> Iterator[Resolution]:
    """The links of the chain whose removal is enough, those that reach the fewest terms first."""
    ontology = index.ontology

    def reach(link: tuple[Ref, Ref]) -> int:
        return 0 if link[0].kind is Kind.INSTANCE else len(ontology.subs(link[0].name))

    links = [(a, b) for a, b, *_ in (x.operands for x in filter(_is_filing, chain))]
    named = [(a, b) for a, b in links if isinstance(a, Ref) and isinstance(b, Ref)]
    for child, parent in sorted(named, key=reach):
        if not Reasoner(index, frozenset([filing(child, parent.name)])).clash(subject):
            step = Recategorise if child.kind is Kind.INSTANCE else MoveCategory
            # Which link is wrong takes somebody who knows the field, so none is accepted in bulk.
            yield Resolution(
                say("Take {} from under {}", child, parent), (step(child.name, (parent.name,)),), 0
            )


def unmet_domains(ontology: Ontology) -> Iterator[Finding]:
    """Instances that have only some of a predicate's several domains or ranges, all of which apply."""
    needs: dict[str, list[tuple[int, list[str], Axiom]]] = {}
    for axiom in (each for each in ontology.axioms if is_in_force(ontology, each)):
        match axiom:
            case Axiom(Claim.DOMAIN | Claim.RANGE, (Ref(_, name), Expression(Operator.AND, parts), *_)):
                every = [part.name for part in parts if isinstance(part, Ref)]
                needs.setdefault(name, []).append((int(axiom.operator is Claim.RANGE), every, axiom))
    if not needs:
        return
    breaches = [
        (name, axiom, lacking, fact)
        for fact in ontology.facts
        for place, every, axiom in needs.get(fact.predicate, ())
        for name in fact.args[place : place + 1]
        # One that has none of them breaks the signature, and is reported for that.
        if isinstance(name, str) and ontology.is_a(name, ontology.predicates[fact.predicate].places[place])
        if (lacking := tuple(c for c in every if not ontology.is_a(name, [c])))
        and ontology.instances.get(name)
    ]
    breaches.sort(key=lambda row: (row[0], row[3].sort_key(), row[1].operator))
    for (name, axiom, lacking), rows in grouped(breaches, lambda row: row[:3]).items():
        facts, missing = [row[3] for row in rows], names_of(Kind.CATEGORY, lacking)
        filed = Resolution(
            say("Also file {:instance} under {}", name, missing), (Recategorise(name, (), lacking),)
        )
        yield Finding(
            FindingKind.INCONSISTENT,
            (Ref(Kind.INSTANCE, name), Ref(Kind.PREDICATE, facts[0].predicate)),
            0.8,
            Message(say("{:instance} is not under {}. ", name, missing), axiom_sentence(ontology, axiom)),
            (Evidence("The facts that call for it", remarks=quoted(facts)),),
            (filed, removal(facts)),
            key=axiom.operator,
        )
