"""The genome's own tracks: genes, with labels that never overlap, and recombination."""

import numpy as np
import pandas as pd

from locuslens.core.data import Floats, Gene, Indices, Locus, count, merged
from locuslens.dashboard.figures.stack import Frame, Subplot
from locuslens.dashboard.figures.style import Trace, axis, note, plain

_ROW_PIXELS = 25
_LETTER_PIXELS = 7.4
_LABEL_RISE = 0.48


def gene_track(locus: Locus, highlighted: set[str], frame: Frame) -> Subplot:
    theme, region = frame.screen.theme, frame.region
    genes = locus.genes(region)
    if not genes:
        reason = "No genes in this stretch." if genes is not None else "Choose the genome build to see genes."
        notes = [note(reason, 0.5, 0.5, theme.muted, xref="paper")] if region.chromosome else []
        return Subplot(
            {"visible": False, "range": [0, 1]}, _ROW_PIXELS, traces=[{"mode": "lines", "x": [], "y": []}], notes=notes
        )

    placed = _pack(genes, highlighted, frame, most_rows=max(3, frame.screen.height // 140))
    rows = max(row for _, row, _ in placed) + 1
    hidden = len(genes) - len(placed)
    bottom = rows - (0.2 if hidden else 0.7)
    panel = Subplot({"visible": False, "range": [bottom, -0.8]}, round(_ROW_PIXELS * (bottom + 0.8)))
    for colour, chosen in ((theme.gene, False), (theme.accent, True)):
        if not (group := [entry for entry in placed if (entry[0].name in highlighted) == chosen]):
            continue
        start, end, y = np.array([(gene.start, gene.end, row) for gene, row, _ in group]).T
        panel.traces.append(segments(start, y, end, y) | {"line": {"color": colour, "width": 1}})
        for part, half_height in (("exons", 0.1), ("coding", 0.19)):
            intervals = [getattr(gene, part) for gene, _, _ in group]
            level = np.repeat(y, [len(some) for some in intervals])
            panel.traces.append(blocks(np.concatenate(intervals), level, half_height, colour, frame))
        panel.traces.append(
            {
                "mode": "text",
                "x": [centre for _, _, centre in group],
                "y": y - _LABEL_RISE,
                "text": [
                    f"<i>{plain(g.name)}</i> ›" if g.strand == "+" else f"‹ <i>{plain(g.name)}</i>" for g, _, _ in group
                ],
                "textfont": {"size": 10.5, "color": colour, "weight": 700 if chosen else 400},
                "hoverinfo": "skip",
                "cliponaxis": False,
            }
        )
    if hidden:
        text = f"Zoom in for {count(hidden, 'more gene')}"
        panel.notes.append(note(text, 1, rows - 0.5, theme.muted, xref="paper", xanchor="right"))
    return panel


def recombination(genetic_map: pd.DataFrame, frame: Frame) -> Subplot:
    """The rate, averaged over each two pixels. Blocks of LD end at its peaks."""
    theme, region = frame.screen.theme, frame.region
    here = genetic_map[genetic_map["position"].between(region.start - 10**6, region.end + 10**6)]
    here = here[here["chromosome"] == region.chromosome]
    edges = np.linspace(region.start, region.end, frame.screen.width // 2)
    centimorgans = np.interp(edges, here["position"], here["cM"], np.nan, np.nan) if len(here) else edges * np.nan
    rate = np.diff(centimorgans) / np.diff(edges) * 1e6
    top = 10 * np.ceil(np.nanmax(rate, initial=10) / 10)
    line = {
        "mode": "lines",
        "x": edges[1:].round(),
        "y": rate.round(2),
        "fill": "tozeroy",
        "line": {"color": theme.gene, "width": 1},
    }
    hover = {"hovertemplate": "recombination: %{y:.1f} cM/Mb<extra></extra>"}
    return Subplot(axis(theme, "cM/Mb", range=[0, top], tickvals=[top], showgrid=False), 26, traces=[line | hover])


def segments(x0: Floats | Indices, y0: Floats | Indices, x1: Floats | Indices, y1: Floats | Indices) -> Trace:
    gap = np.full(len(x0), np.nan)
    x, y = (np.column_stack([*ends, gap]).ravel().round(4) for ends in ((x0, x1), (y0, y1)))
    return {"mode": "lines", "x": x, "y": y, "hoverinfo": "skip"}


def blocks(intervals: Indices, y: Floats | Indices, half_height: float, colour: str, frame: Frame) -> Trace:
    """Filled boxes, none thinner than a pixel.

    Plotly's time goes by the number of outlines, so each row is one, which runs along the foot of its boxes.
    """
    seen = (intervals[:, 1] >= frame.region.start) & (intervals[:, 0] <= frame.region.end)
    pixel, xs, ys = max(frame.bases_per_pixel, 0.8), [np.empty(0)], [np.empty(0)]
    for level in np.unique(y[seen]):
        start, end = np.sort(intervals[seen & (y == level)], axis=0).T
        edges = merged(np.column_stack([start, np.maximum(end, start + pixel)]), gap=0).ravel()
        xs += [np.repeat(edges, 2), np.full(1, np.nan)]
        ys += [level + half_height * np.tile([1, -1, -1, 1], len(edges) // 2), np.full(1, np.nan)]
    outline = {"mode": "lines", "x": np.concatenate(xs).round(1), "y": np.concatenate(ys).round(4), "hoverinfo": "skip"}
    return outline | {"fill": "toself", "fillcolor": colour, "line": {"width": 0, "simplify": False}}


def _pack(
    genes: tuple[Gene, ...], highlighted: set[str], frame: Frame, most_rows: int
) -> list[tuple[Gene, int, float]]:
    """Each gene's row and its label's centre. When rows run out, genes that code for no protein go first."""
    region = frame.region
    rows: list[list[tuple[float, float]]] = [[] for _ in range(most_rows)]
    placed = []
    for gene in sorted(genes, key=lambda gene: (gene.name not in highlighted, not len(gene.coding), gene.start)):
        start, end = max(gene.start, region.start), min(gene.end, region.end)
        half = (len(gene.name) + 2) * _LETTER_PIXELS / 2 * frame.bases_per_pixel
        centre = min(max((start + end) / 2, region.start + half), region.end - half)
        margin = 3 * frame.bases_per_pixel
        left, right = min(start, centre - half) - margin, max(end, centre + half) + margin
        for row, taken in enumerate(rows):
            if all(right < a or b < left for a, b in taken):
                taken.append((left, right))
                placed.append((gene, row, centre))
                break
    return placed
