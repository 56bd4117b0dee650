"""The time and memory of a whole analysis, and the wait for fresh suggestions after an edit.

python -m tests.benchmarks.analysis CORPUS
"""

import multiprocessing
import resource
import sys
import time
from pathlib import Path
from statistics import median

from marshal_core.assistant.analysis import Analysis
from marshal_core.assistant.messages import AskInstance, Findings
from marshal_core.assistant.resident import ResidentWorker
from marshal_core.assistant.services import ANALYSER
from marshal_core.model.advice import Suggestion
from marshal_core.model.changes import RemoveFact
from marshal_core.model.draft import perform
from marshal_core.model.facts import Fact
from marshal_core.model.ontology import Ontology
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.workers import Mailbox


def tenfold(ontology):
    def renamed(term, copy):
        return f"site{copy}_{term}" if isinstance(term, str) else term

    instances = {renamed(name, n): own for n in range(10) for name, own in ontology.instances.items()}
    facts = (Fact(p, tuple(renamed(a, n) for a in args)) for n in range(10) for p, args in ontology.facts)
    return Ontology(ontology.categories, instances, ontology.predicates, dict.fromkeys(facts, True))


def with_hub(ontology):
    hub, *others = sorted(ontology.instances)[:10_001]
    facts = dict.fromkeys((Fact("hasPart", (hub, other)) for other in others), True)
    return Ontology(ontology.categories, ontology.instances, ontology.predicates, ontology.facts | facts)


def opened(folder, variation):
    ontology = Workspace.open([folder]).ontology
    return variation(ontology) if variation else ontology


def whole(folder, variation):
    Analysis(opened(example_folder(), None)).findings()
    ontology, start = opened(folder, variation), time.perf_counter()
    Analysis(ontology).findings()
    seconds = time.perf_counter() - start
    return len(ontology.instances), seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def waits(ontology):
    """A curator edits twice a second, so that each edit meets an analysis under way."""
    replies = Mailbox()
    assistant = ResidentWorker(ANALYSER, replies.post, replies.put)
    assistant.load(ontology)
    while not (isinstance(reply := replies.get(), Findings) and reply.settled):
        pass
    for fact in sorted(ontology.facts, key=Fact.sort_key)[:: len(ontology.facts) // 20]:
        time.sleep(0.5)
        start = time.perf_counter()
        assistant.apply(perform(ontology, [RemoveFact(fact)]))
        assistant.send(AskInstance(fact.names[0]))
        while not (isinstance(reply := replies.get(), Suggestion) and reply.instance == fact.names[0]):
            pass
        yield time.perf_counter() - start
    assistant.close()


def main(corpus):
    iss, mortar = corpus / "ontologies/iss-eva/source", corpus / "large/brick-mortar/source"
    print("| ontology | instances | analysis, s | peak MB | after an edit, ms: median, worst | target |")
    print("|---|---|---|---|---|---|")
    for title, folder, variation, target in (
        ("iss-eva", iss, None, "1 s, 100 ms"),
        ("brick-mortar", mortar, None, "6 s, 700 MB, 500 ms (cleanlab: 30 s, 2 GB)"),
        ("brick-mortar, with a hub of 10,000 facts", mortar, with_hub, "no stall"),
        ("brick-mortar, ten times over", mortar, tenfold, "about tenfold"),
    ):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            size, seconds, peak = pool.apply(whole, (folder, variation))
        found = list(waits(opened(folder, variation)))
        edits = f"{1000 * median(found):.0f}, {1000 * max(found):.0f}"
        print(f"| {title} | {size:,} | {seconds:.2f} | {peak:.0f} | {edits} | {target} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
