"""Serving the dashboard."""

import logging
import threading
import webbrowser

from threadpoolctl import threadpool_limits
from waitress.server import create_server

from locuslens.core import Refusal
from locuslens.dashboard.app import create_app
from locuslens.dashboard.engine import Engine


def serve(engine: Engine, *, port: int, open_browser: bool) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page load alone queues a few requests
    if not 0 <= port <= 65535:
        raise Refusal(f"A port is a number from 0 to 65535; got {port}.")
    access, app = engine.access, create_app(engine).server
    host = "127.0.0.1" if access.host == "localhost" else access.host
    try:
        server = create_server(app, host=host, port=port, threads=8, url_prefix=access.prefix.rstrip("/"))
    except OSError as error:
        raise Refusal(f"Cannot listen on port {port} of {host}: {error.strerror}. See --port and --host.") from None
    except ValueError:
        raise Refusal(f"{host!r} is not an address of this machine.") from None
    address = access.address(getattr(server, "effective_port", port))
    print(f"LocusLens is at {address} (Ctrl+C stops it)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    # Visitors have a thread each. Further ones for matrix products would only spin, against them and the browser.
    with threadpool_limits(1):
        server.run()
