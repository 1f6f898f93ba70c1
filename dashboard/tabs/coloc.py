"""The Colocalization tab: the grid and the answer first, and the methods behind them on request."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from dash import html
from dash.development.base_component import Component

from locuslens.core import Colocalization
from locuslens.core.runtime import Pending
from locuslens.dashboard.components import cards
from locuslens.dashboard.components.coloc import hypotheses_card, jlim_card, p12_card, pairs_card, verdict_card
from locuslens.dashboard.components.coloc_grid import Grid, forest_card, grid_card
from locuslens.dashboard.components.coloc_matrix import finished, matrix_card
from locuslens.dashboard.components.controls import button
from locuslens.dashboard.figures.association import compared, flags, regional
from locuslens.dashboard.figures.coloc import mark_neighbourhood
from locuslens.dashboard.figures.style import Figure, Screen, Theme, signal_colour
from locuslens.dashboard.scene import Scene
from locuslens.dashboard.tabs.content import Content, framed, over_genes, plain_plot
from locuslens.dashboard.view import Detail

_DETAILS = dict(zip(get_args(Detail), ("Every method", "JLIM's null", "The effect of p12", "H0 to H4"), strict=True))
_MOST_PANELS = 6
_PANEL_PIXELS, _GENE_PIXELS = 125, 190


def coloc_tab(scene: Scene, screen: Screen) -> Content:
    coloc, second, theme = scene.coloc, scene.other, screen.theme
    grid = Grid.of(scene, scene.deadline, scene.others)
    details = _details(scene, theme) if scene.others else []
    content = Content({}, [], details, above=grid_card(grid))
    forest = forest_card(grid, theme)
    if coloc is None or second is None:
        hint = "Choose a second trait under “Compare with”, or in the table."
        if not scene.others:
            hint = "This locus has one trait. Import it together with a second file to compare them."
        side: list[Component | None] = [cards.card("Nothing to compare", html.P(hint))]
        return replace(content, plot=plain_plot(scene, screen), side=side, below=[forest, *details])

    scatter = cards.figure_card(
        "Trait against trait",
        compared(scene.locus, second, scene.r2, scene.index, theme),
        "One point a variant, counting the allele that raises the first trait. A shared cause makes one ray, "
        "with the same variants at its tip. Distinct causes make two.",
    )
    side = [
        verdict_card(coloc),
        pairs_card(scene, coloc),
        cards.findings_card(coloc.findings, "warning"),
        cards.story_card(scene),
        cards.findings_card(coloc.findings, "note"),
    ]
    return replace(content, plot=_stacked(grid, coloc, screen), side=side, below=[forest, scatter, *details])


def _stacked(grid: Grid, coloc: Colocalization, screen: Screen) -> Figure:
    """The pair, and under it the other traits that share the signal in focus."""
    scene, theme = grid.scene, screen.theme
    sharing = [grid.keys[at] for at in grid.focus[1].haplotype] if grid.focus else []
    keys = [*dict.fromkeys([scene.view.trait, scene.view.compare, *sharing])][:_MOST_PANELS]
    loci = [scene.locus, *map(scene.trait, keys[1:])]
    screen = replace(screen, height=max(screen.height * 3 // 4, _PANEL_PIXELS * len(keys) + _GENE_PIXELS))
    frame = framed(scene, coloc.pair.best_fit(0).region if coloc.of("abf") else scene.locus.region, screen)
    panels = [regional(scene.locus, scene.r2, scene.index, frame)]
    panels += [regional(locus, *scene.linkage_in(locus), frame, legend=False) for locus in loci[1:]]
    for key, locus, panel in zip(keys, loci, panels, strict=True):
        at = grid.keys.index(key) if key in grid.keys else -1
        leads = {name: one.haplotype[at].signal for name, one in grid.columns.items() if at in one.haplotype}
        marks = [
            (name, signal_colour(int(name)) if name.isdigit() else theme.muted, signal.lead)
            for name, signal in leads.items()
            if signal.is_found
        ]
        panel.notes += flags(locus, marks, frame)
    for test in coloc.of("jlim") if "jlim" in scene.view.open else ():
        for panel, locus, rows in zip(panels, coloc.pair.loci, test.neighbourhoods, strict=False):
            mark_neighbourhood(panel, locus, rows, test, theme, legend=panel is panels[0])
    return over_genes(scene, panels, frame)


def _details(scene: Scene, theme: Theme) -> list[Component | None]:
    """The buttons that open them, then those that are open."""
    opened, coloc = scene.view.open, scene.coloc
    boxes: list[Component | None] = [
        html.Div([html.Span("Behind the verdict:"), *_switches(scene)], id="details", className="offers wide")
    ]
    if "methods" in opened:
        boxes.append(matrix_card(scene))
    if coloc and "jlim" in opened:
        with suppress(Pending):
            boxes.append(jlim_card(scene, finished(scene, scene.view.compare), theme))
    if coloc and "p12" in opened:
        boxes.append(p12_card(coloc, theme))
    if coloc and "hypotheses" in opened:
        boxes.append(hypotheses_card(coloc))
    return boxes


def _switches(scene: Scene) -> Iterator[Component]:
    opened = set(scene.view.open)
    for key, title in _DETAILS.items():
        if scene.coloc or key == "methods":
            changed = {"open": ",".join(sorted(opened ^ {key})) or None}
            yield button(title, changed, "action", aria_pressed=str(key in opened).lower())
