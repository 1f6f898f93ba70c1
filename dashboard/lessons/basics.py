"""Lessons 1 and 2: why the best p-value is not enough, and what a PIP is."""

import numpy as np

from locuslens.core import EffectPrior, finemap
from locuslens.core.data import count, p_text
from locuslens.core.model import single_variant
from locuslens.core.simulate import Scenario, lead_is_causal, population
from locuslens.dashboard.figures import teaching
from locuslens.dashboard.figures.association import points
from locuslens.dashboard.figures.stack import Subplot
from locuslens.dashboard.figures.style import axis
from locuslens.dashboard.lessons.lesson import Demo, Setting


def one_cause(ld: str, n: int, seed: int, proxies: int = 10, odds: float = 1.15) -> Scenario:
    return Scenario(ld=ld, causal=(population(ld, 200).variant_with(proxies, 0.9),), odds=(odds,), n=n, seed=seed)


def association(setting: Setting) -> Demo:
    scenario = one_cause(
        setting["blocks"], setting["people"], 1 + setting.draw, {"long": 14, "medium": 6, "short": 0}[setting["blocks"]]
    )
    locus, (cause,), source = scenario.disease, scenario.causal, scenario.population
    frame, index = teaching.frame_of(locus, setting.screen), teaching.index_of(locus, setting.index)
    picture = teaching.chromosomes(source.chromosomes(60, np.random.default_rng(0)), index, setting.screen.theme)
    figure = teaching.with_truth(
        [teaching.association_panel(locus, index, frame), picture], locus, frame, revealed=setting.revealed
    )
    share = lead_is_causal(scenario.but(seed=1))
    values = {
        "lead": locus.ids[locus.lead],
        "cause": locus.ids[cause],
        "rank": int((np.abs(locus.z) > abs(locus.z[cause]) + 1e-4).sum()) + 1,
        "proxies": int((source.r2[cause] >= 0.8).sum()) - 1,
        "share": f"{share:.0%}",
    }
    return Demo(scenario, [figure], values, 0 if share > 0.9 else 1 if share > 0.5 else 2)


def bayes(setting: Setting) -> Demo:
    scenario, coverage = one_cause("medium", setting["people"], 1 + setting.draw, proxies=6), setting["coverage"]
    locus, effect, theme = scenario.disease, EffectPrior("normal", setting["sd"]), setting.screen.theme
    fit, frame = finemap(locus, "abf", effect=effect, coverage=coverage / 100), teaching.frame_of(locus, setting.screen)
    index, (log_bf, shrinkage) = teaching.index_of(locus, setting.index), single_variant(locus.z, effect.fixed(locus))
    dots = points(
        locus.position,
        log_bf / np.log(10),
        locus,
        np.arange(len(locus)),
        {"size": 6, "color": theme.gene},
        "log₁₀ BF = %{y:.1f}",
    )
    middle = Subplot(axis(theme, "log<sub>10</sub> BF"), share=2, traces=[dots])
    panels = [teaching.association_panel(locus, index, frame), middle]
    if setting.revealed:
        panels.append(teaching.pip_panel(fit, index, frame))
    members = fit.credible_sets[0].variants if fit.credible_sets else []
    total = np.logaddexp.reduce(log_bf)
    values = {
        "variant": locus.ids[index],
        "p": _scientific(-locus.column("log10p")[index]),
        "z": f"{abs(locus.z[index]):.2f}",
        "se": f"{locus.se[index]:.4f}",
        "sd": setting["sd"],
        "r": f"{shrinkage[index]:.4f}",
        "bf": _scientific(log_bf[index] / np.log(10)),
        "total": _scientific(float(total / np.log(10))),
        "pip": f"{fit.pip[index]:.3f}",
        "lead": locus.ids[locus.lead],
        "lead_p": p_text(locus.column("log10p")[locus.lead]),
        "lead_pip": f"{fit.pip[locus.lead]:.2f}",
        "size": count(len(members), "variant"),
        "sum": " + ".join([f"{fit.pip[v]:.2f}" for v in members[:6]] + (["…"] if len(members) > 6 else []))
        + f" = {fit.pip[members].sum():.2f}",
        "cause": locus.trait.causal[0],
        "holds": "holds" if scenario.causal[0] in members else "misses",
        "coverage": coverage,
    }
    top, view = (
        fit.pip[locus.lead],
        {"method": "abf", "effect": "normal", "effect_sd": setting["sd"], "coverage": coverage},
    )
    figure = teaching.with_truth(panels, locus, frame, revealed=setting.revealed)
    return Demo(scenario, [figure], values, 0 if top > 0.99 else 1 if top > 0.5 else 2, view)


def _scientific(log10: float) -> str:
    """In TeX."""
    power = int(np.floor(log10))
    return f"{10**log10:.3g}" if -3 < log10 < 3 else rf"{10 ** (log10 - power):.2f} \times 10^{{{power}}}"
