"""Regulatory elements, as one thin row for each cell type."""

from collections.abc import Collection, Mapping

import numpy as np

from locuslens.core.data import Indices
from locuslens.dashboard.figures.genes import segments
from locuslens.dashboard.figures.stack import Frame, Subplot
from locuslens.dashboard.figures.style import Trace, note

_ROW_PIXELS = 9


def cell_types(
    elements: Mapping[str, Indices], peaks: Mapping[str, Indices], ticked: Collection[str], frame: Frame
) -> Subplot:
    """Peaks of open chromatin, where there are any, are drawn as thinner marks over the elements."""
    theme, names = frame.screen.theme, list(elements)
    y_axis = {
        "range": [len(names) - 0.5, -0.5],
        "tickvals": list(range(len(names))),
        "ticktext": [f"<b>{name}</b>" if name in ticked else name for name in names],
        "tickfont": {"size": 9, "color": theme.muted},
        "gridcolor": theme.grid,
        "zeroline": False,
    }

    def marks(intervals: Mapping[str, Indices], colour: str, width: float) -> Trace:
        spans = [(_in_pixels(own, frame), names.index(name)) for name, own in intervals.items()]
        start, end = np.concatenate([own for own, _ in spans]).T
        y = np.concatenate([np.full(len(own), row) for own, row in spans])
        return segments(start, y, end, y) | {"line": {"color": colour, "width": width}}

    traces = [marks(elements, theme.accent, 6), *([marks(peaks, theme.r2_bins[3], 3)] if peaks else [])]
    key = f'<span style="color:{theme.accent}">elements</span>'
    key += f', <span style="color:{theme.r2_bins[3]}">open chromatin</span>' if peaks else ""
    label = note(key, 1, 1, theme.muted, xref="paper", yref=" domain", xanchor="right", yanchor="bottom", yshift=-3)
    return Subplot(y_axis, _ROW_PIXELS * len(names), traces=traces, notes=[label])


def _in_pixels(intervals: Indices, frame: Frame) -> Indices:
    """Those on show, none thinner than a pixel, and one of any that would look the same."""
    step = max(int(frame.bases_per_pixel), 1)
    seen = intervals[(intervals[:, 1] >= frame.region.start) & (intervals[:, 0] <= frame.region.end)]
    return np.unique(seen // step + np.array([0, 1]), axis=0) * step
