"""The colocalization tab's cards."""

from string import ascii_uppercase

from dash import html
from dash.development.base_component import Component

from locuslens.core import Colocalization, Fit
from locuslens.core.coloc import Jlim, SignalPair
from locuslens.core.data import count
from locuslens.core.finemapping import CredibleSet
from locuslens.dashboard.components.cards import bar, card, figure_card, probability, worded
from locuslens.dashboard.components.coloc_matrix import method_cells, p_shown
from locuslens.dashboard.components.controls import attributes, button
from locuslens.dashboard.figures.coloc import jlim_null
from locuslens.dashboard.figures.style import Theme, signal_colour
from locuslens.dashboard.scene import Scene

CALLS = {"shared": "Shared variant", "distinct": "Distinct variants", "cannot_tell": "Cannot tell"}
_METHOD_ROWS = {
    "abf": "coloc, H4",
    "susie": "coloc + SuSiE, best H4",
    "jlim": "JLIM, p",
    "ecaviar": "eCAVIAR, CLPP",
    "smr": "SMR, p",
    "heidi": "HEIDI, p",
}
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
    # Each variant's share of H4 means nothing unless H4 itself is high.
    likeliest = verdict.deciding.likeliest if verdict.deciding and verdict.call == "shared" else ()
    members = [
        button(
            [html.Span(name, className="name"), bar(share, "var(--shared)"), html.Span(probability(share))],
            {"index": name},
            "member",
        )
        for name, share in likeliest
        if share > 0.01
    ]
    shared = [html.H4("The shared variant is likeliest to be"), *members] if members else []
    return card(CALLS[verdict.call], *map(html.P, verdict.reasons), *shared, class_name=f"verdict {verdict.call}")


def methods_card(coloc: Colocalization, with_jlim: bool) -> Component:
    cells = method_cells(coloc, with_jlim=with_jlim)
    rows = [
        html.Tr(
            [html.Th(title), html.Td(cells[name].text, className=f"call {cells[name].call}", title=cells[name].why)]
        )
        for name, title in _METHOD_ROWS.items()
    ]
    about = (
        "Blue where a method's usual threshold says shared, and orange where it says distinct. "
        "For HEIDI a small p means distinct; for JLIM a small p means shared, and one near 1 distinct. "
        "Point at a dash to see why a method cannot run."
    )
    return card("What each method says", html.Table(html.Tbody(rows), className="facts", id="methods"), about=about)


def jlim_card(scene: Scene, coloc: Colocalization, theme: Theme) -> Component:
    test: Jlim | None = next(iter(coloc.of("jlim")), None)
    title, index = "JLIM against its null", scene.locus.ids[scene.index]
    about = (
        "Λ compares the second trait's best variant inside the lead's block of LD with its best outside. "
        "The rings on the plot above mark the block in each trait, and the tint marks the window."
    )
    lead = str(test.record()["lead_1"]) if test else scene.view.lead
    offers = []
    if index != lead and scene.locus.has_ld[scene.index]:
        offers.append(button(f"Take {index} as the lead", {"lead": index}, "action"))
    if scene.view.lead:
        offers.append(button("Use the usual lead", {"lead": None}, "action"))
    if test is None:
        why = coloc.obstacle("jlim")
        return card(
            title,
            html.P(worded(why) if why else "", className="muted"),
            html.Div(offers, className="offers"),
            about=about,
        )
    source = "draws from the LD" if test.design.phenotype is None else "permutations of the expression"
    said = f"p = {p_shown(test.p_value)}, from {test.draws:,} {source}."
    if test.is_bound:
        said = f"p < {p_shown(test.p_value)}. None of {test.draws:,} {source} reached Λ."
    said += f" The lead is {lead}, among {count(int(test.kept.sum()), 'variant')}."
    return figure_card(
        title,
        jlim_null(test, theme),
        about,
        caption=[html.P(said, className="jlim"), html.Div(offers, className="offers")],
    )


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
    about = "The verdict's signals. Each cell is H4, the probability that the two share a variant."
    if not all(locus.has_signed_ld for locus in coloc.pair.loci):
        return card(title, html.P("This needs LD and signed effects for both traits.", className="muted"), about=about)
    first, second = (coloc.pair.best_fit(side) for side in (0, 1))
    if empty := [fit.locus.trait.label for fit in (first, second) if not fit.credible_sets]:
        return card(title, html.P(f"No credible set for {' or '.join(empty)}.", className="muted"), about=about)

    width = len(second.credible_sets)
    names = (html.Th(letter, title=second.locus.ids[found.lead]) for letter, found in lettered(second).items())
    head, rows = [html.Th(), *names], []
    for number, found in scene.numbered(first).items():
        start = width * first.credible_sets.index(found)
        name = button(f"Signal {number}", {"index": first.locus.ids[found.lead]})
        cells = [_cell(result) for result in coloc.judge.pairs[start : start + width]]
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
