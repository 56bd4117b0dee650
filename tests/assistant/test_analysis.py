from marshal_core.assistant.analysis import Analysis
from marshal_core.model.changes import Recategorise
from marshal_core.model.draft import perform
from tests.helpers.plant import plant


def test_insights_tell_which_categories_blur_together():
    ontology, names = plant()
    for n in range(0, 12, 2):
        perform(ontology, [Recategorise(names["relief_valve", n], ("relief_valve",), ("check_valve",))])
    insights = (analysis := Analysis(ontology)).insights()
    weakest = insights.coherence[0]
    assert {weakest.category, weakest.confused_with} == {"relief_valve", "check_valve"}
    assert insights.top1 < 1 == insights.top3

    drawn = analysis.similarity_map()
    places = {name: complex(*place) for name, place in zip(drawn.instances, drawn.places, strict=True)}
    pump = names["pump", 0]
    nearest = min(
        (name for name in places if name != pump), key=lambda name: abs(places[name] - places[pump])
    )
    assert ontology.instances[nearest] == ("pump",)
