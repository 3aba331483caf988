"""Terms, posting lists, and the exact top k by BM25."""
