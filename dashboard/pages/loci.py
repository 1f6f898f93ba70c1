"""The gallery of loci: bundled, published and imported."""

from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlencode

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from locuslens.core import Refusal
from locuslens.core.data import megabytes, some
from locuslens.core.io import Dataset
from locuslens.core.workspace import atlas, holds, mentions, variant_called
from locuslens.core.workspace.sources import published
from locuslens.dashboard.components import downloads
from locuslens.dashboard.components.cards import card, findings_card, problem, working
from locuslens.dashboard.components.controls import action, attributes, link, posting, select, text_box
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.pages.page import ANY, Answer, Page, Visit, controls_slot, heading, results_slot

DOWNLOAD = "published"
_KINDS = {ANY: "Real and simulated", "real": "Real", "simulated": "Simulated"}


def download_button(engine: Engine, class_name: str = "action primary") -> Component | None:
    if not (absent := published.missing(engine.workspace)):
        return None
    label = f"Get {len(absent)} real autoimmune {'locus' if len(absent) == 1 else 'loci'}"
    return action(f"{label} ({megabytes(published.download_size(absent))})", "loci/download", class_name=class_name)


def _layout(engine: Engine, _: str) -> Component:
    about = "Loci that come with LocusLens, published ones that it can fetch, and your own."
    find = text_box(
        "q", "Gene, variant or region", "Also finds names of loci and traits.", "", "TYK2, rs4077515 or 9:114.8 Mb"
    )
    filters = html.Div(
        [find, controls_slot("disease"), controls_slot("kind"), results_slot("download")], className="filters"
    )
    return html.Main([heading("Loci", about), filters, results_slot("gallery", "gallery")], className="page")


def _controls(visit: Visit) -> dict[str, Component]:
    names = {
        entry.name
        for dataset in visit.engine.datasets.values()
        for entry in dataset.traits.values()
        if entry.is_disease
    }
    names |= {name for locus in published.catalogue().values() for name in locus.diseases}
    diseases = {ANY: "Any"} | {name: name for name in sorted(names)}
    return {
        "disease": select(
            "disease", "Disease", "Loci that have statistics for it.", diseases, visit.one_of("disease", diseases)
        ),
        "kind": select(
            "kind",
            "Data",
            "The bundled diseases are simulated, on real genotypes.",
            _KINDS,
            visit.one_of("kind", _KINDS),
        ),
    }


def _results(visit: Visit) -> Answer:
    engine, text = visit.engine, visit.chosen.get("q", "").strip()
    disease, kind = visit.chosen.get("disease", ANY), visit.one_of("kind", _KINDS)
    job = engine.jobs.get(DOWNLOAD)
    running, failure = bool(job and job.is_running), None
    if job and not running and job.failure:
        failure = problem(job.failure)
    status = working(job, action("Cancel", "loci/cancel")) if job and running else [failure, download_button(engine)]

    def passes(diseases: list[str], is_simulated: bool) -> bool:
        return disease in (ANY, *diseases) and kind in (ANY, "simulated" if is_simulated else "real")

    own, datasets = engine.workspace.datasets(), engine.datasets
    tiles = [
        _tile(key, dataset, text, is_own=key in own)
        for key, dataset in sorted(
            datasets.items(), key=lambda entry: (entry[0] not in own, entry[0] in published.catalogue())
        )
        if passes([entry.name for entry in dataset.traits.values() if entry.is_disease], dataset.is_simulated)
        and (not text or holds(dataset, text))
    ]
    tiles += [
        _absent_tile(locus, offered=not running)
        for locus in published.missing(engine.workspace)
        if passes(locus.diseases, False) and (not text or locus.might_hold(text))
    ]
    nothing = None if tiles else html.P("No locus here fits these filters.", className="empty wide")
    extras = [findings_card(engine.workspace.problems(), "warning"), nothing]
    return Answer({"download": status, "gallery": [*extras, *tiles, _elsewhere(text)]}, pending=running)


def _tile(key: str, dataset: Dataset, text: str, *, is_own: bool) -> Component:
    view = {"locus": key}
    with suppress(Refusal):
        view |= {"index": name} if text and (name := variant_called(dataset.first.load(), text)) else {}
    href = "./?" + urlencode(view)
    kind = "simulated" if dataset.is_simulated else "published" if key in published.catalogue() else "yours"
    picture = html.A(
        html.Img(src="thumbnail.svg?" + urlencode({"locus": key}), alt=""),
        href=href,
        tabIndex=-1,
        className="thumbnail",
    )
    traits = [entry.label for entry in dataset.traits.values()]
    return _framed(
        picture,
        html.A(dataset.title, href=href),
        kind,
        traits,
        dataset.story,
        dataset.credit,
        _manage(key, dataset) if is_own else None,
    )


def _absent_tile(locus: published.Published, *, offered: bool) -> Component:
    get = action(
        f"Download ({megabytes(published.download_size([locus]))})",
        "loci/download",
        {"locus": locus.key},
        aria_label=f"Download {locus.key}",
    )
    picture = html.Div(get if offered else "Waiting…", className="thumbnail absent")
    return _framed(
        picture,
        locus.key,
        "published",
        [trait["name"] for trait in locus.entry["traits"]],
        locus.story,
        locus.citation,
        None,
    )


def _framed(
    picture: Component,
    title: Component | str,
    kind: str,
    traits: list[str],
    story: str,
    credit: str,
    foot: Component | None,
) -> Component:
    head = html.H3([title, html.Span(kind, className=f"badge {kind}")])
    cited = html.P(credit, className="credit", title=credit) if credit else None
    return html.Section(
        [head, picture, html.P(some(traits), className="muted"), html.P(story), cited, foot], className="card tile"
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


def _elsewhere(text: str) -> Component:
    variants = atlas.table("variants")
    genes = {
        gene
        for name, gene in zip(variants["variant"], variants["gene"], strict=True)
        if text and mentions(text, name, gene)
    }
    offers = [
        link(f"Build {text or 'any locus'} from public data", "build", where=text),
        link("Import your own files", "import"),
    ]
    offers += [link(f"{gene} in the atlas", "atlas", gene=gene) for gene in sorted(genes)[:3]]
    about = html.P(
        "Any gene, variant or region can be put together from the GWAS Catalog, 1000 Genomes and the eQTL Catalogue."
    )
    return card("Not here?", about, html.Div(offers, className="offers"), class_name="tile elsewhere")


def _download(visit: Visit, sent: Mapping[str, str]) -> str | None:
    names = [sent["locus"]] if "locus" in sent else []
    visit.engine.jobs.start(DOWNLOAD, lambda: published.install(visit.engine.workspace, names))
    return None if names else "loci"


PAGE = Page(
    _layout,
    _results,
    _controls,
    actions={
        **downloads.ACTIONS,
        "download": _download,
        "cancel": lambda visit, _: visit.engine.jobs.cancel(DOWNLOAD),
        "rename": lambda visit, sent: visit.engine.workspace.rename(sent["locus"], sent["title"]),
        "delete": lambda visit, sent: visit.engine.workspace.delete(sent["locus"]),
    },
)
