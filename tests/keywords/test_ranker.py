import numpy as np

from scripts import fit_keyword_ranker as fitting
from wenheng.keywords.ranking.ranker import Ranker, shipped_ranker


def test_the_shipped_ranker_is_what_the_script_fits(corpora):
    """Fails when the roles, the salience or the features change without a refit."""
    papers = corpora.rows("csl-keywords/dev")
    refitted = Ranker(fitting.fit(papers, fitting.word_table(corpora.column("csl-category/train"))))
    shortlist = fitting.shortlist_of([paper["text"] for paper in papers[:50]])
    shipped = shipped_ranker().scores(shortlist)
    assert np.abs(np.log(refitted.scores(shortlist) / shipped)).mean() < 0.05
    assert np.abs(np.log(shortlist.candidates["salience"] / shipped)).mean() > 1
