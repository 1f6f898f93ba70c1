"""The Populations tab: each cohort's own fit beside the joint one."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from locuslens.core import heterogeneity
from locuslens.core.data import count, p_text
from locuslens.dashboard.components import cards
from locuslens.dashboard.figures.forest import forest
from locuslens.dashboard.figures.posterior import pips
from locuslens.dashboard.figures.style import Screen, note, plain
from locuslens.dashboard.scene import Scene
from locuslens.dashboard.tabs.content import Content, framed, over_genes, plain_plot


def populations_tab(scene: Scene, screen: Screen) -> Content:
    locus, index = scene.locus, scene.index
    if not locus.cohorts:
        return Content(
            plain_plot(scene, screen), [cards.card("One cohort", html.P("There are no populations to compare."))]
        )
    frame = framed(scene, scene.fit.region, screen)
    fits = {cohort.locus.trait.label: scene.finemap(cohort.alone) for cohort in locus.cohorts}
    fits["Joint fit" if scene.fit.model.entry.fits_cohorts else "Meta-analysis"] = scene.fit
    panels = []
    for name, fit in fits.items():
        panel = pips(fit, scene.numbered(fit), None, index, frame)
        sizes = " + ".join(count(len(found), "variant") for found in fit.credible_sets) or "no credible set"
        text = f"<b>{plain(name, 40)}</b>: {sizes}"
        panel.notes = [
            note(text, 0, 1, screen.theme.text, xref="paper", yref=" domain", xanchor="left", yanchor="middle")
        ]
        panels.append(panel)

    row = heterogeneity(locus).iloc[index]
    own = [
        (c.locus.trait.name, c.locus.column("beta")[index], c.locus.se[index])
        for c in locus.cohorts
        if c.present[index]
    ]
    pooled = [
        ("Fixed effect", locus.column("beta")[index], locus.se[index]),
        ("Random effects", row["random_beta"], row["random_se"]),
    ]
    allele = locus.variants["effect_allele"].iloc[index][:8]
    unit = ("Log odds ratio" if locus.trait.type == "binary" else "Effect") + (
        f", allele {plain(allele)}" if allele else ""
    )
    about = "The index variant's effect in each cohort, with 95% intervals. Click any variant to see its own."
    side = [
        cards.figure_card(locus.labels[index], forest(own, pooled, unit, screen.theme), about, "short"),
        _heterogeneity_card(row.to_dict()),
        cards.findings_card(scene.findings, "warning"),
    ]
    return Content(over_genes(scene, panels, frame), side, [cards.story_card(scene)])


def _heterogeneity_card(row: dict[object, float]) -> Component:
    title = "Do the effects differ?"
    if np.isnan(row["q"]):
        return cards.card(title, html.P("Only one cohort has this variant."))
    facts = {"Cochran's Q": f"{row['q']:.2f} (p = {row['q_p']:.2g})", "I²": f"{row['i2']:.0%}"}
    if np.isnan(row["ancestry_p"]):
        facts["MR-MEGA"] = "needs three cohorts with their own allele frequencies"
    else:
        facts |= {
            "MR-MEGA association": f"p = {p_text(row['mrmega_log10p'])}",
            "Trend with ancestry": f"p = {row['ancestry_p']:.2g}",
            "Other differences": f"p = {row['residual_p']:.2g}",
        }
    summary = "Yes, by more than chance." if row["q_p"] < 0.05 else "No more than chance would explain."
    about = (
        "Q tests whether the cohorts' effects differ, and I² is the share of their spread beyond chance. "
        "MR-MEGA splits Q into a trend along the main axis of allele frequencies, and the rest."
    )
    return cards.card(title, html.P(summary), cards.facts(facts), about=about, class_name="heterogeneity")
