"""Delete one real supercategory: does it come back among the first five proposals?

python -m tests.benchmarks.supercategories CORPUS
"""

import sys
from pathlib import Path
from statistics import fmean

from marshal_core.assistant.analysis import Analysis
from marshal_core.curation.supercategories.grouping import is_lacking
from marshal_core.model.changes import Delete
from marshal_core.model.draft import perform
from marshal_core.model.names import Kind
from tests.benchmarks.corpus import load


def overlaps(ontology):
    """For each supercategory whose loss leaves a gap, the best Jaccard overlap with its children."""
    for category in sorted(ontology.categories):
        children = set(ontology.children(category))
        if len(children) > 1 and not ontology.members(category):
            perform(without := ontology.overlay(), [Delete(Kind.CATEGORY, category)])
            leaves_gap = all(set(without.children(p)) != children for p in without.categories)
            if leaves_gap or is_lacking(without, sorted(children)):
                found = [set(proposal.members) for proposal in Analysis(without).proposals()[:5]]
                yield max((len(f & children) / len(f | children) for f in found), default=0)


def main(corpus):
    print("| ontology | deleted | back (overlap of half or more) | back exactly |\n|---|---|---|---|")
    rows = {folder.name: list(overlaps(load(folder))) for folder in sorted((corpus / "ontologies").iterdir())}
    rates = [(fmean(o >= 0.5 for o in found), fmean(o == 1 for o in found)) for found in rows.values()]
    for (name, found), (back, exactly) in zip(rows.items(), rates, strict=True):
        print(f"| {name} | {len(found)} | {back:.2f} | {exactly:.2f} |")
    print("| mean (target 0.5) | | {:.2f} | {:.2f} |".format(*map(fmean, zip(*rates, strict=True))))
    every = [overlap for found in rows.values() for overlap in found]
    back, exactly = fmean(o >= 0.5 for o in every), fmean(o == 1 for o in every)
    print(f"| pooled | {len(every)} | {back:.2f} | {exactly:.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
