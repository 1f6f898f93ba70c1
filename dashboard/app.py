"""The Dash app. The browser sends its address and the room it has; the server keeps nothing per visitor."""

import logging
import time
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Dash, Input, Output, ctx, dcc, html, no_update, set_props
from dash.development.base_component import Component

from locuslens.core import Refusal
from locuslens.dashboard.access import Access, guard
from locuslens.dashboard.components.cards import worded
from locuslens.dashboard.components.controls import attributes
from locuslens.dashboard.components.meeting import add_form, stage
from locuslens.dashboard.components.sidebar import sidebar
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.figures.style import FONT
from locuslens.dashboard.pages import atlas, build, explorer, learn, loci, meeting, sandbox
from locuslens.dashboard.pages.importing import page as importing
from locuslens.dashboard.pages.page import Answer, Page, Visit
from locuslens.dashboard.pages.study import page as study
from locuslens.dashboard.routes import add_routes
from locuslens.dashboard.scene import Scene

PAGES: dict[str, Page] = {
    "loci": loci.PAGE,
    "atlas": atlas.PAGE,
    "build": build.PAGE,
    "learn": learn.PAGE,
    "sandbox": sandbox.PAGE,
    "study": study.PAGE,
    "meeting": meeting.PAGE,
    "import": importing.PAGE,
}
_MENU = {
    "loci": "Loci",
    "": "Explore",
    "study": "Study",
    "atlas": "Atlas",
    "learn": "Learn",
    "meeting": "Meeting",
    "import": "Import",
}


def create_app(engine: Engine) -> Dash:
    app = Dash(
        __name__,
        title="LocusLens",
        update_title="",
        assets_folder=str(files("locuslens.assets") / "app.css").removesuffix("app.css"),
        assets_ignore=r"^report\.",
        requests_pathname_prefix=engine.access.prefix,
        routes_pathname_prefix="/",
        suppress_callback_exceptions=True,
        on_error=_show_failure,
    )
    head = f'<base href="{app.get_relative_path("/")}"><link rel="icon" href="assets/logo.svg">'
    app.index_string = app.index_string.replace("{%favicon%}", head).replace("<html>", '<html lang="en">')
    app.layout = _shell(engine.access)
    guard(app.server, engine.access)
    add_routes(app.server, engine, PAGES)

    @app.callback(Output("page", "children"), Input("path", "data"), prevent_initial_call=True)
    def show_page(path: str) -> Any:
        if not path:
            return explorer.layout()
        page = PAGES.get(path.split("/")[0])
        return page.layout(engine, path) if page else html.Main(html.H1("There is no such page."), className="page")

    _explorer_callbacks(app, engine)
    _page_callbacks(app, engine)
    for function, inputs in {
        "start": [Input("shell", "id")],
        "answered": [Input({"answered": ALL}, "data")],
        "controlChanged": [Input({"control": ALL}, "value")],
        "plotClicked": [Input({"plot": ALL}, "clickData")],
        "plotZoomed": [Input({"plot": ALL}, "relayoutData")],
    }.items():
        app.clientside_callback(
            ClientsideFunction("locuslens", function), *inputs, prevent_initial_call=function != "start"
        )
    return app


def _explorer_callbacks(app: Dash, engine: Engine) -> None:
    @app.callback(
        Output("sidebar", "children"),
        Output("stage", "children"),
        Output("add-to-meeting", "children"),
        Input("explorer-opened", "data"),
        prevent_initial_call=True,
    )
    def show_controls(sent: dict[str, Any]) -> tuple[Any, ...]:
        scene = Scene.open(sent["query"], engine)
        return sidebar(scene), stage(scene), add_form(scene)

    @app.callback(
        Output("summary", "children"),
        Output(explorer.PLOT, "figure"),
        Output("side", "children"),
        Output("below", "children"),
        Output("table", "children"),
        Output("variants", "hidden"),
        Output("export", "href"),
        Output({"answered": "explorer"}, "data"),
        Input("explorer-request", "data"),
        prevent_initial_call=True,
    )
    def show_results(sent: dict[str, Any]) -> tuple[Any, ...]:
        scene = Scene.open(sent["query"], engine)
        summary, content = explorer.summary(scene), explorer.render(scene, Visit.of(engine, sent).screen)
        table = content.table or no_update
        export = f"variants.tsv?{scene.view.saved_query}"
        answered = {"serial": sent["serial"], "pending": content.pending, "controls": explorer.control_states(scene)}
        return summary, content.plot, content.side, content.below, table, not content.table, export, answered


def _page_callbacks(app: Dash, engine: Engine) -> None:
    def filled(outputs: Any, kind: str, slots: Mapping[str, Any]) -> list[Any]:
        return [slots.get(output["id"][kind], no_update) for output in outputs]

    @app.callback(Output({"controls": ALL}, "children"), Input("page-opened", "data"), prevent_initial_call=True)
    def show_controls(sent: dict[str, Any]) -> list[Any]:
        page = PAGES.get(sent["path"].split("/")[0])
        return filled(ctx.outputs_list, "controls", page.controls(Visit.of(engine, sent)) if page else {})

    @app.callback(
        Output({"results": ALL}, "children"),
        Output({"answered": "page"}, "data"),
        Input("page-request", "data"),
        prevent_initial_call=True,
    )
    def show_results(sent: dict[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        page = PAGES.get(sent["path"].split("/")[0])
        answer = page.results(Visit.of(engine, sent)) if page else Answer({})
        answered = {"serial": sent["serial"], "pending": answer.pending, "go": answer.go, "toggles": answer.toggles}
        return filled(ctx.outputs_list[0], "results", answer.slots), answered


def _show_failure(error: Exception) -> None:
    """Otherwise the last good answer would stay up, under settings that it does not belong to."""
    if not isinstance(error, Refusal):
        logging.getLogger(__name__).error("Could not answer a request", exc_info=error)
    set_props({"answered": "failure"}, {"data": {"failure": worded(error), "at": time.time()}})


def _shell(access: Access) -> Component:
    menu = html.Nav([html.A(title, href=path or "./", **attributes(data_path=path)) for path, title in _MENU.items()])
    search = dmc.TextInput(
        name="q", placeholder="Gene, rsID or chr:pos", size="xs", **attributes(aria_label="Search loci")
    )
    header = html.Header(
        [
            html.A([html.Img(src="assets/logo.svg", alt=""), "LocusLens"], href="./", className="brand"),
            menu,
            html.Form(search, action="loci", role="search"),
            html.Button("Copy link", id="copy-link", className="action"),
            html.Button(
                "Theme", id="theme", className="action", **attributes(aria_label="Switch between light and dark")
            ),
        ]
    )
    stores = [dcc.Store(id=name) for name in ("path", "page-request", "page-opened")]
    stores += [dcc.Store(id={"answered": name}) for name in ("page", "failure")]
    limits = attributes(data_read_only="") if access.read_only else {}
    page = html.Div([header, html.Div(id="notice", role="alert"), html.Div(id="page"), *stores], id="shell", **limits)
    provider: Component = dmc.MantineProvider(page, id="provider", theme={"fontFamily": FONT, "defaultRadius": "md"})
    return provider
