"""Checking each procedure of a large library: on all cores, and only if it may have changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from marshal_core.model.procedures import Procedure
from marshal_core.simulation.world import World
from marshal_core.text.cache_folder import build_stamp
from marshal_core.text.text_cache import TextCache
from marshal_core.workspace.fingerprints import Fingerprints, needed_by
from marshal_core.workspace.parse_cache import FEWEST
from marshal_core.workspace.processes import map_on_cores
from marshal_core.workspace.workspace import Workspace

_BATCH = 50
_MOST_KEPT = 30_000

T = TypeVar("T")
Check = Callable[[World, Procedure], T]  # a function of a module, so that another process can call it
# Each procedure's result, with the names of what it needs.
_Results = dict[str, tuple[set[str], T]]


def check_all(workspace: Workspace, world: World, check: Check[T], kind: type[T]) -> dict[str, T]:
    """The result for each procedure of a workspace that has not been edited since it was opened."""
    procedures = world.ontology.procedures
    if len(procedures) < FEWEST:
        return {name: check(world, procedures[name]) for name in sorted(procedures)}
    now = Fingerprints(workspace)
    entry: Any = tuple[dict[str, str], kind]  # type: ignore[valid-type]
    cache = TextCache("checks", f"{build_stamp()} {check.__name__} {now.ontology}", entry, _MOST_KEPT)
    keys = {name: f"{name} {workspace.library.digests[name]}" for name in sorted(procedures)}
    kept = cache.get(keys.values())
    found = {name: kept[key][1] for name, key in keys.items() if key in kept and now.hold(kept[key][0])}
    for batch in _checked(world, check, [name for name in keys if name not in found]):
        cache.put({keys[name]: (now.of(name, needed), result) for name, (needed, result) in batch.items()})
        found |= {name: result for name, (_, result) in batch.items()}
    return {name: found[name] for name in keys}


def _checked(world: World, check: Check[T], names: Sequence[str]) -> Iterator[_Results[T]]:
    batches = [names[start : start + _BATCH] for start in range(0, len(names), _BATCH)]
    if len(names) < FEWEST:
        return (_check_batch(check, world, batch) for batch in batches)
    make = partial(World, world.ontology, world.timed, world.caveat)
    return map_on_cores(partial(_check_batch, check), make, batches)


def _check_batch(check: Check[T], world: World, names: Sequence[str]) -> _Results[T]:
    ontology = world.ontology
    return {name: (needed_by(ontology, name), check(world, ontology.procedures[name])) for name in names}
