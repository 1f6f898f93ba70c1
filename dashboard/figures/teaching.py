"""Figures of simulated loci, for the lessons and the sandbox."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from locuslens.core import Fit, Locus
from locuslens.core.data import Floats, Indices
from locuslens.core.simulate import Calibration
from locuslens.dashboard.figures.association import regional
from locuslens.dashboard.figures.posterior import pips
from locuslens.dashboard.figures.stack import Frame, Subplot, around, stack, true_marks
from locuslens.dashboard.figures.style import Figure, Screen, Theme, Trace, axis, base_layout, signal_colour


def index_of(locus: Locus, name: str = "") -> int:
    return locus.ids.index(name) if name in locus.ids else locus.lead


def frame_of(locus: Locus, screen: Screen) -> Frame:
    return Frame(around(locus.region), screen)


def association_panel(locus: Locus, index: int, frame: Frame, *, legend: bool = True) -> Subplot:
    assert locus.ld is not None
    panel = regional(locus, locus.ld.r_with(index) ** 2, index, frame, legend=legend)
    panel.traces[-1]["name"] = "selected"
    return panel


def pip_panel(fit: Fit, index: int, frame: Frame, flat: Fit | None = None) -> Subplot:
    return pips(fit, dict(enumerate(fit.credible_sets, 1)), flat, index, frame)


def with_truth(panels: list[Subplot], locus: Locus, frame: Frame, *, revealed: bool) -> Figure:
    return stack(panels, frame, true_marks(locus, panels[0], frame) if revealed else [])


def fitted(fit: Fit, screen: Screen, name: str = "", *, revealed: bool) -> Figure:
    locus, frame = fit.locus, frame_of(fit.locus, screen)
    index = index_of(locus, name)
    return with_truth(
        [association_panel(locus, index, frame), pip_panel(fit, index, frame)], locus, frame, revealed=revealed
    )


def chromosomes(haplotypes: Indices, index: int, theme: Theme) -> Subplot:
    """One row each, sorted by the alleles around the index variant, so that those with one ancestor lie together."""
    nearest = np.argsort(np.abs(np.arange(haplotypes.shape[1]) - index), kind="stable")
    ordered = haplotypes[np.lexsort(haplotypes[:, nearest[::-1]].T)]
    minor = ordered ^ (haplotypes.mean(axis=0) > 0.5)
    picture = {"type": "heatmap", "mode": "", "z": minor, "x": np.arange(1, minor.shape[1] + 1), "showscale": False}
    picture |= {"colorscale": [[0, theme.grid], [1, theme.gene]], "hoverinfo": "skip"}
    return Subplot(
        axis(theme, f"{len(minor)} chromosomes", showticklabels=False, showgrid=False), share=2.4, traces=[picture]
    )


def chart(traces: Sequence[Trace], x: Mapping[str, Any], y: Mapping[str, Any], screen: Screen, **more: Any) -> Figure:
    """`x` and `y` are the arguments of `axis`."""
    theme = screen.theme
    layout = base_layout(
        theme,
        height=screen.height,
        margin={"l": 58, "r": 14, "t": 34, "b": 48},
        xaxis=axis(theme, **{"fixedrange": True, **x}),
        yaxis=axis(theme, **{"fixedrange": True, **y}),
        showlegend=sum("name" in trace for trace in traces) > 1,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 11}, "itemclick": False},
    )
    return {"data": list(traces), "layout": layout | more}


def curve(name: str, x: Sequence[float] | Floats, y: Sequence[float] | Floats, colour: str) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": name,
        "x": x,
        "y": np.round(y, 3),
        "line": {"color": colour},
    }


def at(x: float, theme: Theme) -> dict[str, Any]:
    """A line that marks the current setting on a chart."""
    return {
        "type": "line",
        "x0": x,
        "x1": x,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": theme.faint, "dash": "dot"},
    }


def shared_out(screen: Screen, share: float = 0.64) -> tuple[Screen, Screen]:
    """The room for a main figure, and for one beside it."""
    return replace(screen, width=int(share * screen.width)), replace(screen, width=int((1 - share) * screen.width))


def calibration(calibrations: Mapping[str, Calibration], screen: Screen) -> Figure:
    diagonal = {
        "type": "line",
        "x0": 0,
        "y0": 0,
        "x1": 1,
        "y1": 1,
        "line": {"color": screen.theme.faint, "dash": "dash"},
    }
    traces = [
        curve(name, one.claimed.round(3), one.observed, signal_colour(number))
        | {
            "customdata": one.counted,
            "hovertemplate": "%{customdata} variants of mean PIP %{x:.2f}<br>%{y:.0%} were causal",
        }
        for number, (name, one) in enumerate(calibrations.items(), 1)
    ]
    whole = [-0.03, 1.03]
    return chart(
        traces,
        {"title": "PIP claimed", "range": whole},
        {"title": "Share that was causal", "range": whole},
        screen,
        shapes=[diagonal],
    )
