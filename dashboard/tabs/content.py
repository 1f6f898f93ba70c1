"""What a tab of the explorer hands to the page, and the plot that most tabs build on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dash.development.base_component import Component

from locuslens.core.region import Region
from locuslens.dashboard.figures.association import regional
from locuslens.dashboard.figures.genes import gene_track, recombination
from locuslens.dashboard.figures.stack import Frame, Panel, stack
from locuslens.dashboard.figures.style import Figure, Screen, note
from locuslens.dashboard.scene import Scene


@dataclass(frozen=True)
class Content:
    plot: Figure
    side: Sequence[Component | None]
    below: Sequence[Component | None] = ()
    table: list[Component] | None = None
    pending: bool = False
    """Whether fits are still running, so that the page should ask again."""


def framed(scene: Scene, region: Region, screen: Screen) -> Frame:
    pad = max((region.end - region.start) // 80, 1)
    start, end = scene.view.zoom or (region.start - pad, region.end + pad)
    return Frame(replace(region, start=start, end=end), screen)


def plain_plot(scene: Scene, screen: Screen) -> Figure:
    """The association alone, for when there is no result to draw."""
    frame = framed(scene, scene.locus.region, screen)
    return over_genes(scene, [regional(scene.locus, scene.r2, scene.index, frame)], frame)


def over_genes(scene: Scene, panels: list[Panel], frame: Frame) -> Figure:
    theme, locus = frame.screen.theme, scene.locus
    entries = (scene.dataset.traits.get(key) for key in (scene.view.trait, scene.view.compare))
    genes = {gene for entry in entries if entry and (gene := entry.load().trait.gene)}
    revealed = [name for name in locus.trait.causal if scene.view.truth and name in locus.ids]
    causal = [x for name in revealed if frame.shows(x := int(locus.position[locus.ids.index(name)]))]
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    marks = [line | {"x0": x, "x1": x, "line": {"color": theme.faint, "width": 1}} for x in causal]
    panels[0].notes += [
        note("★ true", x, 0, theme.text, yref=" domain", yanchor="top", bgcolor=theme.paper) for x in causal
    ]
    if scene.dataset.recombination is not None:
        panels = [*panels, recombination(scene.dataset.recombination, frame)]
    return stack([*panels, gene_track(locus, genes, frame)], frame, marks)
