import random
from itertools import count

import pytest

from wenheng import Index

_WORDS = """
    绿茶 咖啡 电池 续航 价格 上涨 下跌 市场 公司 发布 手机 汽车 北京 大学 研究 生命 起源 比赛 球队
    的 了 在 是 茶 猫 吃 鱼 ， 。 GPU iPhone15 batteries 2024 30% A股 電腦
"""
WORDS = _WORDS.split()


@pytest.fixture
def build(tmp_path):
    """`build({id: text})` gives a new index of these documents."""
    names = count()

    def make(documents=None, **options):
        index = Index(tmp_path / f"index-{next(names)}", create=True, **options)
        if documents:
            index.add(documents.keys(), documents.values())
        return index

    return make


@pytest.fixture
def made_up():
    """`made_up(n, longest)` gives texts in which some words are far commoner than others."""
    generator = random.Random(1)
    weights = [1 / rank**1.3 for rank in range(1, len(WORDS) + 1)]

    def texts(number, longest=12):
        lengths = (generator.randint(0, longest) for _ in range(number))
        return ["".join(generator.choices(WORDS, weights, k=length)) for length in lengths]

    return texts
