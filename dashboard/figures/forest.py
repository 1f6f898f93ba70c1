"""One variant's effect in each cohort."""

from locuslens.dashboard.figures.style import Figure, Theme, axis, base_layout, plain

Rows = list[tuple[str, float, float]]


def forest(squares: Rows, diamonds: Rows, unit: str, theme: Theme, colours: tuple[str, str] | None = None) -> Figure:
    """Rows of (name, beta, se), with 95% intervals."""
    traces, first = [], 0
    colours = colours or (theme.accent, theme.index)
    for rows, symbol, colour in zip((squares, diamonds), ("square", "diamond"), colours, strict=True):
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": [beta for _, beta, _ in rows],
                "y": list(range(first, first := first + len(rows))),
                "error_x": {"array": [1.96 * se for _, _, se in rows], "color": colour, "thickness": 1.5, "width": 0},
                "marker": {"symbol": symbol, "size": 10, "color": colour},
                "hovertemplate": "%{x:.3f}<extra></extra>",
            }
        )
    names = [plain(name, 26) + " " for name, _, _ in squares + diamonds]
    layout = base_layout(
        theme,
        margin={"l": 8, "r": 10, "t": 6, "b": 42},
        xaxis=axis(
            theme, unit, zeroline=True, zerolinecolor=theme.faint, rangemode="tozero", fixedrange=True, nticks=4
        ),
        yaxis=axis(
            theme,
            tickvals=list(range(first)),
            ticktext=names,
            range=[first - 0.5, -0.5],
            automargin=True,
            showgrid=False,
            fixedrange=True,
        ),
    )
    return {"data": traces, "layout": layout}
