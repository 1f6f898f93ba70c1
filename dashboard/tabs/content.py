"""What a tab of the explorer hands to the page, and the plot that most tabs build on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from dash.development.base_component import Component

from locuslens.core.data import Region
from locuslens.dashboard.figures.association import regional
from locuslens.dashboard.figures.genes import gene_track, recombination
from locuslens.dashboard.figures.stack import Frame, Subplot, around, stack, true_marks
from locuslens.dashboard.figures.style import Figure, Screen
from locuslens.dashboard.scene import Scene


@dataclass(frozen=True)
class Content:
    plot: Figure
    side: Iterable[Component | None]
    below: Sequence[Component | None] = ()
    above: Component | None = None
    table: Callable[[], list[Component]] = list
    pending: bool = False
    """Whether fits are still running, so that the page should ask again."""


def framed(scene: Scene, region: Region, screen: Screen) -> Frame:
    zoom = scene.view.zoom
    return Frame(Region(region.chromosome, *zoom) if zoom else around(region), screen)


def plain_plot(scene: Scene, screen: Screen) -> Figure:
    """The association alone, for when there is no result to draw."""
    frame = framed(scene, scene.locus.region, screen)
    return over_genes(scene, [regional(scene.locus, scene.r2, scene.index, frame)], frame)


def over_genes(scene: Scene, panels: list[Subplot], frame: Frame) -> Figure:
    locus = scene.locus
    entries = (scene.dataset.traits.get(key) for key in (scene.view.trait, scene.view.compare))
    genes = {gene for entry in entries if entry and (gene := entry.load().trait.gene)}
    marks = true_marks(locus, panels[0], frame) if scene.view.truth else []
    if scene.dataset.recombination is not None:
        panels = [*panels, recombination(scene.dataset.recombination, frame)]
    return stack([*panels, gene_track(locus, genes, frame)], frame, marks)
