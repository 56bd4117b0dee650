"""Reading without an ontology: each step's verbs, with their things, places, tools and values."""
