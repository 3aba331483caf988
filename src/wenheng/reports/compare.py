"""The reports of `compare`: answers marked against a model answer, or pairs of texts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wenheng.core.arrays import Array
from wenheng.core.marks import MarkedText, marked_runs
from wenheng.core.messages import tr
from wenheng.core.tables import Table
from wenheng.reports.report import NamedTexts, Report, ShareColumn, at, listing, side_by_side
from wenheng.similarity.compare import Comparison
from wenheng.similarity.overlap import Span, WordedText, worded
from wenheng.vectors.options import Options

MAX_ANSWERS = 500
MAX_PAIRS = 200
MAX_CHARTED = 30
MAX_MISSED = 30
# Of each text in a pair, since one text can be in very many. An answer is always whole.
MAX_CHARACTERS = 10_000
_TERMS = 8
# The colours of base.css, and one that compare.html greys.
_MISSED, _SHARED, _ASKED = 1, 2, 4


class Scores(NamedTuple):
    """One method's score for each pair, and the time that it took."""

    values: Array
    seconds: float


class Compared(NamedTuple):
    """Pair i is the texts at `lefts[i]` and `rights[i]`. `scored` has them without the question."""

    comparison: Comparison
    options: Options
    ids: list[str]
    texts: list[str]
    scored: list[str]
    lefts: Array
    rights: Array
    tfidf: Scores
    counts: Scores


@dataclass
class PairsReport(Report):
    """The texts of `given` come before those of `rows`. If `paired`, each row has two."""

    template = "compare.html"

    compared: Compared
    paired: bool
    rows: NamedTexts
    given: NamedTexts

    def title(self) -> str:
        return tr("Text similarity")

    def answer(self) -> list[str]:
        closest = [
            tr(
                "The closest are {left} and {right}, at {score:.3f}.",
                left=self._names[self._table["a"][pair]],
                right=self._names[self._table["b"][pair]],
                score=self._table["score"][pair],
            )
            for pair in self._order[:1]
        ]
        return [*closest, *self._cautions()]

    def figures(self) -> dict[str, int | str]:
        return {tr("Texts"): len(self._names), tr("Pairs"): len(self._order)}

    def page(self) -> dict[str, Any]:
        pairs = self._order[:MAX_PAIRS]
        sides = [(self._table["a"][pair], self._table["b"][pair]) for pair in pairs]
        shown = list({position for pair in sides for position in pair})
        openings = [self.compared.scored[position][:MAX_CHARACTERS] for position in shown]
        words = dict(zip(shown, self._worded(openings), strict=True))

        def side(own: int, other: int) -> tuple[str, list[MarkedText], int]:
            runs = self._marked(own, words[own].shared_with(words[other]), length=MAX_CHARACTERS)
            return self._names[own], runs, max(len(self.compared.texts[own]) - MAX_CHARACTERS, 0)

        entries = [
            self._entry(pair) | {"sides": [side(left, right), side(right, left)]}
            for pair, (left, right) in zip(pairs, sides, strict=True)
        ]
        return {"entries": entries, "model": None, **self._method_details()}

    def sheets(self) -> dict[str, Table]:
        table, order = self._table, self._order
        results = {tr("Score"): at(table["score"], order), tr("Rank"): at(table["rank"], order)}
        names = {
            heading: at(self._names, at(table[side], order))
            for side, heading in (("a", tr("First text")), ("b", tr("Second text")))
        }
        return {tr("Pairs"): side_by_side(self.rows.own(order) if self.paired else names, results)}

    def plain_text(self) -> str:
        """Both methods' scores for every pair, and their times."""
        names = [" ".join(name.split()) for name in self.compared.ids]
        tfidf, counts = self.compared.tfidf, self.compared.counts
        pairs = (
            f"{tfidf.values[pair]:.6f}\t{counts.values[pair]:.6f}\t"
            f"{names[self._table['a'][pair]]}\t{names[self._table['b'][pair]]}"
            for pair in self._order
        )
        header = "\t".join(["TF-IDF", tr("Raw counts"), "a", "b"])
        times = (f"{label}\t{seconds:.4f} s" for label, seconds in self._times().items())
        return "\n".join([tr("Text similarity"), "", header, *pairs, "", *times, ""])

    @cached_property
    def _names(self) -> list[str]:
        if self.paired:
            return [f"{name} {side}" for side in "ab" for name in self.rows.names]
        return self.given.names + self.rows.names

    @cached_property
    def _table(self) -> Table:
        """The command's own, so that scores and ranks are the same everywhere."""
        return self.compared.comparison.to_table(
            self.compared.lefts, self.compared.rights, rank=True
        )

    @cached_property
    def _order(self) -> list[int]:
        return list(np.argsort(self._table["rank"], kind="stable").tolist())

    def _cautions(self) -> list[str]:
        cautions = [
            tr(
                "A score runs from 0, for no wording in common, to 1. It does not say whether a "
                "text is right."
            )
        ]
        if self.compared.scored is not self.compared.texts:
            cautions.append(tr("The question's own words do not count."))
        return cautions

    def _worded(self, texts: Sequence[str]) -> Iterator[WordedText]:
        """Function words are left out: nobody misses a point by leaving out 的."""
        options = self.compared.options
        stop_words = [True, *(options.stop_words.entries if options.stop_words else ())]
        return worded(texts, Options(options.analyzer, stop_words, options.arguments["synonyms"]))

    def _marked(
        self,
        position: int,
        shared: list[Span],
        missed: Sequence[Span] = (),
        length: int | None = None,
    ) -> list[MarkedText]:
        text, scored = self.compared.texts[position][:length], self.compared.scored[position]
        marks = bytearray(len(text))
        for spans, mark in ((missed, _MISSED), (shared, _SHARED)):
            for start, end in spans:
                marks[start:end] = [mark] * (end - start)
        for place, (typed, kept) in enumerate(zip(text, scored, strict=False)):
            if typed != kept:
                marks[place] = _ASKED
        runs = re.finditer(rb"([^\0])\1*", marks)
        return marked_runs(text, ((*run.span(), run[1][0]) for run in runs))

    def _entry(self, pair: int) -> dict[str, Any]:
        left, right = self._table["a"][pair], self._table["b"][pair]
        return {
            "name": self._pair_name(left, right),
            "rank": self._table["rank"][pair],
            "score": self._table["score"][pair],
            "counts": self.compared.counts.values[pair],
            "terms": self.compared.comparison.terms(left, right, top=_TERMS),
        }

    def _pair_name(self, left: int, right: int) -> str:
        return (
            self.rows.names[left] if self.paired else f"{self._names[left]} × {self._names[right]}"
        )

    def _times(self) -> dict[str, float]:
        return {
            tr("Time (TF-IDF)"): self.compared.tfidf.seconds,
            tr("Time (Raw counts)"): self.compared.counts.seconds,
        }

    def _method_details(self) -> dict[str, Any]:
        listed = (self._table[side][pair] for pair in self._order[:MAX_PAIRS] for side in "ab")
        mapped = sorted(list(dict.fromkeys(listed))[:MAX_CHARTED])
        scores = self.compared.comparison.scores
        return {
            "count": len(self._order),
            "text_count": len(self._names),
            "most_charted": MAX_CHARTED,
            "heat": [(self._names[each], scores(each, mapped).tolist()) for each in mapped],
            "times": self._times(),
        }


