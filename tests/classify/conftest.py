import random

import pytest

TOPICS = {
    "体育": "球队 比赛 冠军 教练 联赛 进球 球员 决赛 主场 篮球 足球 球迷 夺冠 赛季",
    "房产": "楼盘 开盘 房价 户型 别墅 公寓 住宅 均价 小区 楼市 购房 地产 物业 精装",
    "科技": "手机 芯片 电脑 软件 系统 网络 屏幕 相机 数据 算法 硬盘 平板 程序 电池",
    "美食": "红烧肉 做法 火锅 面条 厨房 调料 蛋糕 米饭 炖汤 食谱 烤鸭 饺子 辣椒 豆腐",
    "旅游": "景区 游客 门票 酒店 航班 海岛 古镇 攻略 沙滩 导游 签证 行程 雪山 露营",
}
SHARED = "今日 最新 发布 消息 关注 北京 上海 全面 开始 重要 表示 出现"


def make_headlines(sizes, seed=0):
    """Made-up headlines: three words of a topic, two of none, and one of any topic."""
    chance = random.Random(seed)
    every = " ".join(TOPICS.values()).split()
    labels = [label for label, size in sizes.items() for _ in range(size)]
    chance.shuffle(labels)
    texts = []
    for label in labels:
        words = chance.sample(TOPICS[label].split(), 3) + chance.sample(SHARED.split(), 2)
        texts.append("".join(chance.sample([*words, chance.choice(every)], 6)))
    return texts, labels


@pytest.fixture(scope="session")
def headlines():
    return make_headlines
