"""The token, and the page's logins that stand in for it."""

import hmac
import secrets
import time

from wenheng.service.database import Database

SESSION_SECONDS = 14 * 24 * 3600


class Sessions:
    # A session is stored as a digest under the token, so a new token ends them all.
    def __init__(self, database: Database, token: str) -> None:
        self._database = database
        self._token = token.encode()
        # Cookies ignore ports, so services on one host need names of their own.
        self.cookie_name = f"wenheng_{self._digest('cookie', str(database.path.resolve()))[:8]}"

    def is_token(self, offered: str) -> bool:
        return hmac.compare_digest(offered.strip().encode(errors="replace"), self._token)

    def open(self) -> str:
        session, now = secrets.token_urlsafe(32), time.time()
        with self._database.write() as transaction:
            transaction.execute("DELETE FROM sessions WHERE expires < ?", [now])
            transaction.execute(
                "INSERT INTO sessions VALUES (?, ?)",
                (self._digest("session", session), now + SESSION_SECONDS),
            )
        return session

    def is_open(self, session: str) -> bool:
        query = "SELECT 1 FROM sessions WHERE digest = ? AND expires > ?"
        return bool(self._database.value(query, (self._digest("session", session), time.time())))

    def close(self, session: str) -> None:
        digest = self._digest("session", session)
        self._database.execute("DELETE FROM sessions WHERE digest = ?", [digest])

    def csrf_token(self, session: str) -> str:
        """What the page sends with each change. No other site can read it."""
        return self._digest("csrf", session)

    def is_csrf_token(self, session: str, offered: str) -> bool:
        return hmac.compare_digest(offered.encode(), self.csrf_token(session).encode())

    def _digest(self, purpose: str, value: str) -> str:
        message = f"{purpose} {value}".encode(errors="replace")
        return hmac.digest(self._token, message, "sha256").hex()
