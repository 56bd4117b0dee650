"""The Learn screen: from documents to a vocabulary, rules and likely mistakes."""
