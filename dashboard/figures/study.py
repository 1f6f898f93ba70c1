"""The figures of a whole study."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from locuslens.core.data import GENOME_WIDE, Floats
from locuslens.core.study import Effect, LocusResult, Outline, in_order
from locuslens.dashboard.figures.coloc import DISTINCT, SHARED
from locuslens.dashboard.figures.style import Figure, Screen, Trace, note, plain, signal_colour
from locuslens.dashboard.figures.teaching import chart


def manhattan(outline: Outline, loci: Mapping[str, LocusResult], title: str, screen: Screen) -> Figure:
    """`loci` come by the address that a click on them opens."""
    theme, points = screen.theme, pd.DataFrame(outline.skyline, columns=["chromosome", "position", "log10p"])
    spans = (
        points.groupby("chromosome")["position"].agg(["min", "max"]).sort_index(key=lambda names: names.map(in_order))
    )
    widths = spans["max"] - spans["min"]
    widths += widths.sum() // 100 + 1
    offsets = widths.cumsum() - widths - spans["min"]
    x, traces = points["position"] + points["chromosome"].map(offsets), list[Trace]()
    for parity, colour in enumerate((theme.faint, theme.muted)):
        rows = points["chromosome"].isin(spans.index[parity::2])
        dots = {"x": x[rows].tolist(), "y": points["log10p"][rows].tolist(), "marker": {"size": 4, "color": colour}}
        traces.append(
            {
                "type": "scattergl" if len(points) > 3_000 else "scatter",
                "mode": "markers",
                "hoverinfo": "skip",
                "showlegend": False,
            }
            | dots
        )
    for is_shared, name, colour in ((True, "Shares a variant with a gene", SHARED), (False, "Other loci", theme.text)):
        if own := {address: locus for address, locus in loci.items() if locus.is_shared == is_shared}:
            traces.append(
                {
                    "type": traces[0]["type"],
                    "mode": "markers",
                    "name": name,
                    "x": [int(offsets[locus.site.region.chromosome]) + locus.site.position for locus in own.values()],
                    "y": [round(locus.site.log10p, 2) for locus in own.values()],
                    "text": [plain(locus.site.gene or locus.lead) for locus in own.values()],
                    "customdata": list(own),
                    "marker": {"size": 10, "color": colour, "symbol": "diamond" if is_shared else "circle"},
                    "hovertemplate": "%{text}<br>Click to open<extra></extra>",
                }
            )
    ticks = {"tickvals": (offsets + spans.mean(axis=1)).tolist(), "ticktext": [plain(name) for name in spans.index]}
    line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": GENOME_WIDE, "y1": GENOME_WIDE}
    return chart(
        traces,
        {"title": "Chromosome", "showgrid": False, **ticks},
        {"title": "−log<sub>10</sub> p", "rangemode": "tozero"},
        screen,
        shapes=[line | {"line": {"color": theme.faint, "dash": "dash", "width": 1}}],
        annotations=[
            note(
                f"<b>{plain(title)}</b>",
                1,
                1,
                theme.text,
                xref="paper",
                yref="paper",
                xanchor="right",
                yanchor="bottom",
            )
        ],
    )


def p_histogram(p_values: Floats, null_share: float, screen: Screen) -> Figure:
    counts, edges = np.histogram(p_values, 20, (0, 1))
    colours = [SHARED] + [screen.theme.faint] * 18 + [DISTINCT]
    bars = {
        "type": "bar",
        "x": (edges[:-1] + 0.025).tolist(),
        "y": counts.tolist(),
        "marker": {"color": colours},
        "hoverinfo": "y",
    }
    level = null_share * len(p_values) / 20
    line = {
        "type": "line",
        "x0": 0,
        "x1": 1,
        "y0": level,
        "y1": level,
        "line": {"color": screen.theme.text, "dash": "dot", "width": 1},
    }
    return chart(
        [bars],
        {"title": "JLIM's p (dotted: pairs with no eQTL)"},
        {"title": "Pairs"},
        screen,
        shapes=[line],
        bargap=0.05,
    )


def enrichments(effects: Sequence[Effect], number: int, screen: Screen) -> Figure:
    fold = np.array([effect.fold for effect in effects])
    low, high = np.array([effect.interval or (effect.fold,) * 2 for effect in effects]).T
    colour = signal_colour(number)
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": fold.tolist(),
        "y": list(range(len(effects))),
        "marker": {"size": 9, "color": colour},
        "error_x": {"array": (high - fold).tolist(), "arrayminus": (fold - low).tolist(), "width": 0, "color": colour},
        "hovertemplate": "×%{x:.2f}<extra></extra>",
    }
    names = {"tickvals": dots["y"], "ticktext": [plain(effect.annotation, 24) for effect in effects]}
    reach = [np.log10(min(low.min(), 0.5)) - 0.1, np.log10(max(high.max(), 2)) + 0.1]
    line = {
        "type": "line",
        "x0": 1,
        "x1": 1,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": screen.theme.muted, "width": 1},
    }
    return chart(
        [dots],
        {"title": "Fold", "type": "log", "range": reach, "tickvals": [0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 1000]},
        {"automargin": True, "range": [len(effects) - 0.5, -0.5], **names},
        screen,
        shapes=[line],
        margin={"l": 20, "r": 14, "t": 8, "b": 40},
    )
