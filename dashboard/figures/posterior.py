"""The PIP panel, and the prior that went into it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from locuslens.core import Fit, Locus
from locuslens.core.data import Floats, Indices
from locuslens.core.finemapping import CredibleSet
from locuslens.core.priors import Annotation
from locuslens.core.workspace import Landmark
from locuslens.dashboard.figures.association import points, thin
from locuslens.dashboard.figures.genes import blocks, segments
from locuslens.dashboard.figures.stack import Frame, Subplot
from locuslens.dashboard.figures.style import (
    Figure,
    Theme,
    Trace,
    axis,
    base_layout,
    note,
    plain,
    signal_colour,
    signal_symbol,
)

_VISIBLE_PIP = 0.005
_TRACK_PIXELS = 23


def pips(
    fit: Fit, signals: Mapping[int, CredibleSet], flat: Fit | None, index: int, frame: Frame, top: float = 1
) -> Subplot:
    theme, locus = frame.screen.theme, fit.locus
    panel = Subplot(axis(theme, "PIP", range=[-0.1 * top, 1.24 * top], tickvals=[0, top / 2, top]), share=2)
    pip, hover = np.nan_to_num(fit.pip), "PIP = %{y:.3f}"

    def add(heights: Floats, rows: Indices, marker: dict[str, object], text: str) -> None:
        panel.traces.append(points(locus.position, heights, locus, rows, marker, text))

    in_sets = np.zeros(len(locus), dtype=bool)
    for found in signals.values():
        in_sets[found.variants] = True
    if flat is not None:
        before = np.nan_to_num(flat.pip)
        rows = np.flatnonzero((np.maximum(before, pip) > 2 * _VISIBLE_PIP) | in_sets)
        at = locus.position[rows]
        panel.traces.append(segments(at, before[rows], at, pip[rows]) | {"line": {"color": theme.faint, "width": 1}})
        add(before, rows, {"symbol": "circle-open", "size": 8, "color": theme.muted}, f"flat-prior {hover}")
        panel.traces[-1] |= {"name": "flat-prior PIP", "showlegend": True}
    add(pip, np.flatnonzero((pip > _VISIBLE_PIP) & ~in_sets), {"size": 6, "color": theme.faint}, hover)

    labelled: list[tuple[float, float]] = []
    for number, found in signals.items():
        colour = signal_colour(number)
        marker = {
            "size": 9,
            "color": colour,
            "symbol": signal_symbol(number),
            "line": {"color": theme.paper, "width": 0.5},
        }
        add(pip, np.array(found.variants), marker, f"{hover}<br>signal {number}")
        x, y = int(locus.position[found.lead]), float(pip[found.lead])
        crowded = any(abs(x - a) < 55 * frame.bases_per_pixel and abs(y - b) < 0.15 * top for a, b in labelled)
        if frame.shows(x) and not crowded:
            labelled.append((x, y))
            panel.notes.append(note(f"<b>Signal {number}</b>", x, y, colour, yshift=17))
    if np.isfinite(fit.pip[index]):
        ring = {"symbol": "diamond-open", "size": 15, "color": theme.index, "line": {"width": 1.5}}
        add(pip, np.array([index]), ring, f"{hover}<br>index variant")
    return panel


def outside(locus: Locus, pip: Floats, frame: Frame) -> Trace:
    """Another program's PIPs, to lay over ours."""
    marker = {"symbol": "x-thin-open", "size": 8, "color": frame.screen.theme.text}
    trace = points(locus.position, pip, locus, np.flatnonzero(pip > _VISIBLE_PIP), marker, "your PIP = %{y:.3f}")
    return trace | {"name": "your PIPs", "showlegend": True}


def published(marks: list[Landmark], frame: Frame) -> Trace:
    text = [
        f"{mark.variant}<br>" + "<br>".join(f"published PIP, {name}: {pip:.3f}" for name, pip in mark.pips.items())
        for mark in marks
    ]
    return {
        "mode": "markers",
        "name": "published PIP",
        "showlegend": True,
        "x": [mark.position for mark in marks],
        "y": [max(mark.pips.values()) for mark in marks],
        "marker": {"symbol": "star-open", "size": 12, "color": frame.screen.theme.text},
        "hovertext": text,
        "hoverinfo": "text",
    }


def prior(locus: Locus, weights: Floats, frame: Frame) -> Subplot:
    theme = frame.screen.theme
    low, high = np.log10([weights.min(), weights.max()])
    pad = 0.12 * (high - low) or 0.3
    ends = sorted({float(weights.min()), float(weights.max())})
    y_axis = axis(theme, "Prior", type="log", range=[low - pad, high + pad], tickvals=ends)
    y_axis["ticktext"] = [f"×{end:.0f}" if end >= 10 else f"×{end:.{1 if end < 0.1 else 2}g}" for end in ends]
    shown = frame.rows_shown(locus.position)
    cells = locus.position / (2 * frame.bases_per_pixel), np.log10(weights) / pad * 2
    shown = thin(shown, *cells, np.zeros(len(locus)), most=0)
    hover = "prior weight ×%{y:.2f} the average"
    return Subplot(
        y_axis,
        40,
        traces=[points(locus.position, weights, locus, shown, {"size": 3.5, "color": theme.accent}, hover)],
    )


def tracks(locus: Locus, annotations: list[Annotation], frame: Frame) -> list[Subplot]:
    """A thin row for each annotation that is a set of intervals."""
    theme = frame.screen.theme
    rows = [(annotation.label, found) for annotation in annotations if len(found := annotation.intervals(locus))]
    if not rows:
        return []
    panel = Subplot({"visible": False, "range": [len(rows) - 0.75, -0.75]}, _TRACK_PIXELS * len(rows))
    for row, (label, intervals) in enumerate(rows):
        panel.traces.append(blocks(intervals, np.full(len(intervals), row), 0.17, theme.accent, frame))
        panel.notes.append(note(plain(label, 60), 0, row - 0.5, theme.muted, xref="paper", xanchor="left"))
    return [panel]


def before_and_after(pips: pd.DataFrame, theme: Theme) -> Figure:
    """Each variant's PIP when pinned, against its PIP now."""
    shown = pips[pips.max(axis=1) >= 0.001]
    reach = [-0.04 * (top := max(float(pips.to_numpy().max()), 0.05)), 1.06 * top]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": shown["before"].tolist(),
        "y": shown["after"].tolist(),
        "text": [plain(name) for name in shown.index],
        "marker": {"size": 8, "color": theme.accent, "opacity": 0.75},
        "hovertemplate": "%{text}<br>%{x:.3f} → %{y:.3f}<extra></extra>",
    }
    diagonal = {"type": "line", "x0": 0, "y0": 0, "x1": top, "y1": top, "line": {"color": theme.faint, "width": 1}}
    layout = base_layout(
        theme,
        height=210,
        margin={"l": 46, "r": 8, "t": 8, "b": 38},
        xaxis=axis(theme, "PIP when pinned", range=reach, fixedrange=True),
        yaxis=axis(theme, "PIP now", range=reach, fixedrange=True),
        shapes=[diagonal | {"layer": "below"}],
    )
    return {"data": [points], "layout": layout}
