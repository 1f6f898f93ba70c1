"""What follows from a view's signals, for the cards and the exports alike."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from locuslens.core import Locus
from locuslens.core.annotation import consequences_of
from locuslens.core.followup import GeneEvidence, Shortlist, leading, rank_genes, shortlist, signal_table
from locuslens.dashboard.components.coloc_grid import Grid
from locuslens.dashboard.scene import Scene
from locuslens.dashboard.view import View

Ranking = dict[int, list[GeneEvidence]]
"""By the signals' numbers."""
_OTHER_ANCESTRY = 0.05
"""The mean gap between two panels' allele frequencies, past which they are taken for different populations."""


def ranking(scene: Scene) -> Ranking | None:
    """None while QTLs are still being compared. They are compared under the usual model, so a prior counts once."""
    usual = {name: View.model_fields[name].default for name in ("priors", "max_causal", "effect", "effect_sd")}
    keys = [key for key in scene.others if scene.dataset.traits[key].gene] if scene.signals else []
    grid = Grid.of(replace(scene, view=scene.view.model_copy(update=usual)), scene.deadline, keys)
    if grid.is_pending:
        return None
    links = scene.dataset.regulation.links(scene.locus)
    return {
        number: rank_genes(scene.fit, found, [*grid.done.values()], links) for number, found in scene.signals.items()
    }


def signals_frame(scene: Scene, genes: Ranking | None) -> pd.DataFrame:
    names = {number: leading((genes or {}).get(number, [])) for number in scene.signals}
    return signal_table(scene.fit, scene.signals, names)


def shortlisted(scene: Scene) -> Shortlist | None:
    """None while the other traits are still being compared."""
    grid = Grid.of(scene, scene.deadline, scene.others)
    return None if grid.is_pending else shortlist(scene.fit, scene.view.budget, grid.clusters)


def shortlist_frame(scene: Scene, chosen: Shortlist) -> pd.DataFrame:
    numbers = {found: number for number, found in scene.signals.items()}
    return chosen.to_frame([numbers[found] for found in scene.fit.credible_sets], scene.dataset.regulation)


def other_ancestries(scene: Scene) -> Iterator[Locus]:
    """The cohorts and traits here whose panels are of other populations, one for each panel."""
    locus, seen = scene.locus, [scene.locus]
    for other in (*(cohort.alone for cohort in locus.cohorts), *map(scene.loadable_trait, scene.others)):
        if other is not None and other.has_ld.any() and all(_differ(other, one) for one in seen):
            seen.append(other)
            yield other


def _differ(first: Locus, second: Locus) -> bool:
    if second.cohorts:
        return True
    _, *rows = np.intersect1d(first.position, second.position, return_indices=True)
    ours, theirs = (
        np.abs(one.column("panel_frequency")[own] - 0.5) for one, own in zip((first, second), rows, strict=True)
    )
    gaps = np.abs(ours - theirs)[(ours < 0.45) & np.isfinite(theirs)]
    return len(gaps) > 0 and float(gaps.mean()) > _OTHER_ANCESTRY


def unread_transcripts(scene: Scene, rows: list[int]) -> list[str]:
    """Ensembl's names for the transcripts whose sequence would tell what these variants do."""
    locus, changes = scene.locus, consequences_of(scene.locus).changes
    unread = {
        changes[row].gene for row in rows if row in changes and changes[row].codon and not changes[row].protein_change
    }
    names = (gene.transcript.ensembl for gene in locus.genes(locus.region) or () if gene.name in unread)
    return [name for name in names if name and name not in locus.sequences]
