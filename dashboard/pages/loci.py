"""The gallery of loci."""

from urllib.parse import urlencode

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from locuslens.core.findings import some
from locuslens.core.store.dataset import Dataset
from locuslens.core.store.workspace import PREFIX
from locuslens.dashboard.components.cards import findings_card
from locuslens.dashboard.components.controls import action, attributes, posting
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.pages.page import Answer, Page, Visit, heading, results_slot


def _layout(engine: Engine, _: str) -> Component:
    return html.Main(
        [heading("Loci", "Those that come with LocusLens, and your own."), results_slot("gallery", "gallery")],
        className="page",
    )


def _results(visit: Visit) -> Answer:
    tiles = [_tile(key, dataset) for key, dataset in visit.engine.datasets.items()]
    return Answer({"gallery": [findings_card(visit.engine.workspace.problems(), "warning"), *tiles]})


def _tile(key: str, dataset: Dataset) -> Component:
    title = html.H3(html.A(dataset.title, href="./?" + urlencode({"locus": key})))
    traits = html.P(some([entry.label for entry in dataset.traits.values()]), className="muted")
    return html.Section(
        [title, traits, html.P(dataset.story), _manage(key, dataset) if key.startswith(PREFIX) else None],
        className="card tile",
    )


def _manage(key: str, dataset: Dataset) -> Component:
    name = dmc.TextInput(name="title", value=dataset.title, size="xs", **attributes(aria_label="New name"))
    rename = html.Details(
        [html.Summary("Rename"), posting("loci/rename", name, html.Button("Save", className="action"), locus=key)]
    )
    delete = action(
        "Delete", "loci/delete", {"locus": key}, "link", data_confirm=f"Delete {dataset.title} from the workspace?"
    )
    return html.Div([rename, delete], className="manage")


PAGE = Page(
    _layout,
    _results,
    actions={
        "rename": lambda visit, sent: visit.engine.workspace.rename(sent["locus"], sent["title"]),
        "delete": lambda visit, sent: visit.engine.workspace.delete(sent["locus"]),
    },
)
