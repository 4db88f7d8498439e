"""Refuses every connection and look-up that would leave this computer, before it is made."""

import ipaddress
import sys
from contextlib import contextmanager

blocked = []
_hub_is_open = False


def is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "", "localhost")


def check(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if not is_loopback(host) and not _hub_is_open:
        blocked.append(host)
        raise PermissionError(f"Tests may not reach {host}")


def install():
    sys.addaudithook(check)


@contextmanager
def model_hub():
    """Open only while the test model is fetched: the hub redirects to hosts that change."""
    global _hub_is_open
    _hub_is_open = True
    try:
        yield
    finally:
        _hub_is_open = False
