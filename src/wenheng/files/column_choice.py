"""Which columns hold the text, the id and the label."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wenheng.core.errors import InputError
from wenheng.core.messages import tr, tr_later
from wenheng.files.columns import Column, Table, cell_text, unnamed, values


def _tiers(*tiers: str) -> tuple[frozenset[str], ...]:
    return tuple(frozenset(tier.split()) for tier in tiers)


# Usual names. A name in an earlier tier wins; two names in one tier are ambiguous.
BODY = _tiers(
    "text texts content contents body fulltext 内容 內容 正文 文本 全文 文本内容 正文内容",
    "abstract summary review comment message sentence question query answer article document "
    "description tweet feedback essay passage paragraph 摘要 评论 評論 评价 評價 留言 "
    "句子 问题 問題 回答 答案 文章 描述 简介 簡介 反馈 意见 意見 作文 段落 评论内容 评价内容 "
    "留言内容 新闻内容 文章内容 微博内容 微博正文 反馈内容 投诉内容 问题描述",
)
TITLE = _tiers("title headline 标题 標題 题目 題目 题名 篇名 新闻标题 文章标题", "subject")
ID = _tiers("id", "docid textid uid uuid 编号 編號", "学号 學號", "序号 序號")
ROW_COUNTERS = ID[-1]
LABEL = _tiers(
    "label labels 标签 標籤 標簽",
    "category class 类别 類別 分类 分類",
    "topic intent sentiment target tag 类型 類型 类目 主题 主題 情感 意图 栏目",
)
_PAIR_STEMS = "text sentence sent question q s 文本 句子 问题 内容".split()  # noqa: SIM905
PAIRS = (
    *((stem + a, stem + b) for stem in _PAIR_STEMS for a, b in ("12", "ab", "一二")),
    ("a", "b"),
    ("left", "right"),
    ("甲", "乙"),
)
_USUAL = frozenset().union(*BODY, *TITLE, *ID, *LABEL, *(p for p in PAIRS if len(p[0]) > 1))
_USUAL_TEXT = frozenset().union(*BODY, *TITLE)
BODY_ENDINGS = ("text", "content", "body", "内容", "內容", "正文", "文本", "意见", "意見")
_TITLE_ENDINGS = ("title", "标题", "標題")
_SUMMARIES = ("abstract", "summary", "description", "摘要", "简介", "簡介", "描述")
_USUAL_LABELS = frozenset().union(*LABEL)
# Columns are compared on this many rows, spread over the first block.
_SAMPLE_CELLS = 500
# In bytes, so that an ideograph counts for three letters.
_NAME_BYTES = 15
_SENTENCE_BYTES = 90
_CODE = re.compile(r"(?=.*[\d/])[!-~]+")
_BILINGUAL = re.compile(r"[A-Za-z ]+[-/(（]([^\0-\x7f]+?)[)）]?")
_NAME_TEXT = tr_later("choose with {text_columns}")
_NAME_ID = tr_later("choose with {id_column}")
NAME_LABEL = tr_later("choose with {label_column}")
_FILLER = re.compile(r"[\s_\-\ufeff\u200b]+")


def name_key(name: str) -> str:
    """A column's name, normalised for case, width, spaces and underscores."""
    return _FILLER.sub("", unicodedata.normalize("NFKC", name)).casefold()


def _usual_key(name: str) -> str:
    """A name in two languages, such as CNKI's `Title-题名`, goes by its Chinese half."""
    both = _BILINGUAL.fullmatch(name)
    return name_key(both[1] if both else name)


class Roles(NamedTuple):
    text: tuple[str, ...]
    id: str | None = None
    label: str | None = None
    second_text: str | None = None


