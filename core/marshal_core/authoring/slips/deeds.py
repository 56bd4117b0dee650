"""What a procedure's steps do, as verbs with their things, and which verb undoes which."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from marshal_core.authoring.slips.suspicions import Citation
from marshal_core.authoring.slips.texts import ProcedureText
from marshal_core.authoring.slips.words import StepWords, symbols_of
from marshal_core.text import english
from marshal_core.text.orders import orders_in
from marshal_core.text.tagging.tags import Role, Tags
from marshal_core.text.terms import Noun, verb_key

_MAKING = frozenset(map(verb_key, ("prepare", "make", "make up", "create", "generate", "assemble")))
# What these bring is taken away again, though none of them puts back what was removed.
_BRINGING = frozenset(map(verb_key, ("apply", "attach", "hang", "place", "put", "put on", "insert", "add")))
_FIT = verb_key("fit")
_PARTING, _JOINING = ("off", "out", "away"), ("on", "in", "back")
# Each line has verbs that open something, and verbs that close it again. Prefixes give the rest.
_UNDOING = [
    tuple(frozenset(map(verb_key, verbs.split(", "))) for verbs in line.split(" / "))
    for line in (
        "open / close, shut",
        "close, shut / open, reopen",
        "remove, take off, take out, detach / install, reinstall, fit, refit, replace, put back, reattach",
        "disconnect, unplug / connect, reconnect, plug in",
        "loosen, slacken, unscrew / tighten, retighten, torque",
        "turn off, switch off, power off, power down, shut down, stop"
        " / turn on, switch on, power on, power up, start, restart",
        "drain, empty / fill, refill",
        "isolate / restore",
    )
]


class Deed(NamedTuple):
    """A verb and a thing, by the keys that their spellings share. With no verb, it is any use of it."""

    verb: str
    thing: str


class Doing(NamedTuple):
    """A deed as a step words it. It is not `outright` if it is optional or under a condition.

    Its thing is only the noun's head, so that "the battery" is "the old battery", unless it is made or used.
    """

    deed: Deed
    lemma: str
    noun: Noun
    outright: bool

    def opposites(self) -> set[Deed]:
        return {Deed(verb, self.deed.thing) for verb in undoing(self.deed.verb)}


class Done(NamedTuple):
    row: int
    doing: Doing


class Opening(NamedTuple):
    """The last doing of something that can be undone, and the doing that undoes it."""

    opened: Done
    closing: Done | None


class Conduct:
    """What one procedure does, row by row. `first` has the first doing of each deed, in order."""

    def __init__(self, text: ProcedureText, doings: Sequence[Sequence[Doing]]) -> None:
        self.text, self.doings = text, doings
        self.times = Counter(deed for done in doings for deed in {each.deed for each in done})  # in rows
        self.first: dict[Deed, Done] = {}
        self.openings: dict[Deed, Opening] = {}  # by the verb and the thing's whole name
        begun: list[Done] = []  # those that closed nothing
        for done in (Done(row, doing) for row, own in enumerate(doings) for doing in own):
            doing, verb = done.doing, done.doing.deed.verb
            self.first.setdefault(doing.deed, done)
            if not verb or self._closes(done):
                continue
            if undoing(verb) and not any(self._takes_back(doing, earlier) for earlier in begun):
                self.openings[Deed(verb, doing.noun.key)] = Opening(done, None)
            begun.append(done)

    def _closes(self, done: Done) -> bool:
        """Close what has the same name, or else what has a longer or a shorter one."""
        verb, noun = done.doing.deed.verb, done.doing.noun
        waiting = {d: o.opened for d, o in self.openings.items() if not o.closing and verb in undoing(d.verb)}
        closed = [deed for deed in waiting if deed.thing == noun.key]
        closed = closed or [deed for deed, (_, opened) in waiting.items() if _may_be_one(opened.noun, noun)]
        self.openings |= {deed: Opening(waiting[deed], done) for deed in closed}
        return bool(closed)

    def _takes_back(self, later: Doing, earlier: Done) -> bool:
        """Whether a doing only ends what an earlier one began, as "Remove the lock" ends "Lock it out"."""
        (verb, thing), opposites = earlier.doing.deed, undoing(later.deed.verb)
        is_removal = _FIT in opposites
        if is_removal and verb.partition(" ")[0] == verb_key(later.noun.head):
            return True
        # To refit something puts it back as it was, and what is opened is closed as an `Opening`.
        begins = verb in opposites and not (verb.startswith("re") or undoing(verb))
        if not (begins or (is_removal and verb in _BRINGING)):
            return False
        if later.deed.thing == thing:
            return _may_be_one(later.noun, earlier.doing.noun)
        # The second of a pair such as "lock and tag" is often not tagged as a thing.
        return f"{thing} and {later.deed.thing}" in self.text.words[earlier.row].text.lower()

    def row(self, deed: Deed) -> int:
        return self.first[deed].row

    def named_deeds(self) -> dict[tuple[Deed, str], bool]:
        """Each deed with its thing's whole name, and whether it is undone in the end."""
        undone = {deed for deed, opening in self.openings.items() if opening.closing}
        doings = (each for done in self.doings for each in done if each.deed.verb)
        return {(each.deed, each.noun.key): Deed(each.deed.verb, each.noun.key) in undone for each in doings}

    def words(self, deed: Deed) -> StepWords:
        return self.text.words[self.row(deed)]

    def wording(self, deed: Deed) -> str:
        """The words of a deed's step and of those on either side, which copies of a passage share."""
        return self.text.symbols(self.row(deed) - 1, self.row(deed) + 2)

    def done_before(self, deed: Deed) -> list[Deed]:
        row = self.row(deed)
        return [other for other, done in self.first.items() if done.row < row and other.verb]

    def makings(self) -> list[Done]:
        """The first making of each thing."""
        made = [done for deed, done in self.first.items() if is_making(deed.verb)]
        return list({done.doing.noun.key: done for done in reversed(made)}.values())

    def verbs_in(self, row: int) -> int:
        return max(len({each.deed.verb for each in self.doings[row]} - {""}), 1)

    def closing_place(self, opened: int) -> int:
        """The row before which to close something. What is opened last is closed first."""
        spans = [(each.opened.row, each.closing.row) for each in self.openings.values() if each.closing]
        return min((end for start, end in spans if start < opened < end), default=len(self.text))

    def citation(self, row: int) -> Citation:
        return Citation(self.text, range(row, row + 1))


