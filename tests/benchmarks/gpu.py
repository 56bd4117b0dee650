"""Training on a CUDA GPU beside one thread of the processor: python -m tests.benchmarks.gpu CORPUS

For each network: the seconds and the correctness on each device, how far a run on the GPU that was stopped
part-way and resumed ends from an unbroken one, and how far the GPU's model's answers move on the processor.
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np
import torch

from marshal_core.neural.batches import GraphEncoder
from marshal_core.neural.instances import FoldTraining
from marshal_core.neural.procedures import VARIANTS, NeuralStage, trainer_for
from marshal_core.neural.trainer import load_weights, one_thread, seeded, weights_of
from tests.benchmarks.corpus import load
from tests.benchmarks.neural_papers import SEED, heading, judged, labels_for, open_library, row


def without_gpu():
    return mock.patch("torch.cuda.is_available", return_value=False)


def timed(steps):
    start = time.perf_counter()
    for _ in steps:
        pass
    return f"{time.perf_counter() - start:.1f}"


def gap(ours, theirs):
    return f"{max(np.abs(ours[key] - theirs[key]).max() for key in ours):.0e}"


def procedures(name, graphs, library, labels):
    def trainer():
        return trainer_for(VARIANTS[name], graphs, encoder, labels, SEED)

    def answers(network):
        stage = NeuralStage(network, graphs, encoder)
        scores = {query: stage.scores(graphs[query]) for query in labels.test.queries}
        return scores, judged(stage.scores, graphs, labels.test)[0].correctness

    encoder = GraphEncoder(library.taxonomy)
    with without_gpu():
        plain = trainer()
    stopped, resumed, whole = trainer(), trainer(), trainer()
    next(done for done in stopped.steps() if done > 0.3)
    resumed.restore(stopped.checkpoint())
    timed(resumed.steps())
    seconds = timed(whole.steps()), timed(plain.steps())
    load_weights(moved := seeded(VARIANTS[name].build, SEED), weights := weights_of(whole.network))
    (there, correctness), (here, _) = answers(whole.network), answers(moved)
    gaps = gap(weights, weights_of(resumed.network)), gap(there, here)
    return *seconds, correctness, answers(plain.network)[1], *gaps


def instances(ontology, folder):
    stopped = FoldTraining(ontology, folder / "broken").steps()
    next(progress for progress in stopped if progress.done > 0.5)
    stopped.close()
    resumed, whole = FoldTraining(ontology, folder / "broken"), FoldTraining(ontology, folder / "whole")
    timed(resumed.steps())
    with without_gpu():
        plain = timed(FoldTraining(ontology, folder / "plain").steps())
    return timed(whole.steps()), plain, "", "", gap(whole.weights, resumed.weights), ""


def main(corpus, trials):
    os.environ["MARSHAL_GPU"] = "1"
    print(torch.cuda.get_device_name(), "with torch", torch.__version__)
    heading("data", "model", "GPU s", "CPU s", "GPU correctness", "CPU correctness", "resumed", "moved")
    with tempfile.TemporaryDirectory() as scratch:
        for data, _, name in (trial.partition(":") for trial in trials):
            if name:
                graphs, library = open_library(corpus, data)
                labels = labels_for(graphs, library, Path(scratch, f"{data}.safetensors"))
                row(data, name, *procedures(name, graphs, library, labels))
            else:
                row(
                    data, "sgem-ontology", *instances(load(corpus / "ontologies" / data), Path(scratch, data))
                )


if __name__ == "__main__":
    with one_thread():
        main(
            Path(sys.argv[1]), sys.argv[2:] or ["rapidminer:sgem-overlap", "rapidminer:sgmn-align", "iss-eva"]
        )
