"""The Colocalization tab."""

from dash import html

from locuslens.core.runtime import Pending
from locuslens.dashboard.components import cards
from locuslens.dashboard.components.coloc import (
    grid_card,
    hypotheses_card,
    jlim_card,
    lettered,
    methods_card,
    verdict_card,
)
from locuslens.dashboard.components.coloc_matrix import finished, matrix_card
from locuslens.dashboard.figures.association import compared, flags, regional
from locuslens.dashboard.figures.coloc import across_p12, mark_neighbourhood
from locuslens.dashboard.figures.style import Screen, signal_colour
from locuslens.dashboard.scene import Scene
from locuslens.dashboard.tabs.content import Content, framed, over_genes, plain_plot

_PATIENCE = 0.15


def coloc_tab(scene: Scene, screen: Screen) -> Content:
    coloc, first, second, theme = scene.coloc, scene.locus, scene.other, screen.theme
    deadline = scene.engine.jobs.within(_PATIENCE)
    matrix, pending = matrix_card(scene, deadline)
    if coloc is None or second is None:
        hint = "Choose a second trait under “Compare with”, or in the table below."
        if len(scene.dataset.traits) == 1:
            hint = "This locus has one trait. Import it together with a second file to compare them."
        return Content(
            plain_plot(scene, screen), [cards.card("Nothing to compare", html.P(hint))], [matrix], pending=pending
        )

    pair, test, is_drawn = coloc.pair, next(iter(coloc.of("jlim")), None), True
    try:
        finished(scene, scene.view.compare, deadline)
    except Pending:
        is_drawn = False
    frame = framed(scene, pair.best_fit(0).region if coloc.of("abf") else first.region, screen)
    upper = regional(first, scene.r2, scene.index, frame)
    lower = regional(second, scene.other_r2, scene.other_index, frame, legend=False)
    if all(locus.has_signed_ld for locus in pair.loci):
        numbered, letters = scene.numbered(pair.best_fit(0)), lettered(pair.best_fit(1))
        upper.notes += flags(first, [(str(n), signal_colour(n), found.lead) for n, found in numbered.items()], frame)
        lower.notes += flags(second, [(key, theme.muted, found.lead) for key, found in letters.items()], frame)
    if test:
        for panel, locus, rows in zip((upper, lower), pair.loci, test.neighbourhoods, strict=True):
            mark_neighbourhood(panel, locus, rows, test, theme, legend=panel is upper)
    scatter = cards.figure_card(
        "Trait against trait",
        compared(first, second, scene.r2, scene.index, theme),
        "One point a variant, counting the allele that raises the first trait. A shared cause makes one ray, "
        "with the same variants at its tip. Distinct causes make two.",
    )
    deciding = coloc.verdict.deciding
    sensitivity = (
        None
        if deciding is None
        else cards.figure_card(
            "How much the prior matters",
            across_p12(deciding, coloc.judge.tipping_points, theme),
            "p12 is the prior chance that a given variant affects both traits. The curves are for the pair of signals "
            "that the verdict rests on. Where the ground is blue the verdict is shared; where orange, distinct.",
            caption=[html.P(coloc.judge.sensitivity, className="sensitivity")],
        )
    )
    side = [
        verdict_card(coloc),
        methods_card(coloc, is_drawn),
        grid_card(scene, coloc),
        cards.findings_card(coloc.findings, "warning"),
        cards.story_card(scene),
    ]
    below = [
        matrix,
        scatter,
        jlim_card(scene, coloc, theme) if is_drawn else None,
        sensitivity,
        hypotheses_card(coloc.of("abf")[0]) if coloc.of("abf") else None,
        cards.findings_card(coloc.findings, "note"),
    ]
    return Content(over_genes(scene, [upper, lower], frame), side, below, pending=pending or not is_drawn)
