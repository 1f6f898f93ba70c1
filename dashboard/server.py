"""Serving the dashboard on this machine."""

import logging
import threading
import webbrowser
from collections.abc import Mapping

from waitress.server import create_server

from locuslens.core import Cache, Refusal
from locuslens.core.store.dataset import Dataset
from locuslens.core.store.workspace import Workspace
from locuslens.dashboard.app import create_app
from locuslens.dashboard.engine import Engine


def serve(
    datasets: Mapping[str, Dataset], cache: Cache, workspace: Workspace, *, port: int, open_browser: bool
) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page load alone queues a few requests
    if not 0 <= port <= 65535:
        raise Refusal(f"A port is a number from 0 to 65535; got {port}.")
    try:
        server = create_server(
            create_app(Engine(datasets, cache, workspace)).server, host="127.0.0.1", port=port, threads=8
        )
    except OSError as error:
        raise Refusal(f"Cannot listen on port {port}: {error.strerror}. Choose another with --port.") from None
    address = f"http://127.0.0.1:{server.effective_port}/"  # type: ignore[union-attr]
    print(f"LocusLens is at {address} (Ctrl+C stops it)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run()
