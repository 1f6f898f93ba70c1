"""Panels stacked over one axis of genomic position."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from locuslens.core.data import Indices, Locus, Region
from locuslens.dashboard.figures.style import Figure, Screen, Trace, axis, base_layout, note

MARGIN = {"l": 62, "r": 22, "t": 34, "b": 44}
_GAP = 16
_LEAST_FLEXIBLE = 220
# SVG is crisper and needs no graphics card, but redraws slowly past this many points.
_MOST_SVG_POINTS = 3_000


@dataclass
class Subplot:
    """Traces, shapes and notes name no y axis: `stack` puts them on the panel's own."""

    y_axis: dict[str, Any]
    pixels: int = 0
    share: float = 0
    """Of the height that the fixed panels leave."""
    traces: list[Trace] = field(default_factory=list)
    shapes: list[dict[str, Any]] = field(default_factory=list)
    notes: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Frame:
    """The stretch on show, and the screen it is drawn on."""

    region: Region
    screen: Screen

    @property
    def bases_per_pixel(self) -> float:
        return max(self.region.end - self.region.start, 1) / (self.screen.width - MARGIN["l"] - MARGIN["r"])

    def shows(self, position: float) -> bool:
        return self.region.start <= position <= self.region.end

    def rows_shown(self, position: Indices) -> Indices:
        return np.flatnonzero((position >= self.region.start) & (position <= self.region.end))

    def side(self, position: float) -> str:
        """Which end of a label to pin at this position, so that it runs towards the middle."""
        return "left" if 2 * position < self.region.start + self.region.end else "right"


def around(region: Region) -> Region:
    pad = max((region.end - region.start) // 80, 1)
    return Region(region.chromosome, region.start - pad, region.end + pad)


def true_marks(locus: Locus, panel: Subplot, frame: Frame, *, below: bool = True) -> list[dict[str, Any]]:
    """Labels a simulation's causal variants beside this panel, and gives lines for `stack` to draw through them."""
    theme = frame.screen.theme
    causal = [
        x
        for name in locus.trait.causal
        if name in locus.ids and frame.shows(x := int(locus.position[locus.ids.index(name)]))
    ]
    panel.notes += [
        note(
            "★ true",
            x,
            int(not below),
            theme.text,
            yref=" domain",
            yanchor="top" if below else "bottom",
            bgcolor=theme.paper,
        )
        for x in causal
    ]
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    return [line | {"x0": x, "x1": x, "line": {"color": theme.faint, "width": 1}} for x in causal]


def stack(panels: list[Subplot], frame: Frame, marks: list[dict[str, Any]]) -> Figure:
    """`marks` are shapes that run through every panel."""
    theme, region = frame.screen.theme, frame.region
    fixed = sum(panel.pixels for panel in panels) + _GAP * (len(panels) - 1)
    flexible = max(frame.screen.height - MARGIN["t"] - MARGIN["b"] - fixed, _LEAST_FLEXIBLE)
    total, shares = fixed + flexible, sum(panel.share for panel in panels)
    points = sum(len(trace["x"]) for panel in panels for trace in panel.traces if trace["mode"] == "markers")
    layout = base_layout(
        theme,
        height=total + MARGIN["t"] + MARGIN["b"],
        margin=MARGIN,
        shapes=list(marks),
        annotations=[],
        showlegend=True,
        legend={
            "orientation": "h", "x": 0, "y": 1 + 4 / total, "yanchor": "bottom", "itemwidth": 30, "tracegroupgap": 0,
            "itemclick": False, "itemdoubleclick": False, "itemsizing": "constant", "traceorder": "normal",
            "font": {"size": 11, "color": theme.muted}, "title": {"font": {"size": 11, "color": theme.muted}},
        },
    )  # fmt: skip
    data, top = [], float(total)
    for number, panel in enumerate(panels, start=1):
        name = "y" if number == 1 else f"y{number}"
        bottom = top - (panel.pixels or flexible * panel.share / shares)
        domain = [max(bottom / total, 0), top / total]
        layout[name.replace("y", "yaxis")] = panel.y_axis | {"domain": domain, "fixedrange": True, "anchor": "x"}
        own_legend = {"legend": "legend2"} if number > 1 else {}
        if number == 2:
            layout["legend2"] = layout["legend"] | {
                "x": 1,
                "xanchor": "right",
                "y": (top + 8) / total,
                "yanchor": "top",
                "bgcolor": "rgba(0,0,0,0)",
            }
        for trace in panel.traces:
            fast = points > _MOST_SVG_POINTS and trace["mode"] == "markers"
            data.append(
                {"type": "scattergl" if fast else "scatter", "showlegend": False, "yaxis": name} | own_legend | trace
            )
        layout["shapes"] += [{"layer": "below"} | shape | {"yref": name} for shape in panel.shapes]
        layout["annotations"] += [item | {"yref": name + item.get("yref", "")} for item in panel.notes]
        top = bottom - _GAP
    title = f"Position on chromosome {region.chromosome} (Mb)" if region.chromosome else "Variant number"
    layout["xaxis"] = axis(theme, title, range=[region.start, region.end], anchor=name, showgrid=False, showline=True)
    layout["xaxis"] |= {"ticks": "outside", "tickcolor": theme.faint} | (
        _megabase_ticks(frame) if region.chromosome else {}
    )
    return {"data": data, "layout": layout}


def _megabase_ticks(frame: Frame) -> dict[str, Any]:
    region = frame.region
    steps = ((digit * 10**power, max(6 - power, 0)) for power in range(10) for digit in (1, 2, 5))
    step, decimals = next(pair for pair in steps if pair[0] >= 75 * frame.bases_per_pixel)
    values = list(range(region.start - region.start % step, region.end + step, step))
    return {"tickvals": values, "ticktext": [f"{value / 1e6:.{decimals}f}" for value in values]}
