"""Starting the dashboard: for this computer's own browser, or for a class on the local network."""

import logging
import socket
import tomllib
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from importlib.resources import files
from ipaddress import ip_address
from typing import Any

import psutil
import streamlit as st
from starlette.middleware import Middleware

from gravida.errors import InputError
from gravida.progress import tell
from gravida.storage.autosave.kept import WRITER
from gravida_dashboard import app
from gravida_dashboard.context import open_classroom
from gravida_dashboard.faults import keep_values_out_of_logs
from gravida_dashboard.serving.browser import browser_opened
from gravida_dashboard.serving.guards import KEY_PARAMETER, LOCAL_HOSTS, guards
from gravida_dashboard.serving.key import Key, key_path, load_key
from gravida_dashboard.serving.patches import patch_streamlit
from gravida_dashboard.state.head_start import HEAD_START, wait_for_libraries

EVERY_INTERFACE = "0.0.0.0"


def settings() -> dict[str, Any]:
    """The packaged config.toml, which Streamlit would ignore outside the project's folder."""
    return dict(_dotted(tomllib.loads(files("gravida_settings").joinpath("config.toml").read_text("utf-8"))))


def _dotted(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in section.items():
        if isinstance(value, dict):
            yield from _dotted(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def serve(port: int | None, open_browser: bool, classroom: bool = False) -> None:
    config, hosts, shared = settings(), list(LOCAL_HOSTS), []
    if classroom:
        shared, name = _network_addresses(), socket.gethostname().lower()
        open_classroom(shared)
        hosts += [*shared, name, f"{name.partition('.')[0]}.local"]
        config["server.address"] = EVERY_INTERFACE
    elif config["server.address"] not in LOCAL_HOSTS:
        raise InputError("Gravida serves only this computer, unless it is started with --classroom.")
    if port is not None:
        require_free(config["server.address"], port)
        config["server.port"] = port
    key = None if classroom else load_key()

    @asynccontextmanager
    async def starting(_: st.App) -> AsyncIterator[None]:
        # Not sooner: the views register their components with the running server.
        HEAD_START.start()
        if classroom:
            _prepare_class()
        address = _own_address(key)
        announce(_invitation(address, shared))
        if key and not key.kept:
            tell(f"The key could not be kept privately in '{key_path()}', so it lasts until Gravida stops.")
        with browser_opened(address, secret=key is not None) if open_browser else nullcontext():
            yield
        # A fit that is cut off now fails, and that is no fault to report.
        logging.disable()

    run_dashboard(config, guards(hosts, key), starting)


def run_dashboard(
    config: Mapping[str, Any],
    middleware: Sequence[Middleware],
    lifespan: Callable[[st.App], AbstractAsyncContextManager[None]],
) -> None:
    keep_values_out_of_logs()
    patch_streamlit()
    dashboard = st.App(
        app.main, middleware=middleware, lifespan=lifespan, on_script_error=app.show_stray_fault
    )
    try:
        dashboard.run(config=config)
    finally:
        # Her last changes may still be on their way to the disk.
        WRITER.shutdown()


def _network_addresses() -> list[str]:
    """Read from the system's own tables, so that no packet is sent."""
    states = psutil.net_if_stats()
    addresses = [
        ip_address(entry.address)
        for interface, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and interface in states and states[interface].isup
    ]
    if shared := [str(a) for a in addresses if not (a.is_loopback or a.is_link_local)]:
        return shared
    raise InputError("This computer is on no network. Join the one that the class uses, and start again.")


def _prepare_class() -> None:
    tell("Fitting the examples and drawing the lessons...")
    wait_for_libraries()
    from gravida_dashboard.serving.class_preparation import prepare_class

    prepare_class()


def _own_address(key: Key | None) -> str:
    plain = f"http://127.0.0.1:{st.get_option('server.port')}"
    return plain if key is None else f"{plain}/?{KEY_PARAMETER}={key.secret}"


def _invitation(own: str, shared: Sequence[str]) -> str:
    port = st.get_option("server.port")
    # No full stop after the address, where it would be copied as part of the key.
    message = f"Gravida is at {own} (Ctrl+C stops it)."
    if shared:
        message += "\nShare with the class: " + " or ".join(f"http://{host}:{port}" for host in shared)
    return message


def announce(message: str) -> None:
    try:
        print(message, flush=True)
    except OSError:
        # The pages work without standard output.
        tell(message)


def require_free(address: str, port: int) -> None:
    try:
        socket.create_server((address, port)).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"Port {port} cannot be used ({error}). Choose another with --port.") from None
