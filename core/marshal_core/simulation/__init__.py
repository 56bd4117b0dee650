"""Running a procedure against the world."""
