"""Which columns hold the text, the id and the label."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wenheng.core.errors import InputError
from wenheng.files.columns import Column, Table, cell_text, values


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
_BODY_ENDINGS = ("text", "content", "body", "内容", "內容", "正文", "文本")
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
_NAME_TEXT = "choose with {text_columns}"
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

    def roles(self, table: Table, source: str) -> Roles:
        """Choose the columns from a table's first rows."""
        names = ColumnNames(list(table), source, self.names_optional)
        text = [found for name in self.text_columns if (found := names.named(name))]
        id_ = names.named(self.id_column) or names.usual(ID, "id_column", text)
        label = names.named(self.label_column)
        if self.labelled:
            label = label or names.usual(LABEL, "label_column", [*text, id_])
        rest = [name for name in table if name not in (id_, label)]
        if self.paired:
            first, second = _pair(text, rest, table, names)
            return Roles((first,), id_, label, second)
        return Roles(tuple(text or _title_and_body(rest, table, names)), id_, label)


def _is_among(cell: str, named: Sequence[str | None]) -> bool:
    """A number in a cell is a value, even where a column was given by that number."""
    keys = (name_key(name) for name in named if name and not name.isdecimal())
    return name_key(cell[:100]) in keys


@dataclass(frozen=True)
class ColumnNames:
    names: list[str]
    source: str
    optional: bool = False

    def named(self, wanted: str | None) -> str | None:
        if wanted is None or wanted in self.names:
            return wanted
        for name in self.names:
            if name_key(name) == name_key(wanted):
                return name
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.names):
            return self.names[int(wanted) - 1]
        if self.optional:
            return None
        raise self.error(f"there is no column {wanted!r}")

    def usual(
        self, tiers: Sequence[frozenset[str]], argument: str, taken: Sequence[str | None]
    ) -> str | None:
        for tier in tiers:
            found = [name for name in self.names if _usual_key(name) in tier and name not in taken]
            if len(found) > 1:
                raise self.error(
                    f"{' or '.join(found)} could be meant", f"choose with {{{argument}}}"
                )
            if found:
                return found[0]
        return None

    def error(self, problem: str, advice: str = "") -> InputError:
        columns = listed(self.names, 40)
        return InputError(f"{self.source}: {problem} (its columns are {columns})", advice=advice)


def listed(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(name[:30] for name in names[:most]) + " ..." * (len(names) > most)


def find_column(wanted: str, names: Sequence[str], source: str) -> str:
    """The column that a user means by a name in any letter case, or by its number."""
    return ColumnNames(list(names), source).named(wanted) or wanted


def unread_columns(table: Table, roles: Roles, *, more_rows: bool) -> list[str]:
    """The columns with no role that hold words, or are empty so far and may yet."""
    used = {*roles.text, roles.id, roles.label, roles.second_text}
    return [
        name
        for name, column in table.items()
        if name not in used and name_key(name) not in _USUAL_LABELS
        if _prose(column) or (more_rows and not any(_sample(column)))
    ]


def _sample(column: Column) -> list[object]:
    filled = [cell for cell in values(column) if cell not in (None, "")]
    return filled[:: 1 + len(filled) // _SAMPLE_CELLS]


def _worded(column: Column) -> set[str]:
    """The distinct cells that hold more than a number or a date."""
    cells = (cell_text(c)[:1000] for c in _sample(column) if isinstance(c, str | list | dict))
    return {cell for cell in cells if any(map(str.isalpha, cell))}


def _with_words(names: list[str], table: Table) -> list[str]:
    return [name for name in names if _worded(table[name])]


def _prose(column: Column) -> list[int]:
    """The sizes of the distinct texts, so that a repeated 无 or a site's name counts once."""
    return [len(cell.encode()) for cell in _worded(column) if not _is_code(cell[:100])]


def _is_code(cell: str) -> bool:
    """An address, an id, or a date such as 2024年5月1日."""
    return bool(_CODE.fullmatch(cell)) or sum(map(str.isdigit, cell)) > sum(map(str.isalpha, cell))


def _title_and_body(rest: list[str], table: Table, names: ColumnNames) -> list[str]:
    taken = [name for name in table if name not in rest]
    title = names.usual(TITLE, "text_columns", taken)
    body = names.usual(BODY, "text_columns", taken)
    likely = [name for name in rest if name_key(name).endswith(_BODY_ENDINGS)]
    if not body and len(likely) == 1:
        body = likely[0]
    if body and f"{body}_2" in rest:  # The header has this name twice.
        raise names.error(f"{body} or {body}_2 could be meant", _NAME_TEXT)
    titles = [name for name in rest if name_key(name).endswith(_TITLE_ENDINGS)]
    key = name_key(body or "")
    # A column called `text` is meant, however little it holds.
    sparse = body is not None and key != "text" and _is_sparse(table[body])
    # 稿件标题 is the article's own, but 视频标题 beside a comment is not.
    if not title and len(titles) == 1 and (sparse or key in _SUMMARIES):
        title = titles[0]
    chosen = [name for name in (title, body) if name]
    if not chosen:
        return _only_text(rest, table, names)
    if key in BODY[0] and not sparse:
        return chosen
    # A title or a summary alone would give results that look right, and leave the articles out.
    sizes = [_prose(table[name]) for name in chosen]
    margin = 2 if body and not sparse else 1
    most = margin * sum(map(sum, sizes))
    longest = max(_SENTENCE_BYTES, 2 * max(map(_mean, sizes)))
    for name in unread_columns({n: table[n] for n in rest}, Roles(tuple(chosen)), more_rows=False):
        other = _prose(table[name])
        outweighs = sum(other) > most and _mean(other) > _NAME_BYTES
        if isinstance(_sample(table[name])[0], str) and (outweighs or _mean(other) > longest):
            raise names.error(f"the text could be in {chosen[-1]}, {name} or both", _NAME_TEXT)
    return chosen


def _is_sparse(column: Column) -> bool:
    """Whether most cells are empty, or hold one character such as 无."""
    return 2 * sum(len(cell_text(cell).strip()) > 1 for cell in values(column)) < len(column)


def _mean(sizes: list[int]) -> float:
    return sum(sizes) / max(len(sizes), 1)


def _only_text(rest: list[str], table: Table, names: ColumnNames) -> list[str]:
    candidates = [name for name in rest if name_key(name) not in _USUAL_LABELS]
    if len(candidates) > 1:
        candidates = _with_words(candidates, table)
    if len(candidates) != 1:
        raise names.error("cannot tell which column holds the text", _NAME_TEXT)
    return candidates


def _pair(named: list[str], rest: list[str], table: Table, names: ColumnNames) -> list[str]:
    by_key = {name_key(name): name for name in rest}
    usual = [[by_key[a], by_key[b]] for a, b in PAIRS if a in by_key and b in by_key]
    pair = named or (usual[0] if usual else _with_words(rest, table))
    if len(pair) != 2:
        raise names.error("pairs need two columns of text", "name both with {text_columns}")
    return pair
