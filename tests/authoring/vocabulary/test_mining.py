import pytest
from msgspec import structs

from marshal_core.authoring.reading.linker import Linker
from marshal_core.authoring.reading.rereading import reread_library
from marshal_core.authoring.vocabulary.accepting import acceptance
from marshal_core.authoring.vocabulary.mining import mine, proposals
from marshal_core.authoring.vocabulary.proposal import Fate
from marshal_core.curation.checks.duplicates import duplicate_instances
from marshal_core.model.assessment import Status
from marshal_core.model.changes import SetAction, SetPredicate, SetProcedure
from marshal_core.model.draft import perform
from marshal_core.model.editions import edition
from marshal_core.model.edits import inverse
from marshal_core.model.errors import MarshalError
from marshal_core.model.facts import Predicate
from marshal_core.model.formulas import Atom
from marshal_core.model.names import Kind
from marshal_core.model.ontology import Ontology
from marshal_core.model.procedures import Basis, Procedure, Quantity, Step, StepKind
from marshal_core.model.records import Stamp
from marshal_core.simulation.checking import assess
from marshal_core.simulation.world import World
from marshal_core.workspace.workspace import Workspace
from marshal_resources import example_folder
from tests.helpers.marked import DISMISSAL, MarkedTagger, links

REPAIR = (
    "[Disconnect] the {battery}.",
    "[Remove] the two {3 mm screws} with a |screwdriver|.",
    "Gently [lift] the {logic board}, and [clean] {it}.",
    "If it is bent, [remove] the {bracket}.",
    "[Remove] the {5 mm screw}. Do not [bend] the {logicboard}.",
    "[Centrifuge] in the <centrifuge>.",
    "[Remove] a {1/2 inch screw}.",
)


@pytest.fixture
def tagger():
    return MarkedTagger()


@pytest.fixture
def library(tagger):
    return Ontology(procedures={name: tagger.procedure(*REPAIR) for name in "ab"})


def labels(proposal, kind):
    return [term.label for term in proposal.kept if term.kind is kind]


def test_terms_come_most_used_first_with_spellings_and_examples(library, tagger):
    proposal = mine(library, tagger)
    assert labels(proposal, Kind.ACTION)[0] == "remove"
    assert labels(proposal, Kind.CATEGORY) == ["screw", "tool"]
    board = proposal.term("Logic boards")
    assert (board.label, board.uses, board.other_spellings) == ("logic board", 4, ["logicboard"])
    assert {each.text[each.start : each.end] for each in board.examples} == {"logic board", "logicboard"}
    assert proposal.category_of(proposal.term("5 mm screw")).label == "screw"
    first, *_, last = proposals(library, tagger)
    assert (first.read, first.total, last) == (1, 7, proposal)


def test_accepting_links_what_is_ordered_outright_and_changes_no_word(library, tagger):
    before = library.copy()
    edits = tagger.accept(library)
    steps = library.procedures["a"].steps
    assert [links(step) for step in steps] == [
        ["disconnect battery"],
        ["remove screws_3_mm"],
        ["lift logic_board", "clean logic_board"],
        [],
        ["remove screw_5_mm"],
        ["centrifuge thing_at_hand"],
        ["remove screw_1_2_inch"],
    ]
    assert [step.text for step in steps] == [step.text for step in before.procedures["a"].steps]
    statuses = assess(World(library), library.procedures["a"]).statuses
    assert {*statuses.values()} == {Status.UNCHECKED}
    library.apply(inverse(edits))
    assert library == before


def test_values_warnings_and_confirmed_or_approved_work_stay(library, tagger):
    text = tagger.text("[Disconnect] the {battery} at 5 V.")
    steps = (
        Step(text=text, quantity=Quantity(unit="V", nominal=5), seconds=3),
        Step(StepKind.WARNING, text),
        Step(text=text, basis=Basis.CONFIRMED),
    )
    approved = Procedure(steps=steps, approval=Stamp("ann", "2026"))
    perform(library, [SetProcedure("c", Procedure(steps=steps)), SetProcedure("d", approved)])
    changes, coverage, drafted = acceptance(library, mine(library, tagger), tagger, DISMISSAL)
    perform(library, changes)
    linked, *others = library.procedures["c"].steps
    assert (links(linked), linked.quantity, linked.seconds) == (["disconnect battery"], steps[0].quantity, 3)
    assert (others, drafted, coverage) == ([*steps[1:]], ("d",), (14, 18))
    assert (edition(library, "d").procedure.steps, library.procedures["d"].revision) == (steps, 2)


