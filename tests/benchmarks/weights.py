"""Fits the weights of the evidence for a link to the development worlds, and prints them.

python -m tests.benchmarks.weights [--write]

Each clause is ranked in its true context. The weights maximise the likelihood of its true link, or of
linking nothing in a trap, and are drawn towards the values that judgement gave them.
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from marshal_core.authoring.reading import weights
from marshal_core.authoring.reading.context import beginning
from marshal_core.authoring.reading.glosses import Glosses
from marshal_core.authoring.reading.precedents import Precedents
from marshal_core.authoring.reading.ranker import Ranker
from marshal_core.model.procedures import Link, Procedure, Step, StepKind
from marshal_core.simulation.world import World
from marshal_core.text.clauses import Mood
from marshal_core.text.encoder import Encoder
from marshal_core.text.lexicon import Lexicon
from marshal_core.text.meaning import Meanings
from marshal_core.text.mentions import Scope
from marshal_core.text.parsing import parse
from marshal_core.workspace.workspace import Workspace
from tests.benchmarks.worlds import DEVELOPMENT, documents
from tests.benchmarks.worlds.near_misses import near_misses

NAMES = list(weights.WORTH)
NEAR_MISSES = 90  # in each world
LACKING = 0.2  # what a clause weighs in a world without its action
MARGIN = 12
PENALTY, SKIPPED = 1.0, 0.3


class Without:
    """Glosses that lack one action."""

    def __init__(self, glosses, action):
        self.glosses, self.action = glosses, action
        self.alike, self.fit = glosses.alike, glosses.fit
        self.takers, self.rarity = glosses.takers, glosses.rarity

    def likenesses(self, said, clause):
        return {
            name: each for name, each in self.glosses.likenesses(said, clause).items() if name != self.action
        }


def rows_of(options):
    return np.array(
        [[0] * len(NAMES), *([o.evidence.get(name, 0) for name in NAMES] for o in options)], float
    )


def rankings(folder, meanings, tally):
    """For each clause, its options' evidence and which of them are right. The first row links nothing."""
    ontology = Workspace.open([folder]).ontology
    lexicon, world = Lexicon(ontology), World(ontology)
    scope, glosses, precedents = Scope(lexicon, ()), Glosses(lexicon, meanings), Precedents(lexicon)
    chance, found = random.Random(0), documents(folder)
    whole = [each for each in found if "left_out" not in each and each["steps"][-1]["links"]]
    # Authors skip steps and Marshal misreads some, so the world is not always as a step needs it.
    skipping = [{**each, "skips": [chance.random() < SKIPPED for _ in each["steps"]]} for each in whole]
    for document in (*found, *skipping, *near_misses(ontology, whole, NEAR_MISSES)):
        context, steps = beginning(scope, world, Procedure(document["title"])), document["steps"]
        is_whole = "left_out" not in document and steps[-1]["links"] is not None
        for at, step in enumerate(steps):
            if "skips" in document and document["skips"][at] and at:
                continue
            links = tuple(Link(name, tuple(arguments)) for name, *arguments in step["links"] or ())
            if is_whole or step is steps[-1]:
                said = parse(scope, step["text"], meanings.is_word)
                here = context._replace(discourse=context.discourse.by(said.actor.name))
                orders = [clause for clause in said.clauses if clause.mood is Mood.ORDER]
                verb = None
                is_aligned = len(orders) == len(links) or not links
                tally.update(steps=1, aligned=is_aligned)
                for clause, link in zip(orders, links or [None] * len(orders)) if is_aligned else ():  # noqa: B905
                    listed = [here.last.target] if link and clause.verb and clause.verb == verb else []
                    options = Ranker(said, clause, here, precedents).by_meaning(glosses, MARGIN, listed)
                    verb = clause.verb
                    right = [link is None, *(option.link == link for option in options)]
                    tally.update(clauses=1, offered=any(right))
                    if options:
                        yield 1, rows_of(options), np.array(right)
                    if link and is_whole and "skips" not in document:
                        # In a world without its action, the clause is a trap too.
                        lacking = Without(glosses, link.target)
                        options = Ranker(said, clause, here, precedents).by_meaning(lacking, MARGIN)
                        if options:
                            yield LACKING, rows_of(options), np.arange(len(options) + 1) == 0
                    here = here.after_links([link]) if link else here
            context = context.after(Step(StepKind.ACTION, links=links), (at,))


def fitted(loss, held):
    """The weights that minimise a loss, drawn towards the judged ones. The `held` stay as given."""
    prior = np.array([held.get(name, weights.WORTH[name].judged) for name in NAMES])

    def penalised(vector):
        total, gradient = loss(vector)
        return total + PENALTY * np.sum((vector - prior) ** 2) / 2, gradient + PENALTY * (vector - prior)

    bounds = [(0 if weight >= 0 else None, 0 if weight <= 0 else None) for weight in prior]  # Signs stay.
    bounds[NAMES.index("link")] = (None, None)
    for name, weight in held.items():
        bounds[NAMES.index(name)] = (weight, weight)
    return minimize(penalised, prior, jac=True, method="L-BFGS-B", bounds=bounds).x


def for_which(found):
    """The true link against the clause's others."""
    linked = [(rows[1:], right[1:]) for _, rows, right in found if right[1:].any()]

    def loss(vector):
        total, gradient = 0, np.zeros(len(NAMES))
        for rows, right in linked:
            scores = rows @ vector
            every, true = logsumexp(scores), logsumexp(scores[right])
            total += every - true
            gradient += np.exp(scores - every) @ rows - np.exp(scores[right] - true) @ rows[right]
        return total, gradient

    # Clauses are fitted in their true context, where the world tells more than it does after a misread step.
    held = {name: weights.WORTH[name].judged for name in weights.SKIPPED_STEPS}
    return fitted(loss, {**held, "other actions": 0})


def for_whether(found, which):
    """Whether the clause's best link is the true one."""
    best = [1 + np.argmax(rows[1:] @ which) for _, rows, _ in found]
    rows = np.array([rows[at] for (_, rows, _), at in zip(found, best, strict=True)])
    truths = np.array([right[at] for (_, _, right), at in zip(found, best, strict=True)])
    shares = np.array([share for share, _, _ in found])
    print(f"The best link is right for {truths.sum():,} clauses.")

    def loss(vector):
        odds = rows @ vector
        return shares @ (np.logaddexp(0, odds) - truths * odds), (shares * (expit(odds) - truths)) @ rows

    return fitted(loss, dict.fromkeys(weights.SKIPPED_STEPS, 0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    meanings, tally = Meanings(Encoder.installed()), Counter()
    found = [ranking for folder in DEVELOPMENT for ranking in rankings(folder, meanings, tally)]
    print(dict(tally))
    which = for_which(found)
    path = Path(weights.__file__)
    text = path.read_text(encoding="utf-8")
    for name, *pair in zip(NAMES, which, for_whether(found, which), strict=True):
        values = ", ".join(str(round(weight, 1) + 0.0) for weight in pair)
        print(f"{name}: {values}", end="; ")
        text = re.sub(rf'("{re.escape(name)}": Worth\([-\d.]+, )[^)]+', rf"\g<1>{values}", text)
    if args.write:
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
