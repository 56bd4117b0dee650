import pytest

from marshal_core.model.advice import Scored
from marshal_core.preferences.interview import Answer, Interview
from tests.helpers.worlds import world


@pytest.mark.parametrize("says_neither", [True, False])
def test_an_interview_finds_a_category_that_was_not_suggested(says_neither):
    leaves = [f"c{a}{b}{c}" for a in "123" for b in "123" for c in "123"]
    ontology = world(
        [f"{name[:n]} {name[: n - 1]}" for name in leaves for n in (3, 4)], [f"x{c} {c}" for c in leaves]
    )
    interview = Interview(ontology, [Scored("c111", 0.7), Scored("c112", 0.2)])
    interview.answer(interview.question(), Answer.UNSURE)
    for _ in range(12):
        first, second = question = interview.question()
        answer = (
            Answer.FIRST
            if ontology.proximity(first, "c323") >= ontology.proximity(second, "c323")
            else Answer.SECOND
        )
        neither = says_neither and ontology.supers("c323").isdisjoint(question)
        interview.answer(question, Answer.NEITHER if neither else answer)
    assert interview.ranking()[0].name == "c323"
