"""Starts the app, opens it in the browser, and ends it."""

import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from wenheng.app.access import KeyAccess
from wenheng.app.private_folder import PrivateFolder
from wenheng.app.routes import create_app
from wenheng.app.runner import Runner
from wenheng.web.server import bind, http_server, url_of


def serve(port: int, announce: Callable[[str], None], *, browser: bool) -> None:
    """Until the page or the terminal ends it. `announce` gets the address."""

    def stop() -> None:
        server.should_exit = True

    with (
        bind("127.0.0.1", port) as listener,
        closing(PrivateFolder()) as home,
        closing(Runner(home)) as runner,
    ):
        threading.Thread(target=runner.rehearse, daemon=True).start()
        access = KeyAccess()
        server = http_server(create_app(home, runner, access, stop))
        address = f"{url_of(listener)}/?key={access.key}"
        announce(address)
        if browser:
            # A browser that runs in the terminal does not return.
            door = _door(address, home.path)
            threading.Thread(target=webbrowser.open, args=[door], daemon=True).start()
        server.run([listener])


def _door(address: str, folder: Path) -> str:
    """Except on Windows, every user can read the browser's command line. So it gets a file."""
    if sys.platform == "win32":
        return address
    page = folder / "open.html"
    page.write_text(f'<meta http-equiv="refresh" content="0; url={address}">', encoding="utf-8")
    return page.as_uri()
