"""Plots that show whether the inputs agree with each other."""

import numpy as np

from locuslens.core import Locus
from locuslens.core.data import Floats, Indices, Mask
from locuslens.dashboard.figures.association import points, thin
from locuslens.dashboard.figures.style import Figure, Theme, axis, base_layout

_DOUBTFUL = "#d55e00"


def against(
    locus: Locus,
    x: Floats,
    y: Floats,
    titles: tuple[str, str],
    doubtful: Mask,
    index: int,
    theme: Theme,
    *,
    diagonal: bool = True,
) -> Figure:
    """One point for each variant that has both values, with the doubtful ones and the index variant marked."""
    known = np.isfinite(x) & np.isfinite(y)
    cells = [150 * (v - v[known].min()) / (np.ptp(v[known]) or 1) for v in (x, y)]
    ordinary: Indices = thin(np.flatnonzero(known & ~doubtful), cells[0], cells[1], np.zeros(len(x)), most=1_000)
    groups = [
        ("consistent", ordinary, {"size": 6, "color": theme.r2_bins[0], "opacity": 0.6}),
        ("set aside", np.flatnonzero(known & doubtful), {"size": 9, "color": _DOUBTFUL, "symbol": "x"}),
        (
            "index",
            np.flatnonzero(known & (np.arange(len(x)) == index)),
            {"size": 15, "color": theme.index, "symbol": "diamond-open"},
        ),
    ]
    traces = [
        points(x, y, locus, rows, marker, "%{x:,.3~f}, %{y:,.3~f}") | {"type": "scatter", "name": name}
        for name, rows, marker in groups
    ]
    low, high = float(min(x[known].min(), y[known].min())), float(max(x[known].max(), y[known].max()))
    line = {"type": "line", "x0": low, "y0": low, "x1": high, "y1": high, "line": {"color": theme.faint, "width": 1}}
    layout = base_layout(
        theme,
        margin={"l": 62, "r": 16, "t": 12, "b": 44},
        xaxis=axis(theme, titles[0], fixedrange=True),
        yaxis=axis(theme, titles[1], fixedrange=True, rangemode="tozero"),
        shapes=[line | {"layer": "below"}] if diagonal else [],
    )
    return {"data": traces, "layout": layout}
