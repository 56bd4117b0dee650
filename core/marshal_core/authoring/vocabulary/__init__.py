"""Mining a library for its actions, things and categories, and making them the ontology's."""
