"""Faults to plant, one at a time. Each alters an ontology and returns the names that a finding should be
about, or None if the ontology has no room for it.
"""

from collections import Counter

from msgspec import structs

from marshal_core.analogy.sage import role
from marshal_core.curation.checks.actions import conditions
from marshal_core.curation.usage import disjoint, facts_by_predicate, fluents
from marshal_core.model.edits import Edit, Table
from marshal_core.model.facts import Fact, Predicate
from marshal_core.model.formulas import Atom, Compound
from marshal_core.model.names import words


def put(ontology, table, key, value):
    ontology.apply([Edit(table, key, ontology.table(table).get(key), value)])


def restate(ontology, old, new):
    put(ontology, Table.FACTS, old, None)
    put(ontology, Table.FACTS, new, True)


def pick(rng, choices):
    choices = sorted(choices, key=str)
    return rng.choice(choices) if choices else None


def misspelt(name, rng):
    """With one letter of its longest word dropped, doubled or swapped with the next."""
    word = max(filter(str.isalpha, words(name)), key=len, default="")
    if len(word) < 5 or word not in name.lower():
        return None
    at = name.lower().index(word) + rng.randrange(1, len(word) - 1)
    slip = name[:at] + rng.choice([name[at + 1], name[at] * 2 + name[at + 1], name[at + 1] + name[at]])
    return slip + name[at + 2 :] if slip + name[at + 2 :] != name else None


def respelt(name, rng):
    """As a second author might write it."""
    separated = name.translate(str.maketrans("_-", "-_"))
    return pick(
        rng, {separated, misspelt(name, rng), f"{name}s" if name[-1].isalpha() else None} - {name, None}
    )


def typed_places(ontology):
    """Each place that has one category and some facts, with its predicate and those facts."""
    for name, facts in facts_by_predicate(ontology).items():
        for place, parameter in enumerate(ontology.predicates.get(name, Predicate()).parameters):
            if len(parameter.categories) == 1:
                yield name, place, parameter.categories[0], [f for f in facts if place < len(f.args)]


def retype(ontology, name, place, categories):
    signature = ontology.predicates[name]
    parameters = list(signature.parameters)
    parameters[place] = structs.replace(parameters[place], categories=categories)
    put(ontology, Table.PREDICATES, name, structs.replace(signature, parameters=tuple(parameters)))
    return {name}


def wrong_argument(ontology, rng):
    if places := list(typed_places(ontology)):
        name, place, category, facts = rng.choice(places)
        strangers = (
            i for i, homes in ontology.instances.items() if homes and not ontology.is_a(i, [category])
        )
        if (stranger := pick(rng, strangers)) and (fact := pick(rng, facts)):
            restate(ontology, fact, Fact(name, (*fact.args[:place], stranger, *fact.args[place + 1 :])))
            return {stranger, name}
    return None


def wrong_arity(ontology, rng):
    if fact := pick(rng, (f for f in ontology.facts if f.args and f.predicate in ontology.predicates)):
        restate(ontology, fact, Fact(fact.predicate, rng.choice([fact.args[:-1], fact.args + fact.args[:1]])))
        return {fact.predicate}
    return None


def undeclared_name(ontology, rng):
    fact = pick(rng, (fact for fact in ontology.facts if fact.names))
    if fact and (slip := misspelt(fact.names[0], rng)) and slip not in ontology.instances:
        restate(
            ontology, fact, Fact(fact.predicate, tuple(slip if a == fact.names[0] else a for a in fact.args))
        )
        return {slip}
    return None


def cycle(ontology, rng):
    if low := pick(rng, (name for name in ontology.categories if len(ontology.supers(name)) > 1)):
        high = pick(rng, ontology.supers(low) - {low})
        put(ontology, Table.CATEGORIES, high, (*ontology.categories[high], low))
        return {low, high}
    return None


def missing_fact(ontology, rng):
    """One member of a category of six or more loses a lasting role that all of them had."""
    changing, shared = fluents(ontology), []
    for category in ontology.categories:
        if len(members := ontology.members(category)) >= 6:
            roles = Counter(r for m in members for r in {role(fact, m) for fact in ontology.facts_about(m)})
            shared += [(category, r) for r, n in roles.items() if n == len(members) and r[0] not in changing]
    if not shared:
        return None
    category, lost = pick(rng, shared)
    name = pick(rng, ontology.members(category))
    gone = {frozenset(fact.args) for fact in ontology.facts_about(name) if role(fact, name) == lost}
    for fact in [fact for fact in ontology.facts_about(name) if frozenset(fact.args) in gone]:
        put(ontology, Table.FACTS, fact, None)
    return {name, category}


