"""What must hold before a service listens beyond this machine."""

import ipaddress

from wenheng.core.errors import InputError
from wenheng.core.messages import tr
from wenheng.service.folder import TOKEN_VARIABLE

# A shorter token could be guessed by anyone who can reach the port.
SHORTEST_PUBLIC_TOKEN = 16


def check_exposure(host: str, token: str) -> None:
    if len(token) < SHORTEST_PUBLIC_TOKEN and not ipaddress.ip_address(host).is_loopback:
        raise InputError(
            tr(
                "beyond loopback, {variable} needs at least {count} characters",
                variable=TOKEN_VARIABLE,
                count=SHORTEST_PUBLIC_TOKEN,
            )
        )
