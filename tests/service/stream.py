"""A made-up stream: headlines drawn at random from a few words for each subject."""

import random

WORDS = {
    "体育": "足球 篮球 联赛 冠军 球员 教练 决赛 进球 主队 客场 夺冠 球迷 半决赛 比分 门将 赛季",
    "房产": "楼盘 开盘 房价 户型 均价 别墅 公寓 房贷 土地 住宅 二手房 租金 物业 交房 楼市 小区",
    "美食": "红烧肉 火锅 饺子 做法 炖汤 厨房 调料 面条 烘焙 蛋糕 酱油 清蒸 排骨 食谱 早餐 辣椒",
    "天气": "暴雨 台风 降温 寒潮 气温 预警 大雾 多云 降雪 高温 冷空气 雷电 晴朗 湿度 阵风 霜冻",
    "旅游": "景区 门票 游客 酒店 航班 签证 攻略 海岛 古镇 自驾 导游 行李 度假 民宿 风景 邮轮",
}
TOPICS = ("体育", "房产")


def headlines(subject, count, seed=0):
    chance = random.Random(f"{subject} {seed}")
    return ["".join(chance.sample(WORDS[subject].split(), 6)) for _ in range(count)]


def examples(topics=TOPICS):
    return [(text, topic) for topic in topics for text in headlines(topic, 15, "examples")]


def items(subject, count, seed=0):
    texts = headlines(subject, count, seed)
    return [{"id": f"{subject}-{seed}-{row}", "text": text} for row, text in enumerate(texts)]


def mixed(count, seed=0):
    """Items of every subject. An id starts with its item's subject."""
    stream = [item for subject in WORDS for item in items(subject, count // len(WORDS), seed)]
    random.Random(seed).shuffle(stream)
    return stream


def distinct(subject, count, seed=0):
    """Items of which none is a safe duplicate of another, since their numbers differ."""
    return [
        item | {"text": f"{item['text']}{1000 * seed + row + 100}元"}
        for row, item in enumerate(items(subject, count, seed))
    ]
