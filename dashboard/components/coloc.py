"""The colocalization tab's cards."""

from string import ascii_uppercase

from dash import html
from dash.development.base_component import Component

from locuslens.core import Colocalization, Fit
from locuslens.core.coloc.hypotheses import SignalPair
from locuslens.core.findings import count
from locuslens.core.finemap.sets import CredibleSet
from locuslens.dashboard.components.cards import bar, card, probability
from locuslens.dashboard.components.controls import attributes, button
from locuslens.dashboard.figures.style import signal_colour
from locuslens.dashboard.scene import Scene

_CALLS = {"shared": "Shared variant", "distinct": "Distinct variants", "cannot_tell": "Cannot tell"}
_MEANINGS = {
    "H0": "neither trait has a signal",
    "H1": "only the first has",
    "H2": "only the second has",
    "H3": "two different variants",
    "H4": "one shared variant",
}
_COLOURS = {"H3": "var(--distinct)", "H4": "var(--shared)"}


def lettered(fit: Fit) -> dict[str, CredibleSet]:
    """The second trait's signals take letters, to tell them from the first's."""
    return dict(zip(ascii_uppercase, fit.credible_sets, strict=False))


def verdict_card(coloc: Colocalization) -> Component:
    verdict = coloc.verdict
    return card(_CALLS[verdict.call], *map(html.P, verdict.reasons), class_name=f"verdict {verdict.call}")


def hypotheses_card(result: SignalPair) -> Component:
    rows = [
        html.Div(
            [
                html.B(name),
                html.Span(_MEANINGS[name]),
                bar(value, _COLOURS.get(name, "var(--faint)")),
                html.B(probability(value)),
            ],
            className="hypothesis",
            **attributes(data_hypothesis=name),
        )
        for name, value in result.posterior.items()
    ]
    about = (
        f"coloc's ABF method on the {count(result.variants, 'variant')} that both traits have. "
        "It can miss a shared variant when either trait has a second, stronger signal."
    )
    return card("If each has one causal variant", *rows, about=about)


def grid_card(scene: Scene, coloc: Colocalization) -> Component:
    title = "H4, signal by signal"
    about = "coloc on SuSiE's 95% credible sets. Each cell is H4, the probability that the two signals share a variant."
    if "susie" not in coloc.by_method:
        return card(title, html.P("This needs LD and signed effects for both traits.", className="muted"), about=about)
    first, second = (coloc.pair.fit(side, "susie") for side in (0, 1))
    if empty := [fit.locus.trait.label for fit in (first, second) if not fit.credible_sets]:
        return card(title, html.P(f"No credible set for {' or '.join(empty)}.", className="muted"), about=about)

    width = len(second.credible_sets)
    names = (html.Th(letter, title=second.locus.ids[found.lead]) for letter, found in lettered(second).items())
    head, rows = [html.Th(), *names], []
    for number, found in scene.numbered(first).items():
        start = width * first.credible_sets.index(found)
        name = button(f"Signal {number}", {"index": first.locus.ids[found.lead]})
        cells = [_cell(result) for result in coloc.by_method["susie"][start : start + width]]
        rows.append(html.Tr([html.Th(name, style={"borderLeft": f"3px solid {signal_colour(number)}"}), *cells]))
    caption = html.P(
        f"Columns: signals of {second.locus.trait.label}. Blue: shared. Orange: distinct.", className="muted"
    )
    return card(
        title, html.Table([html.Thead(html.Tr(head)), html.Tbody(rows)], className="grid"), caption, about=about
    )


def _cell(result: SignalPair) -> Component:
    if not result.is_comparable:
        return html.Td("too few shared variants", className="muted")
    h = result.posterior
    leaning = "H4" if h["H4"] > h["H3"] else "H3"
    tint = f"color-mix(in srgb, {_COLOURS[leaning]} {30 * h[leaning]:.0f}%, transparent)"
    return html.Td(
        probability(h["H4"]), style={"background": tint}, title=", ".join(f"{k} {v:.3f}" for k, v in h.items())
    )