def test_a_typed_step_links_as_the_librarys_did_and_rereading_changes_nothing(library, tagger):
    tagger.accept(library)
    reader, window = Linker(library, tagger=tagger), Linker(library)
    for step in (step for step in library.procedures["a"].steps if step.links):
        typed = reader.link(step.text, Procedure(), (0,)).step
        assert (typed.links, typed.basis, typed.unread) == (step.links, step.basis, step.unread)
    assert links(window.link("Lift the battery", Procedure(), (0,)).step) == ["lift battery"]
    assert links(window.link("Lift the battery?", Procedure(), (0,)).step) == []
    for linker in (reader, window):
        assert not [
            s for each in reread_library(linker, World(library)) for s in each.steps if s.before.links
        ]


def test_renaming_merging_separating_and_dropping(library, tagger):
    def amend(proposal):
        proposal = proposal.renamed(proposal.term("logic board"), "Main board")
        proposal = proposal.merged([proposal.term("lift"), proposal.term("clean")], proposal.term("remove"))
        proposal = proposal.separated(proposal.term("remove"), "clean")
        with pytest.raises(MarshalError, match="Merge the two instead"):
            proposal.renamed(proposal.term("bracket"), "batteries")
        with pytest.raises(MarshalError, match="both an action and a thing"):
            proposal.term("centrifuge")
        return proposal.with_fate([proposal.term("battery")], Fate.DROPPED)

    tagger.accept(library, amend)
    steps = library.procedures["a"].steps
    assert (links(steps[0]), links(steps[2])) == ([], ["remove main_board", "clean main_board"])
    assert {term.label: term.fate for term in mine(library, tagger).terms} == {
        "battery": Fate.DROPPED,
        "bend": Fate.RARE,
    }


def test_mining_again_adds_only_what_new_documents_bring(library, tagger):
    tagger.accept(library)
    more = tagger.procedure("[Remove] the {8 mm screw}.", "[Oil] the {8 mm screws}.", "[Lift] a {battery}.")
    perform(library, [SetProcedure("c", more)])
    assert [term.label for term in mine(library, tagger).kept] == ["8 mm screw", "oil"]
    tagger.accept(library)
    assert library.instances["screw_8_mm"] == library.instances["screw_5_mm"] == ("screw",)
    assert [links(step) for step in library.procedures["c"].steps][1:] == [
        ["oil screw_8_mm"],
        ["lift battery"],
    ]


def test_a_mined_action_never_stands_in_for_a_modelled_one(tagger):
    station = Workspace.open([example_folder()]).ontology
    steps = [
        "[Flick] the {logbook}.",
        "[Flick] the {glovebox blower}.",
        "[Flick] the {logbook} at the <blower>.",
        "[Flick].",
    ]
    station.procedures = {"new": tagger.procedure(*steps)}
    station = station.copy()
    tagger.accept(station)
    assert [links(step) for step in station.procedures["new"].steps] == [["flick logbook"], [], [], []]
    assert not Linker(station).link("Flick the glovebox blower", Procedure(), (0,)).step.links


def test_a_rule_makes_steps_checked_and_only_a_bare_order_valid(library, tagger):
    tagger.accept(library)
    lift, disconnect = library.actions["lift"], library.actions["disconnect"]
    rule = [
        SetPredicate("disconnected", Predicate(disconnect.parameters)),
        SetAction("disconnect", structs.replace(disconnect, effect=Atom("disconnected", ("?thing",)))),
        SetAction("lift", structs.replace(lift, precondition=Atom("disconnected", ("battery",)))),
    ]
    perform(library, rule)

    def statuses(*marked):
        procedure = Linker(library, tagger=tagger).link_all(tagger.procedure(*marked))
        return [status for _, status in sorted(assess(World(library), procedure).statuses.items())]

    lifting = "[Lift] the {logic board}."
    assert statuses("[Disconnect] the {battery}.", lifting) == [Status.VALID] * 2
    assert statuses("Half [disconnect] the {battery}.", lifting) == [Status.ASSUMED] * 2
    for hedged in ("[Disconnect] the {battery} if it is hot.", "Do not [disconnect] the {battery}."):
        assert statuses(hedged, lifting)[1] in (Status.UNCHECKED, Status.INVALID)
    assert statuses("[Clean] the {battery}.", lifting) == [Status.UNCHECKED, Status.INVALID]


