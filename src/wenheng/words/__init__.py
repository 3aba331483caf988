"""The words of a collection: how often each occurs, and each text as clean tokens."""

from wenheng.words.counts import Frequencies, WordCount, count_words
from wenheng.words.token_lists import TokenLists, tokenize

__all__ = ["Frequencies", "TokenLists", "WordCount", "count_words", "tokenize"]
