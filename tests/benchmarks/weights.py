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
from scipy.special import logsumexp

from marshal_core.authoring.reading import weights
from marshal_core.authoring.reading.context import beginning
from marshal_core.authoring.reading.likening import Glosses
from marshal_core.authoring.reading.precedents import Precedents
from marshal_core.authoring.reading.ranking import Ranker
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

NAMES = list(weights.WEIGHTS)
TRAP = 1.0  # what a trap weighs, against a step
PENALTY, SKIPPED = 1.0, 0.3


def rankings(folder, meanings, tally):
    """For each clause, its options' evidence and which of them are right. The first row links nothing."""
    ontology = Workspace.open([folder]).ontology
    lexicon, world = Lexicon(ontology), World(ontology)
    scope, glosses, precedents = Scope(lexicon, ()), Glosses(lexicon, meanings), Precedents(lexicon)
    chance, found = random.Random(0), documents(folder)
    whole = [each for each in found if "left_out" not in each and each["steps"][-1]["links"]]
    # Authors skip steps and Marshal misreads some, so the world is not always as a step needs it.
    skipping = [{**each, "skips": [chance.random() < SKIPPED for _ in each["steps"]]} for each in whole]
    for document in (*found, *skipping):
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
                is_aligned = len(orders) == len(links) or not links
                tally.update(steps=1, aligned=is_aligned)
                for clause, link in zip(orders, links or [None] * len(orders)) if is_aligned else ():  # noqa: B905
                    options = Ranker(said, clause, here, precedents, glosses).by_meaning()
                    right = [link is None, *(option.link == link for option in options)]
                    tally.update(clauses=1, offered=any(right))
                    if any(right):
                        rows = [[option.evidence.get(name, 0) for name in NAMES] for option in options]
                        yield 1 if link else TRAP, np.array([[0] * len(NAMES), *rows], float), np.array(right)
                    here = here.after_link(link) if link else here
            context = context.after(Step(StepKind.ACTION, links=links), (at,))


def fitted(found):
    prior = np.array([weights.JUDGED[name] for name in NAMES])

    def loss(vector):
        total, gradient = PENALTY * np.sum((vector - prior) ** 2) / 2, PENALTY * (vector - prior)
        for weight, rows, right in found:
            scores = rows @ vector
            every, true = logsumexp(scores), logsumexp(scores[right])
            total += weight * (every - true)
            gradient += weight * (np.exp(scores - every) @ rows - np.exp(scores[right] - true) @ rows[right])
        return total, gradient

    # Evidence keeps its sign: the ranking's shortcut relies on the world never counting for a link.
    bounds = [(None, None) if not w else (0, None) if w > 0 else (None, 0) for w in prior]
    return minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    meanings, tally = Meanings(Encoder.installed()), Counter()
    found = [ranking for folder in DEVELOPMENT for ranking in rankings(folder, meanings, tally)]
    vector = fitted(found)
    first = sum(right[np.argmax(rows @ vector)] for _, rows, right in found)
    print(dict(tally), f"first: {first}")
    path = Path(weights.__file__)
    text = path.read_text(encoding="utf-8")
    for name, weight in zip(NAMES, vector, strict=True):
        print(f"{name}: {weight:.1f}", end="; ")
        text = re.sub(rf'("{re.escape(name)}": \([-\d.]+, )[-\d.]+', rf"\g<1>{round(weight, 1) + 0.0}", text)
    if args.write:
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
