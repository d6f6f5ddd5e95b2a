"""Makes a process refuse every connection and name lookup that is not for this machine's loopback."""

import sys

LOOPBACK = (None, "127.0.0.1", "localhost", "::1")


def check(event, arguments):
    host = None
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    if host not in LOOPBACK:
        raise RuntimeError(f"a test tried to reach {host}")


def refuse_other_hosts():
    sys.addaudithook(check)
