"""The private folder that holds the user's files while the app runs, and the processes in it."""

import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wenheng.app import janitor
from wenheng.core.errors import InputError, NotFoundError

# A dropped file that is named like a module must not be imported, hence -P.
_PYTHON = (sys.executable, "-P", "-m")
# Out of reach of Ctrl-C, and of a terminal that is closed.
if sys.platform == "win32":
    _APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NO_WINDOW}
else:
    _APART: dict[str, Any] = {"start_new_session": True}


class PrivateFolder:
    """Holds piles, which are what the user dropped at one time, and a folder for each job."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="wenheng-app-")).resolve()
        self._folders: dict[str, Path] = {}
        self._janitor = _python([janitor.__name__, str(self.path)], {}, stdin=subprocess.PIPE)

    def close(self) -> None:
        self._janitor.communicate()

    def new_folder(self) -> Path:
        """Its name cannot be guessed, and so can serve as the key to what it holds."""
        folder = self.path / secrets.token_hex(16)
        folder.mkdir()
        self._folders[folder.name] = folder
        return folder

    def folder(self, name: str) -> Path:
        if name not in self._folders:
            raise NotFoundError("These files are gone. Drop them again.")
        return self._folders[name]

    def place(self, pile: str, name: str) -> Path:
        """Where a dropped file goes. Its name includes any folders that were dropped with it."""
        folder = self.folder(pile)
        path = Path(os.path.normpath(folder / name))
        if "\0" in name or folder not in path.parents:
            raise InputError("{name!r:.80} is not a file's name", name=name)
        return path

    def start(
        self, arguments: Sequence[str], folder: Path, variables: Mapping[str, str]
    ) -> "subprocess.Popen[bytes]":
        """Start a command. Its temporary files stay in here too, and it ends with the app."""
        process = _python(
            ["wenheng", *arguments],
            {**variables, "TMPDIR": str(self.path)},
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        assert self._janitor.stdin
        self._janitor.stdin.write(b"%d\n" % process.pid)
        self._janitor.stdin.flush()
        return process


def _python(
    arguments: Sequence[str], variables: Mapping[str, str], **streams: Any
) -> "subprocess.Popen[bytes]":
    same_modules = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    return subprocess.Popen(
        [*_PYTHON, *arguments],
        env={**os.environ, **same_modules, **variables},
        stdout=subprocess.DEVNULL,
        **streams,
        **_APART,
    )
