"""The review's two tables, as charts."""

import pandas as pd

from locuslens.core.workspace import TRAITS
from locuslens.dashboard.figures.style import Figure, Theme, Trace, axis, base_layout

_CODING, _OTHER = "#e69f00", "#56b4e9"


def resolved_loci(diseases: pd.DataFrame, theme: Theme) -> Figure:
    steps = {
        "gwas_loci": ("Found", theme.grid),
        "mapped_loci": ("Fine-mapped", theme.faint),
        "five_variants": ("To ≤ 5 variants", _OTHER),
        "one_variant": ("To 1", "#0072b2"),
    }
    bars = [
        _bars(name, diseases["name"].tolist(), diseases[column], colour) for column, (name, colour) in steps.items()
    ]
    return _chart(bars, "overlay", "Loci", theme)


def by_function(variants: pd.DataFrame, theme: Theme) -> Figure:
    sizes = pd.crosstab(variants["trait"], variants["coding"]).reindex(columns=[1, 0], fill_value=0)
    sizes = sizes.loc[sizes.sum(axis=1).sort_values(ascending=False).index]
    names = [TRAITS[str(trait)] for trait in sizes.index]
    bars = [_bars("Coding or splicing", names, sizes[1], _CODING), _bars("Non-coding", names, sizes[0], _OTHER)]
    return _chart(bars, "stack", "Variants with a published PIP above 95%", theme)


def _bars(name: str, rows: list[str], sizes: pd.Series[float], colour: str) -> Trace:
    values = [None if pd.isna(size) else size for size in sizes]
    return {"type": "bar", "orientation": "h", "name": name, "y": rows, "x": values, "marker": {"color": colour}}


def _chart(bars: list[Trace], mode: str, title: str, theme: Theme) -> Figure:
    layout = base_layout(
        theme,
        barmode=mode,
        hovermode="y unified",
        margin={"l": 170, "r": 10, "t": 26, "b": 42},
        xaxis=axis(theme, title, fixedrange=True),
        yaxis=axis(theme, autorange="reversed", fixedrange=True, showgrid=False, ticksuffix=" "),
        showlegend=True,
        legend={
            "orientation": "h",
            "xanchor": "right",
            "x": 1,
            "y": 1,
            "yanchor": "bottom",
            "traceorder": "normal",
            "font": {"size": 11},
        },
    )
    return {"data": bars, "layout": layout}
