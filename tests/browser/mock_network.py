"""`gravida` on a mock network: it binds only to loopback, reaches nothing else, and logs what it asks."""

import socket
import sys
from types import SimpleNamespace

import psutil
from streamlit import net_util

from gravida_cli.main import main

# The addresses are from the blocks that are kept for documentation.
INTERFACES = {"lo": "127.0.0.1", "wifi": "192.0.2.7", "unplugged": "198.51.100.7"}


def note(event):
    print(f"ASKED {event}", file=sys.stderr, flush=True)


def bind_to_loopback(self, address, bind=socket.socket.bind):
    note(f"bind {address[0]}")
    bind(self, ("127.0.0.1", address[1]))


def refuse_other_hosts(event, details):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        host = details[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = details[0]
    else:
        return
    if host != "127.0.0.1":
        note(f"{event} {host}")
        raise OSError("The mock network has only loopback.")


def mock_the_network():
    sys.addaudithook(refuse_other_hosts)
    socket.socket.bind = bind_to_loopback
    socket.gethostname = lambda: "Lectern"
    net_util.get_external_ip = lambda: note("external address")
    net_util.get_internal_ip = lambda: note("internal address")
    psutil.net_if_stats = lambda: {name: SimpleNamespace(isup=name != "unplugged") for name in INTERFACES}
    psutil.net_if_addrs = lambda: {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in INTERFACES.items()
    }


if __name__ == "__main__":
    mock_the_network()
    sys.exit(main())
