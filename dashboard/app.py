"""The Dash app. The browser sends its URL's query and the room it has; the server keeps nothing per visitor."""

import logging
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import dash_mantine_components as dmc
import flask
from dash import ALL, ClientsideFunction, Dash, Input, Output, dcc, html, no_update, set_props
from dash.development.base_component import Component

from locuslens.core import Cache, Refusal
from locuslens.core.dataset import Dataset
from locuslens.core.io.export import tsv
from locuslens.dashboard.components.controls import attributes
from locuslens.dashboard.components.sidebar import sidebar
from locuslens.dashboard.components.variant_table import variant_rows
from locuslens.dashboard.figures.style import DARK, FONT, LIGHT, Screen
from locuslens.dashboard.pages import explorer
from locuslens.dashboard.scene import Engine, Scene


def create_app(datasets: Mapping[str, Dataset], cache: Cache) -> Dash:
    app = Dash(
        __name__,
        title="LocusLens",
        update_title="",
        assets_folder=str(files("locuslens.assets") / "app.css").removesuffix("app.css"),
        suppress_callback_exceptions=True,
        on_error=_show_failure,
    )
    app.index_string = app.index_string.replace("{%favicon%}", '<link rel="icon" href="assets/logo.svg">')
    app.index_string = app.index_string.replace("<html>", '<html lang="en">')
    server: flask.Flask = app.server
    # Without this, any web page could reach the user's data by pointing its own name at 127.0.0.1.
    server.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    app.layout = _shell()

    engine = Engine(datasets, cache)

    def scene_of(query: str) -> Scene:
        return Scene.open(query, engine)

    @app.callback(Output("sidebar", "children"), Input("opened", "data"), prevent_initial_call=True)
    def show_controls(request: dict[str, Any]) -> list[Component]:
        return sidebar(scene_of(request["query"]))

    @app.callback(
        Output("summary", "children"),
        Output("plot", "figure"),
        Output("side", "children"),
        Output("below", "children"),
        Output("table", "children"),
        Output("variants", "hidden"),
        Output("export", "href"),
        Output("answered", "data"),
        Input("request", "data"),
        prevent_initial_call=True,
    )
    def show_results(request: dict[str, Any]) -> tuple[Any, ...]:
        scene = scene_of(request["query"])
        screen = Screen(max(request["width"], 300), request["height"], DARK if request["dark"] else LIGHT)
        summary, content = explorer.render(scene, screen)
        table = content.table or no_update
        export = f"variants.tsv?{scene.view.query}"
        answered = {"serial": request["serial"], "pending": content.pending, "controls": explorer.control_states(scene)}
        return summary, content.plot, content.side, content.below, table, not content.table, export, answered

    @server.get("/variants.tsv")
    def export_variants() -> flask.Response:
        try:
            scene = scene_of(flask.request.query_string.decode(errors="replace"))
            table = variant_rows(scene).assign(trait=scene.locus.trait.label)
        except Refusal as refusal:
            return flask.Response(str(refusal), status=400, mimetype="text/plain")
        return flask.Response(tsv(table), mimetype="text/tab-separated-values")

    for function, inputs in {
        "start": [Input("shell", "id")],
        "answered": [Input("answered", "data")],
        "controlChanged": [Input({"control": ALL}, "value")],
        "plotClicked": [Input("plot", "clickData"), Input({"small_plot": ALL}, "clickData")],
        "plotZoomed": [Input("plot", "relayoutData")],
    }.items():
        app.clientside_callback(
            ClientsideFunction("locuslens", function), *inputs, prevent_initial_call=function != "start"
        )
    return app


def _show_failure(error: Exception) -> None:
    """Otherwise the last good answer would stay up, under settings that it does not belong to."""
    logging.getLogger(__name__).error("Could not answer a request", exc_info=error)
    cause = str(error) if isinstance(error, Refusal) else "The terminal that runs LocusLens has the details."
    set_props("summary", {"children": [html.H1("This view could not be drawn."), html.P(cause)]})


def _shell() -> Component:
    header = html.Header(
        [
            html.A([html.Img(src="assets/logo.svg", alt=""), "LocusLens"], href="./", className="brand"),
            html.Span("Live fine-mapping and colocalization", className="muted tagline"),
            html.Button("Copy link", id="copy-link", className="action"),
            html.Button(
                "Theme", id="theme", className="action", **attributes(aria_label="Switch between light and dark")
            ),
        ]
    )
    stores = [dcc.Store(id=name) for name in ("request", "opened", "answered")]
    page = html.Div([header, html.Aside(id="sidebar"), explorer.layout(), *stores], id="shell")
    provider: Component = dmc.MantineProvider(page, id="provider", theme={"fontFamily": FONT, "defaultRadius": "md"})
    return provider
