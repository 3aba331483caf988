"""Model-written texts whose topics are beyond doubt."""

from itertools import combinations

SUBJECTS = {
    "早餐": ["面条", "豆浆", "包子", "咖啡", "水果", "鸡蛋"],
    "停车场": ["车位", "地库", "充电桩", "闸机", "坡道", "轿车"],
    "空调": ["制冷", "遥控器", "温度", "风口", "暖气", "滤网"],
}


def clauses_on(subject, count):
    return ["、".join([subject, *words]) for words in combinations(SUBJECTS[subject], 3)][:count]


BREAKFAST, PARKING, COOLING = map(clauses_on, SUBJECTS, (20, 16, 12))
TEXTS = [*BREAKFAST, *PARKING, *COOLING]
DAYS = [f"2024/3/{1 + row % 3}" for row in range(36)] + ["2024/3/4"] * 12
SHOPS = ["湖滨"] * 24 + ["车站"] * 24
