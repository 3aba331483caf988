"""Reports whose charts can be saved as pictures.

Such a template extends `charted.html`, and wraps each chart in `picture` from `charts.html`.
"""

import base64
import hashlib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from wenheng.reports.page import Label, render

_LABELS = {"save_picture": Label("保存为图片", "Save as picture")}


def render_charted(
    template: str, labels: Mapping[str, Label], language: str, /, **values: Any
) -> str:
    """`render`, with the script behind the buttons. The page's policy lets no other script run."""
    script = files("wenheng.reports").joinpath("templates/pictures.js").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return render(
        template, {**_LABELS, **labels}, language, script=script, script_hash=digest, **values
    )
