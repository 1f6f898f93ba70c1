"""Lessons 6 and 7: what can break a tie between variants. Priors, more people, and other ancestries."""

from functools import lru_cache

import numpy as np

from locuslens.core import finemap, prior_weights
from locuslens.core.data import count
from locuslens.core.simulate import Scenario, population
from locuslens.dashboard.figures import teaching
from locuslens.dashboard.figures.posterior import tracks
from locuslens.dashboard.figures.style import signal_colour
from locuslens.dashboard.lessons.lesson import Demo, Setting

SIZES = (15_000, 60_000, 240_000, 960_000)


def priors(setting: Setting) -> Demo:
    source = population("long", 200)
    cause = source.variant_with(6, 0.96)
    rival = source.partner(cause, 0.985)
    elsewhere = np.flatnonzero(source.r2[cause] < 0.3)[5::32][:4].tolist()
    marked = cause if setting["place"] == "cause" else rival
    scenario = Scenario(
        ld="long",
        causal=(cause,),
        odds=(1.17,),
        n=setting["people"],
        enhancer=(marked, *elsewhere),
        seed=1 + setting.draw,
    )
    locus, track = scenario.disease, scenario.dataset.annotations["enhancers"]
    flat, informed = finemap(locus), finemap(locus, weights=prior_weights(locus, {track: setting["fold"]}))
    frame, index = (
        teaching.frame_of(locus, setting.screen),
        teaching.index_of(locus, setting.index or locus.ids[marked]),
    )
    shown = (
        teaching.pip_panel(informed, index, frame, flat) if setting.revealed else teaching.pip_panel(flat, index, frame)
    )
    panels = [teaching.association_panel(locus, index, frame), shown, *tracks(locus, [track], frame)]
    values = {
        "marked": locus.ids[marked],
        "cause": locus.ids[cause],
        "fold": setting["fold"],
    }
    for name, fit in (("before", flat), ("after", informed)):
        size = len(fit.credible_sets[0]) if fit.credible_sets else 0
        values |= {
            f"marked_{name}": f"{fit.pip[marked]:.2f}",
            f"cause_{name}": f"{fit.pip[cause]:.2f}",
            f"set_{name}": count(size, "variant"),
        }
    figure = teaching.with_truth(panels, locus, frame, revealed=setting.revealed)
    view = {"priors": "enhancers", "fold.enhancers": setting["fold"]}
    return Demo(scenario, [figure], values, int(np.digitize(informed.pip[marked], [0.3, 0.7])), view)


def twinned(n: int, ancestries: int, seed: int) -> Scenario:
    """A causal variant that has exact proxies in the first ancestry, and is common in the others."""
    first, *others = (population("long", 200, ancestry) for ancestry in range(3))
    common = np.all([np.abs(source.frequency - 0.5) < 0.35 for source in (first, *others)], axis=0)
    twins, everywhere = (
        (first.r2 > 0.9999).sum(axis=1),
        np.all([source.r2 > 0.9 for source in (first, *others)], axis=0).sum(axis=1),
    )
    cause = int(
        np.where(common & (everywhere == 1), np.minimum(twins, 4) + (first.r2 > 0.9).sum(axis=1) / 100, -1).argmax()
    )
    return Scenario(ld="long", causal=(cause,), odds=(1.25,), n=n, ancestries=ancestries, seed=seed)


@lru_cache(maxsize=16)
def typical_size(n: int, ancestries: int) -> float:
    """Of the credible set, as the median of five studies."""
    fits = (finemap(twinned(n, ancestries, seed).draw_disease(), max_causal=1) for seed in range(101, 106))
    return float(np.median([len(fit.credible_sets[0]) for fit in fits if fit.credible_sets]))


def samples(setting: Setting) -> Demo:
    scenario = twinned(setting["people"], setting["ancestries"], 1 + setting.draw)
    fit, (wide, narrow) = finemap(scenario.disease), teaching.shared_out(setting.screen)
    figures = [
        teaching.fitted(fit, wide if setting.revealed else setting.screen, setting.index, revealed=setting.revealed)
    ]
    if setting.revealed:
        lines = [
            teaching.curve(name, SIZES, [typical_size(n, k) for n in SIZES], signal_colour(k))
            for k, name in ((1, "One ancestry"), (3, "Three"))
        ]
        x_axis = {
            "title": "People in all",
            "type": "log",
            "tickvals": SIZES,
            "ticktext": [f"{n // 1000}k" for n in SIZES],
        }
        y_axis = {"title": "Variants in the set (median of 5 studies)", "rangemode": "tozero"}
        figures.append(
            teaching.chart(lines, x_axis, y_axis, narrow, shapes=[teaching.at(scenario.n, setting.screen.theme)])
        )
    largest = typical_size(SIZES[-1], 1)
    values = {
        "headline": fit.headline,
        "cause": fit.locus.trait.causal[0],
        "twins": count(int((scenario.population.r2[scenario.causal[0]] > 0.9999).sum()) - 1, "other variant"),
        "smallest": f"{typical_size(SIZES[0], 1):g}",
        "largest": f"{largest:g}",
        "mixed": f"{typical_size(SIZES[1], 3):g}",
    }
    return Demo(scenario, figures, values, 0 if largest == 1 else 1 if largest < typical_size(SIZES[0], 1) else 2)
