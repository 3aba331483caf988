"""The wording of the report on copies. It says what was found, and never who did what."""

from wenheng.reports.page import Label

LABELS = {
    "title": Label("文字重合报告", "Shared passages"),
    "searched_essays": Label(
        "比对范围：{essays} 篇文章相互比对。", "Searched: {essays} essays, against each other."
    ),
    "searched_sources": Label(
        "比对范围：{essays} 篇文章与 {sources} 份参考资料比对，文章之间未比对。",
        "Searched: the essays ({essays}) against the sources given ({sources}), "
        "but not against each other.",
    ),
    "searched_both": Label(
        "比对范围：{essays} 篇文章相互比对，并与 {sources} 份参考资料比对。",
        "Searched: the essays ({essays}) against each other and the sources given ({sources}).",
    ),
    "searched_template": Label("题目等统一给出的文字不计。", " The template is left out."),
    "not_searched": Label("未检索网络或其他资料。", " The web and other works were not searched."),
    "caution": Label(
        "文字重合不等于抄袭，也不能说明谁抄了谁。规范的引用、共同的课堂笔记都会造成重合。",
        "Shared wording is not proof of copying, and does not show who wrote it first. Proper "
        "quotation and shared class notes match too.",
    ),
    "advice": Label(
        "请先对照阅读，并听取学生的说明。", " Read the passages, and hear the student out."
    ),
    "skipped": Label(
        "以下文件无法读取，未参加比对：", "These files could not be read, and were not checked:"
    ),
    "band_high": Label("大量重合", "Much shared"),
    "band_review": Label("建议细看", "Worth a look"),
    "band_low": Label("少量重合", "Little shared"),
    "band_none": Label("未见重合", "No match found"),
    "band_empty": Label("无可比对文字", "No text to check"),
    "rule_high": Label("重合 {high} 及以上", "{high} or more"),
    "rule_review": Label(
        "{review} 起、整段重合，或半数文字与人共有",
        "{review} or more, one long passage, or half in common",
    ),
    "rule_low": Label("只有零星的短句或多篇共有的文字", "Only short or common passages"),
    "rule_none": Label("仅就比对范围而言", "In what was searched"),
    "rule_empty": Label("空白、扫描件或只有题目", "Blank, scanned, or only the template"),
    "spread": Label("重合比例分布", "Spread of scores"),
    "spread_axis": Label(
        "横轴为一篇文章的重合比例（%），柱上数字为篇数。",
        "Essays, by the share of their text that was found elsewhere (%).",
    ),
    "pairs": Label("重合最多的配对", "Closest pairs"),
    "pairs_note": Label(
        "百分比是该篇文章有多少文字见于对方。左右顺序不表示写作先后。",
        "Each figure is the share of that essay found in the other text. "
        "Left and right say nothing of who wrote first.",
    ),
    "no_pairs": Label(
        "在比对范围内没有发现重合的配对。", "No pair was found in what was searched."
    ),
    "more_pairs": Label("展开其余 {count} 对", "Show {count} more"),
    "cut_list": Label("共 {count} 项，此处列出前 {shown} 项。", "The first {shown} of {count}."),
    "alike": Label("另有 {count} 篇几乎相同", "and {count} more, nearly identical"),
    "essay": Label("文章", "Essay"),
    "other": Label("重合对象", "Shares text with"),
    "source": Label("参考资料", "Source"),
    "passages": Label("重合处", "Passages"),
    "compare": Label("对照阅读", "Compare"),
    "essays": Label("全部文章", "All essays"),
    "find": Label("按名称查找", "Find by name"),
    "band": Label("提示", "Band"),
    "coverage": Label("重合比例", "Found elsewhere"),
    "in_sources": Label("见于参考资料", "In sources"),
    "in_texts": Label("见于其他文章", "In other essays"),
    "in_common": Label("多篇共有（不计入）", "Common (not counted)"),
    "common": Label("多篇共有的文字", "Passages that many essays share"),
    "common_note": Label(
        "这些多为名言、套话或题目，单独列出，不计入重合比例。",
        "These are mostly quotations, set phrases or the prompt, so they are not counted.",
    ),
    "long_common": Label(
        "有大段文字为多篇文章共有，未计入重合比例。如果它不是题目或要求引用的材料，"
        "可能出自一份未提供的资料，请留意。",
        "Many essays share a long passage, which is not counted. Unless it is the prompt or a set "
        "quotation, it may come from a source that was not given.",
    ),
    "see": Label("查看", "See it"),
    "holders": Label("{count} 篇文章含有", "In {count} essays"),
    "method": Label("如何理解这份报告", "How to read this report"),
    "method_match": Label(
        "比对时忽略标点、空格、换行、繁简、全半角、大小写和形近字母，容许少量改动和语句调序。"
        "参考文献、页眉和页脚不参加比对。"
        "孤立的重合不足 {least_characters} 个汉字（或 {least_letters} 个字母）时不计。",
        "Matching ignores punctuation, spacing, line breaks, case, script and look-alike letters, "
        "and follows small edits and moved sentences. Reference lists, headers and footers are "
        "left out. A lone match under {least_letters} letters "
        "(or {least_characters} Chinese characters) is ignored.",
    ),
    "method_sources": Label(
        "见于参考资料的文字只记在该资料名下：两位学生用了同一份资料，不算彼此重合，"
        "除非其余文字也几乎相同。",
        "A passage found in a source is put down to that source alone, so two students who used "
        "it are not paired, unless the rest is nearly identical too.",
    ),
    "method_bands": Label(
        "提示只用来安排阅读的先后。“整段”指约 {characters} 个汉字或 {letters} 个字母以上。"
        "很短的答案难免相同，不会标为“大量重合”。",
        "The bands only suggest what to read first. A long passage is about {letters} letters or "
        "{characters} Chinese characters. Very short answers are never in the top band.",
    ),
    "method_limits": Label(
        "彻底改写、翻译，以及出自比对范围之外的文字，都无法发现。",
        "Thorough rewording, translation and anything from outside the search go unseen.",
    ),
    "method_privacy": Label(
        "本文件含有全部学生的姓名和文章，请勿转发给学生。如需面谈，请打开该生的文章并打印。",
        "This file holds every student's name and essay, so do not pass it to students. "
        "Open one essay and print that page instead.",
    ),
    "back": Label("← 返回总览", "← Overview"),
    "print": Label("打印此页给学生", "Print for this student"),
    "hide_names": Label("隐藏同学姓名", "Hide classmates' names"),
    "print_note": Label(
        "打印件只含这位学生的文章，不含其他同学的姓名和文章。",
        "The printout has this essay alone, without classmates' names or texts.",
    ),
    "classmate": Label("另一位同学的文章", "A classmate's essay"),
    "matches": Label("重合对象", "Where the passages also appear"),
    "no_matches": Label("在比对范围内没有发现重合。", "No match was found in what was searched."),
    "unlisted": Label(
        "标出的文字还见于另外至少 {count} 篇文章或资料。",
        "Further texts that hold the marked passages: at least {count}.",
    ),
    "key_common": Label("多篇共有，不计入", "Common, not counted"),
    "key_template": Label("题目等，不计入", "Template, not counted"),
    "key_furniture": Label("参考文献、页眉等，不计入", "References and headers, not counted"),
    "key_same": Label("相同的文字", "Same wording"),
    "key_changed": Label("其中不同之处", "Differences within it"),
    "found_in_other": Label("{share} 见于对方", "{share} found in the other text"),
    "previous": Label("上一处", "Previous"),
    "next": Label("下一处", "Next"),
    "position": Label("第 {number} 处，共 {count} 处", "Passage {number} of {count}"),
    "pair_hint": Label(
        "点击标出的文字，另一侧会跳到对应位置。", "Click a passage to bring its match alongside."
    ),
    "needs_script": Label(
        "对照阅读和单篇页面需要浏览器启用 JavaScript。",
        "The side-by-side view and each essay's page need JavaScript.",
    ),
}