class AnswersReport(PairsReport):
    """For a teacher. `given` is the model answer, and pair i is that and answer i."""

    def title(self) -> str:
        return tr("Answers against the model answer")

    def answer(self) -> list[str]:
        first = [
            name
            for name, rank in zip(self.rows.names, self._table["rank"], strict=True)
            if rank == 1
        ]
        best = max(self._table["score"])
        if not best:
            lead = tr("No answer shares any wording with the model answer.")
        elif len(first) <= 3:
            lead = tr(
                "Closest to the model answer: {names}, at {score:.3f}.",
                names=listing(first),
                score=best,
            )
        else:
            lead = tr(
                "{count:,} answers tie for closest, at {score:.3f}.", count=len(first), score=best
            )
        return [lead, *self._cautions()]

    def figures(self) -> dict[str, int | str]:
        return {
            tr("Answers in all"): len(self.rows),
            tr("Median score"): f"{np.median(self._table['score']):.3f}",
            tr("Blank answers"): sum(not text.strip() for text in self.rows.texts),
        }

    def page(self) -> dict[str, Any]:
        model, *answers = self._words

        def entry(row: int) -> dict[str, Any]:
            own = answers[row]
            missed = [span for spans in model.missing_from(own) for span in spans]
            return self._entry(row) | {
                "runs": self._marked(row + 1, own.shared_with(model)),
                "model": self._marked(0, model.shared_with(own), missed),
                "missed": self._missed[row],
            }

        missed = [(w, n, f"{n:,} ({n / len(answers):.0%})") for w, n in self._misses.items() if n]
        return {
            "entries": list(map(entry, self._order[:MAX_ANSWERS])),
            "model": self._marked(0, []),
            "often_missed": missed,
            "most_missed": MAX_MISSED,
            **self._method_details(),
        }

    def sheets(self) -> dict[str, Table]:
        order, points, misses = self._order, self._points, self._misses
        lacks = list(map(set, self._missed))
        had = [listing(word for word in points if word not in lacks[row]) for row in order]
        each = [(row, word) for row in order for word in points]
        word = tr("Word of the model answer")
        return {
            tr("Marks"): side_by_side(
                self.rows.own(order),
                {
                    tr("Score"): [round(self._table["score"][row], 3) for row in order],
                    tr("Rank"): at(self._table["rank"], order),
                    tr("Words it has"): had,
                    tr("Words it missed"): [listing(self._missed[row]) for row in order],
                },
            ),
            tr("Most often missed"): {
                word: list(misses),
                tr("Answers without it"): list(misses.values()),
                tr("Share"): ShareColumn(count / len(order) for count in misses.values()),
            },
            tr("One word a row"): side_by_side(
                self.rows.own([row for row, _ in each], texts=False),
                {
                    word: [word for _, word in each],
                    tr("1 if the answer has it"): [int(w not in lacks[row]) for row, w in each],
                },
            ),
        }

    def _pair_name(self, left: int, right: int) -> str:
        return self._names[right]

    @cached_property
    def _words(self) -> list[WordedText]:
        return list(self._worded(self.compared.scored))

    @cached_property
    def _points(self) -> list[str]:
        """The model answer's words, as typed."""
        model = self.compared.texts[0]
        return [model[slice(*spans[0])] for spans in self._words[0].places.values()]

    @cached_property
    def _missed(self) -> list[list[str]]:
        model, *answers = self._words
        typed = dict(zip((spans[0] for spans in model.places.values()), self._points, strict=True))
        return [[typed[spans[0]] for spans in model.missing_from(answer)] for answer in answers]

    @cached_property
    def _misses(self) -> dict[str, int]:
        """How many answers lack each word, the most first."""
        counts = Counter(dict.fromkeys(self._points, 0))
        counts.update(word for words in self._missed for word in words)
        return dict(counts.most_common())
