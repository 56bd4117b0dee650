"""Reads the senses and composes labelled clauses and glosses from their wordings."""

import itertools
import random
import re
import string
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
PARTICLES = {"on", "off", "in", "out", "up", "down", "away", "back", "over", "open", "shut", "apart", "aside"}
CLAUSES_PER_WORDING = 18
GLOSSES_PER_NAME = 20


def lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]


def read_lists(name: str) -> dict[str, list[str]]:
    return {key: items.split(", ") for key, items in (line.split(": ") for line in lines(HERE / name))}


NOUNS, FRAMES, FORMS = read_lists("nouns.txt"), read_lists("frames.txt"), read_lists("forms.txt")
PARTICIPLES = dict(pair.split() for pair in FORMS["participles"])
SHORT = [pair.split() for pair in FORMS["short"]]
ANY_NOUN = [
    noun for kind in NOUNS.keys() - {"person", "patient", "bolts", "breaker", "wear"} for noun in NOUNS[kind]
]
ANY_NOUN.sort()


@dataclass(frozen=True)
class Sense:
    """One deed. In its names and wordings, `_` stands for the object."""

    key: str
    opposite: str | None
    kin: list[str]
    nouns: list[str]
    names: list[str]
    wordings: list[str]


class Example(NamedTuple):
    """A text, the wording that it was made from, and the indices of every sense that it can have."""

    text: str
    wording: str
    senses: tuple[int, ...]
    is_gloss: bool


def read_senses() -> list[Sense]:
    rows = [line for path in sorted(HERE.glob("senses/*.txt")) for line in lines(path)]
    senses = []
    for head, body in zip(rows[::2], rows[1::2], strict=True):
        marks, names = head.split(": ")
        senses.append(
            Sense(
                key=marks.split()[0],
                opposite=next(iter(re.findall(r"!(\S+)", marks)), None),
                kin=re.findall(r"~(\S+)", marks),
                nouns=[noun for kind in re.findall(r"@(\S+)", marks) for noun in NOUNS[kind]],
                names=expand(names),
                wordings=expand(body),
            )
        )
    return senses


def expand(written: str) -> list[str]:
    """Each choice among the words with slashes, with an object added to a wording that has none."""
    found = []
    for item in written.strip().split(", "):
        whole = re.search(r"[_@]|\b(the|a|an|your)\b|\.$", item)
        choices = [word.split("/") for word in item.removesuffix(".").split()]
        found += [" ".join(words) + ("" if whole else " _") for words in itertools.product(*choices)]
    return list(dict.fromkeys(found))


def plain(wording: str) -> str:
    """One form for "switch off _" and "switch _ off"."""
    return " ".join(word for word in wording.split() if word not in ("_", "the"))


def is_held_out(key: str, one_in: int) -> bool:
    return zlib.crc32(key.encode()) % one_in == 0