@dataclass(frozen=True, kw_only=True)
class ColumnChoice:
    """What the caller needs from a table, and the columns that they named."""

    text_columns: Sequence[str] = ()
    id_column: str | None = None
    label_column: str | None = None
    other_columns: Sequence[str] = ()
    labelled: bool = False
    paired: bool = False
    names_optional: bool = False
    header: bool | None = None

    def knows(self, cell: str) -> bool:
        """Whether a cell reads like the name of a column."""
        named = (*self.text_columns, self.id_column, self.label_column)
        return _usual_key(cell[:100]) in _USUAL or _is_among(cell, named)

    def knows_text(self, cell: str) -> bool:
        return _usual_key(cell[:100]) in _USUAL_TEXT or _is_among(cell, self.text_columns)

    @property
    def text_places(self) -> list[int]:
        """The text columns that were given by number, from 0."""
        return [int(name) - 1 for name in self.text_columns if name.isdecimal()]

    def roles(self, table: Table) -> Roles:
        """Choose the columns from a table's first rows."""
        names = list(table)

        def named(wanted: str | None) -> str | None:
            if wanted is None or self.names_optional:
                return wanted and _match(wanted, names)
            return find_column(wanted, names)

        text = list(filter(None, map(named, self.text_columns)))
        id_, label = named(self.id_column), named(self.label_column)
        try:
            id_ = id_ or _usual(ID, [name for name in names if name not in text], _NAME_ID)
            if self.labelled and not label:
                label = _usual(LABEL, [n for n in names if n not in (*text, id_)], NAME_LABEL)
            rest = {name: table[name] for name in names if name not in (id_, label)}
            if self.paired:
                first, second = _pair(text, rest)
                return Roles((first,), id_, label, second)
            return Roles(tuple(text or _title_and_body(rest)), id_, label)
        except InputError as error:
            raise column_error(error.problem, names, error.advice) from None

    def unread(self, table: Table, roles: Roles, *, more_rows: bool) -> list[str]:
        """The columns with no use that hold words, or are empty so far and may yet."""
        used = {*roles.text, roles.id, roles.label, roles.second_text}
        used.update(_match(name, list(table)) for name in self.other_columns)
        return [
            name
            for name, column in table.items()
            if name not in used and not self.text_columns
            if not _is_label(name, column)
            if _prose(column) or (more_rows and not any(_sample(column)))
        ]


def _is_among(cell: str, named: Sequence[str | None]) -> bool:
    """A number in a cell is a value, even where a column was given by that number."""
    return any(name_key(n) == name_key(cell[:100]) for n in named if n and not n.isdecimal())


def find_column(wanted: str, names: Sequence[str]) -> str:
    """The column that a user means by a name in any letter case, or by its number."""
    if (found := _match(wanted, names)) is None:
        raise column_error(tr("there is no column {name!r}", name=wanted), names)
    return found


def _match(wanted: str, names: Sequence[str]) -> str | None:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    alike = (name for name in names if name_key(name) == name_key(wanted))
    return wanted if wanted in names else next(alike, by_number.get(wanted))


def _usual(tiers: Sequence[frozenset[str]], names: Collection[str], advice: str) -> str | None:
    for tier in tiers:
        found = [name for name in names if _usual_key(name) in tier]
        if len(found) > 1:
            raise InputError(
                "{one} or {other} could be meant", one=found[0], other=found[1], advice=advice
            )
        if found:
            return found[0]
    return None


def column_error(problem: str, names: Sequence[str], advice: str = "") -> InputError:
    return InputError(
        "{problem} (its columns are {names})",
        problem=problem,
        names=listed(names, 40),
        advice=advice,
    )


def listed(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(name[:30] for name in names[:most]) + " ..." * (len(names) > most)


def _is_label(name: str, column: Column) -> bool:
    """主题 may head labels, or a subject line for each text."""
    return name_key(name) in _USUAL_LABELS and _mean(_prose(column)) <= _NAME_BYTES


def _without_labels(table: Table) -> Table:
    return {name: column for name, column in table.items() if name_key(name) not in _USUAL_LABELS}


def _sample(column: Column) -> list[object]:
    filled = [cell for cell in values(column) if cell not in (None, "")]
    return filled[:: 1 + len(filled) // _SAMPLE_CELLS]


def _worded(column: Column) -> set[str]:
    """The distinct cells that hold more than a number or a date."""
    cells = (cell_text(c)[:1000] for c in _sample(column) if isinstance(c, str | list | dict))
    return {cell for cell in cells if any(map(str.isalpha, cell))}


def _prose(column: Column) -> list[int]:
    """The sizes of the distinct texts, so that a repeated 无 or a site's name counts once."""
    return [len(cell.encode()) for cell in _worded(column) if not _is_code(cell[:100])]


def _is_code(cell: str) -> bool:
    """An address, an id, or a date such as 2024年5月1日."""
    return bool(_CODE.fullmatch(cell)) or sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))


