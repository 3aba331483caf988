"""Finding the end of a piece that is not Han: a word, a number, an address or an emoji.

Each scan reads `folded[start:limit]`. Chinese punctuation folds to ASCII, so a scan that must tell
`，` from `,` looks at `typed` as well.
"""

from numpy import uintp

from wenheng.core.arrays import Array
from wenheng.core.jit import step
from wenheng.text.characters import ALPHANUMERIC, DIGIT, EMOJI, LETTER, MARK


def _packed(*words: str) -> tuple[int, ...]:
    """Short ASCII words as the integers that `pack` makes of them."""
    return tuple(int.from_bytes(word.encode()) for word in words)


DOT, COMMA, HYPHEN, PLUS, HASH, PERCENT, AT = b".,-+#%@"
APOSTROPHE, AMPERSAND, UNDERSCORE, COLON, SLASH, OPEN, CLOSE = b"'&_:/()"
BLANK, CARRIAGE_RETURN, LINE_FEED = b" \r\n"
NET, WWW = _packed("net", "www")
SCHEMES = _packed("http", "https", "ftp")
# A dot joins these to the word before it. Any other word may start a sentence typed with no space.
DOT_SUFFIXES = _packed("net", "js", "py", "io", "com", "org", "cn", "edu", "gov")
URL_STOPS = tuple(b'"<>\\^`{|}')
# These may stand inside a URL, but at its end they belong to the sentence.
SENTENCE_MARKS = tuple(b".,;:!?'*[](")
ZERO_WIDTH_JOINER = 0x200D
# RFC 5321's limit. It also keeps the search for an @ from going quadratic.
MAX_MAILBOX = 64


@step
def pack(folded: Array, start: int, end: int) -> int:
    """Up to seven ASCII characters as one integer; 0 for anything else."""
    if end - start > 7:
        return 0
    value = 0
    for position in range(start, end):
        if folded[position] > 127:
            return 0
        value = value << 8 | int(folded[position])
    return value


@step
def is_among(value: int, choices: tuple[int, ...]) -> bool:
    found = False
    for choice in choices:
        found |= value == choice
    return found


@step
def scan_run(classes: Array, start: int, limit: int, mask: int) -> tuple[int, int]:
    """The end of the run of characters whose class is in `mask`, and the classes met."""
    met = 0
    while start < limit and classes[uintp(start)] & mask:
        met |= int(classes[uintp(start)])
        start += 1
    return start, met


@step
def scan_word(
    typed: Array, folded: Array, classes: Array, start: int, limit: int
) -> tuple[int, int]:
    """The end of a word or number, with the marks inside it, and the classes that it holds."""
    in_word = ALPHANUMERIC | MARK
    end, met = scan_run(classes, start, limit, in_word)
    part = start
    while end + 1 < limit and classes[end + 1] & ALPHANUMERIC:
        mark = int(folded[end])
        if mark <= 32 or mark > UNDERSCORE:
            break
        after, met_after = scan_run(classes, end + 1, limit, in_word)
        before_size, after_size = end - part, after - end - 1
        digits = classes[end - 1] & classes[end + 1] & DIGIT != 0
        letters = classes[end - 1] & classes[end + 1] & LETTER != 0
        if mark == DOT:  # 12.5, v2.10.3, U.S.A, Node.js
            joins = digits or (letters and before_size == 1 and after_size == 1)
            joins = joins or is_among(pack(folded, end + 1, after), DOT_SUFFIXES)
        elif mark == COMMA:  # 1,250, but not the clauses of 第1，250人
            joins = digits and met == DIGIT and before_size <= 3
            joins = joins and scan_run(classes, end + 1, limit, DIGIT)[0] == end + 4
            joins = joins and (typed[end] == COMMA) == (typed[end - 1] < 128)
        elif mark == HYPHEN:  # KX-AB200, e-mail, Wi-Fi, but not well-known or 3-5
            short = letters and (before_size == 1 or max(before_size, after_size) == 2)
            joins = met & LETTER != 0 and ((met | met_after) & DIGIT != 0 or short)
        elif mark == AMPERSAND:  # AT&T, R&D
            joins = letters and max(before_size, after_size) <= 2
        else:
            joins = mark == UNDERSCORE or (mark == APOSTROPHE and letters)
        if not joins:
            break
        part, end = end + 1, after
        met |= met_after

    if end < limit:
        if classes[end - 1] == DIGIT:
            end += int(folded[end] == PERCENT)
        elif folded[end] == HASH:  # C#, but not the end of a #hashtag#
            end += int(end - start == 1)
        elif end + 1 < limit and folded[end] == PLUS and folded[end + 1] == PLUS:
            end += 2
    return end, met


