"""Where words end: against a treebank, on recent words, and after learning."""

import re
import zlib
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from unittest.mock import patch

import jieba
import numpy as np

from benchmarks.corpora import Corpora
from benchmarks.measure import Line, best_runs
from wenheng import Analyzer, Vectorizer
from wenheng.core.arrays import Array, rows_of
from wenheng.text.language.surnames import PLAIN_SURNAMES
from wenheng.text.lexicon import Lexicon, lexicon
from wenheng.text.lexicon.trie import Trie, with_routes
from wenheng.text.lexicon.trie_kernels import NO_ROUTE
from wenheng.text.lexicon.word_classes import WORD_CLASSES
from wenheng.text.strings import Strings
from wenheng.text.tokens import Tokens

# Model-written: everyday words of the last ten years. The lexicon's own list was written with these
# in view, but without those of lists/recent-words.txt, where each is bracketed in a sentence.
RECENT = """
    区块链 碳中和 碳达峰 元宇宙 内卷 躺平 直播带货 短视频 网红 抖音 快手 拼多多 小红书 微信
    朋友圈 公众号 二维码 扫码 外卖 网约车 共享单车 新能源 充电桩 无人机 大数据 云计算 物联网
    人工智能 机器学习 深度学习 自动驾驶 新冠 核酸 健康码 方舱 双减 网课 打卡 点赞 吐槽 弹幕
    刷屏 表情包 宅家 佛系 凡尔赛 社恐 种草 带货 盲盒 剧本杀 国潮 预制菜 露营 民宿 电竞
    手游 主播 自媒体 流量 算力 大模型 芯片 光伏 锂电池 储能 供应链 产业链 营商环境 乡村振兴
    一带一路 自贸区 大湾区 雄安 数字化 智能化 数字人民币 移动支付 支付宝 花呗 余额宝 比特币
    科创板 北交所 注册制 房住不炒 学区房 二孩 三孩 延迟退休 打工人 外卖员 快递员 骑手 网购
    电商 双十一 包邮 差评 闺蜜 颜值 小鲜肉 高富帅 吃货 追剧 网剧 综艺 热搜 破防 摆烂 干饭
    文旅 研学 非遗 网暴 反诈 电诈 鸿蒙 特斯拉 蔚来 宁德时代 泽连斯基 特朗普 拜登 马克龙
    马斯克 谷爱凌 全红婵 冰墩墩 奥密克戎 小程序 云服务 智能手机 折叠屏 快充 新基建 专精特新
    碳排放 低空经济 新质生产力 适老化 断舍离 脱单 官宣 出圈 圈粉 爆款 直播间 薅羊毛 割韭菜
    秒杀 众筹 网贷 刷脸 人脸识别
""".split()  # noqa: SIM905
# The thresholds of learning were tuned on the articles before this one, and on every other recent
# word. Some of the names that are hidden below recur in those articles too.
FIRST_UNSEEN = 4000
ARTICLES = 4000
# The lexicon tags a surname with one of these as a name, though it is two words.
TITLES = ("先生", "女士")
# A word recurs if it has this many uses, in this many texts. It is whole if this share of them are.
LEAST_USES, LEAST_TEXTS, WHOLE = 10, 5, 0.8


def run(corpora: Corpora) -> Iterator[Line]:
    articles = corpora.articles()
    unseen = articles[FIRST_UNSEEN : FIRST_UNSEEN + ARTICLES]
    learned = Analyzer().learn(unseen)
    yield from _treebank(corpora.column("ud-gsdsimp/dev", "words"), learned)
    yield _recent("\n".join(articles))
    yield _recent_held_out()
    yield from _hidden(unseen)
    yield _authors_keywords(corpora)
    for name, texts in (
        (f"{ARTICLES:,} articles", unseen),
        ("20 articles", unseen[:20]),
        ("100,000 headlines", corpora.headlines()),
    ):
        ours, fit = best_runs(lambda t=texts: Analyzer().learn(t), lambda t=texts: _fit(t))
        ratio = f"takes {ours.seconds / fit.seconds:.1f}x"
        yield Line(f"learn, {name}", str(ours), f"Vectorizer.fit: {fit}", ratio)


def _fit(texts: list[str]) -> Vectorizer:
    return Vectorizer().fit(texts)


def _spans(words: list[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate(map(len, words), initial=0)))


def _treebank(gold: list[list[str]], learned: Analyzer) -> Iterator[Line]:
    texts = list(map("".join, gold))
    their_crossing, their_f1 = _agreement(list(map(jieba.lcut, texts)), gold)
    for name, analyzer in (
        ("", Analyzer()),
        (", after learning from them", Analyzer().learn(texts)),
        (", after learning from news", learned),
    ):
        crossing, f1 = _agreement(analyzer.segment_many(texts), gold)
        yield Line(
            f"UD, words that cross a true boundary{name}",
            f"{crossing}, F1 {f1:.3f}",
            f"jieba: {their_crossing}, F1 {their_f1:.3f}",
            f"{crossing / their_crossing:.2f}x as many",
        )


def _agreement(cuts: list[list[str]], gold: list[list[str]]) -> tuple[int, float]:
    """A word crosses if it holds a true boundary, and is not just several true words joined."""
    crossing = right = total = 0
    for ours, true in zip(map(_spans, cuts), map(_spans, gold), strict=True):
        edges = {edge for span in true for edge in span}
        crossing += sum(
            not edges.isdisjoint(range(start + 1, end)) and not edges >= {start, end}
            for start, end in ours
        )
        right, total = right + len(ours & true), total + len(ours) + len(true)
    return crossing, 2 * right / total


