"""What `locuslens finemap` says of each set beyond its variants: genes, effect, shortlist and forecast."""

import argparse
from dataclasses import asdict, dataclass
from pathlib import Path

from locuslens.core import Fit, Locus, Refusal, forecast, rank_genes, shortlist
from locuslens.core.annotation import Regulation
from locuslens.core.data import count, look_up
from locuslens.core.finemapping import CredibleSet
from locuslens.core.followup import leading, signal_table
from locuslens.core.io import SHORTLIST_FORMATS, reading, records, tsv
from locuslens.dashboard.commands.inputs import given_locus


@dataclass(frozen=True)
class FollowUp:
    record: dict[str, object]
    sentences: list[str]


def follow_up(arguments: argparse.Namespace, fit: Fit, regulation: Regulation) -> list[FollowUp]:
    """For each set. It also writes the files that were asked for."""
    sets = dict(enumerate(fit.credible_sets, 1))
    genes = {number: rank_genes(fit, found, links=regulation.links(fit.locus)) for number, found in sets.items()}
    names = {number: leading(ranked) for number, ranked in genes.items()}
    table = signal_table(fit, sets, names)
    told = {
        number: FollowUp(
            {"genes": names[number], "gene_evidence": [gene.record() for gene in genes[number]], "signal": row},
            [f"Leading gene, {gene.name}: {gene.reason}." for gene in genes[number][:1]],
        )
        for number, row in zip(sets, records(table), strict=True)
    }
    if arguments.signals:
        _write(arguments.signals, tsv(table))
    if arguments.shortlist:
        as_text = look_up(SHORTLIST_FORMATS, arguments.shortlist.suffix.lower()[1:], "shortlist format")
        chosen = shortlist(fit, arguments.budget)
        _write(arguments.shortlist, as_text(chosen.to_frame(regulation=regulation), fit.locus))
        for number, found in sets.items():
            told[number].record["shortlist_chance"] = chance = chosen.chance(found)
            told[number].sentences.append(f"The shortlist holds its cause with a chance of {min(chance, 0.99):.0%}.")
    if arguments.forecast or arguments.forecast_ld:
        plans: dict[str, tuple[int, Locus | None]] = {"2 times the sample": (2, None), "5 times the sample": (5, None)}
        if panel := arguments.forecast_ld:
            options = {"ld": panel, "in_sample": False, "samples": None, "population": None, "panel_size": None}
            other = given_locus(argparse.Namespace(**vars(arguments) | options), arguments.file)
            plans[f"as many again of {panel.name}"] = 2, other
        for number, found in sets.items():
            _add_forecasts(told[number], fit, found, plans)
    return [*told.values()]


def _add_forecasts(told: FollowUp, fit: Fit, found: CredibleSet, plans: dict[str, tuple[int, Locus | None]]) -> None:
    told.record["forecast"] = listed = []
    for name, plan in plans.items():
        try:
            size = forecast(fit, found, *plan)
        except Refusal as refusal:
            told.sentences.append(str(refusal))
            return
        listed.append({"with": name, **asdict(size)})
        spread = f"{size.low} to {size.high} in eight simulations of ten"
        told.sentences.append(f"With {name}, expect {count(size.median, 'variant')} ({spread}).")


def _write(path: Path, text: str) -> None:
    with reading(path):
        path.write_text(text, encoding="utf-8")
