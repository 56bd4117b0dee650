"""A flow chart, however loose or tangled, as an outline in which each of its boxes stands exactly once."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from heapq import heappop, heappush

import networkx as nx
from msgspec import structs

from marshal_core.model.procedures import REMARKS, Step, StepKind

DEEPEST = 16
END = Step(text="End here")
_STATEMENT = re.compile(r"[^?]+ (?:is|are|has|have) [^?]+")

Exit = tuple[str, str]  # the box that an arrow leads to, and the arrow's label
_PATH_END = Step(text="Skip the rest of this path")


class TooTangled(Exception):
    """A diagram is too large or too deeply nested to be read."""


class Branching(Enum):
    """How many of a box's exits are taken."""

    ONE = auto()
    SOME = auto()
    ALL = auto()


@dataclass
class FlowNode:
    """A task, event or gateway, with its steps and the arrows that leave it."""

    label: str
    steps: list[Step]
    split: Branching
    starts: bool = False
    exits: list[Exit] = field(default_factory=list)
    escapes: list[str] = field(default_factory=list)  # events that may happen during it
    default: str = ""  # where it leads if no other exit is taken
    interrupts: bool = True  # of an escape: the work that it happens during is given up
    aborts: bool = False  # its own steps say that the work ends, and badly


def structured(boxes: Mapping[str, FlowNode]) -> tuple[Step, ...]:
    """The nodes as an outline of steps.

    Branches that meet again become if, else and parallel steps, and simple loops repeats.

    Any other arrow becomes a step that says where to go.
    """
    chart, steps = _Flowchart(boxes), list[Step]()
    for key in chart.order:
        if key not in chart.written:
            part = chart.path(key, (), 0)
            steps += [Step(text="Separately", children=tuple(part))] if steps and part else part
    return tuple(steps)


def ending_with(steps: Sequence[Step], end: Step) -> list[Step]:
    """A part of a chart whose end is not that of the whole, with another step wherever it ends early."""

    def reworded(step: Step) -> Step:
        return end if step == END else structs.replace(step, children=tuple(map(reworded, step.children)))

    kept = [step for step in steps if step not in (END, _otherwise(END))]
    if kept and kept[-1].kind in (StepKind.IF, StepKind.ELSE):  # An end at the very end skips nothing.
        kept[-1] = structs.replace(kept[-1], children=tuple(ending_with(kept[-1].children, end) or [end]))
    return list(map(reworded, kept))


