"""Messages in the user's language, from the one gettext catalogue in `locale/`.

A message is a whole English sentence with named fields, so that a translation can reorder them.
`scripts/update_catalogue.py` collects the messages from code, templates and pages.
"""

import gettext
import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("zh", "en")
CATALOGUE = Path(__file__).parents[1] / "locale" / "zh" / "LC_MESSAGES" / "wenheng.po"

_VARIABLES = ("WENHENG_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_spoken: ContextVar[str | None] = ContextVar("language", default=None)


def tr(message: str, /, **fields: object) -> str:
    """The message in the user's language. With no fields, its braces are left as they are."""
    # To gettext, the empty message means the catalogue's header.
    return message and _filled(_translations(language()).gettext(message), fields)


def tr_plural(one: str, several: str, count: int, /, **fields: object) -> str:
    """A message whose English depends on a number, which it can show as the field `count`."""
    return _translations(language()).ngettext(one, several, count).format(count=count, **fields)


def tr_as(context: str, message: str, /, **fields: object) -> str:
    """For a short message whose translation depends on where it stands."""
    return _filled(_translations(language()).pgettext(context, message), fields)


def tr_later(message: str) -> str:
    """Marks a constant for the catalogue. `tr` translates it where it is shown."""
    return message


def language() -> str:
    return stated_language() or "en"


def stated_language() -> str | None:
    """The language of this request or this user. None where the system names none, as in cron."""
    if spoken := _spoken.get():
        return spoken
    # Windows sets none of the variables, and has names such as "Chinese (Simplified)_China".
    name = next(filter(None, map(os.environ.get, _VARIABLES)), locale.setlocale(locale.LC_CTYPE))
    return None if name.partition(".")[0] in ("C", "POSIX") else nearest_language(name)


def nearest_language(name: str) -> str:
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Use this language within the block, in this thread or task alone."""
    token = _spoken.set(language or _spoken.get())
    try:
        yield
    finally:
        _spoken.reset(token)


@cache
def _translations(language: str) -> gettext.NullTranslations:
    return gettext.translation("wenheng", CATALOGUE.parents[2], [language], fallback=True)


def _filled(message: str, fields: dict[str, object]) -> str:
    return message.format(**fields) if fields else message