def copy_instance(ontology, rng, rename):
    """The copy has each fact with probability 0.8."""
    name = pick(rng, (name for name in ontology.instances if len(ontology.facts_about(name)) >= 2))
    if name and (copy := rename(name, rng)) and copy not in ontology.instances:
        put(ontology, Table.INSTANCES, copy, ontology.instances[name])
        for fact in sorted(ontology.facts_about(name), key=Fact.sort_key):
            if rng.random() < 0.8:
                put(
                    ontology,
                    Table.FACTS,
                    Fact(fact.predicate, tuple(copy if a == name else a for a in fact.args)),
                    True,
                )
        return {copy}
    return None


def respelt_instance(ontology, rng):
    return copy_instance(ontology, rng, respelt)


def renamed_instance(ontology, rng):
    return copy_instance(ontology, rng, lambda *_: "something_else")


def respelt_category(ontology, rng):
    name = pick(rng, (name for name in ontology.categories if len(ontology.members(name)) >= 4))
    if name and (copy := respelt(name, rng)) and copy not in ontology.categories:
        put(ontology, Table.CATEGORIES, copy, ontology.categories[name])
        for member in sorted(ontology.members(name))[::3]:
            put(ontology, Table.INSTANCES, member, (copy,))
        return {copy}
    return None


def respelt_predicate(ontology, rng):
    facts = facts_by_predicate(ontology)
    name = pick(rng, (name for name in facts if len(facts[name]) >= 4 and name in ontology.predicates))
    if name and (copy := respelt(name, rng)) and copy not in ontology.predicates:
        put(ontology, Table.PREDICATES, copy, ontology.predicates[name])
        for fact in sorted(facts[name], key=Fact.sort_key)[::3]:
            restate(ontology, fact, Fact(copy, fact.args))
        return {copy}
    return None


def require(ontology, name, condition):
    action = ontology.actions[name]
    timed = Compound("at start", (condition,)) if action.duration else condition
    precondition = Compound("and", (action.precondition, timed))
    put(ontology, Table.ACTIONS, name, structs.replace(action, precondition=precondition))
    return {name}


def impossible_action(ontology, rng):
    """It also needs the opposite of a condition, a condition with two arguments swapped, or a novelty."""
    name = pick(rng, ontology.actions)
    if not name:
        return None
    action = ontology.actions[name]
    kinds = {parameter.name: parameter.categories for parameter in action.parameters}
    atom = pick(rng, (term for _, term in conditions(action.precondition) if isinstance(term, Atom)))
    way = rng.randrange(3)
    if way == 0:
        put(ontology, Table.PREDICATES, "never_so", Predicate())
        return require(ontology, name, Atom("never_so"))
    if way == 1 and atom and not action.duration:
        return require(ontology, name, Compound("not", (atom,)))
    if atom and len(atom.terms) == 2 and disjoint(ontology, *(kinds.get(term, ()) for term in atom.terms)):
        return require(ontology, name, Atom(atom.predicate, atom.terms[::-1]))
    return None


def narrow_signature(ontology, rng):
    """A place is given a subcategory that shuts out at least three of its fillers."""
    options = [
        (name, place, child)
        for name, place, category, facts in typed_places(ontology)
        for child in ontology.children(category)
        if sum(not ontology.is_a(filler, [child]) for filler in {fact.args[place] for fact in facts}) >= 3
    ]
    option = pick(rng, options)
    return option and retype(ontology, *option[:2], option[2:])


def wide_signature(ontology, rng):
    """A place is given a supercategory that has at least twice the instances."""
    options = [
        (name, place, parent)
        for name, place, category, _ in typed_places(ontology)
        for parent in ontology.categories.get(category, ())
        if len(ontology.extension(parent)) >= 2 * len(ontology.extension(category))
    ]
    option = pick(rng, options)
    return option and retype(ontology, *option[:2], option[2:])


def two_in_one(ontology, rng):
    """Two described categories of four or more, neither over four times the other, become one."""
    sizes = {
        name: len(members)
        for name in ontology.categories
        if len(members := ontology.members(name)) >= 4 and all(map(ontology.facts_about, members))
    }
    kept = pick(rng, sizes)
    gone = pick(rng, (name for name in sizes if name != kept and 1 / 4 <= sizes[name] / sizes[kept] <= 4))
    for member in list(ontology.members(gone)):
        put(ontology, Table.INSTANCES, member, (kept,))
    return gone and {kept}
