"""Keywords, similarity and classification for Chinese and English text.

Names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wenheng.classify import Classifier as Classifier
    from wenheng.classify import Prediction as Prediction
    from wenheng.classify import WeightSumClassifier as WeightSumClassifier
    from wenheng.classify import load_classifier as load_classifier
    from wenheng.classify.evaluation import cross_validate as cross_validate
    from wenheng.classify.evaluation import evaluate as evaluate
    from wenheng.core.errors import AnalysisVersionWarning as AnalysisVersionWarning
    from wenheng.core.errors import DamagedFileError as DamagedFileError
    from wenheng.core.errors import InputError as InputError
    from wenheng.core.errors import MissingExtraError as MissingExtraError
    from wenheng.core.errors import NewerFormatError as NewerFormatError
    from wenheng.core.errors import StoredFileError as StoredFileError
    from wenheng.core.errors import WenhengError as WenhengError
    from wenheng.core.not_fitted import NotFittedError as NotFittedError
    from wenheng.keywords import Keyword as Keyword
    from wenheng.keywords import KeywordExtractor as KeywordExtractor
    from wenheng.keywords import extract_keywords as extract_keywords
    from wenheng.search import Hit as Hit
    from wenheng.search import Index as Index
    from wenheng.similarity.compare import Comparison as Comparison
    from wenheng.similarity.compare import compare as compare
    from wenheng.similarity.compare import compare_pairs as compare_pairs
    from wenheng.similarity.copies import Copy as Copy
    from wenheng.similarity.copies import check_copies as check_copies
    from wenheng.similarity.copies import find_copies as find_copies
    from wenheng.similarity.duplicates import Duplicates as Duplicates
    from wenheng.similarity.duplicates import find_duplicates as find_duplicates
    from wenheng.text.analyzer import Analyzer as Analyzer
    from wenheng.text.analyzer import segment as segment
    from wenheng.topics.finding import find_topics as find_topics
    from wenheng.topics.results import Topic as Topic
    from wenheng.topics.results import Topics as Topics
    from wenheng.vectors.idf_table import IdfTable as IdfTable
    from wenheng.vectors.vectorizer import Vectorizer as Vectorizer
    from wenheng.vectors.weighting import Weighting as Weighting
    from wenheng.words import count_words as count_words
    from wenheng.words import tokenize as tokenize

__version__ = "0.2.0"

_NAMES = {
    "classify": "Classifier Prediction WeightSumClassifier load_classifier",
    "classify.evaluation": "cross_validate evaluate",
    "core.errors": "AnalysisVersionWarning DamagedFileError InputError MissingExtraError "
    "NewerFormatError StoredFileError WenhengError",
    "core.not_fitted": "NotFittedError",
    "keywords": "Keyword KeywordExtractor extract_keywords",
    "search": "Hit Index",
    "similarity.compare": "Comparison compare compare_pairs",
    "similarity.copies": "Copy check_copies find_copies",
    "similarity.duplicates": "Duplicates find_duplicates",
    "text.analyzer": "Analyzer segment",
    "topics.finding": "find_topics",
    "topics.results": "Topic Topics",
    "vectors.idf_table": "IdfTable",
    "vectors.vectorizer": "Vectorizer",
    "vectors.weighting": "Weighting",
    "words": "count_words tokenize",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wenheng' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"wenheng.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted(__all__)
