"""Lessons 3 and 4: the review's Figure 2, where testing one variant at a time misleads."""

from typing import Any

import numpy as np

from locuslens.core import finemap
from locuslens.core.data import GENOME_WIDE, log10p_from_z, p_text
from locuslens.core.simulate import Scenario, Toy
from locuslens.dashboard.figures import teaching
from locuslens.dashboard.figures.association import LOG10P
from locuslens.dashboard.figures.style import Figure, Screen, signal_colour
from locuslens.dashboard.lessons.lesson import Demo, Setting

VIEW = {"method": "caviar", "max_causal": 3}


def tag(setting: Setting) -> Demo:
    scenario = Scenario(toy="2a", paired=setting["paired"], noise=setting["noise"], seed=1 + setting.draw)
    figures, values = _worked(scenario, setting)
    likely = np.flatnonzero(finemap(scenario.disease, "caviar", max_causal=3).pip > 0.5).tolist()
    return Demo(scenario, figures, values, 0 if likely == [1] else 1 if likely == [0, 2] else 2, VIEW)


def masking(setting: Setting) -> Demo:
    scenario = Scenario(toy="2b", paired=setting["paired"], noise=setting["noise"], seed=1 + setting.draw)
    figures, values = _worked(scenario, setting)
    beta, se = scenario.people.regression([0, 1])
    return Demo(scenario, figures, values, int((log10p_from_z(beta / se) > GENOME_WIDE).sum()), VIEW)


def _worked(scenario: Scenario, setting: Setting) -> tuple[list[Figure], dict[str, Any]]:
    toy, locus, theme = scenario.people, scenario.disease, setting.screen.theme
    beta, se = toy.regression(list(range(len(locus))))
    alone, together, pip = locus.column("log10p"), log10p_from_z(beta / se), finemap(locus, "caviar", max_causal=3).pip
    values: dict[str, Any] = {"best": locus.lead + 1}
    for at in range(len(locus)):
        told = {"alone": f"{locus.column('beta')[at]:.1f}", "p": p_text(alone[at]), "pip": f"{pip[at]:.2f}"}
        told |= {"joint": f"{beta[at]:.1f}", "joint_p": p_text(together[at])}
        values |= {f"{name}{at + 1}": value for name, value in told.items()}

    wide, narrow = teaching.shared_out(setting.screen)
    names = [f"Variant {at + 1}" for at in range(len(locus))]
    bars = [("Tested alone", alone, theme.faint)]
    if setting.revealed:
        bars.append(("Tested together", together, theme.accent))
    traces = [
        {"type": "bar", "name": name, "x": names, "y": heights.round(2), "marker": {"color": colour}}
        for name, heights, colour in bars
    ]
    line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": GENOME_WIDE, "y1": GENOME_WIDE}
    line |= {"line": {"color": theme.muted, "dash": "dash", "width": 1}}
    y_axis = {"title": f"{LOG10P} (dashed: significant)", "range": [0, 1.1 * max(*alone, *together, GENOME_WIDE)]}
    return [_people(toy, wide), teaching.chart(traces, {}, y_axis, narrow, shapes=[line], showlegend=True)], values


def _people(toy: Toy, screen: Screen) -> Figure:
    """Everyone's trait, in a column for each combination of variants."""
    kinds = sorted({tuple(np.flatnonzero(row) + 1) for row in toy.carriers}, key=lambda kind: (len(kind), kind))
    jitter, traces, means, labels = np.random.default_rng(0).uniform(-0.28, 0.28, len(toy.trait)), [], [], []
    for column, kind in enumerate(kinds):
        group = (toy.carriers == np.isin(np.arange(len(toy.effects)) + 1, kind)).all(axis=1)
        marker = {"color": signal_colour(column) if kind else screen.theme.faint, "size": 7, "opacity": 0.75}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": column + jitter[group],
                "y": toy.trait[group].round(1),
                "marker": marker,
                "hoverinfo": "y",
            }
        )
        mean = float(toy.trait[group].mean())
        means.append(
            {
                "type": "line",
                "x0": column - 0.36,
                "x1": column + 0.36,
                "y0": mean,
                "y1": mean,
                "line": {"color": screen.theme.text},
            }
        )
        carried = " and ".join(map(str, kind)) + " only" * (len(kind) == 1)
        labels.append(f"<b>{carried or 'none'}</b><br>{group.sum()} people")
    x_axis = {
        "title": "Variants carried",
        "tickvals": list(range(len(kinds))),
        "ticktext": labels,
        "showgrid": False,
        "tickangle": 0,
    }
    figure = teaching.chart(
        traces, x_axis, {"title": "Trait (one dot a person; lines are means)"}, screen, shapes=means
    )
    figure["layout"]["margin"]["b"] = 64
    return figure
