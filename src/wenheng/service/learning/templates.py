"""The wording that a source puts around its items, such as 阅读全文 or "appeared first on".

It makes a source's items look more alike than any subject does. A model that learned from it would
take the whole source for one kind of text, and give all of it one answer.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from wenheng.service.database import AMONG, Database

# A template is in this share of a source's latest texts, and in at least so many.
LEAST_SHARE, LEAST_TEXTS = 0.3, 5
SAMPLED_TEXTS = 100
# It is found as overlapping runs of so many tokens.
_RUN = 3
_TOKEN = re.compile(r"[A-Za-z]+|\d+|\S|\n")
_SITE = re.compile(r"^\w+://[^/]*")
_ANY_NUMBER = "0"

_Tokens = tuple[str, ...]


def without_templates(texts: Sequence[str], templates: str) -> Sequence[str]:
    """A text that is nothing else stays whole."""
    if not templates:
        return texts
    pattern = re.compile(templates)
    return [pattern.sub("\n", f"\n{text}\n").strip() or text for text in texts]


def find_templates(database: Database, recent: Mapping[str, int]) -> str:
    """A regular expression, or "" for none. `recent` is from `Items.recent`.

    Each linked site counts as a source too, since one source may relay many.
    """
    query = f"SELECT json_group_array(json_array(seq, source, url)) FROM items WHERE seq {AMONG}"
    rows = json.loads(database.value(query, [json.dumps([*recent.values()])]))
    texts, by_source = {seq: text for text, seq in recent.items()}, defaultdict(list)
    for seq, source, url in sorted(rows, reverse=True):
        for key in {source, *_SITE.findall(url)}:
            by_source[key].append(texts[seq])
    found = {each for group in by_source.values() for each in _templates(group[:SAMPLED_TEXTS])}
    longest_first = sorted(found, key=lambda tokens: (-len(tokens), tokens))
    return "|".join(map(_pattern, longest_first))


def _templates(texts: Sequence[str]) -> Iterator[_Tokens]:
    """Each has a mark or the end of a line in it. A bare phrase may be what the source is about."""
    least = max(LEAST_TEXTS, LEAST_SHARE * len(texts))
    if len(texts) < least:
        return
    tokenized = list(map(_tokens, texts))
    counts = Counter(run for tokens in tokenized for run in set(_runs(tokens)))
    stretches: Counter[_Tokens] = Counter()
    for tokens in tokenized:
        start = 0
        for is_shared, runs in groupby(counts[run] >= least for run in _runs(tokens)):
            end = start + len(list(runs))
            if is_shared:
                stretches[tokens[start : end + _RUN - 1]] += 1
            start = end
    for tokens, count in stretches.items():
        if count > 1 and not all(map(str.isalnum, tokens)):
            yield tokens


def _tokens(text: str) -> _Tokens:
    tokens = _TOKEN.findall(f"\n{text}\n")
    return tuple(_ANY_NUMBER if token.isdecimal() else token for token in tokens)


def _runs(tokens: _Tokens) -> Iterator[_Tokens]:
    return zip(*(tokens[start:] for start in range(_RUN)), strict=False)


def _pattern(tokens: _Tokens) -> str:
    parts = (r"\d{1,20}+" if each == _ANY_NUMBER else re.escape(each) for each in tokens)
    return r"[^\S\n]*+".join(parts)
