"""The explorer: one locus, refitted at every change."""

from dataclasses import replace
from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from locuslens.core import Refusal
from locuslens.core.findings import count, some
from locuslens.core.finemap.methods import METHODS
from locuslens.dashboard.components import cards
from locuslens.dashboard.components.controls import attributes, button, control_id
from locuslens.dashboard.figures.style import BLANK, CONFIG, Screen
from locuslens.dashboard.pages.loci import download_button
from locuslens.dashboard.scene import Scene
from locuslens.dashboard.tabs.checks import checks_tab
from locuslens.dashboard.tabs.coloc import coloc_tab
from locuslens.dashboard.tabs.content import Content, plain_plot
from locuslens.dashboard.tabs.finemap import finemap_tab
from locuslens.dashboard.tabs.methods import methods_tab
from locuslens.dashboard.tabs.populations import populations_tab

PLOT = {"plot": "main"}
TABS = {
    "finemap": ("Fine-mapping", finemap_tab),
    "coloc": ("Colocalization", coloc_tab),
    "methods": ("Methods", methods_tab),
    "checks": ("Data checks", checks_tab),
    "populations": ("Populations", populations_tab),
}


def layout() -> Component:
    """The plot and the filter box stay in place from one answer to the next, and so keep their state."""
    find = dmc.TextInput(
        id=control_id("find"),
        placeholder="Filter: id, position or “signal 1”",
        size="xs",
        w=230,
        debounce=250,
        **attributes(aria_label="Filter variants"),
    )
    export = html.A("Download TSV", id="export", className="action", download="variants.tsv")
    toolbar = html.Div([html.H3("Variants"), find, export], className="toolbar")
    plot = html.Div(dcc.Graph(id=PLOT, figure=BLANK, config=CONFIG), id="plot-card")
    table = html.Section([toolbar, html.Div(id="table")], id="variants", className="card", hidden=True)
    main = html.Main(
        [
            html.Div(html.H1("Fitting…"), id="summary", **attributes(aria_live="polite")),
            html.Div([plot, html.Div(id="side"), html.Div([html.Div(id="below"), table], id="under")], id="results"),
        ]
    )
    stores = [dcc.Store(id="explorer-request"), dcc.Store(id="explorer-opened"), dcc.Store(id={"answered": "explorer"})]
    return html.Div([html.Aside(id="sidebar"), main, *stores], id="explorer")


def render(scene: Scene, screen: Screen) -> tuple[list[Component], Content]:
    try:
        content = TABS[scene.view.tab][1](scene, screen)
    except Refusal as refusal:
        content = Content(plain_plot(scene, screen), [cards.refusal_card(refusal)])
    return _summary(scene), replace(content, side=[cards.findings_card(scene.link_findings, "warning"), *content.side])


def control_states(scene: Scene) -> dict[str, Any]:
    """What the sidebar shows of the current view, beyond its own values."""
    view = scene.view
    single = METHODS[scene.method].single_signal and view.tab == "finemap"
    return {
        "shown-max_causal": {"children": "ABF: always 1" if single else str(view.max_causal)},
        "shown-resolution": {"children": f"r² ≥ {view.resolution:g}"},
        "shown-coverage": {"children": f"{view.coverage}%"},
        "control-effect_sd": {"hidden": view.effect not in ("normal", "laplace")},
        "method-about": {"children": METHODS[scene.method].about},
    }


def _summary(scene: Scene) -> list[Component]:
    locus = scene.locus
    facts = [str(locus.region), locus.build, count(len(locus), "variant"), str(locus.ld or "no LD")]
    context = [
        html.B(scene.dataset.title),
        html.Span(locus.trait.name) if locus.trait.name != scene.dataset.title else None,
        html.Span("simulated", className="badge") if locus.trait.simulated else None,
        html.Span(f"given {some(scene.view.given)}", className="badge") if scene.view.given else None,
        html.Span(" · ".join(filter(None, facts)), className="muted"),
    ]
    tabs = [
        button(title, {"tab": key}, "view-tab", aria_current=str(key == scene.view.tab).lower())
        for key, (title, _) in TABS.items()
        if key != "populations" or locus.cohorts
    ]
    if scene.view.zoom:
        tabs.append(button("Reset zoom", {"zoom": None}, "action reset"))
    elif scene.dataset.is_simulated and (offer := download_button(scene.engine, "action reset")):
        tabs.append(offer)
    return [html.P(context, className="context"), html.H1(_headline(scene)), html.Nav(tabs, className="view-tabs")]


def _headline(scene: Scene) -> str:
    try:
        headline = scene.fit.headline
    except Refusal:
        return f"{METHODS[scene.method].label} cannot run with these settings."
    try:
        return f"{headline} {scene.coloc.verdict.summary}" if scene.coloc else headline
    except Refusal:
        return f"{headline} The second trait cannot be compared."
