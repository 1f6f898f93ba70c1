"""Colours and the layout that all figures share. Figures are plain dicts: Plotly's classes cost more than a fit."""

import html
from dataclasses import dataclass
from typing import Any

import numpy as np

Figure = dict[str, Any]
Trace = dict[str, Any]

FONT = "Inter, system-ui, sans-serif"
_IN_PIXELS = {"size", "height", "l", "r", "t", "b", "xshift", "yshift"}
_CLEAR = "rgba(0,0,0,0)"
BLANK: Figure = {
    "data": [],
    "layout": {
        "xaxis": {"visible": False},
        "yaxis": {"visible": False},
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
    },
}
CONFIG: Any = {
    "displaylogo": False,
    "showSendToCloud": False,
    "doubleClick": "autosize",
    "showTips": False,
    "modeBarButtons": [["zoom2d", "pan2d", "autoScale2d"]],
}

# Okabe and Ito's palette. Shapes repeat the distinction for readers who cannot use the colours.
_SIGNAL_COLOURS = ("#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#d55e00", "#0072b2", "#b8a900")
_SIGNAL_SYMBOLS = ("circle", "square", "triangle-up", "pentagon", "triangle-down", "hexagon")


@dataclass(frozen=True)
class Theme:
    paper: str
    text: str
    muted: str
    grid: str
    faint: str
    gene: str
    index: str
    accent: str
    r2_bins: tuple[str, ...]
    """LocusZoom's five bins, from blue to red, without its green."""


LIGHT = Theme(
    "#ffffff", "#1c2430", "#5d6878", "#e9edf2", "#b3bbc7", "#3d5a80", "#7b2fbe", "#2563c9",
    ("#4a63a8", "#8ec7e6", "#f2cf4a", "#f08a3c", "#cf2a2a"),
)  # fmt: skip
DARK = Theme(
    "#1a1f29", "#e6eaf0", "#9aa6b8", "#2a3140", "#5d6878", "#9db8dd", "#c78bff", "#6ea8ff",
    ("#5470bd", "#8ec7e6", "#f2cf4a", "#f08a3c", "#f0504a"),
)  # fmt: skip


@dataclass(frozen=True)
class Screen:
    """The room that the main plot has, in pixels, and its theme."""

    width: int = 780
    height: int = 560
    theme: Theme = LIGHT


def signal_colour(number: int) -> str:
    return _SIGNAL_COLOURS[(number - 1) % len(_SIGNAL_COLOURS)]


def signal_symbol(number: int) -> str:
    return _SIGNAL_SYMBOLS[(number - 1) % len(_SIGNAL_SYMBOLS)]


def plain(text: str, most: int = 200) -> str:
    """Plotly would render tags and links in a user's text."""
    return html.escape(text if len(text) <= most else text[: most - 1] + "…", quote=False)


def base_layout(theme: Theme, **more: Any) -> dict[str, Any]:
    return {
        "paper_bgcolor": theme.paper,
        "plot_bgcolor": theme.paper,
        "font": {"family": FONT, "size": 12, "color": theme.text},
        "hovermode": "closest",
        "hoverlabel": {
            "bgcolor": theme.paper,
            "bordercolor": theme.faint,
            "font": {"family": FONT, "color": theme.text},
        },
        "modebar": {"bgcolor": theme.paper, "color": theme.faint, "activecolor": theme.text},
        "showlegend": False,
    } | more


def axis(theme: Theme, title: str = "", **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6, "font": {"size": 12, "color": theme.muted}},
        "gridcolor": theme.grid,
        "linecolor": theme.faint,
        "zeroline": False,
        "tickfont": {"size": 11, "color": theme.muted},
    } | more


def note(text: str, x: float, y: float, colour: str, **more: Any) -> dict[str, Any]:
    return {
        "text": text,
        "x": float(x),
        "y": float(y),
        "showarrow": False,
        "font": {"size": 11, "color": colour},
    } | more


def enlarged(part: Any, factor: float) -> Any:
    """A figure with its text, marks and margins grown alike."""
    if isinstance(part, list) and part and isinstance(part[0], dict):
        return [enlarged(item, factor) for item in part]
    if not isinstance(part, dict):
        return part
    return {
        key: np.multiply(value, factor).tolist() if key in _IN_PIXELS else enlarged(value, factor)
        for key, value in part.items()
    }
