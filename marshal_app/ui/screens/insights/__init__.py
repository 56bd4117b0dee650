"""The Insights screen: how the ontology holds together."""
