"""Finding the Han words that some texts use and the lexicon lacks."""
