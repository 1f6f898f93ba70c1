"""What the explorer calls a locus: several traits in one region, with the annotations that go with them."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd

from locuslens.core.cohorts import combine
from locuslens.core.findings import Finding, Refusal
from locuslens.core.io.load import load_locus
from locuslens.core.io.table import reading
from locuslens.core.io.tracks import read_bed, read_weights
from locuslens.core.locus import Locus
from locuslens.core.priors.annotations import Annotation

MANIFEST = "locus.json"
FORMAT = 1
FIRST_SAMPLE = "SYNGR1"


@dataclass(frozen=True)
class TraitEntry:
    label: str
    load: Callable[[], Locus]
    outside_pips: "pd.Series[float] | None" = None
    """Another program's result for this trait, by variant id."""

    @classmethod
    def of(cls, locus: Locus, outside_pips: "pd.Series[float] | None" = None) -> "TraitEntry":
        return cls(locus.trait.label, lambda: locus, outside_pips)


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    traits: Mapping[str, TraitEntry]
    """The first is shown first, and compared with the second."""
    annotations: Mapping[str, Annotation] = field(default_factory=dict)
    story: str = ""
    credit: str = ""


def samples() -> dict[str, Dataset]:
    folders = sorted(
        Path(str(files("locuslens.data_samples") / "loci")).iterdir(), key=lambda f: f.name != FIRST_SAMPLE
    )
    return {folder.name: read_dataset(folder) for folder in folders[:1] + sorted(folders[1:])}


def workspace_datasets(workspace: Path) -> tuple[dict[str, Dataset], list[Finding]]:
    """The loci under `workspace/loci`, and what is wrong with those that cannot be read."""
    datasets, problems = {}, []
    for manifest in sorted(workspace.glob(f"loci/*/{MANIFEST}")):
        try:
            dataset = read_dataset(manifest.parent)
            for entry in dataset.traits.values():
                entry.load()
        except (Refusal, KeyError, TypeError) as error:
            cause = str(error) if isinstance(error, Refusal) else f"{manifest}: a trait is incomplete ({error!r})."
            problems.append(Finding("locus_unreadable", "warning", cause))
        else:
            datasets[f"workspace:{manifest.parent.name}"] = dataset
    return datasets, problems


def read_dataset(folder: Path) -> Dataset:
    """A folder with a manifest. Its traits are read when first asked for."""
    with reading(folder / MANIFEST):
        try:
            manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
            if manifest["format"] != FORMAT or not manifest["traits"]:
                raise Refusal(f"a locus needs format {FORMAT} and a trait; this has format {manifest['format']!r}.")
            traits = {
                key: TraitEntry(
                    entry["name"] + " (simulated)" * entry.get("simulated", False),
                    cache(partial(_load_trait, folder, manifest.get("build"), entry)),
                )
                for key, entry in manifest["traits"].items()
            }
            annotations = {
                key: replace(_READERS[entry["kind"]](folder / entry["file"]), label=entry["name"])
                for key, entry in manifest.get("annotations", {}).items()
            }
            return Dataset(
                manifest["title"], traits, annotations, manifest.get("story", ""), manifest.get("credit", "")
            )
        except (json.JSONDecodeError, KeyError, TypeError, AttributeError) as error:
            raise Refusal(f"this is not a locus manifest ({error!r}).") from None


_READERS: dict[str, Callable[[Path], Annotation]] = {"track": read_bed, "weights": read_weights}


def _load_trait(folder: Path, build: Any, entry: dict[str, Any]) -> Locus:
    if "cohorts" in entry:
        locus = combine([_load_trait(folder, build, cohort) for cohort in entry["cohorts"]])
    else:
        given = {name: entry[name] for name in ("in_sample", "panel_size", "n", "type", "sd") if name in entry}
        locus = load_locus(folder / entry["file"], ld=entry.get("ld") and folder / entry["ld"], build=build, **given)
    known = {"name": entry["name"], "gene": entry.get("gene"), "simulated": entry.get("simulated", False)}
    return replace(locus, trait=replace(locus.trait, **known, causal=tuple(entry.get("causal", ()))))
