"""The part that a word can play in a keyword, and how well it plays it."""

import numpy as np

# Roles below NOUN are never in a keyword, unless a negation or a hyphen binds them into one.
WALL = 0  # Ends a phrase: punctuation, addresses, function words and light verbs.
STOPPED = 1  # The user's stop words.
GAP = 2  # White space.
AMOUNT = 3  # Numbers, dates and their units.
NEGATION = 4
LINK = 5  # May stand between a negation and what it denies: 不[太]好吃, not [very] good.

NOUN = 6
ACTION = 7  # Both noun and verb: 管理.
VERB = 8
ADJECTIVE = 9
ADVERB = 10
NAME = 11
PLACE = 12
NEW_WORD = 13  # One that the lexicon lacks: a guessed name, or a learned word.
IDIOM = 14  # Also a stray run that the segmenter took for a word: 我定.
CHARACTER = 15  # A noun of one character: 饼.
PARTICLE = 16  # Any other single character. It means something only within a phrase.
GENERAL = 17  # Fits any subject: 问题, 研究, "approach".
NEGATED = 18
QUOTED = 19  # A short title or coinage in 《》 or “”.
USER_TERM = 20
SURNAME = 21
STATE = 22  # An adjective, or an uncommon verb, of one character: 慢, 洒.
VERDICT = 23  # What a clause ends by saying of its subject: 隔音[差], 早餐[不好].
DEGREE = 24  # May stand between the two, or be part of a term: 比较, 超级.
LIGHT_VERB = 25  # Says little, except in a term: 使用寿命, 液晶显示.
DURATION = 26  # A wait: 两个小时.

# Roles from TERM on are of words in Latin script. There is no tagger: lists and endings decide.
TERM = 27
PLURAL = 28
PROPER = 29
GERUND = 30
MODIFIER = 31
VAGUE_MODIFIER = 32  # "new", "various"
PARTICIPLE = 33
BARE_VERB = 34
ADVERB_OR_NAME = 35  # "Easily", "Sicily"
PHRASE_END = 36  # "lot"

ROLE_COUNT = 37

ALONE, FIRST, INNER, LAST = range(4)
# How fit a word is to be a keyword alone, and to start, continue and end a phrase. 0 forbids it.
_FITNESS = {
    NOUN: (1.0, 1.0, 1.0, 1.0),
    ACTION: (0.8, 0.85, 1.0, 0.85),
    VERB: (0.55, 0.55, 0.6, 0.55),
    ADJECTIVE: (0.55, 0.65, 0.7, 0.35),
    ADVERB: (0.2, 0.4, 0.5, 0.2),
    NAME: (1.25, 0.7, 0.6, 0.7),
    PLACE: (1.35, 0.75, 0.6, 0.7),
    NEW_WORD: (1.25, 0.85, 0.85, 0.85),
    IDIOM: (0.5, 0.5, 0.5, 0.5),
    CHARACTER: (0.4, 0.6, 0.8, 0.7),
    PARTICLE: (0.0, 0.4, 0.6, 0.35),
    GENERAL: (0.3, 0.45, 0.7, 0.6),
    NEGATED: (0.8, 0.5, 0.5, 0.4),
    QUOTED: (1.3, 0.5, 0.4, 0.4),
    USER_TERM: (1.3, 0.8, 0.8, 0.8),
    SURNAME: (0.0, 0.6, 0.5, 0.3),
    STATE: (0.5, 0.5, 0.7, 0.5),
    VERDICT: (0.55, 0.0, 0.0, 1.0),
    DEGREE: (0.1, 0.45, 0.7, 0.4),
    LIGHT_VERB: (0.1, 0.25, 0.3, 0.3),
    DURATION: (0.65, 0.0, 0.0, 0.0),
    TERM: (1.0, 1.0, 1.0, 1.0),
    PLURAL: (1.0, 0.0, 0.0, 1.0),
    PROPER: (1.2, 1.0, 1.0, 1.0),
    GERUND: (0.5, 0.7, 0.8, 0.85),
    MODIFIER: (0.35, 1.0, 1.0, 0.0),
    VAGUE_MODIFIER: (0.2, 0.4, 0.4, 0.0),
    PARTICIPLE: (0.2, 0.6, 0.0, 0.0),
    BARE_VERB: (0.15, 0.1, 0.0, 0.1),
    PHRASE_END: (0.0, 0.0, 0.0, 0.5),
    ADVERB_OR_NAME: (0.0, 0.0, 0.0, 0.0),
}
FITNESS = np.array([_FITNESS.get(role, (0, 0, 0, 0)) for role in range(ROLE_COUNT)], np.float32)
STANDS_ALONE = FITNESS[:, ALONE] > 0
