"""Words that carry grammar and no subject. A negation is never one of them."""

from collections.abc import Callable, Mapping

from wenheng.text.language.negations import NEGATING_CHARACTERS, NOT_NEGATIONS
from wenheng.text.language.script import word_list

# The closed classes of English. Published stop lists also hold "computer", "research" and "ai".
ENGLISH_FUNCTION_WORDS = word_list("""
    a an the this that these those each every either both all any some such other another
    i me my myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves
    who whom whose which what whatever whichever whoever when whenever where wherever why how
    am is are was were be been being have has had having do does did doing
    can could may might must shall should will would
    i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd
    she'll it's they're they've they'd they'll that's there's here's what's who's let's
    about above across after against along among amongst around as at before behind below beneath
    beside besides between beyond by despite down during for from in inside into of off on onto out
    over per since than through throughout to toward towards under until up upon via with within
    and or but so yet if because although though while whereas whether unless
    also too very just only then there here thus hence therefore however moreover furthermore
    again already even ever still quite rather more most much many several etc
""")

# Conjunctions, adverbs, interjections, locatives, prepositions, pronouns and particles.
_FUNCTION_CLASSES = ("c", "d", "e", "f", "k", "o", "p", "r", "u", "y", "zg")
# Function words that jieba tags as something else.
_ALSO_FUNCTION = word_list("""
    是 有 要 会 能 让 使 到 来 去 个 些 当 像 即 可 乃 一个 一些 一种 许多 多少 所有 还有 有关
    例如 比如 譬如 诸如 作为 在于 来自 直到 截至 使得 加以 大家 人们 时候 一方面
    前者 后者 两者 已经 正在 非常
""")
# A word that the lexicon lacks is most likely two words if it holds one of these.
FUNCTION_CHARACTERS = (
    "的了是我你他她它就也都要去得很太还又在和把被给让吗呢吧啊这那有才却再已将以与及而于"
)
# So is one that opens or ends with one of these alone: 更高, 能吃, 带着.
PHRASE_OPENINGS, PHRASE_ENDINGS = "更最较挺蛮能会想只并各另每某等", "着过们啦么"
# A word that starts with one of these begins to say something else: 没有发票[很]麻烦.
CLAUSE_STARTS = "很太挺真就也都还但却又而才不"
# A function word between a subject and its verdict starts with one of these: 隔音[实在][太]差.
ADVERB_STARTS = CLAUSE_STARTS + "非特十实有全已简确越总相"
# Or it ends with one of these: 这么, 一直. The last three may stand beside it: 做[得]很差.
ADVERB_ENDS, BESIDE_ADVERB = "么直", "得的是"
# Adjectives that are adverbs before another: 味道[好]差.
INTENSIFIERS = "真好"
DEGREE_WORDS = word_list("比较 超级 超 偏 略 稍 巨 特 较 稍微 极其 根本 完全")
# Before a verb or an adjective of one character, these make an adjective: 太慢, 好吃, 难用.
BEFORE_ADJECTIVE, BEFORE_VERB = "太很不", "好难"


def chinese_function_words(classes: Mapping[str, str], fold: Callable[[str], str]) -> set[str]:
    """The true function words of stopwordsiso's list, given each lexicon word's class."""
    from stopwordsiso import stopwords

    listed = {fold(word) for word in stopwords("zh")}
    chosen = {
        word
        for word in listed
        if classes.get(word, "").startswith(_FUNCTION_CLASSES)
        and set(word).isdisjoint(NEGATING_CHARACTERS)
    }
    return (chosen | _ALSO_FUNCTION | NOT_NEGATIONS) & classes.keys()
