"""What a tab of the explorer hands to the page, and the plot that most tabs build on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from dash.development.base_component import Component

from locuslens.core.data import Region, genetic_map
from locuslens.core.priors import CellType
from locuslens.dashboard.figures.association import regional
from locuslens.dashboard.figures.cell_types import cell_types
from locuslens.dashboard.figures.genes import gene_track, recombination
from locuslens.dashboard.figures.stack import Frame, Subplot, around, stack, true_marks
from locuslens.dashboard.figures.style import Figure, Screen
from locuslens.dashboard.scene import Scene


@dataclass(frozen=True)
class Content:
    plot: Figure
    side: Iterable[Component | None]
    below: Iterable[Component | None] = ()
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


def over_genes(scene: Scene, panels: list[Subplot], frame: Frame, leading: Iterable[str] = ()) -> Figure:
    """`leading` genes are highlighted, or else those of the traits on show."""
    locus = scene.locus
    entries = (scene.dataset.traits.get(key) for key in (scene.view.trait, scene.view.compare))
    genes = {*leading} or {gene for entry in entries if entry and (gene := entry.load().trait.gene)}
    marks = true_marks(locus, panels[0], frame) if scene.view.truth else []
    rates = scene.dataset.recombination
    if rates is None and locus.build:
        rates = genetic_map(locus.build, locus.region.chromosome)
    if rates is not None and len(rates):
        panels = [*panels, recombination(rates, frame)]
    return stack([*panels, gene_track(locus, genes, frame)], frame, marks)


def cell_type_track(scene: Scene, frame: Frame) -> list[Subplot]:
    regulation, ticked = scene.dataset.regulation, {prior.cells for prior in scene.folds if isinstance(prior, CellType)}
    elements = regulation.elements(scene.locus)
    return (
        [cell_types(elements, regulation.peaks(scene.locus), ticked, frame)] if any(map(len, elements.values())) else []
    )
