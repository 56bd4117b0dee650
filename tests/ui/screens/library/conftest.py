"""The cooling loops and their library in the window, with retrieval answering on the spot."""

import pytest

from marshal_app.ui.panels.library.precedents import PrecedentSearch
from marshal_core.assistant.messages import AskPrecedents, AskSurvey, AskTask
from marshal_core.assistant.precedents import PrecedentFinder
from marshal_core.formats.procedures.text import dumps
from marshal_core.model.precedents import TaskMatches
from marshal_core.retrieval.survey import Surveyor
from marshal_core.text.tagging.tagger import Tagger
from tests.helpers.loops import DOMAIN, PROBLEM, library
from tests.helpers.user import ScriptedAssistant, wait_until


class Prompt(ScriptedAssistant):
    def load(self, ontology):
        self.finder = PrecedentFinder(ontology, Tagger.installed())

    def apply(self, edits):
        self.finder.follow(edits)

    def answer(self, number, request):
        if isinstance(request, AskPrecedents):
            self.reply(self.finder.precedents(request), number)
        elif isinstance(request, AskTask):
            self.reply(TaskMatches(request.task, tuple(self.finder.index.search(request.task))), number)
        elif isinstance(request, AskSurvey):
            self.reply(Surveyor().survey(self.finder.index.graphs()), number)


@pytest.fixture
def analyser():
    return Prompt


@pytest.fixture
def plant(tmp_path):
    folder = tmp_path / "loops"
    (folder / "procedures").mkdir(parents=True)
    (folder / "domain.pddl").write_bytes(DOMAIN.encode())
    (folder / "problem.pddl").write_bytes(PROBLEM.encode())
    for name, procedure in library().items():
        (folder / "procedures" / f"{name}.procedure").write_bytes(dumps(procedure).encode())
    return folder


@pytest.fixture
def answered(session):
    return lambda: wait_until(lambda: PrecedentSearch.of(session).current, 180)
