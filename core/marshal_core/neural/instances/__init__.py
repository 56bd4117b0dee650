"""The same networks on an ontology: each instance's neighbourhood is a semantic graph."""
