"""A workspace's world, with what its files say beyond the ontology."""

from __future__ import annotations

from marshal_core.formats.pddl.formulas import is_preference
from marshal_core.formats.pddl.sources import PddlSources
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace


def world_of(workspace: Workspace) -> World:
    """Return the world that procedures are checked against. Its `follow` keeps it current as a listener."""
    return World(workspace.ontology, (timed.fact for timed in workspace.timed_literals), _caveat(workspace))


def _caveat(workspace: Workspace) -> str:
    if not isinstance(workspace.sources, PddlSources):
        return ""
    reading = workspace.sources.reading
    if not all(is_preference(item) for each in reading.sections(":constraints") for item in each.items[1:]):
        return "The files have constraints on the whole plan, which Marshal does not check."
    if reading.sections(":process", ":event"):
        return "The files have processes or events, which Marshal does not simulate."
    return ""
