"""Small libraries of plain procedures, in which to plant slips."""

import random

from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Step, StepKind

TEARDOWN = (
    "Switch off the tablet and lay it face down on a soft cloth.",
    "Remove the four 3.5 mm Phillips screws from the back cover.",
    "Slide a pick along the edge to release the clips.",
    "Lift the back cover away.",
    "Disconnect the battery.",
    "Warning: Never pierce the battery, since it may catch fire.",
    "Peel the foil off the shield plate.",
    "Warm the adhesive for 2 minutes at 60 °C. Do not overheat the screen.",
    "Pry up the shield plate with a spudger.",
    "Unplug the display cable from its socket.",
)
PARTS = ("speaker", "camera", "antenna", "microphone", "charging port")

_MACHINES = ("mixer", "dryer", "lathe", "kiln", "press", "drill", "sander", "pump", "blower", "grinder")
_SPARES = ("belt", "bearing", "fuse", "relay", "gasket", "brush", "pulley", "spring", "switch", "impeller")
_WORDINGS = {
    "battery": ("Disconnect the battery{}.", "{}disconnect the battery."),
    "valve": ("Close the supply valve{}.", "{}close the supply valve."),
    "panel": ("Open the side panel{}.", "{}open the side panel."),
    "board": ("Lift the control board{}.", "{}lift the control board."),
    "shut": ("Close the side panel{}.", "{}close the side panel."),
    "supply": ("Open the supply valve{}.", "{}open the supply valve."),
}
_ENDINGS = ("", " of the {}", " with gloved hands", " slowly and evenly", " on the {}", " with a firm grip")
_OPENINGS = ("Now ", "With care, ", "Using both hands, ", "Standing behind the {}, ", "Next, ")
_CHORES = (
    "Inspect the {} for cracks.",
    "Wipe the {} with a dry rag.",
    "Photograph the {} as found.",
    "Measure the wear on the {}.",
    "Label the {} with tape.",
    "Blow the dust off the {}.",
    "Grease the {} lightly.",
    "Note the serial number of the {}.",
)


def procedure(title, texts):
    """A text that begins with "Warning: " is a warning. An indented one goes under the one before."""
    steps = []
    for text in texts:
        words = text.strip().removeprefix("Warning: ")
        step = Step(StepKind.TEXT if words == text.strip() else StepKind.WARNING, words)
        if text.startswith(" "):
            steps[-1] = Step(steps[-1].kind, steps[-1].text, children=(*steps[-1].children, step))
        else:
            steps.append(step)
    return Procedure(title, steps=tuple(steps))


def library(texts):
    """An ontology of nothing but procedures, from the texts of each by its name."""
    return Ontology(procedures={name: procedure(name.capitalize(), own) for name, own in texts.items()})


def copied_guides(count=4):
    """Guides that begin with the same teardown, word for word."""
    endings = ("Take out the {}.", "Clean the recess with alcohol before fitting a new {}.")
    return {part.split()[0]: [*TEARDOWN, *(e.format(part) for e in endings)] for part in PARTS[:count]}


def retold_guides(count=10, seed=0):
    """Guides that do the same few things in the same order, each in its own words and among other chores."""
    rng, guides = random.Random(seed), {}
    for number in range(count):
        machine, texts = _MACHINES[number % len(_MACHINES)], []
        for ending, opening in _WORDINGS.values():
            told = rng.choice([ending.format(rng.choice(_ENDINGS)), opening.format(rng.choice(_OPENINGS))])
            chores = (rng.choice(_CHORES).format(rng.choice(_SPARES)) for _ in range(rng.randrange(1, 3)))
            texts += [told.format(machine), *chores]
        guides[f"{machine}_{number}"] = texts
    return guides
