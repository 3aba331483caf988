"""How alike texts are, which are the same, and what was copied from where."""
