"""Which of these are the same? Every pair above a cosine threshold, and the rows safe to drop."""

from numbers import Real

from wenheng.core.errors import InputError
from wenheng.similarity.duplicates.differences import Difference
from wenheng.similarity.duplicates.result import Duplicates, Pair
from wenheng.similarity.vectors import TextVectors
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import Texts, as_list
from wenheng.text.stop_words import StopList
from wenheng.text.synonyms import SynonymList
from wenheng.vectors.options import Idf, Options

__all__ = ["Difference", "Duplicates", "Pair", "find_duplicates"]


def find_duplicates(
    texts: Texts,
    threshold: float = 0.8,
    *,
    against: Texts | None = None,
    safe: bool = True,
    analyzer: Analyzer | None = None,
    idf: Idf | None = None,
    stop_words: StopList | None = None,
    synonyms: SynonymList | None = None,
) -> Duplicates:
    """Find every pair of texts whose cosine is at or above `threshold`, exactly.

    Args:
        against: Match the texts against these, which all stay, instead of against one another.
        safe: Whether texts that differ in a number, a negation, a name or, if they are short, any
            word stay out of one another's groups. They are pairs either way.
        analyzer: Cuts and folds the texts.
        idf: Fixes the weights, which otherwise blend the background with these texts' own idf.
        synonyms: A file, "cilin", or groups of words that count as one word.
    """
    if isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 < threshold <= 1:
        raise InputError(f"threshold is {threshold!r}; it must be above 0 and at most 1, like 0.8")
    others = [] if against is None else as_list(against)
    vectors = TextVectors(others + as_list(texts), Options(analyzer, stop_words, synonyms, idf))
    return Duplicates(vectors, None if against is None else len(others), float(threshold), safe)
