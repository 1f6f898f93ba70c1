"""Regulatory elements, as one thin row for each cell type."""

from collections.abc import Collection, Mapping

import numpy as np

from locuslens.core.data import Indices
from locuslens.dashboard.figures.genes import blocks
from locuslens.dashboard.figures.stack import Frame, Subplot
from locuslens.dashboard.figures.style import Trace, note

_ROW_PIXELS = 10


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

    def marks(intervals: Mapping[str, Indices], half_height: float, colour: str) -> Trace:
        rows = np.repeat([names.index(name) for name in intervals], [len(own) for own in intervals.values()])
        return blocks(np.concatenate([*intervals.values()]), rows, half_height, colour, frame)

    traces = [marks(elements, 0.34, theme.accent), *([marks(peaks, 0.2, theme.r2_bins[3])] if peaks else [])]
    key = f'<span style="color:{theme.accent}">elements</span>'
    key += f', <span style="color:{theme.r2_bins[3]}">open chromatin</span>' if peaks else ""
    label = note(key, 1, 1, theme.muted, xref="paper", yref=" domain", xanchor="right", yanchor="bottom", yshift=-3)
    return Subplot(y_axis, _ROW_PIXELS * len(names), traces=traces, notes=[label])
