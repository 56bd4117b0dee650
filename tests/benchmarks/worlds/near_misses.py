"""Traps in an action's own words: a true step, but of another thing, person or time."""

import random
import re

from marshal_core.model.procedures import Link
from marshal_core.text.wording import action_text

# "{order}" is the true step as a plain order, "{verb}" its words before the thing, and "{thing}" the rest.
FORMS = """
Ask the supervisor to {order}
Have the day shift {order}
Let the contractor {order}
Remind the trainee to {order}
Show the trainee how to {order}
Decide who will {order}
Get permission to {order}
Find out how long it takes to {order}
Be ready to {order}
Plan to {order} on Friday
Pretend to {order}
Leave it to the night shift to {order}
Make a note to {order}
Clear some space to {order}
Read the steps needed to {order}
Sign off the task "{order}"
Cross out "{order}" on the job card
The inspector may want to {order}
Nobody else is to {order}
It is too early to {order}
Log the {verb} time of {thing}
Practise the {verb} drill for {thing}
Look up the {verb} instructions for {thing}
Schedule a {verb} job on {thing}
{order} tomorrow
{order} at the next overhaul
{order} in the simulator
{order} in the database
{order} on paper only
{order} some other day
{verb} the label on {thing}
{verb} the paperwork for {thing}
{verb} the dust on {thing}
{verb} the tape from {thing}
{verb} the manual of {thing}
{verb} the torch beside {thing}
{verb} your notes about {thing}
{verb} a photo of {thing}
{verb} {thing} record on the tablet
{verb} {thing} ticket
{verb} {thing}'s packaging
{verb} the laptop
{verb} your headset
{verb} the window blind
Look for {thing}
Stand clear of {thing}
Point at {thing}
Think about {thing}
Read the serial number of {thing}
Report on {thing}
Keep an eye on {thing}
Listen to {thing}
Lean on {thing}
Leave {thing} alone
""".strip().splitlines()


def near_misses(ontology, documents, count):
    """Documents that end in a trap, made from those that are whole procedures."""
    chance = random.Random(0)
    places = [
        (d, at) for d in documents for at, step in enumerate(d["steps"]) if at and len(step["links"]) == 1
    ]
    chance.shuffle(places)
    for number, (document, at) in enumerate(places[:count]):
        (name, *arguments), form = document["steps"][at]["links"][0], chance.choice(FORMS)
        order = action_text(ontology, Link(name, tuple(arguments)))
        order = re.sub("(?<=[a-z])(?=[A-Z0-9])", " ", order).lower()
        order = re.sub(r" by the \w+", "", order)
        if found := re.fullmatch(r"(.+?) (the .+?|\S+ \d+)(?: (?:with|from|to|in|on|at) .*)?", order):
            text = form.format(order=order, verb=found[1], thing=found[2]).capitalize()
            steps = [*document["steps"][:at], {"text": text, "links": None}]
            yield {"id": f"near_miss_{number}", "title": document["title"], "steps": steps}
