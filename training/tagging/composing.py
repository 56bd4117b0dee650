"""The labelled sentences of other trades, and the many steps that are composed from them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from random import Random

from lemminflect import getInflection, getLemma

from marshal_core.text.tagging.head import PARTICLE
from marshal_core.text.tagging.tags import Purport, Role
from training.sentences import NOUNS, lines
from training.tagging.examples import Example, Labelled

HERE = Path(__file__).parent
VERB, OTHER = "verb", "other"
KINDS = {"{": VERB, "[": Role.THING, "<": Role.PLACE, "|": Role.TOOL, "$": Role.VALUE, "_": OTHER}
PURPORTS = {"~": Purport.ASIDE, "!": Purport.PROHIBITION}
OFFSETS = {"=": -2, "-": -1, "0": 0, "+": 1, "*": 2, "%": 3}
MARKED = re.compile(r"(\{.+?\}|\[.+?\]|<.+?>|\|.+?\||\$.+?\$|_.+?_)(?:\^([-=0+*%]+))?")
# Other verbs do not fit the sentences that these stand in.
FIXED_VERBS = {
    "make",
    "let",
    "allow",
    "do",
    "ask",
    "give",
    "keep",
    "wait",
    "verify",
    "confirm",
    "ensure",
    "check",
}
WORDS = {
    key: [item.replace("\\,", ",") for item in re.split(r"(?<!\\), ", items)]
    for key, items in (line.split(": ", 1) for line in lines(HERE / "words.txt"))
}


@dataclass(eq=False)
class Piece:
    """A run of a sentence. `verbs` are the pieces that it is a part of."""

    text: str
    kind: str = ""
    purport: Purport = Purport.ORDER
    verbs: list["Piece"] = field(default_factory=list)


def parse(line: str) -> list[Piece]:
    fields, pieces, offsets = MARKED.split(line), [], {}
    for plain, marked, codes in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        kind = PARTICLE if marked.startswith("{+") else KINDS[marked[0]]
        piece = Piece(marked[1:-1].lstrip("~!+"), kind, PURPORTS.get(marked[1], Purport.ORDER))
        latest = sum(each.kind == VERB for each in pieces) - 1
        if kind not in (VERB, OTHER):
            offsets[piece] = [latest + OFFSETS[code] for code in codes] if codes else [max(latest, 0)]
        pieces += [Piece(plain), piece]
    pieces.append(Piece(fields[-1]))
    verbs = [piece for piece in pieces if piece.kind == VERB]
    for piece, numbers in offsets.items():
        piece.verbs = [verbs[number] for number in numbers]
    for earlier, verb in pairwise(verbs):
        if re.match(r" (it|them)\b", pieces[pieces.index(verb) + 1].text) and not _things(pieces, verb):
            for thing in _things(pieces, earlier):
                thing.verbs.append(verb)
    return pieces


def example(pieces: list[Piece]) -> Example:
    text, spans = "", {}
    for piece in pieces:
        spans[piece] = len(text), len(text := text + piece.text)
    verbs = [
        Labelled(
            spans[verb], verb.purport, [(part.kind, spans[part]) for part in pieces if verb in part.verbs]
        )
        for verb in pieces
        if verb.kind == VERB
    ]
    return Example(text, verbs, [spans[piece] for piece in pieces if piece.kind == OTHER], exact=True)


def trades() -> dict[str, list[str]]:
    return {path.stem: lines(path) for path in sorted((HERE / "trades").glob("*.txt"))}


class Composer:
    """Makes steps of one to five sentences, with other verbs, things, openings and endings."""

    def __init__(self, sentences: Iterable[str], seed: int = 0) -> None:
        self.random, self.sentences = Random(seed), list(sentences)
        self.remarks = lines(HERE / "remarks.txt")
        nouns = (Role.THING, Role.PLACE, Role.TOOL)
        pieces = [piece for line in self.sentences for piece in parse(line) if piece.kind in nouns]
        self.phrases = {kind: [piece.text for piece in pieces if piece.kind == kind] for kind in nouns}
        self.nouns = [noun for kind in sorted(NOUNS) for noun in NOUNS[kind]] + 3 * WORDS["ingredient"]

    def step(self) -> Example:
        pieces: list[Piece] = []
        for _ in range(self.random.choices(range(1, 6), [58, 24, 10, 5, 3])[0]):
            pieces += [*([Piece(" ")] if pieces else []), *self._sentence()]
        if self._chance(0.12):
            for piece in pieces:
                piece.text = piece.text if piece.kind else re.sub(r"\b(?:[Tt]he|an?) ", "", piece.text)
        if self._chance(0.15):
            pieces[-1].text = pieces[-1].text.rstrip(".")
        case = self.random.choices([str, str.lower, str.upper], [92, 5, 3])[0]
        for piece in pieces:
            piece.text = case(piece.text) if piece.text.isascii() else piece.text
        return example(pieces)

    def _sentence(self) -> list[Piece]:
        if self._chance(0.14):
            return self._swapped(self.random.choice(self.remarks))
        pieces = self._swapped(self.random.choice(self.sentences))
        if (
            _is_order(pieces)
            and self._chance(0.2)
            and _is_order(more := self._swapped(self.random.choice(self.sentences)))
        ):
            self._refer_back(pieces, more)
            joint = self.random.choice(WORDS["joint"])
            more[1].text = more[1].text.lower()
            pieces = [
                *_extended(pieces, [], ""),
                Piece(f"{joint} " if joint[0] in ",;" else f" {joint} "),
                *more,
            ]
        if pieces[-1].text == "." and pieces[-2].kind == Role.THING and self._chance(0.2):
            pieces = _extended(pieces, self._frame("clause"))
        if pieces[-1].text == "." and self._chance(0.18):
            pieces = _extended(pieces, self._frame("ending"))
        if _is_order(pieces) and self._chance(0.35):
            pieces[1].text = pieces[1].text.lower()
            pieces = [*self._opening(pieces[1]), Piece(" "), *pieces]
        return pieces

    def _opening(self, verb: Piece) -> list[Piece]:
        if self._chance(0.08):
            verb.purport = Purport.PROHIBITION
            return [
                Piece(self.random.choice(["Do not", "Don't", "Never", "Be careful not to", "Try not to"]))
            ]
        if self._chance(0.25):
            before, after = self.random.choice(
                [("Use", " to"), ("Use", " to"), ("Using", ","), ("With", ",")]
            )
            tool = Piece(self.random.choice(self.phrases[Role.TOOL] + NOUNS["tool"]), Role.TOOL, verbs=[verb])
            return [Piece(f"{before} {self.random.choice(['a', 'the', 'your'])} "), tool, Piece(after)]
        return self._frame("opener")

    def _refer_back(self, first: list[Piece], second: list[Piece]) -> None:
        """The second order's object may become "it", which is then the first's object."""
        things = _things(first, first[1])
        plain = second[3:] and second[2].text == " the " and _things(second, second[1]) == [second[3]]
        if (
            plain
            and len(things) == 1
            and sum(piece.kind == VERB for piece in first) == 1
            and self._chance(0.5)
        ):
            things[0].verbs += second[3].verbs
            second[2:4] = [Piece(" them" if things[0].text.endswith("s") else " it")]

    def _frame(self, key: str) -> list[Piece]:
        pieces = parse(self.random.choice(WORDS[key]))
        return [replace(piece, text=self._noun(piece.kind)) if piece.kind else piece for piece in pieces]

    def _swapped(self, line: str) -> list[Piece]:
        pieces, share = parse(line.strip()), self.random.choice([0.1, 0.5, 0.9])
        for piece in pieces:
            if piece.kind == VERB and _things(pieces, piece) and self._chance(share * 0.8):
                piece.text = self._verb(piece.text)
            elif (
                piece.kind in (*self.phrases, OTHER)
                and piece.text not in ("it", "them")
                and self._chance(share)
            ):
                noun = self._noun(piece.kind)
                piece.text = noun[0].upper() + noun[1:] if piece.text[0].isupper() else noun
        return pieces

    def _noun(self, kind: str) -> str:
        if self._chance(0.3):
            return self.random.choice(self.phrases.get(kind, self.nouns))
        if self._chance(0.45):
            return self.random.choice(self.nouns)
        modifiers = self.random.sample(WORDS["modifier"], self.random.choice([0, 1, 1, 1, 2, 2, 3]))
        return " ".join([*modifiers, self.random.choice(WORDS["part"])])

    def _verb(self, old: str) -> str:
        """Another verb in the same form and case."""
        word, new = old.lower(), self.random.choice(WORDS["verb"])
        lemma = getLemma(word, "VERB")[0]
        if lemma in FIXED_VERBS or not word.isalpha():
            return old
        if word != lemma and not old[0].isupper():
            form = "VBG" if word.endswith("ing") else "VBZ" if word.endswith("s") else "VBN"
            new = getInflection(new, form)[0]
        return new.capitalize() if old[0].isupper() else new

    def _chance(self, share: float) -> bool:
        return self.random.random() < share


def _things(pieces: list[Piece], verb: Piece) -> list[Piece]:
    return [piece for piece in pieces if piece.kind == Role.THING and verb in piece.verbs]


def _is_order(pieces: list[Piece]) -> bool:
    """Whether it begins with its verb, and ends with a full stop."""
    return not pieces[0].text and pieces[1].kind == VERB and pieces[-1].text.endswith(".")


def _extended(pieces: list[Piece], more: list[Piece], stop: str = ".") -> list[Piece]:
    space = " " if more and not more[0].text.startswith((",", ";")) else ""
    return [*pieces[:-1], Piece(pieces[-1].text.removesuffix(".") + space), *more, Piece(stop)]