class Composer:
    """Composes texts. `words` are any nouns at all, which the head must learn to pass over."""

    def __init__(self, senses: list[Sense], words: list[str]) -> None:
        self.senses, self.words = senses, words
        self.rng = random.Random()

    def examples(self) -> list[Example]:
        sharing = defaultdict(set)
        for index, sense in enumerate(self.senses):
            for wording in sense.names + sense.wordings:
                sharing[plain(wording)].add(index)
        found = []
        for sense in self.senses:
            jobs = [(name, True) for name in sense.names]
            jobs += [(wording, False) for wording in dict.fromkeys(sense.wordings + sense.names)]
            for wording, is_gloss in jobs:
                # With a seed for each wording, a change to one leaves most encodings in the cache.
                self.rng.seed(f"{sense.key} {wording} {is_gloss}")
                others = sharing[plain(wording)]
                for _ in range(GLOSSES_PER_NAME if is_gloss else CLAUSES_PER_WORDING):
                    noun = self.noun(sense.nouns, is_gloss)
                    text = self.gloss(wording, noun) if is_gloss else self.clause(wording, noun)
                    # "Open the valve" has only the senses that take a valve, and "open it" has them all.
                    fitting = {other for other in others if noun in self.senses[other].nouns and noun in text}
                    labels = fitting if fitting and "_" in wording else others
                    found.append(Example(text, wording, tuple(sorted(labels)), is_gloss))
        return found

    def verb_examples(self, verbs: list[str]) -> list[Example]:
        """Texts for verbs that belong to no sense."""
        found = []
        for verb in verbs:
            self.rng.seed(verb)
            for compose in [self.gloss] * 2 + [self.clause] * 6:
                is_gloss = compose == self.gloss
                found.append(Example(compose(f"{verb} _", self.noun(ANY_NOUN, is_gloss)), verb, (), is_gloss))
        return found

    def noun(self, typical: list[str], is_gloss: bool) -> str:
        """Many objects are untypical, or are verbs too, so that the object never gives the deed away."""
        vague = NOUNS["vague"] if is_gloss else FRAMES["pronoun"]
        return self.pick({self.rng.choice(typical): 42, self.rng.choice(vague): 16, self.fill("@any"): 42})

    def gloss(self, name: str, noun: str) -> str:
        if "_" in name:
            text = name.replace("_", self.pick({f"the {noun}": 55, noun: 35, "": 10}))
        else:
            text = name + self.pick({"": 60, f" the {noun}": 32, f" {noun}": 8})
        return self.shorten(" ".join(text.split()), 0.2)

    def clause(self, wording: str, noun: str) -> str:
        rng, words = self.rng, wording.split()
        thing = noun if noun in FRAMES["pronoun"] else self.noun_phrase(noun)
        if "_" not in words and rng.random() < 0.4:
            if "the" in words and rng.random() < 0.5:
                owner = "its" if noun in FRAMES["pronoun"] else f"the {noun}" + rng.choice(["'s", ""])
                words[words.index("the")] = owner
            else:
                words += [rng.choice(["on", "on", "of", "for", "at"]), thing]
        elif len(words) > 2 and words[-2] == "_" and words[-1] in PARTICLES and rng.random() < 0.4:
            words[-2:] = words[-1], "_"
        if wording[0] not in "_@" and words[0] not in FRAMES["not-verb"]:
            words = self.voice(words)
        for ending in rng.sample(FRAMES["after"], rng.choices([0, 1, 2], [50, 40, 10])[0]):
            words[-1] += self.pick({"": 85, ",": 15})
            words.append(ending)
        text = self.fill(" ".join(words)).replace("_", thing)
        if rng.random() < 0.15:
            text = text.replace("the ", "")
        return self.mistype(self.shorten(text, 0.08))

    def voice(self, words: list[str]) -> list[str]:
        """The command as it is, or passive, or told of someone, or terse, or after an opening."""
        rng, (verb, *rest) = self.rng, words
        passive = [rng.choice(FRAMES["modal"]), participle(verb)]
        beside = [word for word in rest if word != "_"]
        end = len(rest) - bool(rest and rest[-1] in PARTICLES)
        ways = [
            (45, words),
            (25, [rng.choice(FRAMES["before"]) + self.pick({"": 60, ",": 40}), *words]),
            (10, ["@name", verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s"), *rest]),
            (2, [participle(verb), *rest]),
        ]
        if "_" in rest:
            ways += [(16, ["_", *passive, *beside]), (3, ["_:", verb, *beside]), (2, [verb, *beside])]
        elif rest[:1] == ["the"] and end > 1:
            ways += [(14, [*rest[:end], *passive, *rest[end:]])]
        return rng.choices([way for _, way in ways], [weight for weight, _ in ways])[0]

    def noun_phrase(self, noun: str) -> str:
        modifier = self.pick({"": 50, "@adjective": 25, "@any": 17, "@any's": 4, "@adjective @any": 4})
        number = self.pick({"": 85, self.rng.choice("1234ab"): 11, "@code": 4})
        return " ".join(self.fill(f"{'' if number else '@article'} {modifier} {noun} {number}").split())

    def fill(self, text: str) -> str:
        return re.sub(r"@([a-z]+)", lambda slot: self.fill(self.filler(slot[1])), text)

    def filler(self, kind: str) -> str:
        rng = self.rng
        match kind:
            case "any":
                known = rng.choices([ANY_NOUN, NOUNS["verbal"], self.words], [45, 15, 40])[0]
                return self.pick({rng.choice(known): 92, "@code": 8})
            case "code":
                letters = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 4)))
                return letters + rng.choice(["", "", f"{rng.randint(1, 9)}", f"-{rng.randint(1, 40)}"])
            case "amount":
                number = rng.choice([rng.randint(1, 12), rng.randint(2, 60) * 5, rng.randint(1, 40) / 10])
                return f"{number} @unit"
            case "deed":
                return f"{rng.choice(FRAMES['verb'])} the @any"
            case "done":
                verb, *particle = rng.choice(FRAMES["verb"]).split()
                return " ".join([participle(verb), *particle])
        return rng.choice(NOUNS.get(kind) or FRAMES[kind])

    def shorten(self, text: str, chance: float) -> str:
        if self.rng.random() >= chance:
            return text
        short = dict(self.rng.sample(SHORT, len(SHORT)))
        return " ".join(short.get(word, word) for word in text.split())

    def mistype(self, text: str) -> str:
        """Now and then drops, doubles or swaps a letter inside a long word."""
        places = [match.start() for match in re.finditer(r"(?<=[a-z]{2})[a-z](?=[a-z]{2})", text)]
        if not places or self.rng.random() > 0.08:
            return text
        at = self.rng.choice(places)
        pair = text[at : at + 2]
        return text[:at] + self.rng.choice([pair[1], pair[0] + pair, pair[::-1]]) + text[at + 2 :]

    def pick(self, weights: dict[str, int]) -> str:
        return self.rng.choices(list(weights), list(weights.values()))[0]


def participle(verb: str) -> str:
    if verb in PARTICIPLES:
        return PARTICIPLES[verb]
    if re.fullmatch(r"(un|re)?[^aeiou]+[aeiou][bdgmnpt]", verb):
        return verb + verb[-1] + "ed"
    return re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"
