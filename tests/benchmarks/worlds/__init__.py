"""Worlds with procedures in varied wording, and the documents that are scored on them. See README.md."""

import random
import re
from pathlib import Path

from marshal_core.model.formulas import Atom, conjuncts
from marshal_core.workspace.workspace import Workspace

HERE = Path(__file__).parent
DEVELOPMENT = sorted(path.parent for path in HERE.glob("*/documents.txt"))
HELD_OUT = sorted(path.parent for path in HERE.glob("held_out/*/documents.txt"))
GAPS_PER_PROCEDURE = 4
POINTS_BACK = re.compile(r"\b(it|its|them|they|that|those|there|one|ones|same|both|other|too)\b", re.I)


class Simulator:
    """A STRIPS simulator that shares no code with Marshal's own. A link is [action, argument, ...]."""

    def __init__(self, folder):
        self.ontology = Workspace.open([folder]).ontology
        self.initial = {(fact.predicate, *fact.args) for fact in self.ontology.facts}
        effects = [action.effect for action in self.ontology.actions.values()]
        self.changing = {fact[0] for effect in effects for fact, _ in literals(effect, {})}

    def ground(self, link):
        """The preconditions and the effects, each as (fact, truth)."""
        action, binding = self.ontology.actions[link[0]], {}
        for parameter, argument in zip(action.parameters, link[1:], strict=True):
            if not self.ontology.is_a(argument, parameter.categories):
                raise ValueError(f"{argument} cannot be {parameter.name} in {link}")
            binding[parameter.name] = argument
        return literals(action.precondition, binding), literals(action.effect, binding)

    def first_failure(self, steps):
        """The index of the first step with an unmet precondition, or None."""
        state = set(self.initial)
        for index, step in enumerate(steps):
            for link in step["links"]:
                needs, effects = self.ground(link)
                if any((fact in state) != truth for fact, truth in needs):
                    return index
                state -= {fact for fact, truth in effects if not truth}
                state |= {fact for fact, truth in effects if truth}
        return None

    def rivals(self, link, position):
        """The other objects that the types and the unchanging facts allow at that position of the link."""
        allowed = self.ontology.actions[link[0]].parameters[position - 1].categories
        for name in self.ontology.instances:
            if name != link[position] and self.ontology.is_a(name, allowed):
                needs, _ = self.ground([*link[:position], name, *link[position + 1 :]])
                if all(fact[0] in self.changing or (fact in self.initial) == truth for fact, truth in needs):
                    yield name


def literals(formula, binding):
    found = []
    for part in conjuncts(formula):
        atom = part if isinstance(part, Atom) else part.parts[0]
        found.append(((atom.predicate, *(binding.get(term, term) for term in atom.terms)), atom is part))
    return found


def written(folder):
    """The procedures of documents.txt as (title, lines). A trap is a line whose links are None."""
    procedures = []
    for line in filter(None, (folder / "documents.txt").read_text(encoding="utf-8").splitlines()):
        if line.startswith("#"):
            procedures.append((line[1:].strip(), []))
        elif line.startswith("!"):
            procedures[-1][1].append({"text": line[1:].strip(), "links": None})
        else:
            text, links = line.split("|")
            procedures[-1][1].append({"text": text.strip(), "links": [a.split() for a in links.split(";")]})
    return procedures


def words(text):
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", text)}


def objects(steps):
    return {name for step in steps for link in step["links"] for name in link[1:]}


def tells_apart(simulator, step, names):
    """Whether each of these objects that the step uses differs from each rival by a word in the step."""
    return all(
        (words(name) - words(rival)) & words(step["text"])
        for link in step["links"]
        for position, name in enumerate(link[1:], 1)
        if name in names
        for rival in simulator.rivals(link, position)
    )


def still_plain(simulator, steps, place, omitted):
    """Whether the steps from `place` on can be linked without the omitted step, which stood there.

    The next step must not point back, nor lean on an object to which the omitted step had turned. No later
    step may lean on an object that only the omitted step had brought in.
    """
    turned_to = objects([omitted]) - objects([steps[place - 1]])
    brought_in = objects([omitted]) - objects(steps[:place])
    return (
        not POINTS_BACK.search(steps[place]["text"])
        and tells_apart(simulator, steps[place], turned_to)
        and all(tells_apart(simulator, step, brought_in) for step in steps[place:])
    )


def gaps(simulator, steps):
    """Each (omitted text, steps) that ends at the first step to fail for want of an omitted one."""
    for place in range(1, len(steps)):
        rest = steps[:place] + steps[place + 1 :]
        failure = simulator.first_failure(rest)
        if failure is not None and still_plain(simulator, rest[: failure + 1], place, steps[place]):
            yield steps[place]["text"], rest[: failure + 1]


def documents(folder):
    """The world's whole procedures, traps and gaps, as the rows of a worded.jsonl."""
    simulator, found = Simulator(folder), []
    for number, (title, lines) in enumerate(written(folder), 1):
        name, steps, traps = f"{folder.name}-{number}", [], []
        for line in lines:
            if line["links"] is None:
                traps.append([*steps, line])
            else:
                steps.append(line)
        found.append({"id": name, "title": title, "steps": steps})
        found += [{"id": f"{name}-trap-{n}", "title": title, "steps": t} for n, t in enumerate(traps, 1)]
        possible = list(gaps(simulator, steps))
        chosen = random.Random(name).sample(possible, min(GAPS_PER_PROCEDURE, len(possible)))
        for n, (text, cut) in enumerate(chosen, 1):
            found.append({"id": f"{name}-gap-{n}", "title": title, "steps": cut, "left_out": text})
    return found