def _may_be_one(one: Noun, other: Noun) -> bool:
    """As "valve" may be "supply valve", and "valve 2" may not be "valve 3"."""
    first, second = (set(symbols_of(noun.words)) for noun in (one, other))
    return first <= second or second <= first


def doings(text: str, tags: Tags) -> Iterator[Doing]:
    """What a step does and uses. A pronoun stands for the last thing that was acted on."""
    last = None
    for order in orders_in(text, tags):
        verb = verb_key(order.verb.lemma)
        for named in order.named:
            if noun := last if named.is_pronoun else named.noun:
                # After the first, the things of "prepare" are what it is made of.
                is_object = named.role is Role.THING and not (is_making(verb) and named != order.things[0])
                if is_object:
                    last = noun
                    deed = Deed(verb, noun.key if is_making(verb) else noun.head)
                    yield Doing(deed, order.verb.lemma, noun, order.outright)
                if not (is_object and is_making(verb)):
                    yield Doing(Deed("", noun.key), "", noun, order.outright)


def is_making(verb: str) -> bool:
    return verb in _MAKING


@lru_cache(maxsize=1 << 12)
def undoing(verb: str) -> frozenset[str]:
    """The verbs that undo one: "close" for "open", "relock" for "unlock", and "refit" for "lift off"."""
    bare = [verb.removeprefix(prefix) for prefix in english.REVERSING if verb.startswith(prefix)]
    formed = {prefix + each for each in bare if len(each) > 2 for prefix in ("", "re")}
    listed = [closing for opening, closing in _UNDOING if verb in opening]
    root, _, particle = verb.partition(" ")
    if not listed and particle in _PARTING:
        return undoing(verb_key("remove")) | {f"{root} {joining}" for joining in _JOINING}
    return frozenset(formed.union(*listed))
