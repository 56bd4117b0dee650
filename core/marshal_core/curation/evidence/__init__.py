"""The default classifier: many sources of evidence, weighed by what predicts the open ontology best."""
