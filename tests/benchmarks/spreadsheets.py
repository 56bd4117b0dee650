"""Start-up, import and diff, at two sizes: python -m tests.benchmarks.spreadsheets

Each figure stands beside a floor: what Python alone takes to start, or to split the same CSV file.
"""

import csv
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from marshal_core.authoring.reuse.versions import compare
from marshal_core.formats.tables.importing import plan_import
from marshal_core.formats.tables.mapping import guess_mapping
from marshal_core.formats.tables.reading import read_sheets
from marshal_core.model.draft import Draft, perform
from marshal_core.model.names import Kind, Ref
from marshal_core.model.renaming import substitute
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder

SIZES = (5_000, 50_000)


def timed(work, *args):
    start = time.perf_counter()
    result = work(*args)
    return time.perf_counter() - start, result


def launch(*words):
    return min(timed(subprocess.check_output, [sys.executable, *words])[0] for _ in range(5))


def write_parts(path, station, rows):
    rng = random.Random(0)
    categories, racks = sorted(station.subs("unit")), sorted(station.extension("rack"))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerow(["Name", "Type", "Installed in", "Backs up", "Mass", "Fitted"])
        for n in range(rows):
            mass, day = (
                f"{rng.random() * 90:.2f}".replace(".", ","),
                f"{rng.randint(1, 28)}/{rng.randint(1, 12)}/2024",
            )
            writer.writerow(
                [f"Pièce {n}", rng.choice(categories), rng.choice(racks), f"Pièce {n // 2}", mass, day]
            )


def split(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=";"))


def plan(path, station):
    [sheet] = read_sheets(path)
    return plan_import(station, [(sheet, guess_mapping(station, sheet))])


def measure(path, rows):
    station = Workspace.open([example_folder()]).ontology
    write_parts(path, station, rows)
    planning, planned = timed(plan, path, station)
    applying, _ = timed(perform, station, planned.changes)
    renamed = station.copy()
    substitute(Draft(renamed), {Ref(Kind.INSTANCE, f"Piece_{n}"): f"part_{n}" for n in range(0, rows, 10)})
    renamed.renamed.clear()
    return {
        "split the CSV file (floor)": timed(split, path)[0],
        "read, map and plan the import": planning,
        "apply it": applying,
        "diff, with a tenth renamed unrecorded": timed(compare, station, renamed)[0],
    }


def main():
    floor, figure = launch("-c", "pass"), launch("-m", "marshal_app", "--help")
    print(f"`marshal --help`: {figure:.3f} s (target 0.2 s; Python alone {floor:.3f} s)\n")
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (measure(Path(scratch, "parts.csv"), rows) for rows in SIZES)
    print(f"| seconds | {SIZES[0]:,} rows | {SIZES[1]:,} rows | growth (target: about 10) |")
    print("| --- | --- | --- | --- |")
    for step, seconds in small.items():
        print(f"| {step} | {seconds:.3f} | {large[step]:.3f} | {large[step] / seconds:.0f} |")


if __name__ == "__main__":
    main()
