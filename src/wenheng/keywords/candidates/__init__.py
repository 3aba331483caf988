"""Which words and phrases of a text could be keywords."""
