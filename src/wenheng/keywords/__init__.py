"""Keywords: the words and phrases that a person would pick from a text."""

from wenheng.keywords.extractor import KeywordExtractor, extract_keywords
from wenheng.keywords.results import ExplainedKeyword, Keyword

__all__ = ["ExplainedKeyword", "Keyword", "KeywordExtractor", "extract_keywords"]
