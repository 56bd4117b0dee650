"""What a step's words say, with no model and no world: tokens, names, values, clauses and conditions."""
