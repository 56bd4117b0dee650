"""Finding the procedures most like a given one, by matching their NEST graphs."""
