"""Colocalization's own figures: JLIM's test, and the verdict across p12."""

import numpy as np

from locuslens.core import Locus
from locuslens.core.coloc import P12_RANGE, Jlim, Judge
from locuslens.core.data import Indices, p_text
from locuslens.dashboard.figures.stack import Subplot
from locuslens.dashboard.figures.style import Figure, Theme, axis, base_layout, note

SHARED, DISTINCT = "#0072b2", "#d55e00"
_MARGIN = {"l": 52, "r": 14, "t": 22, "b": 42}


def mark_neighbourhood(panel: Subplot, locus: Locus, rows: Indices, test: Jlim, theme: Theme, *, legend: bool) -> None:
    """Rings on the variants that JLIM counts as one, and a tint on its window."""
    ring = {"symbol": "circle-open", "size": 14, "color": theme.text, "line": {"width": 1}}
    x, y = locus.position[rows], locus.column("log10p")[rows].round(4)
    named = {"name": "JLIM's block", "showlegend": legend, "hoverinfo": "skip"}
    for trace in panel.traces:  # the legend has no room for both, and the index variant is labelled where it lies
        trace["showlegend"] &= trace["name"] != "index"
    panel.traces.append({"mode": "markers", "x": x, "y": y, "marker": ring} | named)
    low, high = panel.y_axis["range"]
    window = {"type": "rect", "x0": test.window.start, "x1": test.window.end, "y0": low, "y1": high}
    panel.shapes.append(window | {"fillcolor": theme.grid, "opacity": 0.45, "line": {"width": 0}})


def jlim_null(test: Jlim, theme: Theme) -> Figure:
    low, high = min(float(np.quantile(test.null, 0.001)), 0), max(float(test.null.max()), 0.1)
    counts, edges = np.histogram(test.null, np.linspace(low, high, 50))
    bars = {"type": "bar", "x": ((edges[1:] + edges[:-1]) / 2).round(3), "y": counts / len(test.null)}
    bars |= {"marker": {"color": theme.faint}, "hovertemplate": "Λ ≈ %{x:.1f}: %{y:.2%} of draws<extra></extra>"}
    # A statistic far from the null is drawn at the edge, or the null would shrink to a sliver.
    reach = high - low
    x = float(np.clip(test.statistic, low - 0.4 * reach, high + 0.4 * reach))
    colour = {"shared": SHARED, "distinct": DISTINCT}.get(test.call, theme.text)
    label = f"<b>Λ = {test.statistic:.2f}</b>"
    label = label if x == test.statistic else f"{label} →" if x > 0 else f"← {label}"
    ends = [min(low, x) - 0.14 * reach, max(high, x) + 0.14 * reach]
    layout = base_layout(
        theme,
        margin=_MARGIN,
        bargap=0.05,
        xaxis=axis(
            theme, "← distinct variants     Λ     shared variant →", range=ends, fixedrange=True, showgrid=False
        ),
        yaxis=axis(theme, "Draws with no eQTL", tickformat=".0%", fixedrange=True),
        shapes=[
            {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": {"color": colour, "width": 2}}
        ],
        annotations=[note(label, x, 1, colour, yref="paper", yanchor="bottom")],
    )
    return {"data": [bars], "layout": layout}


def across_p12(judge: Judge, theme: Theme) -> Figure:
    grid, tipping = np.geomspace(*P12_RANGE, 41), judge.tipping_points
    curve = {
        "type": "scatter",
        "mode": "lines",
        "x": grid,
        "y": np.round([judge.at(p12).probability for p12 in grid], 4),
        "line": {"color": SHARED},
        "hovertemplate": "%{y:.3f} at p12 = %{x:.1e}<extra></extra>",
    }
    tall = {"yref": "paper", "y0": 0, "y1": 1}
    ends = [p12 for p12, _ in tipping[1:]] + [P12_RANGE[1]]
    shapes = [
        tall
        | {"type": "rect", "x0": start, "x1": end, "fillcolor": SHARED if call == "shared" else DISTINCT}
        | {"opacity": 0.09, "line": {"width": 0}, "layer": "below"}
        for (start, call), end in zip(tipping, ends, strict=True)
        if call != "cannot_tell"
    ]
    now = judge.pair.priors.p12
    shapes.append(tall | {"type": "line", "x0": now, "x1": now, "line": {"color": theme.text, "width": 1}})
    powers = range(-8, -2)
    ticks = {"tickvals": [10.0**power for power in powers], "ticktext": [f"10<sup>−{-power}</sup>" for power in powers]}
    layout = base_layout(
        theme,
        margin=_MARGIN,
        xaxis=axis(
            theme,
            f"p12, now {p_text(-np.log10(now), 1)}",
            type="log",
            range=[*np.log10(P12_RANGE)],
            fixedrange=True,
            **ticks,
        ),
        yaxis=axis(theme, "Probability of a shared variant", range=[-0.02, 1.02], fixedrange=True),
        shapes=shapes,
    )
    return {"data": [curve], "layout": layout}
