"""What the server answers besides Dash's own requests: downloads, and the actions of buttons."""

import secrets
from collections.abc import Mapping
from urllib.parse import urlsplit

import flask
from werkzeug.wrappers import Response

from locuslens.core import Refusal
from locuslens.core.findings import look_up
from locuslens.core.io.export import tsv
from locuslens.dashboard.components.cards import worded
from locuslens.dashboard.components.variant_table import variant_rows
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.figures.thumbnail import thumbnail
from locuslens.dashboard.pages.page import Page, Visit
from locuslens.dashboard.scene import Scene


def add_routes(server: flask.Flask, engine: Engine, pages: Mapping[str, Page]) -> None:
    # Without these two, any web page could reach the user's data: by pointing its own name at 127.0.0.1, or by posting.
    server.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]

    @server.before_request
    def refuse_other_sites() -> None:
        if flask.request.origin is not None and urlsplit(flask.request.origin).netloc != flask.request.host:
            flask.abort(403)

    @server.before_request
    def start_a_draft() -> Response | None:
        if flask.request.path == "/import" and "draft" not in flask.request.args:
            return flask.redirect(f"import?draft={secrets.token_hex(16)}")
        return None

    @server.errorhandler(Refusal)
    def refuse(refusal: Refusal) -> Response:
        return flask.Response(worded(refusal), status=400, mimetype="text/plain")

    @server.get("/variants.tsv")
    def export_variants() -> Response:
        scene = Scene.open(_query(), engine)
        table = variant_rows(scene).assign(trait=scene.locus.trait.label)
        return flask.Response(tsv(table), mimetype="text/tab-separated-values")

    @server.get("/thumbnail.svg")
    def draw_thumbnail() -> Response:
        dataset = look_up(engine.datasets, flask.request.args.get("locus", ""), "locus")
        return flask.Response(thumbnail(dataset.first.load()), mimetype="image/svg+xml")

    @server.post("/do/<page>/<name>")
    def act(page: str, name: str) -> Response:
        if page not in pages or name not in pages[page].actions:
            flask.abort(404)
        go = pages[page].actions[name](Visit(engine, page, _query()), flask.request.form)
        return flask.jsonify(go=go)


def _query() -> str:
    return flask.request.query_string.decode(errors="replace")
