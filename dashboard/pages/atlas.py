"""The atlas: what fine-mapping has found in ten autoimmune diseases, as the review reports it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component

from locuslens.core import Refusal
from locuslens.core.workspace import TRAITS, atlas
from locuslens.dashboard.components.cards import card, figure_card
from locuslens.dashboard.components.controls import button, link, select
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.figures.atlas import by_function, resolved_loci
from locuslens.dashboard.pages.page import ANY, Answer, Page, Visit, controls_slot, heading, results_slot

_FUNCTIONS = {ANY: "Any", "1": "Coding or splicing", "0": "Non-coding"}
_BOWEL = ["CD", "UC", "IBD"]
_SERIES = {
    "NOD2": "More than ten of its variants raise the risk of IBD, mostly of Crohn's disease.",
    "IL23R": "Five independent variants, three coding and two not, protect against IBD.",
}


def _layout(engine: Engine, _: str) -> Component:
    about = f"Published results, from {atlas.CITATION}. None of these numbers was computed by LocusLens."
    variants = card(
        "Variants with a published PIP above 95%",
        controls_slot("filters", "filters"),
        results_slot("listed"),
        id="atlas-variants",
    )
    below = html.Div([variants, results_slot("themes", "stacked")], className="two-columns")
    parts = [
        heading("Atlas of autoimmune fine-mapping", about),
        results_slot("charts", "halves"),
        below,
        results_slot("studies"),
    ]
    return html.Main(parts, className="page")


def _options() -> dict[str, dict[str, str]]:
    genes = sorted(set(atlas.table("variants")["gene"]))
    return {
        "disease": {ANY: "Any"} | TRAITS,
        "function": _FUNCTIONS,
        "gene": {ANY: "Any"} | dict(zip(genes, genes, strict=True)),
    }


def _controls(visit: Visit) -> dict[str, list[Component]]:
    about = {
        "disease": "Inflammatory bowel disease takes in Crohn's disease and ulcerative colitis.",
        "function": "Whether the variant changes a protein or its splicing.",
        "gene": "The gene that the review names, which need not be the one affected.",
    }
    return {
        "filters": [
            select(key, key.capitalize(), about[key], options, visit.one_of(key, options))
            for key, options in _options().items()
        ]
    }


def _results(visit: Visit) -> Answer:
    theme, variants, diseases = visit.screen.theme, atlas.table("variants"), atlas.table("diseases")
    disease, function, gene = (visit.one_of(key, options) for key, options in _options().items())
    shown = variants[
        (variants["trait"].isin(_BOWEL if disease == "IBD" else [disease]) | (disease == ANY))
        & ((variants["coding"].astype(str) == function) | (function == ANY))
        & ((variants["gene"] == gene) | (gene == ANY))
    ]
    charts = [
        figure_card(
            "How many loci have been resolved",
            resolved_loci(diseases, theme),
            "The review's Table 1. Studies that used PICS did not report sets of five.",
        ),
        figure_card(
            "What the resolved variants are",
            by_function(variants, theme),
            "The review's Table 2. Coding variants are a tiny share of the genome, and a large share of these.",
        ),
    ]
    themes = [_series_card(), _pleiotropy_card()]
    return Answer(
        {"charts": charts, "listed": _variants(shown, visit.engine), "themes": themes, "studies": _studies(diseases)}
    )


def _variants(shown: pd.DataFrame, engine: Engine) -> Component:
    if shown.empty:
        return html.P("No variant of the review's table fits these filters.", className="empty")
    here: dict[str, str] = {}
    for key, dataset in engine.workspace.datasets().items():
        with suppress(Refusal):
            here |= {mark.variant: key for mark in atlas.landmarks(dataset.first.load())}

    def onward(row: dict[Any, Any]) -> Component:
        if key := here.get(row["variant"]):
            return link("Open", "./", "link", locus=key)
        return link("Build this locus", "build", "link", where=row["variant"], disease=row["trait"])

    rows = [
        [
            TRAITS[row["trait"]],
            row["variant"],
            html.I(row["gene"]),
            html.Span(row["function"], className="badge" if row["coding"] else ""),
            f"{row['pip']:.1%}",
            onward(row),
        ]
        for row in shown.to_dict("records")
    ]
    return _table(["Disease", "Variant", "Gene", "Function", "Published PIP", ""], rows)


def _series_card() -> Component:
    only = {"disease": None, "function": None}
    series = [html.P([button(gene, only | {"gene": gene}), f": {text}"]) for gene, text in _SERIES.items()]
    about = html.P(
        "Several variants of one gene, with effects of different sizes, show how risk follows the gene's activity.",
        className="muted",
    )
    return card("Allelic series", about, *series)


def _pleiotropy_card() -> Component:
    def named(traits: str, arrow: str, class_name: str) -> Component:
        names = ", ".join(TRAITS.get(trait, trait).lower().replace("crohn", "Crohn") for trait in traits.split())
        return html.P([html.B(arrow, className=class_name), f" {names}"])

    parts: list[Component] = []
    for row in atlas.table("pleiotropy").to_dict("records"):
        title = button(row["name"], {"disease": None, "function": None, "gene": row["name"].split()[0]})
        parts += [
            html.H4(title),
            named(row["raises"], "↑ Raises the risk of", "shaky"),
            named(row["lowers"], "↓ Lowers that of", "solid"),
        ]
    about = html.P(
        "One allele can protect against one disease and predispose to another. The tuberculosis risk is in "
        "people with two copies.",
        className="muted",
    )
    return card("Pleiotropy", about, *parts, id="pleiotropy")


def _studies(diseases: pd.DataFrame) -> Component:
    def paper(pmid: int) -> Component:
        return html.A(
            str(pmid),
            href=f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/",
            target="_blank",
            rel="noreferrer",
            className="link",
        )

    def number(value: Any) -> str:
        return "–" if pd.isna(value) else f"{int(value):,}" if str(value).replace(".", "").isdigit() else value

    columns = ["gwas_cases", "gwas_loci", "mapped_cases", "mapped_loci", "five_variants", "one_variant"]
    rows = [
        [
            row["name"],
            *(number(row[name]) for name in columns),
            row["method"],
            paper(row["gwas_pmid"]),
            paper(row["mapped_pmid"]),
        ]
        for row in diseases.to_dict("records")
    ]
    titles = [
        "Disease",
        "GWAS cases",
        "Loci found",
        "Cases fine-mapped",
        "Loci fine-mapped",
        "≤ 5 variants",
        "1 variant",
        "Method",
        "GWAS",
        "Fine-mapping",
    ]
    about = (
        "Crohn's disease (CD) and ulcerative colitis (UC) were analysed together. The last two columns are PubMed ids."
    )
    return card("The studies", _table(titles, rows), about=about)


def _table(titles: list[str], rows: Sequence[Sequence[Any]]) -> Component:
    head = html.Thead(html.Tr([html.Th(title) for title in titles]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return html.Div(html.Table([head, body], className="listing"), className="sideways")


PAGE = Page(_layout, _results, _controls)
