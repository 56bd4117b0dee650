"""In any ontology, findings are well formed, can be resolved, and do not depend on the order of rows."""

import random

import pytest

from marshal_core.curation.checks.catalogue import CHECKS
from marshal_core.model.axioms import Axiom, Claim, Expression, Operator
from marshal_core.model.edits import TABLES
from marshal_core.model.facts import NUMBER, Parameter
from marshal_core.model.formulas import Action, Atom, Compound, Member
from marshal_core.model.names import Kind, Ref
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link, Procedure, Step, StepKind
from marshal_core.model.records import Note, Origin, Stamp
from tests.helpers.checks import findings, signature
from tests.helpers.worlds import world

CATEGORIES = ["pump", "pumps", "valve", "valv", "tool", "power_tool"]
PREDICATES = {"feeds": 2, "feed": 2, "in": 2, "on": 1, "joins": 3, "flow": 2}


def messy(seed):
    rng = random.Random(seed)
    names = [f"{stem}{n}" for stem in ("pump_", "pump-", "valve_") for n in range(rng.randint(1, 6))]

    def some(most):
        return " ".join(rng.sample(CATEGORIES, rng.randint(0, most)))

    def statement(predicate, subject):
        arity = PREDICATES[predicate] + rng.choices([0, 1, -1], [80, 1, 1])[0]
        others = rng.choices([*names, "pump_9", "vlave_0", "7", "'text"], [20] * len(names) + [1] * 4, k=3)
        return " ".join([predicate, *[subject, *others][:arity]])

    def formula():
        atoms = [Atom(p, tuple(rng.choices(["?x", "?y", names[0]], k=n))) for p, n in PREDICATES.items()]
        parts = [*atoms, Member(rng.choice(CATEGORIES), "?x"), Compound("not", (atoms[3],))]
        return Compound("and", tuple(rng.sample(parts, rng.randint(0, 3))))

    density = {predicate: rng.choice([0, 0.3, 0.9]) for predicate in PREDICATES}
    facts = [statement(p, name) for p in PREDICATES for name in names if rng.random() < density[p]]
    facts += [statement("flow", rng.choice(names))]
    predicates = {p: signature(*(some(1) for _ in range(n))) for p, n in PREDICATES.items()}
    predicates["flow"] = signature(some(1), result=rng.choice([(NUMBER,), (), ("valve",)]))
    parameters = [tuple(Parameter(v, tuple(some(1).split())) for v in ("?x", "?y")) for _ in range(3)]
    ontology = world(
        [f"{category} {some(1)}" for category in CATEGORIES],
        [f"{name} {rng.choices(['pump', some(2)], [3, 1])[0]}" for name in names],
        facts,
        predicates=predicates,
        actions={f"act_{n}": Action(own, formula(), formula()) for n, own in enumerate(parameters)},
    )
    if rng.random() < 0.2:
        del ontology.predicates[rng.choice(list(PREDICATES))]
    for ref in (Ref(Kind.INSTANCE, rng.choice(names)), Ref(Kind.ACTION, "act_0")):
        ontology.notes[ref] = Note(origin=Origin(Stamp("ana", "2026-03-01"), "job"))
    steps = (Step(StepKind.ACTION, "", (Link("act_1", tuple(rng.choices(names, k=2))),)) for _ in range(4))
    ontology.procedures["job"] = Procedure(steps=tuple(steps))
    add_axioms(ontology, rng)
    return ontology


def add_axioms(ontology, rng):
    def categories(count):
        return tuple(Ref(Kind.CATEGORY, name) for name in sorted(rng.sample(CATEGORIES, count)))

    axioms = [Axiom(Claim.DISJOINT, categories(2))] if rng.random() < 0.4 else []
    if "feeds" in ontology.predicates and rng.random() < 0.4:
        both = categories(2)
        places = ontology.predicates["feeds"].places
        ontology.predicates["feeds"] = signature(" ".join(ref.name for ref in both), " ".join(places[1]))
        axioms.append(
            Axiom(Claim.DOMAIN, (Ref(Kind.PREDICATE, "feeds"), Expression(Operator.AND, both), *both))
        )
    ontology.axioms.update(dict.fromkeys(axioms, True))
    if rng.random() < 0.3:
        old, new = categories(2)
        ontology.deprecated[old] = rng.choice([(), (new.name,)])
    if rng.random() < 0.3:
        ontology.notes.update(dict.fromkeys(categories(2), Note("Unit")))


@pytest.mark.parametrize("seed", range(60))
def test_messy_ontologies(seed):
    ontology = messy(seed)
    backwards = Ontology(
        **{str(table): dict(reversed([*ontology.table(table).items()])) for table in TABLES.values()}
    )
    every = [check.find for check in CHECKS]
    assert findings(ontology, 0, every) == [finding for check in every for finding in check(backwards)]


def test_the_messy_ontologies_meet_nearly_every_check():
    worlds = [messy(seed) for seed in range(60)]
    silent = {check.__name__ for check, *_ in CHECKS if not any(any(check(world)) for world in worlds)}
    assert silent <= {"split_categories"}, "Extend `messy` until these find something."
