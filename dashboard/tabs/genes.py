"""The Genes tab: from each signal to its genes, and to what to test next."""

from dataclasses import replace

import numpy as np
from dash import html

from locuslens.core.followup import RULE
from locuslens.dashboard.components import cards
from locuslens.dashboard.components.downloads import regulation_offer, sequence_offer
from locuslens.dashboard.components.genes import forecast_card, genes_card, shortlist_card
from locuslens.dashboard.figures.posterior import pips
from locuslens.dashboard.figures.style import Screen
from locuslens.dashboard.followup import ranking
from locuslens.dashboard.scene import Scene
from locuslens.dashboard.tabs.content import Content, cell_type_track, framed, over_genes

_PLOT_PIXELS = 420


def genes_tab(scene: Scene, screen: Screen) -> Content:
    genes, frame = ranking(scene), framed(scene, scene.fit.region, replace(screen, height=_PLOT_PIXELS))
    top = next((top for top in (0.1, 0.2, 0.5) if top >= float(np.nanmax(scene.fit.pip))), 1)
    panels = [pips(scene.fit, scene.signals, None, scene.index, frame, top), *cell_type_track(scene, frame)]
    leading = {ranked[0].name for ranked in (genes or {}).values() if ranked}
    members = [row for found in scene.signals.values() for row in found.variants]
    offers = [offer for offer in (sequence_offer(scene, members), regulation_offer(scene)) if offer]
    side = [
        shortlist_card(scene),
        cards.card("More evidence", *offers) if offers else None,
        cards.card("How genes are ranked", html.P(RULE), class_name="note"),
    ]
    return Content(
        over_genes(scene, panels, frame, leading), side, [forecast_card(scene)], above=genes_card(scene, genes)
    )