class _Flowchart:
    """A flow chart that is being written out as an outline."""

    def __init__(self, boxes: Mapping[str, FlowNode]) -> None:
        self._boxes, self.written = boxes, set[str]()
        self._forward = graph = nx.DiGraph()
        graph.add_nodes_from(boxes)
        graph.add_edges_from(
            (key, to) for key, box in boxes.items() for to in (*(t for t, _ in box.exits), *box.escapes)
        )
        entries = sorted(boxes, key=lambda key: (not boxes[key].starts, graph.in_degree(key) > 0))
        search = nx.DiGraph([*((0, key) for key in entries), *graph.edges])
        search.add_node(0)
        finished = {key: rank for rank, key in enumerate(nx.dfs_postorder_nodes(search, 0))}
        self._back = {(a, b) for a, b in graph.edges if finished[a] <= finished[b]}
        graph.remove_edges_from(self._back)
        self._rank = {key: -rank for key, rank in finished.items()}
        self._returns: dict[str, list[str]] = {}
        for source, target in sorted(self._back):
            self._returns.setdefault(target, []).append(source)
        first = [key for key in entries if not graph.in_degree(key)]
        self.order = [*first, *sorted(boxes, key=self._rank.__getitem__)]

    def path(self, start: str, stops: tuple[str, ...], depth: int, looping: str = "") -> list[Step]:
        """From a box on to the last of the stops, where the outline around this part goes on."""
        steps: list[Step] = []
        key: str | None = start
        while key is not None and key not in stops[-1:]:
            if key in self.written or key in stops or depth > DEEPEST:
                return steps + self._jump(key, stops)
            if key != looping and (test := self._loop_test(key, stops)):
                steps.append(self._repeat(key, test, stops, depth))
                key = self._onward(test)[0][0]
                continue
            self.written.add(key)
            box = self._boxes[key]
            steps += box.steps
            exits = list(dict(box.exits).items())
            ways = [*exits, *((escape, "") for escape in box.escapes)]
            if len(ways) < 2 and not box.escapes:
                if exits and box.split is Branching.SOME:
                    # Where its one condition fails, nothing more is done.
                    guarded = self._branch(_question(box.label, exits[0][1]), exits[0][0], stops, depth)
                    return [*steps, guarded, *([_otherwise(END)] if stops else [])]
                key = exits[0][0] if exits else None
                steps += [END] if key is None and stops and not box.aborts else []
                continue
            key = self._meeting(key, [target for target, _ in ways], stops)
            if box.escapes and len(exits) == 1:
                key = exits[0][0]
            inner = (*stops, key) if key else (*stops, "")
            for escape in box.escapes:
                steps.append(self._escape(escape, inner, depth))
            if len(exits) > 1:
                steps += self._branches(box, exits, inner, depth)
            elif not exits and key:
                steps.append(_otherwise(END))
        return steps

    def _branches(
        self, box: FlowNode, exits: Sequence[Exit], stops: tuple[str, ...], depth: int
    ) -> list[Step]:
        if box.split is Branching.ALL:
            paths = [self.path(target, stops, depth + 2) for target, _ in exits]
            # One path's end is not the others'.
            paths = [steps for path in paths if (steps := ending_with(path, _PATH_END))]
            is_gateway = all(step.kind in REMARKS for step in box.steps)
            return _parallel(box.label if is_gateway else "", paths)
        # An arrow straight to the meeting point needs no step of its own.
        taken = [(target, label) for target, label in exits if target != stops[-1]]
        taken.sort(key=lambda way: way[0] == box.default)
        answers = {
            target: label
            or (f"“{self._landmark(target)}” applies" if self._landmark(target) else f"case {n}")
            for n, (target, label) in enumerate(exits, 1)
        }
        steps = []
        for target, label in taken:
            asked = box.label if not box.steps or label else ""
            text = _question(asked, answers[target])
            if target == box.default and not label:
                others = (_question(asked, a).removeprefix("If ") for t, a in answers.items() if t != target)
                text = f"Unless {', or '.join(others)}"
            steps.append(self._branch(text, target, stops, depth))
        if box.split is Branching.SOME and not stops[-1]:  # Several may apply, so none ends the others.
            steps = [structs.replace(s, children=tuple(ending_with(s.children, _PATH_END))) for s in steps]
        if len(taken) == len(exits) == 2 and (box.split is Branching.ONE or box.default):
            plain = not taken[1][1] or (taken[1][1] == "no" and _STATEMENT.fullmatch(box.label))
            otherwise = "Otherwise" if plain else f"Otherwise ({taken[1][1]})"
            steps[1] = Step(StepKind.ELSE, otherwise, children=steps[1].children)
        if len(taken) > 1 and (rest := [label for target, label in exits if label and target == stops[-1]]):
            steps.append(Step(StepKind.NOTE, f"{_question(box.label, rest[0])}, go straight on"))
        return steps

    def _branch(self, text: str, start: str, stops: tuple[str, ...], depth: int) -> Step:
        return Step(StepKind.IF, text, children=tuple(self.path(start, stops, depth + 1)))

    def _escape(self, key: str, stops: tuple[str, ...], depth: int) -> Step:
        event = self._boxes[key]
        branch = self._branch(f"If, meanwhile: {event.label or 'interrupted'}", key, stops, depth)
        if event.interrupts:
            return branch
        steps = tuple(ending_with(branch.children, _PATH_END))
        return Step(StepKind.IF, f"{branch.text} (the work goes on)", children=steps)

    def _meeting(self, split: str, targets: Sequence[str], stops: tuple[str, ...]) -> str | None:
        """The first box that most of the branches come to. If they never meet, the likeliest goes on."""
        open_boxes = self._shares([target for target in targets if (split, target) not in self._back], stops)
        best = max(open_boxes, key=open_boxes.__getitem__, default=None)
        if best is not None and open_boxes[best] > 1:
            return best
        ahead = [target for target in targets if target in open_boxes]
        if (
            self._boxes[split].split is not Branching.ONE
            and not self._boxes[split].escapes
            and len(ahead) > 1
        ):
            return stops[-1] if stops and stops[-1] in open_boxes else None
        own = {target: self._reach(target, stops) for target in ahead}

        def prospects(target: str) -> tuple[bool, bool, bool, int]:
            ends = (self._boxes[key] for key in own[target] if not self._boxes[key].exits)
            reaches_on, is_default = (
                not own[target].isdisjoint(stops[-1:]),
                target == self._boxes[split].default,
            )
            return reaches_on, not all(end.aborts for end in ends), is_default, len(own[target])

        return max(ahead, key=prospects, default=None)

    def _shares(self, targets: Sequence[str], stops: tuple[str, ...]) -> dict[str, int]:
        """How many branches come to each unwritten box, in order, as far as the first that all come to."""
        branches: dict[str, int] = {}  # a bit for each
        for bit, target in enumerate(targets):
            branches[target] = branches.get(target, 0) | 1 << bit
        todo, shares = sorted((self._rank[key], key) for key in branches), {}
        while todo:
            if (key := heappop(todo)[1]) in self.written or key in stops[:-1]:
                continue
            shares[key] = branches[key].bit_count()
            if shares[key] == len(targets):
                break
            for after in () if key in stops else self._forward[key]:
                if after not in branches:
                    heappush(todo, (self._rank[after], after))
                branches[after] = branches.get(after, 0) | branches[key]
        return shares

    def _loop_test(self, key: str, stops: tuple[str, ...]) -> str | None:
        """The choice that ends a plain loop from this box: one way back, one way on, and no other way out."""
        sources = self._returns.get(key, [])
        if len(sources) != 1 or (test := sources[0]) in (key, *stops) or test in self.written:
            return None
        box = self._boxes[test]
        plain = box.split is Branching.ONE and len(box.exits) == 2 and len(self._onward(test)) == 1
        body = self._reach(key, (*stops, test))
        closed = body <= {test, *nx.ancestors(self._forward, test)} and body.isdisjoint(
            (*stops, *self.written)
        )
        return test if plain and closed and test not in self._returns else None

    def _repeat(self, key: str, test: str, stops: tuple[str, ...], depth: int) -> Step:
        body = self.path(key, (*stops, test), depth + 1, looping=key)
        self.written.add(test)
        box, (onward, until) = self._boxes[test], self._onward(test)[0]
        again = dict(box.exits)[key]
        word, answer = (
            ("while", again) if again and (onward == box.default or not until) else ("until", until)
        )
        condition = _question(box.label, answer).removeprefix("If").strip()
        return Step(StepKind.REPEAT, f"Repeat {word} {condition or 'done'}", children=(*body, *box.steps))

    def _onward(self, key: str) -> list[Exit]:
        return [
            (target, label) for target, label in self._boxes[key].exits if (key, target) not in self._back
        ]

    def _reach(self, start: str, stops: Collection[str]) -> set[str]:
        seen, todo = {start}, [start]
        while todo:
            if (key := todo.pop()) not in stops and key not in self.written:
                todo += (fresh := set(self._forward[key]) - seen)
                seen |= fresh
        return seen

    def _jump(self, key: str, stops: tuple[str, ...]) -> list[Step]:
        if stops and stops[-1] and self._past_merges(key) == self._past_merges(stops[-1]):
            return []
        box = self._boxes[self._past_merges(key)]
        return [Step(text=f"Go to “{self._landmark(key)}”")] if box.steps or box.exits else [END]

    def _past_merges(self, key: str) -> str:
        """Where boxes that only pass the flow on lead to."""
        seen = {key}
        while not (box := self._boxes[key]).steps and len(box.exits) == 1 and box.exits[0][0] not in seen:
            seen.add(key := box.exits[0][0])
        return key

    def _landmark(self, key: str) -> str:
        """What to call a box. A choice often has no label, and goes by what follows it."""
        if label := self._boxes[key := self._past_merges(key)].label:
            return label
        labels = (self._boxes[self._past_merges(target)].label for target, _ in self._boxes[key].exits)
        return " or ".join(filter(None, labels))


def _otherwise(*steps: Step) -> Step:
    return Step(StepKind.ELSE, "Otherwise", children=steps)


def _question(question: str, answer: str) -> str:
    if answer == "yes" and _STATEMENT.fullmatch(question):
        return question if question.lower().startswith("unless ") else f"If {question}"
    return f"If {question.rstrip('?: ')}: {answer}" if question and answer else f"If {question or answer}"


def _parallel(label: str, paths: Sequence[Sequence[Step]]) -> list[Step]:
    """Where each path has an actor of its own, the actors already tell the paths apart."""
    if len(paths) < 2:
        return [step for path in paths for step in path]
    actors = [{step.actor for step in path if step.kind not in REMARKS} for path in paths]
    apart = all(len(own) == 1 for own in actors) and len(set().union(*actors)) == len(paths)
    children: list[Step] = []
    for number, path in enumerate(paths, 1):
        children += path if apart or len(path) == 1 else [Step(text=f"Path {number}", children=tuple(path))]
    return [Step(StepKind.PARALLEL, label, children=tuple(children))]
