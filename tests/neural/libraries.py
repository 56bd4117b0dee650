"""Small libraries of made-up workflows, and a file for their cache."""

import random
from itertools import pairwise

import safetensors.numpy

from marshal_core.model.nest import Edge, Graph, Node
from marshal_core.neural import store

VERBS = ["open", "close", "mix", "heat", "cool", "weigh", "rinse", "cut"]
THINGS = ["pump", "valve", "filter", "flask", "tube"]
TAXONOMY = {
    "part": [],
    "glass": [],
    "pump": ["part"],
    "valve": ["part"],
    "flask": ["glass"],
    "tube": ["glass"],
}


def workflow(name, rng, longest=7):
    verbs = rng.sample(VERBS, 3)
    tasks = [
        Node(f"t{n}", "task", {"name": rng.choice(verbs), "text": " ".join(rng.sample(THINGS + VERBS, 3))})
        for n in range(rng.randint(2, longest))
    ]
    data = [
        Node(f"d{n}", "data", {"name": thing})
        for n, thing in enumerate(rng.sample(THINGS, rng.randint(1, 3)))
    ]
    edges = [Edge(node.id, "w", "part-of") for node in tasks + data]
    edges += [Edge(a.id, b.id, "control-flow") for a, b in pairwise(tasks)]
    edges += [Edge(node.id, rng.choice(tasks).id, "data-flow") for node in data]
    return Graph(name, (Node("w", "workflow", {"name": name}), *tasks, *data), tuple(edges))


def workflows(count, seed=0, longest=7):
    rng = random.Random(seed)
    return [workflow(f"w{seed}-{number:03}", rng, longest) for number in range(count)]


def from_the_future(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content := safetensors.numpy.save({}, {"version": str(store.VERSION + 1)}))
    return content
