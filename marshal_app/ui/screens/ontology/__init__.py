"""The Ontology screen: browsing and editing."""
