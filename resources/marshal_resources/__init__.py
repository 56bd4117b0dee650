"""Icons and the example workspace."""
