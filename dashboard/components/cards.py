"""Small boxes of text beside the plots."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from locuslens.core import Finding, Refusal
from locuslens.core.runtime import Job, cache_folder
from locuslens.dashboard.components.controls import attributes, button, explain
from locuslens.dashboard.figures.style import Figure, signal_colour
from locuslens.dashboard.scene import Scene


def card(title: Any, *content: Any, class_name: str = "", about: str = "", **more: Any) -> Component:
    head = html.H3(
        [
            *(title if isinstance(title, list) else [title]),
            explain(str(title[0] if isinstance(title, list) else title), about) if about else None,
        ]
    )
    return html.Section([head, *content], className=f"card {class_name}", **more)


def figure_card(title: str, figure: Figure, about: str, class_name: str = "", caption: Sequence[Any] = ()) -> Component:
    graph = dcc.Graph(id={"plot": title}, figure=figure, config={"displayModeBar": False}, responsive=True)
    saves = [html.Button(kind.upper(), className="link", **attributes(data_image=kind)) for kind in ("svg", "png")]
    head = html.H3([title, explain(title, about) if about else None, html.Span(saves, className="saves")])
    return html.Section([head, html.Div(graph, className=f"small-plot {class_name}"), *caption], className="card")


def graph(name: str, figure: Figure) -> Component:
    """As tall as its figure says."""
    return dcc.Graph(
        id={"plot": name},
        figure=figure,
        config={"displayModeBar": False},
        responsive=True,
        style={"height": figure["layout"]["height"]},
    )


def facts(values: Mapping[str, str]) -> Component:
    rows = [html.Tr([html.Th(name), html.Td(value)]) for name, value in values.items()]
    return html.Table(html.Tbody(rows), className="facts")


def listing(headings: Mapping[str, str], rows: Iterable[Sequence[Any]], class_name: str = "") -> Component:
    """`headings` have what to say of each on hover."""
    head = html.Tr([html.Th(title, title=about) for title, about in headings.items()])
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return html.Div(html.Table([html.Thead(head), body], className=f"numbers {class_name}"), className="sideways")


def chip(number: int) -> Component:
    """A signal's number, in its colour."""
    return html.Span(str(number), className="chip", style={"background": signal_colour(number)})


def probability(value: float) -> str:
    """Never rounded to a certainty that it is not."""
    return ">0.999" if value > 0.9995 else "<0.001" if value < 0.0005 else f"{value:.3f}"


def bar(value: float, colour: str) -> Component:
    return html.Span(html.Span(style={"width": f"{100 * value:.1f}%", "background": colour}), className="bar")


def worded(said: Finding | BaseException) -> str:
    """As the page says it: without the command line's options, or the folders that uploads wait in."""
    if not isinstance(said, Finding | Refusal):
        return "Something went wrong. The terminal that runs LocusLens has the details."
    return re.sub(rf" \(--[^)]*\)|{re.escape(str(cache_folder()))}\W+scratch\W\w+\W(uploads\W)?", "", str(said))


def problem(error: BaseException) -> Component:
    if not isinstance(error, Refusal):
        logging.getLogger(__name__).error("A job failed", exc_info=error)
    return html.P(worded(error), className="problem", role="alert")


def working(job: Job[Any], cancel: Component) -> Component:
    bar = html.Progress(value=None if job.share is None else f"{job.share:.3f}", **attributes(aria_label=job.doing))
    return html.Div([html.Span(job.doing), bar, cancel], className="working")


def findings_card(findings: Iterable[Finding], severity: str) -> Component | None:
    items = [
        html.P(worded(found), **attributes(data_code=found.code)) for found in findings if found.severity == severity
    ]
    return card("Take care" if severity == "warning" else "Notes", *items, class_name=severity) if items else None


def refusal_card(refusal: Refusal) -> Component:
    offers = [button(label, changes, "action") for label, changes in refusal.offers.items()]
    return card(
        "Cannot fit this", html.P(worded(refusal)), html.Div(offers, className="offers"), class_name="warning refusal"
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
