"""Pairs of lists to match: public ones, and model-written ones where none was found."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import Corpora

PUBLIC = {
    "Chinese companies, short against full names": "a-shares",
    "English products, Abt-Buy": "abt-buy",
    "English products, Amazon-Google": "amazon-google",
    "English agencies": "agencies",
    "English hospitals": "hospitals",
}
WRITTEN = {
    "Chinese products, model-written": "products-zh",
    "English companies, model-written": "companies-en",
}
REMOVED_SHARE = 0.3
ORIGIN = (
    "The lists come from the GitHub repositories mbarnes1/entity_resolution, "
    "chu-data-lab/AutomaticFuzzyJoin and BowenTwan/QuantTrading-; see docs/benchmarks.md."
)


class Lists(NamedTuple):
    texts: list[str]
    against: list[str]
    relevant: list[set[int]]  # For each text, its true matches in `against`.

    def precision_recall_f1(self, found: list[int | None]) -> tuple[float, float, float]:
        right = sum(match in truth for match, truth in zip(found, self.relevant, strict=True))
        given, wanted = sum(match is not None for match in found), sum(map(bool, self.relevant))
        return right / max(given, 1), right / wanted, 2 * right / (given + wanted)


def missing_files(corpora: Corpora, stem: str) -> list[str]:
    names = (f"matching/{stem}-{side}.jsonl" for side in ("rows", "against"))
    return [name for name in names if not (corpora.folder / name).exists()]


def halves(corpora: Corpora) -> Iterator[tuple[str, Lists, Lists]]:
    """Each set's name, its half for tuning, and its held-out half. Missing sets are left out."""
    for name, stem in PUBLIC.items():
        if missing_files(corpora, stem):
            continue
        rows = [(row["text"], row["relevant"]) for row in corpora.rows(f"matching/{stem}-rows")]
        against = {row["id"]: row["text"] for row in corpora.rows(f"matching/{stem}-against")}
        yield name, *_split(rows, against)
        if stem == "a-shares":
            turned = [(against[ids[0]], ids) for _, ids in rows]
            short = {ids[0]: text for text, ids in rows}
            yield "Chinese companies, full against short names", *_split(turned, short)
            banks = [row for row in rows if re.search("银行|证券", against[row[1][0]])]
            full = {ids[0]: against[ids[0]] for _, ids in banks}
            yield "Chinese banks and brokers alone", *_split(banks, full)
    for name, stem in WRITTEN.items():
        lines = (Path(__file__).parent / "lists" / f"{stem}.txt").read_text("utf-8").splitlines()
        pairs = [line.split("|") for line in lines]
        yield name, *_split([(text, [full]) for text, full in pairs], {b: b for _, b in pairs})


def _split(rows: list[tuple[str, list[str]]], against: dict[str, str]) -> Iterator[Lists]:
    """Some rows lose their matches, so that a threshold has something to refuse."""
    chance = random.Random(0)
    rows = chance.sample(rows, len(rows))
    for half in (rows[::2], rows[1::2]):
        removed = {id_ for _, ids in half[: round(REMOVED_SHARE * len(half))] for id_ in ids}
        places = {id_: at for at, id_ in enumerate(id_ for id_ in against if id_ not in removed)}
        half = chance.sample(half, len(half))
        yield Lists(
            [text for text, _ in half],
            [against[id_] for id_ in places],
            [{places[id_] for id_ in ids if id_ in places} for _, ids in half],
        )
