"""The forms that change the ontology, from any screen."""
