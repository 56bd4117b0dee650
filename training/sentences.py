"""Reads the senses and composes labelled clauses and glosses from their wordings."""

import itertools
import random
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
PARTICLES = {"on", "off", "in", "out", "up", "down", "away", "back", "over", "open", "shut", "apart", "aside"}
CLAUSES_PER_WORDING = 10
GLOSSES_PER_NAME = 8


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


def examples(senses: list[Sense]) -> list[Example]:
    """Each wording has a seed of its own, so a change to one leaves the others' encodings in the cache."""
    sharing = defaultdict(set)
    for index, sense in enumerate(senses):
        for wording in sense.names + sense.wordings:
            sharing[plain(wording)].add(index)
    found = []
    for index, sense in enumerate(senses):
        jobs = [(name, True) for name in sense.names]
        jobs += [(wording, False) for wording in dict.fromkeys(sense.wordings + sense.names)]
        for wording, is_gloss in jobs:
            rng = random.Random(f"{sense.key} {wording} {is_gloss}")
            others = sharing[plain(wording)]
            for _ in range(GLOSSES_PER_NAME if is_gloss else CLAUSES_PER_WORDING):
                noun = draw_noun(sense.nouns, rng, is_gloss)
                text = gloss(wording, noun, rng) if is_gloss else clause(wording, noun, rng)
                # "Open the valve" has only the senses that take a valve, and "open it" has them all.
                fitting = {other for other in others if noun in senses[other].nouns and noun in text}
                labels = fitting if fitting and "_" in wording else others
                found.append(Example(text, wording, tuple(sorted(labels or {index})), is_gloss))
    return found


def verb_examples(verbs: list[str]) -> list[Example]:
    """Sentences for verbs that belong to no sense."""
    found = []
    for verb in verbs:
        rng = random.Random(verb)
        for is_gloss in (True, False, False, False, False):
            compose = gloss if is_gloss else clause
            found.append(
                Example(compose(f"{verb} _", draw_noun(ANY_NOUN, rng, is_gloss), rng), verb, (), is_gloss)
            )
    return found


def draw_noun(typical: list[str], rng: random.Random, is_gloss: bool) -> str:
    """Many objects are untypical, or are verbs too, so that the object alone never gives the deed away."""
    vague = NOUNS["vague"] if is_gloss else FRAMES["pronoun"]
    return rng.choice(rng.choices([typical, vague, ANY_NOUN, NOUNS["verbal"]], [50, 20, 22, 8])[0])


def gloss(name: str, noun: str, rng: random.Random) -> str:
    if "_" in name:
        text = name.replace("_", rng.choices([f"the {noun}", noun, ""], [70, 18, 12])[0])
    else:
        text = name + rng.choices(["", f" the {noun}", f" {noun}"], [70, 25, 5])[0]
    return shorten(text, rng, 0.12).strip()


def clause(wording: str, noun: str, rng: random.Random) -> str:
    thing = noun if noun in FRAMES["pronoun"] else noun_phrase(noun, rng)
    words = wording.split()
    if "_" not in words and rng.random() < 0.4:
        owned = "the" in words and rng.random() < 0.5
        owner = "its" if noun in FRAMES["pronoun"] else f"the {noun}" + rng.choice(["'s", ""])
        if owned:
            words[words.index("the")] = owner
        else:
            words += [rng.choice(["on", "on", "of", "for", "at"]), thing]
    elif words[-2:-1] == ["_"] and words[-1] in PARTICLES and len(words) > 2 and rng.random() < 0.4:
        words[-2:] = words[-1], "_"
    opens_with_verb = wording[0] not in "_@" and words[0] not in ("the", "you")
    if opens_with_verb and "_" in words[1:] and rng.random() < 0.14:
        rest = [word for word in words[1:] if word != "_"]
        words = ["_", rng.choice(FRAMES["modal"]), participle(words[0]), *rest]
    elif opens_with_verb and words[1:2] == ["the"] and len(words) > 2 and rng.random() < 0.12:
        end = len(words) - (words[-1] in PARTICLES)
        words = [*words[1:end], rng.choice(FRAMES["modal"]), participle(words[0]), *words[end:]]
    elif opens_with_verb and rng.random() < 0.06:
        words[0] = rng.choice([f"the {rng.choice(NOUNS['person'])} {words[0]}s", participle(words[0])])
    elif opens_with_verb and rng.random() < 0.3:
        words.insert(0, rng.choice(FRAMES["before"]))
    elif words[-1] == "_" and rng.random() < 0.06:
        words.pop()
    words += rng.sample(FRAMES["after"], rng.choices([0, 1, 2], [60, 33, 7])[0])
    text = re.sub(r"@(\w+)", lambda kind: rng.choice(NOUNS[kind[1]]), " ".join(words)).replace("_", thing)
    if rng.random() < 0.15:
        text = text.replace("the ", "")
    return mistype(shorten(text, rng, 0.08), rng) if text else noun


def noun_phrase(noun: str, rng: random.Random) -> str:
    owner = rng.choice(NOUNS[rng.choice(["part", "machine", "verbal"])])
    modifier = rng.choices(["", rng.choice(FRAMES["adjective"]), owner, f"{owner}'s"], [62, 22, 11, 5])[0]
    number = rng.choices(["", rng.choice("1234ab")], [88, 12])[0]
    return " ".join(filter(None, ["" if number else rng.choice(FRAMES["article"]), modifier, noun, number]))


def participle(verb: str) -> str:
    if verb in PARTICIPLES:
        return PARTICIPLES[verb]
    if re.fullmatch(r"(un|re)?[^aeiou]+[aeiou][bdgmnpt]", verb):
        return verb + verb[-1] + "ed"
    return re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"


def shorten(text: str, rng: random.Random, chance: float) -> str:
    if rng.random() >= chance:
        return text
    short = dict(rng.sample(SHORT, len(SHORT)))
    return " ".join(short.get(word, word) for word in text.split())


def mistype(text: str, rng: random.Random) -> str:
    """Now and then drops, doubles or swaps a letter inside a long word."""
    places = [match.start() for match in re.finditer(r"(?<=[a-z]{2})[a-z](?=[a-z]{2})", text)]
    if not places or rng.random() > 0.08:
        return text
    at = rng.choice(places)
    pair = text[at : at + 2]
    return text[:at] + rng.choice([pair[1], pair[0] + pair, pair[::-1]]) + text[at + 2 :]