def test_an_order_that_names_no_thing_is_linked_and_stays_partly_unread(tagger):
    steps = "[Adjust] the {valve}.", "[Adjust] the {volume}."
    tagger.accept(ontology := Ontology(procedures={"a": tagger.procedure(*steps)}))
    step = ontology.procedures["a"].steps[1]
    assert (links(step), step.unread) == (["adjust thing_at_hand"], ("Adjust the volume",))


def test_synonyms_are_merged_and_opposites_are_not(encoder):
    tagger = MarkedTagger(encoder)
    same = [("centrifuge", "spin down"), ("disconnect", "unplug"), ("ethanol", "ehtanol")]
    opposites = (
        "turn on/turn off, connect/disconnect, screw/unscrew, open/close, tighten/loosen, raise/lower, "
    )
    opposites += "push in/pull out, heat/cool, turn up/turn down, install/remove, freeze/thaw, fill/drain"
    apart = [pair.split("/") for pair in opposites.split(", ")]
    verbs = {verb for pair in (*same[:2], *apart) for verb in pair}
    apart += [("ethanol", "methanol"), ("sulfate", "sulfite"), ("filing tool", "filling tool")]
    steps = [f"[{verb}] the {{{thing}}}." for verb in sorted(verbs) for thing in ("tube", "lid")]
    steps += [f"[Add] the {{{thing}}}." for pair in (same[2], *apart[-3:]) for thing in pair] + [
        "[Add] {ethanol}"
    ]
    proposal = mine(Ontology(procedures={"a": tagger.procedure(*steps)}), tagger)
    assert [pair for pair in (*same, *apart) if len({*map(proposal.term, pair)}) == 1] == same


def test_a_little_used_form_of_a_verb_goes_where_the_verb_goes(encoder):
    tagger = MarkedTagger(encoder)
    things = ("tube", "plate", "lysate", "culture", "column", "sample")
    steps = [f"[{verb}] the {{{thing}}}." for verb in ("centrifuge", "spin") for thing in things]
    proposal = mine(Ontology(procedures={"a": tagger.procedure(*steps, "[Spin down] the {tube}.")}), tagger)
    assert proposal.term("spin down").label == "centrifuge"


@pytest.mark.parametrize(
    "things", ["0.2 µm filter/0.02 µm filter", "1.5 mm screw/15 mm screw", "Phillips #0 bit/Phillips #00 bit"]
)
def test_review_does_not_offer_to_merge_two_sizes(tagger, things):
    ontology = Ontology(procedures={"a": tagger.procedure(*(f"[Wet] a {{{t}}}." for t in things.split("/")))})
    tagger.accept(ontology)
    assert (len(ontology.instances), list(duplicate_instances(ontology))) == (3, [])


def test_what_is_saved_is_pddl_that_a_planner_reads(tmp_path, tagger):
    from unified_planning.io import PDDLReader

    workspace = Workspace.create(tmp_path)
    odd = [
        "[Add] {70% ethanol} to the <1.5 µl tube>.",
        "[Number] the {object}.",
        "[Item] the {item} and {größe}.",
    ]
    workspace.history.do("Import", [SetProcedure(name, tagger.procedure(*REPAIR, *odd)) for name in "ab"])
    ontology = workspace.ontology
    workspace.history.do("Accept", acceptance(ontology, mine(ontology, tagger), tagger, DISMISSAL).changes)
    workspace.save()
    problem = PDDLReader().parse_problem(str(tmp_path / "domain.pddl"), str(tmp_path / "problem.pddl"))
    assert {action.name for action in problem.actions} == {*ontology.actions}
    assert {thing.name for thing in problem.all_objects} == {*ontology.instances} > {"the_centrifuge"}
    assert Workspace.open([tmp_path]).ontology.procedures == ontology.procedures
