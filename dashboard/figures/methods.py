"""Methods, and causal limits, side by side."""

from collections.abc import Mapping

import numpy as np

from locuslens.core import Fit
from locuslens.core.finemapping import CredibleSet, leading_variants
from locuslens.dashboard.figures.style import Figure, Screen, Theme, axis, base_layout, note, plain, signal_colour

_ROW_PIXELS = 27
_HEAD_PIXELS = 52


def pip_heat_map(fits: Mapping[str, Fit | str], signal_of: Mapping[int, int], index: int, screen: Screen) -> Figure:
    """A column for each method. One that has no fit gives a few words on why instead."""
    theme, done = screen.theme, [fit for fit in fits.values() if isinstance(fit, Fit)]
    ids = done[0].locus.ids
    rows = leading_variants(done, (screen.height - _HEAD_PIXELS - 12) // _ROW_PIXELS)
    pips = np.array([fit.pip[rows] if isinstance(fit, Fit) else np.full(len(rows), np.nan) for fit in fits.values()]).T
    heat = {
        "type": "heatmap",
        "z": pips.round(4).tolist(),
        "text": [[plain(ids[row], 10_000)] * len(fits) for row in rows],
        "texttemplate": "%{z:.2f}",
        "textfont": {"size": 12},
        "hovertemplate": "<b>%{text}</b><br>PIP = %{z:.3f}<extra></extra>",
        "hoverongaps": False,
        "colorscale": [[0, theme.grid], [1, theme.accent]],
        "zmin": 0,
        "zmax": 1,
        "xgap": 3,
        "ygap": 3,
        "showscale": False,
    }

    def label(row: int) -> str:
        name = plain(ids[row], 20)
        name = f'<b style="color:{theme.index}">{name}</b>' if row == index else name
        colour = signal_colour(signal_of[row]) if row in signal_of else theme.paper
        return f'{name} <b style="color:{colour}">● {signal_of.get(row, 0)}</b> '

    plain_axis: Figure = {"showgrid": False, "fixedrange": True, "tickfont": {"size": 12, "color": theme.text}}
    heads = [name.replace(" (", "<br>(").replace(", ", ",<br>") for name in fits]
    layout = base_layout(
        theme,
        height=_HEAD_PIXELS + 12 + _ROW_PIXELS * max(len(rows), 6),
        margin={"l": 160, "r": 14, "t": _HEAD_PIXELS, "b": 12},
        modebar={"remove": ["zoom2d", "pan2d", "autoScale2d", "toImage"]},
        xaxis=axis(theme, side="top", tickvals=list(range(len(fits))), ticktext=heads, tickangle=0, **plain_axis),
        yaxis=axis(
            theme, tickvals=list(range(len(rows))), ticktext=[*map(label, rows)], autorange="reversed", **plain_axis
        ),
        annotations=[
            note(fit, column, 0.5, theme.muted, yref="paper", textangle=-90)
            for column, fit in enumerate(fits.values())
            if isinstance(fit, str)
        ]
        + [
            note(
                "<b>PIPs</b>, with each<br>variant's signal (●)",
                0,
                1,
                theme.muted,
                xref="paper",
                yref="paper",
                xanchor="right",
                yanchor="bottom",
            )
        ],
    )
    return {"data": [heat], "layout": layout}


def sets_by_limit(sets: Mapping[int, Mapping[int, CredibleSet] | str], theme: Theme) -> Figure:
    """For each causal limit, a bar with a block for each signal, labelled with the size of its set."""
    fitted = {limit: signals for limit, signals in sets.items() if not isinstance(signals, str)}
    traces = [
        {
            "type": "bar",
            "name": f"Signal {number}",
            "x": [limit for limit, signals in fitted.items() if number in signals],
            "y": [1] * sum(number in signals for signals in fitted.values()),
            "customdata": [len(signals[number]) for signals in fitted.values() if number in signals],
            "texttemplate": "%{customdata}",
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": "#10141b"},
            "hovertemplate": f"Signal {number}: %{{customdata}} variants<extra></extra>",
            "marker": {"color": signal_colour(number), "line": {"color": theme.paper, "width": 2}},
        }
        for number in sorted({number for signals in fitted.values() for number in signals})
    ]
    tallest = max([3, *map(len, fitted.values())])
    layout = base_layout(
        theme,
        barmode="stack",
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal", "itemclick": False},
        margin={"l": 44, "r": 8, "t": 28, "b": 42},
        xaxis=axis(
            theme, "Max causal variants", dtick=1, range=[0.4, len(sets) + 0.6], fixedrange=True, showgrid=False
        ),
        yaxis=axis(theme, "Credible sets, and their sizes", dtick=1, range=[0, tallest + 0.1], fixedrange=True),
        annotations=[
            note(why, limit, 0.5, theme.muted, yref="paper", textangle=-90)
            for limit, why in sets.items()
            if isinstance(why, str)
        ],
    )
    return {"data": traces, "layout": layout}
