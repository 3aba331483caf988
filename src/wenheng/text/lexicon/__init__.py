"""The built-in Chinese words, with their counts, word classes and idf."""

from wenheng.text.lexicon.built_in import CURRENT, JIEBA, LEXICONS, Lexicon, lexicon

__all__ = ["CURRENT", "JIEBA", "LEXICONS", "Lexicon", "lexicon"]
