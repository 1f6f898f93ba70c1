"""Every other trait at the locus against every colocalization method."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from locuslens.core import Colocalization, Refusal
from locuslens.core.coloc import COLOC_METHODS, Call, Jlim, false_discovery_rates
from locuslens.core.data import p_text
from locuslens.core.runtime import Pending
from locuslens.dashboard.components.cards import card, probability, worded
from locuslens.dashboard.components.controls import attributes, button
from locuslens.dashboard.scene import Scene

CALLS = {"shared": "Shared", "distinct": "Distinct", "cannot_tell": "Cannot tell"}
_COLUMNS = {
    "trait": "Trait",
    "cells": "Cells",
    "best_p": "Best p",
    "verdict": "Verdict",
    "abf": "coloc H4",
    "susie": "SuSiE H4",
    "jlim": "JLIM p",
    "fdr": "JLIM FDR",
    "ecaviar": "eCAVIAR CLPP",
    "smr": "SMR p",
    "heidi": "HEIDI p",
}


@dataclass(frozen=True)
class Cell:
    text: str = "–"
    rank: Any = -np.inf
    """Larger sorts first, and leans further towards sharing."""
    call: Call = "cannot_tell"
    why: str = ""


def p_shown(p: float, *, is_bound: bool = False) -> str:
    return ("<" if is_bound else "") + (p_text(-np.log10(p), 1 if is_bound else 2) if p > 0 else "<1e-300")


def finished(scene: Scene, key: str) -> Colocalization:
    """With every method run, or else `Pending`."""

    def work() -> Colocalization:
        coloc = scene.coloc_with(key)
        for result in coloc.results:
            result.record()
        return coloc

    return scene.deadline.result((scene.coloc_settings, scene.dataset, key), work)


def _method_cells(coloc: Colocalization) -> dict[str, Cell]:
    cells = {name: Cell(why=worded(why)) for name in COLOC_METHODS if (why := coloc.obstacle(name))}
    for name in ("abf", "susie"):
        if coloc.of(name):
            best = max(coloc.of(name), key=lambda found: (found.is_comparable, found.posterior["H4"]))
            calls = {found.call for found in coloc.of(name)}
            call: Call = best.call if "shared" in calls or len(calls) == 1 else "cannot_tell"
            cells[name] = Cell(probability(best.posterior["H4"]), best.posterior["H4"], call)
    cells.setdefault("susie", Cell(why="One of the traits has no credible set."))
    for test in coloc.of("jlim"):
        cells["jlim"] = Cell(
            p_shown(test.p_value, is_bound=test.is_bound), -test.p_value, test.call, f"Λ = {test.statistic:.2f}"
        )
    for found in coloc.of("ecaviar"):
        cells["ecaviar"] = Cell(probability(found.clpp), found.clpp, found.call)
    for found in coloc.of("smr"):
        cells["smr"] = Cell(
            p_shown(found.p_value), found.statistic, "shared" if found.call == "shared" else "cannot_tell"
        )
        cells["heidi"] = Cell(why="HEIDI needs LD, signed effects, and three more eQTLs in LD with the top one.")
        if found.heidi_p is not None:
            cells["heidi"] = Cell(p_shown(found.heidi_p), found.heidi_p, found.call)
    return cells


def matrix_card(scene: Scene) -> Component | None:
    keys = scene.others
    rows, tests, pending = dict[str, dict[str, Cell]](), dict[str, Jlim](), False
    done = {}
    for key in keys:
        rows[key] = {"trait": Cell(label := scene.dataset.traits[key].label, label.lower()), "verdict": Cell("…")}
        try:
            done[key] = finished(scene, key)
        except Pending:
            pending = True
        except Refusal as refusal:
            rows[key]["verdict"] = Cell("Cannot compare", why=worded(refusal))
    for key, coloc in done.items():
        other, verdict = coloc.pair.loci[1], coloc.verdict
        log10p, order = float(other.column("log10p").max()), ["distinct", "cannot_tell", "shared"].index(verdict.call)
        rows[key] |= _method_cells(coloc) | {
            "cells": Cell(other.trait.cells or "", (other.trait.cells or "").lower()),
            "best_p": Cell(p_text(log10p), log10p),
            "verdict": Cell(
                CALLS[verdict.call],
                order + np.tanh(verdict.score / 20) / 3,
                verdict.call,
                " ".join(verdict.reasons),
            ),
        }
        tests |= {key: coloc.of("jlim")[0]} if coloc.of("jlim") else {}
    if not pending:
        cells = [done[key].pair.loci[1].trait.cells or "" for key in tests]
        for (key, test), rate in zip(
            tests.items(), false_discovery_rates([t.p_value for t in tests.values()], cells), strict=True
        ):
            rows[key]["fdr"] = Cell(
                p_shown(rate, is_bound=test.is_bound),
                -rate,
                "shared" if rate <= 0.05 and test.statistic > 0 else "cannot_tell",
            )
    about = (
        "Click a row to open that pair. Blue: the method's usual threshold says shared; orange: distinct. "
        "Only the verdict allows for lost signals and for distinct variants in LD. The FDR is within each cell type."
    )
    title = f"{scene.locus.trait.label} against every trait, by every method"
    return card(title, _table(scene, rows), about=about, class_name="wide", id="matrix") if keys else None


def _table(scene: Scene, rows: dict[str, dict[str, Cell]]) -> Component:
    rank = scene.view.rank
    by, backwards = rank.removeprefix("-"), rank.startswith("-")
    by_name = by in ("trait", "cells")
    blank = Cell(rank="" if by_name else -np.inf)
    order = sorted(rows, key=lambda key: rows[key].get(by, blank).rank, reverse=backwards == by_name)
    head = [
        html.Th(
            button(title, {"rank": f"-{name}" if rank == name else name}, "sort"),
            **attributes(aria_sort="none" if name != by else "descending" if backwards == by_name else "ascending"),
        )
        for name, title in _COLUMNS.items()
    ]

    def row(key: str) -> Component:
        cells = [rows[key].get(name, Cell("")) for name in _COLUMNS]
        opens = html.Td(button(cells[0].text, {"compare": key}), title=cells[0].text)
        rest = (html.Td(cell.text, className=f"call {cell.call}", title=cell.why) for cell in cells[1:])
        return html.Tr([opens, *rest], className="selected" if key == scene.view.compare else "")

    table = html.Table([html.Thead(html.Tr(head)), html.Tbody([*map(row, order)])], className="variants")
    return html.Div(table, className="sideways")
