"""The cards of the Genes tab: each signal's genes, and what to do next."""

from contextlib import suppress
from typing import Any
from urllib.parse import quote

from dash import html
from dash.development.base_component import Component

from locuslens.core import Locus, Refusal
from locuslens.core.annotation import distance_text
from locuslens.core.data import some
from locuslens.core.finemapping import CredibleSet
from locuslens.core.followup import RULE, GeneEvidence, Qtl, forecast
from locuslens.dashboard.components.cards import bar, card, chip, listing, probability
from locuslens.dashboard.components.controls import button, outside_link
from locuslens.dashboard.components.variant_card import variant_name
from locuslens.dashboard.figures.style import signal_colour
from locuslens.dashboard.followup import Ranking, other_ancestries, shortlisted
from locuslens.dashboard.scene import Scene

_LISTED, _LISTED_VARIANTS = 4, 10
_BUDGETS = (5, 10, 20, 50, 100)
_HEADINGS = {
    "Gene": "",
    "Points": "Point at a gene's for its parts.",
    "Distance": "From the set's variants to the gene's transcript, weighted by their PIPs.",
    "Protein PIP": "The share of the set's probability on variants that change this gene's protein.",
    "Enhancer links": "The share of the set's probability in enhancers that are linked to this gene.",
    "QTL": "Colocalization under the usual priors. ▲ and ▼ show whether the gene rises or falls with the trait.",
}


def genes_card(scene: Scene, genes: Ranking | None) -> Component:
    if genes is None:
        return card("Genes", html.P("Comparing the QTLs…", className="muted"), id="genes")
    parts: list[Component] = []
    for number, ranked in genes.items():
        if not ranked:
            why = "No gene is within 500 kb." if scene.locus.build else "Choose the genome build to see genes."
            parts.append(html.H4([chip(number), f" {why}"]))
            continue
        parts.append(html.H4([chip(number), " ", html.I(ranked[0].name), f": {ranked[0].reason}"]))
        # A gene that was tested stays in sight, whatever came of it.
        shown = [gene for at, gene in enumerate(ranked) if at < _LISTED or gene.qtls or "genes" in scene.view.open]
        parts.append(listing(_HEADINGS, [_gene_row(gene, number) for gene in shown], "genes"))
    if any(len(ranked) > _LISTED for ranked in genes.values()):
        opened = set(scene.view.open) ^ {"genes"}
        parts.append(
            button("Show every gene" if "genes" in opened else "Show fewer", {"open": ",".join(sorted(opened)) or None})
        )
    empty = html.P("There is no credible set, so there are no genes to rank.", className="muted")
    return card("Which gene", *parts or [empty], about=RULE, id="genes")


def _gene_row(gene: GeneEvidence, number: int) -> list[Any]:
    def untested(why: str) -> Component:
        return html.Span("not tested", className="muted", title=why)

    name = outside_link(html.I(gene.name), f"https://platform.opentargets.org/search?q={quote(gene.name, safe='')}")
    parts = ", ".join(f"{kind} {value:.2f}" for kind, value in gene.points.items())
    links = f"{probability(gene.linked_pip)} {', '.join(gene.linked_cells[:3])}" if gene.linked_pip else "none"
    return [
        name,
        html.Span(
            [bar(min(gene.score / 3, 1), signal_colour(number)), f"{gene.score:.2f}"], className="points", title=parts
        ),
        "unknown" if gene.distance is None else "inside" if gene.distance < 1 else distance_text(gene.distance),
        html.Span(probability(gene.protein_pip), title=gene.protein_variant) if gene.protein_variant else "none",
        untested("No enhancer links are at hand.") if gene.linked_pip is None else links,
        [_qtl(qtl, gene) for qtl in gene.qtls] or untested("This locus has no QTL of this gene."),
    ]


