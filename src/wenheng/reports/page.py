"""A report as one HTML file, which needs no network and runs no script but its own."""

import base64
import hashlib
import re
from importlib.resources import files

from wenheng import __version__
from wenheng.core.atomic import StrPath, replacing
from wenheng.core.errors import WenhengError
from wenheng.core.foreign_errors import os_reason
from wenheng.core.messages import tr
from wenheng.core.templates import load_templates
from wenheng.reports.report import InputsRead, Report

# UTF-8 cannot hold a lone surrogate, and a browser drops a NUL.
_UNSHOWABLE = re.compile("[\0\ud800-\udfff]")
_SCRIPT_MESSAGE = re.compile(r'\btr\("([^"]+)"')
_TEMPLATES = load_templates("wenheng.reports")


def render(report: Report, inputs: InputsRead | None = None, where_rest: str = "") -> str:
    """`where_rest` follows each list that is cut short, and says where to find all of it."""
    script = files("wenheng.reports").joinpath("templates", report.script).read_text("utf-8")
    return _TEMPLATES.get_template(report.template).render(
        report=report,
        inputs=inputs or InputsRead(),
        where_rest=where_rest,
        version=__version__,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        script_messages={message: tr(message) for message in _SCRIPT_MESSAGE.findall(script)},
        **report.page(),
    )


def write_page(path: StrPath, html: str) -> None:
    """Write a report atomically."""
    try:
        with replacing(path) as draft:
            draft.write_text(_UNSHOWABLE.sub("\ufffd", html), encoding="utf-8", newline="")
    except OSError as error:
        raise WenhengError(
            "cannot write {path}: {reason}",
            path=path,
            reason=os_reason(error),
        ) from error
