"""`wenheng app`."""

from typing import Annotated

import typer

from wenheng.cli.console import say
from wenheng.core.messages import tr


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only show the address.")
    ] = False,
) -> None:
    """Open a page in the browser: drop files there, pick a task, and get a report and a workbook.

    It is for this user on this machine alone, and keeps no file once it ends.

    Example: wenheng app --port 8000
    """
    from wenheng.app.server import serve

    def announce(address: str) -> None:
        say(tr("If no page opens, copy this address into a browser: {address}", address=address))
        say(tr("Keep this window open while you work. Ctrl+C ends wenheng."))

    serve(port, announce, browser=not no_browser)
