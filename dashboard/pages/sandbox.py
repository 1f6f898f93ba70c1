"""The sandbox: a study of the user's own making, where the truth is known."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component
from pydantic import ValidationError

from locuslens.core import Fit, Refusal, colocalize, finemap
from locuslens.core.data import count, some
from locuslens.core.finemapping import METHODS
from locuslens.core.runtime import Pending
from locuslens.core.simulate import MOST_CAUSAL, REAL, SYNTHETIC, Calibration, Scenario, repeat
from locuslens.dashboard.components.cards import card, graph, problem
from locuslens.dashboard.components.controls import attributes, button, labelled, link, number, segments, select
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.figures import teaching
from locuslens.dashboard.figures.stack import stack, true_marks
from locuslens.dashboard.pages.page import Answer, Page, Visit, controls_slot, results_slot

_LD = {name: f"Real: {name}" for name in REAL} | {name: f"Synthetic: {name} blocks" for name in SYNTHETIC}
_PANELS = {"0": "The study's own"} | {size: f"A panel of {int(size):,}" for size in ("100", "500", "2000")}
_PANELS["foreign"] = "500 of another ancestry"
_METHODS = {name: method.label for name, method in METHODS.items() if not method.needs_priors}
_REPEATED = ("dap", "susie", "abf", "cojo", "pics")
_VARIANTS, _USUAL_ODDS, _TIMES, _PATIENCE = 500, 1.2, 100, 0.4
MYSTERY = "mystery"


@dataclass(frozen=True)
class Sandbox:
    visit: Visit

    def placed(self, key: str) -> tuple[int, ...]:
        """A `MYSTERY` is drawn from the seed, so that a link need not give the truth away."""
        usual = f"v{self._plain.population.variant_with(8, 0.8) + 1}" if key == "causal" else ""
        text = self.visit.chosen.get(key, usual)
        if text == MYSTERY:
            rng = np.random.default_rng(self._plain.seed)
            causes, r2 = [int(rng.integers(_VARIANTS))], self._plain.population.r2
            # Causes in LD can hide each other so well that no method finds them, as in lessons 3 and 4.
            for _ in range(rng.integers(3)):
                causes += rng.permutation(np.flatnonzero(r2[causes].max(axis=0) < 0.1))[:1].tolist()
            return tuple(causes)
        numbers = dict.fromkeys(int(digits) - 1 for digits in re.findall(r"v([0-9]{1,4})", text))
        return tuple(at for at in numbers if 0 <= at < _VARIANTS)[:MOST_CAUSAL]

    @property
    def scenario(self) -> Scenario:
        causal = self.placed("causal")
        scenario = self._plain.but(causal=causal, odds=(_USUAL_ODDS,) * len(causal), eqtl=self.placed("eqtl"))
        for slot, variant in enumerate(causal):
            with suppress(KeyError, ValidationError):
                scenario = scenario.but(
                    odds=(*scenario.odds[:slot], self.visit.chosen[f"odds.v{variant + 1}"], *scenario.odds[slot + 1 :])
                )
        return scenario

    @property
    def _plain(self) -> Scenario:
        """A number that is missing or out of range gives way to the default."""
        panel = self.visit.one_of("panel", _PANELS)
        scenario = Scenario(
            ld=self.visit.one_of("ld", _LD),
            variants=_VARIANTS,
            panel=500 if panel == "foreign" else int(panel),
            foreign=panel == "foreign",
        )
        for key in ("n", "heritability", "eqtl_n", "seed"):
            with suppress(KeyError, ValidationError):
                scenario = scenario.but(**{key: self.visit.chosen[key]})
        return scenario

    @property
    def is_hidden(self) -> bool:
        return self.visit.chosen.get("truth") == "hidden"


def _layout(engine: Engine, _: str) -> Component:
    plot = html.Div(results_slot("plot"), className="card plot", **attributes(data_room=""))
    main = html.Main(
        [
            results_slot("headline", "heading"),
            html.Div([plot, results_slot("cards", "stacked")], className="two-columns"),
            results_slot("repeats"),
        ],
        className="sandbox",
    )
    return html.Div([html.Aside(controls_slot("controls"), id="sidebar"), main], id="explorer")


def _controls(visit: Visit) -> dict[str, Any]:
    box = Sandbox(visit)
    scenario = box.scenario

    def field(key: str, label: str, about: str, value: float, low: float, high: float, **more: Any) -> Component:
        return labelled(number(key, label, value, low, high, **more), label, about, key=key)

    whole = {"allowDecimal": False, "thousandSeparator": ","}
    odds = [
        field(
            f"odds.v{at + 1}",
            f"Odds ratio of v{at + 1}",
            "For each copy of its allele. Under 1 protects.",
            ratio,
            0.2,
            5,
            step=0.05,
        )
        for at, ratio in zip(scenario.causal, scenario.odds, strict=True)
        if not box.is_hidden
    ]
    traits = {"causal": "The disease", "eqtl": "An eQTL"}
    placing = segments(
        "place",
        "A click adds a cause of",
        "Click a variant in the plot to make it causal, and again to undo that.",
        traits,
        visit.one_of("place", traits),
    )
    sections: list[list[Component | None]] = [
        [
            select("ld", "LD", "Real LD is that of 358 Europeans of the 1000 Genomes Project.", _LD, scenario.ld),
            None if box.is_hidden else placing,
        ],
        [
            field(
                "n",
                "People in the GWAS",
                "Half of them have the disease.",
                scenario.n,
                100,
                5_000_000,
                step=10_000,
                **whole,
            ),
            *odds,
        ],
        [
            field(
                "eqtl_n",
                "People in the eQTL study",
                "Real ones mostly have 100 to 1,000.",
                scenario.eqtl_n,
                50,
                100_000,
                step=100,
                **whole,
            ),
            field(
                "heritability",
                "Share that each eQTL explains",
                "Of the variance in expression.",
                scenario.heritability,
                0,
                0.8,
                step=0.05,
            ),
        ],
        [
            select(
                "panel",
                "LD given to the method",
                "The study's own LD is exact. A reference panel's is not.",
                _PANELS,
                visit.one_of("panel", _PANELS),
            ),
            select(
                "method",
                "Method",
                "For the plot. The repeats compare several.",
                _METHODS,
                visit.one_of("method", _METHODS),
            ),
            field("seed", "Seed", "The same seed gives the same study.", scenario.seed, 0, 2**31, allowDecimal=False),
        ],
    ]
    return {"controls": [html.Section(section) for section in sections]}


def _results(visit: Visit) -> Answer:
    box, screen, method = (
        Sandbox(visit),
        replace(visit.screen, height=visit.screen.height - 130),
        visit.one_of("method", _METHODS),
    )
    scenario, shown = box.scenario, not box.is_hidden
    disease, *expression = (entry.load() for entry in scenario.dataset.traits.values())
    frame, fit, failure = teaching.frame_of(disease, screen), None, None
    try:
        fit = finemap(disease, method, infer=visit.engine.cache.infer)
    except Refusal as refusal:
        failure = problem(refusal)
    panels = [
        teaching.association_panel(locus, disease.lead, frame, legend=locus is disease)
        for locus in (disease, *expression)
    ]
    marks = [
        mark
        for locus, panel in zip((disease, *expression), panels, strict=True)
        if shown
        for mark in true_marks(locus, panel, frame, below=locus is disease)
    ]
    panels[1:1] = [teaching.pip_panel(fit, disease.lead, frame)] if fit else []

    tools = [
        html.Span("simulated", className="badge"),
        button(
            "Reveal the truth" if box.is_hidden else "Hide the truth", {"truth": "hidden" if shown else ""}, "action"
        ),
        button(
            "Set a mystery", {"causal": MYSTERY, "eqtl": None, "truth": "hidden", "seed": scenario.seed + 1}, "action"
        ),
        button(f"Repeat {_TIMES} times", {"repeat": "yes"}, "action", data_reveal="repeats"),
        link("Open in the explorer", "./", locus=scenario.key, method=method, truth="true" if shown else ""),
    ]
    side = [failure, _sets_card(fit, shown) if fit else None, _coloc_card(box, visit) if expression else None]
    repeats, pending = _repeats_card(visit, scenario) if visit.chosen.get("repeat") else (None, False)
    summary = [html.H1(f"Sandbox. {fit.headline if fit else ''}"), html.Div(tools, className="row tools")]
    place = visit.one_of("place", ["causal", "eqtl"])
    return Answer(
        {
            "headline": summary,
            "plot": graph("sandbox", stack(panels, frame, marks)),
            "cards": side,
            "repeats": repeats,
        },
        pending,
        toggles=(place, [f"v{at + 1}" for at in box.placed(place)]) if shown else None,
    )


def _sets_card(fit: Fit, shown: bool) -> Component:
    locus, causal, lines = fit.locus, set(fit.locus.trait.causal), []
    members = [{locus.ids[variant] for variant in found.variants} for found in fit.credible_sets]
    for number_, (found, names) in enumerate(zip(fit.credible_sets, members, strict=True), 1):
        held = f" ★ It holds {some(sorted(names & causal))}." if names & causal else " ✕ It holds no causal variant."
        lines.append(
            html.P(
                [
                    html.B(f"Signal {number_}: "),
                    f"{count(len(found), 'variant')}, led by {locus.ids[found.lead]}.",
                    held * shown,
                ]
            )
        )
    if shown and (missed := sorted(causal.difference(*members))):
        lines.append(html.P(f"✕ No set holds {some(missed, MOST_CAUSAL)}."))
    hint = (
        "Click a variant to make it causal, and again to undo that."
        if shown
        else "How many causal variants are there, and which?"
    )
    return card("Credible sets", *lines or [html.P("None.")], html.P(hint, className="muted"), id="sets")


def _coloc_card(box: Sandbox, visit: Visit) -> Component:
    scenario = box.scenario
    disease, expression = (entry.load() for entry in scenario.dataset.traits.values())
    verdict = colocalize(disease, expression, infer=visit.engine.cache.infer).verdict
    truth = "The disease has no causal variant."
    causes = [variant for variant, odds in zip(scenario.causal, scenario.odds, strict=True) if odds != 1]
    if not scenario.heritability:
        truth = "No variant affects the gene."
    elif causes:
        r2 = scenario.population.r2[np.ix_(causes, scenario.eqtl)].max()
        truth = (
            "They share a causal variant."
            if set(causes) & set(scenario.eqtl)
            else f"Their causal variants are distinct, with r² up to {r2:.2f}."
        )
    told = None if box.is_hidden else html.P(f"★ {truth}")
    return card(verdict.summary, *map(html.P, verdict.reasons), told, class_name=f"verdict {verdict.call}")


def _repeats_card(visit: Visit, scenario: Scenario) -> tuple[Component, bool]:
    deadline, results, rows = visit.engine.jobs.within(_PATIENCE), dict[str, Calibration](), []
    scenario = scenario.but(eqtl=())
    for method in _REPEATED:
        cells = ["running…", "", ""]
        with suppress(Pending):
            result = results[METHODS[method].label] = deadline.result(
                (scenario, method), partial(repeat, scenario, method, _TIMES)
            )
            shares = ("–" if np.isnan(share) else f"{share:.0%}" for share in (result.coverage, result.power))
            cells = [
                f"{next(shares)} of {result.sets}",
                next(shares),
                "–" if np.isnan(result.size) else f"{result.size:.1f}",
            ]
        rows.append(html.Tr([html.Td(cell) for cell in (METHODS[method].label, *cells)]))
    head = html.Tr([html.Th(title) for title in ("Method", "Sets that held a cause", "Causes found", "Variants a set")])
    about = html.P(
        "Each repeat has new noise, and a new panel. A 95% set should hold a cause 95% of the time, and a "
        "calibrated PIP lies on the dashed line.",
        className="muted",
    )
    table = html.Div(
        [html.Table([html.Thead(head), html.Tbody(rows)], className="listing"), about], className="stacked"
    )
    figure = graph("calibration", teaching.calibration(results, replace(visit.screen, height=280)))
    title = html.Span([f"The same study, {_TIMES} times", button("Hide", {"repeat": None})], className="spread")
    return card(title, html.Div([table, figure], className="halves")), len(results) < len(_REPEATED)


PAGE = Page(_layout, _results, _controls)
