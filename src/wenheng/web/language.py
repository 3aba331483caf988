"""The language of a request, and the catalogue as a page's scripts get it."""

import json
from functools import cache

from babel.messages.pofile import read_po
from fastapi import Request, Response

from wenheng.core.messages import CATALOGUE, language, nearest_language

# `messages.js` sets it.
LANGUAGE_COOKIE = "wenheng_language"


def asked_language(request: Request) -> str | None:
    """The one last chosen on the page, or else the browser's."""
    name = request.cookies.get(LANGUAGE_COOKIE) or request.headers.get("accept-language")
    return nearest_language(name) if name else None


def catalogue_script() -> Response:
    translations = json.dumps(_for_scripts() if language() == "zh" else {}, ensure_ascii=False)
    script = f'export const language = "{language()}", translations = {translations};'
    return Response(script, media_type="text/javascript")


@cache
def _for_scripts() -> dict[str, str]:
    """Keyed as gettext does. Chinese has one form for any number."""
    translations = {}
    with CATALOGUE.open("rb") as file:
        for message in read_po(file):
            if any(path.endswith(".js") for path, _ in message.locations):
                forms = (message.id, message.string)
                english, chinese = (str(f[0] if message.pluralizable and f else f) for f in forms)
                context = f"{message.context}\x04" if message.context else ""
                translations[context + english] = chinese
    return translations
