"""The service's folder: private files, the token, and one process at a time."""

import ipaddress
import os
import secrets
import sqlite3
from pathlib import Path

from wenheng.core.errors import InputError, StoredFileError
from wenheng.core.foreign_errors import os_reason

DATABASE_NAME = "service.db"
TOKEN_VARIABLE = "WENHENG_TOKEN"
# A shorter token could be guessed by anyone who can reach the port.
SHORTEST_PUBLIC_TOKEN = 16


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            path.mkdir(0o700, parents=True, exist_ok=True)
            # SQLite's lock works on every system, and ends with the process however that ends.
            self._lock = sqlite3.connect(
                self.private("service.lock"), timeout=0, check_same_thread=False
            )
        except OSError as error:
            raise StoredFileError(
                "cannot use {path} as a folder: {reason}", path=path, reason=os_reason(error)
            ) from error
        try:
            self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            self._lock.close()
            raise StoredFileError(
                "another wenheng service is running in {path}", path=path
            ) from error

    def private(self, name: str) -> Path:
        """A file that only its owner can read, made empty if it is absent."""
        file = self.path / name
        file.touch(0o600)
        file.chmod(0o600)
        return file

    def token(self) -> str:
        """The token from the environment, or else the folder's own, made on first use."""
        token = token_from_environment()
        if not token:
            file = self.private("token")
            token = file.read_text("utf-8").strip()
            if not token:
                token = secrets.token_urlsafe(32)
                file.write_text(f"{token}\n", "utf-8")
        if not (token.isascii() and token.isprintable()):
            raise InputError("the token must be printable ASCII, since it travels in a header")
        return token

    def close(self) -> None:
        self._lock.close()


def token_from_environment() -> str:
    return os.environ.get(TOKEN_VARIABLE, "").strip()


def check_exposure(host: str, token: str) -> None:
    if len(token) < SHORTEST_PUBLIC_TOKEN and not ipaddress.ip_address(host).is_loopback:
        raise InputError(
            "beyond loopback, {variable} needs at least {count} characters",
            variable=TOKEN_VARIABLE,
            count=SHORTEST_PUBLIC_TOKEN,
        )
