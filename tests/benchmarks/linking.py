"""Action words and arguments on the Wet Lab Protocols, plans put into words, and the time that a step takes.

The training protocols become a workspace of linked steps, from which the Linker learns as it does for anyone.
A line without actions is a note. An action counts by its first word, so “spin down” is found by “spin”.
With --tuning, a fifth of the training protocols stands in for dev.
"""

import re
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

from msgspec import structs

from marshal_core.authoring.reading.linking import Linker
from marshal_core.formats.pddl.plans import read_plan
from marshal_core.model.facts import Fact, Parameter
from marshal_core.model.formulas import Action
from marshal_core.model.names import legal_name
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import (
    REMARKS,
    Link,
    Procedure,
    Step,
    StepKind,
    arguments_of,
    outline,
    sole_link,
    with_arguments,
)
from marshal_core.simulation.world import World
from marshal_core.text.stemming import stem
from marshal_core.text.tokens import tokenise
from marshal_core.text.wording import step_text
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder

WORD = re.compile(r"\w+(?:-\w+)*")
ROLES = ("Acts-on", "Site", "Using")
PARAMETERS = (Parameter("?what"), Parameter("?to"), Parameter("?with"))


class Event(NamedTuple):
    span: tuple[int, int]
    arguments: list  # (role, name, category)


def protocols(folder):
    """Each protocol as its lines, and each line with its events."""
    for path in sorted(folder.glob("*.ann")):
        text = path.with_suffix(".txt").read_bytes().decode()
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
        marks = {row[0]: row[1].replace(";", " ").split() for row in rows if row[0][0] == "T"}
        marks = {key: (mark[0], int(mark[1]), int(mark[-1])) for key, mark in marks.items()}
        events = {key: [] for key, mark in marks.items() if mark[0] == "Action"}
        for row in (row for row in rows if row[0][0] == "E"):
            (_, trigger), *links = (pair.split(":") for pair in row[1].split())
            for role, key in ((role.rstrip("0123456789"), key) for role, key in links if key in marks):
                if role in ROLES and trigger in events:
                    kind, start, end = marks[key]
                    events[trigger].append((role, legal_name(text[start:end].lower()), kind))
        lines, at = [], 0
        for line in text.split("\n"):
            own = sorted((marks[key][1:], key) for key in events if at <= marks[key][1] < at + len(line))
            lines.append((line, [Event((start - at, end - at), events[key]) for (start, end), key in own]))
            at += len(line) + 1
        yield lines


def action_name(line, event):
    return legal_name("_".join(stem(token.word) for token in tokenise(line[slice(*event.span)])[:1]))


def workspace(training):
    ontology, spelled = Ontology(), defaultdict(Counter)
    for line, events in (line for lines in training for line in lines):
        for event in events:
            for token in tokenise(line[slice(*event.span)])[:1]:
                spelled[action_name(line, event)][legal_name(token.word)] += 1
    names = {key: counts.most_common(1)[0][0] for key, counts in spelled.items()}
    ontology.actions.update(dict.fromkeys(names.values(), Action(PARAMETERS)))
    for number, lines in enumerate(training):
        steps = [Step(StepKind.NOTE, line) for line, events in lines if not events]
        for line, event in ((line, event) for line, events in lines for event in events):
            for _, name, kind in event.arguments:
                ontology.categories[kind] = ()
                ontology.instances.setdefault(name, (kind,))
            if action := names.get(action_name(line, event)):
                steps.append(Step(StepKind.ACTION, line, (Link(action),)))
        ontology.procedures[f"protocol_{number}"] = Procedure(steps=tuple(steps))
    return ontology


def words_at(line, spans):
    """The words, hyphens and all, in which the spans begin."""
    return {w.span() for w in WORD.finditer(line) for start, _ in spans if w.start() <= start < w.end()}


def dictionary(training):
    """The baseline: a word is an action if it began one in most of its uses."""
    seen, marked = Counter(), Counter()
    for line, events in (line for lines in training for line in lines):
        seen.update(WORD.findall(line.lower()))
        marked.update(line[slice(*word)].lower() for word in words_at(line, [event.span for event in events]))
    return lambda line: [
        w.span() for w in WORD.finditer(line) if 2 * marked[w[0].lower()] > seen[w[0].lower()]
    ]


def figures(pairs):
    """Precision, recall and F1 over pairs of found and true sets."""
    right, found, true = map(sum, zip(*((len(a & b), len(a), len(b)) for a, b in pairs), strict=True))
    return f"{right / max(found, 1):.3f} | {right / true:.3f} | {2 * right / (found + true):.3f}"


