"""What the Study page shows of one study."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

import pandas as pd
from dash import html
from dash.development.base_component import Component

from locuslens.core.coloc import MOST_DRAWS
from locuslens.core.data import count, p_text
from locuslens.core.study import (
    PRIOR_LABELS,
    LocusResult,
    Study,
    cautions_of,
    pair_name,
    rank_cell_types,
    summary,
    trait_key,
)
from locuslens.core.workspace import locus_key
from locuslens.dashboard.components.cards import card, facts, findings_card, graph, probability, worded
from locuslens.dashboard.components.coloc import CALLS
from locuslens.dashboard.components.coloc_matrix import p_shown
from locuslens.dashboard.components.controls import button, link, pager
from locuslens.dashboard.figures import study as figures
from locuslens.dashboard.figures.style import Screen
from locuslens.dashboard.pages.page import Visit

_ROWS = 15
_LEVEL = 0.05


def study_cards(name: str, study: Study, numbered: dict[int, LocusResult], visit: Visit) -> list[Component | None]:
    if not (outline := study.outline()):
        return []
    plan, screen = study.plan, visit.screen
    loci, keys = list(numbered.values()), [locus_key(name, number) for number in numbered]
    opened = {"./?" + urlencode({"locus": key}): locus for key, locus in zip(keys, loci, strict=True) if locus.lead}
    title = f"{plan.title} (simulated)" if plan.simulated else plan.title
    plot = html.Section(
        graph("manhattan", figures.manhattan(outline, opened, title, replace(screen, height=300))), className="card"
    )
    if not outline.sites:
        return [plot, html.P(f"No variant has p ≤ {plan.threshold:g}, so there is no locus.", className="empty")]
    if not loci:
        return [plot]
    pairs, counts = summary.pair_table(loci), summary.resolution(loci)
    about = "As in Table 1 of Wang and Huang. A locus counts by its smallest 95% credible set."
    summaries = [card("How many loci resolve", facts({name: f"{n:,}" for name, n in counts.items()}), about=about)]
    if len(pairs):
        summaries.append(_sharing_card(pairs, counts["Analysed"]))
    if pairs["jlim_p"].count() >= summary.FEWEST_PAIRS:
        summaries.append(_mixture_card(pairs, screen))
    return [
        plot,
        findings_card(cautions_of(study, loci), "warning"),
        html.Div(summaries, className="thirds"),
        _loci_card(loci, keys, pairs, visit),
        html.Div([_cell_type_card(loci, screen), *_prior_cards(study, screen)], className="thirds")
        if study.is_finished
        else None,
    ]


def _sharing_card(pairs: pd.DataFrame, loci: int) -> Component:
    told = {"By our verdict": f"{pairs['locus'][pairs['verdict'] == 'shared'].nunique():,} of {loci:,}"}
    if bounds := summary.shared_loci(pairs):
        told[f"By JLIM, of the {pairs.dropna(subset='jlim_p')['locus'].nunique():,} it could test"] = (
            f"{bounds[0]:.0%} to {bounds[1]:.0%}"
        )
    # No p is below one in the most draws, which so many pairs could not pass.
    is_reachable, rows = pairs["jlim_p"].count() / MOST_DRAWS <= _LEVEL, []
    for cells, own in pairs.groupby("cells"):
        by_fdr, by_bonferroni = (own[["jlim_fdr", "jlim_bonferroni"]] <= _LEVEL).sum()
        values = cells, own["jlim_p"].count(), by_fdr, by_bonferroni if is_reachable else "too many pairs"
        rows.append(html.Tr([html.Td(str(value)) for value in values]))
    head = html.Tr([html.Th(title) for title in ("Cells", "Genes", "FDR ≤ 5%", "Bonferroni")])
    about = (
        "JLIM's bounds allow for false hits, not for eQTLs too weak to find. The FDR is within each cell type; "
        "Bonferroni is over all."
    )
    return card(
        "Loci that share a variant with a gene",
        facts(told),
        html.Div(html.Table([html.Thead(head), html.Tbody(rows)], className="listing"), className="sideways"),
        about=about,
    )


def _mixture_card(pairs: pd.DataFrame, screen: Screen) -> Component:
    null, shared, distinct = summary.mixture(p_values := pairs["jlim_p"].dropna().to_numpy())
    figure = figures.p_histogram(p_values, null, replace(screen, height=170))
    figure["layout"]["margin"] |= {"t": 8, "b": 40}
    told = f"No eQTL, π0: {null:.0%}. Shared, π1: {shared:.0%}. Distinct, π2: {distinct:.0%}."
    about = "Shared pairs pile up near 0, distinct ones near 1, and those with no eQTL spread evenly."
    return card(f"JLIM on {count(len(p_values), 'pair')}", html.P(told), graph("p-values", figure), about=about)


def _loci_card(loci: list[LocusResult], keys: list[str], pairs: pd.DataFrame, visit: Visit) -> Component:
    orders = {
        "verdict": lambda at: (not loci[at].is_shared, -loci[at].site.log10p),
        "place": lambda at: (at, 0),
        "p": lambda at: (-loci[at].site.log10p, 0),
        "sets": lambda at: (min((len(found.variants) for found in loci[at].credible_sets), default=10**6), 0),
    }
    order, pages = (
        sorted(range(len(loci)), key=orders[visit.one_of("sort", orders)]),
        range(1, -(-len(loci) // _ROWS) + 1),
    )
    page = int(visit.one_of("page", [str(number) for number in pages]))
    # A gene without an eQTL has a higher probability than one whose eQTL is distinct, and says less.
    telling = pairs["verdict"].map({"shared": 2, "distinct": 0.5}).fillna(pairs["probability"].fillna(-1))
    best = (
        pairs.assign(telling=telling).sort_values(["telling", "probability"], ascending=False).drop_duplicates("locus")
    )
    rows = [_row(loci[at], keys[at], best[best["locus"] == at]) for at in order[(page - 1) * _ROWS : page * _ROWS]]
    titles = {"Locus": "place", "Lead": "", "p": "p", "Set sizes, and trust": "sets"}
    if len(pairs):
        titles |= {
            "Most telling gene": "",
            "Verdict": "verdict",
            "P(shared)": "",
            "gwas-pw": "",
            "JLIM p": "",
            "FDR": "",
        }
    head = html.Tr(
        [html.Th(button(title, {"sort": key, "page": None}) if key else title) for title, key in titles.items()]
    )
    table = html.Div(
        html.Table([html.Thead(head), html.Tbody(rows)], className="listing", id="study-loci"), className="sideways"
    )
    about = (
        "Point at a verdict for its reasons, and at ⚠ for the warnings. gwas-pw is H4 for one causal variant each, "
        "under priors that are fitted to all the pairs of this study."
    )
    return card("Loci", table, pager(page, len(pages), f"{len(loci):,} in all"), about=about)


def _row(locus: LocusResult, key: str, best: pd.DataFrame) -> Component:
    site = locus.site
    if not locus.lead:
        return html.Tr(
            [
                html.Td(site.gene or str(site.region)),
                html.Td(" ".join(map(worded, locus.findings)), colSpan=9, className="fair"),
            ]
        )
    sets = [
        html.Span([f"{len(found.variants):,} ", html.Span(found.trust, className=found.trust)], className="tag")
        for found in locus.credible_sets
    ]
    warnings = " ".join(worded(found) for found in locus.findings if found.severity == "warning")
    cells: list[Any] = [
        link(site.gene or str(site.region), "./", "link", locus=key),
        locus.lead,
        p_text(site.log10p),
        [*(sets or [html.Span("none")]), html.Span(" ⚠", title=warnings, className="fair") if warnings else None],
    ]
    row = [html.Td(cell) for cell in cells]
    for pair in best.dropna(subset=["probability", "jlim_p", "kind"], how="all").to_dict("records"):
        names = pair["gene"], pair["cells"]
        row += [
            html.Td(link(pair_name(*names), "./", "link", locus=key, tab="coloc", compare=trait_key(*names))),
            html.Td(CALLS[pair["verdict"]], className=f"call {pair['verdict']}", title=pair["reasons"]),
            *(html.Td("–" if pd.isna(pair[name]) else probability(pair[name])) for name in ("probability", "gwas_pw")),
            *(
                html.Td("–" if pd.isna(pair[name]) else p_shown(pair[name], is_bound=pair["jlim_p"] <= 1 / MOST_DRAWS))
                for name in ("jlim_p", "jlim_fdr")
            ),
        ]
    return html.Tr(row)


def _cell_type_card(loci: list[LocusResult], screen: Screen) -> Component:
    if not (ranked := rank_cell_types(loci)):
        return card("Cell types", html.P("Ranking them takes a genome build, and ten loci with a credible set."))
    about = (
        "How much likelier a variant in each cell type's regulatory elements is to be causal, with a 95% interval. "
        "Each is fitted alone, and they are ranked by the interval's lower end."
    )
    enriched = [effect.annotation for effect in ranked if effect.interval and effect.interval[0] > 1]
    said = f"Enriched: {', '.join(enriched)}." if enriched else "No cell type is clearly enriched."
    figure = figures.enrichments(ranked, 4, replace(screen, height=60 + 22 * len(ranked)))
    return card("Cell types", graph("cell-types", figure), html.P(said), about=about, id="cell-types")


def _prior_cards(study: Study, screen: Screen) -> list[Component]:
    if not (priors := study.learning().priors):
        return [card("Learned priors", html.P("They need annotations: give the genome build, or tracks."))]
    return [
        card(
            f"Learned prior: {PRIOR_LABELS[key]}",
            graph(key, figures.enrichments(prior.effects, number, replace(screen, height=60 + 30 * len(prior.effects))))
            if prior.effects
            else None,
            html.P(prior.note.replace(" (--polyfun)", ""), className="muted"),
            html.P("Open any locus, and tick it under Priors.") if prior.log_weights else None,
        )
        for number, (key, prior) in enumerate(priors.items(), 1)
    ]
