"""Lesson 5: how the algorithms search."""

from functools import lru_cache

import numpy as np

from locuslens.core.data import GENOME_WIDE
from locuslens.core.simulate import Scenario, population, replay
from locuslens.dashboard.figures import teaching
from locuslens.dashboard.figures.association import LOG10P, points
from locuslens.dashboard.figures.stack import Subplot
from locuslens.dashboard.figures.style import axis, note, signal_colour
from locuslens.dashboard.lessons.lesson import Demo, Setting

_REPLAYS = {"cojo": replay.conditioning, "susie": replay.susie, "finemap": replay.shotgun}


@lru_cache(maxsize=32)
def steps_of(scenario: Scenario, algorithm: str, limit: int) -> list[replay.Step]:
    return _REPLAYS[algorithm](scenario.disease, limit)


def search(setting: Setting) -> Demo:
    source = population("medium", 200)
    first = source.variant_with(3, 0.9)
    scenario = Scenario(causal=(first, source.partner(first, 0.25)), odds=(1.0, 1.0), n=40_000, seed=1 + setting.draw)
    together = np.sign(source.ld.r_with(first)[scenario.causal[1]])
    scenario = scenario.but(odds=(1.2, round(1.15**together, 3)))
    locus, limit, theme = scenario.disease, setting["limit"], setting.screen.theme
    steps = steps_of(scenario, setting["algorithm"], limit)
    number = min(setting["step"], len(steps))
    step, (wide, narrow) = steps[number - 1], teaching.shared_out(setting.screen, 0.7)
    frame, conditions = teaching.frame_of(locus, wide), setting["algorithm"] == "cojo"

    top = 1.15 * steps[0].heights.max() if conditions else 1.15
    title = (
        f"{LOG10P} that is left"
        if conditions
        else "Each effect's α"
        if setting["algorithm"] == "susie"
        else "PIP so far"
    )
    panel = Subplot(axis(theme, title, range=[-0.05 * top, top]), share=3)
    for row, heights in enumerate(step.heights, 1):
        shown = np.flatnonzero(heights > (0.003 if len(step.heights) > 1 else -1))
        panel.traces.append(
            points(locus.position, heights, locus, shown, {"size": 8, "color": signal_colour(row)}, "%{y:.2f}")
        )
    for variant in set(step.chosen):
        x = int(locus.position[variant])
        panel.notes.append(
            note(
                f"<b>{locus.ids[variant]}</b>",
                x,
                float(step.heights[:, variant].max()),
                theme.text,
                showarrow=True,
                ax=0,
                ay=-22,
                arrowcolor=theme.faint,
            )
        )
    if conditions:
        panel.shapes.append(
            {
                "type": "line",
                "xref": "paper",
                "x0": 0,
                "x1": 1,
                "y0": GENOME_WIDE,
                "y1": GENOME_WIDE,
                "line": {"color": theme.faint, "width": 1, "dash": "dash"},
            }
        )
    panels = [teaching.association_panel(locus, locus.lead, frame, legend=False), panel]
    figures = [teaching.with_truth(panels, locus, frame, revealed=setting.revealed)]

    counts = {size: replay.configurations(len(locus), size) for size in range(1, 6)}
    if setting.revealed:
        colours = [theme.accent if size == limit else theme.faint for size in counts]
        bars = {
            "type": "bar",
            "x": list(counts),
            "y": list(counts.values()),
            "marker": {"color": colours},
            "hovertemplate": "%{y:,}<extra></extra>",
        }
        ticks = {"tickvals": [1e3, 1e6, 1e9], "ticktext": ["1,000", "million", "billion"], "tickangle": -90}
        figures.append(
            teaching.chart(
                [bars],
                {"title": "Causal limit", "dtick": 1},
                {"title": "Configurations", "type": "log"} | ticks,
                narrow,
            )
        )
    values = {
        "step": number,
        "steps": len(steps),
        "said": step.said,
        "limit": limit,
        "count": f"{counts[limit]:,}",
        "causes": " and ".join(locus.trait.causal),
        "found": " and ".join(locus.ids[variant] for variant in sorted(set(steps[-1].chosen))),
    }
    return Demo(
        scenario,
        figures,
        values,
        int(np.digitize(counts[limit], [1e6, 1e9])),
        {"method": setting["algorithm"], "max_causal": limit},
    )
