"""Checking each procedure of a large library: on all cores, and only if it may have changed."""

import gc
import hashlib
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import TypeVar

from marshal_core.authoring.check_cache import called_by
from marshal_core.model.facts import Fact
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure
from marshal_core.simulation.world import World
from marshal_core.text.cache_folder import build_stamp
from marshal_core.text.text_cache import TextCache
from marshal_core.workspace.parse_cache import FEWEST
from marshal_core.workspace.workspace import Workspace

_BATCH = 50
_MOST_KEPT = 30_000
_MOST_PROCESSES = 8

T = TypeVar("T")
Check = Callable[[World, Procedure], T]  # a function of a module, so that another process can call it

_worlds: list[World] = []  # in a helping process, the one that it checks against


def check_all(workspace: Workspace, world: World, check: Check[T], kind: type[T]) -> dict[str, T]:
    """The result for each procedure of a workspace that has not been edited since it was opened.

    A result holds while the ontology, all titles and parameters, and the procedure and those that it calls
    are the same.
    """
    procedures = dict(sorted(world.ontology.procedures.items()))
    if len(procedures) < FEWEST:
        return {name: check(world, procedure) for name, procedure in procedures.items()}
    signatures = ascii([(name, each.title, each.parameters) for name, each in procedures.items()]).encode()
    basis = hashlib.sha256(b"\0".join([signatures, *workspace.render().values()])).hexdigest()
    source = f"{build_stamp()} {check.__name__} {basis}"
    cache = TextCache("checks", source, tuple[dict[str, str], kind], _MOST_KEPT)  # type: ignore[valid-type]
    digests = {
        name: hashlib.sha256(workspace.library.opened_content(name)).hexdigest() for name in procedures
    }
    kept = cache.get([f"{name} {digest}" for name, digest in digests.items()])
    found: dict[str, T] = {}
    for name, digest in digests.items():
        if (entry := kept.get(f"{name} {digest}")) and all(
            digests.get(n, "") == d for n, d in entry[0].items()
        ):
            found[name] = entry[1]
    for batch in _checked(world, check, [name for name in procedures if name not in found]):
        called = {
            name: {n: digests.get(n, "") for n in called_by(world.ontology, procedures[name])}
            for name in batch
        }
        cache.put({f"{name} {digests[name]}": (called[name], result) for name, result in batch.items()})
        found |= batch
    return {name: found[name] for name in procedures}


def _checked(world: World, check: Check[T], names: Sequence[str]) -> Iterator[dict[str, T]]:
    batches = [names[start : start + _BATCH] for start in range(0, len(names), _BATCH)]
    if len(names) < FEWEST:
        yield from (_check_batch(check, batch, world) for batch in batches)
        return
    count, context = min(os.cpu_count() or 1, _MOST_PROCESSES), multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(count, context, _start, (world.ontology, world.timed, world.caveat)) as pool:
        yield from pool.map(partial(_check_batch, check), batches)


def _start(ontology: Ontology, timed: Sequence[Fact], caveat: str) -> None:
    def end_with_the_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_the_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(100_000)
    _worlds.append(World(ontology, timed, caveat))


def _check_batch(check: Check[T], names: Sequence[str], world: World | None = None) -> dict[str, T]:
    world = world or _worlds[0]
    return {name: check(world, world.ontology.procedures[name]) for name in names}
