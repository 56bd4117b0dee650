"""Step text: linking it to the ontology, completing it, and judging its unknown words."""
