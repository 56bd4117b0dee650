"""What changed between two versions of an ontology, in the ontology's terms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from marshal_core.authoring.reuse.differences import Area, Difference, DifferenceKind
from marshal_core.authoring.reuse.procedure_changes import heading_changes, step_changes
from marshal_core.authoring.reuse.renames import inferred_renames, recorded_renames
from marshal_core.model.draft import Draft
from marshal_core.model.edits import DECLARED_IN
from marshal_core.model.facts import Fact, Literal, Parameter, Predicate
from marshal_core.model.formulas import Action, Atom, Compound, Member, Quantified, Rule, Term, conjuncts
from marshal_core.model.messages import counted, listed
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.records import Decision, Note
from marshal_core.model.renaming import substitute
from marshal_core.model.runs import Run


def compare(old: Ontology, new: Ontology) -> list[Difference]:
    """The differences between two versions, in the order in which they are shown.

    A rename is one difference, however often the name is used. Neither ontology is altered.
    """
    old = old.copy()
    found: list[Difference] = []
    for renames, inferred in ((recorded_renames, False), (inferred_renames, True)):
        if names := renames(old, new):
            found += _renames(old, names, inferred)
            substitute(Draft(old), names)
    for part in (
        _filing,
        _facts,
        _signatures,
        _actions,
        _rules_and_goals,
        _procedures,
        _runs,
        _notes,
        _decisions,
    ):
        found += part(old, new)
    areas, verbs = list(Area), list(DifferenceKind)

    def order(d: Difference) -> tuple[object, ...]:
        # What changed within a procedure stays together, in the order of its steps.
        if d.area is Area.PROCEDURES:
            return areas.index(d.area), d.subject
        return areas.index(d.area), verbs.index(d.verb), d.sentence

    return sorted(found, key=order)


def _renames(old: Ontology, names: Mapping[Ref, str], inferred: bool) -> Iterator[Difference]:
    taken = set()
    for ref, now in sorted(names.items()):
        target = Ref(ref.kind, now)
        merged = target in taken or (old.declares(target) and target not in names)
        taken.add(target)
        verb, how = (DifferenceKind.MERGED, "merged into") if merged else (DifferenceKind.RENAMED, "renamed")
        sentence = f"The {ref.kind} {ref.name} {'seems to have been' if inferred else 'was'} {how} {now}."
        yield Difference(Area(DECLARED_IN[ref.kind]), verb, target, sentence, (ref.name,), (now,), inferred)


def _filing(old: Ontology, new: Ontology) -> Iterator[Difference]:
    for kind, nowhere in ((Kind.CATEGORY, "the top"), (Kind.INSTANCE, "no category")):
        table = DECLARED_IN[kind]
        was, now = old.table(table), new.table(table)
        for name in was.keys() | now.keys():
            before, after = (tuple(sorted(rows.get(name, ()))) for rows in (was, now))
            if name not in was:
                verb, what = (
                    DifferenceKind.ADDED,
                    f"was added under {listed(after)}" if after else "was added",
                )
            elif name not in now:
                verb, what = (
                    DifferenceKind.REMOVED,
                    f"was removed from {listed(before)}" if before else "was removed",
                )
            elif before != after:
                verb, what = (
                    DifferenceKind.MOVED,
                    f"moved from {listed(before) or nowhere} to {listed(after) or nowhere}",
                )
            else:
                continue
            yield Difference(Area(table), verb, Ref(kind, name), f"The {kind} {name} {what}.", before, after)


def _facts(old: Ontology, new: Ontology) -> Iterator[Difference]:
    slots: dict[object, tuple[list[Fact], list[Fact]]] = defaultdict(lambda: ([], []))
    for side, facts in enumerate((old.facts.keys() - new.facts.keys(), new.facts.keys() - old.facts.keys())):
        for fact in facts:
            valued = len(fact.args) > 1 or (fact.args and isinstance(fact.args[0], Literal))
            slots[(fact.predicate, fact.args[:-1], None) if valued else fact][side].append(fact)
    for gone, come in slots.values():
        if len(gone) == len(come) == 1:
            was, now = str(gone[0].args[-1]), str(come[0].args[-1])
            sentence = f"Changed: {come[0]} (was {was})."
            yield Difference(Area.FACTS, DifferenceKind.CHANGED, _about(come[0]), sentence, (was,), (now,))
            continue
        for fact in gone:
            yield Difference(
                Area.FACTS, DifferenceKind.REMOVED, _about(fact), f"No longer: {fact}.", (str(fact),)
            )
        for fact in come:
            yield Difference(
                Area.FACTS, DifferenceKind.ADDED, _about(fact), f"Now: {fact}.", (), (str(fact),)
            )


def _signatures(old: Ontology, new: Ontology) -> Iterator[Difference]:
    yield from _came_and_went(Kind.PREDICATE, old.predicates, new.predicates)
    for name in old.predicates.keys() & new.predicates.keys():
        if (was := _takes(old.predicates[name])) != (now := _takes(new.predicates[name])):
            sentence = f"The predicate {name} now takes {now}; it took {was}."
            yield Difference(
                Area.PREDICATES, DifferenceKind.CHANGED, Ref(Kind.PREDICATE, name), sentence, (was,), (now,)
            )


def _actions(old: Ontology, new: Ontology) -> Iterator[Difference]:
    yield from _came_and_went(Kind.ACTION, old.actions, new.actions)
    for name in old.actions.keys() & new.actions.keys():
        was, now = _aspects(old.actions[name]), _aspects(new.actions[name])
        for aspect in was:
            before, after = tuple(sorted(was[aspect] - now[aspect])), tuple(sorted(now[aspect] - was[aspect]))
            sides = (("now", after), ("no longer", before))
            if parts := [f"{when} {aspect} {'; '.join(phrases)}" for when, phrases in sides if phrases]:
                sentence = f"The action {name} {', and '.join(parts)}."
                yield Difference(
                    Area.ACTIONS, DifferenceKind.CHANGED, Ref(Kind.ACTION, name), sentence, before, after
                )


def _rules_and_goals(old: Ontology, new: Ontology) -> Iterator[Difference]:
    for area, noun, was, now in (
        (Area.RULES, "rule", set(map(_rule, old.rules)), set(map(_rule, new.rules))),
        (Area.GOALS, "goal", _phrases(old.goals), _phrases(new.goals)),
    ):
        for phrase in was - now:
            yield Difference(area, DifferenceKind.REMOVED, None, f"No longer a {noun}: {phrase}.", (phrase,))
        for phrase in now - was:
            yield Difference(area, DifferenceKind.ADDED, None, f"A new {noun}: {phrase}.", (), (phrase,))


def _procedures(old: Ontology, new: Ontology) -> Iterator[Difference]:
    yield from _came_and_went(Kind.PROCEDURE, old.procedures, new.procedures)
    for name, now in new.procedures.unlike(old.procedures):
        if was := old.procedures.get(name):
            for kind, what, before, after in (*heading_changes(new, was, now), *step_changes(new, was, now)):
                yield Difference(
                    Area.PROCEDURES, kind, Ref(Kind.PROCEDURE, name), f"In {name}, {what}.", before, after
                )


def _runs(old: Ontology, new: Ontology) -> Iterator[Difference]:
    def state(run: Run) -> str:
        marks = [counted(len(run.entries), "mark")]
        if run.corrections:
            marks.append(counted(len(run.corrections), "correction"))
        seal = " and altered" if run.is_altered else " and sealed" if run.seal else ""
        return f"{run.ending or 'under way'}{seal}, with {' and '.join(marks)}"

    for name in old.runs.keys() | new.runs.keys():
        was, now = old.runs.get(name), new.runs.get(name)
        if was is None or now is None:
            verb = DifferenceKind.ADDED if now else DifferenceKind.REMOVED
            yield Difference(Area.RUNS, verb, None, f"The run {name} was {verb}.")
        elif was != now:
            before, after = state(was), state(now)
            what = "was edited" if before == after else f"is now {after}; it was {before}"
            yield Difference(
                Area.RUNS, DifferenceKind.CHANGED, None, f"The run {name} {what}.", (before,), (after,)
            )


def _notes(old: Ontology, new: Ontology) -> Iterator[Difference]:
    def parts(note: Note) -> dict[str, str]:
        return {
            "label": note.label,
            "definition": note.definition,
            "synonyms": ", ".join(sorted(note.synonyms)),
        }

    for ref in old.notes.keys() | new.notes.keys():
        if old.declares(ref) and not new.declares(ref):
            continue
        before, after = parts(old.notes.get(ref, Note())), parts(new.notes.get(ref, Note()))
        for part, was in before.items():
            if was != (now := after[part]):
                what = f"now has the {part} “{now}”" if now else f"no longer has the {part} “{was}”"
                sentence = f"The {ref.kind} {ref.name} {what}{f' (was “{was}”)' if was and now else ''}."
                yield Difference(
                    Area.NOTES, _verb(was, now), ref, sentence, (was,) if was else (), (now,) if now else ()
                )


def _decisions(old: Ontology, new: Ontology) -> Iterator[Difference]:
    def said(decision: Decision | None) -> tuple[str, ...]:
        return (decision.verdict, decision.who, decision.when, decision.reason) if decision else ()

    for topic in old.decisions.keys() | new.decisions.keys():
        was, now = old.decisions.get(topic), new.decisions.get(topic)
        if said(was) != said(now):
            finding = f"The “{topic.kind}” finding on {listed([ref.name for ref in topic.subjects])}"
            what = f"was {now.verdict} by {now.who}" if now else "is no longer decided"
            sentence = f"{finding} {what}{f': “{now.reason}”' if now and now.reason else ''}."
            subject = next(iter(topic.subjects), None)
            yield Difference(Area.DECISIONS, _verb(was, now), subject, sentence, said(was)[:1], said(now)[:1])


def _verb(was: object, now: object) -> DifferenceKind:
    if was and now:
        return DifferenceKind.CHANGED
    return DifferenceKind.ADDED if now else DifferenceKind.REMOVED


def _came_and_went(kind: Kind, was: Collection[str], now: Collection[str]) -> Iterator[Difference]:
    for verb, names in (
        (DifferenceKind.REMOVED, set(was) - set(now)),
        (DifferenceKind.ADDED, set(now) - set(was)),
    ):
        for name in names:
            yield Difference(Area(DECLARED_IN[kind]), verb, Ref(kind, name), f"The {kind} {name} was {verb}.")


def _about(fact: Fact) -> Ref:
    return Ref(Kind.INSTANCE, fact.names[0]) if fact.names else Ref(Kind.PREDICATE, fact.predicate)


def _takes(signature: Predicate) -> str:
    takes = (
        ", ".join(" or ".join(sorted(p.categories)) or "anything" for p in signature.parameters) or "nothing"
    )
    return (
        takes
        if signature.result is None
        else f"{takes}, giving {' or '.join(signature.result) or 'anything'}"
    )


def _aspects(action: Action) -> dict[str, set[str]]:
    return {
        "takes": {_variables((*action.parameters, *action.variables))},
        "requires": _phrases([action.precondition]),
        "brings about": _phrases([action.effect]),
        "lasts": _phrases([action.duration] if action.duration else []),
    }


def _rule(rule: Rule) -> str:
    scope = f", for any {_variables(rule.variables)}" if rule.variables else ""
    return f"{_phrase(rule.head)} if {_phrase(rule.body)}{scope}"


def _variables(parameters: Iterable[Parameter]) -> str:
    typed = (
        f"{p.name} ({' or '.join(sorted(p.categories))})" if p.categories else p.name for p in parameters
    )
    return ", ".join(typed) or "nothing"


def _phrases(formulas: Iterable[Term]) -> set[str]:
    return {_phrase(part) for formula in formulas for part in conjuncts(formula)}


def _phrase(term: Term) -> str:
    match term:
        case Atom(predicate, terms):
            return str(Fact(predicate, tuple(map(_inner, terms))))
        case Member(category, member):
            return f"{_inner(member)} is a {category}"
        case Quantified(operator, variables, body):
            return (
                f"for {'every' if operator == 'forall' else 'some'} {_variables(variables)}: {_phrase(body)}"
            )
        case Compound("when" | "imply", (condition, consequence)):
            return f"if {_inner(condition)} then {_inner(consequence)}"
        case Compound("and" | "or" as operator, parts):
            return f" {operator} ".join(sorted(map(_inner, parts))) or (
                "true" if operator == "and" else "false"
            )
        case Compound(operator, (left, right)) if not operator[0].isalpha():
            return f"{_inner(left)} {operator} {_inner(right)}"
        case Compound(operator, parts):
            return f"{operator} {', '.join(map(_inner, parts))}"
    return str(term)


def _inner(term: Term) -> str:
    return str(term) if isinstance(term, str | Literal) else f"[{_phrase(term)}]"