def _recent_held_out() -> Line:
    lines = (
        (Path(__file__).parents[1] / "lists" / "recent-words.txt").read_text("utf-8").split("\n")
    )
    cases = [re.split(r"[][]", line) for line in lines if line]
    ours, theirs = (
        np.mean([(len(a), len(a + word)) in _spans(cut(a + word + b)) for a, word, b in cases])
        for cut in (Analyzer().segment, jieba.lcut)
    )
    measure = f"{len(cases)} other recent words, held out, whole in model-written sentences"
    return Line(measure, f"{ours:.1%}", f"jieba: {theirs:.1%}", "")


def _recent(text: str, uses: int = 20, reach: int = 12) -> Line:
    """The mean share of each word's first uses that are exactly one piece."""
    shares: tuple[list[float], list[float]] = [], []
    for word in RECENT:
        parts = text.split(word, uses)
        contexts = [(before[-reach:], after[:reach]) for before, after in pairwise(parts)]
        for found, cut in zip(shares, (Analyzer().segment, jieba.lcut), strict=True):
            whole = [
                (len(before), len(before + word)) in _spans(cut(before + word + after))
                for before, after in contexts
            ]
            found += [np.mean(whole)] if whole else []
    ours, theirs = map(np.mean, shares)
    measure = f"{len(shares[0])} recent words (model-written), whole in real sentences"
    return Line(measure, f"{ours:.1%}", f"jieba: {theirs:.1%}", f"{ours - theirs:+.1%}")


def _hidden(texts: list[str]) -> Iterator[Line]:
    """Takes recurring words out of the lexicon, to see how many of them learning brings back."""
    built_in, tokens = lexicon(), Analyzer().tokenize(texts)
    is_listed = (tokens.ids >= 0) & (tokens.ids < built_in.size)
    ids = tokens.ids[is_listed].astype(np.int64)
    in_texts = np.unique(ids * len(texts) + rows_of(tokens.piece_offsets)[is_listed]) // len(texts)
    recurring = np.flatnonzero(
        (np.bincount(ids) >= LEAST_USES) & (np.bincount(in_texts) >= LEAST_TEXTS)
    )
    words = built_in.words.tolist(recurring)
    classes = [WORD_CLASSES[code] for code in built_in.word_class[recurring]]
    tagged = [
        (w, c) for w, c in zip(words, classes, strict=True) if len(w) > 2 and w[1:] not in TITLES
    ]
    groups = {
        "recent words": [word for word in RECENT[1::2] if word in words],
        "people's names": [
            word
            for word, tag in tagged
            if tag == "nrt" or (tag[:2] == "nr" and len(word) == 3 and word[0] in PLAIN_SURNAMES)
        ],
        # The lexicon gives these tags to many an ordinary phrase too, which is rightly not learned.
        "other entries tagged as names": [
            word
            for word, tag in tagged
            if tag in ("ns", "nz") and zlib.crc32(word.encode()) % 4 == 1
        ],
    }
    groups = {name: built_in.find(Strings.of(group)) for name, group in groups.items()}
    without = _without(built_in, np.unique(np.concatenate(list(groups.values()))))
    with patch("wenheng.text.analyzer.lexicon", return_value=without):
        before, after = Analyzer().tokenize(texts), Analyzer().learn(texts).tokenize(texts)
    for name, hidden in groups.items():
        (was, _), (whole, exact) = (_kept_whole(hidden, tokens, cut) for cut in (before, after))
        yield Line(
            f"{len(hidden)} {name}, hidden from the lexicon: uncut after learning",
            f"{whole:.0%} ({exact:.0%} not within a longer word)",
            f"before: {was:.0%}",
            f"{whole - was:+.0%}",
        )


def _without(built_in: Lexicon, ids: Array) -> Lexicon:
    other = Lexicon.__new__(Lexicon)
    vars(other).update(vars(built_in), probability=built_in.probability.copy())
    other.probability[ids] = 0
    trie, costs = Trie(built_in.alphabet, built_in.nodes), np.full(len(ids), NO_ROUTE)
    other.nodes = with_routes(trie, built_in.words.take(ids), costs).nodes
    return other


def _kept_whole(ids: Array, true: Tokens, cut: Tokens) -> tuple[float, float]:
    """The shares of these words that mostly lie within one piece, and that mostly are one."""
    uses = np.flatnonzero(np.isin(true.ids, ids))
    starts, ends, words = true.bounds[uses], true.bounds[uses + 1], true.ids[uses]
    pieces = np.searchsorted(cut.bounds, starts, "right") - 1
    within = cut.bounds[pieces + 1] >= ends
    exact = (cut.bounds[pieces] == starts) & (cut.bounds[pieces + 1] == ends)
    least = WHOLE * np.bincount(words)[ids]
    whole, same = (np.mean(np.bincount(words, kept)[ids] >= least) for kept in (within, exact))
    return float(whole), float(same)


def _authors_keywords(corpora: Corpora) -> Line:
    """Many keywords are phrases, so those of up to four characters stand for terms."""
    papers = corpora.rows("csl-keywords/dev")[500:]
    texts = [f"{paper['title']}。{paper['text']}" for paper in papers]
    joined, plain = "\n".join(texts), Analyzer()
    keywords = {word for paper in papers for word in paper["keywords"]}
    terms = [
        word
        for word in keywords
        if len(word) <= 4 and joined.count(word) >= 5 and len(plain.segment(word)) > 1
    ]
    learned = plain.learn(texts)
    share = np.mean([learned.segment(term) == [term] for term in terms])
    measure = (
        f"{len(terms)} CSL keywords that are cut apart and occur 5 times: whole after learning"
    )
    return Line(measure, f"{share:.0%}")