@step
def is_dot_net(folded: Array, classes: Array, start: int, limit: int) -> bool:
    """Whether the dot at `start` begins `.NET`, the one name that starts with a dot."""
    end = scan_run(classes, start + 1, min(limit, start + 5), ALPHANUMERIC)[0]
    return pack(folded, start + 1, end) == NET


@step
def scan_url(typed: Array, folded: Array, start: int, word_end: int, limit: int) -> int:
    """The end of the URL whose first word ends at `word_end`; else `start`."""
    word = pack(folded, start, word_end)
    if is_among(word, SCHEMES) and word_end + 3 < limit and folded[word_end] == COLON:
        body = word_end + 3
        if folded[word_end + 1] != SLASH or folded[word_end + 2] != SLASH:
            return start
    elif word == WWW and folded[word_end] == DOT:
        body = word_end + 1
    else:
        return start
    # A URL typed in full width goes on in full width; an ASCII one ends at Chinese punctuation.
    narrow = typed[start] < 128
    end = position = body
    depth = 0
    while position < limit and 32 < folded[position] < 127 and (typed[position] < 128) == narrow:
        character = int(folded[position])
        depth += int(character == OPEN) - int(character == CLOSE)
        if depth < 0 or is_among(character, URL_STOPS):
            break
        position += 1
        if not is_among(character, SENTENCE_MARKS):
            end = position
    return end if end > body else start


@step
def scan_email(folded: Array, classes: Array, start: int, limit: int) -> int:
    """The end of the e-mail address at `start`; else `start`."""
    at = start
    while at < min(limit, start + MAX_MAILBOX) and (
        classes[at] & ALPHANUMERIC or is_among(int(folded[at]), (DOT, UNDERSCORE, HYPHEN, PLUS))
    ):
        at += 1
    if at == limit or folded[at] != AT:
        return start
    end = start
    position = at
    dotted = False
    while position == at or (position < limit and is_among(int(folded[position]), (DOT, HYPHEN))):
        label_end = scan_run(classes, position + 1, limit, ALPHANUMERIC)[0]
        if label_end == position + 1:
            break
        dotted |= folded[position] == DOT
        if dotted and classes[label_end - 1] == LETTER:
            end = label_end
        position = label_end
    return end


@step
def scan_address(typed: Array, folded: Array, classes: Array, start: int, limit: int) -> int:
    """The end of the URL or e-mail address at `start`; else `start`."""
    word_end = scan_run(classes, start, min(limit, start + MAX_MAILBOX), ALPHANUMERIC)[0]
    if word_end == limit or not 32 < folded[word_end] <= UNDERSCORE:
        return start
    end = scan_url(typed, folded, start, word_end, limit)
    return end if end > start else scan_email(folded, classes, start, limit)


@step
def scan_emoji(folded: Array, classes: Array, start: int, limit: int) -> int:
    """The end of one emoji as it is drawn: with its skin tone, joined parts or flag letters."""
    end = start + 1
    if end < limit and 0x1F1E6 <= folded[start] <= 0x1F1FF and 0x1F1E6 <= folded[end] <= 0x1F1FF:
        return end + 1
    while end < limit:
        character = folded[end]
        if classes[end] == MARK or 0x1F3FB <= character <= 0x1F3FF or character >> 7 == 0x1C00:
            end += 1  # A variation selector, a skin tone, or a tag letter from U+E0000.
        elif character == ZERO_WIDTH_JOINER and end + 1 < limit and classes[end + 1] == EMOJI:
            end += 2
        else:
            break
    return end
