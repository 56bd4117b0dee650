"""Small libraries of made-up workflows, and a file for their cache."""

import random
from itertools import islice, pairwise, product

import safetensors.numpy

from marshal_core.model.nest import Edge, Graph, Node
from marshal_core.neural import store
from tests.helpers.loops import CLOSE, DRAIN, TRIP, VERIFY, loops, outline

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


def chain(name, tasks, title=""):
    nodes = [Node(f"t{n}", "task", {"name": task}) for n, task in enumerate(tasks)]
    edges = [Edge(a.id, b.id, "control-flow") for a, b in pairwise(nodes)]
    return Graph(name, (Node("w", "workflow", {"name": title}), *reversed(nodes)), tuple(edges))


def station(count):
    orders = islice(product([CLOSE, DRAIN, TRIP, VERIFY], repeat=3), count)
    return loops(**{f"p{n}": outline(*steps) for n, steps in enumerate(orders)}).ontology
