"""Trains the deed head: python -m training.train"""

import argparse
import json
import shelve
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from platformdirs import user_cache_path
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn import functional

from marshal_core.text.encoder import VOCABULARY, WIDTH, Encoder
from marshal_core.text.meaning import WEIGHTS
from training.sentences import Composer, Example, Sense, is_held_out, plain, read_senses

FEATURES, HIDDEN, ATTENTIONS, POSITIONS = 256, 512, 4, 16
CLAUSES, GLOSSES, VERBS = 224, 128, 32
TEMPERATURE = 0.08
# The cosines that the head is held to, so that one threshold serves every world.
SAME, KIN, OTHER, OPPOSITE = 0.85, 0.5, 0.25, 0.0

Tokens = NDArray[np.float16]


class Head(nn.Module):
    """The trainable twin of `marshal_core.text.meaning._deed`, on the tokens of many texts end to end."""

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Linear(WIDTH, FEATURES)
        self.positions = nn.Parameter(torch.zeros(POSITIONS, FEATURES))
        self.neighbours = nn.Linear(3 * FEATURES, FEATURES)
        self.attention = nn.Linear(FEATURES, 1 + ATTENTIONS)
        self.hidden = nn.Linear(WIDTH + FEATURES, HIDDEN)
        self.correction = nn.Linear(HIDDEN, WIDTH)
        self.dropout = nn.Dropout(0.1)

    def forward(self, texts: list[Tokens]) -> Tensor:
        # A last text of zeros rounds the size up, since torch compiles a kernel for each new size.
        texts = [*texts, np.zeros((256 - sum(map(len, texts)) % 256, WIDTH), np.float16)]
        tokens = torch.from_numpy(np.concatenate(texts)).float()
        lengths = torch.tensor([len(text) for text in texts])
        owner = torch.repeat_interleave(lengths)
        position = torch.arange(len(tokens)) - (lengths.cumsum(0) - lengths)[owner]

        def total(rows: Tensor) -> Tensor:
            return rows.new_zeros(len(texts), rows.shape[1]).index_add(0, owner, rows)

        positions = functional.embedding(position.clamp(max=POSITIONS - 1), self.positions)
        features = (self.features(tokens) + positions).relu()
        before = features.roll(1, 0) * (position > 0)[:, None]
        after = features.roll(-1, 0) * (position < lengths[owner] - 1)[:, None]
        features = features + self.neighbours(torch.cat([before, features, after], 1)).relu()
        attention = self.attention(features).float().clamp(-30, 30).exp()
        attention = attention / total(attention)[owner]
        verb = total(attention[:, :1] * tokens)
        pooled = total((attention[:, 1:, None] * features.view(len(tokens), ATTENTIONS, -1)).flatten(1))
        hidden = self.hidden(self.dropout(torch.cat([verb, pooled], 1))).relu()
        return functional.normalize(verb + self.correction(self.dropout(hidden)))[:-1]


def encode(encoder: Encoder, texts: list[str], folder: Path) -> list[Tokens]:
    """The texts' token vectors, which are kept on disk for the next run."""
    folder.mkdir(parents=True, exist_ok=True)
    with shelve.open(folder / "tokens") as kept:
        for text in texts:
            if text not in kept:
                kept[text] = encoder.tokens(text).astype(np.float16)
        return [kept[text] for text in texts]


def vocabulary(encoder: Encoder) -> set[str]:
    entries = json.loads((encoder.folder / VOCABULARY.name).read_bytes())["model"]["vocab"]
    return {entry for entry in entries if len(entry) > 3 and entry.isalpha()}


def composer(encoder: Encoder) -> Composer:
    """Its nouns are the words that have a plural in the encoder's vocabulary."""
    words = vocabulary(encoder)
    return Composer(read_senses(), sorted(word for word in words if f"{word}s" in words))


def other_verbs(encoder: Encoder, senses: list[Sense]) -> list[str]:
    """The regular verbs in the encoder's vocabulary that open no wording."""
    words = vocabulary(encoder)
    known = {wording.split()[0] for sense in senses for wording in sense.names + sense.wordings}
    return [
        word
        for word in sorted(words - known)
        if any(word.removesuffix("e") + ending in words for ending in ("ed", "ing"))
    ]


def relations(senses: list[Sense]) -> tuple[Tensor, Tensor]:
    """Which senses are kin, and which are opposed. The opposite of a sense's kin is opposed to it too."""
    index = {sense.key: row for row, sense in enumerate(senses)}
    kin, opposed = torch.zeros(2, len(senses), len(senses))
    for row, sense in enumerate(senses):
        kin[row, [index[key] for key in sense.kin]] = 1
        if sense.opposite:
            opposed[row, index[sense.opposite]] = 1
    kin, opposed = kin + kin.T, opposed + opposed.T
    opposed = opposed + (kin @ opposed + opposed @ kin) * (kin == 0)
    return kin, opposed


