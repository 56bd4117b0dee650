from queue import Queue

import pytest

from marshal_core.assistant.analyser import Analyser
from marshal_core.assistant.analysis import Analysis
from marshal_core.assistant.messages import AskTerm, Findings, Load, TermAdvice
from marshal_core.authoring.reading.adviser import Adviser
from marshal_core.curation.checks.new_terms import new_terms
from marshal_core.model.changes import SetProcedure
from marshal_core.model.names import Kind, Ref
from marshal_core.model.procedures import Link, Procedure, Step, StepKind, arguments_of, sole_link
from marshal_core.model.records import Origin, Stamp
from marshal_core.model.renaming import Rename
from marshal_core.simulation.checking import assess
from marshal_core.workspace.workspace import Workspace
from tests.helpers.step_author import DOMAIN, PROBLEM, Author

ORIGIN = Origin(Stamp("ana", "2026-03-01T09:00:00+00:00"), "job")


def ask(*lines):
    """The author of the lines, and the options for their first unknown word."""
    author = Author()
    word = next(word for reading in [*map(author.type, lines)] for word in reading.unknown)
    author.do(SetProcedure("job", author.procedure))
    before = author.ontology.copy()
    options = Adviser(author.ontology).options(word, ORIGIN)
    assert author.ontology == before
    return author, options


def accept(author, option):
    author.do(*option.changes)
    author.procedure = author.linker.link_all(author.procedure, author.world)
    author.do(SetProcedure("job", author.procedure))


@pytest.mark.parametrize(
    ("lines", "first"),
    [
        (["Sally fetches wrench 1", "Sally stows the spanner in the tool bag"], "Same as wrench?"),
        (["Sally fetches wrench 1", "Stow the wrench in the pouch"], "Same as toolbag?"),
        # Either of two could be fetched, but only one lets the next step work.
        (["FE2 fetches Excalibur", "FE2 bolts pump 2 with wrench 3"], "Same as wrench 3?"),
        (["FE2 fetches the crowbar from the galley bag"], "New instance, probably a wrench"),
        (["Sally stows the crowbar"], "New instance, probably a wrench"),
        (["Sally turns off pump 9"], "New instance, probably a pump"),
        (["Sally inspects the starbird hit exchanger"], "Same as starboard heat exchanger?"),
        (["Sally kills pump 1", "Sally turns pump 1 on"], "Same as turn off?"),
        (["Sally polishes pump 1 with wrench 2"], "New draft action “polish” (crew, pump, tool)"),
    ],
)
def test_new_term_or_synonym(lines, first):
    assert ask(*lines)[1][0].label == first


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Sally wipes off pump 1", "wipe off"),
        ("Air-dry pump 1", "air dry"),
        ("Pressure test the valve", "pressure test"),
        ("Plug in the valve", "plug in"),
    ],
)
def test_a_verb_of_several_words_names_its_draft_action(text, name):
    assert any(option.label.startswith(f"New draft action “{name}”") for option in ask(text)[1])


def test_a_number_of_its_own_makes_a_word_no_synonym():
    assert len(ask("Sally turns off pump 9")[1]) == 1


def test_an_accepted_synonym_is_remembered_for_the_whole_category():
    author, options = ask("Sally fetches wrench 1", "Sally stows the spanner in the tool bag")
    accept(author, options[0])
    assert assess(author.world, author.procedure).valid
    assert author.link("FE2 fetches spanner 3") == "fetch flight_engineer_2 wrench_3 galley_bag galley"


def test_a_draft_action_links_at_once_and_is_left_unchecked():
    author, options = ask("Sally wipes down pump 1", "Wipe down pump 2")
    accept(author, next(option for option in options if option.label.startswith("New")))
    assert [(sole_link(step).target, arguments_of(step)) for step in author.procedure.steps] == [
        ("wipe_down", ("sally", "pump_1")),
        ("wipe_down", ("sally", "pump_2")),
    ]
    assert assess(author.world, author.procedure).valid is None


def added_term():
    author, options = ask("Sally turns off pump 1", "Sally turns off the Big Blower")
    accept(author, next(option for option in options if option.label.startswith("New")))
    assert arguments_of(author.procedure.steps[1]) == ("sally", "Big_Blower")
    return author


def test_a_new_term_reaches_review_with_who_added_it_and_where():
    author = added_term()
    author.do(Rename(Kind.PROCEDURE, "job", "shutdown"))
    (finding,) = new_terms(author.ontology)
    assert finding.message == "ana added the instance Big_Blower on 2026-03-01 while writing shutdown."
    assert [r.label for r in finding.resolutions] == ["Keep Big_Blower", "Merge into pump_1"]


@pytest.mark.parametrize(("choice", "meant"), [(0, "Big_Blower"), (1, "pump_1")])
def test_each_resolution_settles_it_and_the_step_still_reads(choice, meant):
    author = added_term()
    author.do(*next(new_terms(author.ontology)).resolutions[choice].changes)
    assert list(new_terms(author.ontology)) == []
    assert arguments_of(author.ontology.procedures["job"].steps[1])[1] == meant
    assert author.link("Sally turns on the big blower") == f"turn_on sally {meant}"


def test_a_new_terms_origin_is_saved(tmp_path):
    (tmp_path / "domain.pddl").write_text(DOMAIN, "utf-8")
    (tmp_path / "problem.pddl").write_text(PROBLEM, "utf-8")
    workspace = Workspace.open([tmp_path])
    options = ask("Sally polishes the valve")[1]
    workspace.history.do("Add", next(option for option in options if option.label.startswith("New")).changes)
    workspace.save()
    note = Workspace.open([tmp_path]).ontology.notes[Ref(Kind.ACTION, "polish")]
    assert (note.origin, note.draft) == (ORIGIN, True)


def test_use_in_procedures_is_evidence_of_a_category():
    author = Author()
    author.ontology.instances.update(x1=(), x2=())
    uses = {"turn_off": ("pump_1", "pump_2", "spare_pump", "x1"), "open_valve": ("V7", "x2")}
    steps = (
        Step(StepKind.ACTION, "", (Link(action, ("sally", name)),))
        for action, names in uses.items()
        for name in names
    )
    author.do(SetProcedure("job", Procedure(steps=tuple(steps))))
    assert [s.categories[0].name for s in Analysis(author.ontology).classify()] == ["pump", "valve"]


def test_the_analyser_advises():
    author, replies = Author("Sally fetches wrench 1"), Queue()
    word = author.type("Stow the spanner").unknown[0]
    author.do(SetProcedure("job", author.procedure))
    Analyser(replies.put).handle([Load(1, author.ontology.copy()), AskTerm(word, ORIGIN)])
    heard = []
    while not (heard and isinstance(heard[-1], Findings) and heard[-1].settled):
        heard.append(replies.get(timeout=180))
    assert [r.options[0].label for r in heard if isinstance(r, TermAdvice)] == ["Same as wrench?"]


@pytest.mark.parametrize(
    "text", ["Sally polishes the brass bell", "Sally polishes the brass bell with wrench 2"]
)
def test_a_draft_action_has_room_for_an_object_that_is_new_too(text):
    author, options = ask(text)
    accept(author, next(option for option in options if option.label.startswith("New")))
    (word,) = author.read(text).unknown
    assert (word.text, word.action, word.slot) == ("brass bell", "polish", 1)
