"""The train split of the Wet Lab Protocols (Kulkarni, Xu, Ritter and Machiraju, 2018)."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from marshal_core.text.english import PARTICLES
from marshal_core.text.tagging.head import PARTICLE
from marshal_core.text.tagging.tags import Purport, Role
from training.tagging.examples import Example, Labelled, Span

ROLES = {"Acts-on": Role.THING, "Site": Role.PLACE, "Using": Role.TOOL, "Count": Role.VALUE}
NOUNS = {"Reagent", "Location", "Device", "Seal"}
QUALIFIERS = {"Modifier", "Size", "Concentration"}
VALUES = {
    "Amount",
    "Time",
    "Temperature",
    "Speed",
    "Numerical",
    "Concentration",
    "pH",
    "Generic-Measure",
    "Size",
}
DENIAL = re.compile(r"(?i)(?:do not|don't|never|avoid|without|not to)\s+")
ASIDE = re.compile(
    r"(?i)\b(?:(?<!sure )(?<!need )(?<!have )to|by|before|after|while|for|until|when)\s+(?:\w+ly\s+)?$"
)


class Protocol:
    def __init__(self, path: Path) -> None:
        self.text = path.with_suffix(".txt").read_bytes().decode()
        self.kinds: dict[str, str] = {}
        self.spans: dict[str, Span] = {}
        self.events: dict[str, list[list[str]]] = {}
        self.related: dict[tuple[str, str], list[str]] = defaultdict(list)
        for line in path.read_text(encoding="utf-8").split("\n"):
            key, _, rest = line.partition("\t")
            fields = re.split("[ ;]", rest.split("\t")[0].strip())
            if key.startswith("T"):
                self.kinds[key], self.spans[key] = fields[0], (int(fields[1]), int(fields[2]))
            elif key.startswith("E"):
                self.events[key] = [field.split(":") for field in fields]
            elif key.startswith("R"):
                self.related[fields[0], fields[1][5:]].append(fields[2][5:])
        self.whole = self._whole_phrases()

    def examples(self, as_marked: bool = False) -> Iterator[Example]:
        """One for each line. `as_marked` leaves the phrases as the corpus's authors have them."""
        spans = self.spans if as_marked else self.whole
        verbs = sorted(self._verb(key, spans, as_marked) for key in self.events)
        others = {span for key, span in spans.items() if self.kinds[key] in NOUNS | VALUES}
        for line in re.finditer(r"\S(?:[^\n]*\S)?", self.text):
            yield _within(line, verbs, sorted(others))

    def _whole_phrases(self) -> dict[str, Span]:
        """The corpus marks "clean", "1.5 ml" and "tube" apart, and "bottom" apart from "of the tube"."""
        groups: list[list[str]] = []
        arguments = {key for event in self.events.values() for _, key in event}
        for key in sorted(self.spans, key=self.spans.__getitem__, reverse=True):
            kind, group = self.kinds[key], groups[-1] if groups else []
            gap = self.text[self.spans[key][1] : self.spans[group[-1]][0]] if group else None
            qualifies = kind in QUALIFIERS or (
                kind == "Amount" and group and self.kinds[group[0]] == "Location"
            )
            if (
                gap is not None
                and self.kinds[group[0]] in NOUNS
                and len(group) < 3
                and (
                    (gap == " " and qualifies and key not in arguments)
                    or (
                        kind in NOUNS
                        and re.fullmatch(" of (the |a |each )?", gap)
                        and not (key in arguments and arguments & {*group})
                    )
                )
            ):
                group.append(key)
            else:
                groups.append([key])
        return {key: (self.spans[group[-1]][0], self.spans[group[0]][1]) for group in groups for key in group}

    def _verb(self, key: str, spans: dict[str, Span], as_marked: bool) -> Labelled:
        (_, trigger), *arguments = self.events[key]
        start, end = self.spans[trigger]
        parts: list[tuple[str, Span]] = []
        values = list(self.related["Setting", key])
        for relation, argument in arguments:
            if (role := ROLES.get(relation.rstrip("0123456789"))) and argument in spans:
                if self.kinds[argument] == "Mention" and not as_marked:
                    argument = next(iter(self.related["Coreference-Link", argument]), argument)
                parts.append((role, spans.get(argument, (0, 0))))
                values += self.related["Measure", argument]
        parts += [
            (Role.VALUE, spans[v])
            for v in values
            if self.kinds.get(v) in VALUES and spans[v] == self.spans[v]
        ]
        if as_marked:
            return Labelled((start, end), Purport.ORDER, parts)
        before = self.text[max(0, start - 30) : start]
        purport = (
            Purport.ASIDE if ASIDE.search(before) or self.text[start:end].endswith("tion") else Purport.ORDER
        )
        if denial := DENIAL.match(self.text, start, end):
            start = denial.end()
        if denial or re.search(f"{DENIAL.pattern}$", before):
            purport = Purport.PROHIBITION
        words = [word.span() for word in re.compile(r"\S+").finditer(self.text, start, end)] or [(start, end)]
        if words[1:] and self.text[slice(*words[1])].lower() in PARTICLES:
            parts.append((PARTICLE, words[1]))
        return Labelled(words[0], purport, parts)


def _within(line: re.Match[str], verbs: list[Labelled], others: list[Span]) -> Example:
    def moved(span: Span) -> Span:
        return span[0] - line.start(), span[1] - line.start()

    def inside(span: Span) -> bool:
        return line.start() <= span[0] < min(span[1], line.end())

    own = [
        Labelled(
            moved(verb.span), verb.purport, [(part, moved(span)) for part, span in verb.parts if inside(span)]
        )
        for verb in verbs
        if inside(verb.span)
    ]
    return Example(line[0], own, [moved(span) for span in others if inside(span)], exact=False)
