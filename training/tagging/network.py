"""The tagging head in torch, its loss, and its export to ONNX."""

import io
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from marshal_core.text.encoder import LAYERS, WIDTH
from marshal_core.text.english import PARTICLES
from marshal_core.text.tagging.head import PARTS, PURPORTS, SHAPES, VERB_CHANCE
from training.tagging.examples import Example, Span

INPUTS = len(LAYERS) * WIDTH + SHAPES
NARROW, STATE, PAIR_STATE, FARTHEST = 192, 128, 96, 24
UNKNOWN = -100


class Targets(NamedTuple):
    """The classes of `Chances`, with UNKNOWN where the labels do not say."""

    purports: Tensor
    joined: Tensor
    verbs: Tensor
    parts: Tensor


def targets(example: Example, spans: list[Span]) -> Targets:
    def words(span: Span) -> list[int]:
        return [at for at, (start, end) in enumerate(spans) if start < span[1] and span[0] < end]

    verbs = [verb for verb in example.verbs if words(verb.span)]
    purports, joined = np.zeros(len(spans), np.int64), np.full(len(spans) + 1, UNKNOWN)
    parts = np.zeros((len(verbs), len(spans)), np.int64)
    if not example.exact:
        parts[:, [example.text[slice(*span)] in PARTICLES for span in spans]] = UNKNOWN
    for span in [
        *example.others,
        *(s for verb in verbs for _, s in verb.parts),
        *(verb.span for verb in verbs),
    ]:
        if run := words(span):
            joined[run], joined[[run[0], run[-1] + 1]] = 1, 0
    for row, verb in enumerate(verbs):
        purports[words(verb.span)[0]] = PURPORTS.index(verb.purport)
        for part, span in reversed(verb.parts):
            parts[row, words(span)] = PARTS.index(part)
    firsts = np.array([words(verb.span)[0] for verb in verbs], np.int64)
    return Targets(*map(torch.from_numpy, (purports, joined[:-1], firsts, parts)))


class Head(nn.Module):
    """One BiLSTM reads the step and marks its verbs. A second reads it again for each verb."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Linear(INPUTS, NARROW)
        self.first = nn.LSTM(NARROW, STATE, bidirectional=True, batch_first=True)
        self.second = nn.LSTM(2 * STATE, STATE, bidirectional=True, batch_first=True)
        self.marks = nn.Linear(2 * STATE, len(PURPORTS) + 2)
        self.as_word, self.as_verb = nn.Linear(2 * STATE, STATE), nn.Linear(2 * STATE, STATE)
        self.distances = nn.Embedding(2 * FARTHEST + 1, STATE)
        nn.init.normal_(self.distances.weight, std=0.3)
        self.pairs = nn.LSTM(STATE, PAIR_STATE, bidirectional=True, batch_first=True)
        self.parts = nn.Linear(2 * PAIR_STATE, len(PARTS))

    def states(self, words: Tensor) -> Tensor:
        """[steps, n, INPUTS] to [steps, n, 2 STATE]."""
        narrow = self.narrow(self._dropped(words, 0.2))
        if self.training:  # so that a word's place in the sentence counts, and not only what it is
            narrow = narrow * (torch.rand(*words.shape[:2], 1) > 0.05)
        first = self.first(self._dropped(narrow, 0.15))[0]
        return self._dropped(first + self.second(self._dropped(first, 0.25))[0], 0.25)

    def part_scores(self, states: Tensor, steps: Tensor, verbs: Tensor) -> Tensor:
        """[v, n, PARTS], for the verbs at those places in those steps."""
        distances = (torch.arange(states.shape[1]) - verbs[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        pairs = (
            self.as_word(states)[steps]
            + self.as_verb(states[steps, verbs])[:, None]
            + self.distances(distances)
        )
        return self.parts(self._dropped(self.pairs(pairs.relu())[0], 0.15))

    def loss(self, words: Tensor, wanted: list[Targets]) -> Tensor:
        """Summed over steps of one length."""

        def entropy(scores: Tensor, classes: Tensor) -> Tensor:
            return functional.cross_entropy(scores.flatten(0, 1).float(), classes.flatten(), reduction="sum")

        states = self.states(words)
        marks = self.marks(states)
        loss = entropy(marks[..., :-2], torch.stack([each.purports for each in wanted]))
        loss = loss + 0.5 * entropy(marks[..., -2:], torch.stack([each.joined for each in wanted]))
        if len(verbs := torch.cat([each.verbs for each in wanted])):
            steps = torch.tensor([step for step, each in enumerate(wanted) for _ in each.verbs])
            scores = self.part_scores(states, steps, verbs)
            loss = loss + 0.6 * entropy(scores, torch.cat([each.parts for each in wanted]))
        return loss

    def forward(self, words: Tensor) -> tuple[Tensor, ...]:
        """`Chances` for one step."""
        states = self.states(words[None])
        marks = self.marks(states)[0]
        purports = marks[:, :-2].softmax(1)
        # The likeliest word always has a row, since an LSTM cannot run on none.
        verbs = (purports[:, 0] <= purports[:, 0].min().clamp(min=1 - VERB_CHANCE)).nonzero()[:, 0]
        parts = self.part_scores(states, torch.zeros_like(verbs), verbs).softmax(2)
        return purports, marks[:, -2:].softmax(1)[:, 1], verbs, parts

    def _dropped(self, values: Tensor, share: float) -> Tensor:
        """Dropout with one mask for all the words of a step."""
        if not self.training:
            return values
        return values * functional.dropout(values.new_ones(len(values), 1, values.shape[2]), share)


def export(head: Head, path: Path) -> None:
    """The weights are stored in 16 bits, and widened when the file is loaded."""
    names, written = ["purports", "joined", "verbs", "parts"], io.BytesIO()
    sizes = {
        "words": {0: "n"},
        "purports": {0: "n"},
        "joined": {0: "n"},
        "verbs": {0: "v"},
        "parts": {0: "v", 1: "n"},
    }
    with warnings.catch_warnings(action="ignore"):
        sample = (torch.zeros(7, INPUTS),)
        torch.onnx.export(
            head.eval(),
            sample,
            written,
            input_names=["words"],
            output_names=names,
            dynamic_axes=sizes,
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(written.getvalue())
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT:
            name = weights.name
            weights.CopyFrom(
                numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), f"{name}.half")
            )
            model.graph.node.insert(
                0, helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            )
    path.write_bytes(model.SerializeToString())
