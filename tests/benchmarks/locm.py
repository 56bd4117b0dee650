"""LOCM (Cresswell, McCluskey and West), as a baseline: one state machine for each sort of object.

An object's transition is an action with the object's position in it. Where one transition follows another,
the end of the first is the start of the second. A state has a parameter where every way in and out of it
agrees on some other argument. Position 0 is an imaginary object that is in every action.
"""

from collections import defaultdict
from itertools import pairwise, product

from networkx.utils import UnionFind

START, END = "start", "end"


def histories(walk):
    """For each object, its transitions in order, each with the arguments of its action."""
    found = defaultdict(list)
    for action, arguments in walk:
        for position, name in enumerate((None, *arguments)):
            found[name].append(((action, position), (None, *arguments)))
    return found


class Locm:
    def __init__(self, walks):
        self.states, agreeing = UnionFind(), {}
        every = [each for walk in walks for each in histories(walk).items()]
        for _, history in every:
            for (first, ones), (second, others) in pairwise(history):
                self.states.union((first, END), (second, START))
                same = {
                    (i, j)
                    for i, j in product(range(1, len(ones)), range(1, len(others)))
                    if ones[i] == others[j] and i != first[1] and j != second[1]
                }
                agreeing[first, second] = agreeing.get((first, second), same) & same
        self.known = {transition for _, history in every for transition, _ in history}
        self.parameters = self._parameters(agreeing)
        # LOCM learns no initial state. As Marshal is, it is told where each object was seen to start.
        self.starts = {name: self._at(*history[0], START) for name, history in every}

    def _parameters(self, agreeing):
        """For each state, its parameters, each as the argument that it is at each end of a transition."""
        joined, ends, found = UnionFind(), defaultdict(set), defaultdict(list)
        for (first, second), same in agreeing.items():
            for i, j in sorted(same):
                joined.union(((first, END), i), ((second, START), j))
        for end in product(self.known, (START, END)):
            ends[self.states[end]].add(end)
        for group in joined.to_sets():
            positions = dict(group)
            state = self.states[next(iter(positions))]
            # A parameter is flawed if some way into its state does not set it, or if the walks contradict it.
            is_set = len(positions) == len(group) and all(e in positions for e in ends[state] if e[1] == END)
            pairs = [(pair, (pair[0], END), (pair[1], START)) for pair in agreeing]
            if is_set and all(
                (positions[a], positions[b]) in agreeing[pair]
                for pair, a, b in pairs
                if {a, b} <= {*positions}
            ):
                found[state].append(positions)
        return found

    def _at(self, transition, arguments, side):
        state, end = self.states[transition, side], (transition, side)
        return state, {
            at: arguments[each[end]] for at, each in enumerate(self.parameters[state]) if end in each
        }

    def accepts(self, walk):
        """An action that was never seen needs nothing, and leaves its objects in any state."""
        for name, history in histories(walk).items():
            now = self.starts.get(name)
            for transition, arguments in history:
                state, values = self._at(transition, arguments, START)
                fits = not now or (
                    state == now[0] and all(now[1].get(at, v) == v for at, v in values.items())
                )
                if transition in self.known and not fits:
                    return False
                now = self._at(transition, arguments, END) if transition in self.known else None
        return True
