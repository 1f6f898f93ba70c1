"""Small boxes of text beside the plots."""

from collections.abc import Iterable
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from locuslens.core import Finding, Fit, Refusal
from locuslens.core.findings import count
from locuslens.core.finemap.sets import CredibleSet
from locuslens.dashboard.components.controls import attributes, button, explain
from locuslens.dashboard.figures.style import Figure, signal_colour
from locuslens.dashboard.scene import Scene

_LISTED = 3


def card(title: Any, *content: Any, class_name: str = "", about: str = "", **more: Any) -> Component:
    head = html.H3([title, explain(str(title), about) if about else None])
    return html.Section([head, *content], className=f"card {class_name}", **more)


def figure_card(title: str, figure: Figure, about: str) -> Component:
    graph = dcc.Graph(id={"small_plot": title}, figure=figure, config={"displayModeBar": False}, responsive=True)
    return card(title, html.Div(graph, className="small-plot"), about=about)


def probability(value: float) -> str:
    """Never rounded to a certainty that it is not."""
    return ">0.999" if value > 0.9995 else "<0.001" if value < 0.0005 else f"{value:.3f}"


def bar(value: float, colour: str) -> Component:
    return html.Span(html.Span(style={"width": f"{100 * value:.1f}%", "background": colour}), className="bar")


def signal_card(scene: Scene, number: int, found: CredibleSet) -> Component:
    fit, colour = scene.fit, signal_colour(number)
    locus = fit.locus
    facts = [
        f"{found.coverage:.0%} sure to hold the cause" if found.coverage < 0.995 else "over 99% sure to hold the cause"
    ]
    if found.purity is not None and len(found) > 1:
        facts.append(f"purity {found.purity:.2f}")
    rows = [
        button(
            [html.Span(locus.ids[v], className="name"), bar(fit.pip[v], colour), html.B(probability(fit.pip[v]))],
            {"index": locus.ids[v]},
            "member",
            aria_pressed=str(v == scene.index).lower(),
        )
        for v in found.variants[:_LISTED]
    ]
    notes = []
    if len(found) > _LISTED:
        notes.append(
            button(
                f"and {len(found) - _LISTED:,} more", {"find": f"signal {number}", "page": None}, data_reveal="variants"
            )
        )
    if without := int((~locus.has_ld[found.variants]).sum() * locus.has_ld.any()):
        notes.append(html.P(f"{count(without, 'member')} without LD in the panel.", className="muted"))
    if scene.view.truth and locus.trait.causal:
        held = set(locus.trait.causal) & {locus.ids[v] for v in found.variants}
        notes.append(html.P("★ Holds a true causal variant." if held else "✕ Misses every true causal variant."))
    return card(
        html.Span([f"Signal {number}", html.Span(count(len(found), "variant"), className="size")], className="spread"),
        html.P(" · ".join(facts), className="muted"),
        *rows,
        *notes,
        class_name="signal",
        style={"borderLeftColor": colour},
    )


def rejected_card(fit: Fit) -> Component | None:
    if not fit.rejected_sets:
        return None
    reasons = [
        html.Li(f"{count(len(found), 'variant')} led by {fit.locus.ids[found.lead]}: {found.rejection}.")
        for found in fit.rejected_sets
    ]
    summary = html.Summary(f"{count(len(reasons), 'weak signal')} gave no credible set")
    return html.Details([summary, html.Ul(reasons)], className="card rejected")


def findings_card(findings: Iterable[Finding], severity: str) -> Component | None:
    items = [html.P(str(found), **attributes(data_code=found.code)) for found in findings if found.severity == severity]
    return card("Take care" if severity == "warning" else "Notes", *items, class_name=severity) if items else None


def refusal_card(refusal: Refusal) -> Component:
    offers = [button(label, changes, "action") for label, changes in refusal.offers.items()]
    return card(
        "Cannot fit this", html.P(str(refusal)), html.Div(offers, className="offers"), class_name="warning refusal"
    )


def story_card(scene: Scene) -> Component | None:
    if not scene.dataset.story:
        return None
    reveal = None
    if any(locus and locus.trait.causal for locus in (scene.locus, scene.other)):
        shown = scene.view.truth
        reveal = button(
            "Hide the true variants" if shown else "Reveal the true variants", {"truth": not shown or None}, "action"
        )
    source = html.Details([html.Summary("Where the data come from"), html.P(scene.dataset.credit)])
    return card("About this locus", html.P(scene.dataset.story), reveal, source, class_name="story")
