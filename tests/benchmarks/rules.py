"""How well rules learned from random walks tell valid walks from invalid ones, beside LOCM.

python -m tests.benchmarks.rules IPC_PATH [--untouched] [--seed N]

The folders are taken in order of name, and of each family the first that fits: it is STRIPS (costs aside),
has at least two actions with parameters and at most 20,000 ground actions, and most of its walks last 10
steps. Of the first twenty, the odd ones were developed on, and the even ones are the untouched. One whose
walks cannot be made invalid gives way to the twenty-first.

A learner sees only the actions and arguments of 50 walks of up to 50 steps. Marshal gets no predicate and no
fact, all its proposals are accepted, and its own checker judges. The 100 valid walks are new ones. Of the 100
invalid ones, half lack a step, and half have two neighbours swapped.
"""

import argparse
import random
import statistics
import time
from itertools import islice
from pathlib import Path

from marshal_core.authoring.rules.acceptance import accepting
from marshal_core.authoring.rules.learning import learn
from marshal_core.model.draft import perform
from marshal_core.model.errors import MarshalError
from marshal_core.model.formulas import Action, Atom, Compound, conjuncts, denial
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link, Procedure, Step, StepKind
from marshal_core.model.records import Decision, Verdict
from marshal_core.simulation.checking import assess
from marshal_core.simulation.state import State, TooMuch
from marshal_core.simulation.step_options import solutions
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace
from tests.benchmarks.locm import Locm

WALKS, TESTS, LENGTH, LEAST_LENGTH, MOST_GROUND = 50, 100, 50, 10, 20_000


class Unfit(Exception):
    pass


class Strips:
    """A problem's ground actions over a set of bits."""

    def __init__(self, ontology):
        world, self.ontology, self.bits, self.actions = World(ontology), ontology, {}, {}
        schema, actions = world.schema, ontology.actions
        if ontology.rules or sum(bool(each.parameters) for each in actions.values()) < 2:
            raise Unfit
        lifted = {}
        for name, action in sorted(actions.items()):
            needs = [need for need in schema.needs[name] if not schema.is_static(need)]
            results = [each for each in conjuncts(action.effect) if "total-cost" not in repr(each)]
            literals = (isinstance(each, Atom) or isinstance(denial(each), Atom) for each in needs + results)
            if action.duration is not None or action.variables or not all(literals):
                raise Unfit
            lifted[name] = needs, results
        for name, parts in lifted.items():
            fixed = Compound("and", tuple(filter(schema.is_static, schema.needs[name])))
            for binding in solutions(
                State(world), actions[name].parameters, fixed, {}, tries=10 * MOST_GROUND
            ):
                link = name, tuple(binding[each.name] for each in actions[name].parameters)
                self.actions[link] = [
                    self.mask(
                        (a.predicate, [binding.get(t, t) for t in a.terms])
                        for a in atoms
                        if isinstance(a, Atom)
                    )
                    for literals in parts
                    for atoms in (literals, map(denial, literals))
                ]
                if len(self.actions) > MOST_GROUND:
                    raise Unfit
        self.actions = dict(sorted(self.actions.items()))
        self.start = self.mask(fact for fact in ontology.facts if fact.predicate in schema.changed)

    def mask(self, facts):
        return sum({1 << self.bits.setdefault((name, *args), len(self.bits)) for name, args in facts})

    def after(self, state, link):
        """The next state, or None if the action cannot be done."""
        needed, barred, added, deleted = self.actions[link]
        return state & ~deleted | added if state & needed == needed and not state & barred else None

    def walk(self, rng):
        state, walk = self.start, []
        while len(walk) < LENGTH:
            fit = [a for a, m in self.actions.items() if state & m[0] == m[0] and not state & m[1]]
            if not fit:
                break
            walk.append(rng.choice(fit))
            state = self.after(state, walk[-1])
        return walk

    def is_valid(self, walk):
        state = self.start
        return all((state := self.after(state, link)) is not None for link in walk)

    def broken(self, walks, rng, swap):
        """One of the walks, made invalid."""
        for _ in range(10_000):
            walk = rng.choice(walks)
            at = rng.randrange(max(len(walk) - 1, 1))
            changed = walk[:at] + walk[at + 1 : at + 2] + walk[at : at + swap] + walk[at + 2 :]
            if not self.is_valid(changed):
                return changed
        raise Unfit


def problems(corpus):
    families = set()
    for folder in sorted(path for path in corpus.iterdir() if path.is_dir()):
        if (family := folder.name.split("-")[1]) in families or ":durative" in (
            (folder / "domain.pddl").read_text(errors="replace").lower()
        ):
            continue
        try:
            problem = Strips(Workspace.open([folder / "domain.pddl", folder / "problem.pddl"]).ontology)
        except (Unfit, TooMuch, MarshalError):
            continue
        rng = random.Random(0)
        if statistics.median(len(problem.walk(rng)) for _ in range(5)) >= LEAST_LENGTH:
            families.add(family)
            yield folder.name, problem


def samples(problem, rng):
    seen = [problem.walk(rng) for _ in range(WALKS)]
    new = list(islice((w for _ in range(10 * TESTS) if (w := problem.walk(rng)) not in seen), TESTS))
    return seen, new, [problem.broken(new or seen, rng, swap=at % 2) for at in range(TESTS)]


def as_procedure(walk):
    return Procedure(steps=tuple(Step(StepKind.ACTION, links=(Link(*link),)) for link in walk))


def marshal(true, walks):
    """The test of a walk, and the number of rules behind it."""
    ontology = Ontology(
        true.categories,
        true.instances,
        actions={name: Action(action.parameters) for name, action in true.actions.items()},
        procedures={f"walk_{at}": as_procedure(walk) for at, walk in enumerate(walks)},
    )
    rules = learn(ontology)
    perform(ontology, accepting(ontology, rules, Decision(Verdict.ACCEPTED, "", "")))
    world = World(ontology)
    return (lambda walk: not assess(world, as_procedure(walk)).faults), len(rules)


def measure(name, true, seen, valid, invalid):
    start = time.process_time()
    ours, count = marshal(true, seen)
    seconds = time.process_time() - start
    shares = [
        statistics.fmean(accepts(walk) == wanted for walk in walks or seen)
        for accepts in (ours, Locm(seen).accepts)
        for walks, wanted in ((valid, True), (invalid, False))
    ]
    print(f"{name:48}", *(f"{share:8.2f}" for share in shares), f"{count:6} {seconds:6.1f} s", flush=True)
    return shares


def measurements(corpus, untouched, seed):
    for at, (name, problem) in enumerate(problems(corpus)):
        if at % 2 == untouched or at >= 20:
            try:
                yield measure(name, problem.ontology, *samples(problem, random.Random(seed)))
            except Unfit:
                print(f"{name:48} is left out, since no walk can be made invalid")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--untouched", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    print(f"{'':49}Marshal accepts, rejects; LOCM likewise; rules, and processor time to learn them")
    rows = list(islice(measurements(args.corpus, args.untouched, args.seed), 10))
    print(f"{'mean':48}", *(f"{statistics.fmean(column):8.3f}" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
