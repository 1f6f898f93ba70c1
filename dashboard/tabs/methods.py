"""The Methods tab: every method on the current settings. Slow ones fill in as they finish."""

from dash import html

from locuslens.core import Fit, Prepared, Refusal
from locuslens.core.finemapping import METHODS, Infer, Model, Posterior, agreement, usual_method
from locuslens.core.runtime import Pending
from locuslens.dashboard.components import cards
from locuslens.dashboard.components.controls import button
from locuslens.dashboard.components.signals import configurations_card
from locuslens.dashboard.figures.methods import pip_heat_map, sets_by_limit
from locuslens.dashboard.figures.style import Screen
from locuslens.dashboard.scene import Scene, prepared
from locuslens.dashboard.tabs.content import Content

_FITTING = "fitting…"
_PATIENCE = 0.25


def methods_tab(scene: Scene, screen: Screen) -> Content:
    deadline, limit = scene.engine.jobs.within(_PATIENCE), scene.view.max_causal

    def infer(data: Prepared, model: Model) -> Posterior:
        return deadline.result((data.fingerprint, model.fingerprint), lambda: scene.engine.cache.infer(data, model))

    names, fits = {}, dict[str, Fit | str]()
    for name, method in METHODS.items():
        if method.needs_priors and not scene.folds:
            continue
        label = name.upper() if method.needs_priors else method.label.split(" (")[0]
        fit = _attempt(scene, name, limit, scene.engine.cache.infer if method.single_signal else infer, lower=True)
        if isinstance(fit, Fit) and not method.single_signal and fit.model.max_causal < limit:
            label += f" (up to {fit.model.max_causal})"
        names[label], fits[label] = name, fit
    done = {label: fit for label, fit in fits.items() if isinstance(fit, Fit)}
    if not done:
        done = {"ABF": scene.finemap(scene.locus, "abf")}  # raises the refusal that they all met

    swept = usual_method(scene.locus) if METHODS[scene.method].single_signal else scene.method
    sweep = {k: _attempt(scene, swept, k, infer) for k in range(1, 11)}
    sets = {k: scene.numbered(fit) if isinstance(fit, Fit) else fit for k, fit in sweep.items()}
    signal_of = {
        v: n for fit in reversed(done.values()) for n, found in scene.numbered(fit).items() for v in found.variants
    }
    rows = [
        html.Tr([html.Th(button(label, {"method": names[label], "tab": None})), html.Td(_sizes(fit))])
        for label, fit in fits.items()
    ]
    side = [
        cards.card("Where they agree", *map(html.P, agreement(done)), class_name="agreement"),
        cards.card("Variants in each credible set", html.Table(html.Tbody(rows), className="facts")),
    ]
    below = [
        cards.figure_card(
            f"{METHODS[swept].label} as the causal limit rises",
            sets_by_limit(sets, screen.theme),
            "Each block is a credible set, labelled with its size. Trust the picture once it stops changing.",
        ),
        configurations_card(done["DAP"]) if "DAP" in done else None,
    ]
    pending = _FITTING in [*fits.values(), *sweep.values()]
    return Content(pip_heat_map(fits, signal_of, scene.index, screen), side, below, pending=pending)


def _attempt(scene: Scene, method: str, limit: int, infer: Infer, *, lower: bool = False) -> Fit | str:
    """The fit, or why there is none. With `lower`, take up a refusal's offer of a lower limit."""
    if lacking := METHODS[method].lacks(prepared(scene.locus)):
        return "needs usable LD" if lacking.startswith("LD") else "needs signs"
    try:
        return scene.finemap(scene.locus, method, limit, infer)
    except Pending:
        return _FITTING
    except Refusal as refusal:
        offered = [offer["max_causal"] for offer in refusal.offers.values() if "max_causal" in offer]
        if offered and lower:
            return _attempt(scene, method, int(str(offered[0])), infer)
        return "too many configurations" if offered else "cannot run" if scene.locus.n else "needs the sample size"


def _sizes(fit: Fit | str) -> str:
    return fit if isinstance(fit, str) else " + ".join(str(len(found)) for found in fit.credible_sets) or "none"
