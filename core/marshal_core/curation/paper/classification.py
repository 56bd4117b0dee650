"""Classification by k nearest neighbours and upward spreading activation (the paper's experiment 3)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from marshal_core.model.advice import Scored, Suggestion
from marshal_core.model.grammar import first_few
from marshal_core.model.ontology import Ontology

NEIGHBOURS = 10
DECAY = 0.25
_SHOWN = 5


def spread_activation(ontology: Ontology, neighbours: Iterable[Scored]) -> list[Scored]:
    """Categories, most active first. A neighbour reaches each once, by the shortest way up."""
    activation: dict[str, float] = {}
    for neighbour in neighbours:
        reached: set[str] = set()
        level, energy = set(ontology.instances[neighbour.name]), neighbour.score
        while level:
            for category in sorted(level):
                activation[category] = activation.get(category, 0.0) + energy
            reached |= level
            level = {
                parent for category in level for parent in ontology.categories.get(category, ())
            } - reached
            energy *= DECAY
    # A stable sort, so that a tie goes to the nearer neighbour's category.
    return [Scored(*item) for item in sorted(activation.items(), key=lambda item: -round(item[1], 9))]


def suggestion(ontology: Ontology, instance: str, neighbours: Sequence[Scored]) -> Suggestion:
    """Confidence is a category's share of the vote, scaled by how alike the nearest neighbour is.

    A supercategory that gathers more activation than any neighbour's own category is the safer choice.
    """
    active = [found for found in spread_activation(ontology, neighbours) if found.name in ontology.categories]
    voted = {category for neighbour in neighbours for category in ontology.instances[neighbour.name]}
    if not active:
        return Suggestion(instance, (), reason="No instance with a category has facts like its own.")
    scale = neighbours[0].score / sum(neighbour.score for neighbour in neighbours)
    ranked = [Scored(found.name, min(1.0, found.score * scale)) for found in active]
    categories = tuple(found for found in ranked if found.name in voted)[:_SHOWN]
    voters = [n.name for n in neighbours if categories[0].name in ontology.instances[n.name]]
    reason = f"Its facts are like those of {first_few(voters, 2)}, filed under {categories[0].name}."
    safer = None if ranked[0].name in voted else ranked[0]
    return Suggestion(instance, categories, safer, tuple(neighbours[:_SHOWN]), reason)
