"""Trains the tagging head. training/README.md describes the data."""

import argparse
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from marshal_core.text.encoder import Encoder
from marshal_core.text.tagging.head import WEIGHTS, features
from training.tagging.composing import Composer, trades
from training.tagging.examples import Example
from training.tagging.network import Head, Targets, export, targets
from training.tagging.protocols import Protocol

HELD_OUT_TRADES = ("boats", "crafts", "farms")
WORDS_AT_ONCE, GROUPS_AN_UPDATE = 400, 2


class Encoded(NamedTuple):
    words: Tensor
    targets: Targets


def is_held_out(protocol: Path) -> bool:
    return zlib.crc32(protocol.stem.encode()) % 7 == 0


def encoded(encoder: Encoder, examples: Iterable[Example]) -> list[Encoded]:
    return [
        Encoded(torch.from_numpy(features(example.text, words)).bfloat16(), targets(example, words.spans))
        for example in examples
        if (words := encoder.words(example.text)).spans
    ]


def groups(examples: list[Encoded], random: Random) -> list[list[Encoded]]:
    """Steps of one length each, which need no padding."""
    by_length = defaultdict(list)
    for example in random.sample(examples, len(examples)):
        by_length[len(example.words)].append(example)
    found = [
        same[start : start + size]
        for length, same in by_length.items()
        for size in [max(WORDS_AT_ONCE // length, 6)]
        for start in range(0, len(same), size)
    ]
    return random.sample(found, len(found))


def train(protocols: list[Encoded], composed: list[Encoded], epochs: int) -> Head:
    """Each epoch has all the protocols' steps, and two thirds as many composed ones."""
    torch.manual_seed(0)
    head, random = Head(), Random(0)
    drawn = (random.sample(composed, 2 * len(protocols) // 3) for _ in range(epochs))
    work = [group for some in drawn for group in groups(protocols + some, random)]
    updates = len(work) // GROUPS_AN_UPDATE
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 3e-3, updates + 1, pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    total = 0.0
    for update in range(updates):
        for group in work[update * GROUPS_AN_UPDATE : (update + 1) * GROUPS_AN_UPDATE]:
            with torch.autocast("cpu", torch.bfloat16):
                loss = head.loss(
                    torch.stack([each.words for each in group]), [each.targets for each in group]
                )
            (loss / WORDS_AT_ONCE).backward()
            total += loss.item() / WORDS_AT_ONCE
        torch.nn.utils.clip_grad_norm_(head.parameters(), 2.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if update % 500 == 499:
            print(
                f"{update + 1} of {updates}: loss {total / 500:.3f}, {time.process_time():.0f} s", flush=True
            )
            total = 0
    return head.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("protocols", type=Path, help="the folder of the train split's .ann and .txt files")
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--composed", type=int, default=40_000)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    torch.set_num_threads(1)
    if (encoder := Encoder.installed()) is None:
        parser.error("the encoder is not installed")
    paths = [path for path in sorted(args.protocols.glob("*.ann")) if not is_held_out(path)]
    kept = (lines for trade, lines in trades().items() if trade not in HELD_OUT_TRADES)
    composer = Composer(line for lines in kept for line in lines)
    protocols = encoded(encoder, (example for path in paths for example in Protocol(path).examples()))
    composed = encoded(encoder, (composer.step() for _ in range(args.composed)))
    export(train(protocols, composed, args.epochs), args.out)


if __name__ == "__main__":
    main()
