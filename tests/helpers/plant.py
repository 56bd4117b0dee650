"""Small ontologies for curation: a plant with regular structure to put faults in, and a random one."""

import random

from tests.helpers.worlds import world


def plant(loops=12, named=False):
    """Each loop has a pump, a check and a relief valve, and two sensors that only their loop tells apart."""
    kinds = ["pump", "check_valve", "relief_valve", "flow_sensor", "heat_sensor", "loop", "channel"]
    serials = iter(random.Random(0).sample(range(10_000), 7 * loops))
    names = {(k, n): f"{k}_{n}" if named else f"x{next(serials)}" for k in kinds for n in range(loops)}
    facts = []
    for n in range(loops):
        pump, check, relief, flow, heat, loop, channel = (names[kind, n] for kind in kinds)
        facts += [f"drives {pump} {loop}", f"powered-by {pump} {channel}", f"rated {pump} {40 + n}"]
        facts += [f"seals {check} {loop}", f"seals {relief} {loop}", f"vents {relief} {loop}"]
        facts += [f"watches {flow} {loop}", f"watches {heat} {loop}"]
    categories = ["pump machine", "check_valve valve", "relief_valve valve", "valve machine"]
    categories += ["flow_sensor sensor", "heat_sensor sensor"]
    return world(categories, [f"{name} {kind}" for (kind, _), name in names.items()], facts), names


def tangle(seed, size=40):
    """A random ontology, with several parents to a category and several categories to an instance."""
    rng = random.Random(seed)
    categories = [
        f"c{n} {' '.join(f'c{p}' for p in rng.sample(range(n), min(n, rng.randrange(3))))}" for n in range(30)
    ]
    names = [f"{rng.choice(['red', 'big', 'old'])}_{n}" for n in range(size)]
    instances = [
        f"{name} {' '.join(f'c{c}' for c in rng.sample(range(12), rng.randrange(3)))}" for name in names
    ]
    facts = [f"p{rng.randrange(4)} {rng.choice(names)} {rng.choice([*names, '7'])}" for _ in range(2 * size)]
    return world(categories, instances, facts)
