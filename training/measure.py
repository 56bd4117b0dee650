"""Measures a deed head against the plain encoder: python -m training.measure"""

import argparse
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from marshal_core.model.formulas import Action
from marshal_core.text.encoder import Encoder
from marshal_core.text.meaning import WEIGHTS, Meanings, Vector
from marshal_core.workspace.workspace import Workspace
from tests.benchmarks.worlds import DEVELOPMENT, written
from training.sentences import PARTICLES, Composer
from training.train import composer, is_unseen_sense, is_unseen_wording

Embed = Callable[[str], Vector]


def words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def gloss(identifier: str, action: Action, actor: str) -> str:
    """The name's words and, if it has no noun, the category of the first parameter that is not the actor."""
    name = words(identifier)
    things = [p.categories[0] for p in action.parameters if p.categories[0] != actor]
    if things and (len(name) == 1 or name[-1] in PARTICLES):
        name += ["the", *words(things[0])]
    return " ".join(name)


def world_cosines(folder: Path, embed: Embed) -> tuple[list[str], list[tuple[str, int | None, Vector]]]:
    """The glosses, and each single-action step or trap with its action's index and its cosine to each."""
    actions = Workspace.open([folder]).ontology.actions
    shared = set.intersection(*({p.categories[0] for p in action.parameters} for action in actions.values()))
    glosses = [gloss(name, action, min(shared, default="")) for name, action in actions.items()]
    vectors, names = np.stack([embed(text) for text in glosses]), list(actions)
    return glosses, [
        (
            line["text"],
            names.index(line["links"][0][0]) if line["links"] else None,
            vectors @ embed(line["text"].lower().removesuffix(".")),
        )
        for _, lines in written(folder)
        for line in lines
        if line["links"] is None or len(line["links"]) == 1
    ]


def spread(values: list[float]) -> str:
    return "/".join(f"{value:.2f}" for value in np.percentile(values, [10, 50, 90]))


def on_worlds(embed: Embed) -> None:
    """Whole steps as they were written: nothing splits their clauses or names their things."""
    found = {folder.name: world_cosines(folder, embed)[1] for folder in DEVELOPMENT}
    found["all"] = [row for rows in found.values() for row in rows]
    for name, rows in found.items():
        steps = [(action, cosines) for _, action, cosines in rows if action is not None]
        ranks = np.array([(cosines > cosines[action]).sum() for action, cosines in steps])
        auc = roc_auc_score([row[1] is not None for row in rows], [row[2].max() for row in rows])
        print(
            f"  {name}: {len(steps)} steps, top-1 {np.mean(ranks < 1):.3f}, top-3 {np.mean(ranks < 3):.3f};"
            f" {len(rows) - len(steps)} traps, AUC {auc:.3f}"
        )
    print(
        f"  10/50/90%: right {spread([cosines[action] for action, cosines in steps])},"
        f" wrong {spread([c for action, cosines in steps for c in np.delete(cosines, action)])},"
        f" best wrong {spread([np.delete(cosines, action).max() for action, cosines in steps])},"
        f" a trap's best {spread([cosines.max() for _, action, cosines in rows if action is None])}"
    )


def on_held_out(embed: Embed, texts: Composer) -> None:
    """Composed clauses against the first name of every sense, with "the item" as its object."""
    senses = texts.senses
    keys = [sense.key for sense in senses]
    glosses = np.stack([embed(sense.names[0].replace("_", "the item")) for sense in senses])
    groups = defaultdict(list)
    for row in texts.examples()[::6]:
        if not row.is_gloss and is_unseen_sense(row, senses):
            groups["unseen senses"].append(row)
        elif not row.is_gloss and is_unseen_wording(row, senses):
            groups["unseen wordings"].append(row)
    for name, rows in groups.items():
        ranks, right, opposite = [], [], []
        for row in rows:
            cosines = glosses @ embed(row.text)
            right.append(cosines[list(row.senses)].max())
            ranks.append((cosines > right[-1]).sum())
            if key := senses[row.senses[0]].opposite:
                opposite.append((right[-1], cosines[keys.index(key)]))
        print(
            f"  {name}: {len(rows)} clauses, top-1 {np.mean(np.less(ranks, 1)):.3f},"
            f" top-3 {np.mean(np.less(ranks, 3)):.3f}, above the opposite"
            f" {np.mean([own > other for own, other in opposite]):.3f};"
            f" right {spread(right)}, opposite {spread([other for _, other in opposite])}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure a deed head against the plain encoder.")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--hold-out", action="store_true", help="the head was trained with --hold-out")
    options = parser.parse_args()
    encoder = Encoder.installed()
    if encoder is None:
        parser.error("Install the encoder first: marshal encoder download")
    of = Meanings(encoder, options.weights).of
    ways: dict[str, Embed] = {
        "topic": lambda text: of(text).topic,
        "deed": lambda text: of(text).deed,
        "0.6 deed + 0.4 topic": lambda text: np.concatenate(
            [0.4**0.5 * of(text).topic, 0.6**0.5 * of(text).deed]
        ),
    }
    for name, embed in ways.items():
        print(name)
        on_worlds(embed)
        if options.hold_out:
            on_held_out(embed, composer(encoder))


if __name__ == "__main__":
    main()
