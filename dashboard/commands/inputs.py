"""From the command line's options to loci and priors."""

import argparse
from pathlib import Path
from typing import Any

from locuslens.core import (
    Locus,
    Refusal,
    combine,
    load_locus,
)
from locuslens.core.data import look_up
from locuslens.core.io import (
    Dataset,
    TraitEntry,
    read_cohort_names,
    read_genetic_map,
    read_pips,
    read_sumstats,
    read_tracks,
    read_weights,
    with_companions,
)
from locuslens.core.priors import GENE_ANNOTATIONS, Annotation, Track, cell_annotations
from locuslens.core.workspace import Workspace, regulation_of
from locuslens.dashboard.commands.arguments import number


def given_locus(arguments: argparse.Namespace, path: Path, suffix: str = "") -> Locus:
    given = vars(arguments)
    options = {
        name: given[name] for name in ("in_sample", "panel_size", "samples", "population", "region", "build", "genes")
    }
    options |= {name: given[name] for name in ("fasta", "consequences")}
    options |= {name: given[f"{name}{suffix}"] for name in ("gene", "n", "cases", "type", "sd", "chain")}
    options["columns"] = dict(given[f"column{suffix}"])
    options["ld"] = given.get(f"ld{suffix}") or arguments.ld
    options["phenotype"] = given.get(f"phenotype{suffix}")
    if suffix or not (arguments.cohort or arguments.by_cohort):
        return load_locus(path, **options)
    names = read_cohort_names(path) if arguments.by_cohort else [None]
    cohorts = [load_locus(path, cohort=name, **options) for name in names]
    for file, *more in arguments.cohort:
        size = number(more.pop()) if more and more[-1].replace(",", "").isdigit() else None
        if len(more) != bool(arguments.ld):
            raise Refusal(f"--cohort {file} takes its own panel if there is --ld, and then its sample size if need be.")
        own: dict[str, Any] = {"ld": more[0] if more else None, "n": size}
        cohorts.append(load_locus(file, **options | own))
    return combine(cohorts, path.stem if arguments.by_cohort else None)


def given_priors(arguments: argparse.Namespace) -> dict[Annotation, float]:
    """Each with its fold."""
    known = GENE_ANNOTATIONS | cell_annotations(regulation_of(Workspace(arguments.workspace)))
    chosen = [(look_up(known, key, "prior"), fold) for key, fold in arguments.prior]
    chosen += [(track, fold) for path, fold in arguments.track for track in _tracks(arguments, path)]
    chosen += [(read_weights(arguments.weights), None)] if arguments.weights else []
    return {annotation: annotation.default_fold if fold is None else fold for annotation, fold in chosen}


def _tracks(arguments: argparse.Namespace, path: Path) -> list[Track]:
    given, suffix = vars(arguments), "" if "file" in arguments else "1"
    options = {"region": arguments.region, "gene": given[f"gene{suffix}"], "columns": dict(given[f"column{suffix}"])}
    return read_tracks(path, lambda: read_sumstats(given[f"file{suffix}"], **options))


def given_dataset(arguments: argparse.Namespace) -> Dataset:
    loci = [given_locus(arguments, arguments.file), *(given_locus(arguments, path, "2") for path in arguments.compare)]
    annotations: list[Annotation] = [track for path in arguments.track for track in _tracks(arguments, path)]
    annotations += [read_weights(arguments.weights)] if arguments.weights else []
    pips = read_pips(arguments.pips, loci[0]) if arguments.pips else None
    named = [*vars(arguments).values(), *arguments.compare, *arguments.track]
    named += [Path(part) for cohort in arguments.cohort for part in cohort]
    return Dataset(
        files=lambda: with_companions(path for path in named if isinstance(path, Path) and path != arguments.fasta),
        title="Your files",
        traits={f"trait{k}": TraitEntry.of(locus, pips if k == 1 else None) for k, locus in enumerate(loci, 1)},
        annotations={f"file{k}": annotation for k, annotation in enumerate(annotations, 1)},
        recombination=read_genetic_map(arguments.recombination) if arguments.recombination else None,
    )
