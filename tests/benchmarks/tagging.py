"""The time to read a library without an ontology: python -m tests.benchmarks.tagging CORPUS [LIBRARY]"""

import json
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from marshal_core.text.tagging.tagger import Tagger


def timed(what, tagger, texts):
    start, cpu = time.perf_counter(), time.process_time()
    arrivals = [time.perf_counter() - start for _ in tagger.stream(texts)]
    cpu = time.process_time() - cpu
    print(
        f"{what}: {arrivals[-1]:.2f} s ({cpu:.2f} s of CPU), with the first batch after {arrivals[0]:.2f} s"
    )


def main(corpus, library="lab"):
    lines = Path(corpus, "steps", library, "library.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [step["text"] for line in lines for step in json.loads(line)["steps"]]
    print(f"{len(texts):,} steps, of which {len(set(texts)):,} differ")
    with TemporaryDirectory() as folder:
        os.environ["MARSHAL_CACHE"] = folder
        timed("the first time", Tagger.installed(), texts)
        timed("from the cache", Tagger.installed(), texts)
        timed("one new step", Tagger.installed(), ["Disconnect the battery before you lift the logic board."])


if __name__ == "__main__":
    main(*sys.argv[1:])
