"""BPMN exports, judged by bpmn-moddle and bpmnlint: python -m tests.benchmarks.bpmn_lint NODE_FOLDER DIAGRAMS

NODE_FOLDER is where `npm install bpmnlint bpmn-moddle` was run. The example's procedures are exported, and so
is each procedure that the .bpmn files in and below DIAGRAMS import as.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from marshal_core.formats.bpmn.reader import read_bpmn
from marshal_core.formats.bpmn.writer import write_bpmn
from marshal_core.model.ontology import Ontology
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder

JUDGE = """
import { readFileSync } from "node:fs";
import { BpmnModdle } from "bpmn-moddle";
import { Linter } from "bpmnlint";
import NodeResolver from "bpmnlint/lib/resolver/node-resolver.js";

for (const path of process.argv.slice(1)) {
  // A linter remembers the ids of every diagram that it has seen.
  const linter = new Linter({ config: { extends: "bpmnlint:recommended" }, resolver: new NodeResolver() });
  const { rootElement, warnings } = await new BpmnModdle().fromXML(readFileSync(path, "utf8"));
  const found = warnings.map(() => "warning from bpmn-moddle");
  for (const [rule, reports] of Object.entries(await linter.lint(rootElement)))
    found.push(...reports.map((report) => `${report.category} ${rule}`));
  console.log(JSON.stringify(found));
}
"""


def judge(node_folder, title, ontology, procedures):
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{number}.bpmn") for number in range(len(procedures))]
        for path, procedure in zip(paths, procedures, strict=True):
            path.write_bytes(write_bpmn(ontology, procedure))
        command = ["node", "--input-type=module", "-e", JUDGE, *paths]
        lines = subprocess.check_output(command, cwd=node_folder, text=True).splitlines()
    found = Counter(report for line in lines for report in json.loads(line))
    print(f"{title}: {len(lines)} of {len(procedures)} load;", dict(found) or "nothing is reported")


def main(node_folder, diagrams):
    example = Workspace.open([example_folder()]).ontology
    judge(node_folder, "the example", example, [*example.procedures.values()])
    read = [read_bpmn(path).procedures for path in sorted(Path(diagrams).rglob("*.bpmn"))]
    judge(node_folder, "the diagrams", Ontology(), [each for found in read for each in found.values()])


if __name__ == "__main__":
    main(*sys.argv[1:])
