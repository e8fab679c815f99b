"""Starting a unit's server."""

import gc
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st

from gravida.errors import InputError
from gravida.parallel import keep_work_out_of_this_process, start_on_shared_worker
from gravida.storage.people import require_people, root_folder
from gravida_dashboard.context import open_unit
from gravida_dashboard.serving.patches import SESSION_HEADER, patch_for_people
from gravida_dashboard.serving.server import announce, require_free, run_dashboard, settings
from gravida_dashboard.serving.unit.door import require_working_disk, unit_guards
from gravida_dashboard.serving.unit.sessions import Sessions
from gravida_dashboard.serving.unit.settings import load_unit
from gravida_dashboard.state import unit_model
from gravida_dashboard.state.head_start import HEAD_START, wait_for_libraries


def serve_unit(file: Path, port: int | None) -> None:
    unit = load_unit(file)
    # Never the next free port, which the proxy would not find.
    listen, port = str(unit.listen), unit.port if port is None else port
    require_free(listen, port)
    _prepare_folder()
    sessions = Sessions(60 * unit.idle_minutes)

    @asynccontextmanager
    async def starting(_: st.App) -> AsyncIterator[None]:
        HEAD_START.start()
        wait_for_libraries()
        # The libraries live for good, and searching them for garbage at each sign-out would stall everyone.
        gc.collect()
        gc.freeze()
        unit_model.prepare()
        _compile_forest()
        announce(f"Gravida is at {unit.address} (listening on {listen}, port {port}).")
        yield
        logging.disable()

    require_people()
    open_unit(sessions.idle_seconds)
    keep_work_out_of_this_process()
    patch_for_people(sessions.person)
    config = {
        "server.address": listen,
        "server.port": port,
        "server.trustedUserHeaders": {SESSION_HEADER: "session"},
    }
    run_dashboard(settings() | config, unit_guards(unit, sessions), starting)


def _compile_forest() -> None:
    """In advance, since a worker could not tell a researcher's bar why her first forest is slow."""

    def grow_one_tree() -> None:
        from gravida.estimators.trees.forest import Forest

        Forest(n_estimators=1).fit([[0.0], [1.0]], [0, 1]).predict_proba([[0.0]])

    start_on_shared_worker(grow_one_tree)


def _prepare_folder() -> None:
    try:
        for folder in (root_folder(), root_folder() / "people"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The data folder '{root_folder()}' could not be made: {error.strerror}.") from None
    require_working_disk()
