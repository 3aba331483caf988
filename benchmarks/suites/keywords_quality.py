"""Keywords against those that authors and editors gave, beside jieba and YAKE."""

import re
from collections.abc import Callable, Iterator
from unittest.mock import patch

import jieba.analyse
import Stemmer
import yake

from benchmarks.corpora import Corpora
from benchmarks.measure import Line
from scripts import fit_keyword_ranker as fitting
from wenheng import KeywordExtractor
from wenheng.keywords.ranking.ranker import Ranker
from wenheng.text.lexicon import lexicon

Lists = list[list[str]]
FOLDS = 10


def run(corpora: Corpora) -> Iterator[Line]:
    yield from _csl(corpora)

    papers = corpora.rows("inspec/dev")
    texts = [f"{paper['title']}. {paper['text']}" for paper in papers]
    gold = [paper["keywords"] for paper in papers]
    peer = yake.KeywordExtractor(lan="en", n=3, top=10)
    theirs = [[keyword for keyword, _ in peer.extract_keywords(text)] for text in texts]
    stemmer = Stemmer.Stemmer("english")

    def stemmed(keyword: str) -> str:
        return " ".join(stemmer.stemWords(re.findall(r"\w+", keyword.lower())))

    # The rules for English were written while reading the results of the first half.
    for name, part in (("all", slice(None)), ("unseen half", slice(len(papers) // 2, None))):
        ours = _f1(_ours(texts[part], 10), gold[part], stemmed)
        yield _line(
            f"Inspec, stemmed F1@10, {name}", ours, "YAKE", _f1(theirs[part], gold[part], stemmed)
        )

    rows = corpora.rows("tnews/dev")
    texts = [row["text"] for row in rows]
    gold = [[keyword for keyword in row["keywords"] if keyword in row["text"]] for row in rows]
    theirs = [jieba.analyse.extract_tags(text, 3) for text in texts]
    (hits, _, wanted), their_hits = _tally(_ours(texts, 3), gold), _tally(theirs, gold)[0]
    yield _line(
        "tnews, recall@3 of keywords in the headline", hits / wanted, "jieba", their_hits / wanted
    )


def _csl(corpora: Corpora) -> Iterator[Line]:
    """The shipped ranker has seen every paper, so each fold gets one that was fitted without it."""
    papers = corpora.rows("csl-keywords/dev")
    texts = [f"{paper['title']}。{paper['text']}" for paper in papers]
    gold = [paper["keywords"] for paper in papers]
    words = fitting.word_table(corpora.column("csl-category/train"))
    with_corpus = KeywordExtractor().fit(texts)
    alone: Lists = [[]] * len(papers)
    blended = alone.copy()
    for fold in range(FOLDS):
        others = [paper for number, paper in enumerate(papers) if number % FOLDS != fold]
        ranker = Ranker(lexicon(), fitting.fit(others, words))
        with patch("wenheng.keywords.phrases.shipped_ranker", return_value=ranker):
            alone[fold::FOLDS] = _ours(texts[fold::FOLDS], 5)
            blended[fold::FOLDS] = _ours(texts[fold::FOLDS], 5, with_corpus)
    theirs = [jieba.analyse.extract_tags(text, 5) for text in texts]
    # The features were chosen by cross-validation on the first seven tenths.
    unseen = slice(len(papers) * 7 // 10, None)
    for name, ours, part in (
        ("all", alone, slice(None)),
        ("the part kept out of design", alone, unseen),
        ("all, after `fit` on the texts", blended, slice(None)),
    ):
        measure = f"CSL, exact F1@5, {FOLDS}-fold, {name}"
        yield _line(measure, _f1(ours[part], gold[part]), "jieba", _f1(theirs[part], gold[part]))


def _ours(texts: list[str], top: int, extractor: KeywordExtractor | None = None) -> Lists:
    found = (extractor or KeywordExtractor()).extract(texts, top)
    return [[keyword.text for keyword in keywords] for keywords in found]


def _tally(given: Lists, gold: Lists, form: Callable[[str], str] = str) -> tuple[int, int, int]:
    """How many keywords are right, were given, and were wanted."""
    pairs = [(set(map(form, a)), set(map(form, b))) for a, b in zip(given, gold, strict=True)]
    right = sum(len(ours & wanted) for ours, wanted in pairs)
    return right, sum(map(len, given)), sum(len(wanted) for _, wanted in pairs)


def _f1(given: Lists, gold: Lists, form: Callable[[str], str] = str) -> float:
    right, offered, wanted = _tally(given, gold, form)
    return 2 * right / (offered + wanted)


def _line(measure: str, ours: float, peer: str, theirs: float) -> Line:
    return Line(measure, f"{ours:.3f}", f"{peer}: {theirs:.3f}", f"{ours / theirs:.2f}x")
