"""Measures the tagging head on the protocols and trades that were held out of its training."""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from marshal_core.text.encoder import Encoder
from marshal_core.text.tagging import head
from marshal_core.text.tagging.tags import NOUNS, Purport
from training.tagging.composing import example, parse, trades
from training.tagging.examples import Example
from training.tagging.protocols import Protocol
from training.tagging.train import HELD_OUT_TRADES, is_held_out


def figures(encoder: Encoder, examples: Iterable[Example]) -> str:
    """The F1 of verbs, and of pairs, in which a phrase need only overlap a marked one."""
    n = Counter[str]()
    for each in examples:
        said = [
            v for v in head.tags_by_head(encoder, each.text).verbs if v.purport is not Purport.PROHIBITION
        ]
        marked = [verb for verb in each.verbs if verb.purport is not Purport.PROHIBITION]
        true = {verb.span[0]: [span for part, span in verb.parts if part in NOUNS] for verb in marked}
        n.update(verbs=len(said) + len(true), true=sum(map(len, true.values())))
        for verb in said:
            spans, phrases = true.get(verb.start, []), verb.having(*NOUNS)
            n.update(verbs_right=verb.start in true, said=len(phrases))
            for phrase in phrases:
                if span := next((s for s in spans if s[0] < phrase.end and phrase.start < s[1]), None):
                    spans.remove(span)
                    n["right"] += 1
    verbs, pairs = 2 * n["verbs_right"] / n["verbs"], 2 * n["right"] / (n["said"] + n["true"])
    precision, recall = n["right"] / n["said"], n["right"] / n["true"]
    return f"verbs {verbs:.3f}, pairs {pairs:.3f} (precision {precision:.3f}, recall {recall:.3f})"


def unseen_protocols(folder: Path) -> list[Example]:
    """The held-out protocols' steps, without those that also occur in the others."""
    read = {path: list(Protocol(path).examples(as_marked=True)) for path in sorted(folder.glob("*.ann"))}
    seen = {each.text for path, examples in read.items() if not is_held_out(path) for each in examples}
    return [each for examples in read.values() for each in examples[1:] if each.text not in seen]


def unseen_trades() -> list[Example]:
    return [example(parse(line)) for trade in HELD_OUT_TRADES for line in trades()[trade]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("protocols", type=Path)
    parser.add_argument("--weights", type=Path, default=head.WEIGHTS)
    args = parser.parse_args()
    head.WEIGHTS = args.weights
    if (encoder := Encoder.installed()) is None:
        parser.error("the encoder is not installed")
    print("protocols:", figures(encoder, unseen_protocols(args.protocols)))
    print("trades:", figures(encoder, unseen_trades()))


if __name__ == "__main__":
    main()
