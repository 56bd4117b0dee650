"""Random changes to an ontology, and comparing ontologies apart from orders that have no meaning."""

from contextlib import suppress

from msgspec import structs

from marshal_core.model.changes import (
    AddCategory,
    AddFact,
    AddInstance,
    AddSupercategory,
    Delete,
    MoveCategory,
    Recategorise,
    RemoveFact,
    SetAction,
    SetNote,
    SetPredicate,
)
from marshal_core.model.decisions import Decide
from marshal_core.model.edits import DECLARED_IN, TABLES, Table
from marshal_core.model.errors import ChangeError
from marshal_core.model.facts import NUMBER, Fact, Literal, Parameter, Predicate
from marshal_core.model.formulas import Action, Atom, Compound, conjuncts
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Decision, Note, Topic, Verdict
from marshal_core.model.renaming import Merge, Rename

AWKWARD = ('a "quoted" \\ text', "two\nlines", "{brace} [é] \u2028", "", "; not a comment")


def content(ontology):
    tables = {table: dict(ontology.table(table)) for table in TABLES.values() if table is not Table.RENAMED}
    for table in (Table.CATEGORIES, Table.INSTANCES):
        tables[table] = {name: set(above) for name, above in tables[table].items()}
    return tables


def substance(ontology):
    """The content, less what RDF spells in its own way: parameters' names, and which text is a synonym."""
    notes = {ref: (note.label, note.definition) for ref, note in ontology.notes.items()}
    return content(ontology) | {
        Table.PREDICATES: {name: [*map(set, p.places)] for name, p in ontology.predicates.items()},
        Table.NOTES: {ref: texts for ref, texts in notes.items() if all(texts)},
        Table.AXIOMS: {},
    }


def edit_at_random(workspace, random, steps, annotate=False):
    """With `annotate`, also make what PDDL cannot hold: notes, decisions and text values."""
    for _ in range(steps):
        with suppress(ChangeError, IndexError):
            workspace.history.do("edit", [_change(workspace.ontology, random, annotate)])


def _change(ontology, random, annotate):
    def any_of(kind):
        return random.choice(sorted(ontology.table(DECLARED_IN[kind])))

    def some(names, most=2):
        return tuple(random.sample(sorted(names), random.randint(0, min(most, len(names)))))

    def parameters(count):
        return tuple(Parameter(f"?p{i}", some(ontology.categories)) for i in range(count))

    def atom():
        name = any_of(Kind.PREDICATE)
        return Atom(name, tuple(any_of(Kind.INSTANCE) for _ in ontology.predicates[name].parameters))

    def reworked(formula):
        parts = [part for part in conjuncts(formula) if random.random() < 0.8]
        parts.insert(random.randint(0, len(parts)), atom())
        return Compound("and", tuple(parts))

    kind = random.choice([Kind.CATEGORY, Kind.INSTANCE, Kind.PREDICATE, Kind.ACTION])
    # Few fresh names, so that they are freed and used again.
    fresh = f"{kind[0]}{random.choice('xyzXY')}{random.randrange(3)}"
    match random.randrange(17 if annotate else 14):
        case 0:
            return AddCategory(f"c{fresh[1:]}", some(ontology.categories))
        case 1:
            return AddInstance(f"i{fresh[1:]}", some(ontology.categories))
        case 2:
            name = any_of(Kind.CATEGORY)
            return MoveCategory(name, some(ontology.categories[name]), some(ontology.categories))
        case 3 | 4:
            name = any_of(Kind.INSTANCE)
            return Recategorise(name, some(ontology.instances[name]), some(ontology.categories))
        case 5:
            return AddSupercategory(f"c{fresh[1:]}", some(ontology.categories, 3))
        case 6:
            name = any_of(Kind.PREDICATE)
            args = [any_of(Kind.INSTANCE) for _ in ontology.predicates[name].places]
            if ontology.predicates[name].numeric:
                args[-1] = Literal(str(random.randrange(9)), NUMBER)
            return AddFact(Fact(name, tuple(args)))
        case 7:
            return RemoveFact(random.choice(sorted(ontology.facts, key=Fact.sort_key)))
        case 8:
            return Rename(kind, any_of(kind), fresh)
        case 9:
            return Merge(kind, any_of(kind), any_of(kind))
        case 10:
            return Delete(kind, any_of(kind))
        case 11:
            name = random.choice([f"p{fresh[1:]}", any_of(Kind.PREDICATE)])
            old = ontology.predicates.get(name, Predicate(parameters(2), random.choice([None, (NUMBER,)])))
            return SetPredicate(name, Predicate(parameters(len(old.parameters)), old.result))
        case 12:
            return SetAction(
                f"a{fresh[1:]}", Action(parameters(2), Compound("and", (atom(),)), Compound("not", (atom(),)))
            )
        case 13:
            action = ontology.actions[name := any_of(Kind.ACTION)]
            edited = {"precondition": reworked(action.precondition), "effect": reworked(action.effect)}
            return SetAction(name, structs.replace(action, **edited))
        case 14:
            return SetNote(Ref(kind, any_of(kind)), Note(*random.sample(AWKWARD, 2), some(AWKWARD)))
        case 15:
            decision = Decision(Verdict.DISMISSED, "ana", "2031-02-03T04:05:06", random.choice(AWKWARD))
            return Decide(Topic("miscategorised", (Ref(kind, any_of(kind)),)), decision)
    text = Literal(random.choice(AWKWARD), language=random.choice(["", "fr"]))
    return AddFact(Fact(any_of(Kind.PREDICATE), (any_of(Kind.INSTANCE), text)))
