"""What every report shares: the templates, the two languages, and writing the file."""

import re
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from wenheng import __version__
from wenheng.core.atomic import StrPath, replacing
from wenheng.core.errors import WenhengError, check_choice
from wenheng.text.language.script import is_chinese

LANGUAGES = ("zh", "en")
# UTF-8 cannot hold a lone surrogate, and a browser drops a NUL.
_UNSHOWABLE = re.compile("[\0\ud800-\udfff]")


class Label(NamedTuple):
    """A piece of a report's own wording. It may have `{fields}` for the template to format."""

    zh: str
    en: str


_TEMPLATES = Environment(
    loader=PackageLoader("wenheng.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"thousands": "{:,}".format, "percent": "{:.1%}".format}
_SHARED_LABELS = {"made_by": Label("由文衡 wenheng {version} 生成", "Made by wenheng {version}")}


def render(template: str, labels: Mapping[str, Label], language: str, /, **values: Any) -> str:
    """Fill a template that extends `base.html`. It finds each label as `t.name`.

    Every report needs the label "title". All values are escaped.
    """
    t = SimpleNamespace(**wording({**_SHARED_LABELS, **labels}, language))
    page = _TEMPLATES.get_template(template)
    return page.render(t=t, language=language, version=__version__, **values)


def wording(labels: Mapping[str, Label], language: str) -> dict[str, str]:
    check_choice("language", language, LANGUAGES)
    return {name: getattr(label, language) for name, label in labels.items()}


def write_page(path: StrPath, html: str) -> None:
    """Write a report atomically."""
    try:
        with replacing(path) as draft:
            draft.write_text(_UNSHOWABLE.sub("\ufffd", html), encoding="utf-8", newline="")
    except OSError as error:
        raise WenhengError(f"cannot write {path}: {error.strerror}") from error


def language_of(texts: Sequence[str]) -> str:
    """The language to write a report on these texts in, where the user names none."""
    return "zh" if is_chinese(texts) else "en"