def pair_loss(cosines: Tensor, same: Tensor, kin: Tensor, opposed: Tensor) -> Tensor:
    """Ranks each clause's own glosses first, and holds each kind of pair to its cosine."""
    kin = kin & ~same
    opposed = opposed & ~same & ~kin
    other = ~(same | kin | opposed)
    logits = (cosines - 0.15 * kin + 0.15 * opposed) / TEMPERATURE
    rivals = logits.masked_fill(same, -1e4).logsumexp(1, keepdim=True)

    def mean(values: Tensor, pairs: Tensor) -> Tensor:
        return (values * pairs).sum() / pairs.sum().clamp(min=1)

    return (
        0.3 * mean(functional.softplus(rivals - logits), same)
        + 2 * mean((SAME - cosines).relu(), same)
        + 1 * mean((KIN - cosines).relu(), kin)
        + 0.5 * mean((cosines - OPPOSITE).relu(), opposed)
        + 10 * mean((cosines - OTHER).relu(), other)
    )


def chances(rows: list[Example], is_gloss: bool) -> Tensor:
    """How often to draw each example. A sense, or a verb within it, gains little by having many wordings."""
    groups = [(row.senses[:1], row.wording.split()[0]) for row in rows]
    counted = [group for row, group in zip(rows, groups, strict=True) if row.is_gloss == is_gloss]
    in_group, in_sense = Counter(counted), Counter(sense for sense, _ in counted)
    return torch.tensor(
        [
            in_group[group] ** -0.3 * in_sense[group[0]] ** -0.2
            if row.senses and row.is_gloss == is_gloss
            else 0
            for row, group in zip(rows, groups, strict=True)
        ]
    )


def train(encoder: Encoder, steps: int, hold_out: bool, cache: Path) -> dict[str, Tensor]:
    torch.manual_seed(0)
    texts = composer(encoder)
    senses, rows = texts.senses, texts.examples()
    if hold_out:
        rows = [
            row for row in rows if not is_unseen_sense(row, senses) and not is_unseen_wording(row, senses)
        ]
    verbs = other_verbs(encoder, senses)
    first_verb = len(rows)
    rows += texts.verb_examples(verbs)
    tokens = encode(encoder, [row.text for row in rows], cache)
    labels = torch.zeros(len(rows), len(senses))
    for number, row in enumerate(rows):
        labels[number, list(row.senses)] = 1

    # Each deed is drawn to the encoder's vector of its bare verb, which keeps one space for all verbs.
    def bare(texts: list[str]) -> Tensor:
        return torch.from_numpy(np.stack([encoder.vector(text) for text in texts]))

    centre = bare(verbs).mean(0)
    of_senses = torch.stack([bare([plain(name) for name in sense.names]).mean(0) for sense in senses])
    anchors = labels @ functional.normalize(of_senses - centre)
    anchors[first_verb:] = bare([row.wording for row in rows[first_verb:]]) - centre
    anchors = functional.normalize(anchors)

    kin, opposed = relations(senses)
    head = Head()
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps, pct_start=0.1)
    draws = [
        torch.multinomial(chances(rows, False), steps * CLAUSES, replacement=True),
        torch.multinomial(chances(rows, True), steps * GLOSSES, replacement=True),
        torch.randint(first_verb, len(rows), (steps * VERBS,)),
    ]
    for step, batch in enumerate(torch.cat([drawn.view(steps, -1) for drawn in draws], 1)):
        with torch.autocast("cpu", torch.bfloat16):
            deeds = head([tokens[number] for number in batch.tolist()])
        own = labels[batch[:-VERBS]]
        different = ~torch.eye(len(own), dtype=torch.bool)
        cosines = (deeds[:-VERBS] @ deeds[:-VERBS].T) * different
        loss = pair_loss(
            cosines, (own @ own.T > 0) & different, own @ kin @ own.T > 0, own @ opposed @ own.T > 0
        )
        drift = 1 - (deeds * anchors[batch]).sum(1)
        loss = loss + 0.7 * drift[:-VERBS].mean() + 1.5 * drift[-VERBS:].mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)

    with torch.no_grad():
        head.eval()
        some, own = tokens[:first_verb:5], labels[:first_verb:5]
        deeds = torch.cat([head(some[start : start + 500]) for start in range(0, len(some), 500)])
        centroids = functional.normalize((own / own.sum(1, keepdim=True) ** 2).T @ deeds)
    keys = [sense.key for sense in senses]
    opposites = torch.tensor([keys.index(sense.opposite) if sense.opposite else -1 for sense in senses])
    weights = {name: tensor.half() for name, tensor in head.state_dict().items()}
    return weights | {"senses": centroids.half(), "opposites": opposites.short()}


def is_unseen_sense(row: Example, senses: list[Sense]) -> bool:
    return any(is_held_out(senses[index].key, 9) for index in row.senses)


def is_unseen_wording(row: Example, senses: list[Sense]) -> bool:
    """A sense loses every wording that opens with a held-out verb, unless one of its names does too."""
    verb, sense = row.wording.split()[0], senses[row.senses[0]]
    return is_held_out(f"{sense.key} {verb}", 6) and all(name.split()[0] != verb for name in sense.names)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the deed head.")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--hold-out", action="store_true", help="leave some senses and wordings out")
    parser.add_argument("--cache", type=Path, default=user_cache_path("marshal-training", appauthor=False))
    options = parser.parse_args()
    encoder = Encoder.installed()
    if encoder is None:
        parser.error("Install the encoder first: marshal encoder download")
    torch.set_num_threads(1)
    options.out.write_bytes(save(train(encoder, options.steps, options.hold_out, options.cache)))


if __name__ == "__main__":
    main()
