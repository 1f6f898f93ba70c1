"""Lessons 8 and 9: two ways to a confident wrong answer. Bad LD, and a neighbour taken for the same variant."""

from functools import cache, lru_cache

import numpy as np

from locuslens.core import EffectPrior, Fit, JlimOptions, Locus, colocalize, finemap
from locuslens.core.data import count, p_text, some
from locuslens.core.simulate import Scenario, population
from locuslens.dashboard.figures import teaching
from locuslens.dashboard.figures.coloc import DISTINCT, SHARED
from locuslens.dashboard.figures.stack import stack, true_marks
from locuslens.dashboard.figures.style import note
from locuslens.dashboard.lessons.lesson import Demo, Setting

_R2S = (0.0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 1.0)
_QUICK = JlimOptions(draws=1_000)


def false_sets(fit: Fit) -> int:
    return sum(
        not set(fit.locus.names(np.array(found.variants))) & set(fit.locus.trait.causal) for found in fit.credible_sets
    )


def panel(setting: Setting) -> Demo:
    source = population("SYNGR1", 400)
    cause = source.variant_with(6, 0.8)
    faults: dict[str, dict[str, object]] = {
        "none": {},
        "small": {"panel": 100},
        "foreign": {"panel": 1_000, "foreign": True},
        "flip": {"flipped": (source.partner(cause, 0.8),)},
    }
    scenario = Scenario(
        ld="SYNGR1", variants=400, causal=(cause,), odds=(1.3,), n=setting["people"], seed=1 + setting.draw
    )
    scenario = scenario.but(**faults[setting["fault"]])
    credulous = finemap(scenario.but(credulous=True).disease, "susie", effect=EffectPrior("original"))
    careful = finemap(scenario.disease)
    locus = credulous.locus
    frame, index = teaching.frame_of(locus, setting.screen), teaching.index_of(locus, setting.index)
    panels = [teaching.association_panel(locus, index, frame)]
    fits = {"LD taken at its word": credulous, "With LocusLens's corrections": careful} if setting.revealed else {}
    for title, fit in fits.items():
        panels.append(teaching.pip_panel(fit, index, frame))
        panels[-1].notes = [
            note(
                f"<b>{title}</b>",
                0,
                1,
                setting.screen.theme.text,
                xref="paper",
                xanchor="left",
                yref=" domain",
                yanchor="top",
            )
        ]
    warnings = [finding.message for finding in careful.findings if finding.severity == "warning"]
    values = {
        "credulous": count(len(credulous.credible_sets), "set"),
        "credulous_false": false_sets(credulous),
        "careful": count(len(careful.credible_sets), "set"),
        "careful_false": false_sets(careful),
        "cause": locus.trait.causal[0],
        "warning": f"It also warns: “{' '.join(warnings)}”" if warnings else "",
    }
    figure = teaching.with_truth(panels, locus, frame, revealed=setting.revealed)
    return Demo(scenario, [figure], values, int(np.digitize(len(credulous.credible_sets), [2, 3])))


@cache
def _well_connected() -> int:
    """A common variant near the middle that has a partner at nearly every r²."""
    source = population("SYNGR1", 400)
    gaps = np.abs(source.r2[:, :, None] - np.arange(0.1, 1, 0.1)).min(axis=1).max(axis=1)
    return int((gaps + (np.abs(source.frequency - 0.5) > 0.3) + np.abs(np.arange(400) - 200) / 5_000).argmin())


def neighbours(r2: float, heritability: float, seed: int) -> Scenario:
    source, cause = population("SYNGR1", 400), _well_connected()
    return Scenario(
        ld="SYNGR1",
        variants=400,
        causal=(cause,),
        odds=(1.16,),
        eqtl=(source.partner(cause, r2),),
        heritability=heritability,
        seed=seed,
    )


@lru_cache(maxsize=64)
def called_shared(r2: float, heritability: float, times: int = 12) -> dict[str, float]:
    """How often each method says that the two traits share a variant."""
    calls = []
    for seed in range(101, 101 + times):
        scenario = neighbours(r2, heritability, seed)
        coloc = colocalize(_disease(seed), scenario.draw_expression(), jlim=_QUICK)
        said = (any(found.call == "shared" for found in coloc.of(method)) for method in ("abf", "jlim"))
        calls.append([*said, coloc.verdict.call == "shared"])
    return dict(zip(("coloc", "JLIM", "Our verdict"), np.mean(calls, axis=0).tolist(), strict=True))


@lru_cache(maxsize=64)
def _disease(seed: int) -> Locus:
    return neighbours(0, 0.1, seed).draw_disease()


def sharing(setting: Setting) -> Demo:
    scenario = neighbours(setting["r2"] / 10, setting["strength"], 1 + setting.draw)
    disease, expression = (entry.load() for entry in scenario.dataset.traits.values())
    coloc, theme, (wide, narrow) = (
        colocalize(disease, expression, jlim=JlimOptions(draws=10_000)),
        setting.screen.theme,
        teaching.shared_out(setting.screen),
    )
    frame, index = (
        teaching.frame_of(disease, wide if setting.revealed else setting.screen),
        teaching.index_of(disease, setting.index),
    )
    panels = [
        teaching.association_panel(locus, index, frame, legend=locus is disease) for locus in (disease, expression)
    ]
    marks = [
        mark
        for locus, own in zip((disease, expression), panels, strict=True)
        if setting.revealed
        for mark in true_marks(locus, own, frame, below=locus is disease)
    ]
    figures = [stack(panels, frame, marks)]
    r2 = float(scenario.population.r2[scenario.causal[0], scenario.eqtl[0]])
    if setting.revealed:
        shares = [called_shared(one, setting["strength"]) for one in _R2S]
        colours = dict(zip(shares[0], (DISTINCT, SHARED, theme.text), strict=True))
        lines = [
            teaching.curve(name, _R2S, [share[name] for share in shares], colour) for name, colour in colours.items()
        ]
        y_axis = {"title": "Called shared, of 12 studies", "tickformat": ".0%", "range": [-0.03, 1.03]}
        figures.append(
            teaching.chart(
                lines, {"title": "r² (only at 1 is it shared)"}, y_axis, narrow, shapes=[teaching.at(r2, theme)]
            )
        )
    whole, tests = coloc.of("abf")[0], coloc.of("jlim")
    values = {
        "r2": f"{r2:.2f}",
        "truth": f"the same variant, {disease.trait.causal[0]}"
        if r2 > 0.9999
        else f"two different variants, {some([*disease.trait.causal, *expression.trait.causal])}",
        "h3": f"{whole.posterior['H3']:.2f}",
        "h4": f"{whole.posterior['H4']:.2f}",
        "jlim": f"Λ = {tests[0].statistic:.1f}, p = {p_text(-np.log10(tests[0].p_value))}"
        if tests
        else "too few variants to test",
        "verdict": coloc.verdict.call.replace("_", " "),
    }
    return Demo(scenario, figures, values, ["shared", "distinct", "cannot_tell"].index(whole.call), {"tab": "coloc"})