def _title_and_body(table: Table) -> list[str]:
    title = _usual(TITLE, table, _NAME_TEXT)
    body = _usual(BODY, table, _NAME_TEXT) or _only_ending(table, BODY_ENDINGS)
    if body and f"{body}_2" in table:  # The header has this name twice.
        raise InputError(
            "{one} or {other} could be meant", one=body, other=f"{body}_2", advice=_NAME_TEXT
        )
    key = name_key(body or "")
    # A column called `text` is meant, however little it holds.
    sparse = body is not None and key != "text" and _is_sparse(table[body])
    # 稿件标题 is the article's own, but 视频标题 beside a comment is not.
    if sparse or key in _SUMMARIES:
        title = title or _only_ending(table, _TITLE_ENDINGS)
    chosen = [name for name in (title, body) if name]
    if not chosen:
        return _only_text(_without_labels(table))
    if key in BODY[0] and not sparse:
        return chosen
    # A title or a summary alone would give results that look right, and leave the articles out.
    sizes = [_prose(table[name]) for name in chosen]
    most = (2 if body and not sparse else 1) * sum(map(sum, sizes))
    longest = max(_SENTENCE_BYTES, 2 * max(map(_mean, sizes)))
    for name, other in _phrases(_without_labels(table)).items():
        if name not in chosen and (sum(other) > most or _mean(other) > longest):
            raise InputError(
                "the text could be in {one}, {other} or both",
                one=chosen[-1],
                other=name,
                advice=_NAME_TEXT,
            )
    return chosen


def _only_ending(table: Table, endings: tuple[str, ...]) -> str | None:
    found = [name for name in table if name_key(name).endswith(endings)]
    return found[0] if len(found) == 1 else None


def _is_sparse(column: Column) -> bool:
    """Whether most cells are empty, or hold one character such as 无."""
    return 2 * sum(len(cell_text(cell).strip()) > 1 for cell in values(column)) < len(column)


def _mean(sizes: list[int]) -> float:
    return sum(sizes) / max(len(sizes), 1)


def _phrases(table: Table) -> dict[str, list[int]]:
    """The `_prose` of the columns that hold more than names, but not of nested ones."""
    sizes = {name: _prose(column) for name, column in table.items()}
    return {
        name: sizes[name]
        for name, column in table.items()
        if _mean(sizes[name]) > _NAME_BYTES and isinstance(_sample(column)[0], str)
    }


def _only_text(table: Table) -> list[str]:
    """The only one with words; or the only one with more than names. Figures are no text."""
    worded = {name: column for name, column in table.items() if _worded(column)}
    # With no header, the others may be more of the text, cut off at a comma.
    for candidates in (worded, worded if unnamed(0) in table else _phrases(table)):
        if len(candidates) == 1:
            return list(candidates)
    if len(table) == 1 and not any(map(_sample, table.values())):
        return list(table)
    raise InputError("cannot tell which column holds the text", advice=_NAME_TEXT)


def _pair(named: list[str], table: Table) -> list[str]:
    by_key = {name_key(name): name for name in table}
    usual = [[by_key[a], by_key[b]] for a, b in PAIRS if a in by_key and b in by_key]
    pair = named or (usual[0] if usual else [name for name in table if _worded(table[name])])
    if len(pair) != 2:
        raise InputError("pairs need two columns of text", advice="name both with {text_columns}")
    return pair
