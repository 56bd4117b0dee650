"""New term or synonym, on the competition plans put into words.

A synonym is a term with half of its uses renamed. A truly new term is one that the ontology has lost, with
all its facts. An answer is right if, once its first option is accepted, the steps link as the plan has them.
"""

import random
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

from msgspec import structs

from marshal_core.authoring.reading.adviser import Adviser
from marshal_core.authoring.reading.linker import Linker
from marshal_core.model.changes import AddSynonym, SetNote
from marshal_core.model.draft import perform
from marshal_core.model.formulas import TRUE
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Step, arguments_of, sole_link
from marshal_core.model.records import Note, Origin, Stamp
from marshal_core.model.substitution import names_in
from marshal_core.simulation.world import World
from marshal_core.text.wording import display, step_text
from tests.benchmarks.linking import plans

STEPS, TERMS = 30, {Kind.INSTANCE: 8, Kind.ACTION: 3}
ORIGIN = Origin(Stamp("author", "2000-01-01"), "plan")


def opaque(_name, chance):
    return "".join(chance.choice("bdgkvz") + chance.choice("aiou") for _ in range(4))


def misspelt(name, chance):
    """A letter dropped, doubled, swapped with the next or replaced. None for a name with no word to spoil."""
    letters = [at for at in range(1, len(name) - 1) if name[at - 1 : at + 2].isalpha()]
    if not letters:
        return None
    at = chance.choice(letters)
    letter, after = name[at], name[at + 1]
    other = chance.choice("AEINRST" if letter.isupper() else "aeinrst")
    slips = (after, letter * 2 + after, after + letter, other + after)
    slip = name[:at] + chance.choice(slips) + name[at + 2 :]
    return slip if slip.lower() != name.lower() else None


def uses(plan, ref):
    return [
        at
        for at, s in enumerate(plan.steps)
        if ref.name in (arguments_of(s) if ref.kind is Kind.INSTANCE else [sole_link(s).target])
    ]


def written(ontology, plan, ref, word, renamed):
    """The plan with some steps as bare text, in which the term goes by another word."""
    steps, labelled = list(plan.steps), ontology.overlay()
    if word != display(ontology, ref):
        perform(labelled, [SetNote(ref, Note(label=word))])
    for at in renamed:
        steps[at] = Step(text=step_text(labelled, steps[at]))
    return structs.replace(plan, steps=tuple(steps))


def without(ontology, ref):
    ontology = ontology.copy()
    if ref.kind is Kind.ACTION:
        del ontology.actions[ref.name]
    else:
        del ontology.instances[ref.name]
        for fact in [fact for fact in ontology.facts if ref.name in fact.names]:
            del ontology.facts[fact]
    return ontology


def answer(ontology, draft, renamed, seconds):
    """Whether Marshal takes the word for a known term, and the steps once its first option is accepted."""
    ontology = ontology.copy()
    linker, world = Linker(ontology), World(ontology)
    ontology.procedures["plan"] = linked = linker.link_all(draft, world)
    unknown = [w for at in renamed for w in linker.link(draft.steps[at].text, linked, (at,), world).unknown]
    known = all(sole_link(linked.steps[at]).target and all(arguments_of(linked.steps[at])) for at in renamed)
    if unknown:
        start = time.process_time()
        changes = Adviser(ontology).options(unknown[0], ORIGIN)[0].changes
        seconds.append(time.process_time() - start)
        if known := isinstance(changes[0], AddSynonym):
            linker.follow(perform(ontology, changes))
            linked = linker.link_all(draft, world)
    return known, [(sole_link(step).target, arguments_of(step)) for step in linked.steps]


def main(corpus, domains=slice(None)):
    tally, seconds = defaultdict(Counter), []
    for name, ontology, plan in list(plans(corpus))[domains]:
        chance = random.Random(name)
        plan = structs.replace(plan, steps=plan.steps[:STEPS], goal=TRUE)
        truth = [(sole_link(step).target, arguments_of(step)) for step in plan.steps]
        built_in = {ref for action in ontology.actions.values() for ref in names_in(action)}
        for kind, table in ((Kind.INSTANCE, ontology.instances), (Kind.ACTION, ontology.actions)):
            terms = [Ref(kind, name) for name in sorted(table) if len(uses(plan, Ref(kind, name))) > 1]
            for ref in chance.sample(terms, min(len(terms), TERMS[kind])):
                every, own = uses(plan, ref), display(ontology, ref)
                some = sorted(chance.sample(every, len(every) // 2))
                plain = answer(ontology, written(ontology, plan, ref, own, some), [], [])[1] == truth
                tally[f"{kind}: the steps link under the term's own name", ""][plain] += 1
                for label, rename in (("names that give nothing away", opaque), ("misspellings", misspelt)):
                    if word := rename(own, chance):
                        _, steps = answer(ontology, written(ontology, plan, ref, word, some), some, seconds)
                        tally[f"{kind}: right term first, {label}", "at least 0.85"][steps == truth] += 1
                        if plain:
                            tally[f"{kind}: the same where those link, {label}", ""][steps == truth] += 1
                for label, word in (
                    ("names that give nothing away", opaque(own, chance)),
                    ("their own names", own),
                ):
                    if ref not in built_in:
                        draft = written(ontology, plan, ref, word, every)
                        known, _ = answer(without(ontology, ref), draft, every, seconds)
                        tally[f"{kind}: new terms called synonyms, {label}", "at most 0.10"][known] += 1
    print("| trial | terms | share | target |\n| --- | --- | --- | --- |")
    for (label, target), counts in sorted(tally.items()):
        print(f"| {label} | {counts.total()} | {counts[True] / counts.total():.3f} | {target} |")
    print(f"\nAn answer takes {1e3 * median(seconds):.0f} ms at the median, indexing included.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), slice(None, None, 2) if "--tuning" in sys.argv else slice(None))
