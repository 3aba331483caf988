"""The role of a Latin word, from its spelling: by lists of common words, then by its ending."""

import re
import unicodedata
from functools import cache

from wenheng.keywords.candidates import roles
from wenheng.text.language import numbers
from wenheng.text.language.function_words import ENGLISH_FUNCTION_WORDS
from wenheng.text.language.negations import ENGLISH_LINKS, ENGLISH_NEGATIONS

# Verbs that are seldom nouns. Their regular forms are derived.
_VERBS = """
    accept achieve add adopt affect agree allow analyse analyze announce appear apply argue arise
    arrive ask assess assume avoid become begin believe bring build buy calculate carry cause choose
    combine come compare comprise conclude conduct confirm consider consist construct contain
    continue contribute create decide define deliver demonstrate depend derive describe determine
    develop discover discuss eat eliminate emerge employ enable encourage enhance enjoy ensure
    establish evaluate examine exceed exhibit exist expect explain explore extend facilitate fail
    feel find follow formulate generate get give go grow happen help identify illustrate implement
    imply improve include incorporate increase indicate introduce investigate involve keep know let
    like look lose love make maintain maximize mean meet minimize need observe obtain occur offer
    outperform overcome perform permit possess prefer present prevent produce propose prove provide
    put raise reach receive recommend reduce reflect rely remain replace represent require reveal
    satisfy say see seek seem sell send serve show solve specify spend suggest summarize take talk
    tell tend think try understand unveil use utilize verify visit wait want warn write yield
"""
_LISTS = {
    roles.BARE_VERB: """
        ate became began begun bought brought built came chose chosen drew drawn fell felt found
        gave given gone got gotten grew grown held kept knew known led lost made meant met paid ran
        rose said sat saw seen sent shown sold spent stood taken thought told took understood went
        won written wrote based called according regarding concerning leads
    """,
    roles.WALL: """
        almost always often sometimes now ago soon later else
        instead together away enough less least few lots perhaps maybe indeed otherwise
        thereby whereby herein namely respectively due able unable whole own same like unlike near
        something anything everything someone anyone everyone ones please thanks yes oh ok okay e.g
        i.e eg ie et al vs mr mrs ms dr pm
    """,
    roles.VAGUE_MODIFIER: """
        new novel various different certain particular specific general recent previous current next
        last early main major important significant possible available appropriate suitable useful
        typical usual common simple easy good better best great bad big little similar additional
        further corresponding existing resulting underlying overall entire actual likely necessary
        sufficient interesting effective efficient higher lower larger smaller greater latest former
        latter numerous considerable relevant original key basic
    """,
    roles.MODIFIER: """
        high low large small long short wide deep fast slow hard soft strong weak hot cold fresh
        cheap rude poor old young full free robust accurate complete discrete finite dense sparse
        linear nonlinear nuclear solar molecular cellular regular popular friendly daily weekly
        monthly modern fuzzy noisy dirty tasty clean bright quiet comfortable back
    """,
    roles.GENERAL: """
        approach approaches method methods result results problem problems study studies work way
        ways case cases example examples number numbers kind kinds type types set part parts thing
        things time times people issue issues aspect aspects term terms order fact effect effects
        purpose goal aim role basis range variety amount level levels form point technique
        techniques application applications experiments findings conclusion conclusions advantage
        advantages addition respect context idea need report day place end
        paper article author authors
    """,
    # Nouns only at the end of a phrase: oil well, parking lot.
    roles.PHRASE_END: "well lot",
    # Nouns with the ending of an adverb, an adjective, a participle or a plural.
    roles.TERM: """
        supply family assembly anomaly monopoly italy ally rally butterfly jelly reply signal animal
        hospital capital journal material terminal interval portal proposal retrieval approval
        arrival removal festival metal crystal rival trial goal deal meal rental potential tutorial
        individual professional official criminal chemical logic music traffic topic clinic fabric
        metric heuristic characteristic republic pandemic epidemic arithmetic plastic drive archive
        objective initiative executive alternative derivative perspective incentive table cable
        variable vegetable speed seed feed breed string spring thing king ring morning evening
        building learning training computing engineering processing programming marketing
        manufacturing modeling modelling mining scheduling planning testing clustering beijing
        nanjing chongqing boeing news series species sales systems communications operations
        materials sports
    """,
}
_ENDINGS = {
    re.compile(r".(al|ous|ive|ate|nt|ed|ing|ful|[ai]b)ly$"): roles.WALL,
    re.compile(r".{3}ly$"): roles.ADVERB_OR_NAME,
    re.compile(r".{2}ed$"): roles.PARTICIPLE,
    re.compile(r".{2}ing$"): roles.GERUND,
    re.compile(r".{3}(al|ic|ive|ous|[ai]ble|ful|less)$"): roles.MODIFIER,
    re.compile(r"..[^sui'](?<!ic)s$"): roles.PLURAL,
}
# 100mg, 2nd and 1990s, but not 5G, 3D or 12306.cn.
_MEASUREMENT = re.compile(r"\d(?![gdk]$)[\d.,]*[a-zμ]{0,4}\d?%?|[\d\W_]*")
# Names whatever their place in the sentence: iPhone, MacBook, Kelly.
_NAME = re.compile(r".+[A-Z].*|[A-Z]..ly")


def spelled_role(typed: str) -> int:
    """The role of one piece, as it was typed."""
    word = unicodedata.normalize("NFKC", typed).lower().replace("’", "'")
    if _MEASUREMENT.fullmatch(word):
        return roles.AMOUNT
    listed = _listed_roles().get(word)
    if typed.isupper() and len(word) > 1 and (listed is None or word in ("us", "it", "who")):
        return roles.PROPER
    if listed is not None:
        return listed
    if len(word) == 1 and word.isascii():
        return roles.PARTICLE
    if _NAME.fullmatch(typed):
        return roles.PROPER
    return next((role for ending, role in _ENDINGS.items() if ending.search(word)), roles.TERM)


@cache
def _listed_roles() -> dict[str, int]:
    listed = {form: roles.BARE_VERB for verb in _VERBS.split() for form in _forms(verb)}
    calendar = numbers.ENGLISH_MONTHS | numbers.ENGLISH_WEEKDAYS
    listed |= dict.fromkeys(numbers.ENGLISH_AMOUNTS | calendar, roles.AMOUNT)
    listed |= dict.fromkeys(ENGLISH_FUNCTION_WORDS | numbers.ENGLISH_RELATIVE_DATES, roles.WALL)
    listed |= dict.fromkeys(numbers.DURATIONS, roles.DURATION)
    listed |= dict.fromkeys(ENGLISH_LINKS, roles.LINK)
    hasty = (word.replace("'", "") for word in ENGLISH_NEGATIONS)  # "dont", "isnt"
    listed |= dict.fromkeys((*ENGLISH_NEGATIONS, *hasty), roles.NEGATION)
    return listed | {word: role for role, words in _LISTS.items() for word in words.split()}


def _forms(verb: str) -> list[str]:
    """Every spelling that a regular form could have. The impossible ones are never met."""
    stems = (verb, verb.removesuffix("e"), verb + verb[-1], re.sub("y$", "i", verb))
    return [verb, f"{verb}s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing"))]
