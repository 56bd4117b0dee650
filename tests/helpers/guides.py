"""A small library of guides, linked to plain actions."""

from marshal_core.model.changes import AddInstance, SetAction, SetProcedure
from marshal_core.model.facts import Parameter
from marshal_core.model.formulas import THING, Action
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Link, Procedure, Step, StepKind

PARTS = ("fan", "speaker", "camera", "antenna", "hinge", "buzzer", "lens")
VERBS = ("disconnect", "reconnect", "lift", "wipe")


def step(words):
    verb, thing = words.split()
    return Step(StepKind.ACTION, f"{verb.capitalize()} the {thing}.", (Link(verb, (thing,)),))


def guide(*steps):
    return Procedure(steps=tuple(step(each) if isinstance(each, str) else each for each in steps))


def guides(**others):
    """In each, the battery is disconnected before the board is lifted."""
    procedures = {part: guide(f"wipe {part}", "disconnect battery", "lift board") for part in PARTS}
    return Ontology(
        instances=dict.fromkeys(("battery", "board", *PARTS), ()),
        actions=dict.fromkeys(VERBS, Action((Parameter(THING),))),
        procedures=procedures | others,
    )


def filling(ontology):
    """The changes that put it into an empty workspace."""
    return [
        *map(AddInstance, ontology.instances),
        *(SetAction(*each) for each in ontology.actions.items()),
        *(SetProcedure(*each) for each in ontology.procedures.items()),
    ]
