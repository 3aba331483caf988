"""Which of these are the same? The texts that are safe to drop, and every similar pair."""

from numbers import Real

from wenheng.core.columns import check_ordered
from wenheng.core.errors import InputError
from wenheng.similarity.duplicates.differences import Difference
from wenheng.similarity.duplicates.result import Duplicates
from wenheng.similarity.duplicates.similar import Pair
from wenheng.text.analyzer import Analyzer
from wenheng.text.batch import Texts, as_list
from wenheng.text.stop_words import StopList
from wenheng.text.synonyms import SynonymList
from wenheng.vectors.options import Idf, Options

__all__ = ["Difference", "Duplicates", "Pair", "find_duplicates"]


def find_duplicates(
    texts: Texts,
    threshold: float | None = None,
    *,
    against: Texts | None = None,
    safe: bool = True,
    analyzer: Analyzer | None = None,
    idf: Idf | None = None,
    stop_words: StopList | None = None,
    synonyms: SynonymList | None = None,
) -> Duplicates:
    """Find the texts that repeat an earlier one, and every pair with a cosine from `threshold` up.

    A duplicate differs from its original only in layout and credits. The threshold and the last
    four arguments shape the cosine, and never make a text a duplicate.

    Args:
        threshold: The least score of a pair. By default it is 0.8 for a cosine, and 0.64 for the
            `best` matches in `against`, which have a score of their own.
        against: Match the texts against these, which all stay, instead of against one another.
        safe: False takes every text for a duplicate of the one that it is `similar_to`.
        analyzer, stop_words, synonyms, idf: As in every job; see `Options`.
    """
    if threshold is not None and (
        isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 < threshold <= 1
    ):
        raise InputError(
            "is {value!r}; it must be above 0 and at most 1, like 0.8",
            value=threshold,
            about="threshold",
        )
    for collection in (texts, against):  # The result speaks of positions.
        check_ordered(collection, "texts")
    options = Options(analyzer, stop_words, synonyms, idf)
    others = None if against is None else as_list(against)
    return Duplicates(as_list(texts), others, threshold and float(threshold), safe, options)
