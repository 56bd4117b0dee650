from marshal_core.assistant.analysis import Analysis
from marshal_core.curation.review import acceptable, shown
from marshal_core.model.advice import Settings
from marshal_core.model.changes import AddCategory, AddInstance, Recategorise
from marshal_core.model.draft import perform
from marshal_core.model.findings import FindingKind
from marshal_core.model.names import Kind, Ref
from marshal_core.model.records import Note
from tests.helpers.plant import plant
from tests.helpers.worlds import world

MAKERS = ["Leica", "Zeiss", "Nikon", "Eppendorf", "Sartorius", "Bruker"]
THINGS = ["microscope", "centrifuge", "freezer", "balance"]


def register(filed=False):
    named = [(f"{maker}_{thing}_{n}", thing) for thing in THINGS for n, maker in enumerate(MAKERS)]
    return world([], [f"{name} {thing * filed}" for name, thing in named])


def test_a_bare_list_gets_categories_that_are_named_after_what_its_things_are(encoder):
    ontology = register()
    findings = [f for f in Analysis(ontology).findings() if f.kind is FindingKind.NEW_CATEGORY]
    for finding in findings:
        ((_, fix),), _ = acceptable(ontology, [(finding, finding.resolutions[0])])
        perform(ontology, fix.changes)
    assert {name: own[0].lower() for name, own in ontology.instances.items()} == {
        name: own[0] for name, own in register(filed=True).instances.items()
    }


def test_a_thing_of_a_new_kind_is_offered_a_category_of_its_own(encoder):
    ontology = register(filed=True)
    perform(ontology, [AddInstance("Tektronix_oscilloscope", ()), AddInstance("Olympus_microscope", ())])
    fixes = {
        f.subject.name: f.resolutions[0]
        for f in Analysis(ontology).findings()
        if f.kind is FindingKind.UNCATEGORISED
    }
    perform(ontology, [change for fix in fixes.values() for change in fix.changes])
    assert ontology.instances["Tektronix_oscilloscope"] == ("oscilloscope",)
    assert ontology.instances["Olympus_microscope"] == ("microscope",)


def test_instances_that_were_misfiled_together_are_one_finding_with_one_fix():
    ontology, names = plant(loops=30)
    before, moved = dict(ontology.instances), [names["relief_valve", n] for n in range(6)]
    perform(ontology, [Recategorise(name, ("relief_valve",), ("check_valve",)) for name in moved])
    (finding,) = [
        f
        for f in shown(ontology, Analysis(ontology).findings(), Settings())
        if f.kind is FindingKind.MISCATEGORISED
    ]
    perform(ontology, finding.resolutions[0].changes)
    assert ontology.instances == before


def test_an_only_member_is_never_flagged_as_sure():
    ontology, names = plant(loops=30)
    perform(ontology, [AddCategory("spare", ()), Recategorise(names["pump", 0], ("pump",), ("spare",))])
    assert all(
        f.confidence < 0.5 for f in Analysis(ontology).findings() if f.kind is FindingKind.MISCATEGORISED
    )


def test_labels_that_an_export_cut_off_do_not_name_a_category_after_a_stump(encoder):
    labels = [
        f"{maker} {model} {thing}"[:20] for thing in THINGS for maker in MAKERS for model in ("K", "Axio XL")
    ]
    names = {f"item_{n}": label for n, label in enumerate(labels)}
    ontology = world(
        [], names, notes={Ref(Kind.INSTANCE, name): Note(label) for name, label in names.items()}
    )
    likely = {each.name for each in Analysis(ontology).first_categories() if each.confidence >= 0.5}
    assert set(THINGS) <= likely <= {*THINGS, *map(str.lower, MAKERS)}
