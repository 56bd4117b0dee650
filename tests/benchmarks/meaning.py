"""Similar procedures and search for a task, by meaning and by words alone.

python -m tests.benchmarks.meaning CORPUS

The tasks are model-written from the titles, and each has a pattern that a right procedure's title fits.
"""

import json
import re
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import mean, median

from scipy.stats import spearmanr

from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Procedure, Step
from marshal_core.retrieval.library import Library
from marshal_core.retrieval.nesting import graph_of
from marshal_core.retrieval.tasks import TaskSearch
from marshal_core.text.tagging.tagger import Tagger

TASKS = {
    "lab": {
        "grow algae with and without nutrients": "deplete",
        "get a plasmid into bacteria": "Transform|Electropor",
        "blot proteins from a gel onto a membrane": "Western",
        "purify a restriction enzyme from infected algae": "Purification From .*Chlorella",
        "a simple way for students to extract DNA": "college",
        "cook hot dogs": "Frankfurter",
        "measure how much double-stranded DNA I have": "Pico ?Green|Qubit|DNA Quant",
        "remove the walls from plant cells": "(?i)protoplast",
        "pull out helper T cells with magnetic beads": "MojoSort.*CD4",
        "get the salt out of a protein sample": "Desalt|DIALYZER|Dialysis",
        "cut DNA with a restriction enzyme": "Digest",
        "isolate very long DNA from tissue": "MegaLong|Megabase",
        "make up marine growth medium": "(?i)seawater|medi(a|um)",
        "shear DNA with ultrasound": "(?i)sonicat|shear",
        "prepare a reducing agent": "TCEP|DTT",
        "count viruses under the microscope": "(?i)SYBR|enumerat|counting",
    },
    "appliances": {
        "swap the electronics in a pressure cooker": "Pressure Cooker.*(Board|Panel)",
        "my toaster does not get hot": "Heat.* (Coil|Element)",
        "the vacuum cleaner will not switch on": "(Shark|Dyson|Bissell|Hoover|Vacuum).*(Button|Switch|Cord)",
        "change the pin that pierces the coffee pod": "Needle",
        "the robot vacuum does not roll properly": "(Roomba|Botvac).*Wheel",
        "fit a new mains lead": "Cord|Power Cable",
        "the espresso machine's boiler is broken": "Water Heater|Boiler|Thermoblock",
        "take the casing off": "Shell|Cas(e|ing)|Cover|Housing",
        "put a new screen in the Roomba": "Roomba.*Display",
        "the suction tube of the vacuum is torn": "Hose",
        "change the capacitor in a microwave oven": "Capacitor",
        "renew the roller that sweeps the carpet": "Brush|Roller",
        "the bread maker's paddle does not turn": "(Bakery|Bread).*(Belt|Motor)",
        "the little lamp has stopped glowing": "Light|LED",
    },
}
UNRELATED = ["file a tax return", "book a meeting room", "teach a dog to sit", "land the aircraft", "xqzt"]


def documents(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def graph(document, title=True):
    steps = tuple(Step(text=step["text"]) for step in document["steps"])
    return graph_of(Ontology(), document["id"], Procedure(document["title"] if title else "", steps=steps))


def search(graphs, tasks, tagger):
    index, titles = TaskSearch(graphs, tagger), {each.id: each.title for each in graphs}
    start = time.process_time()
    found = [
        [bool(re.search(right, titles[m.name])) for m in index.search(task, 3)]
        for task, right in tasks.items()
    ]
    each = 1000 * (time.process_time() - start) / len(tasks)
    lured = sum(bool(index.search(task)) for task in UNRELATED)
    first, three = sum(any(f[:1]) for f in found), sum(map(any, found))
    return f"of {len(tasks)}, first {first}, in three {three}; {lured} unrelated answered; {each:.1f} ms"


def similar(worded, tagger):
    """How similarity by the steps' words follows the share of the query's true actions that a case has."""
    graphs = [graph(document, title=False) for document in worded]
    done = {d["id"]: Counter(link[0] for step in d["steps"] for link in step["links"] or ()) for d in worded}
    library, agreements, times = Library(graphs, tagger=tagger), [], []
    for query in graphs[::2]:
        others, start = [name for name in done if name != query.id], time.process_time()
        found = [match.similarity for match in library.compare(query, others, effort=12)]
        times.append(1000 * (time.process_time() - start))
        agreements.append(spearmanr(found, [(done[query.id] & done[name]).total() for name in others])[0])
    return f"rank correlation {mean(agreements):.2f}; {median(times):.0f} ms"


def main(corpus):
    for way, tagger in (("words", None), ("meaning", Tagger.installed())):
        for name, tasks in TASKS.items():
            graphs = [graph(document) for document in documents(corpus / "steps" / name / "library.jsonl")]
            print(f"{way}, tasks in {name}:", search(graphs, tasks, tagger))
        print(
            f"{way}, similar in station:", similar(documents(corpus / "steps/station/worded.jsonl"), tagger)
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
