"""Who may use the app: the holder of the address that it opened or printed.

There is no cookie, since a browser would send it to every other port of this machine too.
"""

import hmac
import secrets

from fastapi import Request, Response

from wenheng.core.messages import tr
from wenheng.web.guard import is_cross_site, refusal

FILE_BYTES = 2 << 30
REQUEST_BYTES = 1 << 20


class KeyAccess:
    def __init__(self) -> None:
        self.key = secrets.token_urlsafe(24)

    def byte_limit(self, request: Request) -> int:
        return FILE_BYTES if request.method == "PUT" else REQUEST_BYTES

    def refuse(self, request: Request) -> Response | None:
        path = request.scope["path"]
        # Static files are everyone's. A result's own address cannot be guessed.
        if path.startswith(("/static/", "/results/")):
            return None
        if path == "/":
            allowed = self._is_key(request.query_params.get("key", ""))
        else:
            offered = request.headers.get("x-csrf-token", "")
            allowed = self._is_key(offered) and not is_cross_site(request)
        if allowed:
            return None
        return refusal(403, tr("Open the whole address that wenheng showed when it last started."))

    def _is_key(self, offered: str) -> bool:
        return hmac.compare_digest(offered.encode(errors="replace"), self.key.encode())
