"""What has moved since a result was pinned."""

from contextlib import suppress

from dash import html
from dash.development.base_component import Component

from locuslens.core import Refusal
from locuslens.core.data import count, some
from locuslens.core.finemapping import SetChange, pip_changes, set_changes
from locuslens.dashboard.components.cards import card, graph, probability
from locuslens.dashboard.components.coloc import CALLS
from locuslens.dashboard.components.controls import button
from locuslens.dashboard.figures.posterior import before_and_after
from locuslens.dashboard.figures.style import Theme
from locuslens.dashboard.scene import Scene

_MOVED = 0.01


def pinned_card(scene: Scene, theme: Theme) -> Component | None:
    if (pinned := scene.pinned) is None:
        return None
    before, after = pinned.settings, scene.settings
    changed = [html.Li(f"{name}: {before[name]} → {value}") for name, value in after.items() if value != before[name]]
    parts: list[Component] = [html.P("Change any setting to see what moves.")]
    if changed:
        try:
            parts = [html.Ul(changed, className="muted"), *_moved(pinned, scene, theme)]
        except Refusal:
            parts = [html.Ul(changed, className="muted"), html.P("One of the two cannot be fitted.")]
    return card("Since the pin", *parts, button("Unpin", {"pin": None}, "action"), id="pinned")


def _moved(pinned: Scene, scene: Scene, theme: Theme) -> list[Component]:
    parts: list[Component] = [html.P(_told(change)) for change in set_changes(_members(pinned), _members(scene))]
    with suppress(Refusal):
        if pinned.coloc and scene.coloc:
            was, now = (CALLS[coloc.verdict.call].lower() for coloc in (pinned.coloc, scene.coloc))
            parts.append(html.P([html.B("Verdict: "), f"still {now}." if was == now else f"{was} → {now}."]))
    pips = pip_changes(pinned.fit, scene.fit)
    moved = pips[(pips["after"] - pips["before"]).abs() >= _MOVED]
    if moved.empty:
        return [*parts, html.P(f"No PIP moved by {_MOVED}.")]
    rows = [
        html.Tr([html.Th(button(name, {"index": name})), html.Td(f"{probability(old)} → {probability(new)}")])
        for name, old, new in moved.head(3).itertuples()
    ]
    return [*parts, graph("pinned", before_and_after(pips, theme)), html.Table(html.Tbody(rows), className="facts")]


def _members(scene: Scene) -> dict[int, list[str]]:
    return {number: [scene.fit.locus.ids[v] for v in found.variants] for number, found in scene.signals.items()}


def _told(change: SetChange) -> list[Component | str]:
    name = html.B(f"Signal {change.after or change.before}")
    if change.before is None:
        return [name, f" is new: {some(change.entered)}."]
    if change.after is None:
        return [name, f" is gone: {some(change.left)}."]
    moves = [(change.entered, "entered"), (change.left, "left")]
    told = "; ".join(f"{count(len(names), 'variant')} {verb} ({some(names)})" for names, verb in moves if names)
    return [name, f": {told or 'the same variants'}."]
