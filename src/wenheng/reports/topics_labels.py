"""The wording of the topics report."""

from wenheng.reports.page import Label

LABELS = {
    "title": Label("话题简报", "Topics"),
    "lead": Label(
        "最大的话题是“{name}”，占全部 {count} 条文本的 {share}。",
        "The largest topic is “{name}”, with {share} of the {count} texts.",
    ),
    "lead_rising": Label("近期上升最多的是“{name}”。", " “{name}” has recently risen the most."),
    "none": Label(
        "没有找到话题：文本太少，或彼此没有共同的用词。",
        "No topics were found: the texts are too few, or share no words.",
    ),
    "texts": Label("文本", "Texts"),
    "topics": Label("话题", "Topics"),
    "topic": Label("话题", "Topic"),
    "unplaced": Label("未归入话题", "With no topic"),
    "sizes": Label("各话题的规模", "How much of each"),
    "sizes_note": Label(
        "文本条数及其占全部 {count} 条的比例。", "Texts, and their share of all {count}."
    ),
    "several": Label(
        "一条文本可以涉及多个话题，比例之和可能超过 100%。",
        " A text can count under several topics, so the shares may add up to more than 100%.",
    ),
    "hour": Label("每小时的文本数", "Texts by hour"),
    "day": Label("每天的文本数", "Texts by day"),
    "week": Label("每周的文本数", "Texts by week"),
    "month": Label("每月的文本数", "Texts by month"),
    "quarter": Label("每季度的文本数", "Texts by quarter"),
    "year": Label("每年的文本数", "Texts by year"),
    "undated": Label(
        "另有 {count} 条没有可用的日期，未计入。", "Left out, with no usable date: {count}."
    ),
    "changes": Label("上升和下降的话题", "What is rising and falling"),
    "changes_note": Label(
        "比较 {start} 起与此前的占比，只列出超出随机波动的变化。",
        "Shares from {start} on, against those before. Only changes beyond chance are listed.",
    ),
    "no_changes": Label("没有话题明显上升或下降", "No topic has clearly risen or fallen"),
    "earlier": Label("此前", "Before"),
    "recent": Label("近期", "Recently"),
    "rising": Label("↑ 上升", "↑ rising"),
    "falling": Label("↓ 下降", "↓ falling"),
    "mixes": Label("各组的话题构成", "Each group's mix"),
    "mixes_note": Label("各话题在该组文本中的占比。", "Each topic's share of the group's texts."),
    "largest": Label(
        "共 {count} 组，仅显示最大的 {shown} 组。", " The {shown} largest of {count} groups."
    ),
    "each": Label("话题详情", "Behind each topic"),
    "each_note": Label(
        "话题由程序按用词归纳，难免有归错的文本；下结论前请先读原文。例文按典型程度排列，已略去重复转载。",
        "Topics are found by wording, and some texts will be misplaced, so read before you "
        "conclude. The most typical texts come first, without reposts.",
    ),
    "size": Label("{count} 条，{share}", "n = {count}, {share}"),
    "more": Label("再看 {count} 条", "{count} more"),
}