def _qtl(qtl: Qtl, gene: GeneEvidence) -> Component:
    is_only = sum(other.cells == qtl.cells for other in gene.qtls) == 1
    name = qtl.cells if is_only else qtl.trait.name.removeprefix(f"{gene.name} in ")
    return html.Div(
        f"{name}: {qtl}",
        className=qtl.answer if qtl.answer in ("shared", "distinct") else "",
        title=qtl.trait.label,
    )


def shortlist_card(scene: Scene) -> Component | None:
    if not scene.signals:
        return None
    about = (
        "The variants that are likeliest to be causal, for an MPRA or a CRISPR screen. Where other traits share a "
        "signal, their evidence counts too. The chance assumes that the cause is among this locus's variants."
    )
    if (chosen := shortlisted(scene)) is None:
        return card("What to test", html.P("Comparing the traits…", className="muted"), about=about)
    budgets = [
        button(str(size), {"budget": size}, "action", aria_pressed=str(size == scene.view.budget).lower())
        for size in _BUDGETS
    ]
    lines = []
    for number, found in scene.signals.items():
        helped = f", with the evidence of {some(chosen.sharing[found])}" if found in chosen.sharing else ""
        chance = html.B(f"{min(chosen.chance(found), 0.99):.0%}")
        lines.append(html.P([chip(number), " ", chance, f" chance that the list holds its cause{helped}."]))
    locus, rows = scene.locus, []
    for row in chosen.rows[:_LISTED_VARIANTS]:
        number, found = max(scene.signals.items(), key=lambda signal: chosen.chances[signal[1]][row])
        parts = [
            variant_name(locus, row),
            bar(own := chosen.chances[found][row], signal_colour(number)),
            html.B(probability(own)),
        ]
        rows.append(button(parts, {"index": locus.ids[row]}, "member"))
    has_alleles = all(locus.variants["other_allele"].iloc[chosen.rows])
    kinds = ["tsv"]
    if locus.region.chromosome:
        kinds += ["bed", "vcf"] if has_alleles else ["bed"]
    files = [
        html.A(kind.upper(), href=f"shortlist.{kind}?{scene.view.saved_query}", className="action") for kind in kinds
    ]
    return card(
        "What to test",
        html.Div([html.Span("Variants"), *budgets], className="offers options") if scene.is_live else None,
        *lines,
        html.H4("Chance of being its signal's cause"),
        *rows,
        html.P(f"Only {len(chosen.rows):,} have a chance of 1 in 10,000.", className="muted")
        if len(chosen.rows) < scene.view.budget
        else None,
        html.Div([html.Span(f"All {len(chosen.rows):,} as"), *files], className="offers options")
        if scene.is_live
        else None,
        about=about,
        id="shortlist",
    )


def forecast_card(scene: Scene) -> Component | None:
    if not scene.signals or not scene.locus.has_ld.any():
        return None
    plans: dict[str, tuple[int, Locus | None]] = {"2× the sample": (2, None), "5× the sample": (5, None)}
    plans |= {f"2×, adding {other.trait.name}": (2, other) for other in other_ancestries(scene)}

    def size(found: CredibleSet, times: int, other: Locus | None) -> Any:
        with suppress(Refusal):
            expected = forecast(scene.fit, found, times, other)
            return [html.B(f"{expected.median:,}"), html.Span(f" ({expected.low}–{expected.high})", className="muted")]
        return "no LD"

    rows = [
        [chip(number), f"{len(found):,}", *(size(found, *plan) for plan in plans.values())]
        for number, found in scene.signals.items()
    ]
    about = (
        "Simulated on this locus's LD: the median set size, and the range of eight in ten simulations. Another "
        "ancestry is offered where a cohort or a trait here has a panel of one."
    )
    headings = dict.fromkeys(["Signal", "Now", *plans], "")
    note = html.P("Simulated on this locus's LD.", className="muted")
    return card("Set size with more people", listing(headings, rows), note, about=about, id="forecast")
