"""`marshal check` on brick-mortar beside cleanlab, in one run: python -m tests.benchmarks.check_speed SHARED

The baseline is the scorers' peer, and needs cleanlab. Both are whole processes, which read their input.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from tests.benchmarks.commands import seconds

PEER = """
import sys
from pathlib import Path
from curation_baselines import Peer
from ontologies import Ontology
Peer().check(Ontology.load(Path(sys.argv[1])))
"""


def main(shared):
    folder, start = shared / "corpus/large/brick-mortar", perf_counter()
    subprocess.run([sys.executable, "-B", "-c", PEER, folder], cwd=shared / "score", check=True)
    peer = perf_counter() - start
    with tempfile.TemporaryDirectory() as cache:
        first, *later = (seconds(["check", folder / "source"], MARSHAL_CACHE=cache) for _ in range(4))
    print("| check | seconds | times as fast as cleanlab | target |\n| --- | --- | --- | --- |")
    print(f"| cleanlab | {peer:.1f} | | |")
    for title, took, target in (("the first time", first, 4), ("with the vectors cached", median(later), 10)):
        print(f"| Marshal, {title} | {took:.1f} | {peer / took:.1f} | {target} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
