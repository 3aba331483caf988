"""The built-in Chinese words, with their counts, word classes and idf."""

from wenheng.text.lexicon.built_in import Lexicon, lexicon

__all__ = ["Lexicon", "lexicon"]
