"""The options that every job shares."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from wenheng.cli.options import Analysis, panel_option

WordClasses = Annotated[
    list[str] | None,
    typer.Option(metavar="TAGS", help="Keep these of jieba's word classes, such as n,vn,eng."),
]


def class_names(typed: list[str] | None) -> list[str] | None:
    """The tags of `WordClasses`, which may be repeated or have commas between them."""
    return typed and " ".join(typed).replace(",", " ").split()


def synonym_groups(paths: list[Path]) -> list[tuple[str, ...]]:
    from wenheng.text.synonyms import read_synonyms

    return [group for path in paths for group in read_synonyms(str(path))]


@dataclass(frozen=True, kw_only=True)
class Scoring(Analysis):
    """How text is cut, which words count, and what they weigh."""

    stop_words: Annotated[
        list[Path] | None,
        panel_option(
            "Words",
            "--stop-words",
            "FILE",
            "Words and phrases to leave out, one a line; or `builtin` for function words.",
        ),
    ] = None
    synonyms: Annotated[
        list[Path] | None,
        panel_option(
            "Words",
            "--synonyms",
            "FILE",
            "Words that count as one: a group on each line, or `cilin` for that thesaurus.",
        ),
    ] = None
    idf: Annotated[
        Path | None,
        panel_option(
            "Words", "--idf", "FILE", "A table from `wenheng idf`, or jieba's, that fixes the idf."
        ),
    ] = None

    def options(self) -> dict[str, Any]:
        """Keyword arguments for the library. Each file is read now, and once."""
        from wenheng.text.stop_words import read_stop_words
        from wenheng.vectors.options import Options

        stop_words = [word for path in self.stop_words or () for word in read_stop_words(str(path))]
        synonyms = synonym_groups(self.synonyms or [])
        return Options(self.analyzer(), stop_words, synonyms, self.idf).arguments