def wet_lab(corpus, controls):
    source = corpus / "procedures/wlp/source"
    training = list(protocols(source / "train"))
    if controls:
        training, held_out = [p for n, p in enumerate(training) if n % 5], training[::5]
    else:
        held_out = list(protocols(source / "dev"))
    lines = [line for lines in held_out for line in lines]
    ontology = workspace(training)
    linker, untaught = (
        Linker(ontology),
        Linker(Ontology(actions=ontology.actions, instances=ontology.instances)),
    )
    while linker.prepare():
        pass
    print("| action words | precision | recall | F1 (target 0.86) | F1 by exact span |")
    print("| --- | --- | --- | --- | --- |")
    finders = ("dictionary", dictionary(training)), ("grammar alone", untaught.action_words)
    for label, find in (*finders, ("Marshal", linker.action_words)):
        spans = [(line, set(find(line)), {event.span for event in events}) for line, events in lines]
        by_word = figures((words_at(line, found), words_at(line, true)) for line, found, true in spans)
        print(f"| {label} | {by_word} | {figures(pair for _, *pair in spans).split()[-1]} |")

    print("\n| arguments of sentences with one action | precision | recall | F1 |\n| --- | --- | --- | --- |")
    pairs = []
    for line, events in (line for line in lines if len(line[1]) == 1):
        step = linker.link(line, Procedure(), (0,)).step
        found = {(role, name) for role, name in zip(ROLES, arguments_of(step), strict=False) if name}
        pairs.append((found, {(role, name) for role, name, _ in events[0].arguments}))
    known = [(found, true) for found, true in pairs if all(name in ontology.instances for _, name in true)]
    print(f"| instance and role | {figures(pairs)} |")
    print(f"| the same, where all are in the vocabulary | {figures(known)} |")
    print(
        f"| instance alone, likewise | {figures(({n for _, n in a}, {n for _, n in b}) for a, b in known)} |"
    )


def plans(corpus):
    for path in sorted(corpus.glob("pddl/ipc/*/plan.txt")):
        ontology = Workspace.open(sorted(path.parent.glob("*.pddl"))).ontology
        yield path.parent.name, ontology, read_plan(path, ontology)


def verdict(read, true):
    def links(step):
        return step.kind, sole_link(step).target, step.condition, *arguments_of(step)

    if links(read) == links(true):
        return "right"
    agrees = all(a in ("", None, b) for a, b in zip(links(read), links(true), strict=False))
    return "open" if agrees or read.kind is StepKind.TEXT else "wrong"


def worded_plans(corpus):
    """Each step as Marshal words it, in full and with its last argument left for the world to give."""
    tally = {"competition plans": Counter(), "the same, less the last argument": Counter()}
    for _, ontology, plan in plans(corpus):
        linker, world = Linker(ontology), World(ontology)
        for at, step in enumerate(plan.steps[:40]):
            before = structs.replace(plan, steps=plan.steps[:at])
            for counts, said in zip(
                tally.values(), (arguments_of(step), arguments_of(step)[:-1]), strict=True
            ):
                text = step_text(ontology, with_arguments(step, said))
                read = linker.link(text, before, (at,), world).step
                counts[verdict(read, step)] += 1
    tally["the example's procedures"] = example()
    print("\n| steps in words | steps | right | left open | wrong |\n| --- | --- | --- | --- | --- |")
    for label, counts in tally.items():
        shares = " | ".join(f"{counts[key] / counts.total():.3f}" for key in ("right", "open", "wrong"))
        print(f"| {label} | {counts.total()} | {shares} |")


def example():
    """Its authors wrote both the words and the links, and some steps are linked by hand."""
    ontology = Workspace.open([example_folder()]).ontology
    linker, world, counts = Linker(ontology), World(ontology), Counter()
    while linker.prepare():
        pass
    for procedure in ontology.procedures.values():
        for place, step in outline(procedure.steps):
            if step.text and step.kind not in REMARKS:
                counts[verdict(linker.link(step.text, procedure, place, world).step, step)] += 1
    return counts


def speed():
    texts = [
        "Commander: fetch ratchet 1",
        "Go to node 2",
        "Switch node 2 breaker 1 off",
        "Take position at the cold loop rack",
        "Unbolt cold lop pump A with the ratchet",
        "Torque the pump to 12 ± 1 N·m",
        "Verify that the pump is not bolted",
        "Stow the spanner in the tool bag",
    ]
    print("\n| instances | indexing s | link ms, median | worst | complete ms, median | worst |")
    print("| --- | --- | --- | --- | --- | --- |")
    for extra in (0, 200_000):
        ontology = Workspace.open([example_folder()]).ontology
        for n in range(extra // 4):
            for kind in ("coolant_pump", "ratchet", "thermal_rack", "breaker"):
                ontology.instances[f"bay_{n % 100}_{kind}_{n + 100}"] = (kind,)
            place = tuple(f"bay_{n % 100}_{kind}_{n + 100}" for kind in ("coolant_pump", "thermal_rack"))
            ontology.facts[Fact("installed_in", place)] = True
        linker, world, procedure = Linker(ontology), World(ontology), Procedure()
        start = time.process_time()
        while linker.prepare():
            pass
        indexing, links, completions = time.process_time() - start, [], []
        for text in texts * 3:
            place, start = (len(procedure.steps),), time.process_time()
            step = linker.link(text, procedure, place, world).step
            links.append(1e3 * (time.process_time() - start))
            for cursor in range(0, len(text), 5):
                start = time.process_time()
                linker.complete(text, cursor, procedure, place, world)
                completions.append(1e3 * (time.process_time() - start))
            procedure = structs.replace(procedure, steps=(*procedure.steps, step))
        times = " | ".join(f"{median(each):.1f} | {max(each):.0f}" for each in (links, completions))
        print(f"| {len(ontology.instances):,} | {indexing:.2f} | {times} |")


if __name__ == "__main__":
    wet_lab(Path(sys.argv[1]), "--tuning" in sys.argv)
    worded_plans(Path(sys.argv[1]))
    speed()
