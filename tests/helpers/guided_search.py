"""Preference-guided search (Abdel-Aziz et al.), which measures what a case base is worth."""

from collections.abc import Callable, Iterable, Sequence

from marshal_core.preferences.inference import Belief, PairChoice, Solution


def guided_search(
    candidates: Sequence[Solution],
    distance: Callable[[Solution, Solution], float],
    neighbourhood: Callable[[Solution], Iterable[Solution]],
    prefers: Callable[[Solution, Solution], bool],
    questions: int,
    experience: Iterable[PairChoice[Solution]] = (),
) -> tuple[Solution, list[PairChoice[Solution]]]:
    """The best solution found, and the comparisons made on the way, which belong in the case base.

    It starts from the candidate that the experience makes most plausible. `prefers` says whether its first
    argument is the better.
    """
    known, made = list(experience), list[PairChoice[Solution]]()
    current, _ = Belief(candidates, distance, known).ideal()
    tried = {current}
    while len(made) < questions and (untried := [y for y in neighbourhood(current) if y not in tried]):
        challenger, _ = Belief(untried, distance, [*known, *made]).ideal()
        tried.add(challenger)
        better, worse = (challenger, current) if prefers(challenger, current) else (current, challenger)
        made.append(PairChoice(current := better, worse))
    return current, made
