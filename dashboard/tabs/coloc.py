"""The Colocalization tab."""

from dash import html

from locuslens.dashboard.components import cards
from locuslens.dashboard.components.coloc import grid_card, hypotheses_card, lettered, verdict_card
from locuslens.dashboard.figures.association import compared, flags, regional
from locuslens.dashboard.figures.style import Screen, signal_colour
from locuslens.dashboard.scene import Scene
from locuslens.dashboard.tabs.content import Content, framed, over_genes, plain_plot


def coloc_tab(scene: Scene, screen: Screen) -> Content:
    coloc, first, second = scene.coloc, scene.locus, scene.other
    if coloc is None or second is None:
        hint = "Choose a second trait under “Compare with”."
        if len(scene.dataset.traits) == 1:
            hint = "This locus has one trait. Import it together with a second file to compare them."
        return Content(plain_plot(scene, screen), [cards.card("Nothing to compare", html.P(hint))])

    frame = framed(scene, coloc.pair.fit(0, "susie" if "susie" in coloc.by_method else "abf").region, screen)
    upper = regional(first, scene.r2, scene.index, frame)
    lower = regional(second, scene.other_r2, scene.other_index, frame, legend=False)
    if "susie" in coloc.by_method:
        numbered, letters = scene.numbered(coloc.pair.fit(0, "susie")), lettered(coloc.pair.fit(1, "susie"))
        upper.notes += flags(first, [(str(n), signal_colour(n), found.lead) for n, found in numbered.items()], frame)
        lower.notes += flags(second, [(key, screen.theme.muted, found.lead) for key, found in letters.items()], frame)
    scatter = cards.figure_card(
        "Trait against trait",
        compared(first, second, scene.r2, scene.index, screen.theme),
        "One point a variant, counting the allele that raises the first trait. A shared cause makes one ray, "
        "with the same variants at its tip. Distinct causes make two.",
    )
    side = [
        verdict_card(coloc),
        hypotheses_card(coloc.by_method["abf"][0]),
        grid_card(scene, coloc),
        cards.findings_card(coloc.findings, "warning"),
    ]
    below = [scatter, cards.story_card(scene), cards.findings_card(coloc.findings, "note")]
    return Content(over_genes(scene, [upper, lower], frame), side, below)
